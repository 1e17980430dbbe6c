"""One try at filling the grid, from the first wave to the last cell.

Besides deciding one cell at a time, it can *leap*: choose in many cells, then spread all those choices together, which
touches each cell far less often. A leap that empties a cell is undone, and its cells are taken more carefully.
"""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable, Iterable, Iterator
from heapq import heappop, heappush
from itertools import chain

from ..arrays import Ints
from .dice import Dice
from .journal import Journal
from .packed import PackedCells, TooManySets, Undo
from .problem import Problem
from .ranking import PAUSE, Ranking
from .recovery import History, Recovery, StartAgain
from .schedules import Diagonals, Rows, Schedule
from .wave import SETTLED, UNFINISHED, Overlay
from .work import CHUNK, Memo, Work

_LEAST_FRONT = 24
_SHORTEST_RUN, _LONGEST_RUN = 8, 256


class Attempt:
    def __init__(self, problem: Problem, dice: Dice, history: History, journal: Journal, starts: int) -> None:
        self._problem, self._dice, self._journal = problem, dice, journal
        self.wave = problem.start.over([])
        self._recovery = Recovery(problem, self.wave, history, starts, self._reopen)
        self.may_leap = True
        self.may_undo = True
        self._schedule: Schedule = Rows(problem.layout)
        self._ranking: Ranking | None = None
        self._reopened: list[tuple[float, int]] = []
        self._effort = 0

    def by_rank(self, levels: Memo[int]) -> Work[None]:
        self._ranking = Ranking((yield from self._use_list()), levels, self._dice)
        yield from self._ranking.fill()
        yield from self._decide_all(self._ranking)

    def by_sweep(self, wide_fronts: bool) -> Work[None]:
        if wide_fronts and self._use_packed():
            self._schedule = Diagonals(self._problem.layout)
            if (yield from self._leap_fronts(self._schedule.fronts())):
                return
        yield from self._sweep_rows((yield from self._use_list()))

    def by_fronts(self, schedule: Schedule, wide_fronts: bool) -> Work[None]:
        self._schedule, fronts = schedule, schedule.fronts()
        if wide_fronts and self._use_packed() and (yield from self._leap_fronts(fronts)):
            return
        yield from self._use_list()
        for front in fronts:
            yield from self._decide_all(front.tolist())
            yield

    # One cell at a time

    def _decide_all(self, slots: Iterable[int]) -> Work[None]:
        waiting = pending = iter(slots)
        while (emptied := (yield from self._decide(pending))) != SETTLED:
            if not self.may_undo:
                self._recovery.note(emptied)
                raise StartAgain
            yield from self._recovery.recover(emptied)
            pending = chain(self._take_reopened(), waiting)

    def _decide(self, slots: Iterator[int]) -> Work[int]:
        """Observes and spreads, until the slots run out or a cell is emptied."""
        wave, journal, picks, random = self.wave, self._journal, self._problem.choices.picks, self._dice.random
        cells, spread, remember = wave.cells, wave.spread, self._recovery.trail.append
        notice: Callable[[list[int]], None] | None = self._ranking and self._ranking.notice
        effort = self._effort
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
                outcome = spread(changed, before, changed)
                if outcome == UNFINISHED:
                    outcome = yield from wave.settle(changed, before, wave.stint)
                if journal.watched:
                    journal.record(choice, changed, outcome)
                if outcome != SETTLED:
                    return outcome
                if notice:
                    notice(changed)
                effort += len(changed)
                if effort > wave.stint // 4:
                    effort = 0
                    self._recovery.forget()
                    yield
        self._effort = effort
        return SETTLED

    def _reopen(self, slots: list[int]) -> None:
        if self._ranking:
            self._ranking.notice(slots)
            return
        cells, schedule = self.wave.cells, self._schedule
        for slot in dict.fromkeys(slots):
            if cells[slot].bit_count() > 1 and (rank := schedule.rank(slot)) <= schedule.reached:
                heappush(self._reopened, (rank, slot))

    def _take_reopened(self) -> Iterator[int]:
        while self._reopened:
            yield heappop(self._reopened)[1]

    # Leaps along a row

    def _sweep_rows(self, cells: list[int]) -> Work[None]:
        layout, support = self._problem.layout, self._problem.support
        self._schedule = schedule = Rows(layout)
        ahead = layout.offsets[len(layout.offsets) // 2].index(1) if self._rows_are_chains() else None
        follows = Memo(lambda choice: support.by_face(choice)[ahead or 0], len(self._problem.choices))
        length = _SHORTEST_RUN
        for row in layout.rows():
            while row:
                leap = self.may_leap and ahead is not None and length >= _SHORTEST_RUN
                run = row[: length if leap else 4 * _SHORTEST_RUN]
                schedule.reached = run[-1]
                if not leap:
                    yield from self._decide_all(run)
                    length = _SHORTEST_RUN
                elif (yield from self._leap_run(cells, run, follows)):
                    length = min(length + length // 4, _LONGEST_RUN)
                else:
                    length = len(run) // 2
                    continue
                row = row[len(run) :]
                yield

    def _rows_are_chains(self) -> bool:
        layout = self._problem.layout
        return layout.grid.shape[0] >= _SHORTEST_RUN and layout.grid.cell_shape.staggered_axis is None

    def _leap_run(self, cells: list[int], run: range, follows: Memo[int]) -> Work[bool]:
        """Each choice heeds only the one before it. A settled wave always leaves it an option."""
        picks, random = self._problem.choices.picks, self._dice.random
        changed, before, allowed = [], [], -1
        for slot in run:
            options = cells[slot]
            if options & (options - 1):
                singles, ends = picks[options & allowed]
                choice = cells[slot] = singles[bisect(ends, random())]
                allowed = follows[choice]
                changed.append(slot)
                before.append(options)
            else:
                allowed = -1
        if not changed:
            return True
        if (yield from self.wave.settle(changed, before)) != SETTLED:
            self.wave.undo(changed, before)
            return False
        self._recovery.forget(keep=0)
        if self._journal.watched:
            plan = {slot: cells[slot] for slot in run}
            self.wave.undo(changed, before)
            yield from self._replay(plan)
        return True

    # Leaps across a front, in numpy

    def _leap_fronts(self, fronts: Iterator[Ints]) -> Work[bool]:
        """False if the rules prove too tight for it, with the fronts taken so far complete."""
        packed = self.wave.cells
        assert isinstance(packed, PackedCells)
        credit = 4.0
        for front in fronts:
            parts = [front]
            while parts:
                part = parts.pop()
                leapt = False
                if len(part) >= _LEAST_FRONT and credit >= 0:
                    try:
                        leapt = yield from self._leap_front(packed, part)
                    except TooManySets:
                        credit = -1
                    credit = min(credit + len(part) / 256, 64) if leapt else credit - 1
                    if not leapt:
                        parts += [part[1::2], part[::2]]
                else:
                    yield from self._decide_all(part.tolist())
                yield
            if credit < 0:
                return False
        return True

    def _leap_front(self, packed: PackedCells, front: Ints) -> Work[bool]:
        undo: Undo = []
        try:
            outcome = yield from packed.decide(front, self._dice, undo)
        except TooManySets:
            packed.undo(undo)
            raise
        if outcome != SETTLED:
            packed.undo(undo)
            return False
        self._recovery.forget(keep=0)
        if self._journal.watched:
            plan = {slot: packed[slot] for slot in front.tolist()}
            packed.undo(undo)
            yield from self._replay(plan)
        return True

    def _replay(self, plan: dict[int, int]) -> Work[None]:
        """Shows a watcher a leap one choice at a time. Spreading ends in the same state in any order."""
        journal, shown = self._journal, Overlay(self.wave.cells)
        wave = self.wave.over(shown)
        journal.cells = shown
        for slot, choice in plan.items():
            if shown[slot] != choice:
                if journal.watched:
                    yield from journal.pause_before(slot)
                shown[slot], changed = choice, [slot]
                outcome = yield from wave.settle(changed, [])
                journal.record(choice, changed, outcome)
        for slot, options in shown.items():
            self.wave.cells[slot] = options
        journal.cells = self.wave.cells

    # The two ways to hold the cells

    def _use_packed(self) -> bool:
        start = self._problem.start.cells
        if not (self.may_leap and isinstance(start, PackedCells)):
            return False
        self.wave.cells = self._journal.cells = start.copy()
        return True

    def _use_list(self) -> Work[list[int]]:
        source = self.wave.cells or self._problem.start.cells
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
