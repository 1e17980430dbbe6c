"""Reads the cells in which the user wants track as lines, and works them into a circuit."""

from __future__ import annotations

from collections.abc import Iterator

from ...base.arrays import Bools
from ..street_tiles import Spot, spots
from .closing import close_circuit
from .fitting import Lap
from .kit import TrackKit
from .moves import STEPS, Laid, plus
from .start import MAIN_FEATURES

_FOLLOWED = 0.8
"""The share of the cells that a line must take in to count as what was drawn."""
_CLEARINGS = (2, 3, 5)
"""Cells round a stretch of the user's from which the planned track is taken away, at each try."""


def closed_line(wanted: Bools, may_cross: bool) -> list[Spot] | None:
    """The lap that the cells make, if they make one."""
    cells = set(spots(wanted))
    # A stroke may stick out by a cell at a sharp corner.
    while spurs := {spot for spot in cells if sum(plus(spot, step) in cells for step in STEPS) < 2}:
        cells -= spurs
    if len(cells) < max(8, _FOLLOWED * wanted.sum()):
        return None
    lap, heading = [min(cells)], 0
    while len(lap) < 2 * len(cells):
        ways = [turn % 4 for turn in (heading, heading + 1, heading - 1) if plus(lap[-1], STEPS[turn % 4]) in cells]
        heading = next((way for way in ways if plus(lap[-1], STEPS[way]) not in lap[1:]), ways[0])
        if plus(lap[-1], STEPS[heading]) == lap[0]:
            once = len(set(lap)) == len(lap)
            return lap if len(set(lap)) >= _FOLLOWED * len(cells) and (once or may_cross) else None
        lap.append(plus(lap[-1], STEPS[heading]))
    return None


def open_lines(kit: TrackKit, wanted: Bools, free: Bools, seed: int) -> Iterator[Laid]:
    """The tiles that follow each stroke."""
    left = set(spots(wanted))
    while left:
        line = [min(left, key=lambda spot: (sum(plus(spot, step) in left for step in STEPS), spot))]
        while onward := next((to for step in STEPS if (to := plus(line[-1], step)) in left and to not in line), None):
            line.append(onward)
        left -= set(line)
        if len(line) > 1:
            after, before = (plus(end, plus(end, inner, -1)) for end, inner in (line[:-3:-1], line[:2]))
            if tiles := Lap(kit, [*line, after, before], len(line), free, seed).fit(0):
                yield tiles


def worked_in(kit: TrackKit, circuit: Laid, fixed: Laid, free: Bools, seed: int, pits: bool) -> Laid | None:
    """The circuit, changed no more than it takes to run through those tiles."""
    if fixed.items() <= circuit.items():
        return circuit
    has_start = any(kit.feature[variant] in MAIN_FEATURES for variant in fixed.values())
    for reach in _CLEARINGS:
        near = {
            plus(spot, (x, y)) for spot in fixed for x in range(-reach, reach + 1) for y in range(-reach, reach + 1)
        }
        kept = {
            spot: variant
            for spot, variant in circuit.items()
            if near.isdisjoint(kit.whole(spot, variant)) and not (has_start and kit.feature[variant] in MAIN_FEATURES)
        }
        if closed := close_circuit(kit, kept | fixed, free, seed, pits):
            return closed
    return close_circuit(kit, fixed, free, seed, pits)
