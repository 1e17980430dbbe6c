"""The interface of every constraint, and the enforcer for those that users write."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from ..base.arrays import Bools, Ints
from ..base.errors import InputError
from ..base.work import Work, finish
from ..grid.grid import Grid
from ..grid.quad_grid import QuadGrid
from ..problem.rules import Rules
from .board import Board, Change
from .enforcer import LAST, Enforcer, Repairer


class Constraint:
    """A promise about the whole result. To write your own, derive from this and give it `faults`."""

    def faults(self, cells: Ints, rules: Rules, grid: Grid) -> Bools:
        """`[x, y, z]`: the cells of a finished grid that break the promise. The solver tries to make them fewer."""
        raise NotImplementedError

    def __str__(self) -> str:
        """What explanations call it."""
        return type(self).__name__


class BuiltIn(Constraint):
    """One with enforcers of its own, which know how to repair and prune."""

    _needs_rows: ClassVar[bool] = False
    """Whether it has no meaning on a mesh of quads."""

    def _enforcers(self, board: Board) -> list[Enforcer]:
        raise NotImplementedError

    def faults(self, cells: Ints, rules: Rules, grid: Grid) -> Bools:
        board = filled_board(cells, rules, grid)
        found = np.zeros(board.size, dtype=np.bool_)
        for enforcer in self._enforcers(board):
            found[finish(enforcer.survey())] = True
        return found.reshape(grid.shape)


def filled_board(cells: Ints, rules: Rules, grid: Grid) -> Board:
    given = np.asarray(cells)
    if given.shape != grid.shape or given.dtype.kind not in "iu" or given.min() < -1 or given.max() >= len(rules):
        raise InputError(f"'cells' must have the shape {grid.shape}, and hold -1 or variants below {len(rules)}.")
    board = Board(rules, grid)
    board.cells[grid.inside] = given[grid.inside]
    return board


def read_constraints(constraints: Any) -> list[Constraint]:
    listed = [constraints] if isinstance(constraints, Constraint) else () if constraints is None else constraints
    if not isinstance(listed, Sequence) or not all(isinstance(each, Constraint) for each in listed):
        raise InputError(f"'constraints' is a list such as [Connected([1, 2])], not {constraints!r}.")
    for each in listed:
        if type(each).faults is Constraint.faults:
            raise InputError(f"The constraint {each} needs a method faults(self, cells, rules, grid).")
    return list(listed)


def enforcers_of(constraint: Constraint, board: Board) -> list[Enforcer]:
    if not isinstance(constraint, BuiltIn) or type(constraint).faults is not BuiltIn.faults:
        return [_Asker(constraint, board)]
    if constraint._needs_rows and isinstance(board.grid, QuadGrid):
        raise InputError(f"{constraint} cannot be kept on a surface. Leave it out, or use a plain grid.")
    try:
        return constraint._enforcers(board)
    except InputError as error:
        raise InputError(f"{constraint}: {error}") from None


class _Asker(Enforcer):
    """Knows nothing but `faults`, so it changes a cell at fault and asks again."""

    stage = LAST

    def __init__(self, constraint: Constraint, board: Board) -> None:
        super().__init__(board, np.arange(len(board.rules)))
        self._constraint = constraint
        self._faults = self._judged = np.zeros(board.size, dtype=np.bool_)
        self._suspects: dict[int, int] = {}
        """For each cell, the variants that were at fault when it last held them. Every enforcer's patches shun them."""

    def survey(self) -> Work[Ints]:
        self._faults = self._ask()
        self.cost = int(np.count_nonzero(self._faults))
        yield
        return np.flatnonzero(self._faults)

    def repair(self, faults: Ints, repairer: Repairer) -> Work[None]:
        for cell in repairer.shuffled(faults):
            for tries in range(4):
                if self._faults[cell] and not repairer.tired:
                    repairer.spend(self.board.size // 256)
                    self._learn(cell, self._faults)
                    # Every other try leaves the cell as it is, since the repair may lie beside it.
                    at = self._near(cell, repairer) if tries % 2 else cell
                    others = repairer.may(at) & ~(1 << self.board.tiles[at])
                    yield from repairer.try_patch({at: others & self.likes(at) or others}, must_gain=tries < 3)

    def judge(self, change: Change, effort: int) -> int:
        self._judged = self._ask()
        for cell in change:
            self._learn(cell, self._judged)
        return int(np.count_nonzero(self._judged) - np.count_nonzero(self._faults))

    def accept(self) -> None:
        self._faults = self._judged

    def likes(self, cell: int) -> int:
        return ~self._suspects.get(cell, 0)

    def _learn(self, cell: int, faults: Bools) -> None:
        held = 1 << self.board.tiles[cell]
        if faults[cell]:
            self._suspects[cell] = self._suspects.get(cell, 0) | held
        elif cell in self._suspects:
            self._suspects[cell] &= ~held

    def _near(self, cell: int, repairer: Repairer) -> int:
        others = [other for beyond in self.board.beyond.values() if (other := int(beyond[cell])) >= 0]
        return others[int(repairer.random() * len(others))] if others else cell

    def _ask(self) -> Bools:
        board = self.board
        found = self._constraint.faults(board.cells.copy(), board.rules, board.grid)
        if not isinstance(found, np.ndarray) or found.dtype != np.bool_ or found.shape != board.grid.shape:
            raise InputError(f"{self._constraint}: faults() must return a bool array of the shape {board.grid.shape}.")
        flags: Bools = (found & board.grid.inside).ravel()
        return flags
