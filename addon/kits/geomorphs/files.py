"""Makes tiles of one file: a model, or a picture."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.types import ID, Object

from wfc_engine import InputError

from ...generator.objects import is_generator, was_made
from ...host.hierarchy import ancestors
from ...reading.geomorphs import TILE_TYPES
from ...tags.properties import raw_tags

MODELS = (".blend", ".glb", ".gltf", ".obj", ".fbx")
PICTURES = (".png", ".jpg", ".jpeg", ".webp", ".tif", ".tiff", ".bmp", ".tga")

_LARGEST_MB = 256
_KINDS_OF_DATA = ("objects", "collections", "meshes", "curves", "cameras", "lights", "materials", "images", "libraries")


def load_model(path: Path) -> list[list[Object]]:
    """Each tile in the file, with its children after it. None is in a collection.

    A file is one tile, unless objects in it are tagged.
    """
    with _tidily(path) as before:
        _import(path)
        new = [obj for obj in bpy.data.objects if obj not in before]
        if path.suffix.lower() == ".blend":
            # These came along inside collections that Empties instance.
            new = [obj for obj in new if not obj.users_collection]
        for obj in new:
            for collection in obj.users_collection:
                collection.objects.unlink(obj)
        families: dict[Object, list[Object]] = {}
        for obj in sorted(new, key=lambda obj: (obj.parent is not None, obj.name)):
            families.setdefault([obj, *ancestors(obj)][-1], []).append(obj)
        shapes = [family for family in families.values() if _is_shape(family)]
        if not shapes:
            raise InputError("it holds no mesh")
        tiles = [family for family in shapes if raw_tags(family[0])] or [_as_one(path.stem, shapes)]
        kept = {obj for family in tiles for obj in family}
        bpy.data.batch_remove([obj for obj in new if obj not in kept])
        return tiles


def load_picture(path: Path, size: tuple[float, float], centre: tuple[float, float, float]) -> Object:
    """A flat tile that shows the picture, with its top towards +Y."""
    with _tidily(path):
        image: Any = bpy.data.images.load(str(path), check_existing=True)
        if not image.size[0]:
            raise InputError("it is not a picture that Blender can read")
        image.buffers_free()  # or a library of hundreds would be held in memory at once
        corners = [(0, 0), (1, 0), (1, 1), (0, 1)]
        points = [(centre[0] + (u - 0.5) * size[0], centre[1] + (v - 0.5) * size[1], centre[2]) for u, v in corners]
        mesh: Any = bpy.data.meshes.new(path.stem)
        mesh.from_pydata(points, [], [(0, 1, 2, 3)])
        mesh.uv_layers.new(name="UVMap").data.foreach_set("uv", [float(at) for corner in corners for at in corner])
        mesh.materials.append(_picture_material(path.stem, image))
        return bpy.data.objects.new(path.stem, mesh)


@contextmanager
def _tidily(path: Path) -> Iterator[set[ID]]:
    """Leaves nothing behind if the file cannot be read, and no unused data if it can."""
    before = _data_blocks()
    try:
        if (megabytes := path.stat().st_size / 2**20) > _LARGEST_MB:
            raise InputError(f"its {megabytes:,.0f} MB are past the limit of {_LARGEST_MB} MB")
        yield before
    except (OSError, RuntimeError, InputError) as error:
        bpy.data.batch_remove(list(_data_blocks() - before))
        # An importer's message can be a whole traceback, which ends with the cause.
        lines = [line for line in str(error).splitlines() if line.strip() and not line.startswith("Location:")]
        cause = "".join(lines[-1:]).removeprefix("Error: ").rstrip(".")
        raise InputError(cause if isinstance(error, InputError) else f"it could not be read ({cause})") from None
    while unused := [block for block in _data_blocks() - before if not block.users and not isinstance(block, Object)]:
        bpy.data.batch_remove(unused)


def _data_blocks() -> set[ID]:
    return {block for kind in _KINDS_OF_DATA for block in getattr(bpy.data, kind)}


def _import(path: Path) -> None:
    suffix = path.suffix.lower()
    operators: Any = bpy.ops
    if suffix == ".blend":
        libraries: Any = bpy.data.libraries
        with libraries.load(str(path), link=False) as (offered, wanted):
            wanted.objects = offered.objects
        return
    group, name = {".obj": ("wm", "obj_import"), ".fbx": ("import_scene", "fbx")}.get(suffix, ("import_scene", "gltf"))
    if name not in dir(getattr(operators, group)):
        raise InputError(f"Blender's {suffix} importer is switched off. Enable it in Preferences > Add-ons")
    if bpy.app.version < (3, 5) and "bool" not in vars(np):
        vars(np)["bool"] = bool  # that glTF importer was written for an older numpy than some Linux builds use
    getattr(getattr(operators, group), name)(filepath=str(path))


def _is_shape(family: list[Object]) -> bool:
    """Not the file's camera or lamp, nor a generator with its result."""
    if is_generator(family[0]) or was_made(family[0]):
        return False
    return any(obj.type in TILE_TYPES and (obj.type != "EMPTY" or obj.instance_collection) for obj in family)


def _as_one(name: str, families: list[list[Object]]) -> list[Object]:
    if len(families) == 1 and families[0][0].type in TILE_TYPES:
        families[0][0].name = name
        return families[0]
    holder = bpy.data.objects.new(name, None)
    for root, *_ in families:
        root.parent = holder
        root.matrix_parent_inverse.identity()
    return [holder, *(obj for family in families for obj in family)]


def _picture_material(name: str, image: bpy.types.Image) -> Any:
    material: Any = bpy.data.materials.new(name)
    if material.node_tree is None:
        material.use_nodes = True
    nodes = material.node_tree.nodes
    shader = next(node for node in nodes if node.type == "BSDF_PRINCIPLED")
    shader.inputs["Roughness"].default_value = 1.0
    texture = nodes.active = nodes.new("ShaderNodeTexImage")
    # A repeating picture would bleed its far edge into every seam.
    texture.image, texture.extension, texture.location = image, "EXTEND", (-350, 250)
    material.node_tree.links.new(texture.outputs["Color"], shader.inputs["Base Color"])
    return material
