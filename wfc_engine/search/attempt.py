"""One try at filling the grid, a cell at a time: observe, propagate, and recover from a contradiction.

The fast paths make many choices at once. Each ends with everything propagated, or is undone and comes back here.
"""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable, Iterable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import chain

from ..base.work import BATCH, CHUNK, Memo, Work, in_batches
from .journal import Journal
from .numpy_wave import PackedCells
from .orders.entropy import PAUSE, Ranking
from .orders.fixed import Schedule, Stage
from .orders.slabs import Slabs
from .recovery.undo_and_repair import Allowance, History, Recovery, StartAgain
from .rng import Rng
from .setup.prepare import Problem
from .wave import CONSISTENT, UNFINISHED, Overlay


class Attempt:
    def __init__(self, problem: Problem, rng: Rng, history: History, journal: Journal, allowance: Allowance) -> None:
        self.problem, self.rng = problem, rng
        self.wave = problem.start.over([])
        self.schedule: Schedule = Slabs(problem.layout)
        self.picks = problem.choices.picks
        self._history, self._journal = history, journal
        self._recovery = Recovery(problem, self.wave, history, allowance, self._reopen)
        self._ranking: Ranking | None = None
        self._reopened: list[tuple[float, int]] = []
        self._effort = 0

    def by_rank(self, levels: Memo[int]) -> Work[None]:
        self._ranking = Ranking((yield from self.use_list()), levels, self.rng)
        yield from self._ranking.fill()
        yield from self.decide_all(self._ranking)

    def decide_all(self, slots: Iterable[int]) -> Work[None]:
        waiting = pending = iter(slots)
        while (emptied := (yield from self._decide(pending))) != CONSISTENT:
            yield from self._recovery.recover(emptied)
            pending = chain(self._take_reopened(), waiting)

    def reroll(self, box: list[int], allowance: Allowance) -> Work[None]:
        """Decides a box of a finished grid again. If that is too hard, it stays as it was."""
        self._recovery = Recovery(self.problem, self.wave, self._history, allowance, self._reopen)
        patch = yield from self._recovery.clear(box)
        try:
            yield from self.decide_all(self._take_reopened())
        except StartAgain:
            self._reopened.clear()
            patch.restore()

    def follow(self, stages: Iterator[Stage]) -> Work[None]:
        for stage in stages:
            self.schedule.reached = stage.rank
            yield from self.decide_all(stage.slots.tolist())
            yield

    def accept(self, slots: Iterable[int], undo: Callable[[], Work[None]]) -> Work[None]:
        """Accepts the choices that a fast path made in `slots`. A watcher is shown it again, one choice at a time."""
        self._recovery.forget(keep=0)
        journal, cells = self._journal, self.wave.cells
        if not journal.watched:
            return
        plan = {slot: cells[slot] for slot in slots}
        yield from undo()
        shown = journal.cells = Overlay(cells)
        wave = self.wave.over(shown)
        for slot, choice in plan.items():
            if shown[slot] != choice:
                if journal.watched:
                    yield from journal.pause_before(slot)
                shown[slot], changed = choice, [slot]
                outcome = yield from wave.propagate(changed, [])
                journal.record(choice, changed, outcome)
        # Propagation ends in the same state in any order, so this is where the fast path had ended.
        for slot, options in shown.items():
            cells[slot] = options
        journal.cells = cells

    def use_packed(self) -> PackedCells | None:
        start = self.problem.start.cells
        if not isinstance(start, PackedCells):
            return None
        packed = self.wave.cells = self._journal.cells = start.copy()
        return packed

    def use_list(self) -> Work[list[int]]:
        source = self.wave.cells or self.problem.start.cells
        if isinstance(source, PackedCells):
            cells = yield from source.unpack()
        else:
            assert isinstance(source, list)
            cells = []
            for start in range(0, len(source), CHUNK):
                cells += source[start : start + CHUNK]
                yield
        self.wave.cells = self._journal.cells = cells
        return cells

    def _decide(self, slots: Iterator[int]) -> Work[int]:
        """Observes and propagates, until the slots run out or a cell is emptied."""
        wave, journal, picks, random = self.wave, self._journal, self.picks, self.rng.random
        cells, propagate_some, remember = wave.cells, wave.propagate_some, self._recovery.trail.append
        notice = self._ranking.notice if self._ranking else None
        effort, enough = self._effort, wave.stint // 4
        for slot in slots:
            options = cells[slot]
            if slot == PAUSE:
                yield
            elif options & (options - 1):
                if journal.watched:
                    yield from journal.pause_before(slot)
                singles, ends = picks[options]
                choice = cells[slot] = singles[bisect(ends, random())]
                changed, before = [slot], [options]
                remember((changed, before))
                outcome = propagate_some(changed, before, changed)
                if outcome == UNFINISHED:
                    outcome = yield from wave.propagate(changed, before, wave.stint)
                if journal.watched:
                    journal.record(choice, changed, outcome)
                if outcome != CONSISTENT:
                    return outcome
                if notice and len(changed) > BATCH:
                    yield from in_batches(notice, changed)
                elif notice:
                    notice(changed)
                effort += len(changed)
                if effort > enough:
                    effort = 0
                    self._recovery.forget()
                    yield
        self._effort = effort
        return CONSISTENT

    def _reopen(self, slots: Sequence[int]) -> None:
        if self._ranking:
            self._ranking.notice(slots)
            return
        cells, schedule = self.wave.cells, self.schedule
        for slot in dict.fromkeys(slots):
            if cells[slot].bit_count() > 1 and (rank := schedule.rank(slot)) <= schedule.reached:
                heappush(self._reopened, (rank, slot))

    def _take_reopened(self) -> Iterator[int]:
        while self._reopened:
            yield heappop(self._reopened)[1]
