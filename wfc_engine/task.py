"""One thing to solve, as plain data. The command line and the add-on both build it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from .base.errors import Finding
from .constraints.constraint import Constraint
from .constraints.search.board_view import Output
from .constraints.search.constraint_set import Keepers
from .explain.check import check
from .grid.grid import Grid
from .problem.requirements import Requirement
from .problem.rules import Rules
from .samples.model import SampleModel
from .solver.solver import Solver
from .tiles.tileset import TileSet


@dataclass(frozen=True)
class Task:
    tiles: TileSet
    model: SampleModel | None
    """None where the rules are the tile set's own."""
    grid: Grid
    requirements: Sequence[Requirement] = ()
    constraints: Sequence[Constraint] = ()

    def solver(self, seed: int, extra: Sequence[Requirement] = (), **options: Any) -> Solver:
        """`options` are those of `Solver`."""
        start = self.model.solver if self.model else partial(Solver, self.tiles.rules)
        return start(self.grid, seed, [*self.requirements, *extra], constraints=self.constraints, **options)

    def problem(self, extra: Sequence[Requirement] = ()) -> tuple[Rules, Grid, list[Requirement]]:
        """As the solver gets it."""
        requirements = [*self.requirements, *extra]
        if self.model:
            return self.model.restate(self.grid, requirements)
        rules = self.tiles.rules
        if self.constraints:
            rules = Keepers(self.constraints, Output.plain(rules, self.grid)).inviting(rules)
        return rules, self.grid, requirements

    def check(self) -> list[Finding]:
        run = self.model.check if self.model else partial(check, self.tiles.rules)
        return run(self.grid, self.requirements, self.constraints)
