"""Which triangles in a plane lie wholly behind others, however either are cut up."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from ..base.arrays import Bools, Floats

Polygon = list[tuple[float, float]]


def covered(triangles: Floats, covers: Floats, tolerance: float) -> Bools:
    """Both are `[n, 3, 2]`, wound either way. A rim as wide as `tolerance` may show."""
    low, high = covers.min(axis=1) - tolerance, covers.max(axis=1) + tolerance
    fences = [list(_fences(cover, tolerance)) for cover in covers.tolist()]
    hidden = np.zeros(len(triangles), dtype=np.bool_)
    for number, triangle in enumerate(triangles):
        showing: list[Polygon] = [[(x, y) for x, y in triangle.tolist()]]
        for near in np.flatnonzero(((low <= triangle.max(axis=0)) & (high >= triangle.min(axis=0))).all(axis=1)):
            if fences[near]:
                showing = [rest for piece in showing for rest in _outside(piece, fences[near])]
        hidden[number] = not showing
    return hidden


def _fences(triangle: Polygon, margin: float) -> Iterator[tuple[float, float, float]]:
    """`(a, b, c)`, with `a x + b y > c` outside. A triangle of no area has none."""
    (x0, y0), (x1, y1), (x2, y2) = triangle
    doubled_area = (x1 - x0) * (y2 - y0) - (x2 - x0) * (y1 - y0)
    if abs(doubled_area) <= margin**2:
        return
    ring = triangle if doubled_area > 0 else triangle[::-1]
    for (x, y), (next_x, next_y) in zip(ring, ring[1:] + ring[:1], strict=True):
        length = math.hypot(next_x - x, next_y - y)
        a, b = (next_y - y) / length, (x - next_x) / length
        yield a, b, a * x + b * y + margin
    # The margin would draw a sharp corner out into a long spike, so the bounding box fences it too.
    for a, b in ((1, 0), (-1, 0), (0, 1), (0, -1)):
        yield a, b, max(a * x + b * y for x, y in ring) + margin


def _outside(piece: Polygon, fences: list[tuple[float, float, float]]) -> list[Polygon]:
    """What is left of a convex polygon, as convex polygons."""
    if any(all(a * x + b * y >= c for x, y in piece) for a, b, c in fences):
        return [piece]
    left = []
    for a, b, c in fences:
        heights = [a * x + b * y - c for x, y in piece]
        if any(height > 0 for height in heights):
            left.append(_above(piece, heights))
            piece = _above(piece, [-height for height in heights])
    return left


def _above(polygon: Polygon, heights: list[float]) -> Polygon:
    kept = []
    for number, ((x, y), height) in enumerate(zip(polygon, heights, strict=True)):
        (last_x, last_y), last_height = polygon[number - 1], heights[number - 1]
        if height * last_height < 0:
            along = last_height / (last_height - height)
            kept.append((last_x + along * (x - last_x), last_y + along * (y - last_y)))
        if height >= 0:
            kept.append((x, y))
    return kept
