"""A result as the nodes that a game gets: each named after its piece, with its properties, colliders and markers."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Hashable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import Mesh, Object, Scene
from mathutils import Matrix

from wfc_engine import InputError
from wfc_engine.base.arrays import Floats, Ints
from wfc_engine.interface import MIRROR_X, ROLES, Namer, Nodes, Placements, SurfaceSpace, grouped, split_hint

from ..host.meshes.arrays import joined
from ..host.meshes.transfer import write_mesh
from ..reading.attachments import Attachments
from ..reading.geometry import Part, TileShapes
from ..reading.job import read_job
from ..reading.looks import Look, game_properties, look_of
from ..reading.tiles import tagged_objects
from .instances import instanced_by
from .ownership import Batch, require_output
from .read_back import PlacedReader
from .records import Record, local_matrix, record_of, state_of
from .stamps import PART, Stamps
from .standing import combined_placements


class Copies(NamedTuple):
    """Nodes that differ only in where they are."""

    data: Any
    piece: str
    role: str
    matrices: Floats
    """`[n, 4, 4]`, in the generator's space."""
    cells: Ints
    undo: Floats
    """`[4, 4]`: from the piece to a node's own space."""
    objects: list[Object]
    """Those that they are, if they are objects."""
    look: Look = ()
    merged_into: str = ""
    """For nodes that only carry colliders and markers: the object in which their pieces are seen."""


