"""The background that a world starts from: a small answer that wraps, and so tiles the plane."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..base.arrays import Ints
from ..base.errors import GaveUp, Unsatisfiable, listing
from ..explain.check import check
from ..grid.grid import Grid
from ..problem.rules import Rules
from .asks import Asks
from .blocks import Blocks

_PERIODS = (22, 14, 12, 10, 16, 18, 6, 4, 2)
"""A long one looks natural. All are even, for hexagons, and every period up to 12 divides one of them."""
_TRIES = 3
_PATCH = 12


def find_background(rules: Rules, cell: str, asks: Asks, seed: int) -> Ints:
    constraints = asks.constraints
    # A constraint must not reach round a period to where it began.
    periods = [period for period in _PERIODS if period > 2 * asks.reach or asks.reach == 1]
    periods = periods or [2 * asks.reach + more for more in (2, 4, 6)]
    for tries in range(_TRIES):
        for period in periods:
            grid = Grid((period, period, asks.height), (True, True, False), cell=cell)
            if (cells := Blocks(rules, grid, asks.layers(grid), constraints).solve(seed + tries)) is not None:
                return cells
    patch = Grid((_PATCH, _PATCH, asks.height), cell=cell)
    findings = check(rules, patch, asks.layers(patch))
    if rules.parts is None and (proofs := [each for each in findings if each.kind == "unsatisfiable"]):
        summary = f"These tiles cannot fill an endless plane: not even {_PATCH} x {_PATCH} cells have an answer."
        raise Unsatisfiable(summary, proofs)
    mend = f"Loosen {listing(constraints, last='or')}, or add" if constraints else "Add"
    raise GaveUp(
        f"A world starts from a background that repeats, and none was found with a period of "
        f"{listing(sorted(periods), 9, 'or')} cells. {mend} a plain tile that can fill a layer by itself.",
        findings,
    )


def tiled(background: Ints, corner: Sequence[int], size: Sequence[int]) -> Ints:
    x, y = (np.arange(at, at + length) % len(background) for at, length in zip(corner, size, strict=True))
    cells: Ints = background[x[:, None], y]
    return cells
