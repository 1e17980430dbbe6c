"""The search when there are constraints: fill the grid, repair it by local search, and if that stalls, backtrack."""

from __future__ import annotations

from itertools import chain, count

from ...base.work import Work
from ...search.numpy_wave import PackedCells
from ...search.orders.entropy import PAUSE, Ranking
from ...search.orders.fixed import Rings, Rows
from ...search.recovery.undo_and_repair import Conflict, Proved
from ...search.rng import Rng
from ...search.setup.prepare import Problem
from ...search.strategy import LEVELS, Search
from ...search.wave import CONSISTENT, Cells
from .constraint_set import ConstraintSet
from .exhaustive import Exhaustive
from .local_search import LocalSearch

_PATIENCE = 8
_SMALL_GRID = 100


class Refuted(Exception):
    """The constraints leave no answer. The argument says why, if that is known."""


class ConstrainedSearch(Search):
    """Local search goes back over decided cells, so a watcher is shown only the answer, a choice at a time."""

    def __init__(self, enforcers: ConstraintSet, order: str, rng: Rng, restart_at_once: bool = False) -> None:
        super().__init__(order, rng, restart_at_once)
        self._enforcers, self._restart_at_once = enforcers, restart_at_once

    def run(self, problem: Problem) -> Work[Cells]:
        """Raises `Proved` where the rules alone leave no answer, and else `Refuted`."""
        self.journal.cells = problem.start.cells
        if problem.emptied != CONSISTENT:
            raise Proved(Conflict.at(problem.emptied, problem.start.cells, problem))
        answer = yield from self._find(problem)
        if self.journal.watched:
            yield from self._replay(answer)
        self.journal.cells = answer
        return answer

    def _find(self, plain: Problem) -> Work[Cells]:
        enforcers, rng, history = self._enforcers, self._rng, self.history
        start = yield from enforcers.start()
        root = Exhaustive(enforcers, start.copy())
        if not (yield from root.prune_start()):
            raise Refuted(root.reason)
        if root.cells != start:
            enforcers.start_from(root.cells)
        for rounds in count():
            try:
                cells = yield from self._fill_once(enforcers.problem)
            except Proved:
                if enforcers.problem is plain:
                    raise
                raise Refuted("") from None
            local_search = LocalSearch(enforcers, cells, rng, history)
            if (yield from local_search.run(_PATIENCE << rounds // 2)):
                return cells
            # Each gets about as much work as the other, so neither can hold up what the other would do quickly.
            budget = (local_search.work + 1000) * (4 << rounds if enforcers.board.size <= _SMALL_GRID else 1)
            everything = Exhaustive(enforcers, root.cells.copy())
            found = yield from everything.search(rng, history, budget, local_search.trouble)
            if found:
                return everything.cells
            if found is not None:
                raise Refuted("")
            history.restarts += 1
        raise AssertionError

    def _fill_once(self, problem: Problem) -> Work[Cells]:
        search = Search(self.order, self._rng, self._restart_at_once)
        search.history = self.history
        for _ in search.run(problem):
            self.journal.cells, self.order = search.journal.cells, search.order
            yield
        cells, self.order = search.journal.cells, search.order
        assert cells is not None
        self.journal.cells = cells = (yield from cells.unpack()) if isinstance(cells, PackedCells) else cells
        return cells

    def _replay(self, answer: Cells) -> Work[None]:
        problem, journal = self._enforcers.problem, self.journal
        cells = journal.cells = yield from self._enforcers.start()
        wave, ranking = problem.start.over(cells), None
        if self.order in LEVELS:
            ranking = Ranking(cells, LEVELS[self.order](problem.choices), self._rng)
            yield from ranking.fill()
        stages = Rows(problem.layout).slices() if self.order == "sweep" else Rings(problem.layout, self._rng).fronts()
        for slot in ranking or chain.from_iterable(stage.slots.tolist() for stage in stages):
            if not journal.watched:
                return
            if slot != PAUSE and cells[slot].bit_count() > 1:
                yield from journal.pause_before(slot)
                cells[slot], changed = answer[slot], [slot]
                outcome = yield from wave.propagate(changed, [])
                journal.record(answer[slot], changed, outcome)
                if ranking:
                    ranking.notice(changed)
