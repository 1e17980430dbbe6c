"""Finds a smallest set of anchors and borders that cannot all hold."""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import combinations

from ..base.arrays import Ints
from ..base.work import Work
from ..grid.grid import Grid
from ..problem.requirements import Requirement
from ..problem.rules import Rules
from ..search.recovery.undo_and_repair import Conflict, Proved
from ..search.rng import Rng
from ..search.setup.prepare import Problem, prepare
from ..search.snapshot import decided_variants
from ..search.strategy import Search
from ..search.wave import CONSISTENT

_MOST_BACKTRACKS = 2000
_MOST_SUBSETS = 128


@dataclass
class Trial:
    """With neither a conflict nor cells, the trial was cut short."""

    problem: Problem
    conflict: Conflict | None = None
    cells: Ints | None = None


def try_out(problem: Problem) -> Work[Trial]:
    """A solve with a bounded effort."""
    rng = Rng(0)
    searching = Search("sweep", rng)
    try:
        for _ in searching.run(problem):
            if searching.history.backtracks > _MOST_BACKTRACKS:
                return Trial(problem)
            yield
    except Proved as proof:
        return Trial(problem, proof.conflict)
    assert searching.journal.cells is not None
    return Trial(problem, cells=(yield from decided_variants(problem, searching.journal.cells, rng)))


class ClashFinder:
    def __init__(self, rules: Rules, grid: Grid, requirements: list[Requirement], search: bool) -> None:
        """Without `search`, a set counts as a clash only if propagation it empties a cell."""
        self._rules, self._grid, self._all, self._search = rules, grid, requirements, search

    def smallest(self) -> Work[tuple[list[Requirement], Trial]]:
        """Nothing can be left out of the set. Smaller ones are looked for too, while they are few enough to try."""
        clash = [] if (yield from self._fails([])) else (yield from self._needed([], self._all))
        for size in range(1, len(clash)):
            if math.comb(len(self._all), size) > _MOST_SUBSETS:
                break
            for subset in map(list, combinations(self._all, size)):
                if (trial := (yield from self._try(subset))).conflict:
                    return subset, trial
        return list(filter(set(clash).__contains__, self._all)), (yield from self._try(clash))

    def _needed(self, given: list[Requirement], suspects: list[Requirement]) -> Work[list[Requirement]]:
        """The suspects without which `given` would hold, found by halving."""
        if len(suspects) <= 1:
            return suspects
        first, second = suspects[: len(suspects) // 2], suspects[len(suspects) // 2 :]
        from_second = (
            [] if (yield from self._fails(given + first)) else (yield from self._needed(given + first, second))
        )
        if from_second and (yield from self._fails(given + from_second)):
            return from_second
        return (yield from self._needed(given + from_second, first)) + from_second

    def _fails(self, kept: list[Requirement]) -> Work[bool]:
        return (yield from self._try(kept)).conflict is not None

    def _try(self, kept: list[Requirement]) -> Work[Trial]:
        binding = set(kept)
        lifted = [each for each in self._all if each not in binding]
        problem = yield from prepare(self._rules, self._grid, kept, merge=True, lifted=lifted)
        return (yield from try_out(problem)) if self._search or problem.emptied != CONSISTENT else Trial(problem)
