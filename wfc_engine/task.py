"""One thing to solve, as plain data. The command line and the add-on both build it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from .base.arrays import Ints
from .base.errors import Finding
from .constraints.constraint import Constraint
from .constraints.search.board_view import Output
from .constraints.search.constraint_set import ConstraintSet
from .explain.check import check
from .grid.cell_space import CellSpace
from .grid.grid import Grid
from .guides.mass import Mass
from .levels.level import Level, Plan
from .pieces.placements import Placements, own_piece, place_variants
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
    level: Level | None = None
    """It adds its plan to the user's requirements, and places the result."""
    mass: Mass | None = None

    def planned(self, seed: int, extra: Sequence[Requirement] = ()) -> Task:
        """With further requirements, and with the level's plan for that seed as part of the task."""
        given = [*self.requirements, *extra]
        plan = self.level.plan(self.grid, seed, given, self.mass) if self.level else Plan()
        return Task(
            self.tiles, self.model, self.grid, [*given, *plan.requirements], [*self.constraints, *plan.constraints]
        )

    def solver(self, seed: int, extra: Sequence[Requirement] = (), **options: Any) -> Solver:
        """`options` are those of `Solver`."""
        start = self.model.solver if self.model else partial(Solver, self.tiles.rules)
        task = self.planned(seed, extra)
        return start(self.grid, seed, task.requirements, constraints=task.constraints, **options)

    def problem(self, extra: Sequence[Requirement] = ()) -> tuple[Rules, Grid, list[Requirement]]:
        """As the solver gets it, but for the level's plan."""
        requirements = [*self.requirements, *extra]
        if self.model:
            return self.model.restate(self.grid, requirements)
        rules = self.tiles.rules
        if self.constraints:
            rules = ConstraintSet(self.constraints, Output.plain(rules, self.grid)).inviting(rules)
        return rules, self.grid, requirements

    def check(self) -> list[Finding]:
        run = self.model.check if self.model else partial(check, self.tiles.rules)
        task = self.planned(0)
        found = run(self.grid, task.requirements, task.constraints)
        if self.level is None:
            return found
        # A tile that the level made up, and did not need, is nothing that the user could mend.
        drawn = self.level.pieces.of_role("tile")
        return [*self.level.notes, *(each for each in found if each.kind != "never_appears" or each.tile in drawn)]

    def place(self, cells: Ints, space: CellSpace, seed: int) -> Placements:
        if self.level:
            return self.level.place(self.grid, cells, seed)
        return place_variants(cells, space, partial(own_piece, self.tiles, space))
