"""Solves one block of a world again, while its rim is held.

Nothing here may depend on the clock or on what was solved before. So effort is a count, and blocks share only memos.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, partial

import numpy as np

from ..base.arrays import Bools, Ints
from ..base.work import finish, paused_collector
from ..constraints.constraint import Constraint
from ..constraints.search.board_view import Output
from ..constraints.search.constraint_set import ConstraintSet
from ..constraints.search.strategy import ConstrainedSearch, Refuted
from ..grid.grid import Grid
from ..problem.requirements import Guide, Requirement
from ..problem.rules import Rules
from ..problem.uncut import with_whole_tiles
from ..search.numpy_wave import OUTSIDE, PackedCells, SetTable, TooManySets
from ..search.recovery.undo_and_repair import Proved
from ..search.rng import Rng
from ..search.setup.prepare import Problem, prepare
from ..search.snapshot import decided_variants
from ..search.strategy import Search
from ..search.wave import CONSISTENT, Cells
from ..search.wishes.guided_search import GuidedSearch
from ..solver.wishes import invitations, rounds_of, told_apart

_LEAST_BACKTRACKS = 60
_CELLS_PER_BACKTRACK = 64
_MOST_REMEMBERED = 600_000
_RESTARTS_WITH_GUIDES = 4
"""A guided search starts again each time that it gives up some wishes."""


class Blocks:
    """All on one grid. Its sides are no border: a big tile may run on past them."""

    def __init__(
        self,
        rules: Rules,
        grid: Grid,
        layers: Sequence[Requirement],
        constraints: Sequence[Constraint],
        wishes: Sequence[Guide] = (),
        order: str = "auto",
    ) -> None:
        """`wishes` like what the guides of any block do."""
        self._rules, self.grid, self._layers, self._constraints = told_apart(rules, wishes), grid, layers, constraints
        self._order, self.backtracks = order, 0
        self.most_backtracks = _LEAST_BACKTRACKS + grid.cell_count // _CELLS_PER_BACKTRACK
        """For each block."""

    def solve(
        self, seed: int, old: Ints | None = None, free: Bools | None = None, guides: Sequence[Guide] = ()
    ) -> Ints | None:
        """The cells, of which those outside `free[x, y, z]` are as in `old`. None if that is too hard."""
        invited, rng, enforcers = invitations(self._rules, guides), Rng(seed), None
        wishers = [partial(rounds_of, guide) for guide in guides]
        if self._constraints:
            enforcers = ConstraintSet(self._constraints, Output.plain(self._rules, self.grid))
            enforcers.board.is_window = not self.grid.periodic[0]
            rules = enforcers.inviting(self._rules)
            problem = finish(enforcers.prepare(rules, self.grid, self._given(rules, guides), True, invited))
        elif invited:
            problem = finish(prepare(self._rules, self.grid, self._given(self._rules, guides), True, invited))
        else:
            problem = self.problem
        with paused_collector(self.grid.cell_count):
            held = problem if old is None or free is None else _holding(problem, old, free)
            if held is None:
                return None
            search: Search = GuidedSearch(self._order, rng, guides=wishers)
            if enforcers:
                enforcers.problem, search = held, ConstrainedSearch(enforcers, self._order, rng, guides=wishers)
            solved = self._run(search, held, _RESTARTS_WITH_GUIDES if guides or enforcers else 0)
        self.backtracks += search.history.backtracks
        if sum(map(len, problem.support.memos)) > _MOST_REMEMBERED:
            problem.support.forget()
        if solved is None:
            return None
        cells = finish(decided_variants(held, solved, rng))
        return cells if old is None or free is None else np.where(free, cells, old)

    @cached_property
    def problem(self) -> Problem:
        return finish(prepare(self._rules, self.grid, self._given(self._rules, ()), True))

    def _given(self, rules: Rules, guides: Sequence[Guide]) -> list[Requirement]:
        unbounded = Grid(self.grid.shape, (True, True, False), cell=self.grid.cell)
        given = with_whole_tiles(rules, unbounded, [*self._layers, *guides])
        return [each for each in given if not isinstance(each, Guide)]

    def _run(self, search: Search, problem: Problem, restarts: int) -> Cells | None:
        history, most = search.history, self.most_backtracks

        def tired() -> bool:
            return history.restarts > restarts or history.backtracks > most * (1 + restarts)

        work = search.run(problem)
        try:
            while not tired():
                next(work)
        except StopIteration as end:
            # Where the search pauses depends on what is remembered, so only the last count may decide.
            return None if tired() else end.value
        except (Proved, Refuted):
            pass
        return None


@lru_cache(maxsize=32)
def _rim_of(grid: Grid, flags: bytes) -> Bools:
    """The held cells beside the free ones. Nearly all blocks have the same."""
    free = np.frombuffer(flags, np.bool_).reshape(grid.shape)
    return np.asarray(np.any([grid.across(free, side, False) for side in range(grid.cell_shape.sides)], 0) & ~free)


def _holding(problem: Problem, old: Ints, free: Bools) -> Problem | None:
    """With the cells outside `free` decided as in `old`."""
    layout, choices, start = problem.layout, problem.choices, problem.start.cells
    if problem.emptied != CONSISTENT:
        return None
    places = layout.view(np.arange(layout.size))
    slots, (variants, which) = places[~free], np.unique(old[~free], return_inverse=True)
    singles = [choices.singles[choice] for choice in choices.choice_of(variants).tolist()]
    rim = places[_rim_of(layout.grid, free.tobytes())]
    cells: Cells
    if isinstance(start, PackedCells) and problem.looseness.scatters:
        # A table of its own, since one that has filled up makes the search take another way.
        table = SetTable(choices, problem.support)
        used, back = np.unique(start.numbers, return_inverse=True)
        numbers = np.array([table.number(start.set_table.sets[each]) for each in used.tolist()], np.int32)[back]
        numbers[slots] = np.array([*map(table.number, singles), OUTSIDE])[which]
        cells = PackedCells(layout, table, numbers)
        try:
            table.require_room()
            consistent = finish(cells.propagate(rim)) == CONSISTENT
            return replace(problem, start=problem.start.over(cells)) if consistent else None
        except TooManySets:
            pass
    cells = finish(start.unpack()) if isinstance(start, PackedCells) else list(start)  # type: ignore[call-overload]
    for slot, number in zip(slots.tolist(), which.tolist(), strict=True):
        cells[slot] = singles[number]
    wave = problem.start.over(cells)
    return replace(problem, start=wave) if finish(wave.propagate(rim.tolist(), [])) == CONSISTENT else None
