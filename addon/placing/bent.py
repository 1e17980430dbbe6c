"""Tiles that are bent to the cells of a surface. No two copies are alike, so they make one mesh."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from wfc_engine.base.arrays import Floats
from wfc_engine.interface import Placements, SurfaceSpace, grouped

from ..host.meshes.arrays import MeshArrays, joined
from ..host.meshes.slicing import sliced
from .one_mesh import require_room
from .stamps import Stamps

_POINTS_AT_ONCE = 1 << 14
"""So few stay in the processor's cache."""
_OVERHANG = 0.02
"""Of a cell. A piece that reaches further past a side is cut there."""


def bent_pieces(stamps: Stamps, placed: Placements, space: SurfaceSpace, cuts: int) -> MeshArrays:
    poses = np.column_stack([placed.piece, placed.matrix[:, :3].reshape(len(placed), -1).round(5) + 0.0])
    alike = grouped(np.unique(poses, axis=0, return_inverse=True)[1].ravel()).values()
    names = [placed.names[placed.piece[rows[0]]] for rows in alike]
    shapes = [
        _cut(stamps.arrays(name).moved(placed.matrix[rows[0]].astype(np.float64)), space, cuts)
        for name, rows in zip(names, alike, strict=True)
    ]
    require_room(sum(shape.count("CORNER") * len(rows) for shape, rows in zip(shapes, alike, strict=True)))
    whole, point, corner = joined(shapes, list(map(len, alike))), 0, 0
    for shape, rows in zip(shapes, alike, strict=True):
        for some in np.array_split(rows, min(len(rows) * len(shape.points) // _POINTS_AT_ONCE + 1, len(rows))):
            points = slice(point, point + len(some) * len(shape.points))
            corners = slice(corner, corner + len(some) * len(shape.normals))
            bent = space.bend(np.repeat(placed.cell[some], len(shape.points), axis=0), whole.points[points])
            whole.points[points] = bent.points
            whole.normals[corners] = bent.normals(whole.normals[corners], whole.corner_points[corners] - point)
            point, corner = points.stop, corners.stop
    return replace(whole, custom_normals=True)


def _cut(shape: MeshArrays, space: SurfaceSpace, cuts: int) -> MeshArrays:
    """Along the sides of the cells that it crosses, and so many times within each."""
    planes = [
        (axis, at * width)
        for axis, width in enumerate(space.size[:2])
        for at in _lines(shape.points[:, axis] / width, cuts + 1)
    ]
    return sliced(shape, planes, 1e-5 * space.size[0]) if planes else shape


def _lines(places: Floats, parts: int) -> list[float]:
    low, high = (places.min() + 0.5 + _OVERHANG) * parts, (places.max() + 0.5 - _OVERHANG) * parts
    return [line / parts - 0.5 for line in range(math.ceil(low), math.floor(high) + 1)]
