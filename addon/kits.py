"""Brings kits into the scene, and tidies them."""

from __future__ import annotations

import math

import numpy as np
from bpy.types import Object, Scene

from wfc_engine import InputError
from wfc_engine.arrays import Floats
from wfc_engine.tiles.names import Mention, read_mention, split_outside_quotes

from .cell_space import CellSpace, transformed
from .examples import EXAMPLES
from .examples.build import add_tiles
from .examples.kit import Example
from .generators import add_generator, generators_in
from .hints import Context
from .reading.fit import tile_boxes
from .reading.tiles import tagged_objects
from .settings import BORDERS, settings_of

_SPACING = 1.5


def add_example(context: Context, kit: str) -> tuple[Object, Example]:
    example, scene = EXAMPLES[kit][2](), context.scene
    neighbours = [world_corners(other) for other in generators_in(scene)]
    collection, names = add_tiles(example, scene)
    collection.hide_render = True
    generator = add_generator(context, example.title)
    settings = settings_of(generator)
    settings.tiles = collection
    for name, value in example.settings.items():
        setattr(settings, name, value)
    for side, border in example.borders.items():
        stored = getattr(settings, BORDERS[side][0])
        mentions = (read_mention(piece) for piece in split_outside_quotes(border.tiles, ",") if piece)
        stored.tiles = ", ".join(str(Mention(names[each.tile], each.rotation)) for each in mentions)
        stored.socket, stored.mode = border.socket, "TILES" if border.tiles else "SOCKET"
    if neighbours:
        generator.location.x = np.concatenate(neighbours)[:, 0].max() + 4 * settings.cell_size[0]
    context.view_layer.update()
    lay_out(scene, generator)
    return generator, example


def lay_out(scene: Scene, generator: Object) -> int:
    """Puts the tiles in rows on the grid's -Y side. Only their locations change."""
    tiles = [tile for tile in tagged_objects(scene, generator) if not tile.library]
    if not tiles:
        raise InputError("There are no tiles to lay out. Select some meshes and press Tag Selected.")
    space, corners = CellSpace.of(generator), world_corners(generator)
    half = np.ptp(space.outline(), axis=0) / 2
    boxes = np.array([[-half, half], *(box[:, :2] for box in tile_boxes(tiles).values())])
    low, high = boxes[:, 0].min(axis=0), boxes[:, 1].max(axis=0)
    pitch = high - low + (_SPACING - 1) * 2 * half
    columns = max(math.ceil(math.sqrt(len(tiles))), int(np.ptp(corners[:, 0]) / pitch[0]))
    left, front, ground = corners.min(axis=0)
    for number, tile in enumerate(tiles):
        row, column = divmod(number, columns)
        place = tile.matrix_world.copy()
        place.translation = (
            left - low[0] + column * pitch[0],
            front - 2 * half[1] - high[1] - row * pitch[1],
            ground - space.floor,
        )
        if tile.parent:
            place = (tile.parent.matrix_world @ tile.matrix_parent_inverse).inverted_safe() @ place
        tile.location = place.translation - tile.delta_location
    return len(tiles)


def world_corners(generator: Object) -> Floats:
    return transformed(generator.matrix_world, CellSpace.of(generator).corners())
