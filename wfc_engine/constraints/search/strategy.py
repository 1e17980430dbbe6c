"""The search when there are constraints: fill the grid, mend it, and where that stalls, try everything."""

from __future__ import annotations

from itertools import chain, count

from ...base.work import Work
from ...search.numpy_wave import PackedCells
from ...search.orders.entropy import PAUSE, Ranking
from ...search.orders.fixed import Rings, Rows
from ...search.recovery.undo_and_repair import Conflict, Proved
from ...search.rng import Dice
from ...search.setup.prepare import Problem
from ...search.strategy import LEVELS, Search
from ...search.wave import SETTLED, Cells
from .constraint_set import Keepers
from .exhaustive import Exhaustive
from .local_search import Mender

_PATIENCE = 8
_SMALL_GRID = 100


class Refuted(Exception):
    """The constraints leave no answer. The argument says why, if that is known."""


class ConstrainedSearch(Search):
    """Mending goes back over decided cells, so a watcher is shown none of it: only the answer, a choice at a time."""

    def __init__(self, keepers: Keepers, order: str, dice: Dice, restart_at_once: bool = False) -> None:
        super().__init__(order, dice, restart_at_once)
        self._keepers, self._restart_at_once = keepers, restart_at_once

    def run(self, problem: Problem) -> Work[Cells]:
        """Raises `Proved` where the rules alone leave no answer, and else `Refuted`."""
        self.journal.cells = problem.start.cells
        if problem.emptied != SETTLED:
            raise Proved(Conflict.at(problem.emptied, problem.start.cells, problem))
        answer = yield from self._find(problem)
        if self.journal.watched:
            yield from self._replay(answer)
        self.journal.cells = answer
        return answer

    def _find(self, plain: Problem) -> Work[Cells]:
        keepers, dice, history = self._keepers, self._dice, self.history
        start = yield from keepers.start()
        root = Exhaustive(keepers, start.copy())
        if not (yield from root.prune_start()):
            raise Refuted(root.reason)
        if root.cells != start:
            keepers.start_from(root.cells)
        for rounds in count():
            try:
                cells = yield from self._fill_once(keepers.problem)
            except Proved:
                if keepers.problem is plain:
                    raise
                raise Refuted("") from None
            mender = Mender(keepers, cells, dice, history)
            if (yield from mender.run(_PATIENCE << rounds // 2)):
                return cells
            # Each gets about as much work as the other, so neither can hold up what the other would do quickly.
            budget = (mender.work + 1000) * (4 << rounds if keepers.board.size <= _SMALL_GRID else 1)
            everything = Exhaustive(keepers, root.cells.copy())
            found = yield from everything.search(dice, history, budget, mender.trouble)
            if found:
                return everything.cells
            if found is not None:
                raise Refuted("")
            history.restarts += 1
        raise AssertionError

    def _fill_once(self, problem: Problem) -> Work[Cells]:
        search = Search(self.order, self._dice, self._restart_at_once)
        search.history = self.history
        for _ in search.run(problem):
            self.journal.cells, self.order = search.journal.cells, search.order
            yield
        cells, self.order = search.journal.cells, search.order
        assert cells is not None
        self.journal.cells = cells = (yield from cells.unpack()) if isinstance(cells, PackedCells) else cells
        return cells

    def _replay(self, answer: Cells) -> Work[None]:
        problem, journal = self._keepers.problem, self.journal
        cells = journal.cells = yield from self._keepers.start()
        wave, ranking = problem.start.over(cells), None
        if self.order in LEVELS:
            ranking = Ranking(cells, LEVELS[self.order](problem.choices), self._dice)
            yield from ranking.fill()
        stages = Rows(problem.layout).slices() if self.order == "sweep" else Rings(problem.layout, self._dice).fronts()
        for slot in ranking or chain.from_iterable(stage.slots.tolist() for stage in stages):
            if not journal.watched:
                return
            if slot != PAUSE and cells[slot].bit_count() > 1:
                yield from journal.pause_before(slot)
                cells[slot], changed = answer[slot], [slot]
                outcome = yield from wave.settle(changed, [])
                journal.record(answer[slot], changed, outcome)
                if ranking:
                    ranking.notice(changed)
