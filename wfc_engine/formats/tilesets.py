"""The JSON tile set: the tags of each tile, and the settings that belong with them."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..base.errors import InputError, did_you_mean, listing
from ..constraints.constraint import Constraint
from ..tiles.borders import Border, read_side
from ..tiles.tileset import TileSet
from .constraints import entry_of, read_entries
from .documents import parsed, require_format, whole_number

FORMAT, FORMAT_VERSION = "wfc-tileset", 1
_SETTINGS = ("rotations", "mirror", "cell", "geomorph_base")
_KEYS = ("format", "version", "tiles", "borders", "constraints", *_SETTINGS)


@dataclass(frozen=True)
class TileSetFile:
    tiles: Mapping[str, Mapping[str, Any]]
    rotations: int = 4
    mirror: bool = False
    cell: str = "square"
    geomorph_base: int = 0
    borders: Mapping[str, Border] = field(default_factory=dict)
    constraints: Sequence[Constraint] = ()

    def compiled(self) -> TileSet:
        """In the order of the names, as in Blender, so that a tool which sorts the file changes no result."""
        return TileSet(dict(sorted(self.tiles.items())), self.rotations, self.mirror, self.cell, self.geomorph_base)

    def text(self) -> str:
        sides = {side: {key: text for key, text in vars(each).items() if text} for side, each in self.borders.items()}
        settings = {name: getattr(self, name) for name in _SETTINGS}
        document = {"format": FORMAT, "version": FORMAT_VERSION, **settings, "borders": sides}
        document |= {"constraints": list(map(entry_of, self.constraints))} if self.constraints else {}
        return json.dumps({**document, "tiles": self.tiles}, indent=2, ensure_ascii=False) + "\n"


def read_tile_set(text: str) -> TileSetFile:
    """A file that is only the tiles and their tags is read too."""
    document = parsed(text) if text.strip() else None
    if not isinstance(document, dict):
        raise InputError('A tile set is an object, as in {"tiles": {"lawn": {"wfc_sides": "grass"}}}.')
    tiles = document.get("tiles")
    has_tiles = isinstance(tiles, dict) and bool(tiles) and all(isinstance(tags, dict) for tags in tiles.values())
    if not has_tiles and all(isinstance(value, dict) for value in document.values()):
        return TileSetFile(document)
    document = {key.strip().lower(): value for key, value in document.items()}
    require_format(document, FORMAT, FORMAT_VERSION, "a tile set")
    for key in sorted(document.keys() - _KEYS):
        raise InputError(
            f"'{key}' is not a part of a tile set.{did_you_mean(key, _KEYS) or f' It has {listing(_KEYS, 9)}.'}"
        )
    if not isinstance(document.get("tiles"), dict):
        raise InputError("It needs 'tiles', which maps each tile's name to its tags.")
    mirror = str(document.get("mirror", False)).strip().lower()
    if mirror not in ("true", "false", "1", "0"):
        raise InputError(f"'mirror' is true or false, not {document['mirror']!r}.")
    cell = str(document.get("cell", "square")).strip().lower()
    turns = whole_number(document, "rotations", 4 if cell == "square" else 6)
    base = whole_number(document, "geomorph_base", 0)
    sides, constraints = _borders(document.get("borders")), read_entries(document.get("constraints"))
    return TileSetFile(document["tiles"], turns, mirror in ("true", "1"), cell, base, sides, constraints)


def _borders(sides: object) -> dict[str, Border]:
    def well_formed(border: object) -> bool:
        return isinstance(border, dict) and all(
            k in ("socket", "tiles") and isinstance(v, str) for k, v in border.items()
        )

    if sides is None:
        return {}
    if not (isinstance(sides, dict) and all(map(well_formed, sides.values()))):
        raise InputError("""'borders' looks like {"-z": {"tiles": "Ground"}, "+z": {"socket": "air"}}.""")
    return {read_side(side): Border(**border) for side, border in sides.items()}
