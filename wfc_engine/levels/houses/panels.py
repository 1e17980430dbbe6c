"""Measures a piece that stands along one side of a cell: a wall, a window, a door or a fence."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...base.arrays import Bools, Floats
from ...geometry.rays import first_hits
from ...geometry.surface import Surface
from .site import stance

_ALONG, _UP = np.linspace(-0.47, 0.47, 21), np.linspace(0.03, 0.97, 20)
_THICKEST, _SLACK = 0.45, 0.12
"""In cells: of a panel; and by which it may be longer or shorter than a cell."""


class Panel(NamedTuple):
    matrix: Floats
    """From the piece to the inside of a cell's +Y side, with its richer face outwards."""
    thickness: float
    """At its ends."""
    solid: Bools
    """`[along, up]`: where it cannot be seen through."""
    opening: Floats | None
    """`[2, 3]`: the box round all that can be seen through, in the plane of the wall's middle, once it is seated."""
    paint: int
    """The commonest on its face."""


def panel_of(surface: Surface, width: float) -> Panel | None:
    """None if it is no thin piece that is a cell long."""
    low, high = surface.box
    side = int((high - low)[0] < (high - low)[1])
    length, depth = (high - low)[[side, 1 - side]] / width
    if abs(length - 1) > _SLACK or depth > _THICKEST:
        return None
    matrix = stance(-side) @ stance(shift=(*-(low + high)[:2] / 2, -low[2]))
    upright = replace(surface, triangles=surface.triangles @ matrix[:3, :3].T + matrix[:3, 3])
    points = np.stack(np.meshgrid(_ALONG * width, _UP * (high - low)[2], indexing="ij"), axis=-1)
    (front, hit), (back, _) = first_hits(upright, points, 1, 1), first_hits(upright, points, 1, -1)
    solid = hit >= 0
    if not (ends := solid[[0, -1]]).any():
        return None
    outer, inner = (float(np.median(face[[0, -1]][ends])) for face in (front, back))
    # The box's middle is at 0, so shutters and sills push the ends off to the other side.
    lean = outer + inner if abs(outer + inner) > 0.01 * width else matrix[1, 3]
    if lean > 0:
        matrix, outer, inner = stance(2) @ matrix, -inner, -outer
    paint = int(np.bincount(surface.paints[hit[solid]]).argmax())
    opening = None
    if not solid.all():
        step, gaps = points[1, 1] - points[0, 0], points[~solid] * (-1 if lean > 0 else 1, 1)
        opening = np.insert([gaps.min(axis=0) - step, gaps.max(axis=0) + step], 1, (width - outer + inner) / 2, axis=1)
    return Panel(stance(shift=(0, width / 2 - outer, 0)) @ matrix, outer - inner, solid, opening, paint)
