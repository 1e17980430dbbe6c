"""How far apart a world's blocks are. Large ones waste least, but tight rules cannot meet a long rim."""

from __future__ import annotations

import math

import numpy as np

from ..base.arrays import Ints
from ..base.work import finish
from ..grid.grid import Grid
from ..problem.rules import Rules
from ..search.orders.looseness import SHORT_REACH, measured
from .asks import Asks
from .background import tiled
from .blocks import Blocks

_CELLS, _LOOSE_CELLS, _STEERED_CELLS = 80 * 80, 256 * 256, 48 * 48
_SMALL = ((24, "auto"), (16, "sweep"), (12, "sweep"))
"""A sweep carries what it owes the rim to one side only, and so meets it far more often."""
_FEW = 32
_TRIALS = 4
_CELLS_PER_BACKTRACK = 2000


def choose_pitch(rules: Rules, cell: str, asks: Asks, background: Ints) -> tuple[int, str]:
    """The first pitch and order with which some trial blocks are easy. It is a multiple of 4, for hexagons."""
    probe = blocks_for(rules, cell, asks, 4, "auto").problem
    # numpy fills those, and pays only on large blocks.
    loose = probe.looseness.scatters and (probe.looseness.reach or 0) <= SHORT_REACH and len(probe.choices) <= _FEW
    cells = _STEERED_CELLS if asks.constraints or asks.noises else _LOOSE_CELLS if loose else _CELLS
    least = max(6 * asks.reach, 4 * int(rules.parts.box[:, :2].max()) if rules.parts else 0) + 3
    sides = [(max(int(math.sqrt(cells / asks.height)), _SMALL[0][0]), "auto"), *_SMALL]
    sides = [each for each in sides[:-1] if each[0] ** 2 * asks.height <= cells] + sides[-1:]
    *options, last = dict.fromkeys((max(side, least) // 4 * 4, order) for side, order in sides)
    return next((each for each in options if _is_easy(blocks_for(rules, cell, asks, *each), asks, background)), last)


def blocks_for(rules: Rules, cell: str, asks: Asks, pitch: int, order: str) -> Blocks:
    """Each holds a gap, the cells to solve, and the next block's gap."""
    side = pitch + asks.reach + asks.reach % 2
    grid = Grid((side, side, asks.height), cell=cell)
    blocks = Blocks(rules, grid, asks.layers(grid), asks.constraints, asks.wishes(), order)
    finish(measured(blocks.problem))
    return blocks


def _is_easy(blocks: Blocks, asks: Asks, background: Ints) -> bool:
    grid, gap = blocks.grid, asks.reach
    free = np.zeros(grid.shape, dtype=np.bool_)
    free[gap : -gap - gap % 2, gap : -gap - gap % 2] = True
    most = _TRIALS * (1 + grid.shape[0] ** 2 // _CELLS_PER_BACKTRACK) * (100 if asks.constraints else 1)
    blocks.most_backtracks = most
    return all(
        blocks.solve(trial, tiled(background, (2 * trial, 4 * trial), grid.shape[:2]), free) is not None
        and blocks.backtracks <= most
        for trial in range(_TRIALS)
    )
