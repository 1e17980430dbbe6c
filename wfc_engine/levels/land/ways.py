"""Rivers that run from the hills to the sea, and roads that link villages."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice

import numpy as np

from ...base.arrays import Bools, Floats
from ...problem.sockets import Socket
from .relief import Chances
from .routes import NO_SIDE, Router, Step
from .sketch import Sketch

_BREADTH_A_RIVER, _CELLS_A_VILLAGE = 7.0, 26.0
"""With the slider at its end."""
_SHORTEST_RIVER = 4
_FURTHEST = 150.0
"""The cost at which a search gives up: about 50 cells."""
_TRIES = 5
_LOOP_SHARE = 0.25
"""Of the villages: those that get a second road."""


def add_rivers(sketch: Sketch, chances: Chances, amount: float) -> None:
    """Each is traced upstream, from open water or else from the map's edge, to somewhere high and far."""
    kit, levels = sketch.kit, sketch.levels
    water = [*(rim.inner.socket for rim in kit.shores), *(s for s, terrain in kit.fields.items() if terrain == "water")]
    wet, edge = sketch.having(*water, *(rim.outwards for rim in kit.shores)), (sketch.beside < 0).any(axis=1)
    count = int(np.ceil(amount * chances.breadth / _BREADTH_A_RIVER - 0.25)) or int(amount > 0)
    for number in range(count if kit.rivers else 0):
        taken = sketch.having(*kit.rivers)
        costs = 0.4 + 4 * chances.noise(f"river {number}", 2.0) ** 2 + 3 * edge + 4 * sketch.grown(taken)
        costs += 2 * sketch.grown(wet)
        # Rivers share out the breadth of the map between them.
        astray = np.abs(chances.across - (number + 0.3 + 0.4 * chances.draw("river", number)) / count)
        appeal = chances.inland + 0.1 * levels - 2 * astray - 0.3 * sketch.grown(sketch.grown(taken))
        first = int(chances.draw("river kind", number) * len(kit.rivers))
        routers = [Router(sketch, way, 0.4, uphill=True) for way in kit.rivers[first:] + kit.rivers[:first]]
        lowness = chances.inland + 1.5 * astray + 0.3 * levels
        options = [(router, _mouths(sketch, router, wet, lowness)) for router in routers]
        options.sort(key=lambda option: lowness[option[1][0][0]].round(1) if option[1] else np.inf)
        options += [(router, _edges(sketch, edge & ~sketch.grown(taken), lowness)[:2]) for router in routers]
        for router, starts in options:
            ends = sorted(router.ends(starts[:2], costs, _FURTHEST), key=lambda end: -_source(end, appeal, wet, edge))
            paths = (router.path_to(end) for end in islice(ends, _TRIES))
            if any(len(path) >= min(_SHORTEST_RIVER, chances.breadth) and router.lay(path) for path in paths):
                break


def _source(end: Step, appeal: Floats, wet: Bools, edge: Bools) -> float:
    """A river would rather come from a lake or from beyond the map than from nowhere, and never forks upstream."""
    spring = end.exit == NO_SIDE and not wet[end.cell]
    return float(appeal[end.cell] + 0.25 * wet[end.cell] - spring * (0.1 + edge[end.cell]))


def _mouths(sketch: Sketch, router: Router, wet: Bools, lowness: Floats) -> list[tuple[int, int]]:
    shore = np.flatnonzero(sketch.grown(wet) & (sketch.beside >= 0).all(axis=1))
    found = []
    for cell in shore[np.argsort(lowness[shore], kind="stable")].tolist():
        if wet[cell]:
            found += [(cell, NO_SIDE)] * router.can_start(cell)
        else:
            found += [(cell, side) for side in range(sketch.sides) if router.runs_out(cell, side)]
    return found


def _edges(sketch: Sketch, cells: Bools, badness: Floats) -> list[tuple[int, int]]:
    """Ways in from beyond the map, onto plain ground."""
    cell, side = np.nonzero((sketch.beside < 0) & (cells & sketch.plain())[:, None])
    order = np.argsort(badness[cell], kind="stable")
    return list(zip(cell[order].tolist(), side[order].tolist(), strict=True))


def add_roads(sketch: Sketch, chances: Chances, amount: float) -> list[int]:
    """One net, with a way off the map. Returns the cells of its villages."""
    kit = sketch.kit
    villages = _sites(sketch, chances, max(round(amount * chances.breadth**2 / _CELLS_A_VILLAGE), 2) * (amount > 0))
    if not kit.roads or not villages:
        return villages
    net = _Net(sketch, chances, kit.roads[0])
    gates = {cell: net.gates(cell, number % 3 == 1) for number, cell in enumerate(villages)}
    linked = net.begin(gates)
    for cell in villages:
        if cell not in linked and (net.join(gates[cell]) or net.leave(gates[cell])):
            linked.append(cell)
    edge = sketch.inside & (sketch.beside < 0).any(axis=1)
    for number in range(1 + int(amount * chances.breadth / 12)):
        net.join(_edges(sketch, edge, -net.apart() - 3 * chances.each(f"exit {number}", len(edge)))[:1])
    for cell in linked[1 : 1 + round(_LOOP_SHARE * len(linked))]:
        net.loop(cell)
    for number, way in enumerate(kit.roads[1:]):
        for site in _sites(sketch, chances, round(amount * chances.breadth / 8), f"lane {number}"):
            lane = _Net(sketch, chances, way)
            if lane.join([(site, NO_SIDE)], sketch.having(*kit.roads)) or lane.leave([(site, NO_SIDE)]):
                linked.append(site)
    return linked


