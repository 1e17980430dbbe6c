"""Brings kits into the scene, and tidies them."""

from __future__ import annotations

import math
from collections.abc import Mapping

import numpy as np
from bpy.types import Object, Scene

from wfc_engine import InputError

from ..editing.renames import rename_in_settings
from ..generator.cell_space import space_of, world_corners
from ..generator.objects import add_generator, generators_in
from ..generator.settings import set_borders, settings_of
from ..host.libraries import is_local
from ..host.types import Context
from ..reading.constraints import set_constraints
from ..reading.copies import arranged_objects
from ..reading.misfits import tile_boxes
from ..reading.tiles import tagged_objects
from .examples import EXAMPLES
from .examples.build import add_tiles
from .examples.kit import Example

_SPACING = 1.5


def add_example(context: Context, kit: str) -> tuple[Object, Example]:
    example, scene = EXAMPLES[kit][2](), context.scene
    neighbours = [world_corners(other) for other in generators_in(scene)]
    collection, names = add_tiles(example, scene)
    collection.hide_render = True
    generator = add_generator(context, example.title)
    settings = settings_of(generator)
    for name, value in example.settings.items():
        setattr(settings, name, value)
    set_borders(generator, example.borders)
    set_constraints(generator, example.constraints)
    settings.paths.end_tiles = example.route
    rename_in_settings(generator, names.get)
    if neighbours:
        generator.location.x = np.concatenate(neighbours)[:, 0].max() + 4 * settings.cell_size[0]
    context.view_layer.update()
    if example.sample is None:
        settings.tiles = collection
        lay_out(scene, generator)
    else:
        _use_as_sample(generator, collection.objects[0], example.sample)
    return generator, example


def _use_as_sample(generator: Object, mesh: Object, values: Mapping[str, object]) -> None:
    del mesh["wfc_tile"]
    x, y, z = world_corners(generator).min(axis=0)
    mesh.location = (x, y - 1.25 * mesh.dimensions.y, z)
    for name, value in {"object": mesh, **values}.items():
        setattr(settings_of(generator).samples[0], name, value)


def lay_out(scene: Scene, generator: Object) -> int:
    """Puts the tiles in rows on the grid's -Y side. Only their locations change."""
    arranged = set(arranged_objects(generator))
    tiles = [tile for tile in tagged_objects(scene, generator) if is_local(tile) and tile not in arranged]
    if not tiles:
        raise InputError("There are no tiles to lay out. Press Detect, or select some meshes and press Tag Selected.")
    space, corners = space_of(generator), world_corners(generator)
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
