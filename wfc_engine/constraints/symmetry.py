"""Symmetry: the result is its own mirror image, or the same after a turn."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import product

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.errors import InputError
from ..base.work import Work
from ..grid.grid import Grid
from ..problem.rules import Rules
from ..rotation.group import Rotation, require_fit
from .arguments import whole_number
from .board import Board
from .constraint import BuiltIn
from .enforcer import Enforcer

_MIRRORS = {"x": Rotation(0, mirror=True), "y": Rotation(180, mirror=True)}


@dataclass(frozen=True, kw_only=True)
class Symmetry(BuiltIn):
    """`mirror` is `x`, `y` or `xy`, and `turn` is in degrees. A cell whose image is not in the grid is free."""

    mirror: str = ""
    turn: int = 0

    def __post_init__(self) -> None:
        mirror = "".join(sorted(set(filter(str.isalnum, str(self.mirror or "").lower()))))
        if mirror not in ("", "x", "y", "xy"):
            raise InputError(f"Symmetry's mirror is 'x', 'y' or 'xy', not {self.mirror!r}.")
        vars(self).update(mirror=mirror, turn=Rotation(whole_number(self.turn, "Symmetry's turn")).degrees)
        if not (self.mirror or self.turn):
            raise InputError("Symmetry needs a mirror, such as 'x', or a turn, such as 180.")

    def __str__(self) -> str:
        words = [f"mirror {axis}" for axis in self.mirror] + [f"turn {self.turn}"] * bool(self.turn)
        return f"Symmetry ({', '.join(words)})"

    _needs_rows = True

    def _enforcers(self, board: Board) -> list[Enforcer]:
        grid = board.grid
        moves = [_MIRRORS[axis] for axis in self.mirror]
        moves += [require_fit(Rotation(self.turn), grid.cell_shape)] if self.turn else []
        if grid.cell == "square" and self.turn % 180 and grid.shape[0] != grid.shape[1]:
            raise InputError("A quarter turn needs a grid as wide as it is deep. Make it so, or turn by 180.")
        images = _best_images(grid, moves)
        return [Mirror(board, image, _turned(board.rules, move)) for image, move in zip(images, moves, strict=True)]


class Mirror(Enforcer):
    """It has nothing to repair: the solver ties each of `cells` to its image, as it does to its neighbours."""

    def __init__(self, board: Board, image_of_column: Ints, turned: Ints) -> None:
        super().__init__(board, np.arange(len(turned)))
        columns, layers = np.divmod(board.inside, board.grid.shape[2])
        images = image_of_column[columns] * board.grid.shape[2] + layers
        tied = (images >= 0) & board.grid.inside.ravel()[images]
        self.cells, self.images, self.turned = board.inside[tied], images[tied], turned

    def survey(self) -> Work[Ints]:
        tiles = self.board.array
        faults: Ints = self.cells[self.turned[tiles[self.cells]] != tiles[self.images]]
        self.cost = len(faults)
        yield
        return faults


def _best_images(grid: Grid, moves: list[Rotation]) -> list[Ints]:
    """For each move, the column that each column lands on, or -1.

    Squares move about the middle of the grid. A map of hexagons has no true middle, so this takes the cell, side or
    corner near it that leaves fewest cells without an image.
    """
    columns = np.indices((*grid.shape[:2], 1)).reshape(3, -1).T
    points = grid.positions(columns, (1, 1, 1))[:, :2]
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    if grid.cell == "square":
        return [_images(grid, points, middle, move)[0] for move in moves]
    nearest = points[np.round(((points - middle) ** 2).sum(axis=1), 6).argsort(kind="stable")[:4]]
    sides = np.array([grid.cell_shape.normal(face)[:2] for face in range(6)])
    spots = np.concatenate([[(0, 0)], sides / 2, (sides + np.roll(sides, 1, axis=0)) / 3])
    present, best, most = np.append(grid.inside.any(axis=2), False), [], -1
    for point, spot in product(nearest, spots):
        if all(_images(grid, point[None], point + spot, move)[1] for move in moves):
            images = [_images(grid, points, point + spot, move)[0] for move in moves]
            if (tied := sum(int((present[:-1] & present[image]).sum()) for image in images)) > most:
                best, most = images, tied
    return best


def _images(grid: Grid, points: Floats, centre: Floats, move: Rotation) -> tuple[Ints, bool]:
    """And whether the points land on the centres of cells at all."""
    at = (points - centre) @ move.matrix().T + centre
    if (stagger := grid.cell_shape.staggered_axis) is not None:
        at[:, stagger] /= np.sqrt(3) / 2
        at[:, 1 - stagger] -= np.rint(at[:, stagger]) % 2 / 2
    cells = np.rint(at).astype(np.intp)
    wraps = np.array(grid.periodic[:2]) & (move.degrees % 180 == 0)
    wrapped = cells % grid.shape[:2]
    exists = ((cells == wrapped) | wraps).all(axis=1)
    return np.where(exists, wrapped @ (grid.shape[1], 1), -1), bool(np.allclose(at, cells, rtol=0, atol=1e-3))


def _turned(rules: Rules, move: Rotation) -> Ints:
    """`[variant]`: what it becomes, or -1 where that is missing. In bare rules, a variant stays itself."""
    if not (rules.labels and rules.labels.tile_set):
        return np.arange(len(rules))
    try:
        return rules.labels.tile_set.turned(move)
    except InputError as error:
        raise InputError(f"{error} Or declare that the tile is symmetric, with wfc_symmetry.") from None
