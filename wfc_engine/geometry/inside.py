"""Which cell centres lie inside a closed surface."""

from __future__ import annotations

import numpy as np

from ..base.arrays import Bools, Floats, Ints
from .rays import all_hits
from .surface import Surface

_PAIRS_AT_ONCE = 1 << 19


def inside_surface(triangles: Floats, columns: Floats, heights: Floats) -> Bools | None:
    """`[x, y, z]` for `triangles[n, 3, 3]`, `columns[x, y, 2]` and rising `heights[z]`. None if the surface is open.

    A ray goes up each column. Counting its crossings by direction copes with shells that overlap, and counting them
    plainly copes with faces that point the wrong way.
    """
    scale = max(float(np.abs(triangles).max(initial=0)), 1e-9)
    # Nudged, so that no ray runs exactly along an edge.
    columns = columns + np.array([2**0.5, np.pi / 3]) * 1e-7 * scale
    low, high = triangles.min(axis=1), triangles.max(axis=1)
    first_x, first_y = (
        columns[..., 0].max(axis=1).searchsorted(low[:, 0]),
        columns[..., 1].max(axis=0).searchsorted(low[:, 1]),
    )
    wide = np.maximum(columns[..., 0].min(axis=1).searchsorted(high[:, 0]) - first_x, 0)
    deep = np.maximum(columns[..., 1].min(axis=0).searchsorted(high[:, 1]) - first_y, 0)
    ends = np.cumsum(wide * deep)
    crossings = np.zeros((*columns.shape[:2], len(heights) + 1), dtype=np.int16)
    for start in range(0, int(ends[-1]) if len(ends) else 0, _PAIRS_AT_ONCE):
        pairs = np.arange(start, min(start + _PAIRS_AT_ONCE, ends[-1]))
        owner = ends.searchsorted(pairs, side="right")
        x, y = np.divmod(pairs - (ends - wide * deep)[owner], deep[owner])
        x, y = x + first_x[owner], y + first_y[owner]
        hit, height, direction = _cross(triangles[owner], columns[x, y])
        np.add.at(crossings, (x[hit], y[hit], heights.searchsorted(height)), direction)
    windings = crossings.cumsum(axis=2, dtype=np.int16)
    if (windings[..., -1] % 2).any():
        return None
    inside: Bools = windings[..., :-1] % 2 == 1 if windings[..., -1].any() else windings[..., :-1] != 0
    return inside


def inside_at(triangles: Floats, points: Floats) -> Bools | None:
    """As `inside_surface`, for `points[..., 3]` that lie in no columns."""
    surface, at = Surface(triangles, np.zeros(len(triangles), np.intp)), points.reshape(-1, 3)
    scale = max(float(np.abs(triangles).max(initial=0)), 1e-9)
    point, triangle, height = all_hits(surface, at[:, :2] + np.array([2**0.5, np.pi / 3]) * 1e-5 * scale)
    directions = np.sign(surface.normals[triangle, 2])
    totals, windings = (np.bincount(point, directions * counts, len(at)) for counts in (1, height < at[point, 2]))
    # A ray along an edge meets both its triangles, so a few odd counts are no hole.
    odd = totals % 2 == 1
    if odd.sum() > 1 + len(point) // 1000:
        return None
    return np.reshape((windings % 2 == 1 if totals[~odd].any() else windings != 0) & ~odd, points.shape[:-1])


def _cross(triangles: Floats, points: Floats) -> tuple[Bools, Floats, Ints]:
    """Which upright lines meet their triangle; and for those, how high, and whether the triangle faces up or down."""
    corners = triangles[:, :, :2] - points[:, None]
    following, last = np.roll(corners, -1, axis=1), np.roll(corners, -2, axis=1)
    areas = following[..., 0] * last[..., 1] - following[..., 1] * last[..., 0]
    hit = (areas > 0).all(axis=1) | (areas < 0).all(axis=1)
    total = areas[hit].sum(axis=1)
    return hit, (areas[hit] * triangles[hit, :, 2]).sum(axis=1) / total, np.sign(total).astype(np.int16)
