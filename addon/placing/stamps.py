"""The data that is put wherever a piece is placed."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from bpy.types import Light, Mesh, Object, Scene

from wfc_engine.base.arrays import Floats
from wfc_engine.base.colours import colour_of
from wfc_engine.interface import ATTACHED, ROLES, CellSpace, Form, Placed, Placements, split_hint

from ..generator.settings import settings_of
from ..host.meshes.arrays import MeshArrays, joined
from ..host.meshes.parting import parted
from ..host.meshes.transfer import write_mesh
from ..reading.geometry import TileGeometry, TileShapes
from ..reading.job import Job
from .ownership import Batch, is_ours
from .records import note_shape, noted_shape, was_reshaped
from .voxel_mesh import voxel_mesh

BAKED_FROM = "_wfc_baked_from"
"""On a baked mesh: the name of its piece."""
BAKED_MIRRORED = "_wfc_baked_mirrored"
PART = "\n"
"""Between the name of a piece and the number of a part, in the name that the part is placed by."""

Parts = Mapping[str, Sequence[tuple[Placed, bool]]]
"""For each piece, its parts that are seen, and whether each is a door that a level hangs by itself."""


class Stamp(NamedTuple):
    data: Mesh | Light | None
    matrix: Floats
    """It never mirrors, since game engines mishandle negative scales."""


class Stamps:
    """It holds references into the scene, so it must not outlive an operator."""

    def __init__(
        self, shapes: TileShapes, objects: Mapping[str, Object], voxels: CellSpace | None = None, part: bool = False
    ) -> None:
        """With `voxels`, a colour fills a cell of that space. With `part`, doubled faces are moved apart."""
        self.objects, self._shapes, self._voxels, self._part = objects, shapes, voxels, part
        self._geometry: dict[str, TileGeometry] = {}
        self._mended: dict[str, MeshArrays | None] = {}
        self._baked: dict[Form, Mesh] = {}
        self._earlier: dict[tuple[str, str | None], Mesh] = {}

    @staticmethod
    def of(scene: Scene, job: Job, generator: Object | None = None, shapes: TileShapes | None = None) -> Stamps:
        """The generator is needed only where meshes are to be placed."""
        part = generator is not None and settings_of(generator).part_faces
        return Stamps(shapes or TileShapes(scene), job.objects(), job.space if job.colours else None, part)

    def read(self, names: Iterable[str]) -> None:
        """Many at once, which is quicker than one by one."""
        unread = {name.partition(PART)[0] for name in names} - self._geometry.keys()
        found = self._shapes.of([self.objects[piece] for piece in sorted(unread) if piece in self.objects])
        for piece in sorted(unread):
            self._geometry[piece] = geometry = found[piece] if piece in self.objects else self._box(piece)
            self._geometry |= {f"{piece}{PART}{n}": part.geometry for n, part in enumerate(geometry.parts)}

    def geometry(self, name: str) -> TileGeometry:
        if name not in self._geometry:
            self.read([name])
        return self._geometry.setdefault(name, TileGeometry())

    def parts(self, pieces: Iterable[str]) -> Parts:
        self.read(pieces := list(pieces))
        return {
            piece: [
                (Placed(f"{piece}{PART}{number}", part.at, part.role), part.is_piece)
                for number, part in enumerate(self.geometry(piece).parts)
                if part.role not in ATTACHED
            ]
            for piece in pieces
        }

    def with_parts(self, placed: Placements) -> Placements:
        return with_parts(placed, self.parts(placed.pieces_used()))

    def solid(self, placed: Placements) -> Placements:
        """Those that have a mesh."""
        self.read(used := placed.pieces_used())
        return placed.of_pieces(name for name in used if self.geometry(name).pieces)

    def present(self, placed: Placements) -> Placements:
        """Without those that are nothing at all, such as air."""
        self.read(used := placed.pieces_used())
        markers = set(placed.only(placed.role == ROLES.index("marker")).pieces_used())
        found = {name: self.geometry(name) for name in used}
        return placed.of_pieces(
            {name for name, each in found.items() if each.pieces or each.parts or each.light} | markers
        )

    def arrays(self, piece: str) -> MeshArrays:
        return self._parted(piece) or joined(self.geometry(piece).pieces)

    def share(self, meshes: Iterable[Mesh]) -> None:
        """These were baked for a result that stays, and serve again where they are still what would be baked."""
        self._earlier = {(mesh.get(BAKED_FROM, ""), noted_shape(mesh)): mesh for mesh in meshes if is_ours(mesh)}

    def stamp(self, form: Form, batch: Batch, bake: bool = False) -> Stamp:
        """The piece's own mesh where that will do, and else one that is baked once for the form."""
        geometry = self.geometry(form.piece)
        if not geometry.pieces:
            return Stamp(geometry.light, np.eye(4))
        if geometry.own_mesh and form == Form(form.piece) and not (bake or self._parted(form.piece)):
            return Stamp(*geometry.own_mesh)
        if form not in self._baked:
            name = f"Cube {form.piece}"
            if geometry.name:
                name = f"{split_hint(geometry.name)[0][:40]} {'mirrored' if form.mirrored else 'whole'}{geometry.hint}"
            mesh = batch.add(write_mesh(name, self.arrays(form.piece).moved(form.matrix)), name)
            mesh[BAKED_FROM], mesh[BAKED_MIRRORED] = form.piece, int(form.mirrored)
            note_shape(mesh)
            earlier = self._earlier.get((form.piece, noted_shape(mesh)))
            self._baked[form] = earlier if earlier and not was_reshaped(earlier) else mesh
        return Stamp(self._baked[form], np.eye(4))

    def _parted(self, piece: str) -> MeshArrays | None:
        if self._part and piece not in self._mended:
            self._mended[piece] = parted(joined(self.geometry(piece).pieces))
        return self._mended.get(piece)

    def _box(self, name: str) -> TileGeometry:
        """Of the colour that the name is. Any other name that is no object's shows nothing."""
        if not (self._voxels or name.startswith("#")) or not (colour := colour_of(name))[3]:
            return TileGeometry()
        corner, size = np.array([-0.5, -0.5, 0]), (1.0, 1.0, 1.0)
        if self._voxels:
            corner, size = self._voxels.bounds()[0] - self._voxels.tile_offset, self._voxels.size
        box = voxel_mesh(np.zeros((1, 1, 1), np.intp), [colour], corner, size)
        # A voxel mesh has no normals, and this one may be joined to pieces that have their own, or be bent.
        outwards = box.points[box.corner_points].reshape(6, 4, 3).mean(axis=1) - box.points.mean(axis=0)
        normals = np.repeat(outwards / np.linalg.norm(outwards, axis=1, keepdims=True), 4, axis=0)
        return TileGeometry(pieces=[replace(box, normals=normals)])


def with_parts(placed: Placements, parts: Parts) -> Placements:
    """With a placement for each part. A level that places doorways hangs the doors itself."""
    found = [placed]
    for piece in placed.pieces_used():
        for part, hung_by_level in parts[piece]:
            some = placed.of_pieces([piece])
            some = some.only(some.role != ROLES.index("doorway")) if hung_by_level else some
            found.append(Placements.of(part.piece, part.role, some.matrix @ part.matrix, some.cell))
    return Placements.joined(found)
