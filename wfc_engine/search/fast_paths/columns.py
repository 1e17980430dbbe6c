"""A cell and the few ahead of it, packed into one int, so that propagating through them all is one look-up."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from ...base.work import Memo
from ..setup.prepare import Problem

Column = tuple[int, int, int, int, int]
"""Arc consistent within itself, or all 0. A plain tuple, since it is made so often."""
PACKED, NEAREST, LEFT, RIGHT, ONWARD = range(5)
"""Its cells; the options of the one to decide; what it allows before and after it in the row, and in the next row."""


def columns_of(problem: Problem, ahead: int, sight: int) -> Columns:
    if (ahead, sight) not in problem.columns:
        first = next(iter(problem.columns.values()), None)
        made = Columns(problem, first.supports if first else _supports_of(problem), ahead, sight)
        problem.columns[ahead, sight] = made
        problem.support.memos += [made.supports, made.closed, made.draws, made.furthest, *made.placed]
    columns: Columns = problem.columns[ahead, sight]
    return columns


def _supports_of(problem: Problem) -> Memo[tuple[int, ...]]:
    """What a set allows across each side. One more bit stands for a cell that is not there, which fits anything."""
    absent, everything, wide = 1 << len(problem.choices), problem.choices.everything, problem.support.wide
    _, east, south, west = problem.support.shifts

    def supports(options: int) -> tuple[int, ...]:
        if options == absent:
            return (2 * absent - 1,) * 4
        joined = wide[options]
        return (
            joined & everything | absent,
            joined >> east & everything | absent,
            joined >> south & everything | absent,
            joined >> west | absent,
        )

    return Memo(supports, problem.choices.memo_limit)


class Columns:
    """For a sweep across the side `ahead`, that looks `sight` rows further than the one that it decides."""

    def __init__(self, problem: Problem, supports: Memo[tuple[int, ...]], ahead: int, sight: int) -> None:
        self.supports = supports
        width, picks = len(problem.choices) + 1, problem.choices.picks
        absent, everything, top, levels = 1 << width - 1, (1 << width) - 1, sight * width, range(sight + 1)
        behind, left, right = ahead ^ 2, 3 - ahead % 2, 1 - ahead % 2

        def close(packed: int) -> Column:
            cells, allowed = [], everything
            for _ in levels:
                if not (options := packed & allowed):
                    return 0, 0, 0, 0, 0
                cells.append(options)
                packed, allowed = packed >> width, supports[options][ahead]
            beyond, allowed, packed, lefts, rights = allowed, -1, 0, 0, 0
            for unchecked in reversed(cells):
                sides = supports[options := unchecked & allowed]
                allowed, packed = sides[behind], packed << width | options
                lefts, rights = lefts << width | sides[left], rights << width | sides[right]
            return packed, 0 if options == absent else options, lefts, rights, packed >> width | beyond << top

        def draws(packed: int) -> tuple[int, Sequence[int], Sequence[float]]:
            packed, nearest, _, _, _ = closed[packed]
            return (packed ^ nearest, *picks[nearest]) if nearest & (nearest - 1) else (packed, (0,), ())

        def place(depth: int, options: int) -> int:
            return (options or absent) << depth * width

        limit = problem.choices.memo_limit // (2 + sight)
        closed = self.closed = Memo(close, limit)
        self.draws = Memo(draws, limit)
        """From a column to the rest of it, and the table from which its nearest cell is drawn."""
        self.placed = [Memo(partial(place, depth), limit) for depth in levels]
        """For each depth, a cell's options at their place in a column."""
        self.furthest = Memo(lambda options: place(sight, options) | (1 << top) - 1, limit)
        """From the options of a cell that comes into sight to what they leave of its column."""
