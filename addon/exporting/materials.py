"""An importer makes a material for each file of a kit, though all show one atlas. An export has it once."""

from __future__ import annotations

import os
import re
import zlib
from collections.abc import Hashable, Iterable
from functools import cache
from typing import Any

import bpy
import numpy as np
from bpy.types import Material, Mesh

_OF_ANY_NODE = set(bpy.types.Node.bl_rna.properties.keys()) - {"mute", "bl_idname", "name"}
_OF_ANY_BLOCK = {*bpy.types.ID.bl_rna.properties.keys(), "paint_active_slot", "preview_render_type"}


def stand_ins(materials: Iterable[Material]) -> dict[Material, Material]:
    """For each, the first that is set up just as it is. Without a texture, their names must differ only in a number."""
    image_key, first = cache(_image_key), dict[Hashable, Material]()

    def key(material: Any) -> Hashable:
        tree = material.node_tree
        nodes = sorted(tree.nodes, key=lambda node: node.name) if tree else []
        images = [getattr(node, "image", None) for node in nodes]
        links = [
            (each.from_node.name, each.from_socket.identifier, each.to_node.name, each.to_socket.identifier)
            for each in (tree.links if tree else ())
        ]
        sockets = [
            _plain(getattr(socket, "default_value", 0)) for node in nodes for socket in (*node.inputs, *node.outputs)
        ]
        name = "" if any(images) else re.sub(r"\.\d{3,}$", "", material.name)
        settings = _settings(material, _OF_ANY_BLOCK), *(_settings(node, _OF_ANY_NODE) for node in nodes)
        return name, settings, tuple(sockets), frozenset(links), tuple(image and image_key(image) for image in images)

    return {each: first.setdefault(key(each), each) for each in sorted(set(materials), key=lambda each: each.name)}


def with_stand_ins(mesh: Any, replaced: dict[Material, Material]) -> Mesh | None:
    """A copy of the mesh that uses them, or None if it does already."""
    wanted = [replaced.get(each) for each in mesh.materials]
    if wanted == list(mesh.materials):
        return None
    copy, kept = mesh.copy(), list(dict.fromkeys(wanted))
    numbers = np.empty(len(mesh.polygons), np.int32)
    mesh.polygons.foreach_get("material_index", numbers)
    copy.materials.clear()
    for material in kept:
        copy.materials.append(material)
    copy.polygons.foreach_set(
        "material_index", np.array(list(map(kept.index, wanted)), np.int32).take(numbers, mode="clip")
    )
    made: Mesh = copy
    return made


def _settings(owner: Any, skipped: set[str]) -> Hashable:
    """A ramp, a curve or a group counts by which one it is."""
    found = []
    for field in (field for field in owner.bl_rna.properties if field.identifier not in skipped):
        value = getattr(owner, field.identifier)
        if field.type not in {"POINTER", "COLLECTION"}:
            found.append(_plain(value))
        elif field.identifier in {"color_ramp", "mapping", "node_tree"} and not isinstance(owner, Material):
            found.append(value and value.as_pointer())
    return tuple(found)


def _plain(value: Any) -> Hashable:
    if isinstance(value, set):
        return frozenset(value)
    plain: Hashable = tuple(value) if hasattr(value, "__len__") and not isinstance(value, str) else value
    return plain


def _image_key(image: Any) -> Hashable:
    source = image.name
    if image.packed_file and not image.is_dirty:
        source = image.packed_file.size, zlib.crc32(image.packed_file.data)
    elif image.source == "FILE" and not image.is_dirty:
        source = os.path.realpath(bpy.path.abspath(image.filepath, library=image.library))
    return source, image.colorspace_settings.name, image.alpha_mode
