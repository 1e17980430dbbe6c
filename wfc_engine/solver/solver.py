"""The solver's public face: run it to the end, a step at a time, or a slice of time at a time."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from numbers import Real

import numpy as np

from ..base.arrays import Bools, Cell, Ints
from ..base.errors import GaveUp, InputError, Unsatisfiable, WfcError, did_you_mean, listing
from ..base.work import Work, finish, paused_collector
from ..constraints.constraint import Constraint, read_constraints
from ..constraints.search.board_view import Output
from ..constraints.search.constraint_set import ConstraintSet
from ..constraints.search.strategy import ConstrainedSearch, Refuted
from ..explain.constraints import explain_refuted, refutation
from ..explain.gave_up import trouble_spots, unmet_constraints
from ..explain.unsatisfiable import describe, explain
from ..grid.grid import Grid
from ..problem.requirements import Guide, Requirement
from ..problem.rules import Rules
from ..problem.validation import Candidates, read_candidates, read_steering
from ..search.recovery.undo_and_repair import Proved
from ..search.rng import Rng
from ..search.setup.domains import slabs
from ..search.setup.prepare import Problem, prepare, require_solvable_size
from ..search.snapshot import decided_variants, option_counts, without_broken_seams
from ..search.strategy import ORDERS, Search
from ..search.wave import Cells
from ..search.wishes.guided_search import GuidedSearch
from .strong_zones import with_zones_as_guides
from .wishes import invitations, rounds_of, told_apart, unmet_wishes

_SECONDS_BETWEEN_REPORTS = 0.03
# The exact orders weigh every variant for itself, unless there are too many to afford that.
_MOST_KEPT_APART = 1024


@dataclass(frozen=True, eq=False)
class Result:
    cells: Ints
    """`[x, y, z]`: variant numbers, and -1 outside the mask."""
    order: str
    """The order that finished the grid: "sweep" where "auto" fell back on it."""
    backtracks: int
    repairs: int
    restarts: int
    unmet: dict[str, Bools] = field(default_factory=dict)
    """For each guide by name, `[x, y, z]`: the cells whose wish was not met."""


@dataclass(frozen=True)
class Step:
    """One choice, and what followed from it."""

    cell: Cell
    variant: int
    narrowed: tuple[Cell, ...]
    """The other cells that lost options, in the order in which they did."""
    contradiction: Cell | None
    """The cell that was left with none. By the end of the step the solver has recovered from it."""


class Solver:
    """A solve that can be watched or paused. Only the time spent inside it counts towards `time_limit`."""

    def __init__(
        self,
        rules: Rules,
        grid: Grid,
        seed: int = 0,
        candidates: Candidates = None,
        constraints: Sequence[Constraint] = (),
        order: str = "auto",
        time_limit: float | None = None,
        *,
        progress: Callable[[float], object] | None = None,
        on_contradiction: str = "backtrack",
    ) -> None:
        if not isinstance(rules, Rules) or not isinstance(grid, Grid):
            raise InputError("The solver takes Rules (for a tile set, its .rules) and then a Grid.")
        if progress is not None and not callable(progress):
            raise InputError(f"'progress' is a function that takes the share done, not {progress!r}.")
        require_solvable_size(rules, grid)
        self.rules, self.grid = rules, grid
        constraints = read_constraints(constraints)
        self._enforcers = ConstraintSet(constraints, self._output()) if constraints else None
        self.result: Result | None = None
        self.steps = 0
        self._rng = Rng(seed)
        restart = _one_of(on_contradiction, ("backtrack", "restart"), "on_contradiction") == "restart"
        start: Callable[..., Search] = partial(ConstrainedSearch, self._enforcers) if self._enforcers else GuidedSearch
        steering = read_steering(candidates, rules, grid)
        self._stated_guides = [each for each in steering if isinstance(each, Guide)]
        self._guides = with_zones_as_guides(steering, rules, grid)
        wishers = [partial(rounds_of, guide) for guide in self._guides]
        self._search: Search = start(_one_of(order, ORDERS, "order"), self._rng, restart, guides=wishers)
        self._time_limit, self._spent = _read_time_limit(time_limit), 0.0
        self._progress, self._share_done = progress, 0.0
        self._problem: Problem | None = None
        self._proof: Unsatisfiable | None = None
        self._failure: WfcError | None = None
        rules = self._enforcers.inviting(rules) if self._enforcers else rules
        self._work = self._solve(rules, read_candidates(candidates, rules, grid))

    def run(self) -> Result:
        """Solves what is left."""
        while (result := self.advance(math.inf)) is None:
            pass
        return result

    def advance(self, seconds: float) -> Result | None:
        """Works for about that long, and returns the result if it has come."""
        self._search.journal.watched = False
        self._resume(seconds)
        return self.result

    def step(self) -> Step | None:
        """Makes one choice and propagates it. None once solved."""
        cell = self.next_cell
        if cell is None:
            return None
        self._resume(math.inf)
        self.steps += 1
        problem, journal = self._prepared(), self._search.journal
        slot, *narrowed = dict.fromkeys(journal.changed)
        variant = problem.choices.pick_variants(
            np.array([journal.choice.bit_length() - 1]), np.array([slot]), self._rng
        )
        emptied = None if journal.emptied is None else problem.layout.cell(journal.emptied)
        return Step(cell, int(variant[0]), tuple(map(problem.layout.cell, narrowed)), emptied)

    @property
    def next_cell(self) -> Cell | None:
        """The cell that the next step decides. None once solved."""
        journal = self._search.journal
        journal.watched = True
        if journal.upcoming is None or self._failure:
            self._resume(math.inf)
        return None if journal.upcoming is None else self._prepared().layout.cell(journal.upcoming)

    @property
    def backtracks(self) -> int:
        return self._search.history.backtracks

    @property
    def restarts(self) -> int:
        return self._search.history.restarts

    @property
    def share_done(self) -> float:
        """An estimate from 0 to 1, from a sample of the cells. It never falls."""
        cells = self._search.journal.cells
        if self.result:
            self._share_done = 1.0
        elif self._problem and cells is not None:
            size = self._problem.layout.size
            sample = [cells[int(n * 0.6180339887 % 1 * size)].bit_count() for n in range(200)]
            self._share_done = max(self._share_done, sample.count(1) / (1 + sum(map(bool, sample))))
        return self._share_done

    def decided(self) -> Ints:
        """`[x, y, z]`: the variants so far, and -1 for the rest. Those that touch fit each other."""
        cells = finish(decided_variants(self._prepared(), self._wave(), self._rng))
        at_rest = self.result is not None or self._search.journal.upcoming is not None
        return cells if at_rest else without_broken_seams(cells, self._prepared())

    def option_counts(self) -> Ints:
        """`[x, y, z]`: how many variants each cell may still be."""
        return finish(option_counts(self._prepared(), self._wave()))

    def options(self, cell: Cell) -> list[int]:
        """The variants that a cell may still be."""
        problem = self._prepared()
        if cell not in self.grid:
            return []
        slot = problem.layout.slot(cell)
        options = self._wave()[slot]
        if options.bit_count() == 1:
            return [
                int(problem.choices.pick_variants(np.array([options.bit_length() - 1]), np.array([slot]), self._rng)[0])
            ]
        return problem.choices.variants_in(options)

    def _output(self) -> Output:
        return Output.plain(self.rules, self.grid)

    def _prepared(self) -> Problem:
        while self._problem is None:
            self._resume(0)
        return self._problem

    def _wave(self) -> Cells:
        problem, shown = self._prepared(), self._search.journal.cells
        return problem.start.cells if shown is None else shown

    def _solve(self, rules: Rules, candidates: Bools | list[Requirement]) -> Work[None]:
        search, enforcers = self._search, self._enforcers
        merge = search.order in ("auto", "sweep") or len(self.rules) > _MOST_KEPT_APART
        set_up = enforcers.prepare if enforcers else prepare
        rules, invited = told_apart(rules, self._guides), invitations(rules, self._stated_guides)
        problem = self._problem = yield from set_up(rules, self.grid, candidates, merge, invited)
        yield
        try:
            solved = yield from search.run(problem)
        except Proved as proof:
            conflict = proof.conflict
        except Refuted as refuted:
            assert enforcers is not None
            self._proof = refutation(enforcers.constraints, [], str(refuted))
            raise (yield from explain_refuted(enforcers, problem, candidates, str(refuted))) from None
        else:
            cells = yield from decided_variants(problem, solved, self._rng)
            for part in slabs(self.grid):
                if (self.grid.inside[part] & (cells[part] < 0)).any():
                    raise WfcError("The solver left a cell undecided. This is a fault in the engine: please report it.")
            if enforcers:
                yield from enforcers.verify(cells)
            problem.support.forget()
            history, unmet = search.history, unmet_wishes(self._stated_guides, cells)
            self.result = Result(cells, search.order, history.backtracks, history.repairs, history.restarts, unmet)
            return
        # Should time run out while the explanation is worked on, this plainer one stands.
        self._proof = describe(problem, conflict, candidates if isinstance(candidates, list) else [])
        raise (yield from explain(problem, conflict, candidates))

    def _resume(self, seconds: float) -> None:
        """Works until that time is up, the search waits for a watcher, or the end."""
        if self._failure:
            raise self._failure
        clock, journal = time.perf_counter, self._search.journal
        started = clock()
        deadline, report = started + self._time_limit - self._spent, started
        try:
            with paused_collector(self.grid.cell_count):
                for _ in self._work:
                    now = clock()
                    if now > deadline and self.result is None:
                        raise self._proof or self._gave_up()
                    if self._progress and now >= report:
                        report = now + _SECONDS_BETWEEN_REPORTS
                        self._progress(self.share_done)
                    if journal.upcoming is not None or now - started >= seconds:
                        return
        except WfcError as error:
            self._failure = error
            raise
        finally:
            self._spent += clock() - started
        if self.result is None:
            raise WfcError("This solve was interrupted and cannot go on. Start another.")
        if self._progress:
            self._progress(1.0)

    def _gave_up(self) -> GaveUp:
        conflicts = self._search.history.conflicts
        advice = "Add the tiles that are missing" if conflicts else "Use a smaller grid"
        advice += "" if self._search.order == "sweep" else ", try the 'sweep' (Fast) order"
        findings = trouble_spots(self._problem, conflicts) if self._problem else []
        if self._enforcers and (unmet := self._enforcers.unmet):
            advice, findings = f"Loosen {listing(unmet, last='or')}", unmet_constraints(unmet)
        summary = f"No answer was found in {self._time_limit:g} s. {advice}, or allow more time."
        nothing = partial(np.full, self.grid.shape, -1, dtype=np.int32)
        return GaveUp(summary, findings, self.decided if self._problem else nothing)


def solve(
    rules: Rules,
    grid: Grid,
    seed: int = 0,
    candidates: Candidates = None,
    constraints: Sequence[Constraint] = (),
    order: str = "auto",
    time_limit: float | None = None,
    *,
    progress: Callable[[float], object] | None = None,
    on_contradiction: str = "backtrack",
) -> Result:
    """Fills the grid, or raises `Unsatisfiable` or `GaveUp`. To cancel, raise from `progress`."""
    return Solver(
        rules,
        grid,
        seed,
        candidates,
        constraints,
        order,
        time_limit,
        progress=progress,
        on_contradiction=on_contradiction,
    ).run()


def _one_of(word: str, known: Sequence[str], argument: str) -> str:
    folded = str(word).strip().lower()
    if folded not in known:
        raise InputError(f"'{argument}' is {listing(known, last='or')}, not {word!r}.{did_you_mean(folded, known)}")
    return folded


def _read_time_limit(seconds: object) -> float:
    if seconds is None:
        return math.inf
    if not isinstance(seconds, Real) or not float(seconds) >= 0:
        raise InputError(f"'time_limit' is a number of seconds, or None for no limit, not {seconds!r}.")
    return float(seconds)
