"""Moves an object's origin, and nothing that can be seen."""

from __future__ import annotations

from typing import Any

from bpy.types import Object
from mathutils import Matrix, Vector

from wfc_engine.base.arrays import Floats

from ...host.libraries import is_local


def can_move_origin(obj: Any) -> bool:
    """A modifier may work about the origin, and a constraint or an animation would put it back."""
    plain = obj.type == "MESH" and is_local(obj.data) if obj.data else not obj.instance_collection
    return bool(plain and is_local(obj) and obj.matrix_world.determinant()) and not (
        obj.modifiers or obj.constraints or obj.animation_data
    )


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
