"""The JSON kit: a tile set that holds the user's own tags alone, with the level's settings and a mark of each shape."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from ..base.errors import InputError
from ..grid.cell_shape import cell_shape
from ..tiles.tags import read_tags
from .documents import parsed, require_format
from .tilesets import TileSetFile, read_tile_set

FORMAT, FORMAT_VERSION = "wfc-kit", 1


@dataclass(frozen=True)
class KitFile:
    tile_set: TileSetFile
    settings: Mapping[str, Any]
    """The generator's, by path."""
    shapes: Mapping[str, str]
    """For each piece, what tells it from others if an importer names it differently."""
    detect: bool = True
    """Whether the tags correct Detect's. If not, they are all that there are."""

    def text(self) -> str:
        document = json.loads(self.tile_set.text()) | {"format": FORMAT, "version": FORMAT_VERSION}
        document |= {"detect": self.detect, "settings": self.settings, "shapes": self.shapes}
        return json.dumps(document, indent=2, ensure_ascii=False) + "\n"


def read_kit(text: str) -> KitFile:
    document = parsed(text) if text.strip() else None
    document = {key.strip().lower(): value for key, value in document.items()} if isinstance(document, dict) else {}
    if "format" not in document:
        raise InputError("It is no saved kit. Pick a file that Save Kit wrote, or use Import Tile Set.")
    require_format(document, FORMAT, FORMAT_VERSION, "a file that Save Kit wrote")
    parts = {key: document.pop(key, {}) for key in ("tiles", "settings", "shapes")}
    for key in (key for key, part in parts.items() if not isinstance(part, dict)):
        raise InputError(f"'{key}' maps names to values, as in the files that Save Kit writes.")
    if (detect := str(document.pop("detect", True)).strip().lower()) not in ("true", "false", "1", "0"):
        raise InputError(f"'detect' is true or false, not {detect!r}.")
    rest = {key: value for key, value in document.items() if key not in ("format", "version")}
    # A kit that needed no correcting has no tiles, and a tile set must have one.
    tile_set = replace(read_tile_set(json.dumps(rest | {"tiles": {"": {}}})), tiles=parts["tiles"])
    for name, tags in tile_set.tiles.items():
        read_tags(name, tags, cell_shape(tile_set.cell))
    return KitFile(tile_set, parts["settings"], parts["shapes"], detect in ("true", "1"))
