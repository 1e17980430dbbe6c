"""Stamps for tiles that are colours."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from wfc_engine import Rotation, TileSet
from wfc_engine.base.arrays import Cell, Floats, Ints
from wfc_engine.base.colours import Colour
from wfc_engine.grid.cell_space import CellSpace
from wfc_engine.pieces.placements import pose_matrix

from ..host.meshes.arrays import MeshArrays
from ..host.meshes.transfer import write_mesh
from .one_mesh import Merging
from .ownership import Batch
from .stamps import BAKED_FROM, Stamp
from .voxel_mesh import voxel_mesh


class Cubes:
    def __init__(self, kit: TileSet, colours: list[Colour], space: CellSpace, variants: list[int]) -> None:
        self._kit, self._colours, self._space = kit, colours, space
        self.solid = [variant for variant in variants if colours[variant][3]]
        self.lit: list[int] = []

    def usual_method(self, _: int) -> str:
        return "MESH"

    def mesh(self, variant: int, batch: Batch) -> Stamp:
        name, corner = self._kit.variants[variant], self._corner() - self._space.tile_offset
        cube = voxel_mesh(np.full((1, 1, 1), variant), self._colours, corner, self._space.size)
        mesh = batch.add(write_mesh(f"Cube {name}", cube), f"Cube {name}")
        mesh[BAKED_FROM] = name
        return Stamp(mesh, pose_matrix(Rotation(), self._space))

    def merged(self, cells: Ints, merging: Merging) -> Iterator[tuple[Cell, MeshArrays]]:
        """Voxels are always welded, and have no hidden faces."""
        shown, size = np.where(np.isin(cells, self.solid), cells, -1), self._space.size
        for place, window in merging.chunks(self._space.shape):
            if shown[window].max() >= 0:
                corner = self._corner() + np.multiply([each.start for each in window], size)
                if len((mesh := voxel_mesh(shown, self._colours, corner, size, window)).points):
                    yield place, mesh

    def lights(self, _: int) -> list[Stamp]:
        return []

    def _corner(self) -> Floats:
        return self._space.bounds()[0]
