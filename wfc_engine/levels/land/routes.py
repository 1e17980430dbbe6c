"""Lays roads and rivers on a sketch by the cheapest path that the kit has tiles for."""

from __future__ import annotations

import heapq
import math
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import combinations, islice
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

Sills = tuple[float | None, ...]
"""The level at which a way would cross each side of a cell, or None where that side is not plain ground."""
Exits = dict[int, list[tuple[int, float]]]
"""For each entry to a cell, the exits that the kit has a tile for, and what it costs to turn or climb there."""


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


class Router:
    """For one kind of way. A way can end wherever the kit has a tile for that: in a dead end, a junction or a mouth."""

    def __init__(self, sketch: Sketch, way: Socket, bend: float, uphill: bool = False) -> None:
        """`bend` is the cost of a quarter turn. A way that only goes `uphill` is a river, traced from its mouth."""
        self._sketch, self._way, self._bend, self._uphill = sketch, way, bend, uphill
        self.cells = sketch.having(way)
        water = np.append(sketch.having(*sketch.kit.open_water) & uphill, True)
        self._ahead: list[list[int]] = np.where(water[sketch.beside], -1, sketch.beside).tolist()
        """As `Sketch.beside`, but a river also runs out into water that has no shore."""
        self._backs: list[list[int]] = sketch.backs.tolist()
        self._levels: list[float] = sketch.levels.tolist()
        self._of_sort: dict[tuple[Ring, Sills], Exits] = {}
        self._of_cell: dict[int, Exits] = {}
        self._came: dict[tuple[int, int], tuple[int, int, int] | None] = {}

    def can_start(self, cell: int) -> bool:
        return bool(self._exits(cell)[NO_SIDE])

    def runs_out(self, cell: int, side: int) -> bool:
        return self._ahead[cell][side] < 0

    def forget(self) -> None:
        """For when something else has changed the sketch."""
        self._of_cell.clear()

    def ends(self, starts: Iterable[Start], costs: Floats, limit: float = math.inf) -> Iterator[Step]:
        """Each last step of a way, the cheapest first: Dijkstra's search, over cells and the sides that enter them."""
        cost, backs, beside, known = costs.tolist(), self._backs, self._ahead, self._of_cell
        heap = sorted((0.0, cell, entry) for cell, entry in starts)
        least = {(cell, entry): 0.0 for _, cell, entry in heap}
        came = self._came = dict.fromkeys(least)
        while heap:
            spent, cell, entry = heapq.heappop(heap)
            if spent > least[cell, entry]:
                continue
            for side, extra in (known.get(cell) or self._exits(cell))[entry]:
                if side == NO_SIDE or (ahead := beside[cell][side]) < 0:
                    if came[cell, entry]:
                        yield Step(cell, entry, side)
                elif (total := spent + extra + cost[ahead]) < least.get(key := (ahead, backs[cell][side]), limit):
                    least[key], came[key] = total, (cell, entry, side)
                    heapq.heappush(heap, (total, *key))

    def reach(self, starts: Iterable[Start], barred: Bools) -> Bools:
        for _ in self.ends(starts, np.where(barred, np.inf, 1.0)):
            pass
        return np.isin(np.arange(len(self.cells)), [cell for cell, _ in self._came])

    def path_to(self, last: Step) -> list[Step]:
        """In the last search."""
        path = [last]
        while came := self._came[path[-1][:2]]:
            path.append(Step(*came))
        return path[::-1]

    def lay(self, path: list[Step]) -> bool:
        """A path that crosses itself is refused."""
        if len({step.cell for step in path}) < len(path):
            return False
        for cell, *sides in path:
            self._sketch.put(cell, self._with_way(self._sketch.rings[cell], self._sills(cell), *sides))
            self.cells[cell] = True
            self._of_cell.pop(cell, None)
        return True

    def stop(self, start: Start) -> bool:
        """Ends a way in the very cell that it enters, if the kit has a tile for that."""
        return NO_SIDE in dict(self._exits(start.cell)[start.entry]) and self.lay([Step(*start, NO_SIDE)])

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
            self.lay_first([Start(first, side) for side in sides], partial(ends_in, goal), costs, math.inf)
            left &= ~sketch.grown(self.cells) & (sketch.distances_from(first) > 1.5)

    def _exits(self, cell: int) -> Exits:
        ring, sills = sort = self._sketch.rings[cell], self._sills(cell)
        if sort not in self._of_sort:
            free = [NO_SIDE, *(side for side, sill in enumerate(sills) if sill is not None)]
            exits: Exits = {entry: [] for entry in range(NO_SIDE, len(sills))}
            for entry, side in combinations(free, 2):
                if self._sketch.kit.has(self._with_way(ring, sills, entry, side)):
                    turn = abs(side - entry - len(sills) / 2) * 4 / len(sills) * (entry != NO_SIDE)
                    climb = ((sills[side] or 0) - (sills[entry] or 0)) * (entry != NO_SIDE)
                    extra = self._bend * turn**3 + _CLIMB * bool(climb and not self._uphill)
                    exits[entry] += [(side, extra)] * (climb >= 0 or not self._uphill)
                    exits[side] += [(entry, extra)] * (climb <= 0 or not self._uphill)
            self._of_sort[sort] = exits
        self._of_cell[cell] = self._of_sort[sort]
        return self._of_cell[cell]

    def _sills(self, cell: int) -> Sills:
        kit, levels = self._sketch.kit, self._levels
        return tuple(
            None if socket != kit.ground else max(level, levels[ahead]) if kit.stepped and ahead >= 0 else level
            for (socket, level), ahead in zip(self._sketch.rings[cell], self._ahead[cell], strict=True)
        )

    def _with_way(self, ring: Ring, sills: Sills, *sides: int) -> Ring:
        return tuple(Side(self._way, sills[n] or 0) if n in sides else side for n, side in enumerate(ring))


def ends_in(cells: Bools, end: Step) -> bool:
    return bool(cells[end.cell])
