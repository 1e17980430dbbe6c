"""Translates between the board, on which constraints see variants, and the wave, whose slots hold sets of choices."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from ...base.arrays import Ints, to_bits, to_flags
from ...base.work import CHUNK, Memo, Work
from ...grid.grid import Grid
from ...problem.rules import Rules
from ...search.setup.prepare import Problem
from ...search.wave import Cells
from ..board import Board, quick

Box = tuple[slice, ...]


class Output(NamedTuple):
    """What constraints speak of. With the overlapping model, that is not what the solver solves for."""

    rules: Rules
    grid: Grid
    parts: Sequence[tuple[Box, Box, Ints]]
    """Boxes of that grid, each with the solver's cells that it is read from, and the tile that each variant gives."""

    @staticmethod
    def plain(rules: Rules, grid: Grid) -> Output:
        return Output(rules, grid, [((slice(None),), (slice(None),), np.arange(len(rules)))])


class BoardView:
    """A choice shows as its first variant. No enforcer can tell the others from that one."""

    def __init__(self, problem: Problem, output: Output, board: Board) -> None:
        self._board, layout = board, problem.layout
        slots, parts = np.full(board.size + 1, -1), np.zeros(board.size + 1, dtype=np.intp)
        firsts = [variants[0] for variants in problem.choices.variants]
        self.tile_of = [table[firsts] for _, _, table in output.parts]
        """`[part][choice]`"""
        for number, (outer, inner, _) in enumerate(output.parts):
            slots[:-1].reshape(board.grid.shape)[outer] = layout.view(np.arange(layout.size))[inner]
            parts[:-1].reshape(board.grid.shape)[outer] = number
        self._slots, self._parts = slots, parts
        self.slot_of, self.part_of = quick(slots), quick(parts)
        limit = problem.choices.memo_limit
        self._as_tiles = [Memo(partial(self._tiles_in, table), limit) for table in self.tile_of]
        self._as_choices = [Memo(partial(self._choices_for, table), limit) for table in self.tile_of]
        corners, rest = (board.inside[(parts[board.inside] > 0) == further] for further in (False, True))
        first_cells = np.full(layout.size, -1)
        first_cells[slots[corners]] = corners
        self._first_cell, self._further_cells = quick(first_cells), defaultdict(list)
        for cell in rest.tolist():
            self._further_cells[self.slot_of[cell]].append(cell)

    def tiles(self, cells: Cells, cell: int) -> int:
        """The variants that a cell of the board may hold. There are none for the cell -1."""
        part: int = self.part_of[cell]
        return self._as_tiles[part][cells[self.slot_of[cell]]] if cell >= 0 else 0

    def choices(self, cell: int, tiles: int) -> int:
        """The choices that give the cell one of those variants."""
        part: int = self.part_of[cell]
        return self._as_choices[part][tiles]

    def as_choices(self, request: Mapping[int, int]) -> dict[int, int]:
        """From cells and their variants to slots and their choices."""
        wanted: dict[int, int] = {}
        for cell, variants in request.items():
            wanted[self.slot_of[cell]] = wanted.get(self.slot_of[cell], -1) & self.choices(cell, variants)
        return wanted

    def cells_at(self, slot: int) -> Iterator[int]:
        if (cell := self._first_cell[slot]) >= 0:
            yield cell
        yield from self._further_cells.get(slot, ())

    def show(self, cells: Cells) -> Work[None]:
        """Copies a decided wave to the board."""
        tables = np.array(self.tile_of)
        for start in range(0, len(self._board.inside), CHUNK // 4):
            part = self._board.inside[start : start + CHUNK // 4]
            chosen = [cells[slot].bit_length() - 1 for slot in self._slots[part].tolist()]
            self._board.array[part] = tables[self._parts[part], chosen]
            yield

    def _tiles_in(self, table: Ints, options: int) -> int:
        return to_bits(np.bincount(table[to_flags(options, len(table))]) > 0)

    def _choices_for(self, table: Ints, tiles: int) -> int:
        count = len(self._board.rules)
        return to_bits(to_flags(tiles & ((1 << count) - 1), count)[table])
