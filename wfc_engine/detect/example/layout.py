"""An example as cells: which faces meet, which look on to a gap, and which look out."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from ...base.arrays import Bools, Cell, Ints
from ...base.errors import InputError
from ...base.limits import require_at_most
from ...base.work import finish
from ...constraints.paths.components import flood
from ...grid.cell_shape import CellShape
from ...grid.grid import Grid
from ...rotation.group import Rotation, turned_faces
from ...tiles.spans import outer_faces
from .arrangement import Arrangement

MAX_EXAMPLE_CELLS = 2**20


class Showing(NamedTuple):
    """An outer face of a drawn tile, by its place in the tags, as a turn presents it."""

    piece: str
    place: int
    turn: Rotation


class Layout:
    def __init__(self, arrangement: Arrangement, shape: CellShape) -> None:
        if not arrangement.tiles:
            why = next((f" '{name}' does not: {text}." for name, text in arrangement.strays.items()), "")
            raise InputError(f"No object of the example stands on a grid.{why}")
        parts = [(tile, part) for tile in arrangement.tiles for part in arrangement.spans[tile.piece].cells()]
        cells = np.array([tile.cell_of(part) for tile, part in parts])
        low = cells.min(axis=0)
        if shape.staggered_axis is not None:
            low[shape.staggered_axis] -= low[shape.staggered_axis] % 2
        size = (cells.max(axis=0) - low + 1).tolist()
        mend = "Take out the pieces that stand far from the rest."
        require_at_most(size[0] * size[1] * size[2], MAX_EXAMPLE_CELLS, "cells in an example", mend)
        self.grid = Grid(size, cell=shape.name)
        self.parts = {(x, y, z): part for (x, y, z), part in zip((cells - low).tolist(), parts, strict=True)}
        """For each cell that is filled, its tile and which cell of the drawn tile it is."""
        places = cache(lambda span: {each: place for place, each in enumerate(outer_faces(span, shape))})
        self.faces: dict[tuple[Cell, int], Showing] = {}
        for cell, (tile, part) in self.parts.items():
            for drawn, face in enumerate(turned_faces(tile.turn, shape)):
                if (place := places(arrangement.spans[tile.piece]).get((part, drawn))) is not None:
                    self.faces[cell, face] = Showing(tile.piece, place, tile.turn)
        self.filled: Bools = np.zeros(self.grid.shape, np.bool_)
        self.filled[tuple((cells - low).T)] = True
        self.doubtful: Bools = np.zeros(self.grid.shape, np.bool_)
        for cell in (tuple((each - low).tolist()) for each in arrangement.doubtful):
            if cell in self.grid:
                self.doubtful[cell] = not self.filled[cell]

    @property
    def bare(self) -> Bools:
        """The cells of the columns that hold nothing at all."""
        return np.broadcast_to(~(self.filled | self.doubtful).any(axis=2, keepdims=True), self.grid.shape)

    def joins(self) -> Iterator[tuple[Cell, int, Cell]]:
        """Each two cells whose tiles touch, once, with the first one's face."""
        for cell, face in self.faces:
            other = self.grid.neighbour(cell, face) if face in self.grid.cell_shape.axis_faces else None
            if other in self.parts and self.parts[other][0].terrace == self.parts[cell][0].terrace:
                yield cell, face, other

    def facing(self, where: Bools) -> Iterator[tuple[Cell, int, Cell]]:
        """Each face of a tile that looks on to one of those cells."""
        for cell, face in self.faces:
            if (other := self.grid.neighbour(cell, face)) and where[other]:
                yield cell, face, other

    def regions(self, where: Bools) -> Ints:
        """`[x, y, z]`: a number that is the same for those of the cells that are connected, and -1 elsewhere."""
        numbers = np.where(where, np.arange(where.size).reshape(where.shape), -1)
        others = [self.grid.across(numbers, face, -1) for face in self.grid.cell_shape.axis_faces]
        links = np.concatenate([np.stack([numbers, each])[:, where & (each >= 0)] for each in others], axis=1)
        return np.where(where, finish(flood(where.size, links)).reshape(where.shape), -1)
