"""Separation: some tiles keep their distance."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

import numpy as np

from ..base.arrays import Bools, Ints, to_bits
from ..base.work import Work
from .arguments import Tiles, leads_of, select, tidied_tiles, tile_words, whole_number
from .board import Board
from .constraint import BuiltIn
from .enforcer import Enforcer, Impossible, Options
from .removal import Thinner


@dataclass(frozen=True)
class Separation(BuiltIn):
    """Any two of `tiles` are at least `distance` steps apart; or, with `others`, each of them is from each of those.

    Steps go from cell to cell, whatever the cells hold. Neighbours are 1 apart.
    """

    tiles: Tiles
    distance: int
    _: KW_ONLY
    others: Tiles | None = None

    def __post_init__(self) -> None:
        distance = whole_number(self.distance, "Separation's distance", least=1)
        vars(self).update(tiles=tidied_tiles(self.tiles), others=tidied_tiles(self.others), distance=distance)

    def __str__(self) -> str:
        apart = "apart" if self.others is None else f"from {tile_words(self.others)}"
        return f"Separation ({tile_words(self.tiles)}: {self.distance} {apart})"

    def _enforcers(self, board: Board) -> list[Enforcer]:
        first = select(board, self.tiles)
        second = first if self.others is None else select(board, self.others)
        if (first & second).any():
            # Or the parts of one big tile would be too near each other.
            first, second = leads_of(board.rules, first), leads_of(board.rules, second)
        return [_Spacer(board, first, second, self.distance)]


class _Spacer(Thinner):
    def __init__(self, board: Board, first: Bools, second: Bools, distance: int) -> None:
        super().__init__(board, first + 2 * second, first | second)
        self._sets = [(to_bits(first), to_bits(second)), (to_bits(second), to_bits(first))]
        self._rivals = [np.append(flags, False) for flags in (second, first, first | second)]
        """For each kind but 0, the variants to keep away from."""
        grid, stagger = board.grid, board.grid.cell_shape.staggered_axis
        self._reach = [min(distance - 1, length - 1) for length in grid.shape]
        # The cells' numbers with a margin all round, so that those near any cell are one slice.
        self._numbers = np.where(grid.inside, np.arange(board.size).reshape(grid.shape), -1)
        for axis, (reach, wraps) in enumerate(zip(self._reach, grid.periodic, strict=True)):
            margins = [(reach, reach) if each == axis else (0, 0) for each in range(3)]
            self._numbers = np.pad(self._numbers, margins, "wrap") if wraps else np.pad(self._numbers + 1, margins) - 1
        offsets = np.ogrid[tuple(slice(-reach, reach + 1) for reach in self._reach)]
        self._near = [_steps(offsets, stagger, odd) < distance for odd in (0, 1)]

    def trouble(self, cell: int) -> int:
        tile = self.board.tiles[cell]
        if not self.unwanted[tile]:
            return 0
        return int(np.count_nonzero(self._rivals[self.kinds[tile] - 1].take(self.board.array.take(self._ball(cell)))))

    def prune(self, options: Options, changed: Sequence[int]) -> Work[None]:
        for cell in changed:
            for own, rivals in self._sets[: 1 + (self._sets[0] != self._sets[1])]:
                if not options.of(cell) & ~own:
                    for other in self._ball(cell).tolist():
                        if not options.of(other) & ~rivals:
                            cells = f"{self.board.cell(cell)} and {self.board.cell(other)}"
                            raise Impossible(f"The tiles at {cells} are too near each other.")
                        options.narrow(other, ~rivals)
                    yield

    def _ball(self, cell: int) -> Ints:
        """The other cells that are too near. Round a small grid that wraps, some may come twice."""
        (x, y, z), (dx, dy, dz) = (at := self.board.cell(cell)), self._reach
        near = self._near[at[self.board.grid.cell_shape.staggered_axis or 0] % 2]
        found: Ints = self._numbers[x : x + 2 * dx + 1, y : y + 2 * dy + 1, z : z + 2 * dz + 1][near]
        return found.compress((found >= 0) & (found != cell))


def _steps(offsets: Sequence[Ints], stagger: int | None, odd: int) -> Ints:
    """How many steps lead to the cells at those offsets, from a cell in an even or odd column."""
    flat = abs(offsets[0]) + abs(offsets[1])
    if stagger is not None:
        columns = offsets[stagger]
        half_cells = 2 * offsets[1 - stagger] + (columns + odd) % 2 - odd
        flat = np.maximum(abs(columns), (abs(columns) + abs(half_cells)) // 2)
    steps: Ints = flat + abs(offsets[2])
    return steps
