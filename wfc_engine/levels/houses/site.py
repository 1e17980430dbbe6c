"""Collects the pieces of a village, each put in a cell and turned to one of its sides."""

from __future__ import annotations

from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ...base.arrays import Cell, Floats
from ...base.chance import chance
from ...grid.cell_shape import SQUARE
from ...grid.cell_space import CellSpace
from ...pieces.placements import Placements
from ...rotation.group import Rotation

STEPS = SQUARE.side_steps[0]
"""Through each side: +Y, +X, -Y and -X. A side's number is the quarter turns that bring +Y round to it."""
Column = tuple[int, int]
Option = TypeVar("Option")


class Seated(NamedTuple):
    name: str
    role: str
    matrix: Floats
    """From the piece to the middle of a cell's floor, facing +Y."""
    size: Floats
    """Of its box there, in cells."""
    weight: float = 1.0


def stance(side: int = 0, shift: ArrayLike = (0, 0, 0), scale: ArrayLike = (1, 1, 1)) -> Floats:
    """`[4, 4]`: scales, then shifts, then turns +Y to that side."""
    turn, move = np.eye(4), np.diag([*np.asarray(scale, dtype=np.float64), 1])
    turn[:2, :2], move[:3, 3] = _TURNS[side % 4], shift
    matrix: Floats = turn @ move
    return matrix


_TURNS = [Rotation(90 * side).matrix() for side in range(4)]


def beside(column: Sequence[int], side: int, steps: int = 1) -> Column:
    dx, dy = STEPS[side % 4]
    return column[0] + dx * steps, column[1] + dy * steps


class Site:
    def __init__(self, space: CellSpace, seed: int) -> None:
        self._space, self._seed = space, seed
        self._put: dict[tuple[str, str], list[tuple[Floats, Cell]]] = defaultdict(list)

    def put(
        self, piece: Seated, cell: Cell, side: int = 0, shift: ArrayLike = (0, 0, 0), scale: ArrayLike = (1, 1, 1)
    ) -> None:
        """`shift` is in cells, and turns with the piece."""
        matrix = stance(side, np.multiply(shift, self._space.size), scale) @ piece.matrix
        self._put[piece.name, piece.role].append((matrix, cell))

    def hang(self, piece: Seated, cell: Cell, side: int, height: float, along: float = 0) -> None:
        """On the outside of that side's wall."""
        self.put(piece, cell, side, (along, 0.49 + piece.size[1] / 2, height))

    def slab(self, colour: str, role: str, thickness: float) -> Seated:
        """A plain box over one cell. Its thickness is in the cell's widths."""
        width, depth, height = self._space.size
        matrix = stance(scale=(width, depth, thickness * width))
        return Seated(colour, role, matrix, np.array([1, 1, thickness * width / height]))

    def draw(self, purpose: str, *keys: int) -> float:
        return float(chance(self._seed, purpose, [keys])[0])

    def pick(self, options: Sequence[Option], purpose: str, *keys: int) -> Option:
        """Pieces are picked by their weights."""
        *ends, total = accumulate(getattr(option, "weight", 1) for option in options)
        return options[bisect(ends, total * self.draw(purpose, *keys)) if ends else 0]

    def placements(self) -> Placements:
        parts = []
        for (name, role), rows in self._put.items():
            matrices, cells = map(np.array, zip(*rows, strict=True))
            matrices[:, :3, 3] += self._space.pivots(cells) + np.array([0, 0, self._space.floor])
            parts.append(Placements.of(name, role, matrices, cells))
        return Placements.joined(parts)
