"""Brings kits into the scene, and tidies them."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Collection, Mapping

import bpy
import numpy as np
from bpy.types import Object, Scene
from mathutils import Vector

from wfc_engine import InputError

from ..editing.renames import rename_in_settings
from ..generating.surfaces import add_grid
from ..generator.cell_space import grid_space_of, space_of, world_corners
from ..generator.objects import add_generator, generators_in
from ..generator.settings import set_borders, settings_of
from ..host.hierarchy import ancestors
from ..host.libraries import is_local
from ..host.types import Context
from ..reading.constraints import set_constraints
from ..reading.copies import arranged_objects
from ..reading.misfits import tile_boxes
from ..reading.quad_grid import read_space
from ..tags.properties import get_tag
from .catalogue import catalogue
from .examples import EXAMPLES
from .examples.build import add_tiles
from .examples.kit import Example

_GAP = 0.5
"""In cells."""


def add_example(context: Context, kit: str) -> tuple[Object, Example]:
    example, scene = EXAMPLES[kit][2](), context.scene
    neighbours = [world_corners(other) for other in generators_in(scene)]
    collection, names = add_tiles(example, scene)
    collection.hide_render = True
    generator = add_generator(context, example.title)
    settings = settings_of(generator)
    for path, value in example.settings.items():
        group, _, name = path.rpartition(".")
        setattr(settings.path_resolve(group) if group else settings, name, value)
    set_borders(generator, example.borders)
    set_constraints(generator, example.constraints)
    settings.paths.end_tiles = example.route
    _add_sketches(scene, generator, example)
    rename_in_settings(generator, names.get)
    if neighbours:
        generator.location.x = np.concatenate(neighbours)[:, 0].max() + 4 * settings.cell_size[0]
        generator.location.x -= grid_space_of(generator).bounds()[0][0] if example.surface else 0
    context.view_layer.update()
    if example.sample is None:
        settings.tiles = collection
        lay_out(scene, generator)
    else:
        _use_as_sample(generator, collection.objects[0], example.sample)
    return generator, example


def _add_sketches(scene: Scene, generator: Object, example: Example) -> None:
    settings = settings_of(generator)
    if example.surface:
        add_grid(scene, generator, *example.surface, seed=0)
        space = read_space(scene, generator)
        bottoms = np.argwhere(np.ones((*space.shape[:2], 1)))
        for cell in example.sculpted(space.centres(bottoms)) if example.sculpted else ():
            settings.sculpt.dabs.add().cell = cell
    for noise in example.noises:
        guide, sketch = settings.guides.add(), bpy.data.objects.new("WFC Noise", None)
        scene.collection.objects.link(sketch)
        sketch.parent = generator
        for name, value in {"kind": "NOISE", "object": sketch, **noise}.items():
            setattr(guide, name, value)


def _use_as_sample(generator: Object, mesh: Object, values: Mapping[str, object]) -> None:
    del mesh["wfc_tile"]
    x, y, z = world_corners(generator).min(axis=0)
    mesh.location = (x, y - 1.25 * mesh.dimensions.y, z)
    for name, value in {"object": mesh, **values}.items():
        setattr(settings_of(generator).samples[0], name, value)


def lay_out(scene: Scene, generator: Object) -> int:
    """Puts every piece in rows on the grid's -Y side, by role and family. Only their locations change."""
    arranged, entries = set(arranged_objects(generator)), catalogue(scene, generator)
    everything = {entry.obj for entry in entries}
    groups = {each.obj: each.group for each in entries if is_local(each.obj) and each.obj not in arranged}
    groups = {obj: group for obj, group in groups.items() if everything.isdisjoint(ancestors(obj))}
    if not groups:
        raise InputError("There are no tiles to lay out. Press Detect, or select some meshes and press Tag Selected.")
    # A collider, a marker or a loose part keeps its place in its piece.
    by_name = {obj.name: obj for obj in groups}
    loose = (obj for obj in scene.objects if is_local(obj) and everything.isdisjoint(ancestors(obj)))
    wholes = {obj: by_name[name] for obj in loose if (name := str(get_tag(obj, "wfc_part_of"))) in by_name}
    places = _places(generator, {obj: group for obj, group in groups.items() if obj not in wholes})
    moves = {obj: Vector(place) - obj.matrix_world.translation for obj, place in places.items()}
    for obj in {*groups, *wholes}:
        place = obj.matrix_world.copy()
        place.translation += moves.get(wholes.get(obj, obj), Vector())
        if obj.parent:
            place = (obj.parent.matrix_world @ obj.matrix_parent_inverse).inverted_safe() @ place
        obj.location = place.translation - obj.delta_location
    return len(groups)


def is_piled(pieces: Collection[Object]) -> bool:
    """Whether most stand in one place, as they do when each is imported from a file of its own."""
    places = Counter(obj.matrix_world.translation.to_tuple(3) for obj in pieces if obj.visible_get())
    return max(places.values(), default=0) > max(len(pieces) / 2, 2)


def _places(generator: Object, groups: Mapping[Object, str]) -> dict[Object, tuple[float, float, float]]:
    """Shelf packing. Each piece gets a cell's room or more, and each group starts a row."""
    space, corners, known = space_of(generator), world_corners(generator), tile_boxes(list(groups))
    cell = np.ptp(space.outline(), axis=0)
    boxes = {obj: np.nan_to_num(known.get(obj, np.zeros((2, 3)))[:, :2], posinf=0, neginf=0) for obj in groups}
    rooms = {obj: np.maximum(np.ptp(box, axis=0), cell) + _GAP * cell for obj, box in boxes.items()}
    width = max(float(np.ptp(corners[:, 0])), math.sqrt(sum(room.prod() for room in rooms.values())))
    left, front, ground = corners.min(axis=0)
    places, x, y, depth, last = {}, 0.0, front - cell[1], 0.0, ""
    for obj, room in rooms.items():
        if x + room[0] > width or groups[obj] != last:
            x, y, depth, last = 0.0, y - depth, 0.0, groups[obj]
        middle = np.array([left + x, y]) + room * (0.5, -0.5) - boxes[obj].mean(axis=0)
        places[obj] = (middle[0], middle[1], ground - space.floor)
        x, depth = x + room[0], max(depth, room[1])
    return places
