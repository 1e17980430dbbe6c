"""Keeps as much of a grid as a changed demand leaves standing."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from ..base.arrays import Cell, Ints
from ..base.work import finish
from ..explain.clash import try_out
from ..grid.grid import Grid
from ..problem.requirements import Kept, Requirement
from ..problem.rules import Rules
from ..problem.validation import read_candidates
from ..search.setup.prepare import prepare
from ..search.wave import CONSISTENT

_MOST_CELLS_TO_SEARCH = 4096


def keep_what_fits(
    problem_with: Callable[[Sequence[Requirement]], tuple[Rules, Grid, list[Requirement]]],
    grid: Grid,
    cells: Ints,
    changed: Sequence[Cell],
) -> Ints:
    """`cells`, with -1 in the smallest boxes round `changed` that leave an answer.

    `problem_with` gives what the solver would get, with some further requirements.
    """
    kept, radius = np.where(grid.inside, cells, -1), 0
    while radius < 2 * max(grid.shape):
        for cell in changed:
            axes = zip(cell, grid.shape, grid.periodic, strict=True)
            spans = (np.arange(at - radius, at + radius + 1) for at in cell)
            box = [span % n if wraps else span.clip(0, n - 1) for span, (_, n, wraps) in zip(spans, axes, strict=True)]
            kept[np.ix_(*box)] = -1
        if (kept < 0).all():
            break
        rules, solved_on, requirements = problem_with([Kept("", kept)])
        problem = finish(prepare(rules, solved_on, read_candidates(requirements, rules, solved_on), merge=True))
        too_large = grid.cell_count > _MOST_CELLS_TO_SEARCH
        if problem.emptied == CONSISTENT and (too_large or finish(try_out(problem)).cells is not None):
            return kept
        radius += 1 + radius // 2
    return np.full(grid.shape, -1)
