"""Stamps for tiles that are colours."""

from __future__ import annotations

import numpy as np

from wfc_engine import Rotation, TileSet
from wfc_engine.arrays import Floats, Ints
from wfc_engine.colours import Colour

from ..cell_space import CellSpace
from ..meshes.arrays import MeshArrays
from ..meshes.transfer import write_mesh
from ..meshes.voxels import voxel_mesh
from .ownership import Batch
from .stamps import BAKED_FROM, Stamp, pose_matrix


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

    def one_mesh(self, cells: Ints) -> MeshArrays | None:
        shown = np.where(np.isin(cells, self.solid), cells, -1)
        return voxel_mesh(shown, self._colours, self._corner(), self._space.size) if shown.max() >= 0 else None

    def lights(self, _: int) -> list[Stamp]:
        return []

    def _corner(self) -> Floats:
        return self._space.bounds()[0]
