"""Compares the active tile's symmetry with its mesh. A panel may not evaluate meshes, so a timer does that for it."""

from __future__ import annotations

from collections.abc import Hashable

import bpy
import numpy as np
from bpy.types import Object, Scene

from wfc_engine import Rotation, TileSet
from wfc_engine.interface import false_symmetry

from ...editing.edit_tags import generator_with
from ...generating.live.runs import redraw
from ...generator.cell_space import space_of
from ...host.types import the_context
from ...reading.symmetry import mesh_symmetries
from ...reading.tiles import with_children
from ...tags.properties import get_tag

_SECONDS_AT_REST = 0.3

_measured: dict[Hashable, frozenset[Rotation] | None] = {}
"""For one tile at a time."""


def warning(generator: Object, kit: TileSet, tile: Object) -> str:
    """Nothing until the mesh has been measured."""
    if len(kit.rotation.family(tile.name).symmetry) == 1 or tile.mode != "OBJECT":
        return ""
    key = _looks(generator, tile)
    if key not in _measured:
        stop()
        bpy.app.timers.register(_measure_active, first_interval=_SECONDS_AT_REST)
    found = _measured.get(key)
    return false_symmetry(kit, tile.name, found) if found else ""


def warning_now(scene: Scene, generator: Object, kit: TileSet, tile: Object) -> str:
    found = _measure(scene, generator, tile)
    return false_symmetry(kit, tile.name, found) if found else ""


def stop() -> None:
    if bpy.app.timers.is_registered(_measure_active):
        bpy.app.timers.unregister(_measure_active)


def _measure_active() -> None:
    context = the_context()
    tile = context.view_layer.objects.active
    if tile and (generator := generator_with(context.scene, tile)):
        _measure(context.scene, generator, tile)
        redraw()


def _measure(scene: Scene, generator: Object, tile: Object) -> frozenset[Rotation] | None:
    found = mesh_symmetries(scene, generator, [tile]).get(tile)
    _measured.clear()
    _measured[_looks(generator, tile)] = found
    return found


def _looks(generator: Object, tile: Object) -> Hashable:
    """It changes with the tile's shape, and not with its place."""
    forms = []
    for part in with_children([tile])[tile]:
        vertices = part.data.vertices if isinstance(part.data, bpy.types.Mesh) else None
        points = np.empty(3 * len(vertices or ()), dtype=np.float32)
        if vertices:
            vertices.foreach_get("co", points)
        stance = part.matrix_world.to_3x3() if part == tile else part.matrix_basis
        materials = tuple(slot.name for slot in part.material_slots)
        forms.append((hash(points.tobytes()), np.array(stance).tobytes(), len(part.modifiers), materials))
    return tile.name, space_of(generator), get_tag(tile, "wfc_span"), *forms
