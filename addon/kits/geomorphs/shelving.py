"""Where new geomorph tiles go: into the generator's library, and onto free ground beside the grid."""

from __future__ import annotations

import math

import numpy as np
from bpy.types import Collection, Object, Scene

from wfc_engine import InputError

from ...generator.cell_space import space_of, world_corners
from ...generator.settings import settings_of
from ...host.libraries import require_local
from ...reading.tiles import tagged_objects

_SPACING = 1.25


def require_room_for_geomorphs(generator: Object) -> None:
    settings = settings_of(generator)
    if settings.cell != "SQUARE":
        raise InputError("Geomorphs are square. Set the grid's Shape to Square.")
    require_local(settings.tiles)


def shelve(scene: Scene, generator: Object, collection: Collection, tiles: list[Object]) -> None:
    """Makes a collection of new tiles, which is not in the scene, part of the generator's library."""
    settings, others = settings_of(generator), list(tagged_objects(scene, generator))
    collection.hide_render = True
    (settings.tiles or scene.collection).children.link(collection)
    if not settings.tiles and not others:
        settings.tiles = collection
    space, corners = space_of(generator), world_corners(generator)
    left, front, ground = corners.min(axis=0)
    front = min([front, *(other.matrix_world.translation.y for other in others)])
    width, depth = _SPACING * np.array(space.size[:2])
    columns = max(math.ceil(math.sqrt(len(tiles))), int(np.ptp(corners[:, 0]) / width))
    for number, tile in enumerate(tiles):
        row, column = divmod(number, columns)
        tile.location = (left + (column + 0.5) * width, front - (row + 1.5) * depth, ground - space.floor)


def floor_centre(generator: Object) -> tuple[float, float, float]:
    """The centre of a cell's floor, as seen from its tile's origin."""
    space = space_of(generator)
    x, y, _ = -space.tile_offset
    return float(x), float(y), space.floor
