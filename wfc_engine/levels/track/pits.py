"""Builds what belongs to the start: cars on the grid, and the garages with their offices."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...base.arrays import Floats
from ...geometry.rays import seen_from_above
from ...grid.cell_space import transformed
from ..street_tiles import Spot, stood
from .moves import STEPS, plus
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


def fill_grid(site: Site, tile: Thing, matrix: Floats, heading: int, cell: Spot, height: float) -> None:
    """In two staggered rows, on the marks if the tile has any."""
    middle, ahead, right = (
        transformed(matrix, tile.foot)[:2],
        np.array(STEPS[heading]),
        np.array(STEPS[(heading + 1) % 4]),
    )
    count = round(tile.size[:2].max()) * _SLOTS_IN_A_CELL
    along = ((count - 1) / 2 - np.arange(count)) / _SLOTS_IN_A_CELL
    rows = [
        middle + along[:, None] * ahead + ((-1) ** (np.arange(count) + n) * _SLOT_ASIDE)[:, None] * right
        for n in (0, 1)
    ]

    def marks(slots: Floats) -> int:
        around = np.stack(np.meshgrid(*[np.linspace(-0.13, 0.13, 9)] * 2), axis=-1).reshape(-1, 2)
        points = transformed(np.linalg.inv(matrix), np.pad((slots[:, None] + around).reshape(-1, 2), ((0, 0), (0, 1))))
        paints = tile.surface.paints[seen_from_above(tile.surface, points[:, :2])[1]]
        return int(len(paints) - np.bincount(paints).max())

    for number, slot in enumerate(max(rows, key=marks)):
        park(site, number + sum(cell) // 2, slot, heading, cell, height)


def build_pits(site: Site, lane: Sequence[Spot], side: int, heading: int, height: float) -> None:
    """`lane` is in order of x or y, and the garages are on that `side` of it."""
    of, outwards = site.scenery.of, np.array(STEPS[side])
    facing, along = 90 * side + 180, STEPS[side % 2 == 0]
    for number, cell in enumerate(lane):
        end = (number == len(lane) - 1) - (number == 0) if len(lane) > 2 else 0
        # A corner piece looks at the lane, and out of the end of the row.
        slant = 45 * end * (1 if STEPS[(side + 3) % 4] == along else -1)
        lift = 0.0
        for storey in ("garage", "office", "aerial"):
            corners = [thing for thing in of[storey] if thing.is_corner and end]
            things = corners or [thing for thing in of[storey] if not thing.is_corner]
            if storey == "aerial" and not end:
                break
            thing = things[(number + int(site.draw(storey, lane[0]) * 8)) % len(things)] if things else None
            if thing is None or (storey == "aerial" and end < 0):
                continue
            # Storeys are flush at the back, and an awning hangs over the lane.
            depth = 1 if thing.is_corner or storey == "aerial" else thing.size[1]
            at = cell + outwards * (1.5 - depth / 2 if depth < 1.25 else 0.5 + depth / 2)
            if not site.stand(thing, at, facing + slant * thing.is_corner, cell, lift, overlap=1 if lift else 0.2):
                break
            lift += _roof(thing)
        if number == len(lane) // 2:
            park(site, 1, cell + outwards * 0.2, heading, cell, height)
    for cell, step in ((lane[0], -1), (lane[-1], 1)):
        for gap in (0.7, 0.95, 1.2):
            site.stand(
                site.pick(of["cone"], "cone", cell), cell + outwards * 0.62 + np.multiply(along, step * gap), 0, cell
            )
        tents = [thing for thing in of["tent"] if thing.size[0] < 1.3]
        site.stand(
            site.pick(tents, "paddock", cell),
            plus(cell, along, step) + outwards * 1.3 + np.multiply(along, step * 0.3),
            facing,
            cell,
        )


def _roof(thing: Thing) -> float:
    """The height of its middle, which may lie below a parapet."""
    top = float(seen_from_above(thing.surface, thing.foot[None, :2])[0][0] - thing.foot[2])
    return top if top > thing.size[2] / 2 else float(thing.size[2])
