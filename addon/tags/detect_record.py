"""Remembers which tags Detect wrote. A tag that differs from the record is the user's, and stays."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from bpy.types import Object
from mathutils import Vector

from wfc_engine.interface import CellSpace, tag_name

from .properties import raw_tags

FORMAT_VERSION = 2
"""Version 1 has no `size`."""
_RECORD = "_wfc_detected"


def recorded_tags(obj: Object) -> dict[str, Any]:
    tags = _record(obj).get("tags")
    return tags if isinstance(tags, dict) else {}


def own_tags(obj: Object) -> dict[str, Any]:
    """The user's, by their proper names."""
    recorded = recorded_tags(obj)
    stated = {key: value for key, value in raw_tags(obj).items() if str(value).strip()}
    return {str(tag_name(key)): value for key, value in stated.items() if not _same(recorded.get(key), value)}


def write_tags(obj: Object, tags: Mapping[str, Any], space: CellSpace) -> None:
    """Replaces what Detect wrote before. With no tags, the object is as Detect first found it."""
    own, recorded = own_tags(obj), recorded_tags(obj)
    for key in raw_tags(obj):
        if tag_name(key) not in own:
            del obj[key]
    for tag, value in tags.items():
        if tag not in own:
            obj[tag] = value
    if tags:
        # An edited tag keeps its entry, which tells a face that was painted from one that was left alone.
        kept = {tag: value for tag, value in recorded.items() if tag in own}
        written = {tag: value for tag, value in tags.items() if tag not in own}
        measured = {"cell": _setting(obj, space), "size": _size(obj)}
        obj[_RECORD] = json.dumps({"version": FORMAT_VERSION, "tags": kept | written, **measured})
    elif obj.get(_RECORD) is not None:
        del obj[_RECORD]
    obj.update_tag()


def claim_as_tile(obj: Object) -> None:
    """Makes it a tile by the user's word, which Detect does not question."""
    if obj.get(_RECORD) is not None:
        tags = {tag: value for tag, value in recorded_tags(obj).items() if tag != "wfc_tile"}
        obj[_RECORD] = json.dumps(_record(obj) | {"tags": tags})
    for key in raw_tags(obj):
        if tag_name(key) == "wfc_tile":
            del obj[key]
    obj["wfc_tile"] = 1


def was_measured_for(obj: Object, space: CellSpace) -> bool:
    return bool(_record(obj).get("cell") == _setting(obj, space))


def is_as_measured(obj: Object, space: CellSpace) -> bool:
    """Whether the cell, and the box of the object about its origin, are as they were when Detect last ran."""
    return was_measured_for(obj, space) and _record(obj).get("size", _size(obj)) == _size(obj)


def _size(obj: Object) -> str:
    corners = [obj.matrix_world.to_3x3() @ Vector(obj.bound_box[corner]) for corner in (0, 6)]
    return " ".join(f"{round(x, 4) + 0.0:.4g}" for corner in corners for x in corner[:])


def _setting(obj: Object, space: CellSpace) -> str:
    return " ".join([space.cell, space.origin, *(f"{x:.4g}" for x in (*space.size, *obj.matrix_world.to_scale()[:]))])


def _record(obj: Object) -> dict[str, Any]:
    try:
        record = json.loads(obj.get(_RECORD, "{}"))
    except (TypeError, ValueError):
        return {}
    return record if isinstance(record, dict) else {}


def _same(recorded: Any, value: Any) -> bool:
    """A weight comes back from FBX or from a slider in single precision."""
    numbers = isinstance(recorded, int | float) and isinstance(value, int | float)
    return bool(abs(recorded - value) <= 1e-6 * abs(recorded) if numbers else recorded == value)
