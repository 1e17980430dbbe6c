"""The enforcers of all of a solve's constraints, and the problem as they need it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...base.arrays import Bools, Cell, Ints, frozen, to_bits, to_flags
from ...base.errors import WfcError
from ...base.work import Work
from ...grid.grid import Grid
from ...problem.requirements import Requirement
from ...problem.rules import Rules
from ...search.numpy_wave import PackedCells
from ...search.setup.prepare import Problem, prepare
from ..board import Board, quick
from ..constraint import Constraint, enforcers_of
from ..count import Counter
from ..enforcer import Enforcer
from ..symmetry import Mirror
from .board_view import BoardView, Output
from .symmetry_links import count_copies, link_symmetric

# So light that chance never picks it over a variant that has a weight of its own.
_FEATHER = 2.0**-60


class ConstraintSet:
    problem: Problem
    view: BoardView

    def __init__(self, constraints: Sequence[Constraint], output: Output) -> None:
        self.constraints, self._output = constraints, output
        self.board = Board(output.rules, output.grid)
        self._owners = {enforcer: each for each in constraints for enforcer in enforcers_of(each, self.board)}
        self.all = sorted(self._owners, key=lambda enforcer: enforcer.stage)
        self._mirrors = [enforcer for enforcer in self.all if isinstance(enforcer, Mirror)]
        self.self_symmetric: dict[int, int] = {}
        self._faults: dict[Enforcer, tuple[int, int]] = {}

    def only(self, constraints: Sequence[Constraint]) -> ConstraintSet:
        return ConstraintSet(constraints, self._output)

    def inviting(self, rules: Rules) -> Rules:
        """The rules, with a token weight for the variants of weight 0 that an enforcer asks for."""
        asked = np.logical_or.reduce([enforcer.asks_for for enforcer in self.all])[self._output.parts[0][2]]
        if not (asked & (rules.weights == 0)).any():
            return rules
        weights = np.where(asked & (rules.weights == 0), rules.weights.max() * _FEATHER, rules.weights)
        return rules.changed(weights=frozen(weights))

    def prepare(
        self,
        rules: Rules,
        grid: Grid,
        candidates: Bools | Sequence[Requirement],
        merge: bool,
        lifted: Sequence[Requirement] = (),
    ) -> Work[Problem]:
        """Returns the problem of the rules alone. `self.problem` has the ties of a symmetry too."""
        kinds = [enforcer.kinds[table] for enforcer in self.all for _, _, table in self._output.parts]
        apart = np.unique([rules.kind_of, *kinds], axis=1, return_inverse=True)[1].ravel()
        plain = self.problem = yield from prepare(rules, grid, candidates, merge, lifted, apart)
        self.view = BoardView(plain, self._output, self.board)
        self._copies = quick((yield from count_copies(self.board.size, self._mirrors)))
        if self._mirrors:
            self.problem, self.self_symmetric = yield from link_symmetric(plain, self.view, self._mirrors)
        return plain

    def start(self) -> Work[list[int]]:
        """A copy of every slot's first options."""
        cells = self.problem.start.cells
        if isinstance(cells, PackedCells):
            return (yield from cells.unpack())
        assert isinstance(cells, list)
        return cells.copy()

    def start_from(self, cells: list[int]) -> None:
        self.problem = replace(self.problem, start=self.problem.start.over(cells))

    def copies(self, cell: int) -> int:
        count: int = self._copies[cell]
        return count

    def keeps_copies_alike(self, variants: int) -> bool:
        flags = to_flags(variants, len(self.board.rules))
        return bool(self._mirrors) and all(
            ((flags[each.turned] == flags) | (each.turned < 0)).all() for each in self._mirrors
        )

    def least_of(self, variants: int) -> int:
        """How many cells must hold one of those variants, as far as one count says."""
        counters = (each for each in self.all if isinstance(each, Counter) and not each.bits & ~variants)
        return max((each.least for each in counters), default=0)

    def uniform_variants(self) -> int:
        """Those with which a whole layer could be filled."""
        choices, support, layout = self.problem.choices, self.problem.support, self.problem.layout
        sides = sum(face < layout.grid.cell_shape.sides for face in layout.faces)
        flags = np.array([all(each & single for each in support.by_face(single)[:sides]) for single in choices.singles])
        return to_bits(np.bincount(self.view.tile_of[0][flags], minlength=1) > 0)

    def note_faults(self, enforcer: Enforcer, faults: Ints) -> None:
        self._faults[enforcer] = (self._faults.get(enforcer, (0, -1))[0] + 1, int(faults[0]) if len(faults) else -1)

    @property
    def unmet(self) -> dict[str, Cell | None]:
        """The constraints that have needed repair most often, each with a cell that was at fault."""
        often = max((times for times, _ in self._faults.values()), default=0) / 3
        return {
            str(self._owners[enforcer]): self.board.cell(cell) if cell >= 0 else None
            for enforcer, (times, cell) in self._faults.items()
            if times >= often
        }

    def verify(self, solved: Ints) -> Work[None]:
        """Judges the result itself once more, with nothing remembered from the search."""
        for outer, inner, tiles in self._output.parts:
            self.board.cells[outer] = np.where(self.board.grid.inside[outer], tiles[solved[inner]], -1)
        if broken := (yield from self.first_broken()):
            raise WfcError(f"The result breaks {broken}. If that is a built-in constraint, please report this fault.")

    def first_broken(self) -> Work[Constraint | None]:
        for enforcer in self.all:
            yield from enforcer.survey()
            if enforcer.cost:
                return self._owners[enforcer]
        return None
