"""Starts attempts until one fills the grid, and changes tack when they thrash."""

from __future__ import annotations

import math
from itertools import count

from .attempt import Attempt
from .dice import Dice
from .journal import Journal
from .probe import scatter_reach
from .problem import Problem
from .ranking import entropies, option_counts
from .recovery import Conflict, History, Proved, StartAgain
from .schedules import Rings, Scatter
from .wave import SETTLED, Cells
from .work import Work

ORDERS = ("auto", "sweep", "entropy", "fewest")
_PLAIN_RESTARTS = 32
_WIDE_FRONT = 100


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
        reach = (yield from scatter_reach(problem)) if self.order == "auto" else None
        # Restarting at once can never prove anything, so after a while the usual recovery takes over.
        for starts in count(-self._plain_restarts):
            attempt = Attempt(problem, self._dice, self.history, self.journal, max(starts, 0))
            attempt.may_undo, attempt.may_leap = starts >= 0, starts <= 1
            try:
                yield from self._fill(attempt, problem, reach)
                break
            except StartAgain:
                self.history.restarts += 1
                if starts >= 0 and self.order == "auto":
                    self.order, reach = "sweep" if reach is None else "auto", None
            yield
        return attempt.wave.cells

    def _fill(self, attempt: Attempt, problem: Problem, reach: int | None) -> Work[None]:
        layout, choices = problem.layout, problem.choices
        cells = math.prod(layout.grid.shape)
        if self.order == "entropy":
            return attempt.by_rank(entropies(choices))
        if self.order == "fewest":
            return attempt.by_rank(option_counts(choices))
        wide = cells // max(layout.grid.shape) > _WIDE_FRONT
        if self.order == "sweep":
            return attempt.by_sweep(wide)
        if reach is None:
            return attempt.by_fronts(Rings(layout, self._dice), wide)
        scatter = Scatter(layout, self._dice, reach)
        return attempt.by_fronts(scatter, cells > scatter.front_count * _WIDE_FRONT // 2)
