"""Weights with which each tile comes out about as often as the example has it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from ...base.arrays import tally
from ...base.errors import GaveUp
from ...grid.grid import Grid
from ...problem.requirements import Requirement
from ...solver.solver import Solver
from ...tiles.tileset import TileSet

_TRIALS = 20
_GAIN = 0.4
"""How far a tile's shortfall in one trial corrects its weight. At half this, a kit of 90 tiles did not settle."""
_RARE_BONUS = 0.007
"""Of the example's cells, added to each tile's count. Without it, a tile seen once is often missing."""
_FURTHEST = 30
"""The most by which a weight may end up above or below the tile's count."""
_PATIENCE = 5.0
"""Seconds for one trial. Tiles that take longer keep the weights found so far."""


def fit_weights(
    kit: TileSet, counts: Mapping[str, float], grid: Grid, borders: Sequence[Requirement]
) -> dict[str, float]:
    """`counts` has one tile of each family. Counts make poor weights, since a tile that few others fit is struck out
    before it can be drawn; so a few grids are solved, and each corrects them. The typical weight is 1.
    """
    families = {kit.rotation.family(tile): number for number, tile in enumerate(counts)}
    owners = np.array([families.get(kit.rotation.family(pose.tile), len(counts)) for pose in kit.poses])
    variants, sizes = np.bincount(owners)[owners], np.array([np.prod(kit.spans[tile]) for tile in counts])
    wanted = np.array(list(counts.values()), dtype=np.float64)
    weights, expected = wanted.copy(), (wanted + _RARE_BONUS * wanted.sum()) * sizes
    expected *= grid.cell_count / expected.sum()
    tried = [weights]
    for trial in range(_TRIALS):
        rules = kit.rules.changed(weights=np.append(weights, 0)[owners] / variants)
        try:
            cells = Solver(rules, grid, trial, borders, time_limit=_PATIENCE).run().cells
        except GaveUp:
            break
        found = np.bincount(owners, tally(cells, len(owners)))[: len(counts)]
        shortfall = ((expected - found) / (expected + 1)).clip(-1, None)
        tried.append(weights := (weights * np.exp(_GAIN * shortfall)).clip(wanted / _FURTHEST, wanted * _FURTHEST))
    weights = np.exp(np.log(tried[len(tried) // 2 :]).mean(axis=0))  # one grid is too small to go by
    return {tile: float(f"{weight:.2g}") for tile, weight in zip(counts, weights / np.median(weights), strict=True)}
