"""What is put in a cell for each variant."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple, Protocol

import numpy as np
from bpy.types import Light, Mesh, Object

from wfc_engine import TileSet
from wfc_engine.base.arrays import Cell, Floats, Ints
from wfc_engine.grid.cell_space import CellSpace
from wfc_engine.pieces.placements import pose_matrix

from ..host.meshes.arrays import MeshArrays, joined
from ..host.meshes.transfer import write_mesh
from ..reading.geometry import TileShapes
from .one_mesh import Merging, merged_tiles
from .ownership import Batch

BAKED_FROM = "_wfc_baked_from"
"""On a baked mesh: the name of its tile."""
BAKED_MIRRORED = "_wfc_baked_mirrored"

MIRROR_X = np.diag([-1.0, 1.0, 1.0, 1.0])
_AUTO_OBJECTS = 2_000


class Stamp(NamedTuple):
    data: Mesh | Light
    matrix: Floats
    """About the cell's pivot. It never mirrors, since game engines mishandle negative scales."""


class Stamps(Protocol):
    solid: list[int]
    """The variants that have a mesh."""
    lit: list[int]
    """The variants that have lamps."""

    def usual_method(self, count: int, /) -> str: ...
    def mesh(self, variant: int, batch: Batch, /) -> Stamp: ...
    def merged(self, cells: Ints, merging: Merging, /) -> Iterator[tuple[Cell, MeshArrays]]: ...
    def lights(self, variant: int, /) -> list[Stamp]: ...


class TileStamps:
    def __init__(
        self, shapes: TileShapes, kit: TileSet, objects: dict[str, Object], space: CellSpace, variants: Iterable[int]
    ) -> None:
        self._kit, self._space = kit, space
        shown = [variant for variant in variants if not kit.invisible[variant]]
        tiles = dict.fromkeys(kit.poses[variant].tile for variant in shown)
        self._geometry = shapes.of([objects[tile] for tile in tiles])
        self._baked: dict[tuple[str, bool], Mesh] = {}
        self.solid = [variant for variant in shown if self._geometry[kit.poses[variant].tile].pieces]
        self.lit = [variant for variant in shown if self._geometry[kit.poses[variant].tile].lights]

    def usual_method(self, count: int) -> str:
        return "OBJECTS" if count <= _AUTO_OBJECTS else "INSTANCES"

    def merged(self, cells: Ints, merging: Merging) -> Iterator[tuple[Cell, MeshArrays]]:
        shapes = {variant: self._arrays(variant) for variant in self.solid}
        return merged_tiles(shapes, self._kit.rules, self._space, cells, merging)

    def mesh(self, variant: int, batch: Batch) -> Stamp:
        """The tile's own mesh where that will do; else one that is baked once for the tile, and once mirrored."""
        pose = self._kit.poses[variant]
        geometry, mirrored = self._geometry[pose.tile], pose.rotation.mirror
        matrix = pose_matrix(pose.rotation, self._space)
        if geometry.own_mesh and not mirrored:
            return Stamp(geometry.own_mesh[0], matrix @ geometry.own_mesh[1])
        if (pose.tile, mirrored) not in self._baked:
            arrays = joined(geometry.pieces)
            name = f"{pose.tile}{' mirrored' if mirrored else ' whole'}"
            mesh = batch.add(write_mesh(name, arrays.moved(MIRROR_X) if mirrored else arrays), name)
            mesh[BAKED_FROM], mesh[BAKED_MIRRORED] = pose.tile, int(mirrored)
            self._baked[pose.tile, mirrored] = mesh
        return Stamp(self._baked[pose.tile, mirrored], matrix @ MIRROR_X if mirrored else matrix)

    def lights(self, variant: int) -> list[Stamp]:
        pose = self._kit.poses[variant]
        placed = [
            (light, pose_matrix(pose.rotation, self._space) @ at) for light, at in self._geometry[pose.tile].lights
        ]
        return [Stamp(light, at @ MIRROR_X if np.linalg.det(at) < 0 else at) for light, at in placed]

    def _arrays(self, variant: int) -> MeshArrays:
        pose = self._kit.poses[variant]
        return joined(self._geometry[pose.tile].pieces).moved(pose_matrix(pose.rotation, self._space))
