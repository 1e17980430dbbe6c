"""Reads tiles back from a result made of objects, which the user may have swapped or turned by hand."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np
from bpy.types import ID, Object

from wfc_engine import Grid, InputError, TileSet
from wfc_engine.base.arrays import Cell, Floats, Ints
from wfc_engine.pieces.forms import MIRROR_X
from wfc_engine.problem.big_tiles import stepped
from wfc_engine.tiles.names import Mention

from ..generator.cell_space import space_of
from ..generator.objects import was_made
from ..generator.settings import settings_of
from ..reading.copies import turn_in, undo_stance
from .stamps import BAKED_FROM, BAKED_MIRRORED


class PlacedReader:
    def __init__(self, generator: Object, kit: TileSet, objects: dict[str, Object], solved: Ints) -> None:
        """`solved` settles which tile is meant when several share a mesh."""
        self._generator, self._kit, self._solved = generator, kit, solved
        self._space = space_of(generator)
        self._grid = Grid(self._space.shape, tuple(settings_of(generator).periodic))
        self._to_grid = np.array(generator.matrix_world.inverted_safe())
        self._by_mesh: dict[ID | None, list[Object]] = defaultdict(list)
        for tile in (tile for name, tile in objects.items() if name in kit.tags):
            self._by_mesh[tile.data].append(tile)

    def tiles_among(self, objects: Iterable[Object]) -> list[Object]:
        """Those that stand for one cell each: not the lamps, nor a result in one piece."""
        ours = (obj for obj in objects if obj.parent == self._generator and was_made(obj) and obj.type == "MESH")
        return [obj for obj in ours if _baked_from(obj) or not was_made(obj.data)]

    def read(self, obj: Object) -> tuple[Cell, int]:
        """The object's cell and variant. For a big tile, those of its lead."""
        problem, found = "its mesh is no tile's. Give it the mesh of a tile", []
        for tile, undo_bake in self._origins(obj):
            pose = self._to_grid @ np.array(obj.matrix_world) @ undo_bake
            turn = turn_in(pose, self._kit.cell_shape.sides)
            cell = self._space.nearest(pose[:3, 3] - pose[:3, :3] @ self._space.tile_offset)
            if turn is None or not self._space.holds(cell):
                problem = "it is tilted, scaled, turned by an odd angle or off the grid. Put it back in a cell"
                continue
            try:
                variant = self._kit.numbers_at(self._kit.names.resolve(Mention(tile, turn)))[0]
                found.append(next(iter(self.cover(cell, variant).items())))
            except InputError as error:
                problem = str(error).rstrip(".")
        if not found:
            raise InputError(f"'{obj.name}' cannot be read as a tile: {problem}.")
        return next(((cell, variant) for cell, variant in found if self._solved[cell] == variant), found[0])

    def whole(self, cells: Ints) -> Ints:
        """`cells`, less what is left of any big tile that lacks a part."""
        return self._kit.rules.parts.only_whole(cells, self._grid) if self._kit.rules.parts else cells

    def cover(self, cell: Cell, variant: int) -> dict[Cell, int]:
        """The variant in each cell that a tile covers, its lead first."""
        if (parts := self._kit.rules.parts) is None:
            return {cell: variant}
        variants, steps = parts.siblings(variant)
        cells, exist = stepped(self._grid, np.array(cell), steps)
        if not exist.all():
            raise InputError("it sticks out of the grid. Move it in")
        return {(x, y, z): part for (x, y, z), part in zip(cells.tolist(), variants.tolist(), strict=True)}

    def _origins(self, obj: Object) -> Iterator[tuple[str, Floats]]:
        """Each tile that the mesh may stand for, with the matrix from that tile as it is drawn to the mesh."""
        if obj.data and (name := _baked_from(obj)):
            yield name, MIRROR_X if obj.data.get(BAKED_MIRRORED) else np.eye(4)
        for tile in self._by_mesh.get(obj.data, ()):
            yield tile.name, undo_stance(tile)


def _baked_from(obj: Object) -> str:
    return str(obj.data.get(BAKED_FROM, "")) if obj.data else ""
