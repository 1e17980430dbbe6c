"""A piece of a kit, and the cells in which it sits."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ...base.arrays import Floats
from ...geometry.surface import Surface
from ...grid.cell_shape import SQUARE
from ...tiles.spans import ONE_CELL, Span
from .cell_plan import FLUSH, OVERHANG, KitCell

_LONGEST = 8
"""In cells. A backdrop or a floor plane is no tile."""


@dataclass(frozen=True, eq=False)
class Piece:
    name: str
    surface: Surface
    """About the piece's origin."""
    own: Mapping[str, Any] = field(default_factory=dict)
    """The tags that the user set, by their proper names. A piece with any is a tile, whatever its shape."""
    earlier: Mapping[str, Any] = field(default_factory=dict)
    """What Detect wrote last time."""
    group: str = ""
    """The parent or the collection under which it is filed."""
    movable: bool = True
    """Whether its origin may be moved."""


@dataclass(frozen=True, eq=False)
class Seat:
    middle: Floats
    """The middle of the first cell's floor, from the piece's origin."""
    span: Span = ONE_CELL
    problem: str = ""


def seat_in_plan(surface: Surface, cell: KitCell) -> Seat:
    """Looks from above. The origin is believed unless the piece then lies well outside its cells."""
    usual = Seat(np.array([*(cell.middle or (0, 0)), 0.0]))
    if not len(surface):
        return usual
    pitch, (low, high) = 2 * cell.half_box, surface.box[:, :2]
    counts = np.ceil((high - low) / pitch - 2 * OVERHANG).clip(1, None)
    oversize = replace(usual, problem=too_large(surface, cell))
    if counts.max() > (_LONGEST if cell.shape is SQUARE else 1):
        return oversize
    start = usual.middle[:2] - pitch / 2
    inside = (low >= start - OVERHANG * pitch) & (high <= start + (counts + OVERHANG) * pitch)
    believed = inside & (counts == 1) & (cell.middle is not None)
    if believed.all():
        return usual
    found = [_walls(surface, axis, counts[axis] * pitch[axis], start[axis]) for axis in (0, 1)]
    for axis, wall in enumerate(found):
        if wall is None and (counts[axis] > 1 or (high - low)[axis] > pitch[axis]):
            return oversize
        if not believed[axis]:
            start[axis] = (low + high - pitch)[axis] / 2 if wall is None else wall
    if found == [None, None]:
        return usual if inside.all() else replace(usual, problem="Fills no cell, and lies far from its origin")
    return Seat(np.array([*(start + pitch / 2), 0.0]), Span(int(counts[0]), int(counts[1]), 1))


def seat_in_height(seat: Seat, surface: Surface, cell: KitCell) -> Seat:
    """In a flat kit a piece may be as tall as it likes."""
    seat = replace(seat, middle=np.array([*seat.middle[:2], cell.floor]))
    if cell.flat or seat.problem or not len(surface):
        return seat
    low, high = (surface.box[:, 2] - cell.floor) / cell.size[2]
    if low < -OVERHANG or high > _LONGEST:
        return replace(seat, problem="Reaches far below its cell" if high <= 1 else too_large(surface, cell))
    return replace(seat, span=seat.span._replace(z=max(1, math.ceil(high - OVERHANG))))


def too_large(surface: Surface, cell: KitCell) -> str:
    cells = np.ptp(surface.box, axis=0) / (*2 * cell.half_box, cell.size[2])
    if cells[: 2 if cell.flat else 3].max() <= 1 + OVERHANG:
        return "Sticks far out of its cell"
    return f"Oversize: {' x '.join(f'{round(count, 1):g}' for count in cells[: 2 if cell.flat else 3])} cells"


def _walls(surface: Surface, axis: int, length: float, preferred: float) -> float | None:
    """The lower of two planes, `length` apart, along which the piece runs furthest."""
    order = np.argsort(surface.by_axis[axis], axis=None)
    along, across = surface.by_axis[axis].ravel()[order], surface.by_axis[1 - axis].ravel()[order]
    reach = FLUSH * length

    def run(place: float) -> float:
        on_plane = across[np.searchsorted(along, place - reach) : np.searchsorted(along, place + reach)]
        return float(np.ptp(on_plane)) + reach if len(on_plane) else 0.0

    early = along[(along <= along[0] + OVERHANG * length) & (along >= along[-1] - (1 + OVERHANG) * length)]
    usual = [preferred] * bool(along[-1] <= preferred + (1 + OVERHANG) * length)
    starts = [*usual, *early[np.unique(np.rint(early / reach), return_index=True)[1]].tolist()]
    runs = {start: math.ceil(min(run(start), run(start + length)) / reach / 10) for start in starts}
    return max(filter(runs.get, runs), key=runs.__getitem__, default=None)
