"""A piece of a kit as plain triangles."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..base.arrays import Floats, Ints
from ..rotation.group import Rotation


@dataclass(frozen=True, eq=False)
class Paint:
    """A material."""

    name: str
    colour: tuple[float, float, float] = (0.8, 0.8, 0.8)
    """sRGB."""
    texture: NDArray[Any] | None = None
    """`[rows from the bottom, columns, 3]`, sRGB from 0 to 1. It stands in place of the colour."""

    def colours_at(self, uvs: Floats | None) -> Floats:
        """`[n, 3]` for `uvs[n, 2]`, or the one colour where there is no texture."""
        if self.texture is None or uvs is None:
            return np.array(self.colour)
        rows, columns = self.texture.shape[:2]
        column, row = np.floor(uvs * (columns, rows)).astype(np.intp).T
        colours: Floats = self.texture[row % rows, column % columns]
        return colours


@dataclass(frozen=True, eq=False)
class Surface:
    triangles: Floats
    """`[n, 3, 3]`, anticlockwise as seen from outside."""
    paints: Ints
    """`[n]`: numbers in a palette that the whole kit shares."""
    uvs: Floats | None = None
    """`[n, 3, 2]`"""

    def __len__(self) -> int:
        return len(self.triangles)

    @cached_property
    def box(self) -> Floats:
        """`[2, 3]`: the least and the greatest corner."""
        return np.array([self.by_axis.min(axis=(1, 2)), self.by_axis.max(axis=(1, 2))])

    @cached_property
    def by_axis(self) -> Floats:
        """`[axis, corner, n]`, in which numpy finds extremes many times faster."""
        return np.ascontiguousarray(self.triangles.T)

    def along(self, direction: Floats) -> Floats:
        """`[corner, n]`: how far each corner lies in a direction."""
        reach = np.zeros(self.by_axis.shape[1:])
        for axis in np.flatnonzero(direction):
            reach += direction[axis] * self.by_axis[axis]
        return reach

    @cached_property
    def normals(self) -> Floats:
        """`[n, 3]`, each as long as its triangle is large."""
        first, second, third = self.triangles.transpose(1, 0, 2)
        normals: Floats = np.cross(second - first, third - first) / 2
        return normals

    def about(self, centre: ArrayLike, unit: ArrayLike = 1.0) -> Surface:
        """Measured from `centre`, in lengths of `unit`."""
        return replace(self, triangles=(self.triangles - np.asarray(centre)) / np.asarray(unit))


@cache
def matrix_of(rotation: Rotation) -> Floats:
    """The 3 x 3 matrix that moves row vectors."""
    matrix = np.eye(3)
    matrix[:2, :2] = rotation.matrix().T
    return matrix
