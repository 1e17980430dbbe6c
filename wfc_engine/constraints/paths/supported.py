"""Supported: nothing floats."""

from __future__ import annotations

from ..board import Board
from ..enforcer import Enforcer
from .base import Walking
from .join_regions import Joiner


class Supported(Walking):
    """Every cell that holds one of `tiles` is linked, through others, to the lowest cell of some column.

    In a grid of one layer, such as a picture seen from the side, the columns run along y.
    """

    title = "Supported"

    def _enforcers(self, board: Board) -> list[Enforcer]:
        inside = board.grid.inside
        lowest = inside & (inside.cumsum(axis=2 if inside.shape[2] > 1 else 1) == 1)
        return [Joiner(self._network(board, on_ground=lowest))]
