"""Tile names as people type them: `Door`, `Door!90`, `"Door, big"!x0`, `road*`, and lists of those."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase

from ..base.errors import InputError, did_you_mean, listing
from ..base.text import folded
from ..grid.cell_shape import CellShape
from ..rotation.group import Rotation, require_fit

_QUOTED = re.compile(r'"((?:[^"]|"")*)"\s*(!.*)?', re.DOTALL)
_QUOTES = '"\u201c\u201d\u201e'
_STRAIGHTENED = str.maketrans(_QUOTES, '"' * len(_QUOTES))


@dataclass(frozen=True)
class Mention:
    """A tile in one pose, or with no `rotation` in any."""

    tile: str
    rotation: Rotation | None = None

    def __str__(self) -> str:
        return f"{quoted(self.tile)}{self.rotation or ''}"


def quoted(name: str) -> str:
    """The name as it is written in a list."""
    plain = name == name.strip() and not any(mark in name for mark in ",;:!\n\r\t" + _QUOTES)
    return name if plain else '"{}"'.format(name.replace('"', '""'))


def split_outside_quotes(text: str, separators: str) -> list[str]:
    """The pieces between separators, stripped; empty ones included."""
    pieces, start, closers = [], 0, ""
    for position, character in enumerate(text):
        if closers:
            closers = "" if character in closers else closers
        elif character in _QUOTES:
            closers = '"' if character == '"' else _QUOTES
        elif character in separators:
            pieces.append(text[start:position].strip())
            start = position + 1
    if closers:
        raise InputError(f"A double quote is not closed in '{text}'. Close it; inside a quoted name, write it twice.")
    return [*pieces, text[start:].strip()]


def read_mention(text: str) -> Mention:
    text = text.strip()
    match = _QUOTED.fullmatch(text) or _QUOTED.fullmatch(text.translate(_STRAIGHTENED))
    if match:
        return Mention(match[1].replace('""', '"'), Rotation.parse(match[2]) if match[2] else None)
    tile, mark, suffix = text.partition("!")
    try:
        return Mention(tile.strip(), Rotation.parse(suffix) if mark else None)
    except InputError as error:
        raise InputError(f"In '{text}', {error} A name that holds ! goes in double quotes.") from None


class Names:
    """Finds the tile that a typed name means. Case and spacing matter only where they tell two tiles apart."""

    def __init__(self, tiles: Iterable[str], shape: CellShape) -> None:
        self._tiles = dict.fromkeys(tiles)
        self._shape = shape
        self._by_folded = defaultdict(list)
        for tile in self._tiles:
            self._by_folded[folded(tile)].append(tile)

    def find(self, name: str) -> str | None:
        if name in self._tiles:
            return name
        alike = self._by_folded.get(folded(name), [])
        return alike[0] if len(alike) == 1 else None

    def resolve(self, mention: Mention) -> Mention:
        tile = self.find(mention.tile)
        if tile is None:
            raise InputError(f"There is no tile '{mention.tile}'.{self._hint(mention.tile)}")
        return Mention(tile, mention.rotation and require_fit(mention.rotation, self._shape))

    def read(self, text: str) -> list[Mention]:
        """The tiles in a list with commas between. Text that is exactly one tile's name needs no quotes."""
        if not isinstance(text, str):
            raise InputError(f"Tiles are named in one line of text, as in 'Door, Wall!90', not as {text!r}.")
        tile, _, suffix = text.rpartition("!")
        if text in self._tiles:
            return [Mention(text)]
        if tile in self._tiles and suffix.lower().removeprefix("x").isdecimal():
            return [self.resolve(Mention(tile, Rotation.parse(suffix)))]
        pieces = filter(None, split_outside_quotes(text, ",;\n\r"))
        return [mention for piece in pieces for mention in self.expand(read_mention(piece))]

    def expand(self, mention: Mention) -> list[Mention]:
        """The tiles that a name stands for. A `*` in it is any run of characters, unless a tile has that very name."""
        if "*" not in mention.tile or self.find(mention.tile):
            return [self.resolve(mention)]
        pattern = folded(mention.tile).replace("[", "[[]").replace("?", "[?]")
        matches = [tile for tile in self._tiles if fnmatchcase(folded(tile), pattern)]
        if not matches:
            raise InputError(f"No tile's name matches '{mention.tile}'.{self._hint(mention.tile.replace('*', ''))}")
        return [self.resolve(Mention(tile, mention.rotation)) for tile in matches]

    def _hint(self, unknown: str) -> str:
        for tile in self._tiles:
            if unknown in map(str.strip, re.split("[,;:!]", tile)):
                return f" A name that holds , ; : or ! goes in double quotes: {quoted(tile)}."
        words = re.split(r"[\s|/]+", unknown)
        if len(words) > 1 and all(self.find(word.partition("!")[0]) for word in words):
            return f" Put commas between names: '{', '.join(words)}'."
        return did_you_mean(unknown, self._tiles) or f" The tiles are {listing(self._tiles)}."
