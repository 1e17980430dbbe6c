"""Pasting behind the face of a `Solver`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ...base.arrays import Bools, Cell, Ints
from ...base.errors import Finding, GaveUp, listing
from ...base.work import Work
from ...grid.grid import Grid
from ...problem.requirements import Demand, Guide, Kept, Requirement, Rerolled
from ...problem.rules import Rules
from ...search.rng import Rng
from ...solver.solver import Result, Solver, Step
from ...solver.wishes import unmet_wishes
from ..ground import THE_GROUND
from .annealing import Annealing
from .canvas import Canvas
from .energy import Energy
from .habits import Habits
from .wishes import DEMANDED, Costs, costs_of

_EFFORT_FROM_A_TILING, _EFFORT_WITH_GUIDES = 0.25, 2


class PastingSolver(Solver):
    """The answer is found before the first step, and is then shown a solid cell at a time, from the ground up."""

    def __init__(
        self,
        habits: Habits,
        rules: Rules,
        grid: Grid,
        seed: int,
        requirements: Sequence[Requirement],
        otherwise: Callable[[], Solver] | None,
        **options: Any,
    ) -> None:
        """`rules` are those of the tiles. `otherwise` takes over if what is demanded is not found."""
        super().__init__(rules, Grid((1, 1, 1)), seed, **options)
        self.grid, self._habits, self._otherwise = grid, habits, otherwise
        self._annealing: Annealing | None = None
        self._canvas: Canvas | None = None
        self._answer: Result | None = None
        self._to_show: list[Cell] = []
        self._work = self._paste(requirements)

    @property
    def share_done(self) -> float:
        return 1.0 if self._answer else self._annealing.share_done if self._annealing else 0.0

    @property
    def next_cell(self) -> Cell | None:
        self._search.journal.watched = True
        while self._answer is None:
            self._resume(0.1)
        if not self._to_show:
            self.result = self._answer
        return self._to_show[-1] if self.result is None else None

    def step(self) -> Step | None:
        if self.next_cell is None or self._answer is None:
            return None
        self.steps, cell = self.steps + 1, self._to_show.pop()
        return Step(cell, int(self._answer.cells[cell]), (), None)

    def advance(self, seconds: float) -> Result | None:
        if self._answer:
            self.result = self._answer
        return self.result or super().advance(seconds)

    def decided(self) -> Ints:
        if self._answer is None:
            cells = self._canvas.view(self._canvas.old_cells).astype(np.int32) if self._canvas else -1
            return np.where(self.grid.inside, cells, -1)
        if self.result or not self._to_show:
            return self._answer.cells
        (x, y, z), (width, depth, height) = self._to_show[-1], self.grid.shape
        places = np.arange(width * depth * height).reshape(height, depth, width).T
        return np.where(places < places[x, y, z], self._answer.cells, -1)

    def option_counts(self) -> Ints:
        counts: Ints = np.where(self.decided() >= 0, 1, len(self.rules)) * self.grid.inside
        return counts

    def options(self, cell: Cell) -> list[int]:
        if cell not in self.grid:
            return []
        return [tile] if (tile := int(self.decided()[cell])) >= 0 else list(range(len(self.rules)))

    def _paste(self, requirements: Sequence[Requirement]) -> Work[None]:
        habits, grid = self._habits, self.grid
        ground = habits.ground_for(grid.shape[2])
        start, tiled = habits.start(grid)
        # It has a ground of its own making, which may be thinner than the sample's.
        # A model that hovers in its file is stood on the floor, or all that was built would float.
        hovers = (habits.first[:, :, 0] == habits.air).all()
        given = [each for each in requirements if each.name != THE_GROUND or (_holds(each, start) and not hovers)]
        costs = costs_of(given, grid, habits.library.hole + 1, habits.air, len(ground))
        start = _best_shifted(habits, grid, self._rng, costs) if tiled else start
        held = np.zeros(grid.shape, dtype=np.bool_)
        for kept in (each for each in given if isinstance(each, Kept)):
            for cells in (*([kept.was] if isinstance(kept, Rerolled) else ()), kept.cells):
                start = np.where((cells >= 0) & ~held, cells, start)
            held |= kept.cells >= 0
        yield
        canvas = self._canvas = Canvas(habits.library, grid, start, held, habits.air, ground)
        yield
        may_be_air = costs.table[costs.labels, habits.air] <= costs.table[:, :-1].min(axis=1)[costs.labels]
        energy = Energy(canvas, habits, costs, habits.edges(grid) & ~held & may_be_air)
        guides = [each for each in given if isinstance(each, Guide)]
        annealing = self._annealing = Annealing(canvas, energy, self._rng)
        if (yield from annealing.run((_EFFORT_FROM_A_TILING if tiled else 1) * (_EFFORT_WITH_GUIDES if guides else 1))):
            canvas.require_only_patterns()
            cells = self.decided()
            answer = Result(cells, self._search.order, 0, annealing.accepted, 0, unmet_wishes(guides, cells))
        elif self._otherwise:
            solver = self._otherwise()
            while (found := solver.advance(0)) is None:
                yield
            answer = found
        else:
            raise self._not_found(given, costs.table[costs.labels, canvas.view(canvas.cells)] >= DEMANDED)
        solid = np.argwhere(((answer.cells != habits.air) & grid.inside).T)[::-1, ::-1]
        self._to_show = list(map(tuple, solid.tolist())) if self._search.journal.watched else []
        self._answer, self.result = answer, None if self._to_show else answer
        while self.result is None:
            yield

    def _not_found(self, given: Sequence[Requirement], broken: Bools) -> GaveUp:
        cells = self.decided()
        names = [each.name for each in given if isinstance(each, Demand) and not _holds(each, cells)]
        names = names or [each.name for each in given if isinstance(each, Kept)]
        where = [
            Finding("hot_spot", f"It fails at {cell}.", cell=cell)
            for cell in map(tuple, np.argwhere(broken)[:1].tolist())
        ]
        what = f"fits {listing(dict.fromkeys(names))}" if names else "fills this grid"
        summary = f"No way to put parts of the sample together was found that {what}. Loosen that, or try another seed."
        return GaveUp(summary, where, self.decided)

    def _gave_up(self) -> GaveUp:
        summary = f"The result was not finished in {self._time_limit:g} s. Use a smaller grid, or allow more time."
        return GaveUp(summary, (), self.decided)


def _holds(requirement: Requirement, cells: Ints) -> bool:
    if not isinstance(requirement, Demand):
        return True
    return bool(requirement.allowed[cells[requirement.flags(cells.shape) & (cells >= 0)]].all())


def _best_shifted(habits: Habits, grid: Grid, rng: Rng, costs: Costs) -> Ints:
    """The tiling that suits the borders best, sought along one axis and then the other."""
    shift = [int(rng.random() * period) for period in habits.first.shape[:2]]
    for axis, period in enumerate(habits.first.shape[:2]):
        tries = [[*shift[:axis], shift[axis] + by, *shift[axis + 1 :]] for by in range(0, period, 1 + period // 48)]
        shift = min(tries, key=lambda each: costs.table[costs.labels, habits.start(grid, each)[0]].sum())
    return habits.start(grid, shift)[0]