class NodeMaker:
    def __init__(self, scene: Scene, generator: Object, batch: Batch, namer: Namer) -> None:
        """The meshes of colliders go into `batch`. A kit that can no longer be read stops no export."""
        self._generator, self._batch, self._namer = generator, batch, namer
        self._job, self._reader = None, None
        with suppress(InputError):
            self._job = read_job(scene, generator)
            self._reader = PlacedReader.of(generator, self._job)
        pieces = {obj.name: obj for obj in tagged_objects(scene, generator)}
        self._stamps = Stamps.of(scene, self._job) if self._job else Stamps(TileShapes(scene), pieces)
        self._attachments = Attachments(pieces, self._stamps.geometry)
        self._meshes: dict[Hashable, Mesh] = {}

    def copies(self) -> list[Copies]:
        alike: dict[Hashable, list[tuple[Object, Record]]] = defaultdict(list)
        found, combined = list[Copies](), []
        for obj in require_output(self._generator):
            record = self._reader.record(obj) if self._reader else record_of(obj) or Record.of_many()
            if not record.piece and obj.type == "MESH":
                combined.append(obj)
            if obj.modifiers and (instanced := list(self._instances(obj))):
                found += instanced
            elif not (obj.modifiers and instanced_by(obj) is not None):
                plain = record.piece and state_of(obj) == record.state
                undo = (np.linalg.pinv(record.basis) @ record.matrix).round(4) + 0.0
                alike[(obj.data, record.piece, record.role, undo.tobytes()) if plain else obj].append((obj, record))
        for members in alike.values():
            objects, (first, record) = [obj for obj, _ in members], members[0]
            matrices, cells = np.array(list(map(local_matrix, objects))), np.array([each.cell for _, each in members])
            undo = np.linalg.pinv(record.basis) @ record.matrix
            found.append(Copies(first.data, record.piece, record.role, matrices, cells, undo, objects, look_of(first)))
        self._stamps.read(each.piece for each in found if each.piece)
        return found + list(self._carriers(combined))

    def nodes(self, copies: Copies, roles: Container[str], collide: bool = False) -> Nodes:
        """With its attachments of those roles. With `collide`, a mesh that has no collider is named to be its own."""
        geometry, own = (
            self._stamps.geometry(copies.piece),
            game_properties(copies.objects[0]) if copies.objects else {},
        )
        parts = self._attachments.of(copies.piece) if copies.piece and PART not in copies.piece else []
        name = geometry.name or copies.piece or copies.objects[0].name if copies.objects or copies.piece else "Piece"
        hint = "" if copies.data is None else geometry.hint or split_hint(name)[1]
        if collide and isinstance(copies.data, Mesh) and copies.role != "prop":
            hint = hint or "-col" * all(part.role != "collider" for part in parts)
        if not copies.piece and copies.objects:
            return Nodes(copies.data, [split_hint(name)[0] + hint], copies.matrices, [own] if own else [])
        names = self._namer.numbered(name, hint, len(copies.matrices))
        extras = _extras(geometry.properties | own, name, copies.role, copies.cells) if copies.piece else []
        children = [self._attached(part, copies, names) for part in parts if part.role in roles]
        return Nodes(copies.data, names, copies.matrices, extras, children)

    def _instances(self, instancer: Object) -> Iterator[Copies]:
        for each in instanced_by(instancer) or ():
            record = each.record or Record.of_many()
            matrices, undo = local_matrix(instancer) @ each.matrices, np.linalg.pinv(record.basis) @ record.matrix
            for role, rows in grouped(each.roles).items():
                data, look = each.proxy.data, look_of(each.proxy)
                yield Copies(data, record.piece, ROLES[role], matrices[rows], each.cells[rows], undo, [], look)

    def _carriers(self, combined: list[Object]) -> Iterator[Copies]:
        """For the pieces that have attachments and no node: those in one mesh, and those with no mesh."""
        if not (combined and self._job and self._reader) or isinstance(self._job.space, SurfaceSpace):
            return  # a rigid collider would not fit a bent tile
        placed = combined_placements(self._generator, self._job, self._stamps, combined, self._reader.solved)
        merged = not combined[0].modifiers or instanced_by(combined[0]) is None
        apart = ("marker", "door", "part") if merged else ("marker",)
        placed = placed.only(~np.isin(placed.role, [ROLES.index(role) for role in apart]))
        self._stamps.read(placed.pieces_used())
        for piece in placed.pieces_used():
            if self._attachments.of(piece) and (merged or not self._stamps.geometry(piece).pieces):
                yield from _bare(placed.of_pieces([piece]).moved(local_matrix(combined[0])), piece, combined[0].name)

    def _attached(self, part: Part, copies: Copies, owners: list[str]) -> Nodes:
        """Its mesh takes all but the move, so that it has no shear and no negative scale."""
        matrix, data, geometry = copies.undo @ part.at, None, part.geometry
        if part.role == "marker":
            matrix = matrix @ MIRROR_X if np.linalg.det(matrix) < 0 else matrix
        else:
            linear = np.eye(4)
            linear[:3, :3], matrix[:3, :3] = matrix[:3, :3], np.eye(3)
            if (key := (id(geometry), (linear.round(5) + 0.0).tobytes())) not in self._meshes:
                arrays, title = joined(geometry.pieces).moved(linear), f"{split_hint(geometry.name)[0][:50]} shape"
                if part.role == "collider":
                    arrays = replace(arrays, materials=[None], material_numbers=0 * arrays.material_numbers, layers={})
                self._meshes[key] = self._batch.add(write_mesh(title, arrays), title)
            data = self._meshes[key]
        owners = [copies.merged_into or owner for owner in owners] if part.role == "collider" else owners
        names = self._namer.attached(geometry.name, part.role, owners)
        extras = _extras(geometry.properties, geometry.name, part.role, copies.cells)
        return Nodes(data, names, np.tile(matrix, (len(names), 1, 1)), extras)


def as_objects(nodes: Nodes, parents: list[Any]) -> Iterator[tuple[Object, dict[str, Any]]]:
    """An object for each node and each below it, in no collection yet, with its extras."""
    made = []
    for row, (name, matrix) in enumerate(zip(nodes.names, nodes.matrices.tolist(), strict=True)):
        made.append(obj := bpy.data.objects.new(name, nodes.model))
        obj.parent, obj.matrix_basis = parents[row % len(parents)], Matrix(matrix)
        yield obj, nodes.extras[row] if nodes.extras else {}
    for children in nodes.children:
        yield from as_objects(children, made)


def _bare(placed: Placements, piece: str, merged_into: str) -> Iterator[Copies]:
    mirrored = np.linalg.det(placed.matrix) < 0
    for key, rows in grouped(2 * placed.role.astype(np.intp) + mirrored).items():
        undo = MIRROR_X if key % 2 else np.eye(4)
        yield Copies(
            None, piece, ROLES[key // 2], placed.matrix[rows] @ undo, placed.cell[rows], undo, [], (), merged_into
        )


def _extras(properties: dict[str, Any], piece: str, role: str, cells: Ints) -> list[dict[str, Any]]:
    shared = properties | {"wfc_piece": piece, "wfc_role": role}
    return [shared | {"wfc_cell": cell} for cell in cells.tolist()]
