"""Where the user wants something built: the sum of the blockouts and of what was sculpted."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..base.arrays import Bools, Floats
from ..grid.cell_space import CellSpace
from ..grid.grid import Grid

LATTICE = 4
"""Points along each edge of a cell: enough to tell a slope from a step, and half a cell from a whole one."""
_ACROSS = (np.arange(LATTICE) + 0.5) / LATTICE


@dataclass(frozen=True, eq=False)
class Mass:
    solid: Bools
    """`[x, y, z, i, j, k]`: whether each point of an even lattice in each cell is solid."""
    stated: Bools | None = None
    """`[x, y, z]`: the cells that it speaks of, such as those that were sculpted. None for all, as with a blockout."""
    sculpted: Bools | None = None
    """`[x, y, z]`: the cells that were set by hand, which matter more than those of a blockout."""

    @staticmethod
    def of_cells(filled: Bools, stated: Bools | None = None) -> Mass:
        """Each cell is all solid or all empty."""
        return Mass(np.broadcast_to(filled[..., None, None, None], (*filled.shape, *[LATTICE] * 3)), stated)

    @property
    def known(self) -> Bools:
        """`[x, y, z]`: the cells that are wanted solid or wanted empty. The rest are left to the level."""
        return np.ones(self.solid.shape[:3], dtype=np.bool_) if self.stated is None else self.stated

    @cached_property
    def share(self) -> Floats:
        """`[x, y, z]`: how much of each cell is solid."""
        share: Floats = self.solid.reshape(*self.solid.shape[:3], -1).mean(axis=3)
        return share

    @property
    def filled(self) -> Bools:
        """`[x, y, z]`: the cells that are at least half solid."""
        return self.share >= 0.5

    def over(self, filled: Bools) -> Bools:
        """`[x, y, z]`: the cells that a level would fill by itself, changed wherever the user said otherwise."""
        return np.where(self.known, self.filled, filled)

    @property
    def heights(self) -> Floats:
        """`[x, y]`: the mean height of each column's top, in cells; 0 where there is nothing."""
        _, _, layers, _, _, points = self.solid.shape
        tops = np.arange(1, layers * points + 1).reshape(layers, 1, 1, points) / points
        heights: Floats = (self.solid * tops).max(axis=(2, 5)).mean(axis=(2, 3))
        return heights

    @property
    def corners(self) -> Bools:
        """`[x + 1, y + 1, z + 1]`, for square cells: the grid's corners that something solid touches."""
        x, y, z = self.solid.shape[:3]
        flags = np.zeros((x + 1, y + 1, z + 1), dtype=np.bool_)
        for i, j, k in np.ndindex(2, 2, 2):
            flags[i : i + x, j : j + y, k : k + z] |= self.solid[..., -i, -j, -k]
        return flags


def lattice_columns(space: CellSpace) -> Floats:
    """`[i, j, 2]`: a cell's lattice from above, round its pivot. In a hexagon it fills the largest square."""
    size = space.size[:2] if space.cell == "square" else (0.73 * space.size[0],) * 2
    columns: Floats = np.stack(np.meshgrid(_ACROSS - 0.5, _ACROSS - 0.5, indexing="ij"), axis=-1) * size
    return columns


def lattice_heights(space: CellSpace) -> Floats:
    """`[k]`: above a cell's pivot."""
    heights: Floats = space.floor + _ACROSS * space.size[2]
    return heights


def spread(cells: Bools, grid: Grid) -> Bools:
    """The cells, with those that touch them, at a corner too."""
    shape = grid.cell_shape
    for face in shape.axis_faces:
        cells = cells | grid.across(cells, face, False) | grid.across(cells, shape.opposite(face), False)
    return cells
