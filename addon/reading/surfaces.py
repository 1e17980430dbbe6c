"""Objects as the plain triangles that Detect measures."""

from __future__ import annotations

import re
from collections.abc import Hashable
from typing import Any

import numpy as np
from bpy.types import Image, Material, Object, Scene

from wfc_engine.base.arrays import Floats, Ints
from wfc_engine.base.colours import to_srgb
from wfc_engine.interface import Paint, Surface, transformed

from .evaluation import triangles_of
from .geometry import each_part

_LARGEST_TEXTURE = 1024
_SHADES = 32
"""Of red, green and blue in the chart that stands in as the texture of a mesh with vertex colours."""


def read_surfaces(
    scene: Scene, objects: list[Object], colours: bool = False
) -> tuple[dict[Object, Surface], list[Paint]]:
    """Each object with its children and modifiers, about its origin, and the palette. Textures are read on request."""
    palette = _Palette(colours)
    parts: dict[Object, list[tuple[Floats, Ints, Floats]]] = {
        obj: [(np.zeros((0, 3, 3)), np.zeros(0, np.int64), np.zeros((0, 3, 2)))] for obj in objects
    }
    for owner, obj, matrix in each_part(scene, objects):
        if obj.type == "MESH":
            triangles, slots = triangles_of(obj.data)
            materials = [slot.material and slot.material.original for slot in obj.material_slots] or [None]
            tints = _vertex_colours(obj.data) if colours and not any(_look(each)[1] for each in materials) else None
            paints = np.array([palette.number(each, tints is not None) for each in materials]).take(slots, mode="clip")
            winding = slice(None, None, -1 if np.linalg.det(matrix[:3, :3]) < 0 else 1)
            uvs = _on_chart(tints) if tints is not None else _uvs(obj.data) if colours else np.zeros((len(slots), 3, 2))
            parts[owner].append((transformed(matrix, triangles)[:, winding], paints, uvs[:, winding]))
    surfaces = {obj: Surface(*map(np.concatenate, zip(*found, strict=True))) for obj, found in parts.items()}
    return surfaces, palette.paints


class _Palette:
    """Importers make one copy of a material for each file, so `dirt.001` is `dirt`."""

    def __init__(self, colours: bool) -> None:
        self.paints: list[Paint] = []
        self._colours = colours
        self._numbers: dict[Hashable, int] = {}

    def number(self, material: Material | None, tinted: bool) -> int:
        name, (colour, image) = _stem(material.name) if material else "", _look(material)
        # Blender also numbers the materials that nobody named, and those do differ.
        key = (name, tinted, _stem(image.name) if image else tuple(round(part, 2) for part in colour))
        if key not in self._numbers:
            self._numbers[key] = len(self.paints)
            texture = _chart() if tinted else _pixels(image) if image and self._colours else None
            self.paints.append(Paint(name, colour, texture))
        return self._numbers[key]


def _stem(name: str) -> str:
    return re.sub(r"(\.\d{3,})+$", "", name)


def _look(material: Any) -> tuple[tuple[float, float, float], Image | None]:
    """The base colour in sRGB, and the image that feeds it."""
    if material is None:
        return (0.8, 0.8, 0.8), None
    nodes = material.node_tree.nodes if material.node_tree else ()
    inputs = [node.inputs[0] for node in nodes if node.type in {"BSDF_PRINCIPLED", "BSDF_DIFFUSE", "EMISSION"}][:1]
    linear = inputs[0].default_value if inputs else material.diffuse_color
    red, green, blue = (max(part, 0) ** (1 / 2.2) for part in linear[:3])
    upstream = list(dict.fromkeys(link.from_node for each in inputs for link in each.links))
    for node in upstream:
        upstream += [link.from_node for each in node.inputs for link in each.links if link.from_node not in upstream]
    return (red, green, blue), next((node.image for node in upstream if node.type == "TEX_IMAGE"), None)


def _pixels(image: Any) -> Any:
    width, height = image.size
    if not width * height or image.channels < 3:
        return None
    pixels = np.empty(width * height * image.channels, np.float32)
    image.pixels.foreach_get(pixels)
    step = -(-max(width, height) // _LARGEST_TEXTURE)
    return pixels.reshape(height, width, -1)[::step, ::step, :3].copy()


def _uvs(mesh: Any) -> Floats:
    corners, uvs = np.empty(3 * len(mesh.loop_triangles), np.int32), np.zeros(2 * len(mesh.loops), np.float32)
    mesh.loop_triangles.foreach_get("loops", corners)
    if layer := next((layer for layer in mesh.uv_layers if layer.active_render), None):
        layer.data.foreach_get("uv", uvs)
    by_corner: Floats = uvs.reshape(-1, 2).astype(np.float64)[corners.reshape(-1, 3)]
    return by_corner


def _vertex_colours(mesh: Any) -> Floats | None:
    """`[triangles, 3]` in sRGB. None if the mesh has none, or only the white that exporters fill in."""
    layer = mesh.color_attributes.active_color or next(iter(mesh.color_attributes), None)
    if layer is None or not len(mesh.loop_triangles):
        return None
    linear, corners = np.empty(4 * len(layer.data), np.float32), np.empty(3 * len(mesh.loop_triangles), np.int32)
    layer.data.foreach_get("color", linear)
    mesh.loop_triangles.foreach_get("loops" if layer.domain == "CORNER" else "vertices", corners)
    colours = to_srgb(linear.reshape(-1, 4)[corners.reshape(-1, 3), :3].mean(axis=1)) / 255
    return colours if colours.min() < 0.99 else None


def _chart() -> Floats:
    """A texture of every colour: blue by row, then red and green along it."""
    blue, red, green = np.indices((_SHADES,) * 3) / (_SHADES - 1)
    chart: Floats = np.stack([red, green, blue], axis=-1).reshape(_SHADES, -1, 3)
    return chart


def _on_chart(colours: Floats) -> Floats:
    red, green, blue = np.rint(colours * (_SHADES - 1)).T
    uvs = np.column_stack([(red * _SHADES + green + 0.5) / _SHADES**2, (blue + 0.5) / _SHADES])
    return np.repeat(uvs[:, None], 3, axis=1)
