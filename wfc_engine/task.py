"""One thing to solve, as plain data. The command line and the add-on both build it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from .base.arrays import Ints
from .base.errors import Finding, InputError
from .constraints.constraint import Constraint
from .constraints.search.board_view import Output
from .constraints.search.constraint_set import ConstraintSet
from .dressing.dress import dress
from .explain.check import check
from .grid.cell_space import CellSpace
from .grid.grid import Grid
from .grid.quad_grid import QuadGrid
from .guides.mass import Mass
from .levels.level import Level, Plan
from .pieces.placements import Placements, own_piece, place_variants
from .problem.requirements import Requirement
from .problem.rules import Rules
from .samples.adjacent import AdjacentModel
from .samples.model import SampleModel
from .solver.solver import Solver
from .surfaces.placing import place_on
from .surfaces.planning import plan_on, require_plan_for
from .tiles.tileset import TileSet
from .world.noise import Noise
from .world.world import World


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

    def __post_init__(self) -> None:
        if isinstance(self.grid, QuadGrid) and self.model:
            raise InputError("Rules from samples need a plain grid. Clear the Surface, or use tagged tiles.")
        if isinstance(self.grid, QuadGrid) and self.level:
            require_plan_for(self.level, self.grid)

    def planned(self, seed: int, extra: Sequence[Requirement] = ()) -> Task:
        """With further requirements, and with the level's plan for that seed as part of the task."""
        given = [*self.requirements, *extra]
        if self.level and isinstance(self.grid, QuadGrid):
            plan = plan_on(self.grid, self.level, seed, given, self.mass)
        else:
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

    def world(self, seed: int, noises: Sequence[Noise] = ()) -> World:
        """As high as the grid. Anchors may lie anywhere."""
        if self.model and not isinstance(self.model, AdjacentModel):
            raise InputError("A world cannot be made of patterns (the overlapping model). Learn pairs instead.")
        if self.level and type(self.level) is not Level:
            raise InputError("That kind of level plans a whole map, and a world has no end. Set Level to Tiles Only.")
        rules = self.model.rules if self.model else self.tiles.rules
        return World(rules, self.grid.shape[2], seed, [*self.requirements, *noises], self.constraints)

    def place_chunk(self, world: World, corner: tuple[int, int], space: CellSpace) -> Placements:
        """A part of a world, as large as `space`, in its place. No prop hangs over a seam."""
        cells = world.region(corner, space.shape[:2])
        if level := self.level:
            grid = Grid(cells.shape, cell=space.cell)
            built = level.build(grid, cells, world.seed)
            props = dress(level.pieces, level.tiles, grid, cells, built, world.seed, level.dressing, corner)
            placed = Placements.joined([built, props])
        else:
            placed = self.place(cells, space, world.seed)
        shift, first = np.eye(4), np.array([[*corner, 0]], dtype=np.int32)
        shift[:3, 3] = space.pivots(first)[0]
        return replace(placed.moved(shift), cell=placed.cell + first)

    def place(self, cells: Ints, space: CellSpace, seed: int) -> Placements:
        """On a surface, each matrix is about its own cell."""
        if self.level and isinstance(self.grid, QuadGrid):
            return place_on(self.grid, self.level, cells, seed)
        if self.level:
            return self.level.place(self.grid, cells, seed)
        return place_variants(cells, space, partial(own_piece, self.tiles, space))
