"""A grid's contents as one flat row of numbered cells, for the plain loops that walk it."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..base.arrays import Cell, Ints
from ..grid.grid import Grid
from ..grid.quad_grid import QuadGrid
from ..problem.rules import Rules

Change = dict[int, int]
"""Cells, and the variants that they held before."""


class Board:
    """Every row has a last entry that stands for no cell, so the index -1 needs no test."""

    def __init__(self, rules: Rules, grid: Grid) -> None:
        self.rules, self.grid = rules, grid
        self.size = math.prod(grid.shape)
        self.inside: Ints = np.flatnonzero(grid.inside)
        self.array = np.full(self.size + 1, -1, dtype=np.int32)
        self.tiles = quick(self.array)
        """Each cell's variant."""
        self.is_window = False
        """Whether the cells go on, unseen, past the grid's sides."""
        self.beyond: dict[int, Ints] = {}
        """`[face][cell]`: the cell across that face, or -1. No cell is its own neighbour."""
        numbers = np.arange(self.size, dtype=np.int32).reshape(grid.shape)
        present = np.where(grid.inside, numbers, np.int32(-1))
        for face in grid.cell_shape.faces:
            others = grid.across(present, face, -1)
            others[(others == numbers) | ~grid.inside] = -1
            if others.max() >= 0:
                self.beyond[face] = np.append(others, np.int32(-1))

    def steps(self) -> Iterator[tuple[int, int, Ints]]:
        """Each face with each that can lead back from it, and `beyond` for the cells of which that is so."""
        grid = self.grid
        for face, others in self.beyond.items():
            if isinstance(grid, QuadGrid) and face < 4:
                backs = np.append(np.repeat(grid.backs[:, face], grid.shape[2]), np.int32(-1))
                yield from (
                    (face, back, np.where(backs == back, others, -1)) for back in sorted(set(backs[:-1].tolist()))
                )
            else:
                yield face, grid.cell_shape.opposite(face), others

    def back(self, cell: int, face: int) -> int:
        return self.grid.back(self.cell(cell), face)

    @property
    def cells(self) -> Ints:
        """`[x, y, z]`, as in a result. It can be written to."""
        return self.array[:-1].reshape(self.grid.shape)

    def number(self, cell: Cell) -> int:
        return (cell[0] * self.grid.shape[1] + cell[1]) * self.grid.shape[2] + cell[2]

    def cell(self, number: int) -> Cell:
        column, z = divmod(number, self.grid.shape[2])
        return (*divmod(column, self.grid.shape[1]), z)

    def swap(self, change: Change) -> None:
        """Goes back to before a change; and forward again, if called twice."""
        tiles = self.tiles
        for cell, tile in change.items():
            change[cell], tiles[cell] = tiles[cell], tile


def quick(array: Ints) -> Any:
    """The same memory, read one number at a time several times faster than through numpy."""
    return array.data
