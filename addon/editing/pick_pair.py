"""Finds the pair of tiles that the user means."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from bpy.types import Object

from wfc_engine import Grid, InputError
from wfc_engine.base.arrays import Cell
from wfc_engine.interface import Pair, read_variant, transformed

from ..generator import stored
from ..generator.cell_space import space_of
from ..generator.objects import was_made
from ..generator.settings import settings_of
from ..placing.read_back import PlacedReader
from .edit_tags import Kit
from .previews import pair_shown_by


def named_pair(kit: Kit, tile: str, face: str, other: str) -> tuple[Pair, bool]:
    """And whether `other` is named with no turn, and so means any."""
    near, number = kit.face_of(tile, face)
    far, mention = read_variant(kit.tiles, other, kit.tiles.cell_shape.opposite(number))
    return Pair(near, number, far), mention.rotation is None


def selected_pair(kit: Kit, selected: Sequence[Object]) -> Pair:
    """A pair of a lay-out, or two tiles of the result that touch."""
    shown = set(filter(None, map(pair_shown_by, selected)))
    if len(shown) == 1:
        return named_pair(kit, *shown.pop())[0]
    space, settings = space_of(kit.generator), settings_of(kit.generator)
    if settings.stored_result:
        reader = PlacedReader(kit.generator, kit.tiles, kit.objects, stored.load(kit.generator, kit.tiles, space))
        placed = reader.tiles_among(selected)
        if len(placed) == 2:
            grid = Grid(space.shape, tuple(settings.periodic), cell=space.cell)
            for pair in _contacts(grid, *(reader.cover(*reader.read(obj)) for obj in placed)):
                return pair
            raise InputError("These two tiles do not touch. Select two that share a face.")
    raise InputError("Select two touching tiles of the result first. They can be selected when Output is Objects.")


def marked_pair(kit: Kit, selected: Sequence[Object], point: Any) -> Pair:
    """Two selected tiles; or else the two, air included, between whose cells a point of the world lies nearest."""
    if len([obj for obj in selected if was_made(obj)]) > 1:
        return selected_pair(kit, selected)
    space, settings = space_of(kit.generator), settings_of(kit.generator)
    cells, grid = (
        stored.load(kit.generator, kit.tiles, space),
        Grid(space.shape, settings.periodic[:], cell=space.cell),
    )
    at = transformed(kit.generator.matrix_world.inverted_safe(), np.array(point))
    x, y, z = space.nearest(at - space.centres(np.zeros((1, 3), np.intp))[0])
    cell = x, y, z if space.shape[2] > 1 else 0
    if cell in grid and cells[cell] >= 0:
        inner, from_centre = kit.tiles.faces[cells[cell]].inner, (at - space.centres(np.array([cell]))[0]) / space.size
        for face in sorted(grid.cell_shape.faces, key=lambda face: -from_centre @ grid.cell_shape.normal(face)):
            if face not in inner and (across := grid.neighbour(cell, face)) and cells[across] >= 0:
                return Pair(int(cells[cell]), face, int(cells[across]))
    raise InputError("Mark the spot first: Shift+right-click the seam to put the 3D cursor on it, or select two tiles.")


def _contacts(grid: Grid, ours: dict[Cell, int], theirs: dict[Cell, int]) -> Iterator[Pair]:
    for cell, variant in ours.items():
        for face in grid.cell_shape.faces:
            if (across := grid.neighbour(cell, face)) and across in theirs:
                yield Pair(variant, face, theirs[across])
