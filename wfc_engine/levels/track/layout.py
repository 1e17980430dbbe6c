"""From a track's options, and from what the user drew, to the tile in each cell of a circuit."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...base.arrays import Bools, Ints
from ...base.chance import chance
from ..street_tiles import Spot
from .circuit import Brief, propose
from .fitting import Lap
from .kit import TrackKit
from .moves import STEPS, plus
from .options import TrackOptions
from .start import main_straight

_LEAST_DEPTH_FOR_PITS = 9


def lay_circuit(kit: TrackKit, free: Bools, wanted: Bools, options: TrackOptions, seed: int) -> dict[Spot, int] | None:
    """It runs through cells that are `free`, and through as many as it can of those `wanted`. None if none fits."""
    size = max(free.shape)
    for lap, pits, extras in _laps(kit, free, wanted, options, seed):
        for start, heading, length in _straights(lap):
            for side in (*pits, 0):
                main, used = main_straight(kit, heading, side, size, extras)
                first = start + (length + 1 - used) // 2
                laid = {plus(lap[first % len(lap)], offset): variant for offset, variant in main.items()}
                beside = laid.keys() - {lap[n % len(lap)] for n in range(first, first + used)}
                if used >= length or not all(_is_free(free, spot) and spot not in lap for spot in beside):
                    continue
                left, after = free.copy(), (first + used) % len(lap)
                for spot in beside:
                    left[spot] = False
                rest = Lap(kit, lap[after:] + lap[:after], len(lap) - used, left, seed).fit(options.chicanes)
                if rest is not None:
                    return laid | rest
    return None


def _laps(
    kit: TrackKit, free: Bools, wanted: Bools, options: TrackOptions, seed: int
) -> Iterator[tuple[list[Spot], tuple[int, ...], bool]]:
    """Each with the sides on which its pits may lie, and whether it has a grid. Later ones ask for less."""
    if drawn := _traced(wanted & free, kit.can_bridge):
        yield drawn, (1, -1) * options.pit_lane, True
        yield drawn, (), False
    frame, right = _frame(free.shape, seed)
    free, wanted = free[frame[..., 0], frame[..., 1]], wanted[frame[..., 0], frame[..., 1]]
    jogs = any(move.aside in ((1,), (-1,)) and move.is_simple and not move.turn for move in (*kit.moves, *kit.chicanes))
    bridges = options.bridges * kit.can_bridge
    brief = Brief(free, wanted, options.bends, bridges, 0, False, max(2, 2 * kit.radius - 1), jogs)
    pits = options.pit_lane and free.shape[1] >= _LEAST_DEPTH_FOR_PITS
    asks = [(bridges, pits, True)] * 2 + [(0, pits, True), (0, False, True), (0, False, False)]
    for attempt, (bridges, pits, extras) in enumerate(asks):
        cells, main = main_straight(kit, 0, int(pits), max(free.shape), extras)
        lap = propose(replace(brief, bridges=bridges, main=main, pits=len(cells) > main), seed, attempt)
        if lap and all(free[spot] for spot in lap):
            yield [(int(frame[spot][0]), int(frame[spot][1])) for spot in lap], (right,) * pits, extras


def _frame(shape: tuple[int, ...], seed: int) -> tuple[Ints, int]:
    """`[x, y, 2]`: the grid's cells, turned so that x runs along a long side; and 1 if +y is then to its right."""
    flip_x, flip_y, swap = chance(seed, "frame", [[0], [1], [2]]) < 0.5
    swap = shape[1] > shape[0] or (swap and shape[0] == shape[1])
    frame = np.moveaxis(np.indices(shape), 0, -1)[:: -1 if flip_x else 1, :: -1 if flip_y else 1]
    return frame.swapaxes(0, 1) if swap else frame, 1 if flip_x ^ flip_y ^ swap else -1


def _straights(lap: list[Spot]) -> list[tuple[int, int, int]]:
    """The corner at which each begins, its heading and its length: the lap's first if it is long, then the longest."""
    headings = [STEPS.index(plus(after, spot, -1)) for spot, after in zip(lap, lap[1:] + lap[:1], strict=True)]
    corners = [n for n, heading in enumerate(headings) if heading != headings[n - 1]]
    found = [(n, headings[n], (m - n) % len(lap)) for n, m in zip(corners, corners[1:] + corners[:1], strict=True)]
    return sorted(found, key=lambda each: (each[0] > 0, -each[2]))[:3]


def _traced(wanted: Bools, may_cross: bool) -> list[Spot] | None:
    """The closed line that the cells make, if they make one. It starts with its longest straight."""
    cells = {(x, y) for x, y in np.argwhere(wanted).tolist()}
    # A stroke may stick out by a cell at a sharp corner.
    while spurs := {spot for spot in cells if sum(plus(spot, step) in cells for step in STEPS) < 2}:
        cells -= spurs
    if len(cells) < max(8, 0.8 * wanted.sum()):
        return None
    lap, heading = [min(cells)], 0
    while len(lap) < 2 * len(cells):
        ways = [turn % 4 for turn in (heading, heading + 1, heading - 1) if plus(lap[-1], STEPS[turn % 4]) in cells]
        heading = next((way for way in ways if plus(lap[-1], STEPS[way]) not in lap[1:]), ways[0])
        if plus(lap[-1], STEPS[heading]) == lap[0]:
            break
        lap.append(plus(lap[-1], STEPS[heading]))
    else:
        return None
    if len(set(lap)) < 0.8 * len(cells) or (len(set(lap)) < len(lap) and not may_cross):
        return None
    first = max(_straights(lap), key=lambda each: each[2])[0]
    return lap[first:] + lap[:first]


def _is_free(free: Bools, spot: Spot) -> bool:
    return 0 <= spot[0] < free.shape[0] and 0 <= spot[1] < free.shape[1] and bool(free[spot])
