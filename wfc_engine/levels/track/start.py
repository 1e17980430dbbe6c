"""Lays the main straight: the grid, the start line, and the pit lane beside them."""

from __future__ import annotations

from collections.abc import Sequence

from ..street_tiles import Spot
from .kit import TrackKit
from .moves import STEPS, Laid, Move, plus

MAIN_FEATURES = ("start", "grid", "pit_entry", "pit_lane", "pit_stop")
_LEAST_PIT_LANE = 3
_CELLS_FOR_A_LONG_GRID = 22
"""The grid's side from which the cars get twice the room."""


def main_straight(kit: TrackKit, heading: int, pit_side: int, size: int, extras: bool = True) -> tuple[Laid, int]:
    """Its tiles, counted from its first cell, and its length. `pit_side` is 1 for the right, -1, or 0 for no pits."""
    grid = (
        (kit.straights(heading, "grid") or kit.straights(heading))[:1] * (1 + (size >= _CELLS_FOR_A_LONG_GRID)) * extras
    )
    line, plain = [*grid, *kit.straights(heading, "start")[:1]], _unit(kit.straights(heading))
    forks = [move for move in kit.moves if move.feature == "pit_entry" and move.heading == heading and not move.turn]
    entry = next((m for m in forks if len(m.entries) == 1 and m.aside == tuple(sorted((0, pit_side)))), None)
    across = plus((0, 0), STEPS[(heading + 1) % 4], pit_side)
    first = min((0, 0), across)
    leave = next((m for m in forks if _joins(m, first, across, heading)), None)
    if not (entry and leave and plain):
        return _in_line(line, (0, 0))
    line += [plain] * (_LEAST_PIT_LANE - sum(move.ahead for move in line))
    after = plus((0, 0), STEPS[heading], entry.ahead)
    cells, length = _in_line(line, after)
    garages = (heading + pit_side) % 4
    stop, lane = (
        _unit([move for move in kit.straights(heading, feature) if move.front in (-1, garages)])
        for feature in ("pit_stop", "pit_lane")
    )
    stops = [stop or lane or plain] * (length - 1)
    cells |= _in_line([lane or stop or plain, *stops], plus(after, across))[0]
    cells |= entry.cells | leave.at(plus(plus(after, STEPS[heading], length), first))
    return cells, entry.ahead + length + leave.ahead


def _joins(move: Move, first: Spot, across: Spot, heading: int) -> bool:
    """Whether it takes up the track and the pit lane, and goes on in the line of the track."""
    entries = {plus(first, spot) for spot, _ in move.entries}
    onward = plus((0, 0), STEPS[heading], move.ahead)
    return len(move.entries) == 2 and entries == {(0, 0), across} and plus(first, move.exits[0][0]) == onward


def _unit(moves: Sequence[Move]) -> Move | None:
    return next((move for move in moves if move.ahead == 1), None)


def _in_line(moves: Sequence[Move], spot: Spot) -> tuple[Laid, int]:
    cells: Laid = {}
    for move in moves:
        cells |= move.at(spot)
        spot = plus(spot, move.exits[0][0])
    return cells, sum(move.ahead for move in moves)
