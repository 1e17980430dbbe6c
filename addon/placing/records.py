"""What each object of an output was when it was placed, by which what the user has done to it can be told."""

from __future__ import annotations

import json
import zlib
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Mesh, Object

from wfc_engine.base.arrays import Cell, Floats

from ..reading.looks import look_of

FORMAT_VERSION = 1
_RECORD, _SHAPE = "_wfc_placed", "_wfc_shape"
_USUAL = {"display_type": "TEXTURED", "hide_render": False, "show_in_front": False, "instance_type": "NONE"}


class Record(NamedTuple):
    piece: str
    """Nothing, for an object that holds many pieces."""
    role: str
    cell: Cell
    matrix: Floats
    """`[4, 4]`: the placement's."""
    basis: Floats
    """`[4, 4]`: the object's own."""
    state: int = 0

    @staticmethod
    def of_many() -> Record:
        return Record("", "tile", (0, 0, 0), np.eye(4), np.eye(4))


def write_record(obj: Object, record: Record) -> None:
    matrix, basis = record.matrix[:3].ravel().tolist(), record.basis[:3].ravel().tolist()
    obj[_RECORD] = json.dumps([FORMAT_VERSION, *record[:3], matrix, [] if basis == matrix else basis, record.state])


def record_of(obj: Object) -> Record | None:
    """None for an object that 0.1.0 placed."""
    if (text := obj.get(_RECORD)) is None:
        return None
    _, piece, role, (x, y, z), matrix, basis, state = json.loads(text)
    both = np.array([*matrix, 0, 0, 0, 1, *(basis or matrix), 0, 0, 0, 1], dtype=np.float64).reshape(2, 4, 4)
    return Record(piece, role, (x, y, z), both[0], both[1], state)


def state_of(obj: Object) -> int:
    """A checksum of what can be done to an object, other than moving it and editing its mesh."""
    return zlib.crc32(repr((obj.data and obj.data.name, additions_to(obj), look_of(obj))).encode())


def additions_to(obj: Object) -> list[object]:
    """What the object has that a new one has not, apart from its look."""
    keys = [key for key in obj.keys() if key[:1] != "_" and key not in obj.bl_rna.properties]  # noqa: SIM118
    stacks = [each.type for stack in (obj.modifiers, obj.constraints) for each in stack]
    materials = [slot.name for slot in obj.material_slots if slot.link == "OBJECT"]
    settings = [(name, getattr(obj, name)) for name, usual in _USUAL.items() if getattr(obj, name) != usual]
    return [*keys, *stacks, *materials, *settings, *["animation"] * bool(obj.animation_data)]


def local_matrix(obj: Object) -> Floats:
    """In its parent's space, even before the scene is updated."""
    return np.array(obj.matrix_parent_inverse @ obj.matrix_basis, dtype=np.float64)


def was_moved(obj: Object, record: Record) -> bool:
    return bool((np.abs(local_matrix(obj) - record.basis) > 1e-5 * np.abs(record.basis).max()).any())


def is_untouched(obj: Object, record: Record) -> bool:
    return state_of(obj) == record.state and not was_moved(obj, record)


def note_shape(mesh: Mesh) -> None:
    mesh[_SHAPE] = _shape_of(mesh)


def noted_shape(mesh: Mesh) -> str | None:
    shape: str | None = mesh.get(_SHAPE)
    return shape


def was_reshaped(data: Any) -> bool:
    """Whether a mesh that the add-on made has been edited."""
    return data is not None and noted_shape(data) is not None and noted_shape(data) != _shape_of(data)


def _shape_of(mesh: Any) -> str:
    points = np.empty(3 * len(mesh.vertices), np.float32)
    if len(points) and "position" in mesh.attributes:
        mesh.attributes["position"].data.foreach_get("vector", points)  # far quicker, where Blender has it
    else:
        mesh.vertices.foreach_get("co", points)
    return f"{len(mesh.polygons)} {zlib.crc32(points.data)}"
