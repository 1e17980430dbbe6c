"""Fits a proposed road net to what the user asked for: drawn roads, anchors, borders and kept cells."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...base.arrays import Bools, Ints
from ...problem.requirements import Requirement
from ..street_tiles import Spot, asked_of, spots
from .net import Net

_SLAB_GAP = 4
_OWN_STRETCH = 4
"""Cells along a road from its loose end, to which it may not be joined: that would be a knot."""


def mend(net: Net, ways: Ints, given: Sequence[Requirement], taken: Bools, dead_ends: bool) -> None:
    """`ways[variant]` are the tiles' road sides. No road crosses a cell that is `taken`."""
    wanted = _read(net, ways, given, taken)
    new = wanted & (net.ways == 0)
    net.ways &= net.open
    if new.any():
        _clear_beside(net, wanted, new)
    net.ways |= net.fixed
    _link_up(net, wanted)
    for spot in spots(net.ends()) if new.any() else ():
        _carry_on(net, spot)
    net.prune(wanted)
    _break_slabs(net, wanted)
    for spot in spots(wanted & (net.ways == 0)):
        net.reach({spot}, net.ways > 0, may_leave=not net.ways.any())
    net.join()
    for spot in () if dead_ends else spots(net.ends()):
        if net.ends()[spot] and not net.reach({spot}, _far_from(net, spot, _OWN_STRETCH), may_leave=True):
            net.reach({spot}, net.ways > 0)


def _read(net: Net, ways: Ints, given: Sequence[Requirement], taken: Bools) -> Bools:
    """Sets which sides may and must be road, and returns the cells that must be. The earlier requirement wins."""
    wanted = np.zeros(net.ways.shape, np.bool_)
    for wishes in filter(None, (asked_of(each, net.grid, len(ways)) for each in given)):
        allowed, labels = wishes.likes.astype(np.bool_), wishes.labels[..., 0]
        may = np.bitwise_or.reduce(np.where(allowed, ways, 0), axis=1)[labels]
        must = np.bitwise_and.reduce(np.where(allowed, ways, -1), axis=1)[labels]
        road = ~(allowed & (ways == 0)).any(axis=1)[labels]
        heard = (labels >= 0) & allowed.any(axis=1)[labels] & np.where(road, net.open > 0, ~wanted | (may > 0))
        net.open[heard] &= may[heard]
        net.fixed[heard] |= must[heard]
        wanted |= heard & road
    inside = net.grid.inside[..., 0]
    net.open[~inside | (taken & ~wanted)] = 0
    # A road may run out of a Fill Shape as it does off the grid.
    net.open &= net.answered(net.open, outside=1) | net.beside(~inside)
    net.fixed = (net.fixed | net.answered(net.fixed)) & net.open
    found: Bools = wanted & inside
    return found


def _clear_beside(net: Net, wanted: Bools, new: Bools) -> None:
    """Takes away the streets that would run along a new road. Those that cross it stay."""
    beside = net.beside(new)
    close = beside > 0
    if len(net.sides) == 4:
        close |= (net.across(beside & 0b0101, 1) | net.across(beside & 0b0101, 3)) > 0
    close &= ~wanted
    net.ways[close] &= ~net.beside(close)[close]


def _break_slabs(net: Net, wanted: Bools) -> None:
    """Where four cells of road make a square, takes one of the plan's away. A drawn diagonal is a staircase, which no
    street can meet without such a square, so one that stands well apart from the others and has no loop may stay."""
    spared: list[Spot] = []
    roads = net.ways > 0
    for x, y in spots(roads[:-1, :-1] & roads[1:, :-1] & roads[:-1, 1:] & roads[1:, 1:]) if len(net.sides) == 4 else ():
        square = [(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)]
        loose = [spot for spot in square if not (wanted[spot] or net.fixed[spot])]
        if not loose or not all(net.ways[spot] for spot in square):
            continue
        if len(loose) == 1 and all(abs(x - u) + abs(y - v) > _SLAB_GAP for u, v in spared):
            spared.append((x, y))
            for side in [
                side for side in net.sides if net.beyond(loose[0], side) in square and net.has(loose[0], side)
            ][1:]:
                net.ways[loose[0]] &= ~(1 << side)
        else:
            net.ways[min(loose, key=lambda spot: int(net.ways[spot]).bit_count())] = 0
        net.ways &= net.answered(net.ways, outside=1)
        net.prune(wanted)


def _link_up(net: Net, wanted: Bools) -> None:
    """Links the cells that must be road where they touch, but not twice over, as a thick stroke would have it."""
    touching = net.beside(wanted) & net.open
    for spot in spots(wanted & (touching & ~net.ways > 0)):
        for side in net.sides:
            if touching[spot] >> side & 1 and net.beyond(spot, side) not in _stretch(net, spot, 3):
                net.link(spot, side)


def _carry_on(net: Net, end: Spot) -> None:
    """Takes a road that stops just short of another on to it."""
    side = net.grid.cell_shape.opposite(int(net.ways[end]).bit_length() - 1)
    other = net.beyond(end, side)
    free = net.ends()[end] and net.open[end] >> side & 1
    if free and other and net.ways[other] and other not in _stretch(net, end, 3):
        net.link(end, side)


def _stretch(net: Net, start: Spot, steps: int) -> set[Spot]:
    found = {start}
    for _ in range(steps):
        found |= {other for spot in found for other in net.linked(spot)}
    return found


def _far_from(net: Net, start: Spot, steps: int) -> Bools:
    far: Bools = net.ways > 0
    far[tuple(zip(*_stretch(net, start, steps), strict=True))] = False
    return far
