"""Tile names as people type them: `Door`, `Door!90`, `"Door, big"!x0`, and lists of those."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from ..cells import CellShape
from ..errors import InputError, did_you_mean
from ..rotation.group import Rotation, require_fit

_QUOTED = re.compile(r'"((?:[^"]|"")*)"\s*(!.*)?', re.DOTALL)
_CURLY_QUOTES = str.maketrans("\u201c\u201d\u201e", '"""')


@dataclass(frozen=True)
class Mention:
    """A tile in one pose, or with no `rotation` in any."""

    tile: str
    rotation: Rotation | None = None

    def __str__(self) -> str:
        return f"{quoted(self.tile)}{self.rotation or ''}"


def quoted(name: str) -> str:
    """The name as it is written in a list."""
    plain = name == name.strip() and not any(mark in name for mark in ',;:!"\n')
    return name if plain else '"{}"'.format(name.replace('"', '""'))


def split_outside_quotes(text: str, separators: str) -> list[str]:
    """The pieces between separators, stripped; empty ones included."""
    pieces, start, in_quotes = [], 0, False
    for position, character in enumerate(text):
        if character in '"\u201c\u201d\u201e':
            in_quotes = not in_quotes
        elif character in separators and not in_quotes:
            pieces.append(text[start:position].strip())
            start = position + 1
    if in_quotes:
        raise InputError(f"A double quote is not closed in '{text}'.")
    return [*pieces, text[start:].strip()]


def read_mention(text: str) -> Mention:
    text = text.strip()
    match = _QUOTED.fullmatch(text) or _QUOTED.fullmatch(text.translate(_CURLY_QUOTES))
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
            self._by_folded[_folded(tile)].append(tile)

    def find(self, name: str) -> str | None:
        if name in self._tiles:
            return name
        alike = self._by_folded.get(_folded(name), [])
        return alike[0] if len(alike) == 1 else None

    def resolve(self, mention: Mention) -> Mention:
        tile = self.find(mention.tile)
        if tile is None:
            holder = next((name for name in self._tiles if quoted(name) != name and mention.tile in name), None)
            hint = f" A name that holds , ; : or ! goes in double quotes: {quoted(holder)}." if holder else ""
            raise InputError(f"There is no tile '{mention.tile}'.{hint or did_you_mean(mention.tile, self._tiles)}")
        return Mention(tile, mention.rotation and require_fit(mention.rotation, self._shape))

    def read(self, text: str) -> list[Mention]:
        """The tiles in a list with commas between. Text that is exactly one tile's name needs no quotes."""
        tile, _, suffix = text.rpartition("!")
        if text in self._tiles:
            return [Mention(text)]
        if tile in self._tiles and suffix.lower().removeprefix("x").isdecimal():
            return [self.resolve(Mention(tile, Rotation.parse(suffix)))]
        return [self.resolve(read_mention(piece)) for piece in split_outside_quotes(text, ",;\n") if piece]


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
