"""Parallel rays cast at a surface."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Floats, Ints
from .surface import Surface

_PAIRS_AT_ONCE = 1 << 19
_ON_EDGE = 1e-7
"""Of a triangle: a ray that misses it by less still meets it, so none slips between two."""


def seen_from_above(surface: Surface, points: ArrayLike) -> tuple[Floats, Ints]:
    """For `points[..., 2]`, the height of the surface's top and the triangle there: -inf and -1 where it has none."""
    return first_hits(surface, points, 2, 1)


def first_hits(surface: Surface, points: ArrayLike, axis: int, sign: int) -> tuple[Floats, Ints]:
    """As `seen_from_above`, but from the `sign` end of any axis. `points` are in the other two axes, in order."""
    shape = np.shape(points)[:-1]
    point, triangle, depth = all_hits(surface, points, axis)
    order = np.argsort(sign * depth, kind="stable")
    depths, triangles = np.full(shape, -sign * np.inf), np.full(shape, -1)
    # Of several writes to one place, the last stays.
    np.put(depths, point[order], depth[order])
    np.put(triangles, point[order], triangle[order])
    return depths, triangles


def all_hits(surface: Surface, points: ArrayLike, axis: int = 2) -> tuple[Ints, Ints, Floats]:
    """For each meeting of a line along `axis` with a triangle: the point's flat number, the triangle, and where."""
    at = np.asarray(points, dtype=np.float64).reshape(-1, 2)
    us, vs = (surface.by_axis[other] for other in range(3) if other != axis)
    areas = (us[1] - us[0]) * (vs[2] - vs[0]) - (us[2] - us[0]) * (vs[1] - vs[0])
    margin = _ON_EDGE * float(np.abs(surface.by_axis).max(initial=0))
    order = np.argsort(at[:, 0], kind="stable")
    first = at[order, 0].searchsorted(us.min(axis=0) - margin)
    counts = (at[order, 0].searchsorted(us.max(axis=0) + margin, "right") - first) * (np.abs(areas) > margin**2)
    ends, low, high = np.cumsum(counts), vs.min(axis=0) - margin, vs.max(axis=0) + margin
    found = [(np.zeros(0, np.intp), np.zeros(0, np.intp), np.zeros(0))]
    for start in range(0, int(counts.sum()), _PAIRS_AT_ONCE):
        pairs = np.arange(start, min(start + _PAIRS_AT_ONCE, ends[-1]))
        triangle = ends.searchsorted(pairs, "right")
        point = order[pairs + (first + counts - ends)[triangle]]
        near = (at[point, 1] >= low[triangle]) & (at[point, 1] <= high[triangle])
        point, triangle = point[near], triangle[near]
        u, v = us[:, triangle] - at[point, 0], vs[:, triangle] - at[point, 1]
        shares = (u[[1, 2, 0]] * v[[2, 0, 1]] - u[[2, 0, 1]] * v[[1, 2, 0]]) / areas[triangle]
        hit = shares.min(axis=0) >= -_ON_EDGE
        found.append(
            (point[hit], triangle[hit], (shares[:, hit] * surface.by_axis[axis][:, triangle[hit]]).sum(axis=0))
        )
    point, triangle, depth = map(np.concatenate, zip(*found, strict=True))
    return point, triangle, depth
