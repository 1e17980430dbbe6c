"""The search when there are guides: impose the wishes, search, and give up wishes wherever that gets stuck."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ..base.work import Work
from ..constraints.search.constraint_set import ConstraintSet
from ..constraints.search.local_search import LocalSearch
from ..constraints.search.strategy import ConstrainedSearch
from ..problem.requirements import Guide
from ..search.numpy_wave import PackedCells
from ..search.recovery.undo_and_repair import Proved
from ..search.rng import Rng
from ..search.setup.prepare import Problem
from ..search.strategy import Search
from ..search.wave import CONSISTENT, Cells
from .imposing import impose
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
        rounds = list(rounds_of(self._guides, problem)) if problem.emptied == CONSISTENT else []
        wished = {slot for each in rounds for slot in each.slots}
        given_up: set[int] = set()
        failures = 0
        while not wished <= given_up:
            cells = yield from impose(problem, rounds, given_up)
            self.narrowed = replace(problem, start=problem.start.over(cells))
            stuck = yield from self._try(self.narrowed)
            if stuck is None:
                assert self.journal.cells is not None
                return self.journal.cells
            failures += 1
            known, radius = len(given_up), 1 + failures * failures // 32
            while len(given_up) == known:
                given_up.update(wished.intersection(problem.layout.box(stuck, radius)))
                radius += 1 + radius // 2
        self.narrowed = problem
        return (yield from super().run(problem))

    def _try(self, problem: Problem) -> Work[int | None]:
        """One attempt. Returns the slot where it got stuck, if it did."""
        history = self.history
        restarts = history.restarts
        try:
            for _ in super().run(problem):
                if history.restarts > restarts:
                    return history.conflicts[-1].slot if history.conflicts else 0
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
        self.journal.cells = cells = (yield from cells.unpack()) if isinstance(cells, PackedCells) else cells
        enforcers.problem = search.narrowed or problem
        yield from LocalSearch(enforcers, cells, self._rng, self.history).run(_PATIENCE_WITHIN_WISHES)
        enforcers.problem = problem
        return cells
