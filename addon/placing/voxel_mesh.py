"""Voxels as a coloured mesh."""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np

from wfc_engine.base.arrays import Floats, Ints
from wfc_engine.base.colours import Colour, finish_of, name_of, to_linear
from wfc_engine.interface import WHOLE, Window, mesh_voxels, shading_of

from ..generator.objects import was_made
from ..host.meshes.arrays import Layer, MeshArrays
from .ownership import claim


def voxel_mesh(
    voxels: Ints, colours: Sequence[Colour], corner: Floats, voxel_size: Sequence[float], window: Window = WHOLE
) -> MeshArrays:
    """Each colour is both a material, which every viewport and exporter shows, and a colour attribute."""
    points, corners, values = mesh_voxels(voxels, window)
    used, slots = np.unique(values, return_inverse=True)
    ends = np.stack([corners, np.roll(corners, -1, axis=1)]).reshape(2, -1).astype(np.int64)
    keys, corner_edges = np.unique(ends.min(axis=0) * len(points) + ends.max(axis=0), return_inverse=True)
    linear = np.array([_linear(colours[value]) for value in used], dtype=np.float32).reshape(-1, 4)
    return MeshArrays(
        points=(points * np.array(voxel_size) + corner).astype(np.float32),
        edges=np.stack(np.divmod(keys, max(len(points), 1)), axis=1).astype(np.int32),
        corner_points=corners.ravel(),
        corner_edges=corner_edges.astype(np.int32),
        face_sizes=np.full(len(corners), 4, dtype=np.int32),
        smooth=np.zeros(len(corners), dtype=np.bool_),
        sharp=np.zeros(len(keys), dtype=np.bool_),
        seams=np.zeros(len(keys), dtype=np.bool_),
        material_numbers=slots.astype(np.int32),
        materials=[_material(colours[value]) for value in used],
        normals=np.empty((0, 3), dtype=np.float32),
        custom_normals=False,
        layers={Layer("Color", "CORNER", "FLOAT_COLOR"): np.repeat(linear[slots], 4, axis=0)},
    )


def flat_material(name: str, linear: Sequence[float], roughness: float = 0.8, metallic: float = 0.0) -> Any:
    """`linear` is RGBA."""
    material: Any = bpy.data.materials.new(name)
    material.diffuse_color, material.roughness, material.metallic = linear, roughness, metallic
    if material.node_tree is None:
        material.use_nodes = True
    shader = _shader(material)
    for socket, value in {
        "Base Color": linear,
        "Alpha": linear[3],
        "Roughness": roughness,
        "Metallic": metallic,
    }.items():
        shader.inputs[socket].default_value = value
    return material


def picture_material(name: str, image: Any) -> Any:
    """For pixel art, which is not smoothed."""
    material = flat_material(name, (0.8, 0.8, 0.8, 1))
    texture = material.node_tree.nodes.new("ShaderNodeTexImage")
    texture.image, texture.interpolation, texture.extension, texture.location = image, "Closest", "EXTEND", (-300, 300)
    material.node_tree.links.new(texture.outputs["Color"], _shader(material).inputs["Base Color"])
    return material


def is_voxel_material(name: str) -> bool:
    return name.startswith("WFC #")


def _linear(colour: Colour) -> list[float]:
    return [*to_linear(np.array(colour[:3])).tolist(), colour[3] / 255]


def _material(colour: Colour) -> Any:
    finish = finish_of(colour)
    name = f"WFC {name_of(colour)}" + (
        f" {dict(finish)['_type'][1:16]} {zlib.crc32(repr(finish).encode()) % 1000:03}" if finish else ""
    )
    material = bpy.data.materials.get(name)
    if not was_made(material):
        shading = shading_of(finish)
        claim(material := flat_material(name, _linear(colour), shading.roughness, shading.metallic))
        inputs = _shader(material).inputs
        # Blender 4 renamed two of these.
        for names, value in (
            (("Emission Color", "Emission"), _linear(colour) if shading.emission else (0, 0, 0, 1)),
            (("Emission Strength",), shading.emission),
            (("Transmission Weight", "Transmission"), shading.transmission),
            (("IOR",), shading.ior),
        ):
            next(inputs[each] for each in names if each in inputs).default_value = value
    return material


def _shader(material: Any) -> Any:
    return next(node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED")
