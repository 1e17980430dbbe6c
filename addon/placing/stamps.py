"""The data that is put wherever a piece is placed."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from bpy.types import Light, Mesh, Object

from wfc_engine.base.arrays import Floats
from wfc_engine.base.colours import colour_of
from wfc_engine.grid.cell_space import CellSpace
from wfc_engine.pieces.forms import Form
from wfc_engine.pieces.placements import Placements

from ..host.meshes.arrays import MeshArrays, joined
from ..host.meshes.transfer import write_mesh
from ..reading.geometry import TileGeometry, TileShapes
from .ownership import Batch
from .voxel_mesh import voxel_mesh

BAKED_FROM = "_wfc_baked_from"
"""On a baked mesh: the name of its piece."""
BAKED_MIRRORED = "_wfc_baked_mirrored"


class Stamp(NamedTuple):
    data: Mesh | Light | None
    matrix: Floats
    """It never mirrors, since game engines mishandle negative scales."""


class Stamps:
    """It holds references into the scene, so it must not outlive an operator."""

    def __init__(self, shapes: TileShapes, objects: Mapping[str, Object], voxels: CellSpace | None = None) -> None:
        """With `voxels`, a colour fills a cell of that space."""
        self._shapes, self._objects, self._voxels = shapes, objects, voxels
        self._geometry: dict[str, TileGeometry] = {}
        self._baked: dict[Form, Mesh] = {}

    def read(self, pieces: Iterable[str]) -> None:
        """Many at once, which is quicker than one by one."""
        unread = [piece for piece in dict.fromkeys(pieces) if piece not in self._geometry]
        found = self._shapes.of([self._objects[piece] for piece in unread if piece in self._objects])
        self._geometry |= {piece: found[piece] if piece in self._objects else self._box(piece) for piece in unread}

    def geometry(self, piece: str) -> TileGeometry:
        self.read([piece])
        return self._geometry[piece]

    def solid(self, placed: Placements) -> Placements:
        """Those that have a mesh."""
        self.read(placed.pieces_used())
        return placed.of_pieces(name for name, geometry in self._geometry.items() if geometry.pieces)

    def arrays(self, piece: str) -> MeshArrays:
        return joined(self.geometry(piece).pieces)

    def mesh(self, form: Form, batch: Batch, bake: bool = False) -> Stamp:
        """The piece's own mesh where that will do, and else one that is baked once for the form."""
        own = self.geometry(form.piece).own_mesh
        if own and form == Form(form.piece) and not bake:
            return Stamp(*own)
        if form not in self._baked:
            name = f"{form.piece} {'mirrored' if form.mirrored else 'whole'}"
            name = name if form.piece in self._objects else f"Cube {form.piece}"
            mesh = self._baked[form] = batch.add(write_mesh(name, self.arrays(form.piece).moved(form.matrix)), name)
            mesh[BAKED_FROM], mesh[BAKED_MIRRORED] = form.piece, int(form.mirrored)
        return Stamp(self._baked[form], np.eye(4))

    def _box(self, name: str) -> TileGeometry:
        """Of the colour that the name is. Any other name that is no object's shows nothing."""
        if not (self._voxels or name.startswith("#")) or not (colour := colour_of(name))[3]:
            return TileGeometry()
        corner, size = np.array([-0.5, -0.5, 0]), (1.0, 1.0, 1.0)
        if self._voxels:
            corner, size = self._voxels.bounds()[0] - self._voxels.tile_offset, self._voxels.size
        return TileGeometry([voxel_mesh(np.zeros((1, 1, 1), np.intp), [colour], corner, size)])
