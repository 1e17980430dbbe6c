"""From a track's options, and from what the user drew, to the tile in each cell of a circuit."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...base.arrays import Bools, Ints
from ...base.chance import chance
from ..street_tiles import Spot
from .circuit import Brief, propose
from .drawn import closed_line
from .fitting import Lap
from .kit import TrackKit
from .moves import STEPS, Laid, is_free, plus
from .options import TrackOptions
from .start import main_straight

_LEAST_DEPTH_FOR_PITS = 9


def lay_circuit(kit: TrackKit, free: Bools, wanted: Bools, options: TrackOptions, seed: int) -> Laid | None:
    """It runs through cells that are `free`, and through as many as it can of those `wanted`. None if none fits."""
    size = max(free.shape)
    for lap, pits, extras in _laps(kit, free, wanted, options, seed):
        for start, heading, length in _straights(lap):
            for side in (*pits, 0):
                main, used = main_straight(kit, heading, side, size, extras)
                first = start + (length + 1 - used) // 2
                laid = {plus(lap[first % len(lap)], offset): variant for offset, variant in main.items()}
                beside = laid.keys() - {lap[n % len(lap)] for n in range(first, first + used)}
                if used >= length or not all(is_free(free, spot) and spot not in lap for spot in beside):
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
    if drawn := closed_line(wanted & free, kit.can_bridge):
        first = max(_straights(drawn), key=lambda each: each[2])[0]
        drawn = drawn[first:] + drawn[:first]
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
