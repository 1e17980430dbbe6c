"""One net of roads that links the villages, and leads off the map."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from ...base.arrays import Bools, Floats
from ...problem.sockets import Socket
from .asks import Asks
from .chances import Chances
from .routes import FURTHEST, NO_SIDE, Router, Start, Step, ways_in
from .sketch import Sketch
from .tiles import Side

_CELLS_A_VILLAGE, _BREADTH_AN_EXIT, _BREADTH_A_LANE = 18.0, 8.0, 7.0
"""With the slider at its end."""
_NEAREST = 3
"""Cells between two villages."""
_DEAREST_EXIT = 45.0
_BATCHES = 4
_SQUARES = 0.2
"""The share of the villages that lie round a square."""
_BEND, _ALONG_THE_EDGE, _STEPS = 1.0, 12.0, 25.0
_LOOP_SHARE, _SHORTCUT, _LONG_WAY_ROUND = 0.34, 32.0, 13
"""That share of the villages gets a second road, if one of that cost reaches a road that is so many cells away."""


def add_roads(
    sketch: Sketch, chances: Chances, amount: float, asks: Asks, settled: bool, streets: Sequence[Start]
) -> list[int]:
    """Returns the cells of the villages. Where the kit is not `settled` with buildings, roads have no dead ends."""
    kit = sketch.kit
    count = max(round(amount * chances.breadth**2 / _CELLS_A_VILLAGE / (1 if settled else 1.7)), 2) * (amount > 0)
    if not kit.roads:
        return _sites(sketch, chances.each("villages"), sketch.inside, count)
    net = _Net(sketch, chances, kit.roads[0], asks)
    net.follow(asks.road)
    if not count:
        return []
    reach = net.reach()
    for street in sorted(streets, key=lambda street: not reach[street.cell]):
        net.take_up(street)
    exits = 1 + int(amount * chances.breadth / _BREADTH_AN_EXIT)
    if not settled and not net.cells.any() and net.cross():
        count, exits = count // 2, exits - 2
    if kit.by_steps:
        for site in _sites(sketch, chances.each("lookouts"), reach & (sketch.levels > 0), count):
            count -= net.join([Start(site)])
    villages = _settle(sketch, chances, net, reach & ~asks.level, count - len(streets), settled)
    for number in range(exits):
        remote = sketch.steps_from(net.cells, 5) + 2 * chances.each(f"exit {number}") + 9 * reach
        for start in ways_in(sketch, -remote)[: 5 * _NEAREST : _NEAREST]:
            if net.join([start], limit=_DEAREST_EXIT):
                break
    for cell in villages[: round(_LOOP_SHARE * len(villages))]:
        net.loop(cell)
    count = round(amount * chances.breadth / _BREADTH_A_LANE)
    for number, way in enumerate(kit.roads[1:]):
        lanes, joins = _Net(sketch, chances, way, asks), kit.meet(way, kit.roads[0])
        for site in _sites(sketch, chances.each(f"lanes {number}"), ~asks.level, count):
            if lanes.join(lanes.gates(site, 0, settled), net.cells) if joins else lanes.trail(site, net.cells):
                villages.append(site)
    return villages


def _settle(sketch: Sketch, chances: Chances, net: _Net, among: Bools, count: int, settled: bool) -> list[int]:
    """Each batch of villages is sited away from the roads to the last, so that the net spreads over the land."""
    villages, size = [], max(2, count // _BATCHES)
    for batch in range(0, count, size):
        sites = _sites(sketch, chances.each("villages"), among, min(size, count - batch))
        gates = [net.gates(cell, (_SQUARES if settled else 2 * _SQUARES) * count, settled) for cell in sites]
        if sites and not net.cells.any() and not (len(sites) > 1 and net.link(gates[0], gates[1])):
            net.leave(gates[0])
        for cell, own in zip(sites, gates, strict=True):
            if net.join(own):
                villages.append(cell)
            else:
                net.unpave(own)
    return villages


def _sites(sketch: Sketch, liking: Floats, among: Bools, count: int) -> list[int]:
    """Well apart from each other and from any road, each with level room round it."""
    plain, levels = sketch.plain(), sketch.levels
    room = (np.append(plain, False)[sketch.beside] & (levels[sketch.beside] == levels[:, None])).mean(axis=1)
    fit = (plain & among) * (0.2 + room**2) * sketch.steps_from(sketch.edge, 2) * (0.6 + 0.4 * liking)
    roads = sketch.having(*sketch.kit.roads)
    apart = sketch.steps_from(roads, 6) + np.where(roads.any(), 0.0, np.inf)
    sites: list[int] = []
    while len(sites) < count and (score := fit * apart.clip(0, 2 * len(fit) ** 0.5) * (apart >= _NEAREST)).any():
        sites.append(int(score.argmax()))
        apart = np.minimum(apart, sketch.distances_from(sites[-1]))
    return sites


class _Net:
    """The roads of one kind."""

    def __init__(self, sketch: Sketch, chances: Chances, way: Socket, asks: Asks) -> None:
        self._sketch, self._chances, self._way = sketch, chances, way
        self._router, self._squares = Router(sketch, way, _BEND), 0
        others = sketch.having(*sketch.kit.rivers, *sketch.kit.roads)
        self._costs = (
            0.7
            + 3.5 * chances.noise("roads", 2.2) ** 2
            + _ALONG_THE_EDGE * sketch.edge
            + _STEPS * sketch.kit.by_steps * sketch.each(lambda ring: len({side.level for side in ring}) > 1)
            + (sketch.grown(others) & ~others)
        )
        self._tract = sketch.inside
        self._costs[asks.dry | (asks.unbridged & asks.river)] = np.inf

    @property
    def cells(self) -> Bools:
        return self._router.cells

    def follow(self, wanted: Bools) -> None:
        self._router.follow(wanted)

    def reach(self) -> Bools:
        """The largest tract that a road can cover, which cliffs and rivers with no bridge may bound."""
        left, best = self._sketch.plain(), np.zeros(len(self.cells), np.bool_)
        while left.sum() > best.sum():
            cell = int((left * (1 + self._sketch.steps_from(~left | self._sketch.edge, 2))).argmax())
            tract = self._router.reach([Start(cell, side) for side in range(self._sketch.sides)])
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
        return ways or [Start(cell)] * (self._router.can_start(cell) and (dead_end or not self.cells.any()))

    def unpave(self, gates: Sequence[Start]) -> None:
        """Takes up a square that no road could reach."""
        if len(gates) > 1:
            sketch, cells = self._sketch, [gate.cell for gate in gates]
            sketch.fill(np.isin(np.arange(len(self.cells)), cells), Side(sketch.kit.ground, sketch.levels[cells[0]]))
            self._router.forget()

    def _way_in(self, cell: int) -> list[Start]:
        """The nearest that is well away from the other roads."""
        roads = self._sketch.having(*self._sketch.kit.roads)
        free = self._tract & (self._sketch.steps_from(roads, _NEAREST + 1) > _NEAREST)
        return [start for start in ways_in(self._sketch, self._sketch.distances_from(cell)) if free[start.cell]][:1]

    def take_up(self, street: Start) -> None:
        """A street of the paved quarter runs on off the map, or else into another road, or else stops."""
        if not (self.cells[street.cell] or self._lay([street], lambda end: end.exit != NO_SIDE, _DEAREST_EXIT)):
            self._lay([street], lambda end: end.exit != NO_SIDE or bool(self.cells[end.cell]))
        self._router.stop(street)

    def link(self, starts: Sequence[Start], goals: Sequence[Start]) -> bool:
        return self._lay(starts, lambda end: (end.cell, end.exit) in goals, np.inf)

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
        starts = [start for start in starts if self._tract[start.cell]][:1]
        if not starts:
            return False
        apart = sketch.distances_from(starts[0].cell)
        far = apart > min(0.9 * self._chances.breadth, 0.9 * apart[self._tract & sketch.edge].max())
        return self._lay(starts, lambda end: end.exit != NO_SIDE and far[end.cell], np.inf)

    def trail(self, cell: int, roads: Bools) -> bool:
        """For a way that cannot join the main `roads`: from beyond the map, until it stops right against one."""
        beside, half = self._sketch.beside, self._sketch.sides // 2

        def arrives(end: Step) -> bool:
            ahead = beside[end.cell, end.entry - half]
            return end.exit == NO_SIDE and ahead >= 0 and bool(roads[ahead] and far[end.cell])

        remote = self._sketch.steps_from(roads, 8) - self._sketch.distances_from(cell) / 4
        starts = ways_in(self._sketch, -remote)[:1]
        far = self._sketch.distances_from(starts[0].cell if starts else cell) > _NEAREST + 1
        return self._lay(starts, arrives)

    def loop(self, cell: int) -> bool:
        near = np.arange(len(self.cells)) == cell
        for _ in range(_LONG_WAY_ROUND):
            near = self._sketch.grown(near) & self.cells
        goal = self.cells & ~near
        starts = [Start(cell)] * bool(self.cells[cell])
        return self._lay(starts, lambda end: end.exit == NO_SIDE and goal[end.cell], _SHORTCUT)

    def _lay(self, starts: Sequence[Start], suits: Callable[[Step], bool], limit: float = FURTHEST) -> bool:
        # Roads that ran side by side would read as one slab.
        return self._router.lay_first(starts, suits, self._costs + 4 * self._sketch.grown(self.cells), limit)
