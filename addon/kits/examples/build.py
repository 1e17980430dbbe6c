"""Turns an example's plain data into Blender objects."""

from __future__ import annotations

import bpy

from wfc_engine.interface import TAGS_THAT_NAME_TILES, renamed_in_tag

from ...placing.voxel_mesh import flat_material
from .kit import Example, Model, Paint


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
            tile[tag] = renamed_in_tag(tag, str(value), names.get) if tag in TAGS_THAT_NAME_TILES else value
    return collection, names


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
