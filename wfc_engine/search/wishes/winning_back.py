"""Wishes are withdrawn by the box, the innocent with the guilty. On the finished grid, each gets a second chance."""

from __future__ import annotations

from bisect import bisect
from itertools import count

from ...base.work import Work
from ..recovery.backtrack import depth_first
from ..recovery.patch import Patch
from ..rng import Rng
from ..wave import CONSISTENT, Wave
from .imposing import WishedProblem, Wishes

_RINGS = 3
_CONTRADICTIONS = 8
_MOST_TRIES = 200
"""Past so many, the wishes were withdrawn for good reason."""


def win_back(wished: WishedProblem, cells: list[int], rng: Rng) -> Work[None]:
    """Solves a small patch again round each withdrawn wish that is unmet. No wish that is met is lost by it."""
    wave, tries = wished.plain.start.over(cells), count()
    for withdrawn in wished.withdrawn:
        for slot, choices in withdrawn.items():
            if not cells[slot] & choices and next(tries) < _MOST_TRIES:
                yield from _try_wish(wished, wave, slot, choices, rng)


def _try_wish(wished: WishedProblem, wave: Wave, slot: int, choices: int, rng: Rng) -> Work[None]:
    problem, cells = wished.plain, wave.cells
    patch = Patch(problem, wave)
    yield from patch.take_in(problem.with_symmetric([slot]))
    for _ in range(_RINGS):
        yield from patch.take_in(patch.rim)
        wanted: Wishes = {each: problem.start.cells[each] for each in patch.before}
        wanted[slot] &= choices
        for wishes in (*wished.standing, *wished.withdrawn):
            wanted |= {each: wanted[each] & wishes[each] for each in wanted if wishes.get(each, 0) & cells[each]}
        if not wanted[slot]:
            return
        if (yield from patch.open(wanted)) and (yield from _fill(wished, wave, patch, rng)):
            return
        patch.restore()


def _fill(wished: WishedProblem, wave: Wave, patch: Patch, rng: Rng) -> Work[bool | None]:
    def pick(slot: int, options: int) -> int:
        singles, ends = wished.plain.choices.picks[options]
        return options & patch.before[slot] or singles[bisect(ends, rng.random())]

    def propagate(changed: list[int], before: list[int]) -> Work[bool]:
        return (yield from wave.propagate(changed, before)) == CONSISTENT

    contradictions = count(1)
    return depth_first(wave, list(patch.before)[::-1], pick, propagate, lambda: next(contradictions) < _CONTRADICTIONS)
