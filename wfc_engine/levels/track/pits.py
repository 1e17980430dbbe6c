"""Builds what belongs to the start: cars on the grid, and the garages with their offices."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...base.arrays import Floats
from ...geometry.rays import seen_from_above
from ...grid.cell_space import transformed
from ..street_tiles import Spot, stood
from .moves import STEPS
from .site import Site, Thing

_CAR_WIDTH = 0.24
"""Of a cell: two abreast leave room to pass."""
_SLOT_ASIDE = 0.16
_SLOTS_IN_A_CELL = 2


def park(site: Site, number: int, at: Floats, heading: int, cell: Spot, height: float) -> None:
    """The kit's cars take turns. One that is too large for the track is scaled down."""
    if cars := site.scenery.of["car"]:
        car = cars[(number + int(site.draw("pole", (0, 0)) * len(cars))) % len(cars)]
        scale = min(1, _CAR_WIDTH / car.size[0])
        site.put(car, stood((*at, height), 90 * heading - car.front, scale, car.foot), cell, overlap=1)


def grid_slots(middle: Floats, heading: int, length: int, pole: int = 0) -> Floats:
    """`[n, 2]`: two staggered rows along that many cells, the first car first. `pole` is 1 to put it on the left."""
    count = length * _SLOTS_IN_A_CELL
    along, aside = ((count - 1) / 2 - np.arange(count)) / _SLOTS_IN_A_CELL, (-1) ** (np.arange(count) + pole)
    slots: Floats = middle + np.outer(along, STEPS[heading]) + np.outer(_SLOT_ASIDE * aside, STEPS[(heading + 1) % 4])
    return slots


def fill_grid(site: Site, tile: Thing, matrix: Floats, heading: int, cell: Spot, height: float) -> None:
    """On the tile's marks, if it has any."""
    middle = transformed(matrix, tile.foot)[:2]
    rows = [grid_slots(middle, heading, round(tile.size[:2].max()), pole) for pole in (0, 1)]

    def marks(slots: Floats) -> int:
        around = np.stack(np.meshgrid(*[np.linspace(-0.13, 0.13, 9)] * 2), axis=-1).reshape(-1, 2)
        points = transformed(np.linalg.inv(matrix), np.pad((slots[:, None] + around).reshape(-1, 2), ((0, 0), (0, 1))))
        paints = tile.surface.paints[seen_from_above(tile.surface, points[:, :2])[1]]
        return int(len(paints) - np.bincount(paints).max())

    for number, slot in enumerate(max(rows, key=marks)):
        park(site, number + sum(cell) // 2, slot, heading, cell, height)


def build_pits(site: Site, lane: Sequence[Spot], side: int) -> None:
    """A row of garages on that side of the `lane`, which is in order of x or y, with cones and a tent at each end."""
    of, outwards, along = site.scenery.of, np.array(STEPS[side]), np.array(STEPS[side % 2 == 0])
    for number, cell in enumerate(lane):
        end = (number == len(lane) - 1) - (number == 0) if len(lane) > 2 else 0
        clockwise = np.dot(STEPS[(side + 3) % 4], along)
        _build_up(site, cell, side, number + int(8 * site.draw("garages", lane[0])), int(end * clockwise))
    for cell, away in ((lane[0], -along), (lane[-1], along)):
        for gap in (0.7, 0.95, 1.2):
            site.stand(site.pick(of["cone"], "cone", cell), cell + 0.62 * outwards + gap * away, 0, cell)
        tent = site.pick([thing for thing in of["tent"] if thing.size[0] < 1.3], "paddock", cell)
        site.stand(tent, cell + 1.3 * (outwards + away), 90 * side + 180, cell)


def _build_up(site: Site, cell: Spot, side: int, number: int, end: int) -> None:
    """One garage with an office on it. At an `end` of the row, 1 or -1, a corner piece looks out that way too."""
    lift = 0.0
    for storey in ("garage", "office", "aerial")[: 2 + (end > 0)]:
        corners = [thing for thing in site.scenery.of[storey] if thing.is_corner and end]
        if things := corners or [thing for thing in site.scenery.of[storey] if not thing.is_corner]:
            thing = things[number % len(things)]
            # Storeys are flush at the back, and an awning hangs over the lane.
            depth = 1 if corners or storey == "aerial" else thing.size[1]
            at = cell + np.array(STEPS[side]) * max(1.5 - depth / 2, 0.38 + depth / 2)
            if not site.stand(thing, at, 90 * side + 180 + 45 * end * bool(corners), cell, lift, 1 if lift else 0.2):
                return
            lift += _roof(thing)


def _roof(thing: Thing) -> float:
    """The height of its middle, which may lie below a parapet."""
    top = float(seen_from_above(thing.surface, thing.foot[None, :2])[0][0] - thing.foot[2])
    return top if top > thing.size[2] / 2 else float(thing.size[2])
