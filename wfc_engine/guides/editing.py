"""A small edit to a finished grid, which changes as few cells as it can."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from ..base.arrays import Bools, Ints
from ..base.errors import Unsatisfiable
from ..grid.grid import Grid
from ..grid.quad_grid import QuadGrid
from ..problem.requirements import Demand, Guide, Kept, Requirement, Zone
from ..problem.rules import Rules
from ..problem.validation import read_candidates, read_guides
from ..solver.solver import solve
from .keeping import keep_guide
from .mass import spread

_REACHES = (0, 1, 2, 4)
"""Cells to each side of the edit that may change, try by try. Above and below it, all may."""

SolvePart = Callable[[list[Requirement], Bools], Ints]
"""Solves the whole grid, though only the cells that are flagged are free."""


def edit(
    rules: Rules, grid: Grid, requirements: Sequence[Requirement], cells: Ints, changed: Bools, solve_part: SolvePart
) -> Ints:
    """`cells`, with the wishes in the cells `changed` met if that can be done nearby.

    Those outrank the wishes that are met already, which outrank keeping a cell as it is.
    """
    guides = read_guides(requirements, rules, grid)
    hard = [each for each in requirements if not isinstance(each, Guide)]
    changed = (changed | _breaking(hard, cells)) & grid.inside
    new = [Guide(each.name, np.where(changed, each.labels, -1), each.meets) for each in guides]
    held = [Guide(each.name, np.where(changed | each.unmet(cells), -1, each.labels), each.meets) for each in guides]
    wishes = [*new, *held, keep_guide(np.where(changed, -1, cells), len(rules)), *guides]
    tries: list[tuple[list[int], int, int, Ints]] = []
    for reach in _REACHES if changed.any() else ():
        free = _around(changed, grid, reach)
        nearby = [_within(each, free) for each in wishes if (each.labels[free] >= 0).any()]
        kept = Kept("the rest of the result", np.where(free, -1, cells))
        try:
            tried = solve_part([*hard, kept, *nearby], free)
        except Unsatisfiable:
            if reach == _REACHES[-1] and not tries:
                raise
            continue
        misses = [int(each.unmet(tried).sum()) for each in (*new, *held)]
        tries.append((misses, int((tried != cells).sum()), reach, tried))
        if not any(misses):
            break
    return min(tries)[-1] if tries else cells


def solve_cropped(
    rules: Rules, grid: Grid, seed: int, requirements: list[Requirement], free: Bools, time_limit: float | None = None
) -> Ints:
    """A `SolvePart` that looks only at the box round the free cells, so its cost does not grow with the grid."""
    if isinstance(grid, QuadGrid):  # it has no boxes
        return solve(rules, grid, seed, requirements, time_limit=time_limit).cells
    box = tuple(_span(free.any(axis=tuple({0, 1, 2} - {axis})), grid.periodic[axis]) for axis in range(3))
    whole = [*read_candidates(requirements, rules, grid), *read_guides(requirements, rules, grid)]
    part = Grid(grid.inside[box].shape, grid.periodic, grid.inside[box], grid.cell)
    cells = next(each.cells for each in reversed(requirements) if isinstance(each, Kept)).copy()
    # With no labels the solver knows of no big tiles, and so lets the box's edge cut those that are kept.
    bare, cropped = rules.changed(labels=None), [_cropped(each, grid, box) for each in whole]
    cells[box] = solve(bare, part, seed, cropped, order="sweep", time_limit=time_limit).cells
    return cells


def _within(guide: Guide, cells: Bools) -> Guide:
    """With only the wishes that occur there."""
    used, labels = np.unique(np.append(guide.labels[cells], -1), return_inverse=True)
    within = np.full(cells.shape, -1)
    within[cells] = labels[:-1] - 1
    return Guide(guide.name, within, guide.likes[used[1:]])


def _around(changed: Bools, grid: Grid, reach: int) -> Bools:
    near = np.broadcast_to(changed.any(axis=2, keepdims=True), grid.shape)
    for _ in range(reach):
        near = spread(near, grid)
    return np.where(grid.inside, near, False)


def _breaking(requirements: Sequence[Requirement], cells: Ints) -> Bools:
    """The cells that are empty, or hold what a demand no longer allows."""
    broken: Bools = cells < 0
    for each in requirements:
        if isinstance(each, Demand):
            broken |= each.flags(cells.shape) & ~each.allowed[cells]
        elif isinstance(each, Kept):
            broken |= (each.cells >= 0) & (each.cells != cells)
    return broken


def _span(flags: Bools, wraps: bool) -> slice:
    """With a cell more at each end, and from an even one, so that hexagons keep their stagger."""
    places = np.flatnonzero(flags)
    return slice(None) if wraps else slice(max(places[0] - 1, 0) // 2 * 2, places[-1] + 2)


def _cropped(requirement: Requirement, grid: Grid, box: tuple[slice, ...]) -> Requirement:
    if isinstance(requirement, Demand):
        return replace(requirement, where=requirement.flags(grid.shape)[box], facing=None)
    if isinstance(requirement, Zone):
        return replace(requirement, where=requirement.where[box])
    if isinstance(requirement, Kept):
        return replace(requirement, cells=requirement.cells[box])
    return replace(requirement, labels=requirement.labels[box])
