"""A sample from tiles that were arranged by hand. The arrangement may stand anywhere, on the world's axes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from bpy.types import Object

from wfc_engine import Grid, InputError, Sample, TileSet
from wfc_engine.base.arrays import Cell, Floats
from wfc_engine.base.errors import tag_error
from wfc_engine.grid.cell_space import CellSpace
from wfc_engine.tiles.names import Mention
from wfc_engine.tiles.spans import ONE_CELL

from .copies import likenesses, pieces_among, stem, turn_in, undo_stance

_TOLERANCE = 0.05
"""Of a cell."""


def read_arrangement(entry: Any, kit: TileSet, tiles: dict[str, Object], space: CellSpace, air: str) -> Sample:
    for tile in (tile for tile, span in kit.spans.items() if span != ONE_CELL):
        raise tag_error(tile, "wfc_span", "samples cannot hold big tiles. Set Source to Tags, or cut it into cells.")
    pieces = pieces_among(entry.collection.all_objects)
    if not pieces:
        raise InputError(f"The collection '{entry.collection.name}' is empty. Arrange copies of your tiles in it.")
    likeness = likenesses([*tiles.values(), *pieces])
    read = [
        _read(obj, [tile for tile in tiles.values() if likeness[tile] == likeness[obj]], kit, space) for obj in pieces
    ]
    cells = np.array(_cells(pieces, np.array([pivot for pivot, _ in read]), space))
    low = cells.min(axis=0)
    if (stagger := kit.cell_shape.staggered_axis) is not None:
        low[stagger] -= low[stagger] % 2
    shape = Grid((cells.max(axis=0) - low + 1).tolist()).shape
    numbers = np.full(shape, kit.variants.index(air) if entry.gaps_are_air else -1, dtype=np.int32)
    numbers[tuple((cells - low).T)] = [variant for _, variant in read]
    return Sample(numbers, kit.variants, tuple(entry.periodic))


def _read(obj: Object, alike: list[Object], kit: TileSet, space: CellSpace) -> tuple[Floats, int]:
    """The pivot of the object's cell, and its variant."""
    problem = "it is tilted, scaled or turned by an odd angle. Give it its tile's scale and a whole turn"
    for tile in sorted(alike, key=lambda tile: stem(tile) != stem(obj)):
        pose = np.array(obj.matrix_world, dtype=np.float64) @ undo_stance(tile)
        if turn := turn_in(pose, kit.cell_shape.sides):
            try:
                return pose[:3, 3] - pose[:3, :3] @ space.tile_offset, kit.numbers(Mention(tile.name, turn))[0]
            except InputError as error:
                problem = str(error).rstrip(".")
    raise _blame(obj, problem if alike else "it is a copy of no tile. Tag it, or take it out")


def _cells(pieces: Sequence[Object], pivots: Floats, space: CellSpace) -> list[Cell]:
    def snapped(origin: Floats) -> tuple[list[Cell], Floats]:
        cells = [space.nearest(pivot) for pivot in pivots - origin]
        return cells, np.abs((pivots - origin - space.pivots(np.array(cells))) / space.size).max(axis=1)

    # The grid is the one that most of the pieces agree on.
    tries = [snapped(origin) for origin in pivots[:: 1 + len(pivots) // 3]]
    cells, misses = min(tries, key=lambda each: int((each[1] > _TOLERANCE).sum()))
    holders: dict[Cell, Object] = {}
    for obj, cell, miss in zip(pieces, cells, misses, strict=True):
        if miss > _TOLERANCE:
            raise _blame(obj, f"it is off the grid by {miss:.0%} of a cell. Move it, or correct the Cell Size")
        if holders.setdefault(cell, obj) != obj:
            raise _blame(obj, f"it is in the same cell as '{holders[cell].name}'. Move or delete one")
    return cells


def _blame(obj: Object, problem: str) -> InputError:
    error = InputError(f"'{obj.name}' cannot be learned from: {problem}.")
    error.tile = obj.name
    return error
