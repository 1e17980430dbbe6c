"""The search when there are guides: impose the wishes, search, and give up wishes wherever that gets stuck."""

from __future__ import annotations

from collections.abc import Sequence

from ..base.work import Work
from ..constraints.search.constraint_set import ConstraintSet
from ..constraints.search.local_search import LocalSearch
from ..constraints.search.strategy import ConstrainedSearch
from ..problem.requirements import Guide
from ..search.recovery.undo_and_repair import Proved
from ..search.rng import Rng
from ..search.setup.prepare import Problem
from ..search.strategy import Search
from ..search.wave import CONSISTENT, Cells
from .imposing import WishedProblem, as_list
from .winning_back import win_back
from .wishes import rounds_of

_GUIDED_FILLS = 4
"""Should the constraints be out of reach from so many guided grids, they are sought without the guides."""
_PATIENCE_WITHIN_WISHES = 2


class GuidedSearch(Search):
    """Wishes that pass propagation may still leave no answer. At worst, all of them are given up."""

    def __init__(self, order: str, rng: Rng, restart_at_once: bool = False, *, guides: Sequence[Guide]) -> None:
        super().__init__(order, rng, restart_at_once)
        self._guides = guides
        self.narrowed: Problem | None = None
        """The problem with the wishes that stand."""

    def run(self, problem: Problem) -> Work[Cells]:
        wished = WishedProblem(problem)
        if problem.emptied == CONSISTENT:
            yield from wished.impose(rounds_of(guide, problem) for guide in self._guides)
        failures = 1
        while any(wished.standing):
            stuck = yield from self._try(wished.problem)
            if stuck is None:
                assert self.journal.cells is not None
                cells = self.journal.cells = yield from as_list(self.journal.cells)
                yield from win_back(wished, cells, self._rng)
                self.narrowed = wished.problem
                return cells
            failures += 1 + failures // 4
            yield from wished.give_way(stuck, failures)
        return (yield from super().run(problem))

    def _try(self, problem: Problem) -> Work[int | None]:
        """Searches until it has to start again. Returns the slot where it got stuck, if it did."""
        history = self.history
        restarts = history.restarts + self._plain_restarts
        try:
            for _ in super().run(problem):
                if history.restarts > restarts:
                    return history.conflicts[-1].slot
                yield
        except Proved as proof:
            return proof.conflict.slot
        return None


class GuidedConstrainedSearch(ConstrainedSearch):
    """Constraints outrank wishes. A guided grid is repaired within its wishes first, and only then against them."""

    def __init__(
        self, enforcers: ConstraintSet, order: str, rng: Rng, restart_at_once: bool = False, *, guides: Sequence[Guide]
    ) -> None:
        super().__init__(enforcers, order, rng, restart_at_once)
        self._guides, self._fills = guides, 0

    def _fill_once(self, problem: Problem) -> Work[Cells]:
        self._fills += 1
        if self._fills > _GUIDED_FILLS:
            return (yield from super()._fill_once(problem))
        search = GuidedSearch(self.order, self._rng, guides=self._guides)
        search.history = self.history
        cells = yield from search.run(problem)
        self.order, enforcers = search.order, self._enforcers
        self.journal.cells = cells = yield from as_list(cells)
        enforcers.problem = search.narrowed or problem
        yield from LocalSearch(enforcers, cells, self._rng, self.history).run(_PATIENCE_WITHIN_WISHES)
        enforcers.problem = problem
        return cells
