"""What a tile looks like: with its children and modifiers, as it stands in the world but about its own origin."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, cast

import numpy as np
from bpy.types import Light, Mesh, Object, Scene

from wfc_engine.base.arrays import Floats
from wfc_engine.base.errors import tag_error
from wfc_engine.interface import ATTACHED, split_hint

from ..host.meshes.arrays import MeshArrays
from ..host.meshes.transfer import read_mesh
from .evaluation import as_rendered, evaluated
from .looks import USUAL_LOOK, Look, game_properties, look_of
from .parts import is_placed_apart, roles_in
from .tiles import with_children


@dataclass
class TileGeometry:
    name: str = ""
    pieces: list[MeshArrays] = field(default_factory=list)
    light: Light | None = None
    own_mesh: tuple[Mesh, Floats] | None = None
    """The tile's mesh and its matrix, where those alone are the tile, so that copies can link to it."""
    look: Look = USUAL_LOOK
    hint: str = ""
    """The ending, such as `-col`, that its name or that of one of its meshes has for a game engine."""
    properties: dict[str, Any] = field(default_factory=dict)
    parts: list[Part] = field(default_factory=list)


class Part(NamedTuple):
    """What goes with a piece and stays a node of its own, such as a door, a lamp or a collider."""

    role: str
    at: Floats
    """`[4, 4]`: from the part to its piece. Only a marker's or a lamp's is more than a move."""
    geometry: TileGeometry
    is_piece: bool = False
    """Whether a level may place it by itself."""


class TileShapes:
    """Reads each tile once. It holds references into the scene, so it must not outlive an operator."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._known: dict[str, TileGeometry] = {}

    def of(self, tiles: list[Object]) -> dict[str, TileGeometry]:
        if unread := [tile for tile in tiles if tile.name not in self._known]:
            self._known |= _read_geometry(self._scene, unread)
        return self._known


def each_part(scene: Scene, tiles: list[Object]) -> Iterator[tuple[Object, Any, Floats]]:
    """Each tile with each evaluated object that is seen in it, and that object's matrix about the tile's origin.

    Curves, text, collections and Geometry Nodes all turn up as meshes. An object is valid only until the next.
    A door that is itself one of `tiles` is no part of its doorway.
    """
    for tile, head, role, obj, matrix in _everything(scene, tiles):
        if role not in ATTACHED and not (role and head in tiles):
            yield tile, obj, matrix


def _everything(scene: Scene, tiles: list[Object]) -> Iterator[tuple[Object, Object, str, Any, Floats]]:
    """As `each_part`, and after the tile the object that heads the part, and its role. The body has no role."""
    families = with_children(tiles)
    roles = {tile: roles_in(family) for tile, family in families.items()}
    owners: dict[Object, list[Object]] = {}
    for tile, family in families.items():
        for member in family:
            owners.setdefault(member, []).append(tile)
    with as_rendered({obj for each in roles.values() for obj in each}), evaluated(scene, owners) as depsgraph:
        origins = {tile: np.array(tile.evaluated_get(depsgraph).matrix_world.translation) for tile in tiles}
        for instance in cast(Any, depsgraph.object_instances):
            member, source = (instance.parent if instance.is_instance else instance.object), instance.object.original
            for tile in owners.get(member.original, ()) if instance.show_self or member.type == "EMPTY" else ():
                head, role = roles[tile].get(source) or roles[tile][member.original]
                if role != "hidden" and roles[tile][member.original][1] != "hidden":
                    matrix = np.array(instance.matrix_world, dtype=np.float64)
                    matrix[:3, 3] -= origins[tile]
                    yield tile, head, role, instance.object, matrix


def _read_geometry(scene: Scene, tiles: list[Object]) -> dict[str, TileGeometry]:
    found = {tile: _described(tile) for tile in tiles}
    latest: dict[tuple[Object, Object], Part] = {}
    for tile, head, role, obj, matrix in _everything(scene, tiles):
        geometry, source = found[tile], obj.original
        if obj.type == "LIGHT":
            geometry.parts.append(Part("part", matrix, replace(_described(source), light=obj.data.original)))
            continue
        if role == "marker":
            if source == head:
                geometry.parts.append(Part(role, matrix, _described(head)))
            continue
        if obj.type != "MESH" or not len(obj.data.polygons) + len(obj.data.edges):
            continue
        if role:
            # A collection that is instanced twice shows the same object in two places.
            if (tile, head) not in latest or (source == head and head.type == "MESH" and not head.modifiers):
                at = np.eye(4)
                at[:3, 3] = matrix[:3, 3]
                latest[tile, head] = Part(role, at, _described(head), is_placed_apart(head))
                geometry.parts.append(latest[tile, head])
            geometry, matrix = latest[tile, head].geometry, np.linalg.inv(latest[tile, head].at) @ matrix
        if not geometry.pieces:
            geometry.look = look_of(source)
        geometry.hint = geometry.hint or split_hint(source.name)[1] or split_hint(obj.data.name)[1]
        alone = not geometry.pieces and source == head and head.type == "MESH" and _is_plain(head, matrix)
        geometry.own_mesh = (cast(Mesh, head.data), matrix) if alone else None
        geometry.pieces.append(_finite(tile, read_mesh(obj), matrix).moved(matrix))
    for geometry in found.values():
        geometry.parts.sort(key=lambda part: part.geometry.name)
    return {tile.name: geometry for tile, geometry in found.items()}


def _described(obj: Object) -> TileGeometry:
    return TileGeometry(obj.name, hint=split_hint(obj.name)[1], properties=game_properties(obj))


def _finite(tile: Object, mesh: MeshArrays, matrix: Floats) -> MeshArrays:
    if not (np.isfinite(mesh.points).all() and np.isfinite(matrix).all()):
        raise tag_error(
            tile.name, "its mesh", "a vertex or a transform is not a number. Delete that vertex, or reset it."
        )
    return mesh


def _is_plain(tile: Object, matrix: Floats) -> bool:
    axes = matrix[:3, :3]
    lengths = np.linalg.norm(axes, axis=0)
    upright = np.linalg.det(axes) > 0 and np.allclose((axes / lengths).T @ (axes / lengths), np.eye(3), atol=1e-5)
    own_materials = any(slot.link == "OBJECT" for slot in tile.material_slots)
    return bool(upright) and not (tile.modifiers or own_materials or tile.instance_type != "NONE")
