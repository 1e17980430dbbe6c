"""A net of roads of one kind, and the ways in which a road is added to it."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from ...base.arrays import Bools
from ...problem.sockets import Socket
from .asks import Asks
from .chances import Chances
from .routes import FURTHEST, NO_SIDE, Router, Start, Step, ways_in
from .sketch import Sketch
from .tiles import Side

NEAREST = 3
"""Cells between two villages, or two roads that leave the map."""
DEAREST_EXIT = 45.0
_BEND, _ALONG_THE_EDGE, _STEPS = 1.0, 12.0, 25.0
_SHORTCUT, _LONG_WAY_ROUND = 32.0, 13
"""A loop is a road of at most that cost, to a road that is so many cells away."""


class Net:
    def __init__(self, sketch: Sketch, chances: Chances, way: Socket, asks: Asks) -> None:
        self._sketch, self._chances, self._way = sketch, chances, way
        self._router, self._squares = Router(sketch, way, _BEND), 0
        others = sketch.having(*sketch.kit.rivers, *sketch.kit.roads)
        stairs = sketch.kit.by_steps & sketch.each(lambda ring: len({side.level for side in ring}) > 1)
        self._costs = (
            0.7
            + 3.5 * chances.noise("roads", 2.2) ** 2
            + _ALONG_THE_EDGE * sketch.edge
            + _STEPS * stairs
            + (sketch.grown(others) & ~others)
        )
        self._tract = sketch.inside
        self._costs[asks.dry | (asks.unbridged & asks.river) | (stairs & sketch.edge)] = np.inf

    @property
    def cells(self) -> Bools:
        return self._router.cells

    def follow(self, wanted: Bools) -> None:
        self._router.follow(wanted)

    def reach(self) -> Bools:
        """The largest tract that a road can cover, which cliffs and rivers with no bridge may bound."""
        barred = np.isinf(self._costs)
        left, best = self._sketch.plain() & ~barred, np.zeros(len(self.cells), np.bool_)
        while left.sum() > best.sum():
            cell = int((left * (1 + self._sketch.steps_from(~left | self._sketch.edge, 2))).argmax())
            tract = self._router.reach([Start(cell, side) for side in range(self._sketch.sides)], barred)
            left, best = left & ~tract, max(best, tract, key=np.sum)
        self._tract = best
        return best

    def gates(self, cell: int, squares: float, dead_end: bool) -> list[Start]:
        """Where a village's road may start: at one of so many `squares`, in a dead end, or at the nearest edge."""
        sketch = self._sketch
        # Bare earth is a square only when there are buildings round it.
        rims = [rim for rim in sketch.kit.squares if self._squares < squares and (dead_end or rim.terrain != "dirt")]
        for rim in (rim for rim in rims if sketch.kit.has_mouth(rim, self._way)):
            wanted = np.zeros(sketch.corners.max() + 1)
            wanted[sketch.corners[cell]] = 1
            around = wanted[sketch.corners].any(axis=1)
            clear = sketch.plain()[sketch.grown(around)].mean() > 0.8
            if clear and sketch.enclose(rim, wanted, sketch.levels[cell]).any():
                self._router.forget()
                self._squares += 1
                return list(map(Start, np.flatnonzero(around).tolist()))
        ways = [] if dead_end and self._router.can_start(cell) else self._way_in(cell)
        # A lone dead end is better than no road at all.
        return ways or [Start(cell)] * (
            self._router.can_start(cell) and (dead_end or sketch.is_planet or not self.cells.any())
        )

    def unpave(self, gates: Sequence[Start]) -> None:
        """Takes up a square that no road could reach."""
        if len(gates) > 1:
            sketch, cells = self._sketch, [gate.cell for gate in gates]
            sketch.fill(np.isin(np.arange(len(self.cells)), cells), Side(sketch.kit.ground, sketch.levels[cells[0]]))
            self._router.forget()

    def _way_in(self, cell: int) -> list[Start]:
        """The nearest that is well away from the other roads."""
        roads = self._sketch.having(*self._sketch.kit.roads)
        free = self._tract & (self._sketch.steps_from(roads, NEAREST + 1) > NEAREST)
        return [start for start in ways_in(self._sketch, self._sketch.distances_from(cell)) if free[start.cell]][:1]

    def take_up(self, street: Start) -> None:
        """A street of the paved quarter runs on off the map, or else into another road, or else stops."""
        if not (self.cells[street.cell] or self._lay([street], lambda end: end.exit != NO_SIDE, DEAREST_EXIT)):
            self._lay([street], lambda end: end.exit != NO_SIDE or bool(self.cells[end.cell]))
        self._router.stop(street)

    def link(self, starts: Sequence[Start], goals: Sequence[Start]) -> bool:
        return self._lay(starts, lambda end: (end.cell, end.exit) in goals, np.inf)

    def extend(self, end: int, cell: int) -> bool:
        """From one dead end to a new one, without crossing the road so far."""
        return self._lay([Start(end)], lambda last: (last.cell, last.exit) == (cell, NO_SIDE), np.inf, crosses=False)

    def join(self, starts: Sequence[Start], cells: Bools | None = None, limit: float = FURTHEST) -> bool:
        goal = self.cells if cells is None else cells
        if not starts:
            return False
        there = any(goal[start.cell] for start in starts)
        return there or (
            bool(goal.any()) and self._lay(starts, lambda end: end.exit == NO_SIDE and goal[end.cell], limit)
        )

    def leave(self, starts: Sequence[Start]) -> bool:
        far = self._sketch.distances_from(starts[0].cell) > self._chances.breadth / 2 if starts else self.cells
        return self._lay(starts, lambda end: end.exit != NO_SIDE and far[end.cell])

    def cross(self) -> bool:
        """From one edge of the map to another, across the lie of the land, so that it meets the rivers."""
        across, sketch = self._chances.across, self._sketch
        starts = ways_in(sketch, across + np.abs(self._chances.inland - 0.45))
        return any(
            map(self._cross_from, [start for start in starts if self._tract[start.cell]][: 5 * NEAREST : NEAREST])
        )

    def _cross_from(self, start: Start) -> bool:
        apart = self._sketch.distances_from(start.cell)
        far = apart > min(0.9 * self._chances.breadth, 0.9 * apart[self._tract & self._sketch.edge].max())
        return self._lay([start], lambda end: end.exit != NO_SIDE and far[end.cell], np.inf)

    def trail(self, cell: int, roads: Bools) -> bool:
        """For a way that cannot join the main `roads`: from beyond the map, until it stops right against one."""
        beside, half = self._sketch.beside, self._sketch.sides // 2

        def arrives(end: Step) -> bool:
            ahead = beside[end.cell, end.entry - half]
            return end.exit == NO_SIDE and ahead >= 0 and bool(roads[ahead] and far[end.cell])

        remote = self._sketch.steps_from(roads, 8) - self._sketch.distances_from(cell) / 4
        starts = ways_in(self._sketch, -remote)[:1]
        far = self._sketch.distances_from(starts[0].cell if starts else cell) > NEAREST + 1
        return self._lay(starts, arrives)

    def over(self, cell: int) -> bool:
        """Up to that cell, and on by another way to a far part of the net or off the map. Else it is not laid."""
        sketch, before, old = self._sketch, list(self._sketch.rings), self.cells.copy()
        if self.join([Start(cell)]):
            far = old & (sketch.steps_from(self.cells & ~old, NEAREST + 1) > NEAREST)
            if self._lay([Start(cell)], lambda end: end.exit != NO_SIDE or bool(far[end.cell]), 2 * DEAREST_EXIT):
                return True
        for each, ring in enumerate(before):
            sketch.put(each, ring)
        self._router.cells[:] = old
        self._router.forget()
        return False

    def loop(self, cell: int) -> bool:
        near = np.arange(len(self.cells)) == cell
        for _ in range(_LONG_WAY_ROUND):
            near = self._sketch.grown(near) & self.cells
        goal = self.cells & ~near
        starts = [Start(cell)] * bool(self.cells[cell])
        return self._lay(starts, lambda end: end.exit == NO_SIDE and goal[end.cell], _SHORTCUT)

    def _lay(
        self, starts: Sequence[Start], suits: Callable[[Step], bool], limit: float = FURTHEST, crosses: bool = True
    ) -> bool:
        # Roads that ran side by side would read as one slab.
        costs = self._costs + 4 * self._sketch.grown(self.cells)
        return self._router.lay_first(starts, suits, costs if crosses else np.where(self.cells, np.inf, costs), limit)
