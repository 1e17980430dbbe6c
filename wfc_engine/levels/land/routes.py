"""Lays roads and rivers on a sketch by the cheapest path that the kit has tiles for."""

from __future__ import annotations

import heapq
import math
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from ...base.arrays import Bools, Floats
from ...problem.sockets import Socket
from .sketch import Sketch
from .tiles import Ring, Side

NO_SIDE = -1
"""As an entry or an exit: the way starts or ends in the cell."""
FURTHEST = 150.0
"""The cost at which a search gives up: that of about 60 cells."""
_CLIMB = 1.0
_TRIES = 5


class Start(NamedTuple):
    cell: int
    entry: int = NO_SIDE


class Step(NamedTuple):
    cell: int
    entry: int
    exit: int


def ways_in(sketch: Sketch, badness: Floats) -> list[Start]:
    """From beyond the map onto plain ground, the least bad first."""
    cell, side = np.nonzero((sketch.beside < 0) & sketch.plain()[:, None])
    order = np.argsort(badness[cell], kind="stable")
    return list(map(Start, cell[order].tolist(), side[order].tolist()))


def _ends_in(cells: Bools, end: Step) -> bool:
    return bool(cells[end.cell])


class Router:
    """For one kind of way. A way can end wherever the kit has a tile for that: in a dead end, a junction or a mouth."""

    def __init__(self, sketch: Sketch, way: Socket, bend: float, uphill: bool = False) -> None:
        """`bend` is the cost of a quarter turn. A way that only goes `uphill` is a river, traced from its mouth."""
        self._sketch, self._way, self._bend, self._uphill = sketch, way, bend, uphill
        self._beside: list[list[int]] = sketch.beside.tolist()
        self._levels: list[float] = sketch.levels.tolist()
        self._open = sketch.kit.open_water if uphill else []
        self.cells = sketch.having(way)
        self._known: dict[tuple[Ring, tuple[float | None, ...], int], list[tuple[int, float]]] = {}
        self._sills: dict[int, tuple[float | None, ...]] = {}
        self._came: dict[tuple[int, int], Step | None] = {}

    def can_start(self, cell: int) -> bool:
        return bool(self._exits(cell, NO_SIDE))

    def ends(self, starts: Iterable[Start], costs: Floats, limit: float = math.inf) -> Iterator[Step]:
        """Each last step of a way, the cheapest first."""
        cost, half = costs.tolist(), self._sketch.sides // 2
        self._came = {}
        heap: list[tuple[float, int, int, Step | None]] = [(0.0, cell, entry, None) for cell, entry in starts]
        heapq.heapify(heap)
        while heap and heap[0][0] < limit:
            spent, cell, entry, came = heapq.heappop(heap)
            if (cell, entry) in self._came:
                continue
            self._came[cell, entry] = came
            for side, extra in self._exits(cell, entry):
                step, ahead = Step(cell, entry, side), self._beside[cell][side]
                if side == NO_SIDE or self.runs_out(cell, side):
                    if came:
                        yield step
                elif (ahead, back := (side + half) % (2 * half)) not in self._came:
                    heapq.heappush(heap, (spent + extra + cost[ahead], ahead, back, step))

    def forget(self) -> None:
        """For when the sketch has changed."""
        self._sills.clear()

    def reach(self, starts: Iterable[Start]) -> Bools:
        for _ in self.ends(starts, np.ones(len(self.cells))):
            pass
        return np.isin(np.arange(len(self.cells)), [cell for cell, _ in self._came])

    def lay_first(self, starts: Iterable[Start], suits: Callable[[Step], bool], costs: Floats, limit: float) -> bool:
        """The cheapest way whose end suits."""
        ends = islice(filter(suits, self.ends(starts, costs, limit)), _TRIES)
        return any(self.lay(self.path_to(end)) for end in ends)

    def follow(self, wanted: Bools) -> None:
        """Runs through cells that the user has drawn: from end to end, and then out to whatever is left."""
        sketch, left = self._sketch, wanted & self._sketch.inside
        costs = np.where(wanted, 0.1, 6.0)
        while left.sum() > (0 if self.cells.any() else 1):
            towards = int((self.cells if self.cells.any() else left).argmax())
            first = int((left * (1 + sketch.distances_from(towards))).argmax())
            last = int((left * sketch.distances_from(first)).argmax())
            goal = self.cells if self.cells.any() else np.arange(len(left)) == last
            sides = [side for side in range(sketch.sides) if self.runs_out(first, side)] or [NO_SIDE]
            self.lay_first([Start(first, side) for side in sides], partial(_ends_in, goal), costs, math.inf)
            left &= ~sketch.grown(self.cells) & (sketch.distances_from(first) > 1.5)

    def runs_out(self, cell: int, side: int) -> bool:
        """Whether the side is on the map's edge, or on water that has no shore."""
        ahead = self._beside[cell][side]
        return ahead < 0 or self._sketch.rings[ahead][0].socket in self._open

    def path_to(self, last: Step) -> list[Step]:
        path = [last]
        while came := self._came[path[-1][:2]]:
            path.append(came)
        return path[::-1]

    def lay(self, path: list[Step]) -> bool:
        """A path that crosses itself is refused."""
        if len({step.cell for step in path}) < len(path):
            return False
        rings = self._sketch.rings
        for cell, ring in [(step.cell, self._with_way(*step)) for step in path]:
            rings[cell] = ring
            self.cells[cell] = True
            self._sills.pop(cell, None)
        return True

    def _exits(self, cell: int, entry: int) -> list[tuple[int, float]]:
        """Each with what it costs to turn or climb there."""
        sills = self._sills_of(cell)
        key = (self._sketch.rings[cell], sills, entry)
        if key not in self._known:
            free, count = [side for side, sill in enumerate(sills) if sill is not None], len(sills)
            self._known[key] = found = []
            for side in (NO_SIDE, *free) if entry in (NO_SIDE, *free) else ():
                if side != entry and self._sketch.kit.has(self._with_way(cell, entry, side)):
                    through = NO_SIDE not in (entry, side)
                    turn = abs((side - entry) % count - count / 2) * 4 / count * through
                    climb = ((sills[side] or 0) - (sills[entry] or 0)) * through
                    if climb >= 0 or not self._uphill:
                        found.append((side, self._bend * turn**3 + _CLIMB * bool(climb) * (not self._uphill)))
        return self._known[key]

    def _sills_of(self, cell: int) -> tuple[float | None, ...]:
        """The level at which a way would cross each side, or None where the side is not plain ground."""
        if cell not in self._sills:
            kit = self._sketch.kit
            self._sills[cell] = tuple(
                None
                if socket != kit.ground
                else max(level, self._levels[ahead])
                if kit.stepped and ahead >= 0
                else level
                for (socket, level), ahead in zip(self._sketch.rings[cell], self._beside[cell], strict=True)
            )
        return self._sills[cell]

    def _with_way(self, cell: int, *sides: int) -> Ring:
        sills = self._sills_of(cell)
        ring = enumerate(self._sketch.rings[cell])
        return tuple(Side(self._way, sills[number] or 0) if number in sides else side for number, side in ring)
