"""The ramps, stairs, gates, bridges and ladders that join a structure's terraces."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from ...base.arrays import Bools, Floats, Ints
from ...base.chance import chance
from ...constraints.paths.components import UnionFind
from .columns import Columns, beside, patches
from .parts import STEPS

_LONGEST_BRIDGE = 3


class Link(NamedTuple):
    kind: str
    x: int
    y: int
    side: int
    """A ramp or a ladder stands in its column and climbs through this side. A bridge leaves its column by it, and a
    gate or a flight of stairs is on that side of its column."""
    length: int = 1


def find_links(columns: Columns, kinds: Collection[str], grounded: bool, seed: int) -> list[Link]:
    """Every two terraces that a ramp or a bridge can join get one, and the other kinds join what is still apart.

    Open ground can be walked on only if the structure is `grounded`.
    """
    heights, terraces = columns.heights, columns.terraces
    if grounded:
        terraces = np.where((heights == 0) & ~columns.yards, -1, terraces)
    joined, pairs, links = UnionFind(), set[frozenset[int]](), list[Link]()
    # Both have a margin of one column, as `terraces` has, for the ground outside the grid.
    terraces, needed, ramps = np.pad(terraces, 1, constant_values=-1), *np.zeros((2, *np.add(heights.shape, 2)), bool)
    for link in _candidates(columns, kinds, grounded, seed):
        way = tuple((np.array([link.x, link.y]) + 1 + STEPS[link.side] * np.array(reach(link))[:, None]).T)
        ends = frozenset(terraces[way][[0, -1]].tolist())
        if len(ends) == 1 or ends in pairs or (ramps if link.kind == "ladder" else needed)[way].any():
            continue
        if link.kind == "ramp" and _cuts_in_two(link, terraces, ramps):
            continue
        if joined.join(*ends) or link.kind in ("ramp", "bridge"):
            pairs.add(ends)
            links.append(link)
            needed[way] |= link.kind != "stairs"
            ramps[link.x + 1, link.y + 1] |= link.kind == "ramp"
    return links


def reach(link: Link) -> range:
    """The columns that it takes up or needs free, in steps from its own."""
    return range(-1 if link.kind in ("ramp", "gate") else 0, link.length + 1 + (link.kind == "bridge"))


def _candidates(columns: Columns, kinds: Collection[str], grounded: bool, seed: int) -> Iterator[Link]:
    """The best kinds first, and of each the best spots."""
    height, ahead = columns.heights[..., None], columns.around
    behind, left, right = (np.roll(ahead, turn, axis=2) for turn in (2, 1, -1))
    stood_on = (height > 0) | grounded
    yard = beside(columns.yards, False)
    draws = chance(seed, "links", np.moveaxis(np.indices(ahead.shape), 0, -1))

    def best_first(kind: str, possible: Bools, merit: Floats | Bools | int = 0, length: int = 1) -> Iterator[Link]:
        possible = possible & (kind in kinds)
        order = np.argsort(-(draws + merit)[possible], kind="stable")
        return (Link(kind, x, y, side, length) for x, y, side in np.argwhere(possible)[order].tolist())

    flanked = (left > height) * 1.0 + (right > height)
    in_line = (left > 0) & (right > 0) & (behind == 0) & (ahead == 0) & (height == 1)
    yield from best_first("gate", in_line & np.roll(yard, 2, axis=2), flanked)
    yield from best_first("ramp", stood_on & (ahead == height + 1) & (behind == height), flanked == 1)
    yield from best_first("stairs", in_line & (yard | ~yard.any()))
    gap = height > 0
    for length in range(1, _LONGEST_BRIDGE + 1):
        beneath = beside(columns.heights, 0, length)
        gap = gap & ((beneath == 0) | (beneath < height - 1))
        yield from best_first("bridge", gap & (beside(columns.heights, 0, length + 1) == height), length=length)
    yield from best_first("ladder", stood_on & (ahead > height), height - ahead * 1.0)


def _cuts_in_two(ramp: Link, terraces: Ints, ramps: Bools) -> bool:
    """Whether a ramp would part the terrace that it stands on, as far as the eight columns round it tell."""
    near = np.s_[ramp.x : ramp.x + 3, ramp.y : ramp.y + 3]
    free = (terraces[near] == terraces[near][1, 1]) & ~ramps[near]
    free[1, 1] = False
    parts = patches(free)
    return len({parts[x, y] for x, y in STEPS + 1 if free[x, y]}) > 1
