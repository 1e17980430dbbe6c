"""What a tile looks like: with its children and modifiers, as it stands in the world but about its own origin."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, cast

import numpy as np
from bpy.types import Light, Mesh, Object, Scene

from wfc_engine.base.arrays import Floats
from wfc_engine.base.errors import tag_error

from ..host.meshes.arrays import MeshArrays
from ..host.meshes.transfer import read_mesh
from .evaluation import evaluated
from .tiles import with_children


@dataclass
class TileGeometry:
    pieces: list[MeshArrays] = field(default_factory=list)
    lights: list[tuple[Light, Floats]] = field(default_factory=list)
    own_mesh: tuple[Mesh, Floats] | None = None
    """The tile's mesh and its matrix, where those alone are the tile, so that copies can link to it."""


class TileShapes:
    """Reads each tile once. It holds references into the scene, so it must not outlive an operator."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._known: dict[str, TileGeometry] = {}

    def of(self, tiles: list[Object]) -> dict[str, TileGeometry]:
        if unread := [tile for tile in tiles if tile.name not in self._known]:
            self._known |= _read_geometry(self._scene, unread)
        return self._known


def _read_geometry(scene: Scene, tiles: list[Object]) -> dict[str, TileGeometry]:
    found = {tile: TileGeometry() for tile in tiles}
    for tile, obj, matrix in each_part(scene, tiles):
        if obj.type == "LIGHT":
            found[tile].lights.append((obj.data.original, matrix))
        elif obj.type == "MESH" and len(obj.data.polygons) + len(obj.data.edges):
            alone = not found[tile].pieces and obj.original == tile and _is_plain(tile, matrix)
            found[tile].own_mesh = (cast(Mesh, tile.data), matrix) if alone else None
            found[tile].pieces.append(_finite(tile, read_mesh(obj), matrix).moved(matrix))
    return {tile.name: geometry for tile, geometry in found.items()}


def each_part(scene: Scene, tiles: list[Object]) -> Iterator[tuple[Object, Any, Floats]]:
    """Each tile with each evaluated object in it, and that object's matrix about the tile's origin.

    Curves, text, collections and Geometry Nodes all turn up as meshes. An object is valid only until the next.
    """
    owners = {
        part: tile for tile, parts in with_children(tiles).items() for part in parts if not _is_helper(part, tile)
    }
    with evaluated(scene, owners) as depsgraph:
        origins = {tile: np.array(tile.evaluated_get(depsgraph).matrix_world.translation) for tile in tiles}
        for instance in depsgraph.object_instances:
            tile = owners.get(cast(Any, instance.parent if instance.is_instance else instance.object).original)
            if tile is not None and instance.show_self:
                matrix = np.array(instance.matrix_world, dtype=np.float64)
                matrix[:3, 3] -= origins[tile]
                yield tile, instance.object, matrix


def _finite(tile: Object, mesh: MeshArrays, matrix: Floats) -> MeshArrays:
    if not (np.isfinite(mesh.points).all() and np.isfinite(matrix).all()):
        raise tag_error(
            tile.name, "its mesh", "a vertex or a transform is not a number. Delete that vertex, or reset it."
        )
    return mesh


def _is_helper(part: Object, tile: Object) -> bool:
    """A child that does not render, such as a Boolean's cutter. Hiding a whole tile from renders makes no helpers."""
    return part != tile and part.hide_render and (not tile.hide_render or part.display_type in {"WIRE", "BOUNDS"})


def _is_plain(tile: Object, matrix: Floats) -> bool:
    axes = matrix[:3, :3]
    lengths = np.linalg.norm(axes, axis=0)
    upright = np.linalg.det(axes) > 0 and np.allclose((axes / lengths).T @ (axes / lengths), np.eye(3), atol=1e-5)
    own_materials = any(slot.link == "OBJECT" for slot in tile.material_slots)
    return bool(upright) and not (tile.modifiers or own_materials or tile.instance_type != "NONE")
