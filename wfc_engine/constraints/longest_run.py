"""LongestRun: no long rows of some tiles."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass

from ..base.arrays import Bools
from ..base.errors import InputError, listing
from ..base.work import Work
from ..grid.cell_shape import CellShape
from .arguments import Tiles, select, tidied_tiles, tile_words, whole_number
from .board import Board, quick
from .constraint import BuiltIn
from .enforcer import Enforcer, Impossible, Options
from .removal import Thinner


@dataclass(frozen=True)
class LongestRun(BuiltIn):
    """At `most` so many of `tiles` stand in a row. `along` lists axes, or a hexagon's sides; the default is all."""

    tiles: Tiles
    most: int
    _: KW_ONLY
    along: str = ""

    def __post_init__(self) -> None:
        most = whole_number(self.most, "The longest run", least=1)
        along = "".join(filter(str.isalnum, str(self.along or "").lower()))
        vars(self).update(tiles=tidied_tiles(self.tiles), most=most, along=along)

    def __str__(self) -> str:
        along = f" along {listing(self.along)}" if self.along else ""
        return f"Longest Run ({tile_words(self.tiles)}: {self.most}{along})"

    _needs_rows = True

    def _enforcers(self, board: Board) -> list[Enforcer]:
        shape = board.grid.cell_shape
        known = _axes(shape)
        for word in self.along:
            if word not in known:
                raise InputError(f"On '{shape.name}' cells a row runs along {listing(known, 9, 'or')}, not '{word}'.")
        faces = sorted({known[word] for word in self.along or known} & board.beyond.keys())
        return [_Breaker(board, select(board, self.tiles), self.most, faces)]


class _Breaker(Thinner):
    def __init__(self, board: Board, chosen: Bools, most: int, faces: list[int]) -> None:
        super().__init__(board, chosen, chosen)
        self._most, opposite = most, board.grid.cell_shape.opposite
        self._lines = [(quick(board.beyond[face]), quick(board.beyond[opposite(face)])) for face in faces]
        self._chosen: list[bool] = self.unwanted.tolist()

    def trouble(self, cell: int) -> int:
        chosen, tiles = self._chosen, self.board.tiles
        if not chosen[tiles[cell]]:
            return 0
        runs = self._runs(cell, lambda other: chosen[tiles[other]])
        return sum(max(0, length - self._most) for length, _ in runs)

    def prune(self, options: Options, changed: Sequence[int]) -> Work[None]:
        def is_sure(cell: int) -> bool:
            return cell >= 0 and not options.of(cell) & ~self.unwanted_bits

        for count, cell in enumerate(filter(is_sure, changed), 1):
            for axis, (length, ends) in enumerate(self._runs(cell, is_sure)):
                if length > self._most:
                    raise Impossible(f"The row through {self.board.cell(cell)} cannot be broken.")
                for end in ends:
                    if end >= 0 and list(self._runs(end, is_sure))[axis][0] > self._most:
                        options.narrow(end, ~self.unwanted_bits)
            if count % 256 == 0:
                yield

    def _runs(self, cell: int, counts: Callable[[int], bool]) -> Iterator[tuple[int, list[int]]]:
        """On each axis, the length of the row that the cell would be in, and the cells that end it.

        It looks no further than `most` each way, and counts no cell twice round a grid that wraps.
        """
        for line in self._lines:
            row, ends = {cell}, []
            for others in line:
                other, limit = others[cell], len(row) + self._most
                while len(row) < limit and other not in row and counts(other):
                    row.add(other)
                    other = others[other]
                ends.append(-1 if other in row else other)
            yield len(row), ends


def _axes(shape: CellShape) -> dict[str, int]:
    """Each word for an axis, and the face that looks along it."""
    named = {axis: face for face in shape.faces for axis, by in zip("xyz", shape.normal(face), strict=True) if by == 1}
    sides = {name: face for face, name in enumerate(shape.side_names) if name.isdecimal()}
    return {word: shape.axis_faces[shape.axis_of(face)[0]] for word, face in sorted(named.items() | sides.items())}
