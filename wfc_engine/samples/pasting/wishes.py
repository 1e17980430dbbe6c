"""Requirements as a cost for each tile in each cell."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...base.arrays import Floats, Ints
from ...grid.grid import Grid
from ...problem.requirements import Demand, Guide, Requirement, Zone

DEMANDED = 1000.0
"""Marks a broken demand in the table, where an unmet wish costs about 1."""
_ROUND_AN_ANCHOR = 3
_OUTSIDE_THE_SHAPE = 0.5


class Costs(NamedTuple):
    labels: Ints
    """`[x, y, z]`: a row of the table."""
    table: Floats
    """`[label, tile]`"""
    free_share: float
    """The share of the cells that may be solid or not, as the samples have it."""
    solids_by_layer: Floats
    """How many the guides ask for."""


def costs_of(requirements: Sequence[Requirement], grid: Grid, tiles: int, air: int, ground: int) -> Costs:
    """`tiles` counts the hole too."""
    labels, rows = np.zeros(grid.shape, dtype=np.intp), np.zeros((1, tiles))

    def add(numbers: Ints, costs: Floats) -> None:
        """`numbers[x, y, z]` is a row of `costs`, or -1 for none."""
        nonlocal labels, rows
        keys = labels * (len(costs) + 1) + numbers + 1
        used = np.flatnonzero(np.bincount(keys.ravel()))
        own, further = np.divmod(used, len(costs) + 1)
        labels, rows = (
            used.searchsorted(keys),
            rows[own] + np.pad(costs, ((1, 0), (0, tiles - costs.shape[1])))[further],
        )

    above, rank = np.arange(grid.shape[2]) >= ground, 0
    for each in requirements:
        if isinstance(each, Demand):
            add((each.flags(grid.shape) & grid.inside) - 1, DEMANDED * ~each.allowed[None])
            if isinstance(each.where, tuple) and not each.allowed[air]:
                # One cell is too small a mark to build towards, so a tower up to it is wished for.
                tower = np.full(grid.shape, -1)
                x, y = (slice(max(at - _ROUND_AN_ANCHOR, 0), at + _ROUND_AN_ANCHOR + 1) for at in each.where[:2])
                tower[x, y, : each.where[2] + 1] = 0
                add(tower, (1.0 * ~each.allowed + (np.arange(tiles - 1) == air))[None])
        elif isinstance(each, Zone) and each.factors.any():
            add(
                (each.where & grid.inside) - 1,
                np.where(each.factors > 0, 0.3 * (1 - each.factors / each.factors.max()), DEMANDED)[None],
            )
        elif isinstance(each, Guide):
            best, rank = each.likes.max(axis=1, keepdims=True), rank + 1
            add(each.labels, (best - each.likes) / np.where(best > 0, best, 1) * 2 / rank)
    add((~grid.inside & above) - 1, _OUTSIDE_THE_SHAPE * (np.arange(tiles) != air)[None])
    solid = np.delete(rows[:, :-1], air, axis=1).min(axis=1, initial=np.inf)
    filled, emptied = ((test[labels] & grid.inside) for test in (solid < rows[:, air], solid > rows[:, air]))
    free = 1 - np.count_nonzero((filled | emptied) & above) / max(np.count_nonzero(grid.inside & above), 1)
    rows = np.vstack([np.zeros(tiles), rows])
    return Costs(labels + 1, rows, free, (filled & above).sum(axis=(0, 1)))
