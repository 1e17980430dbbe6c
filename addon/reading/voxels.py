"""Samples whose tiles are colours: from a mesh, a .vox file or an image."""

from __future__ import annotations

import math
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.types import Scene

from wfc_engine import InputError, Sample, read_samples
from wfc_engine.base.arrays import Ints
from wfc_engine.base.colours import AIR, Colour, to_srgb
from wfc_engine.base.limits import MAX_CELLS, require_at_most
from wfc_engine.interface import blamed_on, transformed, voxelise, voxelise_in_colour

from ..generator.objects import is_of_version_1
from .evaluation import triangles_of
from .geometry import each_part
from .surfaces import read_surfaces

_NO_MATERIAL = "plain"


def read_voxels(scene: Scene, source: str, entry: Any) -> list[Sample]:
    if source == "VOX":
        samples = read_samples(Path(bpy.path.abspath(entry.path)))
    else:
        with blamed_on(f"'{(entry.image if source == 'IMAGE' else entry.object).name}'"):
            samples = [
                _from_image(entry.image, max(entry.palette_size, 2) if entry.reduce else None)
                if source == "IMAGE"
                else _from_mesh(scene, entry)
            ]
    return [sample.wrapped(tuple(entry.periodic)) for sample in samples]


def _from_image(image: Any, colours: int | None) -> Sample:
    require_at_most(math.prod(image.size), MAX_CELLS, "pixels", "A sample is small pixel art, often under 64 x 64.")
    return Sample.of_pixels(read_pixels(image), colours)


def read_pixels(image: Any) -> Ints:
    """`[x, y, 4]`: bytes of sRGB and alpha."""
    width, height = image.size
    if not width * height:
        raise InputError("The image has no pixels: its file is missing or damaged. Open it again.")
    pixels = np.empty((height, width, 4), dtype=np.float32)
    image.pixels.foreach_get(pixels.ravel())
    levels = np.rint(255 * pixels.clip(0, 1)).astype(np.uint8)
    if image.is_float:
        # Blender holds images of more than 8 bits as linear light, multiplied by alpha.
        levels[..., :3] = to_srgb(pixels[..., :3] / np.maximum(pixels[..., 3:], 1e-9))
    return np.swapaxes(levels, 0, 1)


def _from_mesh(scene: Scene, entry: Any) -> Sample:
    """With textures or vertex colours, a voxel is named by its colour, and otherwise after its material."""
    if entry.palette_size and not is_of_version_1(entry.id_data):
        surfaces, looks = read_surfaces(scene, [entry.object], colours=True)
        if any(paint.texture is not None for paint in looks):
            pixels = voxelise_in_colour(surfaces[entry.object], looks, entry.resolution)
            return Sample.of_pixels(pixels, entry.palette_size)
    numbers: dict[str, int] = {}
    colours: dict[str, Colour] = {}
    triangles, paints = [np.empty((0, 3, 3))], [np.empty(0, dtype=np.intp)]
    for _, obj, matrix in each_part(scene, [entry.object]):
        if obj.type == "MESH":
            materials = [slot.material for slot in obj.material_slots] or [None]
            names = [material.name.removeprefix("WFC ") if material else _NO_MATERIAL for material in materials]
            colours |= {name: _colour(material) for name, material in zip(names, materials, strict=True)}
            corners, slots = triangles_of(obj.data)
            triangles.append(transformed(matrix, corners))
            paints.append(np.array([numbers.setdefault(name, len(numbers)) for name in names]).take(slots, mode="clip"))
    voxels = voxelise(np.concatenate(triangles), np.concatenate(paints), entry.resolution)
    return Sample(voxels + 1, [AIR, *numbers], colours=colours)


def _colour(material: Any) -> Colour:
    """The base colour where that is a plain one, and otherwise the viewport's."""
    linear = material.diffuse_color if material else (0.8, 0.8, 0.8)
    for node in material.node_tree.nodes if material and material.node_tree else ():
        if node.type == "BSDF_PRINCIPLED" and not node.inputs["Base Color"].is_linked:
            base = node.inputs["Base Color"].default_value
            linear = linear if np.allclose(base[:3], 0.8) else base
    red, green, blue = to_srgb(np.array(linear[:3])).tolist()
    return red, green, blue, 255
