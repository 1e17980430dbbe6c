"""A fast path for flat grids: each row is chosen from the row before it alone, and many are propagated at once.

A row is a chain. One pass from its far end leaves each cell only the options that the rest of the row can follow, and
one pass back chooses among them. Many tile sets never need to look further ahead than that.
"""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterator
from functools import partial
from itertools import chain
from operator import and_

from ...base.work import Memo, Work
from ..attempt import Attempt
from ..orders.fixed import Stage
from ..setup.prepare import Problem
from ..wave import CONSISTENT

_LEAST_WIDTH = 8
_CELLS_AT_ONCE = 1 << 15
_ROWS_TO_REPAY_A_FAILURE = 12
_CLOSING_ROWS = 6
"""Where y wraps, the last rows have to meet the first, and need a longer look."""
_TRIES_TO_CLOSE_A_RING = 4
_TRIES_AT_THE_FIRST_ROW = 16


def suits_whole_rows(problem: Problem) -> bool:
    grid = problem.layout.grid
    x, y, z = grid.shape
    plain = grid.cell == "square" and grid.mask is None and z == 1 and not grid.periodic[2]
    return plain and y > 1 and _LEAST_WIDTH <= x <= problem.start.stint


class WholeRows:
    def __init__(self, attempt: Attempt, cells: list[int]) -> None:
        self._attempt, self._cells, problem = attempt, cells, attempt.problem
        self._grid = problem.layout.grid

        def allowed_across(face: int) -> Memo[int]:
            place = problem.layout.faces.index(face)
            return Memo(lambda options: problem.support.by_face(options)[place], problem.choices.memo_limit // 4)

        self._above, self._right, self._left = map(allowed_across, (0, 1, 3))

    def fill(self, rows: Iterator[Stage]) -> Work[None]:
        """Takes from `rows` those that it decides, and stops as soon as it fails too often."""
        width, height, _ = self._grid.shape
        wraps = self._grid.periodic[1]
        if wraps:
            yield from self._first_row(next(rows))
        done, last, credit = int(wraps), height - _CLOSING_ROWS * wraps, 0
        while done < last:
            wanted = min(last - done, 1 + _CELLS_AT_ONCE // width)
            decided = yield from self._decide_many(range(done, done + wanted))
            for _ in range(decided):
                next(rows)
            done, credit = done + decided, credit + decided
            if decided < wanted:
                credit -= _ROWS_TO_REPAY_A_FAILURE
                if credit < 0:
                    return
                yield from self._attempt.follow(iter([next(rows)]))
                done += 1

    def _first_row(self, row: Stage) -> Work[None]:
        """Where y wraps, it is propagated by itself, so that the last rows feel it. A failed try costs little."""
        for _ in range(_TRIES_AT_THE_FIRST_ROW):
            if (yield from self._decide_many(range(1))):
                return
        yield from self._attempt.follow(iter([row]))

    def _decide_many(self, numbers: range) -> Work[int]:
        """How many of the rows were decided."""
        cells, wave = self._cells, self._attempt.wave
        stride = self._attempt.problem.layout.strides[1]
        spans = [range(number * stride, number * stride + self._grid.shape[0]) for number in numbers]
        held: list[list[int]] = []
        row: list[int] | None = None
        for span in spans:
            options = cells[span.start : span.stop]
            row = self._choose(list(map(and_, options, map(self._above.__getitem__, row))) if row else options)
            if row is None:
                break
            held.append(options)
            cells[span.start : span.stop] = row
            yield
        keep, retreat = len(held) - (row is None), 1
        while True:
            yield from self._restore(spans, held, max(keep, 0))
            if not held:
                return 0
            changed = list(spans[len(held) - 1])
            before = [cells[slot] for slot in changed]
            if (yield from wave.propagate(changed, before)) == CONSISTENT:
                break
            yield from wave.undo(changed, before)
            keep, retreat = keep - retreat, 2 * retreat
        decided = len(held)
        undo = partial(self._undo, changed, before, spans, held)
        yield from self._attempt.accept(chain.from_iterable(spans[:decided]), undo)
        return decided

    def _choose(self, options: list[int]) -> list[int] | None:
        """A row whose cells fit each other, or None."""
        possible = self._with_a_future(options, -1)
        if not (possible and self._grid.periodic[0]):
            return possible and self._along(possible)
        for _ in range(_TRIES_TO_CLOSE_A_RING):
            first = self._along(possible[:1])
            if closing := self._with_a_future(first + possible[1:], self._left[first[0]]):
                return self._along(closing)
        return None

    def _with_a_future(self, options: list[int], allowed: int) -> list[int] | None:
        left, narrowed = self._left, []
        for each in reversed(options):
            each &= allowed
            narrowed.append(each)
            allowed = left[each]
        # An emptied cell empties all those to its left.
        return narrowed[::-1] if narrowed[-1] else None

    def _along(self, options: list[int]) -> list[int]:
        picks, random, right = self._attempt.problem.choices.picks, self._attempt.rng.random, self._right
        row, allowed = [], -1
        for each in options:
            singles, ends = picks[each & allowed]
            choice = singles[bisect(ends, random())]
            row.append(choice)
            allowed = right[choice]
        return row

    def _restore(self, spans: list[range], held: list[list[int]], keep: int) -> Work[None]:
        while len(held) > keep:
            span = spans[len(held) - 1]
            self._cells[span.start : span.stop] = held.pop()
            yield

    def _undo(self, changed: list[int], before: list[int], spans: list[range], held: list[list[int]]) -> Work[None]:
        yield from self._attempt.wave.undo(changed, before)
        yield from self._restore(spans, held, 0)
