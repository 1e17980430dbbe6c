"""Makes one circuit of stretches of track that are there already: what a reroll keeps, anchors, and drawn lines."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice, product

import numpy as np

from ...base.arrays import Bools
from ...base.chance import chance
from ...constraints.paths.components import UnionFind
from ..street_tiles import Spot
from .kit import TrackKit
from .moves import STEPS, Laid, is_free, plus
from .routing import LooseEnd, Router
from .start import MAIN_FEATURES, main_straight

_MOST_ROUTES = 40
"""Searches for a way between two ends, in each try."""
_MOST_PLACES, _MOST_ENDINGS, _MOST_TRIES = 6, 8, 4


def close_circuit(kit: TrackKit, laid: Laid, free: Bools, seed: int, pits: bool) -> Laid | None:
    """`laid` with new track in cells that are `free`. None if no way is found."""
    starts = islice(_with_main_straight(kit, laid, free, seed, pits), _MOST_PLACES)
    for whole in (each for start in starts for each in islice(_with_simple_ends(kit, start, free), _MOST_ENDINGS)):
        stretches = _stretches(kit, whole)
        if stretches == [[]]:
            return whole
        if stretches and all(len(ends) == 2 for ends in stretches):
            # An early way may block a later one, so each try starts from another stretch.
            for number, (first, last) in enumerate(stretches[:_MOST_TRIES]):
                others = stretches[:number] + stretches[number + 1 :]
                if closed := _join(Router(kit, whole, free, seed + number), whole, last, first, others):
                    return closed
    return None


def _join(router: Router, laid: Laid, end: LooseEnd, last: LooseEnd, others: list[list[LooseEnd]]) -> Laid | None:
    """From `end` through all of the other stretches to `last`, trying the nearest first."""
    if not others:
        return router.route(laid, end, last, [])
    ways = [(ends[n], ends[1 - n], ends) for ends in others for n in (0, 1)]
    for entry, onward, ends in sorted(ways, key=lambda way: np.abs(plus(way[0].cell, end.cell, -1)).sum()):
        rest = [each for each in others if each is not ends]
        waiting = [onward, last, *(other for each in rest for other in each)]
        further = router.route(laid, end, entry, waiting) if router.routes < _MOST_ROUTES else None
        if further and (closed := _join(router, further, onward, last, rest)):
            return closed
    return None


def _with_simple_ends(kit: TrackKit, laid: Laid, free: Bools) -> Iterator[Laid]:
    """With each way to finish the chicanes that are cut in half; and then with a crossing where a bridge stops."""
    cut = [spot for spot in sorted(laid) if kit.is_half_a_chicane[laid[spot]] and _is_cut(kit, laid, spot)]
    for spot in cut:
        if ways := [way for way in _completed(laid, spot, (move.cells for move in kit.chicanes), free) if way != laid]:
            for way in ways:
                yield from _with_simple_ends(kit, way, free)
            return
    yield laid
    for cell, heading, label in _loose_ends(kit, laid, sorted(laid)):
        if label == kit.high and is_free(free, cell):
            yield laid | {cell: kit.crossing(heading)}


def _is_cut(kit: TrackKit, laid: Laid, spot: Spot) -> bool:
    """Whether the tile in that cell has two loose ends side by side."""
    headings = [end.heading for end in _loose_ends(kit, laid, kit.whole(spot, laid[spot]))]
    return len(set(headings)) < len(headings)


def _with_main_straight(kit: TrackKit, laid: Laid, free: Bools, seed: int, pits: bool) -> Iterator[Laid]:
    """With the main straight made whole, or else with a new one in each of several places."""
    sorts = [(side, True) for side in (1, -1)[: 2 * pits]] + [(0, True), (0, False)]
    mains = [
        [(way, *main_straight(kit, way, side, max(free.shape), extras)) for way in range(4)] for side, extras in sorts
    ]
    parts = [spot for spot in sorted(laid) if kit.feature[laid[spot]] in MAIN_FEATURES]
    if parts or "start" not in kit.feature:
        patterns = (cells for each in mains for _, cells, _ in each)
        yield next(iter(_completed(laid, parts[0], patterns, free) if parts else ()), laid)
        return
    spots = np.argwhere(free)
    spots = spots[np.argsort(chance(seed, "main straight", spots))].tolist()
    for each in mains:
        fitting = (
            laid | {plus((x, y), offset): variant for offset, variant in cells.items()}
            for (x, y), (way, cells, length) in product(spots, each)
            for line in [[plus((0, 0), STEPS[way], n) for n in (-1, length)]]
            if all(is_free(free, spot) and spot not in laid for spot in (plus((x, y), at) for at in (*cells, *line)))
        )
        yield from islice(fitting, _MOST_PLACES // 3)


def _completed(laid: Laid, spot: Spot, patterns: Iterable[Laid], free: Bools) -> list[Laid]:
    """With the rest of each pattern that has the tile in that cell and fits. The one most nearly there comes first."""
    placed = (
        {plus(plus(spot, offset, -1), other): each for other, each in pattern.items()}
        for pattern in patterns
        for offset, variant in pattern.items()
        if variant == laid[spot]
    )
    fitting = (
        cells
        for cells in placed
        if all(laid.get(at) == cells[at] or (at not in laid and is_free(free, at)) for at in cells)
    )
    return [laid | cells for cells in sorted(fitting, key=lambda cells: -len(cells.keys() & laid.keys()))]


def _loose_ends(kit: TrackKit, laid: Laid, spots: Iterable[Spot]) -> list[LooseEnd]:
    ends = (
        LooseEnd(plus(spot, STEPS[side]), side, label) for spot in spots for side, label in kit.ends[laid[spot]].items()
    )
    return [end for end in ends if end.cell not in laid]


def _stretches(kit: TrackKit, laid: Laid) -> list[list[LooseEnd]]:
    """The loose ends of each part of the track that hangs together. Nothing if one runs into the side of another."""
    parts, joined, numbers = kit.tiles.rules.parts, UnionFind(), dict[tuple[int, ...], int]()

    def node(spot: Spot, side: int) -> int:
        """A whole tile, or one of the two ways through a crossing."""
        x, y, _ = parts.place[laid[spot]].tolist() if parts else (0, 0, 0)
        return numbers.setdefault((*plus(spot, (x, y), -1), side % 2 * (len(kit.ends[laid[spot]]) == 4)), len(numbers))

    faces = [(spot, side) for spot in sorted(laid) for side in kit.ends[laid[spot]]]
    for spot, side in faces:
        if (other := plus(spot, STEPS[side])) in laid:
            if kit.ends[laid[other]].get((side + 2) % 4) != kit.ends[laid[spot]][side]:
                return []
            joined.join(node(spot, side), node(other, side))
    ends = defaultdict[int, list[LooseEnd]](list)
    for spot, side in faces:
        ends[joined.find(node(spot, side))] += [end for end in _loose_ends(kit, laid, [spot]) if end.heading == side]
    return list(ends.values())
