"""A fast path for any rules: a band of rows or rings is decided while changes propagate only a few ahead.

Under tight rules one choice is felt ten cells away, so each cell is narrowed again and again before its turn, nearly
always to no effect on any choice. Here the cells past the horizon *sleep*: they take changes, but pass them on only
when the horizon reaches them. At the band's end everything is propagated, and if that fails the band is cut back.
"""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterator
from functools import partial
from itertools import chain

from ...base.work import CHUNK, Memo, Work, in_batches
from ..attempt import Attempt
from ..orders.fixed import Stage
from ..wave import CONSISTENT, UNFINISHED, Effects, Wave

_LEAST_SIGHT, _MOST_SIGHT = 1, 6
_SIGHT_BEFORE_CARE = 3
"""Up to here, looking further is a cheaper cure for a failed band than going cell by cell."""
_MOST_STAGES = 64


class Bands:
    def __init__(self, attempt: Attempt) -> None:
        self._attempt, problem = attempt, attempt.problem
        self._asleep: Effects = Memo(lambda _: [], problem.choices.memo_limit)
        self._near = attempt.wave.over(attempt.wave.cells, [])
        self._changed: list[int] = []
        self._before: list[int] = []

    def fill(self, stages: Iterator[Stage]) -> Work[None]:
        attempt = self._attempt
        for start in range(0, attempt.problem.layout.size, CHUNK):
            self._near.effects += [self._asleep] * min(CHUNK, attempt.problem.layout.size - start)
            yield
        coming: list[list[int]] = []
        ranks: list[float] = []
        length, sight, streak = _MOST_STAGES // 2, _LEAST_SIGHT, 0
        while True:
            # Large stages make short bands, so that there is never much to hold or to take back.
            wanted = min(length, 1 + CHUNK // (len(coming[0]) + 1)) if coming else 0
            if len(coming) < wanted + _MOST_SIGHT and (stage := next(stages, None)):
                coming.append(stage.slots.tolist())
                ranks.append(stage.rank)
                yield
                continue
            if not coming:
                return
            wanted = min(wanted, len(coming))
            done = yield from self._decide_many(coming, wanted, sight)
            streak = streak + 1 if done == wanted else 0
            if streak:
                length, sight = min(2 * length, _MOST_STAGES), max(sight - (streak % 6 == 0), _LEAST_SIGHT)
            elif done and sight < _SIGHT_BEFORE_CARE:
                sight += 1
            else:
                length, sight = max(length // 2, 1), min(sight + 1, _MOST_SIGHT)
                attempt.schedule.reached = ranks[done]
                self._wake(coming[done])
                yield from attempt.decide_all(coming[done])
                done += 1
            del coming[:done], ranks[:done]

    def _decide_many(self, stages: list[list[int]], wanted: int, sight: int) -> Work[int]:
        """How many stages were decided."""
        self._changed, self._before = [], []
        marks, stirred = [0], set[int]()
        for stage in stages[:sight]:
            self._wake(stage)
        for number, stage in enumerate(stages[:wanted]):
            woken = stages[number + sight] if number + sight < len(stages) else []
            self._wake(woken)
            if not (yield from self._pass_on(list(filter(stirred.__contains__, woken)))):
                break
            if not (yield from self._one_by_one(stage)):
                break
            yield from in_batches(stirred.update, self._changed[marks[-1] :])
            marks.append(len(self._changed))
        done, retreat = len(marks) - 1, 1
        while True:
            yield from self._near.undo(self._changed, self._before, keep=marks[done])
            if not done or (yield from self._propagate_in_full(stages[done + sight : len(marks) + sight])):
                break
            done, retreat = max(done - retreat, 0), 2 * retreat
        for stage in stages[done : len(marks) + sight]:
            self._sleep(stage)
        if done:
            undo = partial(self._near.undo, self._changed, self._before)
            yield from self._attempt.accept(chain.from_iterable(stages[:done]), undo)
        return done

    def _propagate_in_full(self, woken_too_soon: list[list[int]]) -> Work[bool]:
        for stage in woken_too_soon:
            self._sleep(stage)
        effects, asleep, wave = self._near.effects, self._asleep, self._attempt.wave
        held_back: dict[int, int] = {}
        yield from in_batches(
            lambda slots: held_back.update({slot: wave.cells[slot] for slot in slots if effects[slot] is asleep}),
            self._changed,
        )
        return (yield from self._propagate(wave, list(held_back), list(held_back.values())))

    def _pass_on(self, slots: list[int]) -> Work[bool]:
        return self._propagate(self._near, slots, [self._near.cells[slot] for slot in slots])

    def _one_by_one(self, slots: list[int]) -> Work[bool]:
        """A choice that fails at once is struck out. Anything worse ends the band."""
        near, picks, random = self._near, self._attempt.problem.choices.picks, self._attempt.rng.random
        cells, propagate_some, all_changed, all_before = near.cells, near.propagate_some, self._changed, self._before
        pause = len(all_changed) + near.stint // 4
        for slot in slots:
            while (options := cells[slot]) & (options - 1):
                singles, ends = picks[options]
                choice = cells[slot] = singles[bisect(ends, random())]
                changed, before = [slot], [options]
                outcome = propagate_some(changed, before, changed)
                if outcome == UNFINISHED:
                    outcome = yield from near.propagate(changed, before, near.stint)
                if outcome != CONSISTENT:
                    yield from near.undo(changed, before)
                    cells[slot], changed, before = options ^ choice, [slot], [options]
                    outcome = yield from near.propagate(changed, before)
                all_changed += changed
                all_before += before
                if outcome != CONSISTENT:
                    return False
                if len(all_changed) > pause:
                    pause = len(all_changed) + near.stint // 4
                    yield
        yield
        return True

    def _propagate(self, wave: Wave, changed: list[int], before: list[int]) -> Work[bool]:
        """Propagates a change. It joins the band if that succeeds, and is undone if not."""
        if (yield from wave.propagate(changed, before)) != CONSISTENT:
            yield from wave.undo(changed, before)
            return False
        self._changed += changed
        self._before += before
        return True

    def _wake(self, slots: list[int]) -> None:
        near, full = self._near.effects, self._attempt.wave.effects
        for slot in slots:
            near[slot] = full[slot]

    def _sleep(self, slots: list[int]) -> None:
        near = self._near.effects
        for slot in slots:
            near[slot] = self._asleep
