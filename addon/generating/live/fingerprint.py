"""A cheap summary of all that a solve depends on, to notice when it has gone stale.

It is found by walking the settings, so a new setting counts without being listed.
"""

from __future__ import annotations

from collections.abc import Container
from typing import Any

import numpy as np
from bpy.types import ID, Image, Object, PropertyGroup, Scene

from wfc_engine.base.arrays import Floats

from ...generator.objects import was_made
from ...generator.settings import settings_of
from ...reading.copies import arranged_objects
from ...reading.forms import form_of
from ...reading.tiles import tagged_objects, with_children
from ..anchors import anchored_name

ONLY_SHOWN = {"delay", "show_entropy", "layer", "paths", "best", "detect", "time_limit", "auto_update", "show_unmet"}
"""With the hidden ones, the settings that have no bearing on a result."""
_TAKEN_IN = {"anchors", "output", "weld", "drop_hidden", "chunk_size"}
"""A run follows these without starting again."""


def fingerprint(scene: Scene, generator: Object, but: Container[str] = frozenset(ONLY_SHOWN | _TAKEN_IN)) -> list[Any]:
    tiles = tagged_objects(scene, generator)
    return [
        values_of(settings_of(generator), but),
        [(obj.name, np.array(obj.matrix_basis).tobytes()) for obj in arranged_objects(generator)],
        [(tile.name, repr(tags)) for tile, tags in tiles.items()],
        [form_of(part) for parts in with_children(list(tiles)).values() for part in parts],
    ]


def anchor_list(generator: Object) -> set[tuple[Any, ...]]:
    anchors = settings_of(generator).anchors
    return {(tuple(each.cell), anchored_name(each), each.turn, each.ban) for each in anchors}


def values_of(group: Any, but: Container[str] = ()) -> list[Any]:
    """For a group of a generator's settings, with the groups in it and the objects that they point to."""
    fields = (field for field in group.bl_rna.properties if field.is_runtime and not field.is_hidden)
    return [_summary(getattr(group, each.identifier), group.id_data) for each in fields if each.identifier not in but]


def _summary(value: Any, generator: Object) -> Any:
    if isinstance(value, PropertyGroup):
        return values_of(value)
    if isinstance(value, Object):
        into_grid = np.linalg.pinv(_placement(generator))
        return [_part(part, into_grid) for part in (value, *value.children_recursive) if not was_made(part)]
    if isinstance(value, Image):
        return value.name, value.filepath, value.is_dirty and _painted(value)
    if isinstance(value, ID):
        return value.name
    if value is None or isinstance(value, str | int | float | set):
        return value
    return [_summary(each, generator) for each in value]


def _part(obj: Any, into_grid: Floats) -> Any:
    """Where it lies in the grid, so that it may move with the generator, but not against it."""
    shown = obj.empty_display_type, obj.empty_display_size, *obj.empty_image_offset
    picture = _summary(obj.data, obj) if obj.type == "EMPTY" else None
    modifiers = [
        _summary(getattr(modifier, field.identifier), obj)
        for modifier in obj.modifiers
        for field in modifier.bl_rna.properties
        if field.type in {"BOOLEAN", "INT", "FLOAT", "ENUM"} and not field.is_readonly
    ]
    return obj.name, (into_grid @ _placement(obj)).round(5).tolist(), form_of(obj), shown, picture, modifiers


def _placement(obj: Object) -> Floats:
    """As `matrix_world`, which is out of date until the scene is next evaluated."""
    if obj.constraints:
        return np.array(obj.matrix_world, dtype=np.float64)
    own = np.array(obj.matrix_basis, dtype=np.float64)
    return _placement(obj.parent) @ np.array(obj.matrix_parent_inverse) @ own if obj.parent else own


def _painted(image: Any) -> int:
    pixels = np.empty(len(image.pixels), dtype=np.float32)
    image.pixels.foreach_get(pixels)
    return hash(pixels.tobytes())
