"""The ramps, stairs, gates, bridges and ladders that join a structure's terraces."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from ...base.arrays import Bools, Floats
from ...base.chance import chance
from ...constraints.paths.components import UnionFind
from .columns import Columns, beside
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
    used = np.zeros(heights.shape, np.bool_)
    for link in _candidates(columns, kinds, grounded, seed):
        way = np.array([link.x, link.y]) + STEPS[link.side] * np.array(_reach(link))[:, None]
        within = ((way >= 0) & (way < heights.shape)).all(axis=1)
        ends = [int(terraces[tuple(way[end])]) if within[end] else -1 for end in (0, -1)]
        if link.kind == "ramp":
            ends[0] = int(terraces[link.x, link.y])
        again = link.kind in ("ramp", "bridge") and frozenset(ends) not in pairs
        if (
            ends[0] == ends[1]
            or used[tuple(way[within].T)].any()
            or (link.kind == "ramp" and _blocks(link, columns, links))
        ):
            continue
        if joined.join(*ends) or again:
            pairs.add(frozenset(ends))
            links.append(link)
            used[tuple(way[within].T)] |= link.kind != "ladder" and link.kind != "stairs"
    return links


def _reach(link: Link) -> range:
    """The columns that it takes up or needs free, in steps from its own."""
    return range(-1 if link.kind in ("ramp", "gate") else 0, link.length + 1 + (link.kind == "bridge"))


def _candidates(columns: Columns, kinds: Collection[str], grounded: bool, seed: int) -> Iterator[Link]:
    """The best kinds first, and of each the best spots."""
    height, ahead = columns.heights[..., None], columns.around
    behind, left, right = (np.roll(ahead, turn, axis=2) for turn in (2, 1, -1))
    stood_on = (height > 0) | grounded
    yard = beside(columns.yards, False)
    draws = chance(seed, "links", np.moveaxis(np.indices(ahead.shape), 0, -1))

    def best_first(kind: str, possible: Bools, merit: Floats | Bools = draws * 0, length: int = 1) -> Iterator[Link]:
        possible = possible & (kind in kinds)
        order = np.argsort(-(draws + merit)[possible], kind="stable")
        return (Link(kind, x, y, side, length) for x, y, side in np.argwhere(possible)[order].tolist())

    flanked = (left > height) * 1.0 + (right > height)
    yield from best_first("gate", (height == 1) & (ahead == 0) & ~yard & np.roll(yard, 2, axis=2), flanked)
    yield from best_first("ramp", stood_on & (ahead == height + 1) & (behind == height), flanked == 1)
    in_line = (left > 0) & (right > 0) & (behind == 0)
    yield from best_first("stairs", (height == 1) & (ahead == 0) & in_line & (yard | ~yard.any()), yard)
    gap = height > 0
    for length in range(1, _LONGEST_BRIDGE + 1):
        gap = gap & (beside(columns.heights, 0, length) < height - stood_on.all())
        gap &= (beside(columns.heights, 0, length) == 0) | (beside(columns.heights, 0, length) < height - 1)
        yield from best_first("bridge", gap & (beside(columns.heights, 0, length + 1) == height), length=length)
    yield from best_first("ladder", stood_on & (ahead > height), height - ahead * 1.0)


def _blocks(ramp: Link, columns: Columns, links: list[Link]) -> bool:
    """Whether a ramp would cut in two the terrace that it stands on, as far as the eight columns round it tell."""
    free = np.pad(columns.terraces == columns.terraces[ramp.x, ramp.y], 1)
    for link in links:
        free[link.x + 1, link.y + 1] &= link.kind != "ramp"
    ring = [
        free[ramp.x + 1 + x, ramp.y + 1 + y]
        for step, after in zip(STEPS, np.roll(STEPS, -1, axis=0), strict=True)
        for x, y in (step, step + after)
    ]
    # Each free side that is not joined round the corner to the one before starts a stretch.
    return sum(ring[at] and not (ring[at - 1] and ring[at - 2]) for at in range(0, 8, 2)) > 1
