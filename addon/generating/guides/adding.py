"""Makes a guide of the selected object, or of a new one that is a fair first sketch."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from typing import Any, cast

import bmesh
import bpy
import numpy as np
from bpy.types import Object, Scene

from wfc_engine import InputError
from wfc_engine.interface import CellSpace, Palette, blamed_on

from ...generator.cell_space import space_of
from ...generator.objects import generators_in, is_generator, select_only, was_made
from ...generator.settings import settings_of
from ...generator.settings.guides import guide_objects
from ...host.hierarchy import ancestors
from ...host.types import Context
from ...reading.guides.pictures import guess_colours, read_picture
from ...reading.guides.sketches import palette_of
from ...reading.quad_grid import grid_of, read_space
from ...reading.source import Source, read_source
from ...tags.properties import raw_tags

_LIKELY_WISHES = {
    "CURVE": ("road", "path", "street", "track", "river", "wall", "pipe", "floor"),
    "NOISE": ("water", "sea", "forest", "tree", "grass", "floor"),
}
_PIXELS_TO_A_CELL = 8


def add_guide(context: Context, generator: Object, kind: str, filepath: str = "") -> None:
    image = _load(filepath) if filepath and kind == "IMAGE" else None
    chosen = [] if image else [obj for obj in _free_selection(context) if _suits(obj, kind)]
    for obj in chosen or [_new_object(context, generator, kind, image)]:
        guide = settings_of(generator).guides.add()
        guide.kind = kind
        guide.object = obj
        with suppress(InputError):  # a generator with no tiles yet has nothing to suggest
            if kind in _LIKELY_WISHES:
                guide.wish = _source_and_palette(context.scene, generator)[1].suggestion(*_LIKELY_WISHES[kind])
            elif kind == "IMAGE":
                guess_wishes(context.scene, generator, guide)


def guess_wishes(scene: Scene, generator: Object, guide: Any) -> None:
    """Lists the picture's colours afresh. One that was listed already keeps its wish."""
    if guide.kind != "IMAGE" or guide.object is None:
        raise InputError("Only an Image guide that has an object has colors to guess.")
    source, palette = _source_and_palette(scene, generator)
    with blamed_on(f"The guide '{guide.object.name}'"):
        samples = read_picture(scene, generator, guide)[0]
    guessed = guess_colours(scene, generator, source, palette, samples)
    known = [(tuple(each.color), each.wish) for each in guide.colors]
    guide.colors.clear()
    for colour, wish in guessed:
        entry = guide.colors.add()
        entry.color = colour
        entry.wish = next((own for old, own in known if np.allclose(old, colour, atol=0.05)), wish)


def _source_and_palette(scene: Scene, generator: Object) -> tuple[Source, Palette]:
    source, space = read_source(scene, generator), read_space(scene, generator)
    return source, palette_of(source, grid_of(generator, space), ())


def _free_selection(context: Context) -> list[Object]:
    """No piece of a kit or of a result, and nothing that is a guide already."""
    in_use = {obj for each in generators_in(context.scene) for obj in guide_objects(settings_of(each))}
    selected = list(context.view_layer.objects.selected)
    return [
        obj
        for obj in selected
        if not (obj in in_use or is_generator(obj) or any(parent in selected for parent in ancestors(obj)))
        and not any(was_made(each) or raw_tags(each) for each in (obj, *ancestors(obj)))
    ]


def _suits(obj: Object, kind: str) -> bool:
    is_picture = obj.type == "EMPTY" and obj.data is not None
    return {"BLOCKOUT": obj.type == "MESH", "CURVE": obj.type == "CURVE", "IMAGE": is_picture}.get(kind, False)


def _new_object(context: Context, generator: Object, kind: str, image: Any) -> Object:
    space, name = read_space(context.scene, generator), f"WFC {kind.title()}"
    low, high = space.bounds()
    if settings_of(generator).surface:  # it is sized for the box round that
        space = replace(space_of(generator), shape=tuple(np.ceil((high - low) / space.size).astype(int).tolist()))
    data = _box(name, space) if kind == "BLOCKOUT" else _bend(name, space) if kind == "CURVE" else None
    obj: Any = bpy.data.objects.new(name, data)
    obj.parent, obj.location = generator, (*(low + high)[:2] / 2, low[2])
    if kind == "NOISE":
        obj.empty_display_size = 2 * space.size[0]
    elif kind == "IMAGE":
        obj.empty_display_type, obj.empty_display_size = "IMAGE", 1
        obj.data = image or _blank(name, space)
        obj.scale = (*(high - low)[:2] * max(obj.data.size) / np.array(obj.data.size), 1)
        obj.use_empty_image_alpha, obj.color[3], obj.empty_image_depth = True, 0.25, "FRONT"
    context.scene.collection.objects.link(obj)
    select_only(context, obj)
    return cast(Object, obj)


def _box(name: str, space: CellSpace) -> Any:
    """Of whole cells: a third of the grid across, and half as high."""
    shape, mesh, box = np.array(space.shape), bpy.data.meshes.new(name), bmesh.new()
    cells = (shape - 2 * (shape // 3)) * (1, 1, 0) + (0, 0, -(-shape[2] // 2))
    for vertex in bmesh.ops.create_cube(box, size=1)["verts"]:
        vertex.co = (np.array(vertex.co) + np.array([0, 0, 0.5])) * cells * space.size
    box.to_mesh(mesh)
    box.free()
    return mesh


def _bend(name: str, space: CellSpace) -> Any:
    """From one side of the grid to the other."""
    curve: Any = bpy.data.curves.new(name, "CURVE")
    curve.dimensions, (width, depth, _) = "3D", np.ptp(space.bounds(), axis=0)
    points = curve.splines.new("BEZIER").bezier_points
    points.add(1)
    for point, sign in zip(points, (-1, 1), strict=True):
        point.co = (sign * width * 0.52, sign * depth / 5, 0)
        point.handle_left_type = point.handle_right_type = "ALIGNED"
        point.handle_left, point.handle_right = (np.add(point.co, (way * width / 2, 0, 0)) for way in (-1, 1))
    return curve


def _blank(name: str, space: CellSpace) -> Any:
    """To paint on in the Image Editor."""
    width, height = (min(_PIXELS_TO_A_CELL * cells, 1024) for cells in space.shape[:2])
    image: Any = bpy.data.images.new(name, width, height, alpha=True)
    image.generated_color = (0, 0, 0, 0)
    return image


def _load(filepath: str) -> Any:
    with suppress(RuntimeError):
        image: Any = bpy.data.images.load(filepath, check_existing=True)
        if all(image.size):
            return image
        if not image.users:
            bpy.data.images.remove(image)
    raise InputError(f"{filepath} is missing, or is no picture that Blender can read. Choose another file.")
