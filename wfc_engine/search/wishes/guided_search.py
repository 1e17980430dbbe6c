"""The search when there are guides: impose the wishes, search, and give up wishes wherever that gets stuck."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from ...base.work import Work
from ..recovery.undo_and_repair import Proved
from ..rng import Rng
from ..setup.prepare import Problem
from ..strategy import Search
from ..wave import CONSISTENT, Cells
from .imposing import WishedProblem, Wishes, as_list
from .winning_back import win_back

Wisher = Callable[[Problem], Iterable[Wishes]]
"""One guide: its wishes, in rounds that are imposed one after another."""


class GuidedSearch(Search):
    """Wishes that pass propagation may still leave no answer. At worst, all of them are given up."""

    def __init__(self, order: str, rng: Rng, restart_at_once: bool = False, *, guides: Sequence[Wisher]) -> None:
        super().__init__(order, rng, restart_at_once)
        self._guides = guides
        self.narrowed: Problem | None = None
        """The problem with the wishes that stand."""

    def run(self, problem: Problem) -> Work[Cells]:
        wished = WishedProblem(problem)
        if problem.emptied == CONSISTENT and self._guides:
            yield from wished.impose(guide(problem) for guide in self._guides)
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
