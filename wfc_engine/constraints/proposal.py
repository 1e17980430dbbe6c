"""What the enforcers would like the next fill to look like. It is met as far as the rules allow, as a guide is."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import pairwise

import numpy as np

from ..base.arrays import Bools, Floats
from ..base.chance import smooth_noise
from ..grid.quad_grid import QuadGrid
from .board import Board
from .enforcer import PatchRequest, Repairer

_LEAST_SCALE = 12
"""Regions are about this many cells across at first, and larger in each round."""


class Proposal:
    def __init__(
        self, board: Board, repairer: Repairer, least_of: Callable[[int], int], rounds: int, uniform: int
    ) -> None:
        self._board, self.repairer, self.least_of, self.uniform = board, repairer, least_of, uniform
        """`uniform` holds the variants with which a whole layer could be filled."""
        self.scale = _LEAST_SCALE << rounds
        self.wishes: PatchRequest = {}
        self._rank_ends = [0]

    def end_rank(self) -> None:
        """The wishes so far outrank those to come."""
        self._rank_ends.append(len(self.wishes))

    def ranks(self) -> list[PatchRequest]:
        wishes = list(self.wishes.items())
        return [dict(wishes[start:end]) for start, end in pairwise([*self._rank_ends, len(wishes)]) if start < end]

    def wish(self, cells: Iterable[int], variants: int) -> None:
        """Where a cell has a wish already, both are to hold if they can."""
        wishes, may = self.wishes, self.repairer.may
        for cell in cells:
            if both := wishes.get(cell, may(cell)) & variants:
                wishes[cell] = both

    def wish_everywhere(self, variants: int) -> None:
        self.wish(self._board.inside.tolist(), variants)

    def wished_for(self, variants: int) -> Bools:
        """`[cell]`: whether it is to hold nothing but those variants."""
        flags = np.zeros(self._board.size + 1, dtype=np.bool_)
        flags[[cell for cell, wished in self.wishes.items() if not wished & ~variants]] = True
        return flags

    def noise(self, scale: float) -> Floats:
        """`[cell]`, from 0 to 1: hills about `scale` cells across, another field each time."""
        seed, cells = int(self.repairer.random() * 2**31), np.indices(self._board.grid.shape).reshape(3, -1).T
        grid = self._board.grid
        places = grid.centres[cells[:, 0]] / grid.usual_width if isinstance(grid, QuadGrid) else cells[:, :2]
        points = places / scale + self.repairer.random()
        return 0.8 * smooth_noise(seed, "proposal", points) + 0.2 * smooth_noise(seed, "detail", 3 * points)

    def steps_from(self, cells: Bools, most: int) -> Floats:
        """`[cell]`: how far each is from the nearest of those, counted up to `most`."""
        steps, reached = np.zeros(self._board.size + 1), cells.copy()
        for _ in range(most):
            steps += ~reached
            reached = np.logical_or.reduce([reached, *(reached[others] for others in self._board.beyond.values())])
            if reached[:-1].all():
                break
        return steps[:-1]
