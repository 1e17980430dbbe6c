"""A fast path for flat grids: whole rows are chosen with a short look ahead, and many are propagated at once.

A row is a chain of columns. One pass from its far end leaves each column only what the rest of the row can follow, and
one pass back chooses. The look ahead starts at nothing, and grows while rows run into dead ends.
"""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from operator import and_, itemgetter

from ...base.work import Work
from ..attempt import Attempt
from ..orders.slabs import Slab, Slabs
from ..setup.prepare import Problem
from ..wave import CONSISTENT
from .columns import LEFT, NEAREST, ONWARD, PACKED, RIGHT, Column, Columns, columns_of

_SIGHTS = (0, 1, 2, 3, 5, 8)
_CELLS_AT_ONCE = 1 << 16
_RETREATS = 4
"""How often in a row a dead end is answered by choosing the last rows again."""
_CELLS_TO_REPAY_A_DEAD_END = 3
"""As a multiple of those that it wasted."""
_STEPS_BACK = 24
_CREDIT_PER_LEVEL = 256
"""A longer look costs more, so each is put off for longer than the last."""
_FAILURES_BEFORE_CARE = 3


def suits_whole_rows(problem: Problem) -> bool:
    grid = problem.layout.grid
    flat = problem.layout.faces == [0, 1, 2, 3] and grid.cell == "square"
    return flat and max(grid.shape) <= 4 * problem.start.stint  # a row is chosen without a pause


