"""Finds out how loose the rules are.

The answer depends on the rules alone, never on the size of the grid or the seed, so a tile set has one look.
"""

from __future__ import annotations

from bisect import bisect
from random import Random

from ...base.work import Work
from ...grid.grid import Grid
from ..setup.layout import Layout
from ..setup.prepare import Looseness, Problem
from ..wave import CONSISTENT, make_wave

SHORT_REACH = 12
"""Up to here, cells that are chosen together can be kept out of each other's reach."""
_LONGEST_REACH = 64
_MOST_SAMPLES = 12
_MOST_SETS = 600


def measured(problem: Problem) -> Work[Looseness]:
    """Once for all the searches that share the problem's rules."""
    looseness = problem.looseness
    if not looseness.known:
        reach = yield from reach_of_a_choice(problem)
        looseness.scatters = reach is not None and (yield from _scatters(problem, reach))
        looseness.reach, looseness.known = reach, True
    return looseness


def reach_of_a_choice(problem: Problem) -> Work[int | None]:
    """How many cells away a choice is still felt; None if that is far."""
    by_face, singles = problem.support.by_face, problem.choices.singles
    reach = 0
    for face in range(len(problem.layout.faces)):
        anything = problem.choices.everything
        for _ in range(_LONGEST_REACH):
            anything, previous = by_face(anything)[face], anything
            if anything == previous:
                break
            yield
        for options in singles[:: 1 + len(singles) // _MOST_SAMPLES]:
            steps = 0
            while (options := by_face(options)[face]) and options & anything != anything:
                steps += 1
                if steps > _LONGEST_REACH:
                    return None
                yield
            reach = max(reach, steps)
            yield
    return reach


def _scatters(problem: Problem, reach: int) -> Work[bool]:
    """Whether a small free patch can be filled in a random order without one contradiction.

    Rules that lead to many different sets of options, or to chains of forced cells, are not loose, even if a small
    patch gets away with it.
    """
    grid, picks = problem.layout.grid, problem.choices.picks
    moves = [length > 1 or wraps for length, wraps in zip(grid.shape, grid.periodic, strict=True)]
    side = 6 if all(moves) else 12
    layout = Layout(Grid([side if free else 1 for free in moves], False if all(moves) else moves, cell=grid.cell))
    wave = yield from make_wave(layout, problem.choices, problem.support)
    cells = wave.cells = [0] * layout.size
    slots = [slot for row in layout.rows() for slot in row]
    for slot in slots:
        cells[slot] = problem.choices.by_domain[1]
    random = Random(0).random
    outcome = yield from wave.propagate(slots.copy(), [])
    seen, few = set[int](), min(64 + max(4, reach // 2) * len(problem.choices), _MOST_SETS)
    for slot in sorted(slots, key=lambda _: random()):
        if outcome != CONSISTENT or len(seen) > few:
            return False
        if cells[slot].bit_count() > 1:
            singles, ends = picks[cells[slot]]
            cells[slot] = singles[bisect(ends, random())]
            changed, before = [slot], list[int]()
            outcome = yield from wave.propagate(changed, before)
            seen.update(before)
            if len(changed) > 2 * reach + 3 and layout.distance(slot, changed[-1]) > 2 * reach + 1:
                return False
            yield
    return outcome == CONSISTENT
