"""One net of roads that links the villages, and leads off the map."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...base.arrays import Bools, Floats
from .asks import Asks
from .chances import Chances
from .net import DEAREST_EXIT, NEAREST, Net
from .routes import Start, ways_in
from .sketch import Sketch

_CELLS_A_VILLAGE, _BREADTH_AN_EXIT, _BREADTH_A_LANE = 18.0, 8.0, 7.0
"""With the slider at its end."""
_BATCHES = 4
_SQUARES = 0.2
"""The share of the villages that lie round a square."""
_LOOP_SHARE = 0.34
"""The share of the villages that get a second road."""
_BREADTH_A_TURN, _MARGIN = 4.0, 0.13
"""Of a route: the cells between its legs, and the share of the map that it leaves on each side."""


def add_roads(
    sketch: Sketch, chances: Chances, amount: float, asks: Asks, settled: bool, streets: Sequence[Start]
) -> list[int]:
    """Returns the cells of the villages. Where the kit is not `settled` with buildings, roads have no dead ends."""
    kit = sketch.kit
    count = max(round(amount * chances.breadth**2 / _CELLS_A_VILLAGE / (1 if settled else 1.7)), 2) * (amount > 0)
    if not kit.roads:
        return _sites(sketch, chances.each("villages"), sketch.inside, count)
    net = Net(sketch, chances, kit.roads[0], asks)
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
            count -= net.join([Start(site)]) if settled else net.over(site)
    villages = _settle(sketch, chances, net, reach & ~asks.level, count - len(streets), settled)
    for number in range(exits):
        remote = sketch.steps_from(net.cells, 5) + 2 * chances.each(f"exit {number}") + 9 * reach
        apart = sketch.steps_from(net.cells, NEAREST + 1) > NEAREST
        for start in [each for each in ways_in(sketch, -remote) if apart[each.cell]][: 5 * NEAREST : NEAREST]:
            if net.join([start], limit=DEAREST_EXIT):
                break
    for cell in villages[: round(_LOOP_SHARE * len(villages))]:
        net.loop(cell)
    count = round(amount * chances.breadth / _BREADTH_A_LANE)
    for number, way in enumerate(kit.roads[1:]):
        lanes, joins = Net(sketch, chances, way, asks), kit.meet(way, kit.roads[0])
        for site in _sites(sketch, chances.each(f"lanes {number}"), ~asks.level, count):
            if lanes.join(lanes.gates(site, 0, settled), net.cells) if joins else lanes.trail(site, net.cells):
                villages.append(site)
    return villages


def add_route(sketch: Sketch, chances: Chances, asks: Asks) -> None:
    """One road that doubles back and forth from one dead end to another, as in a tower defence game."""
    if not sketch.kit.roads:
        return
    net = Net(sketch, chances, sketch.kit.roads[0], asks)
    net.follow(asks.road)
    if net.cells.any():
        return
    reach, last = net.reach() & ~asks.level & ~sketch.edge, None
    turns = np.linspace(_MARGIN, 1 - _MARGIN, max(round(chances.breadth / _BREADTH_A_TURN) + 1, 2))
    for number, inland in enumerate(turns):
        swing = (0.5 - _MARGIN) * (1 - 0.4 * chances.draw("route", number))
        across = 0.5 + swing * (-1) ** (number + (chances.draw("route side") < 0.5))
        free = reach & sketch.plain() & ~sketch.grown(sketch.having(*sketch.kit.roads, *sketch.kit.rivers))
        astray = np.hypot(2 * (chances.inland - inland), chances.across - across)
        for cell in np.flatnonzero(free)[np.argsort(astray[free])][:NEAREST].tolist():
            if last is None or net.extend(last, cell):
                last = cell
                break


def _settle(sketch: Sketch, chances: Chances, net: Net, among: Bools, count: int, settled: bool) -> list[int]:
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
    while len(sites) < count and (score := fit * apart.clip(0, 2 * len(fit) ** 0.5) * (apart >= NEAREST)).any():
        sites.append(int(score.argmax()))
        apart = np.minimum(apart, sketch.distances_from(sites[-1]))
    return sites
