"""The data that is put wherever a piece is placed."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from bpy.types import Light, Mesh, Object

from wfc_engine.base.arrays import Floats
from wfc_engine.base.colours import colour_of
from wfc_engine.detect.attachments import ATTACHED
from wfc_engine.grid.cell_space import CellSpace
from wfc_engine.pieces.forms import Form
from wfc_engine.pieces.node_names import split_hint
from wfc_engine.pieces.placements import Placements
from wfc_engine.tiles.piece_tags.roles import ROLES

from ..host.meshes.arrays import MeshArrays, joined
from ..host.meshes.transfer import write_mesh
from ..reading.geometry import TileGeometry, TileShapes
from .ownership import Batch
from .voxel_mesh import voxel_mesh

BAKED_FROM = "_wfc_baked_from"
"""On a baked mesh: the name of its piece."""
BAKED_MIRRORED = "_wfc_baked_mirrored"
PART = "\n"
"""Between the name of a piece and the number of a part, in the name that the part is placed by."""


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

    def with_parts(self, placed: Placements) -> Placements:
        """With a placement for each part that is seen. A level that places doorways hangs the doors itself."""
        self.read(placed.pieces_used())
        found = [placed]
        for piece in placed.pieces_used():
            for number, part in enumerate(self._geometry[piece].parts):
                if part.role not in ATTACHED:
                    some = placed.of_pieces([piece])
                    some = some.only(some.role != ROLES.index("doorway")) if part.is_piece else some
                    self._geometry[name := f"{piece}{PART}{number}"] = part.geometry
                    found.append(Placements.of(name, part.role, some.matrix @ part.at, some.cell))
        return Placements.joined(found)

    def solid(self, placed: Placements) -> Placements:
        """Those that have a mesh."""
        self.read(placed.pieces_used())
        return placed.of_pieces(name for name, geometry in self._geometry.items() if geometry.pieces)

    def arrays(self, piece: str) -> MeshArrays:
        return joined(self.geometry(piece).pieces)

    def mesh(self, form: Form, batch: Batch, bake: bool = False) -> Stamp:
        """The piece's own mesh where that will do, and else one that is baked once for the form."""
        geometry = self.geometry(form.piece)
        if geometry.own_mesh and form == Form(form.piece) and not bake:
            return Stamp(*geometry.own_mesh)
        if form not in self._baked:
            name = f"Cube {form.piece}"
            if geometry.name:
                name = f"{split_hint(geometry.name)[0][:40]} {'mirrored' if form.mirrored else 'whole'}{geometry.hint}"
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
        return TileGeometry(pieces=[voxel_mesh(np.zeros((1, 1, 1), np.intp), [colour], corner, size)])
