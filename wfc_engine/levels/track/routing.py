"""Finds a stretch of track from one loose end to another, by A* over a kit's moves."""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from ...base.arrays import Bools
from ...base.chance import chance
from ..street_tiles import Spot
from .kit import TrackKit
from .moves import STEPS, Laid, Move, is_free, plus

_TIGHT_BEND, _CROWDING, _RAISED, _WHIM = 3.0, 1.5, 1.5, 4.0
"""In cells of length: the cost of a bend of one cell, of a cell beside other track or on a bridge, and the most that
chance adds to a cell, which makes the way wander."""


class LooseEnd(NamedTuple):
    cell: Spot
    """The empty one that the track runs into."""
    heading: int
    label: str


class Router:
    def __init__(self, kit: TrackKit, fixed: Laid, free: Bools, seed: int) -> None:
        self._kit, self._fixed, self._free, self.routes = kit, fixed, free, 0
        self._whims = (_WHIM * chance(seed, "route", np.moveaxis(np.indices(free.shape) // 2, 0, -1)) ** 2).tolist()
        best: dict[tuple[object, ...], Move] = {}
        for move in sorted(kit.moves, key=lambda move: (-move.weight, move.ahead)):
            if move.is_simple and not move.feature and move.front < 0:
                # One straight serves: the shortest, which a bridge can pass over.
                way = move.exits[0][1] if move.is_straight else move.exits
                best.setdefault((move.heading, move.turn, move.entries, way), move)
        self._moves = defaultdict[tuple[int, str], list[Move]](list)
        for move in best.values():
            self._moves[move.heading, move.entries[0][1]].append(move)

    def route(self, laid: Laid, start: LooseEnd, goal: LooseEnd, waiting: Sequence[LooseEnd]) -> Laid | None:
        """`laid` with the new stretch, which leaves room at the ends that are `waiting`. None if there is no way."""
        self.routes += 1
        target = LooseEnd(plus(goal.cell, STEPS[goal.heading], -1), (goal.heading + 2) % 4, goal.label)
        barred = laid.keys() | ({end.cell for end in waiting} - {start.cell, goal.cell})
        beside = {plus(spot, step) for spot in laid for step in STEPS}
        order, seen = count(), set[LooseEnd]()
        queue: list[tuple[float, int, float, LooseEnd, Laid]] = [(0, next(order), 0, start, {})]
        while queue:
            _, _, cost, end, way = heapq.heappop(queue)
            if end == target:
                return laid | way
            if end not in seen:
                seen.add(end)
                for onward, cells, extra in self._steps(end, laid, barred):
                    if way.keys().isdisjoint(cells):
                        so_far = cost + extra + _CROWDING * len(beside.intersection(cells))
                        left = abs(onward.cell[0] - target.cell[0]) + abs(onward.cell[1] - target.cell[1])
                        heapq.heappush(queue, (so_far + left, next(order), so_far, onward, way | cells))
        return None

    def _steps(self, end: LooseEnd, laid: Laid, barred: set[Spot]) -> Iterator[tuple[LooseEnd, Laid, float]]:
        kit, (cell, heading, label) = self._kit, end
        if cell in laid and cell not in self._fixed and kit.can_bridge and label in (kit.level, kit.high):
            other = kit.high if label == kit.level else kit.level
            if kit.ends[laid[cell]] == {(heading + 1) % 4: other, (heading + 3) % 4: other}:
                crossing = kit.crossing((heading + (label == kit.level)) % 4)
                yield LooseEnd(plus(cell, STEPS[heading]), heading, label), {cell: crossing}, 1
        for move in self._moves[heading, label]:
            cells, (offset, onward) = move.at(cell), move.exits[0]
            if barred.isdisjoint(cells) and all(is_free(self._free, spot) for spot in cells):
                length = abs(offset[0]) + abs(offset[1])
                each = 1 + self._whims[cell[0]][cell[1]] + _RAISED * (onward != kit.level)
                cost = length * each + _TIGHT_BEND * (bool(move.turn) / length)
                yield LooseEnd(plus(cell, offset), (heading + move.turn) % 4, onward), cells, cost
