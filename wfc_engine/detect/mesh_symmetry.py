"""Whether one mesh is another turned or mirrored, however each is cut into triangles."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from ..base.arrays import Bools, Floats, Ints
from ..geometry.surface import Surface, matrix_of
from ..rotation.group import IDENTITY, Rotation, allowed_group, generated_by

_CLOSE = 0.002
"""Of a cell's width."""
_BENT = 0.02
"""How far a face's middle may stray, since a quad that is not flat can be cut along either diagonal."""
_MOST_PROBES = 384
_BATCH_ENDS = [4, *range(32, _MOST_PROBES, 32)]


def mesh_symmetry(surface: Surface, sides: int = 4, width: float = 1.0) -> frozenset[Rotation]:
    """The turns and mirrors about the z axis that leave the shape and its materials unchanged."""
    return Shape(surface.about(0, width), sides).symmetry


class Shape:
    """A surface about its pivot, in cell widths."""

    def __init__(self, surface: Surface, sides: int) -> None:
        self._surface, self._group = surface, allowed_group(sides, mirror=True)
        areas = np.linalg.norm(surface.normals, axis=1)
        self._area = float(areas.sum())
        self._middles = surface.by_axis.mean(axis=1).T
        self._centre = areas @ self._middles / max(self._area, 1e-12)
        self._corners, self._corner_paints = surface.triangles.reshape(-1, 3), np.repeat(surface.paints, 3)

    @cached_property
    def symmetry(self) -> frozenset[Rotation]:
        found = frozenset([IDENTITY])
        for rotation in self._group:
            if rotation not in found and self._becomes(self, rotation):
                found = generated_by([*found, rotation])
        return found

    def move_to(self, other: Shape) -> Rotation | None:
        """The least rotation that makes this shape the other."""
        if abs(self._area - other._area) > 0.01 * self._area or abs(self._centre[2] - other._centre[2]) > _CLOSE:
            return None
        both_ways = (g for g in self._group if self._becomes(other, g) and other._becomes(self, g.inverse()))
        return next(both_ways, None)

    def _becomes(self, other: Shape, rotation: Rotation) -> bool:
        matrix = matrix_of(rotation)
        return (
            np.abs(self._centre @ matrix - other._centre).max() <= _CLOSE
            and other._holds(self._corners @ matrix, self._corner_paints, _CLOSE)
            and other._holds(self._middles @ matrix, self._surface.paints, _BENT)
        )

    @cached_property
    def _known(self) -> Ints:
        corners, middles = _keys(self._corners, self._corner_paints), _keys(self._middles, self._surface.paints)
        known: Ints = np.union1d(corners, middles)
        return known

    @cached_property
    def _boxes(self) -> tuple[Floats, Floats]:
        return self._surface.by_axis.min(axis=1), self._surface.by_axis.max(axis=1)

    def _holds(self, points: Floats, paints: Ints, reach: float) -> bool:
        """Whether every point lies on a triangle of its own paint. Most are known points, and need no measuring."""
        keys, firsts = np.unique(_keys(points, paints), return_index=True)
        unknown = firsts[~np.isin(keys, self._known, assume_unique=True)]
        # Keys are scrambled, so the first few are a fair sample.
        batches = (batch for batch in np.split(unknown[:_MOST_PROBES], _BATCH_ENDS) if len(batch))
        return all(self._touches(points[batch], paints[batch], reach).all() for batch in batches)

    def _touches(self, points: Floats, paints: Ints, reach: float) -> Bools:
        low, high = self._boxes
        near = paints[:, None] == self._surface.paints
        for axis, along in enumerate(points.T[:, :, None]):
            near &= (along >= low[axis] - reach) & (along <= high[axis] + reach)
        point, triangle = np.nonzero(near)
        close = _distances(points[point], self._surface.triangles[triangle], self._surface.normals[triangle]) <= reach
        return np.bincount(point[close], minlength=len(points)) > 0


def _keys(points: Floats, paints: Ints) -> Ints:
    # The odd offset keeps round coordinates away from the steps, where noise would part them.
    steps = np.floor(points / (_CLOSE / 2) + 0.377).astype(np.int64)
    keys: Ints = steps @ np.array([0x1E3779B97F4A7C15, 0x42B2AE3D27D4EB4F, 0x165667B19E3779F9]) + paints
    return keys


def _distances(points: Floats, triangles: Floats, normals: Floats) -> Floats:
    """From each point to its triangle."""
    edges, offsets = np.roll(triangles, -1, axis=1) - triangles, points[:, None] - triangles
    along = ((offsets * edges).sum(axis=2) / np.maximum((edges**2).sum(axis=2), 1e-30)).clip(0, 1)
    to_edge = np.linalg.norm(offsets - along[:, :, None] * edges, axis=2).min(axis=1)
    above = ((np.cross(edges, offsets) * normals[:, None]).sum(axis=2) > 1e-24).all(axis=1)
    to_plane = np.abs((offsets[:, 0] * normals).sum(axis=1)) / np.maximum(np.linalg.norm(normals, axis=1), 1e-30)
    return np.where(above, to_plane, to_edge)
