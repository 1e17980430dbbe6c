"""The JSON tile set: the tags of each tile, and the settings that belong with them."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..base.errors import InputError, closest, did_you_mean, listing, tag_error
from ..base.text import folded
from ..constraints.constraint import Constraint
from ..tiles.borders import Border, read_side
from ..tiles.piece_tags.values import FLAGS
from ..tiles.tags import TAG_NAMES, tag_name
from ..tiles.tileset import TileSet
from .constraints import entry_of, read_entries
from .documents import parsed, plain_key, plain_keys, require_format, whole_number

FORMAT, FORMAT_VERSION = "wfc-tileset", 2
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
    only_parts = all(plain_key(key) in _KEYS and not value for key, value in document.items())
    if not only_parts and all(_is_a_tile(key, value) for key, value in document.items()):
        return TileSetFile(_tiles(document))
    document = plain_keys(document)
    require_format(document, FORMAT, FORMAT_VERSION, "a tile set")
    for key in sorted(document.keys() - _KEYS):
        mend = " Put every tile inside 'tiles'." if isinstance(document[key], dict) else f" It has {listing(_KEYS, 9)}."
        raise InputError(f"'{key}' is not a part of a tile set.{did_you_mean(key, _KEYS) or mend}")
    if not isinstance(document.get("tiles"), dict):
        raise InputError("It needs 'tiles', which maps each tile's name to its tags.")
    mirror = FLAGS.get(folded(str(document.get("mirror", False))))
    if mirror is None:
        raise InputError(f"'mirror' is true or false, not {document['mirror']!r}.")
    cell = plain_key(str(document.get("cell", "square")))
    turns = whole_number(document, "rotations", 4 if cell == "square" else 6)
    base = whole_number(document, "geomorph_base", 0)
    sides, constraints = _borders(document.get("borders", {})), read_entries(document.get("constraints"))
    return TileSetFile(_tiles(document["tiles"]), turns, mirror, cell, base, sides, constraints)


def _is_a_tile(key: str, value: object) -> bool:
    """Whether an entry at the top of a file is a tile. One may well be named `cell` or `Tiles`, if it has tags."""
    if plain_key(key) not in _KEYS:
        return isinstance(value, dict | None)
    if not isinstance(value, dict) or any(isinstance(inner, dict) for inner in value.values()):
        return False
    return not value or _holds_tags(value) or plain_key(key) not in ("tiles", "borders", "constraints")


def _tiles(tiles: dict[str, Any]) -> dict[str, Any]:
    """A tile may have entries of the user's own, but none that was meant as a tag or as another tile."""
    for name, tags in tiles.items():
        if not isinstance(tags, dict):
            raise InputError(f"The tile '{name}' is {json.dumps(tags)[:60]}. Give it its tags, or {{}} for none.")
        for key in (key for key in tags if not tag_name(key)):
            if meant := _tag_meant_by(key):
                raise tag_error(name, key, f"there is no such tag. Did you mean '{meant}'?")
            if _holds_tags(tags[key]) or (isinstance(tags[key], dict | None) and not any(map(tag_name, tags))):
                mend = did_you_mean(name, ("tiles", "borders")) or " Check the braces round it."
                raise InputError(f"'{name}' stands where a tile belongs, but holds '{key}', which is no tag.{mend}")
    return tiles


def _holds_tags(value: object) -> bool:
    return isinstance(value, dict) and any(map(tag_name, value))


def _tag_meant_by(key: str) -> str | None:
    """For `Weight`, `side` or `wieght`, but not for `height`."""
    word, tags = plain_key(key), {tag.removeprefix("wfc_"): tag for tag in TAG_NAMES}
    jumbled = (each for each in tags if len(word) > 4 and sorted(each) == sorted(word))
    return tags.get(closest(word, tags, cutoff=0.88) or next(jumbled, ""))


def _borders(sides: object) -> dict[str, Border]:
    if isinstance(sides, dict) and all(isinstance(border, dict | None) for border in sides.values()):
        found = {side: plain_keys(border) for side, border in plain_keys(sides, read_side).items()}
        entries = (entry for border in found.values() for entry in border.items())
        if all(key in ("socket", "tiles") and isinstance(text, str) for key, text in entries):
            return {side: Border(**border) for side, border in found.items()}
    raise InputError("""'borders' looks like {"-z": {"tiles": "Ground"}, "+z": {"socket": "air"}}.""")
