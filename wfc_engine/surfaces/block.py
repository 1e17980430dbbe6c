"""A mesh whose faces lie in rows and columns, such as a hillside or a strip. A level plans it as if it were flat."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from ..base.arrays import Cell, Ints
from ..grid.grid import Grid
from ..grid.quad_grid import QuadGrid
from ..guides.mass import Mass
from ..levels.level import Level, Plan
from ..pieces.placements import Placements
from ..problem.requirements import Requirement

_BY_CELL = ("where", "cells", "was", "labels", "solid", "stated", "sculpted")
"""The fields of requirements, and of a mass, that are laid out as the grid is."""


class Block:
    def __init__(self, grid: QuadGrid, faces: Ints) -> None:
        """`faces[x, y]`"""
        self._grid, self._faces = grid, faces
        self._places = np.unravel_index(np.argsort(faces.ravel()), faces.shape)
        self._plain = Grid((*faces.shape, grid.shape[2]), mask=None if grid.mask is None else self._flat(grid.mask))

    def plan(self, level: Level, seed: int, given: Sequence[Requirement], mass: Mass | None) -> Plan:
        def flat_cell(cell: Cell) -> Cell:
            return int(self._places[0][cell[0]]), int(self._places[1][cell[0]]), cell[2]

        def mesh_cell(cell: Cell) -> Cell:
            return int(self._faces[cell[:2]]), 0, cell[2]

        *flat, flat_mass = (each and _moved(each, self._flat, flat_cell) for each in (*given, mass))
        plan = level.plan(self._plain, seed, flat, flat_mass)  # type: ignore[arg-type]
        return replace(plan, requirements=[_moved(each, self._on_mesh, mesh_cell) for each in plan.requirements])

    def place(self, level: Level, cells: Ints, seed: int) -> Placements:
        placed = level.place(self._plain, self._flat(cells), seed)
        at, matrix = placed.cell.clip(0, np.subtract(self._plain.shape, 1)), placed.matrix.copy()
        matrix[:, :3, 3] = (matrix[:, :3, 3] - level.space.pivots(at)).round(4)  # so that like pieces are seen to be
        return replace(
            placed, matrix=matrix, cell=np.column_stack([self._faces[tuple(at.T[:2])], 0 * at[:, 2], at[:, 2]])
        )

    def _flat(self, values: Ints) -> Ints:
        return np.asarray(np.broadcast_to(values, self._grid.shape + values.shape[3:])[self._faces, 0])

    def _on_mesh(self, values: Ints) -> Ints:
        return np.asarray(np.broadcast_to(values, self._plain.shape)[self._places][:, None])


@lru_cache(maxsize=2)
def block_of(grid: QuadGrid) -> Block | None:
    corners = np.flatnonzero((grid.beyond[:, 2:] < 0).all(axis=1))
    if len(corners) != 1 or grid.twists.any():
        return None
    row = corners.tolist()
    while (face := int(grid.beyond[row[-1], 1])) >= 0:
        row.append(face)
    rows = [np.array(row)]
    while ((following := grid.beyond[rows[-1], 0]) >= 0).all():
        rows.append(following)
    faces = np.array(rows).T
    whole = faces.size == grid.shape[0] and np.array_equal(grid.beyond[faces[:-1], 1], faces[1:])
    return Block(grid, faces) if whole and np.count_nonzero(grid.beyond < 0) == 2 * sum(faces.shape) else None


def _moved(held: Any, array: Callable[[Ints], Ints], cell: Callable[[Cell], Cell]) -> Any:
    found = {name: value for name in _BY_CELL if (value := getattr(held, name, None)) is not None}
    return replace(
        held, **{name: cell(at) if isinstance(at, tuple) else array(np.asarray(at)) for name, at in found.items()}
    )
