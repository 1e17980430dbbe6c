"""Turns an example's plain data into Blender objects."""

from __future__ import annotations

import re
from collections.abc import Mapping

import bpy

from ..meshes.voxels import flat_material
from .kit import Example, Model, Paint

_TAGS_THAT_NAME_TILES = ("wfc_neighbors", "wfc_neighbours", "wfc_never", "wfc_becomes")
# A name starts the list or follows a separator, and is not itself a face or a turn, which end in a colon.
_NAME = re.compile(r"(^|[,;:])(\s*)([^,;:!]+?)(?=\s*(?:[,;!]|$))")


def add_tiles(example: Example, scene: bpy.types.Scene) -> tuple[bpy.types.Collection, dict[str, str]]:
    """A new collection with an object for each piece, and the name that Blender gave each piece's object."""
    collection = bpy.data.collections.new(f"{example.title} Tiles")
    scene.collection.children.link(collection)
    objects = {
        piece.name: bpy.data.objects.new(piece.name, _mesh(piece.name, piece.model) if piece.model else None)
        for piece in example.pieces
    }
    names = {name: tile.name for name, tile in objects.items()}
    for piece in example.pieces:
        tile = objects[piece.name]
        collection.objects.link(tile)
        for tag, value in (piece.tags or {"wfc_tile": 1}).items():
            tile[tag] = renamed(str(value), names) if tag in _TAGS_THAT_NAME_TILES else value
    return collection, names


def renamed(tile_list: str, names: Mapping[str, str]) -> str:
    """A list such as `+x: Door!90, Wall`, with each piece's name changed to its object's."""
    return _NAME.sub(lambda match: match[1] + match[2] + names.get(match[3], match[3]), tile_list)


def _mesh(name: str, model: Model) -> bpy.types.Mesh:
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(model.vertices, [], model.faces)
    slots = {paint: slot for slot, paint in enumerate(dict.fromkeys(model.paints))}
    for paint in slots:
        mesh.materials.append(_material(paint))
    mesh.polygons.foreach_set("material_index", [slots[paint] for paint in model.paints])
    mesh.polygons.foreach_set("use_smooth", model.smooth)
    mesh.update()
    return mesh


def _material(paint: Paint) -> bpy.types.Material:
    # The prefix keeps a user's own "Grass" from being taken for ours.
    name = f"WFC {paint.name}"
    return bpy.data.materials.get(name) or flat_material(name, (*paint.colour, 1.0), paint.roughness, paint.metallic)
