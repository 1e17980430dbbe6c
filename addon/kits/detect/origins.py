"""Moves an object's origin, and nothing that can be seen."""

from __future__ import annotations

from typing import Any

from bpy.types import Object
from mathutils import Matrix, Vector

from wfc_engine.base.arrays import Floats

from ...host.libraries import is_local

_ORIGIN_FREE = {
    *("WEIGHTED_NORMAL", "BEVEL", "TRIANGULATE", "EDGE_SPLIT", "SUBSURF", "SOLIDIFY", "WELD", "DECIMATE", "SMOOTH"),
    *("WIREFRAME", "MASK", "BOOLEAN", "DATA_TRANSFER", "COLLISION"),
}
"""Modifiers that give the same shape wherever the origin is."""


def can_move_origin(obj: Any) -> bool:
    """A modifier such as Mirror works about the origin, and a constraint or an animation would put it back."""
    plain = obj.type == "MESH" and is_local(obj.data) if obj.data else not obj.instance_collection
    held = obj.constraints or obj.animation_data or not all(map(_ignores_origin, obj.modifiers))
    return bool(plain and is_local(obj) and obj.matrix_world.determinant()) and not held


def _ignores_origin(modifier: Any) -> bool:
    """Shade Auto Smooth adds a node group."""
    group = getattr(modifier, "node_group", None)
    return modifier.type in _ORIGIN_FREE or bool(group and group.name.startswith(("Smooth by Angle", "Auto Smooth")))


def move_origin(obj: Object, move: Floats) -> None:
    """`move` is along the world's axes."""
    local = obj.matrix_world.to_3x3().inverted_safe() @ Vector(move.tolist())
    back, mesh = Matrix.Translation((-local)[:]), obj.data
    if mesh:
        own: Any = mesh.copy() if mesh.users - mesh.use_fake_user > 1 else mesh
        own.transform(back, shape_keys=True)
        own.update()
        obj.data = own
    for child in obj.children:
        child.matrix_parent_inverse = back @ child.matrix_parent_inverse
    obj.location += obj.matrix_basis.to_3x3() @ local