def _sites(sketch: Sketch, chances: Chances, count: int, purpose: str = "villages") -> list[int]:
    """Well apart, each with level room round it."""
    plain, levels = sketch.plain(), sketch.levels
    room = (np.append(plain, False)[sketch.beside] & (levels[sketch.beside] == levels[:, None])).mean(axis=1)
    fit = plain * (0.2 + room**2) * sketch.steps_from((sketch.beside < 0).any(axis=1), 2)
    fit *= 0.7 + 0.3 * chances.each(purpose, len(fit))
    apart = np.where((roads := sketch.having(*sketch.kit.roads)).any(), sketch.steps_from(roads, 6), chances.breadth)
    sites: list[int] = []
    while len(sites) < count and (score := fit * apart * (apart >= 3)).any():
        sites.append(int(score.argmax()))
        apart = np.minimum(apart, np.hypot(*(sketch.places - sketch.places[sites[-1]]).T))
    return sites


class _Net:
    """The roads of one kind."""

    def __init__(self, sketch: Sketch, chances: Chances, way: Socket) -> None:
        self._sketch, self._chances, self._way = sketch, chances, way
        self._router = Router(sketch, way, 1.2)
        self._cells = sketch.having(way)
        others = sketch.having(*sketch.kit.rivers, *sketch.kit.roads)
        self._ground = 1 + 2.5 * chances.noise("roads", 2.5) + 3 * (sketch.beside < 0).any(axis=1)
        self._ground += 1.0 * (sketch.grown(others) & ~others)

    def apart(self) -> Floats:
        return self._sketch.steps_from(self._cells, 5).astype(np.float64)

    def gates(self, cell: int, paved: bool) -> list[tuple[int, int]]:
        """Where a village's road may start: at a square if it is `paved`, else in a dead end or at the nearest edge."""
        sketch = self._sketch
        for rim in sketch.kit.squares if paved else ():
            if sketch.kit.has_mouth(rim, self._way):
                wanted = np.zeros(sketch.corners.max() + 1)
                wanted[sketch.corners[cell]] = 1
                free = sketch.plain()[around := np.flatnonzero(wanted[sketch.corners].any(axis=1))].all()
                if free and sketch.enclose(rim, wanted, sketch.levels[cell]).any():
                    self._router = Router(sketch, self._way, 1.2)
                    return [(each, NO_SIDE) for each in around.tolist()]
        if self._router.can_start(cell):
            return [(cell, NO_SIDE)]
        return _edges(sketch, sketch.inside, np.hypot(*(sketch.places - sketch.places[cell]).T))[:1]

    def begin(self, gates: dict[int, list[tuple[int, int]]]) -> list[int]:
        """The first road, between two villages."""
        for first, second in islice(((a, b) for b in gates for a in gates if a != b), 2 * _TRIES):
            goal = np.zeros(len(self._cells), np.bool_)
            goal[[cell for cell, _ in gates[second]]] = True
            if self._lay(end for end in self._ends(gates[first], np.inf) if goal[end.cell]):
                return [first, second]
        return []

    def join(self, starts: list[tuple[int, int]], cells: Bools | None = None) -> bool:
        goal = self._cells if cells is None else cells
        if any(entry == NO_SIDE and goal[cell] for cell, entry in starts):
            return True
        return self._lay(end for end in self._ends(starts) if end.exit == NO_SIDE and goal[end.cell])

    def leave(self, starts: list[tuple[int, int]]) -> bool:
        return self._lay(end for end in self._ends(starts) if end.exit != NO_SIDE)

    def loop(self, cell: int) -> bool:
        """A second road from a village, to a part of the net that its first is far from."""
        near = np.zeros(len(self._cells), np.bool_)
        near[cell] = True
        for _ in range(14):
            near = self._sketch.grown(near) & self._cells
        goal = self._cells & ~near
        return self._lay(end for end in self._ends([(cell, NO_SIDE)], 30) if end.exit == NO_SIDE and goal[end.cell])

    def _ends(self, starts: list[tuple[int, int]], limit: float = _FURTHEST) -> Iterable[Step]:
        return self._router.ends(starts, self._ground + 4 * self._sketch.grown(self._cells), limit)

    def _lay(self, ends: Iterable[Step]) -> bool:
        for end in islice(ends, _TRIES):
            if self._router.lay(path := self._router.path_to(end)):
                self._cells[[step.cell for step in path]] = True
                return True
        return False
