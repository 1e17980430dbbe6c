"""Families: the same pieces over again in another season, colour or material, or with a part left off."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from .measure.pieces import Piece
from .words import words_of

PLAIN_FAMILY = "plain"
"""That of `tile` beside `snow_tile`."""
COLOURS = frozenset(["red", "green", "blue", "yellow", "purple", "orange", "pink", "white", "black", "brown", "teal"])
WINTRY = frozenset(["snow", "snowy", "winter", "ice"])
"""The families that belong on the heights of another."""
_CLIMATES = WINTRY | frozenset(["autumn", "fall", "summer", "spring", "desert", "swamp"])
_MATERIALS = frozenset(["grass", "sand", "dirt", "stone", "rock", "wood", "brick", "metal", "lava", "dark", "light"])
_FEWEST_TWINS = 3
"""Two pairs of names may well be chance."""

Stem = tuple[str, ...]


class Member(NamedTuple):
    family: str
    stem: Stem
    """The words that it shares with its twins in the other families."""


def find_families(pieces: Sequence[Piece]) -> dict[str, Member]:
    """For each piece that has a twin. A word names a family if the twins that it tells apart have one shape, or if
    it is a climate, a colour or a lack such as `waterless`. A material does so only against another material."""
    by_stem: dict[Stem, dict[str, Piece]] = defaultdict(dict)
    for piece in pieces:
        for family, stem in _readings(words_of(piece.name)):
            by_stem[stem].setdefault(family, piece)
    pairs: dict[tuple[str, str], list[Stem]] = defaultdict(list)
    for stem, twins in by_stem.items():
        for pair in ((first, second) for first in twins for second in twins if first < second):
            pairs[pair].append(stem)
    found: dict[tuple[str, ...], Member] = {}
    for (first, second), stems in sorted(pairs.items(), key=lambda item: (-len(item[1]), item[0])):
        couples = [(by_stem[stem][first], by_stem[stem][second]) for stem in stems]
        if len(stems) >= _FEWEST_TWINS and _are_families({first, second} - {PLAIN_FAMILY}, couples):
            for stem in stems:
                for family in (first, second):
                    found.setdefault(words_of(by_stem[stem][family].name), Member(family, stem))
    return {piece.name: found[words_of(piece.name)] for piece in pieces if words_of(piece.name) in found}


def is_lack(family: str) -> bool:
    """Whether the family's pieces have a part left off, as `waterless` and `without_base` do."""
    return family.endswith("less") or family.startswith(("without_", "no_"))


def _readings(words: Stem) -> Iterator[tuple[str, Stem]]:
    """Each word that may be the family, with the rest of the name."""
    yield PLAIN_FAMILY, words
    for at, word in enumerate(words):
        length = 2 if word in ("without", "no") else 1
        if len(word) > 1 and not word.isdigit() and len(words) > length:
            yield "_".join(words[at : at + length]), words[:at] + words[at + length :]


def _are_families(words: set[str], couples: Sequence[tuple[Piece, Piece]]) -> bool:
    if all(word in COLOURS | _CLIMATES or is_lack(word) for word in words):
        return True
    if len(words) == 2 and words <= COLOURS | _CLIMATES | _MATERIALS:
        return True
    return bool(np.mean([_is_repainted(*couple) for couple in couples]) >= 0.8)


def _is_repainted(first: Piece, second: Piece) -> bool:
    one, other = first.surface, second.surface
    if len(one) != len(other) or not len(one):
        return False
    corners = [np.sort(each.triangles.reshape(-1, 3), axis=0) for each in (one, other)]
    return bool(np.abs(corners[0] - corners[1]).max() <= 0.002 * np.ptp(one.box, axis=0).max())
