"""Tells which objects are copies of one another, and how a copy is turned."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping
from functools import cache
from typing import Any

import bpy
import numpy as np
from bpy.types import ID, Object

from wfc_engine import Rotation
from wfc_engine.base.arrays import Floats
from wfc_engine.interface import allowed_group

from ..generator.objects import is_generator, was_made
from ..generator.settings import settings_of
from ..tags.properties import raw_tags

_PANEL_STATE = re.compile(r"name$|is_active|show_(?!render|viewport)|open_|use_pin")


def arranged_objects(generator: Object) -> list[Object]:
    """All that stands in the generator's arrangements."""
    settings = settings_of(generator)
    collections = [each.collection for each in settings.samples if each.collection and settings.source == "ARRANGED"]
    return [obj for collection in collections for obj in collection.all_objects]


def example_objects(generator: Object) -> set[Object]:
    """Copies of the pieces, tags and all, which must not be taken for more pieces."""
    example = settings_of(generator).detect.example
    return set(example.all_objects if example else ())


def pieces_among(objects: Iterable[Object]) -> list[Object]:
    """Without the lamps and cameras, and without the children of other pieces."""
    solid = dict.fromkeys(obj for obj in objects if obj.type not in {"LIGHT", "CAMERA"})
    return sorted((obj for obj in solid if obj.parent not in solid), key=lambda obj: obj.name)


def likenesses(objects: Iterable[Object]) -> dict[Object, Hashable]:
    """Equal for copies, whether their meshes are linked or not, and different for any two that look different."""
    children, of_mesh = children_by_parent(), cache(_mesh_likeness)

    def of(obj: Any) -> Hashable:
        data = of_mesh(obj.data) if obj.type == "MESH" else obj.instance_collection or stem(obj)
        parts = Counter((of(child), _rounded(child.matrix_local)) for child in children.get(obj, ()))
        paint = tuple(slot.material for slot in obj.material_slots), obj.color[:]
        return data, paint, tuple(map(_modifier_likeness, obj.modifiers)), frozenset(parts.items())

    return {obj: of(obj) for obj in objects}


def _mesh_likeness(mesh: Any) -> Hashable:
    arrays = [
        (mesh.vertices, "co", 3, np.float32),
        (mesh.loops, "vertex_index", 1, np.int32),
        (mesh.polygons, "material_index", 1, np.int32),
        (mesh.polygons, "use_smooth", 1, np.bool_),
        *((layer.data, "uv", 2, np.float32) for layer in mesh.uv_layers),
        *((layer.data, "color", 4, np.float32) for layer in mesh.color_attributes),
    ]
    found = []
    for items, name, width, kind in arrays:
        items.foreach_get(name, values := np.empty(width * len(items), dtype=kind))
        found.append(hash(values.tobytes()))
    return tuple(found), tuple(key.value for key in (mesh.shape_keys.key_blocks if mesh.shape_keys else ()))


def _modifier_likeness(modifier: Any) -> Hashable:
    """What it points to is left out, since a copy's Boolean points to a copy of the cutter."""
    fields = (each for each in modifier.bl_rna.properties if not each.is_readonly and each.type != "POINTER")
    values = (getattr(modifier, each.identifier) for each in fields if not _PANEL_STATE.match(each.identifier))
    settings = [value if isinstance(value, str | int | float) else tuple(map(str, value)) for value in values]
    return modifier.type, getattr(modifier, "node_group", None), *settings


def _rounded(matrix: Any) -> bytes:
    return bytes((np.round(matrix, 3) + 0.0).tobytes())  # adding 0 turns -0.0 into 0.0


def children_by_parent() -> dict[Object, list[Object]]:
    """Without what the add-on made. `Object.children` searches the whole file on every call."""
    children = defaultdict(list)
    for obj in bpy.data.objects:
        if obj.parent and not was_made(obj) and not is_generator(obj):
            children[obj.parent].append(obj)
        elif obj.get("wfc_part_of") and is_loose_part(raw_tags(obj)) and not was_made(obj):
            whole = bpy.data.objects.get(str(obj["wfc_part_of"]))
            if whole and not whole.parent and not whole.get("wfc_part_of"):
                children[whole].append(obj)
    return children


def is_loose_part(tags: Mapping[str, Any]) -> bool:
    """An object whose only tag is `wfc_part_of` goes with that piece as a child would."""
    return set(tags) == {"wfc_part_of"}


def stem(obj: ID) -> str:
    return re.sub(r"\.\d{3,}$", "", obj.name)


def undo_stance(tile: Object) -> Floats:
    """Takes back the turn and scale that a tile has in the world, which its copies' matrices hold too."""
    return np.array(tile.matrix_world.to_3x3().inverted_safe().to_4x4(), dtype=np.float64)


def turn_in(pose: Floats, sides: int) -> Rotation | None:
    """None if the matrix also tilts, scales or turns by an odd angle."""
    upright = np.abs(pose[2, :3] - (0, 0, 1)).max() < 0.02
    return next((turn for turn, at in _turns(sides) if upright and np.abs(pose[:2, :2] - at).max() < 0.05), None)


@cache
def _turns(sides: int) -> list[tuple[Rotation, Floats]]:
    return [(turn, turn.matrix()) for turn in allowed_group(sides, mirror=True)]
