"""Brings a piece from wherever its author left it to a known pose, and from there to its place.

Sides count clockwise from +Y, and so do quarter turns: `turn` quarter turns take +Y to the side `turn`.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ...base.arrays import Cell, Floats
from ...geometry.rays import first_hits
from ...geometry.surface import Surface
from ...grid.cell_space import CellSpace, transformed
from ...pieces.placements import Placements

STEPS = ((0, 1), (1, 0), (0, -1), (-1, 0))
Point = tuple[float, float, float]


def frames(at: ArrayLike = (0, 0, 0), turn: ArrayLike = 0, scale: ArrayLike = (1, 1, 1)) -> Floats:
    """`[..., 4, 4]`: scales, turns and then shifts."""
    angle = np.asarray(turn) * (np.pi / 2)
    cos, sin = np.cos(angle).round(12), np.sin(angle).round(12)
    matrix = np.zeros((*np.broadcast_shapes(np.shape(at)[:-1], angle.shape), 4, 4))
    matrix[..., 0, 0], matrix[..., 0, 1], matrix[..., 1, 0], matrix[..., 1, 1] = cos, sin, -sin, cos
    matrix[..., 2, 2] = matrix[..., 3, 3] = 1
    matrix[..., :3, :3] *= np.asarray(scale)[..., None, :]
    matrix[..., :3, 3] = at
    return matrix


@dataclass(frozen=True, eq=False)
class Seated:
    """A piece in a known pose."""

    name: str
    seat: Floats
    """`[4, 4]`: from the piece, about its own origin, to that pose. `[n, 4, 4]` if it is repeated."""
    surface: Surface
    """In that pose."""

    @staticmethod
    def of(name: str, surface: Surface) -> Seated:
        return Seated(name, np.eye(4), surface)

    @cached_property
    def size(self) -> Floats:
        size: Floats = self.surface.box[1] - self.surface.box[0]
        return size

    def moved(self, matrix: Floats) -> Seated:
        surface = replace(self.surface, triangles=transformed(matrix, self.surface.triangles))
        return Seated(self.name, matrix @ self.seat, surface)

    def turned(self, turn: int) -> Seated:
        return self.moved(frames(turn=turn)) if turn % 4 else self

    def about(self, x: float, y: float, z: float) -> Seated:
        return self.moved(frames((-x, -y, -z)))

    def standing(self) -> Seated:
        """About the middle of its box's bottom."""
        x, y, _ = self.surface.box.mean(axis=0)
        return self.about(x, y, self.surface.box[0, 2])

    def repeated(self, columns: int, rows: int) -> Seated:
        """Side by side along X, about its own middle, and one on another."""
        if columns * rows == 1:
            return self
        width, _, height = self.size
        shifts = np.array([((x - (columns - 1) / 2) * width, 0, z * height) for x, z in np.ndindex(columns, rows)])
        triangles = (self.surface.triangles + shifts[:, None, None]).reshape(-1, 3, 3)
        return Seated(
            self.name, frames(shifts) @ self.seat, Surface(triangles, np.tile(self.surface.paints, len(shifts)))
        )

    def view(self, axis: int, sign: int, rays: int = 24) -> Floats:
        """`[rays, rays]` across its box: how far the surface reaches towards the `sign` end of an axis, or -inf."""
        spans = np.delete(self.surface.box, axis, axis=1).T
        across = [low + (np.arange(rays) + 0.5) / rays * (high - low) for low, high in spans]
        return sign * first_hits(self.surface, np.stack(np.meshgrid(*across, indexing="ij"), axis=-1), axis, sign)[0]


class Site:
    """Gathers pieces one at a time, and makes their matrices all at once."""

    def __init__(self, space: CellSpace, shape: Cell) -> None:
        self._space, self._last = space, np.array(shape) - 1
        self._rows: dict[tuple[Seated, str], list[tuple[float, ...]]] = defaultdict(list)

    def add(self, piece: Seated, role: str, cell: Cell, at: Point, turn: float = 0, scale: Point = (1, 1, 1)) -> None:
        """`at` is from the middle of the cell's floor. A piece just outside the grid goes with the nearest cell."""
        self._rows[piece, role].append((*cell, *at, turn, *scale))

    def add_on_side(
        self, piece: Seated, role: str, cell: Cell, side: int, inset: float = 0, outward: bool = False
    ) -> None:
        """A wall along one side of a cell, `inset` from the edge. Its front faces into the cell, or `outward`."""
        x, y = (step * (length / 2 - inset) for step, length in zip(STEPS[side], self._space.size, strict=False))
        self.add(piece, role, cell, (x, y, 0), side + 2 * outward)

    def placements(self) -> Placements:
        parts = []
        for (piece, role), listed in self._rows.items():
            rows = np.array(listed)
            at = rows[:, :3] * self._space.size + rows[:, 3:6] + (0, 0, self._space.floor)
            matrices = frames(at, rows[:, 6], rows[:, 7:])[:, None] @ piece.seat.reshape(-1, 4, 4)
            cells = rows[:, :3].clip(0, self._last).repeat(matrices.shape[1], axis=0)
            parts.append(Placements.of(piece.name, role, matrices, cells))
        return Placements.joined(parts)
