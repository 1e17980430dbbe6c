"""Where the cells of a mesh of quads lie, and how a tile bends to fill one."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..base.arrays import Cell, Floats, Ints
from .cell_space import CellSpace
from .quad_grid import QuadGrid
from .quad_mesh import SIDE_STARTS

_SEAM = 1e-4
"""Of a cell: so near to a side, a point is on it."""
_THROUGH = np.array([1j, 1, -1j, -1])
"""From a cell's middle to that of the next, across each side."""
_CLOCKWISE = np.array([1, -1j, -1, 1j])
_MOST_STEPS = 64


class Bent(NamedTuple):
    points: Floats
    x: Floats
    y: Floats
    z: Floats
    """`[3, n]`: what a step along each of the tile's own axes has become there. With the axis first, numpy is much
    quicker."""

    def normals(self, flat: Floats, points: Ints) -> Floats:
        """Those that were `flat[n, 3]` at some of the points, by the inverse transpose."""
        pairs = zip((self.y, self.z, self.x), (self.z, self.x, self.y), flat.T.copy(), strict=True)
        return _scaled(np.add.reduce([_cross(a, b).take(points, axis=1) * part for a, b, part in pairs])).T


@dataclass(frozen=True)
class SurfaceSpace(CellSpace):
    """`size` is that of the flat cell in which the tiles were drawn."""

    grid: QuadGrid

    def pivots(self, cells: Ints) -> Floats:
        """Only for marking a cell: a tile's own place comes from `bend`."""
        return np.subtract(self.centres(cells), (0, 0, self.floor + self.size[2] / 2))

    def centres(self, cells: Ints) -> Floats:
        at = np.reshape(cells, (-1, 3)).clip(0, np.subtract(self.shape, 1))
        return (self.grid.positions(at, self.size) + self.grid.positions(np.add(at, (0, 0, 1)), self.size)) / 2

    def within(self, cells: Ints, points: Floats) -> Floats:
        at = np.reshape(cells, (-1, 3)).astype(np.intp).clip(0, np.subtract(self.shape, 1))
        bent = self.bend(np.repeat(at, len(points), axis=0), np.tile(points, (len(at), 1)))
        return bent.points.reshape(len(at), len(points), 3).astype(np.float64)

    def bounds(self) -> tuple[Floats, Floats]:
        tops = self.grid.points + self.grid.normals * self.size[2] * self.shape[2]
        return np.minimum(self.grid.points, tops).min(axis=0), np.maximum(self.grid.points, tops).max(axis=0)

    def cell_at(self, point: Floats) -> Cell:
        """The column that is nearest at the point's height, and the layer there, which may be outside the grid."""
        grid = self.grid
        heights = _dot(offsets := point - grid.centres, self._ups)
        offsets -= self._ups * heights.clip(0, self.size[2] * self.shape[2])
        near = np.argpartition(_dot(offsets, offsets)[:, 0], min(6, len(heights)) - 1)[:6]
        face = int(near[self._depths(near, point).min(axis=1).argmax()])
        return face, 0, int(heights[face, 0] // self.size[2])

    def way_out(self, face: int, point: Floats) -> int:
        """The open side of the face beyond which the point lies, or -1."""
        depths = np.where(self.grid.beyond[face] < 0, self._depths(np.array([face]), point)[0], 0)
        return int(depths.argmin()) if depths.min() < 0 else -1

    @cached_property
    def _ups(self) -> Floats:
        return _unit(self.grid.normals[self.grid.quads].mean(axis=1))

    def _depths(self, faces: Ints, point: Floats) -> Floats:
        """`[n, side]`: how far inside each side of those columns the point is, at its own height."""
        grid, ups = self.grid, self._ups[faces]
        heights = _dot(point - grid.centres[faces], ups).clip(0, self.size[2] * self.shape[2])[:, None]
        corners = grid.points[grid.quads[faces]] + grid.normals[grid.quads[faces]] * heights
        sides = np.roll(corners, -1, axis=1) - corners
        return _dot(np.cross(_unit(sides), point - corners), ups[:, None])[:, SIDE_STARTS, 0]

    def bend(self, cells: Ints, points: Floats) -> Bent:
        """`points[n, 3]`, each about the pivot of one of `cells[n, 3]`. One past a side goes on in the next column.

        The map is trilinear. Its axes are laid square to the smooth normal, and on a side they depend on that side
        alone, so that two tiles which were shaded alike there still are.
        """
        width, depth, height = self.size
        faces, at, turns = self._walked(cells[:, 0], points[:, 0] / width + 1j * (points[:, 1] / depth))
        # On a side exactly, both cells do the same sum, and so leave no crack.
        u, v = (np.where(abs(abs(each) - 0.5) < _SEAM, each > 0, each + 0.5) for each in (at.real, at.imag))
        u, v = (each.astype(np.float32) for each in (u, v))
        left, near = 1 - u, 1 - v
        rise = (points[:, 2] - self.floor + cells[:, 2] * height).astype(np.float32)
        feet, ups = self._corners.take(faces, axis=3)
        a, b, c, d = feet + ups * rise
        front, back = a * left + b * u, d * left + c * u
        z = _scaled((ups[0] * left + ups[1] * u) * near + (ups[3] * left + ups[2] * u) * v)
        x, y = (
            each - z * (each * z).sum(axis=0)
            for each in (((b - a) * near + (c - d) * v) / width, (back - front) / depth)
        )
        across_x, across_y = (np.flatnonzero((each == 0) | (each == 1)) for each in (u, v))
        y[:, across_x] = _scaled(y[:, across_x])
        across_x = np.setdiff1d(across_x, across_y, assume_unique=True)
        x[:, across_x], x[:, across_y] = _cross(y[:, across_x], z[:, across_x]), _scaled(x[:, across_y])
        y[:, across_y] = _cross(z[:, across_y], x[:, across_y])
        if turns.any():
            cosine, sine = (part[turns].astype(np.float32) for part in (_CLOCKWISE.real, _CLOCKWISE.imag))
            x, y = x * cosine + y * sine, y * cosine - x * sine
        return Bent((front * near + back * v).T, x, y, z)

    @cached_property
    def _corners(self) -> Floats:
        """`[point or normal, corner, axis, face]`"""
        both = np.array([self.grid.points, self.grid.normals], np.float32)[:, self.grid.quads]
        return np.ascontiguousarray(np.moveaxis(both, 1, 3))

    def stand(self, cells: Ints, matrices: Floats) -> Floats:
        """`[n, 4, 4]`, each about a cell's pivot, as rigid places that are upright on the surface."""
        bent, frames = self.bend(cells, matrices[:, :3, 3]), np.tile(np.eye(4), (len(cells), 1, 1))
        x = _scaled(bent.x)
        frames[:, :3, :3] = np.array([x, _cross(bent.z, x), bent.z]).T @ matrices[:, :3, :3]
        frames[:, :3, 3] = bent.points
        return frames

    def _walked(self, faces: Ints, at: Floats) -> tuple[Ints, Floats, Ints]:
        """The face that each point is over, where in it, and by how many quarter turns it was turned on the way."""
        faces, turns = faces.astype(np.intp), np.zeros(len(faces), dtype=np.intp)
        rows = np.flatnonzero(np.maximum(abs(at.real), abs(at.imag)) > 0.5 + _SEAM)
        for _ in range(_MOST_STEPS):
            past = (at[rows, None] * _THROUGH.conj()).real * (self.grid.beyond[faces[rows]] >= 0)
            leaves = past.max(axis=1, initial=0) > 0.5 + _SEAM
            rows, sides = rows[leaves], past.argmax(axis=1)[leaves]
            if not len(rows):
                break
            twists = self.grid.twists[faces[rows], sides]
            at[rows], turns[rows] = (at[rows] - _THROUGH[sides]) * _CLOCKWISE[twists], (turns[rows] + twists) % 4
            faces[rows] = self.grid.beyond[faces[rows], sides]
        return faces, at, turns


def _dot(first: Floats, second: Floats) -> Floats:
    return np.asarray(np.einsum("...i,...i->...", first, second)[..., None])


def _cross(a: Floats, b: Floats) -> Floats:
    return np.array([a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]])


def _scaled(vectors: Floats) -> Floats:
    """`[3, ...]`, to a length of 1."""
    return np.asarray(vectors / np.maximum(np.sqrt((vectors * vectors).sum(axis=0)), 1e-30))


def _unit(vectors: Floats) -> Floats:
    return _scaled(vectors.T).T
