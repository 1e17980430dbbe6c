"""Demands that keep big tiles whole. The table ties a tile's parts together, but knows nothing of where cells end."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from ..base.arrays import Bools
from ..grid.grid import Grid
from ..grid.quad_grid import QuadGrid
from .big_tiles import Parts, stepped
from .requirements import Demand, Guide, Kept, Requirement
from .rules import Rules

_EDGE = "the grid's edge (which may cut no big tile)"
_WEIGHTLESS = "a weight of 0 (which lets a tile in only where it is asked for)"


def with_whole_tiles(rules: Rules, grid: Grid, requirements: Sequence[Requirement]) -> list[Requirement]:
    if rules.parts is None:
        return list(requirements)
    return [*requirements, *edge_demands(rules.parts, grid), *_weightless(rules, rules.parts, grid, requirements)]


def edge_demands(parts: Parts, grid: Grid) -> Iterator[Demand]:
    # Round a wrapping axis there is no edge, but a tile that is too long would run into itself.
    short_enough = (parts.box <= grid.room).all(axis=1)
    if not short_enough.all():
        yield Demand(_EDGE, grid.inside, short_enough, asks=False)
    for face in grid.cell_shape.faces:
        goes_on = parts.goes_on(grid.cell_shape.step(face)) & short_enough
        if goes_on.any():
            yield Demand(_EDGE, grid.exposed(face), ~goes_on, asks=False)


def _weightless(rules: Rules, parts: Parts, grid: Grid, requirements: Sequence[Requirement]) -> Iterator[Demand]:
    """To ask for one part of a big tile of weight 0 is to ask for the others, in the cells where they would be."""
    weightless = rules.weights == 0
    if not (weightless & (parts.box.prod(axis=1) > 1)).any():
        return
    # No demand can let a variant in without shutting others out. So all are let in, and then banned where unasked.
    yield Demand(_WEIGHTLESS, grid.inside, np.ones(len(rules), dtype=np.bool_))
    unasked = np.zeros(len(rules), dtype=np.bool_)
    for lead in np.unique(parts.lead[weightless]).tolist():
        siblings, steps = parts.siblings(lead)
        wanted = np.zeros(grid.shape, dtype=np.bool_)
        for part, step in zip(siblings.tolist(), steps, strict=True):
            if isinstance(grid, QuadGrid):  # which way the step leads depends on the way there
                for face, _, _ in np.argwhere(_asked(part, rules, grid, requirements)).tolist():
                    wanted[grid.faces_near(face, int(np.abs(step[:2]).sum()))[-1]] = True
                continue
            reached, exists = stepped(grid, np.argwhere(_asked(part, rules, grid, requirements)), -step)
            wanted[tuple(reached[exists].T)] = True
        if wanted.any():
            yield Demand(_WEIGHTLESS, ~wanted, np.arange(len(rules)) != lead, asks=False)
        else:
            unasked[siblings] = True
    yield Demand(_WEIGHTLESS, grid.inside, ~unasked, asks=False)


def _asked(variant: int, rules: Rules, grid: Grid, requirements: Sequence[Requirement]) -> Bools:
    asked = np.zeros(grid.shape, dtype=np.bool_)
    for each in requirements:
        if isinstance(each, Kept):
            asked |= each.cells == variant
        elif isinstance(each, Guide):
            asked |= np.append(each.invites(rules.weights)[:, variant], False)[each.labels]
        elif isinstance(each, Demand) and each.asks and each.allowed[variant]:
            asked |= each.flags(grid.shape)
    return asked
