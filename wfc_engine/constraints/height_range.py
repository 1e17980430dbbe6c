"""HeightRange: some tiles stay between two layers."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass

from ..base.arrays import Bools, Ints, to_bits
from ..base.errors import InputError
from ..base.work import Work
from .arguments import Tiles, select, tidied_tiles, tile_words, whole_number
from .board import Board
from .constraint import BuiltIn
from .enforcer import Enforcer


@dataclass(frozen=True)
class HeightRange(BuiltIn):
    """`tiles` stand only in the layers from `lowest` to `highest`, both included. The bottom layer is 0."""

    tiles: Tiles
    _: KW_ONLY
    lowest: int = 0
    highest: int | None = None

    def __post_init__(self) -> None:
        lowest = whole_number(self.lowest, "The lowest layer")
        highest = None if self.highest is None else whole_number(self.highest, "The highest layer")
        vars(self).update(tiles=tidied_tiles(self.tiles), lowest=lowest, highest=highest)
        if highest is not None and highest < lowest:
            raise InputError(f"{self} has its lowest layer above its highest. Swap them.")

    def __str__(self) -> str:
        highest = "the top" if self.highest is None else self.highest
        return f"Height Range ({tile_words(self.tiles)}: layer {self.lowest} to {highest})"

    def _enforcers(self, board: Board) -> list[Enforcer]:
        layers = board.inside % board.grid.shape[2]
        highest = board.size if self.highest is None else self.highest
        return [_Ban(board, select(board, self.tiles), board.inside[(layers < self.lowest) | (layers > highest)])]


class _Ban(Enforcer):
    def __init__(self, board: Board, banned: Bools, cells: Ints) -> None:
        super().__init__(board, banned)
        self._cells, self._banned = cells, banned

    def restrict(self) -> Iterable[tuple[Ints, int]]:
        return [(self._cells, ~to_bits(self._banned))]

    def survey(self) -> Work[Ints]:
        tiles = self.board.array[self._cells]
        faults: Ints = self._cells[self._banned[tiles] & (tiles >= 0)]
        self.cost = len(faults)
        yield
        return faults
