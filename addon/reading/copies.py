"""Tells which objects are copies of one another, and how a copy is turned."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable
from functools import cache
from typing import Any

import numpy as np
from bpy.types import Object

from wfc_engine import Rotation
from wfc_engine.base.arrays import Floats
from wfc_engine.rotation.group import allowed_group

from ..generator.settings import settings_of


def arranged_objects(generator: Object) -> list[Object]:
    """All that stands in the generator's arrangements."""
    settings = settings_of(generator)
    collections = [each.collection for each in settings.samples if each.collection and settings.source == "ARRANGED"]
    return [obj for collection in collections for obj in collection.all_objects]


def pieces_among(objects: Iterable[Object]) -> list[Object]:
    """Without the lamps and cameras, and without the children of other pieces."""
    solid = dict.fromkeys(obj for obj in objects if obj.type not in {"LIGHT", "CAMERA"})
    return sorted((obj for obj in solid if obj.parent not in solid), key=lambda obj: obj.name)


def likenesses(objects: Iterable[Object]) -> dict[Object, Hashable]:
    """Equal for copies, whether their meshes are linked or not."""

    @cache
    def of_mesh(mesh: Any) -> Hashable:
        points = np.empty(3 * len(mesh.vertices), dtype=np.float32)
        mesh.vertices.foreach_get("co", points)
        return hash(points.tobytes()), tuple(mesh.materials)

    return {obj: of_mesh(obj.data) if obj.type == "MESH" else obj.instance_collection or stem(obj) for obj in objects}


def stem(obj: Object) -> str:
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
