"""Where the cells of a grid lie."""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import product

import numpy as np

from ..base.arrays import Cell, Floats, Ints
from .cell_shape import cell_shape
from .grid import Grid


@dataclass(frozen=True)
class CellSpace:
    """`shape` counts the cells, and `size` is that of one. A cell's *pivot* is the point that its tile turns about."""

    shape: Cell
    cell: str
    size: tuple[float, float, float]
    origin: str
    """Where a tile's origin lies in its cell: BOTTOM, CENTER or CORNER."""

    @property
    def floor(self) -> float:
        """The height of a cell's floor above its pivot."""
        return -self.size[2] / 2 if self.origin == "CENTER" else 0.0

    @property
    def tile_offset(self) -> Floats:
        """From a cell's pivot to the origin of a tile that is not turned."""
        return np.array([*self.outline().min(axis=0), 0.0]) if self.origin == "CORNER" else np.zeros(3)

    def pivots(self, cells: Ints) -> Floats:
        return Grid((1, 1, 1), cell=self.cell).positions(cells, self.size)

    def centres(self, cells: Ints) -> Floats:
        centres: Floats = self.pivots(cells) + np.array([0, 0, self.floor + self.size[2] / 2])
        return centres

    def within(self, cells: Ints, points: Floats) -> Floats:
        """`[n, k, 3]`: where `points[k, 3]`, which are about a pivot, lie in each of `cells[n, 3]`."""
        return np.asarray(self.pivots(cells)[:, None] + points)

    def points_of(self, cells: Ints, variants: list[int]) -> tuple[Floats, Ints]:
        """The pivots of the cells that hold one of `variants`, and which of them each holds."""
        index_of = np.full(max([int(cells.max()), *variants]) + 2, -1)
        index_of[variants] = np.arange(len(variants))
        indices = index_of[cells]
        return self.pivots(np.argwhere(indices >= 0)), indices[indices >= 0]

    def outline(self) -> Floats:
        """`[corners, 2]`: a cell from above, round its pivot."""
        if self.cell == "square":
            x, y = self.size[0] / 2, self.size[1] / 2
            return np.array([(-x, -y), (x, -y), (x, y), (-x, y)])
        angles = np.radians(np.arange(0, 360, 60) + (0 if self.cell == "hex_flat" else 30))
        radius = self.size[0] / math.sqrt(3)
        return np.column_stack([radius * np.cos(angles), radius * np.sin(angles)])

    def face_corners(self, face: int) -> Floats:
        """`[corners, 3]`: one face of a cell, round its pivot. A side's lower two come first."""
        shape, outline = cell_shape(self.cell), self.outline()
        low, high = self.floor, self.floor + self.size[2]
        if face >= shape.sides:
            return np.column_stack([outline, np.full(len(outline), high if face == shape.top else low)])
        first, second = outline[np.argsort(outline @ shape.normal(face)[:2])[-2:]]
        return np.array([(*first, low), (*second, low), (*second, high), (*first, high)])

    def bounds(self) -> tuple[Floats, Floats]:
        # On hexagons the second row or column can stick out further than the last.
        ends = [{0, min(1, length - 1), length - 1} for length in self.shape]
        pivots, outline = self.pivots(np.array(list(product(*ends)))), self.outline()
        low, high = [*outline.min(axis=0), self.floor], [*outline.max(axis=0), self.floor + self.size[2]]
        return pivots.min(axis=0) + low, pivots.max(axis=0) + high

    def corners(self) -> Floats:
        return np.array(list(product(*zip(*self.bounds(), strict=True))))

    def nearest(self, point: Floats) -> Cell:
        """The cell, inside the grid or not, whose pivot is nearest."""
        pitch = self.pivots(np.array([[2, 2, 2]]))[0] / 2
        around = np.rint(point / pitch).astype(np.intp) + np.array(list(product((-1, 0, 1), (-1, 0, 1), (0,))))
        x, y, z = around[np.linalg.norm(self.pivots(around) - point, axis=1).argmin()].tolist()
        return x, y, z

    def holds(self, cell: Cell) -> bool:
        return all(0 <= at < length for at, length in zip(cell, self.shape, strict=True))


def transformed(matrix: object, points: Floats) -> Floats:
    rows = np.array(matrix, dtype=np.float64)
    moved: Floats = points @ rows[:3, :3].T + rows[:3, 3]
    return moved
