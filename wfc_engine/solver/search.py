"""Starts attempts until one fills the grid, and changes tack when they thrash."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import count

from ..grid import Grid
from .attempt import Attempt
from .bands import Bands
from .dice import Dice
from .fronts import fill_by_fronts
from .journal import Journal
from .probe import reach_of_a_choice, scatters
from .problem import Problem
from .ranking import entropies, option_counts
from .recovery import Conflict, History, Proved, StartAgain
from .schedules import Diagonals, Rings, Rows, Scatter, Stage, joined
from .wave import SETTLED, Cells
from .work import Work

ORDERS = ("auto", "sweep", "entropy", "fewest")
_PLAIN_RESTARTS = 32
_LEAPING_STARTS = 3
"""A leap keeps no record to undo, so only attempts without them can end in a proof."""
_LEVELS = {"entropy": entropies, "fewest": option_counts}


class Search:
    def __init__(self, order: str, dice: Dice, restart_at_once: bool = False) -> None:
        self.order = order
        """`auto` becomes `sweep` here if it falls back."""
        self.history, self.journal = History(), Journal()
        self._dice = dice
        self._plain_restarts = _PLAIN_RESTARTS if restart_at_once else 0

    def run(self, problem: Problem) -> Work[Cells]:
        """The decided cells. Raises `Proved` if there is no answer."""
        self.journal.cells = problem.start.cells
        if problem.emptied != SETTLED:
            raise Proved(Conflict.at(problem.emptied, problem.start.cells, problem))
        could_use_numpy = self.order == "auto" or (self.order == "sweep" and _is_wide(problem.layout.grid))
        reach = (yield from reach_of_a_choice(problem)) if could_use_numpy else None
        scatter = self.order == "auto" and reach is not None and (yield from scatters(problem))
        # Restarting at once can never prove anything, so after a while the usual recovery takes over.
        for starts in count(-self._plain_restarts):
            attempt = Attempt(problem, self._dice, self.history, self.journal, starts)
            try:
                if self.order in _LEVELS:
                    yield from attempt.by_rank(_LEVELS[self.order](problem.choices))
                elif scatter:
                    yield from _scatter(attempt, reach or 0)
                else:
                    fill = _sweep if self.order == "sweep" else _grow
                    yield from fill(attempt, loose=reach is not None, leap=starts < _LEAPING_STARTS)
                break
            except StartAgain:
                self.history.restarts += 1
                if starts >= 0 and self.order == "auto":
                    self.order, scatter = "auto" if scatter else "sweep", False
            yield
        return attempt.wave.cells


def _sweep(attempt: Attempt, loose: bool, leap: bool) -> Work[None]:
    layout = attempt.problem.layout
    if leap and loose and _is_wide(layout.grid):
        attempt.schedule = Diagonals(layout)
        if (yield from fill_by_fronts(attempt, attempt.schedule.fronts())):
            return
    rows = attempt.schedule = Rows(layout)
    yield from attempt.use_list()
    yield from Bands(attempt, in_rows=True).fill(rows.slices()) if leap else _carefully(attempt, rows.slices())


def _grow(attempt: Attempt, loose: bool, leap: bool) -> Work[None]:
    attempt.schedule = Rings(attempt.problem.layout, attempt.dice)
    fronts = attempt.schedule.fronts()
    if leap and loose and _is_wide(attempt.problem.layout.grid) and (yield from fill_by_fronts(attempt, fronts)):
        return
    yield from attempt.use_list()
    yield from Bands(attempt, in_rows=False).fill(joined(fronts, 3)) if leap else _carefully(attempt, fronts)


def _scatter(attempt: Attempt, reach: int) -> Work[None]:
    layout = attempt.problem.layout
    schedule = attempt.schedule = Scatter(layout, attempt.dice, reach)
    fronts = schedule.fronts()
    if math.prod(layout.grid.shape) > 40 * schedule.front_count and (yield from fill_by_fronts(attempt, fronts)):
        return
    yield from attempt.use_list()
    yield from _carefully(attempt, fronts)


def _carefully(attempt: Attempt, stages: Iterator[Stage]) -> Work[None]:
    for stage in stages:
        attempt.schedule.reached = stage.rank
        yield from attempt.decide_all(stage.slots.tolist())
        yield


def _is_wide(grid: Grid) -> bool:
    """Whether a front holds enough cells to repay a call to numpy."""
    return math.prod(grid.shape) // max(grid.shape) >= 250
