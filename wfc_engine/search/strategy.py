"""The search: starts attempts until one fills the grid, and changes tactic when they thrash."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count

from ..base.work import Work
from ..grid.grid import Grid
from .attempt import Attempt
from .fast_paths.bands import Bands
from .fast_paths.fronts import fill_by_fronts
from .fast_paths.rows import WholeRows, suits_whole_rows
from .journal import Journal
from .orders.entropy import entropies, option_counts
from .orders.fixed import Diagonals, Rings, Scatter, Stage, joined
from .orders.looseness import SHORT_REACH, measured, reach_of_a_choice
from .orders.slabs import Slabs
from .orders.spreading import Spreading
from .recovery.in_blocks import modify_in_blocks
from .recovery.undo_and_repair import Allowance, Conflict, History, Proved, StartAgain
from .rng import Rng
from .setup.prepare import Problem
from .setup.quad_layout import QuadLayout
from .wave import CONSISTENT, Cells

ORDERS = ("auto", "sweep", "entropy", "fewest")
_PLAIN_RESTARTS = 32
_PATIENCE = 4
_LEAST_PATIENCE_FOR_PROOF = 128
_CELLS_PER_BACKTRACK = 16
"""A try at a proof may fill the whole grid slowly, so it waits until thrashing has cost about as much."""
_SMALL_GRID = 200
_WIDE = 250
LEVELS = {"entropy": entropies, "fewest": option_counts}

Tactic = Callable[[Attempt], Work[None]]


class Search:
    def __init__(self, order: str, rng: Rng, restart_at_once: bool = False) -> None:
        self.order = order
        """`auto` becomes `sweep` here if it falls back."""
        self.history, self.journal = History(), Journal()
        self._rng = rng
        self._plain_restarts = _PLAIN_RESTARTS if restart_at_once else 0
        self._reach: int | None = None
        self._scatters = False

    def run(self, problem: Problem) -> Work[Cells]:
        """The decided cells. Raises `Proved` if there is no answer."""
        self.journal.cells = problem.start.cells
        if problem.emptied != CONSISTENT:
            raise Proved(Conflict.at(problem.emptied, problem.start.cells, problem))
        on_a_mesh = isinstance(problem.layout, QuadLayout)
        if self.order == "auto" and not on_a_mesh:
            looseness = yield from measured(problem)
            self._reach, self._scatters = looseness.reach, looseness.scatters
        elif self.order == "sweep" and not on_a_mesh and _suits_diagonals(problem):
            self._reach = yield from reach_of_a_choice(problem)
        plan = self._plan(problem.layout.grid)
        while True:
            tactic, allowance = next(plan)
            attempt = Attempt(problem, self._rng, self.history, self.journal, allowance)
            try:
                yield from tactic(attempt)
                return attempt.wave.cells
            except StartAgain:
                self.history.restarts += 1
            yield

    def _plan(self, grid: Grid) -> Iterator[tuple[Tactic, Allowance]]:
        """What to try next, for as long as all before it failed. Every round may do about twice as much."""
        # Restarting at once can never prove anything, so after a while the usual recovery takes over.
        yield from [(self._fill, Allowance(patience=0))] * self._plain_restarts
        ranked, cell_count = self.order in LEVELS, grid.cell_count
        # The exact orders have nothing to fall back on, so they go on repairing for longer.
        cells_to_clear = (cell_count + 2000) * (16 if ranked else 1)
        for rounds in count():
            repairing = Allowance(_PATIENCE + rounds, cells_to_clear << rounds, gentle=ranked)
            yield self._fill, repairing
            # Blocks cost several sweeps, so unless wrapping is the likely trouble, another sweep comes first.
            if self.order == "sweep" and cell_count > _SMALL_GRID and (any(grid.periodic) or rounds >= 2):
                yield modify_in_blocks, repairing
            # Fast paths and repairs keep no record to undo, so only an attempt without them can end in a proof.
            patience = max(2 * self.history.backtracks, _LEAST_PATIENCE_FOR_PROOF)
            if patience * _CELLS_PER_BACKTRACK >= cell_count:
                yield partial(self._fill, fast=False), Allowance(patience)
            if self.order == "auto" and not self._scatters:
                self.order = "sweep"
            self._scatters = False

    def _fill(self, attempt: Attempt, fast: bool = True) -> Work[None]:
        if self.order in LEVELS:
            return attempt.by_rank(LEVELS[self.order](attempt.problem.choices))
        fast = fast and not attempt.problem.symmetry_links  # fast paths know of no neighbours but the grid's
        if isinstance(layout := attempt.problem.layout, QuadLayout):
            schedule = attempt.schedule = Spreading(layout, int(self._rng.random() * layout.grid.shape[0]))
            return _follow(attempt, schedule.stages(), fast)
        loose = self._reach is not None and self._reach <= SHORT_REACH
        if self._scatters:
            return _scatter(attempt, loose and fast, min(self._reach or 0, SHORT_REACH))
        return (_sweep if self.order == "sweep" else _grow)(attempt, loose, fast)


def _follow(attempt: Attempt, stages: Iterator[Stage], in_bands: bool = False) -> Work[None]:
    yield from attempt.use_list()
    yield from Bands(attempt).fill(stages) if in_bands else attempt.follow(stages)


def _sweep(attempt: Attempt, loose: bool, fast: bool) -> Work[None]:
    layout = attempt.problem.layout
    if fast and loose and _suits_diagonals(attempt.problem):
        attempt.schedule = Diagonals(layout)
        if (yield from fill_by_fronts(attempt, attempt.schedule.fronts())):
            return
    yield from _by_slabs(attempt, Slabs(layout), fast)


def _grow(attempt: Attempt, loose: bool, fast: bool) -> Work[None]:
    layout = attempt.problem.layout
    flat = suits_whole_rows(attempt.problem)
    if flat or (layout.grid.cell == "square" and not loose):
        yield from _by_slabs(attempt, Slabs(layout, attempt.rng, thick=flat), fast)
        return
    attempt.schedule = Rings(layout, attempt.rng)
    fronts = attempt.schedule.fronts()
    if fast and loose and _is_wide(layout.grid) and (yield from fill_by_fronts(attempt, fronts)):
        return
    yield from _follow(attempt, joined(fronts, 2) if fast else fronts, fast)


def _by_slabs(attempt: Attempt, slabs: Slabs, fast: bool) -> Work[None]:
    attempt.schedule, cells = slabs, (yield from attempt.use_list())
    if not fast:
        yield from attempt.follow(slabs.all_stages())
    elif suits_whole_rows(attempt.problem):
        yield from WholeRows(attempt, cells, slabs).fill()
    else:
        yield from Bands(attempt).fill(slabs.all_stages())


def _scatter(attempt: Attempt, fast: bool, reach: int) -> Work[None]:
    layout = attempt.problem.layout
    schedule = attempt.schedule = Scatter(layout, attempt.rng, reach)
    fronts = schedule.fronts()
    wide = math.prod(layout.grid.shape) > 40 * schedule.front_count
    if fast and wide and (yield from fill_by_fronts(attempt, fronts)):
        return
    yield from _follow(attempt, fronts)


def _suits_diagonals(problem: Problem) -> bool:
    """On a flat grid whole rows are quicker, until it is very wide."""
    return _is_wide(problem.layout.grid, 1500 if suits_whole_rows(problem) else _WIDE)


def _is_wide(grid: Grid, least: int = _WIDE) -> bool:
    """Whether a front holds enough cells to repay a call to numpy."""
    return math.prod(grid.shape) // max(grid.shape) >= least
