"""The cells within some steps of a cell, whatever lies between."""

from __future__ import annotations

from collections.abc import Sequence
from typing import cast

import numpy as np

from ..base.arrays import Ints
from ..base.work import Memo
from ..grid.quad_grid import QuadGrid
from .board import Board


class Balls:
    def __init__(self, board: Board, radius: int) -> None:
        self._board, self._radius = board, radius
        self._on_a_mesh = Memo(self._by_steps, 1 << 16) if isinstance(board.grid, QuadGrid) else None
        grid, stagger = board.grid, board.grid.cell_shape.staggered_axis
        self._reach = [min(radius, length - 1) for length in grid.shape]
        # The cells' numbers with a margin all round, so that those near any cell are one slice.
        self._numbers = np.where(grid.inside, np.arange(board.size).reshape(grid.shape), -1)
        for axis, (reach, wraps) in enumerate(zip(self._reach, grid.periodic, strict=True)):
            margins = [(reach, reach) if each == axis else (0, 0) for each in range(3)]
            self._numbers = np.pad(self._numbers, margins, "wrap") if wraps else np.pad(self._numbers + 1, margins) - 1
        offsets = np.ogrid[tuple(slice(-reach, reach + 1) for reach in self._reach)]
        self._near = [_steps(offsets, stagger, odd) <= radius for odd in (0, 1)]

    def round(self, cell: int) -> Ints:
        """The other cells in reach. Round a small grid that wraps, some may come twice."""
        if self._on_a_mesh is not None:
            return self._on_a_mesh[cell]
        (x, y, z), (dx, dy, dz) = (at := self._board.cell(cell)), self._reach
        near = self._near[at[self._board.grid.cell_shape.staggered_axis or 0] % 2]
        found: Ints = self._numbers[x : x + 2 * dx + 1, y : y + 2 * dy + 1, z : z + 2 * dz + 1][near]
        return found.compress((found >= 0) & (found != cell))

    def _by_steps(self, cell: int) -> Ints:
        grid, (face, _, z) = cast(QuadGrid, self._board.grid), self._board.cell(cell)
        found = (
            (other, 0, layer)
            for steps, ring in enumerate(grid.faces_near(face, self._radius))
            for layer in range(z - self._radius + steps, z + self._radius - steps + 1)
            for other in ring
        )
        return np.array([self._board.number(each) for each in found if each in grid and each != (face, 0, z)], np.intp)


def _steps(offsets: Sequence[Ints], stagger: int | None, odd: int) -> Ints:
    """How many steps lead to the cells at those offsets, from a cell in an even or odd column."""
    flat = abs(offsets[0]) + abs(offsets[1])
    if stagger is not None:
        columns = offsets[stagger]
        half_cells = 2 * offsets[1 - stagger] + (columns + odd) % 2 - odd
        flat = np.maximum(abs(columns), (abs(columns) + abs(half_cells)) // 2)
    steps: Ints = flat + abs(offsets[2])
    return steps
