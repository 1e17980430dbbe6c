"""A paved quarter, for a kit that has a second ground with streets of its own."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product

import numpy as np

from ...base.arrays import Floats
from ...problem.sockets import Socket
from .asks import Asks
from .chances import Chances
from .repertoire import Repertoire
from .routes import Start
from .sketch import Sketch
from .tiles import Ring, Side

_SHARE, _NARROWEST, _WIDEST = 0.4, 5, 9
"""Its width: as a share of the map's breadth, and in cells."""
NORTH, EAST, SOUTH, WEST = range(4)

Ways = dict[tuple[int, int], dict[int, Socket]]
"""For each cell of the quarter, what runs through each of its sides."""


def add_quarter(sketch: Sketch, chances: Chances, valleys: Sequence[Floats], asks: Asks) -> list[Start]:
    """Two streets that cross, and a tram line or a lane round them. Returns where the roads must take them up."""
    town, width = sketch.kit.paved, min(round(_SHARE * chances.breadth), _WIDEST)
    if town is None or width < _NARROWEST or (corner := _site(sketch, chances, valleys, asks, width)) is None:
        return []
    across, down = (2 + int(chances.draw("streets", axis) * (width - 4)) for axis in (0, 1))
    ways: Ways = {(x, y): {} for x in range(width) for y in range(width)}
    for along in range(width):
        ways[along, down] |= dict.fromkeys((EAST, WEST), town.roads[0])
        ways[across, along] |= dict.fromkeys((NORTH, SOUTH), town.roads[0])
    drafts = [*(_with_loop(ways, width, way) for way in town.roads[1:]), ways]
    rings = next((each for each in (_rings(town, draft) for draft in drafts) if all(map(town.has, each.values()))), {})
    depth = sketch.grid.shape[1]
    for (x, y), ring in rings.items():
        sketch.put(corner + x * depth + y, ring)
    ends = {NORTH: (across, width), EAST: (width, down), SOUTH: (across, -1), WEST: (-1, down)} if rings else {}
    return [Start(corner + x * depth + y, (side + 2) % 4) for side, (x, y) in ends.items()]


def add_parks(sketch: Sketch) -> None:
    """Inside the tram line or the lane, which would otherwise go round a bare slab. The roads must be laid first."""
    town = sketch.kit.paved
    if town and sketch.having(*town.roads[1:]).any():
        sketch.fill(sketch.each(lambda ring: set(ring) == {Side(town.ground)}), Side(sketch.kit.ground))


def _site(sketch: Sketch, chances: Chances, valleys: Sequence[Floats], asks: Asks, width: int) -> int | None:
    """The least cell of a square of free ground, with a margin, that is near the sea and clear of the rivers."""
    plan, window = sketch.grid.shape[:2], (width + 2, width + 2)
    badness = chances.inland + 0.3 * chances.noise("quarter", 5) + sum(2 * (valley < 2) for valley in valleys)
    badness = np.where(sketch.plain() & ~asks.level & np.isnan(asks.height), badness, np.inf).reshape(plan)
    if min(plan) < width + 2:
        return None
    totals = np.lib.stride_tricks.sliding_window_view(badness, window).sum(axis=(2, 3))
    x, y = np.unravel_index(totals.argmin(), totals.shape)
    return int((x + 1) * plan[1] + y + 1) if np.isfinite(totals[x, y]) else None


def _with_loop(ways: Ways, width: int, way: Socket) -> Ways:
    looped = {cell: dict(sides) for cell, sides in ways.items()}
    for edge, along in product((0, width - 1), range(width - 1)):
        looped[along, edge][EAST] = looped[along + 1, edge][WEST] = way
        looped[edge, along][NORTH] = looped[edge, along + 1][SOUTH] = way
    return looped


def _rings(town: Repertoire, ways: Ways) -> dict[tuple[int, int], Ring]:
    return {cell: tuple(Side(sides.get(side, town.ground)) for side in range(4)) for cell, sides in ways.items()}
