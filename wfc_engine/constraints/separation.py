"""Separation: some tiles keep their distance."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

import numpy as np

from ..base.arrays import Bools, to_bits
from ..base.work import Work
from .arguments import Tiles, leads_of, select, tidied_tiles, tile_words, whole_number
from .balls import Balls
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
        self._ball = Balls(board, distance - 1).round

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