class WholeRows:
    def __init__(self, attempt: Attempt, cells: list[int], slabs: Slabs) -> None:
        self._attempt, self._cells, self._slabs = attempt, cells, slabs
        self._layout = attempt.problem.layout
        self._level = self._credit = 0

    def fill(self) -> Work[None]:
        for whole in self._slabs.all:
            slab, stuck = whole, 0
            while slab.rows:
                wanted = min(len(slab.rows), _CELLS_AT_ONCE // len(slab.span))
                done = yield from self._decide_many(slab.first(wanted))
                slab, stuck = slab.after(done), 0 if done else stuck + 1
                if done < wanted and self._level + 1 < len(_SIGHTS) and stuck < _FAILURES_BEFORE_CARE:
                    self._level, self._credit = self._level + 1, 0
                elif done < wanted:
                    yield from self._attempt.follow(self._slabs.stages(slab.first(1 + stuck)))
                    slab = slab.after(1 + stuck)

    def _decide_many(self, slab: Slab) -> Work[int]:
        """How many of the rows were decided, and then propagated in full."""
        chosen, retreat = (yield from self._choose_rows(slab)), 1
        cells = self._cells
        while chosen:
            lines = [self._line(slab, row) for row in slab.rows[: len(chosen)]]
            held = [cells[_as_slice(line)] for line in lines]
            for line, row in zip(lines, chosen, strict=True):
                cells[_as_slice(line)] = row
            ends = (slot for line in lines[1:-1] for slot in (line[0], line[-1]))
            changed = [slot for slot in chain(lines[0], lines[-1], ends) if cells[slot]]
            before = [cells[slot] for slot in changed]
            undo = partial(self._undo, changed, before, lines, held)
            if (yield from self._attempt.wave.propagate(changed, before)) == CONSISTENT:
                yield from self._attempt.accept(filter(cells.__getitem__, chain(*lines)), undo)
                break
            yield from undo()
            del chosen[-retreat:]
            retreat *= 2
        return len(chosen)

    def _choose_rows(self, slab: Slab) -> Work[list[list[int]]]:
        """Rows that fit each other and the wave, which is left as it is. They may be too few."""
        sight, step = _SIGHTS[self._level], slab.rows.step
        columns = columns_of(self._attempt.problem, (1 - slab.axis) + 2 * (step < 0), sight)
        read = partial(self._read, slab, *(margins := self._margins(slab, sight)))
        body = slice(len(margins[0]), len(margins[0]) + len(slab.span))
        first = (map(at.__getitem__, read(slab.rows[0] + depth * step)) for depth, at in enumerate(columns.placed))
        bases: list[list[int]] = [list(map(sum, zip(*first, strict=True)))]
        chosen: list[list[int]] = []
        furthest = retreats = 0
        while True:
            # Rows that all ran the same way would leave a diagonal grain.
            if self._slabs.grown and self._attempt.rng.random() < 0.5:
                mirrored = slice(len(margins[1]), len(margins[1]) + len(slab.span))
                row = self._choose_row(columns, bases[-1][::-1], mirrored, RIGHT, LEFT)[::-1]
            else:
                row = self._choose_row(columns, bases[-1], body, LEFT, RIGHT)
            if row:
                chosen.append(list(map(itemgetter(NEAREST), row[body])))
                if len(chosen) == len(slab.rows):
                    return chosen
                if len(chosen) > furthest:
                    furthest, retreats, self._credit = len(chosen), 0, self._credit + len(row)
                coming = map(columns.furthest.__getitem__, read(slab.rows[len(chosen)] + sight * step))
                bases.append(list(map(and_, map(itemgetter(ONWARD), row), coming)))
            else:
                retreats += 1
                self._credit -= _CELLS_TO_REPAY_A_DEAD_END * retreats * len(slab.span)
                keep = max(furthest - retreats, 0)
                del chosen[keep:], bases[keep + 1 :]
                if retreats > _RETREATS or self._credit < -_CREDIT_PER_LEVEL * self._level:
                    return chosen
            yield

    def _choose_row(self, columns: Columns, bases: list[int], body: slice, back: int, on: int) -> list[Column]:
        """Empty at a dead end. Columns outside the `body` are only narrowed. `back` and `on` are LEFT and RIGHT."""
        closed, draws, random = columns.closed, columns.draws, self._attempt.rng.random
        possible, allowed = [], -1
        for base in reversed(bases):
            column = closed[base & allowed]
            allowed = column[back]
            possible.append(column[PACKED])
        if not allowed:  # an emptied column empties all those before it
            return []
        possible.reverse()
        row: list[Column] = []
        allowed = -1
        for packed in possible[: body.start]:
            row.append(closed[packed & allowed])
            allowed = row[-1][on]
        left_to_try: dict[int, int] = {}
        waiting: Iterator[int] = islice(possible, body.start, body.stop)
        furthest = steps = 0
        while True:
            for packed in waiting:
                rest, singles, ends = draws[packed & allowed]
                column = closed[rest | singles[bisect(ends, random())]]
                if not (allowed := column[on]):
                    break
                row.append(column)
            else:
                for packed in possible[body.stop :]:
                    row.append(closed[packed & allowed])
                    allowed = row[-1][on]
                if allowed:
                    return row
                del row[body.stop :]
            at = len(row) - 1
            furthest, steps = max(furthest, at), 0 if at > furthest else steps + 1
            if at < body.start or steps > _STEPS_BACK:
                return []
            left_to_try = {place: packed for place, packed in left_to_try.items() if at - _STEPS_BACK < place <= at}
            failed = row.pop()
            left_to_try[at] = left_to_try.get(at, possible[at]) & ~failed[NEAREST] if failed[NEAREST] else 0
            waiting = chain([left_to_try[at]], islice(possible, at + 1, body.stop))
            allowed = row[-1][on] if row else -1

    def _line(self, slab: Slab, row: int) -> range:
        start, stride = row * self._layout.strides[slab.axis], self._layout.strides[1 - slab.axis]
        return range(start + slab.span.start * stride, start + slab.span.stop * stride, stride)

    def _margins(self, slab: Slab, sight: int) -> tuple[list[int], list[int]]:
        """How far from a row's start the cells lie that continue it at either end."""
        grid, across, span = self._layout.grid, 1 - slab.axis, slab.span
        length, stride = grid.shape[across], self._layout.strides[across]
        before, after = (
            [at % length * stride for at in places if grid.periodic[across] or 0 <= at < length]
            for places in (range(span.start - sight, span.start), range(span.stop, span.stop + sight))
        )
        return before, after

    def _read(self, slab: Slab, before: list[int], after: list[int], row: int) -> list[int]:
        grid, cells = self._layout.grid, self._cells
        if not (0 <= row < grid.shape[slab.axis] or grid.periodic[slab.axis]):
            return [0] * (len(before) + len(slab.span) + len(after))
        row %= grid.shape[slab.axis]
        start, body = row * self._layout.strides[slab.axis], cells[_as_slice(self._line(slab, row))]
        return [cells[start + at] for at in before] + body + [cells[start + at] for at in after]

    def _undo(self, changed: list[int], before: list[int], lines: list[range], held: list[list[int]]) -> Work[None]:
        yield from self._attempt.wave.undo(changed, before)
        for line, options in zip(lines, held, strict=True):
            self._cells[_as_slice(line)] = options


def _as_slice(line: range) -> slice:
    return slice(line.start, line.stop, line.step)
