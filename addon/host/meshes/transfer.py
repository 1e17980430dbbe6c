"""Between Blender's meshes and arrays."""

from __future__ import annotations

import math
from typing import Any

import bpy
import numpy as np
from bpy.types import Mesh, Object

from .arrays import COLOUR_TYPES, Array, Layer, MeshArrays

_FIELDS: dict[str, tuple[str, int, Any]] = {
    "FLOAT": ("value", 1, np.float32),
    "INT": ("value", 1, np.int32),
    "BOOLEAN": ("value", 1, np.bool_),
    "FLOAT2": ("vector", 2, np.float32),
    "FLOAT_VECTOR": ("vector", 3, np.float32),
    "FLOAT_COLOR": ("color", 4, np.float32),
    "BYTE_COLOR": ("color", 4, np.float32),
}
"""For each type of attribute: its field, that field's width, and its numpy type."""
_CARRIED_OTHERWISE = {"position", "material_index", "sharp_face", "sharp_edge", "uv_seam", "custom_normal"}
_HAS_AUTO_SMOOTH = bpy.app.version < (4, 1)
_STORED_IN = {
    "co": Layer("position", "POINT", "FLOAT_VECTOR"),
    "vertices": Layer(".edge_verts", "EDGE", "INT32_2D"),
    "vertex_index": Layer(".corner_vert", "CORNER", "INT"),
    "edge_index": Layer(".corner_edge", "CORNER", "INT"),
    "use_edge_sharp": Layer("sharp_edge", "EDGE", "BOOLEAN"),
    "material_index": Layer("material_index", "FACE", "INT"),
}
"""The attributes in which newer Blenders keep these fields."""


def read_mesh(obj: Object) -> MeshArrays:
    """`obj` is an evaluated mesh object."""
    mesh: Any = obj.data
    if _HAS_AUTO_SMOOTH:
        mesh.calc_normals_split()
    materials = [slot.material and slot.material.original for slot in obj.material_slots] or [None]
    return MeshArrays(
        points=_get(mesh.vertices, "co", np.float32, 3),
        edges=_get(mesh.edges, "vertices", np.int32, 2),
        corner_points=_get(mesh.loops, "vertex_index", np.int32),
        corner_edges=_get(mesh.loops, "edge_index", np.int32),
        face_sizes=_get(mesh.polygons, "loop_total", np.int32),
        smooth=_get(mesh.polygons, "use_smooth", np.bool_),
        sharp=_get(mesh.edges, "use_edge_sharp", np.bool_),
        seams=_get(mesh.edges, "use_seam", np.bool_),
        material_numbers=_get(mesh.polygons, "material_index", np.int32).clip(0, len(materials) - 1),
        materials=materials,
        normals=_get(*((mesh.loops, "normal") if _HAS_AUTO_SMOOTH else (mesh.corner_normals, "vector")), np.float32, 3),
        custom_normals=mesh.use_auto_smooth if _HAS_AUTO_SMOOTH else mesh.has_custom_normals,
        layers=_read_layers(mesh),
    )


def write_mesh(name: str, arrays: MeshArrays) -> Mesh:
    mesh: Any = bpy.data.meshes.new(name)
    for elements, domain in (
        (mesh.vertices, "POINT"),
        (mesh.edges, "EDGE"),
        (mesh.loops, "CORNER"),
        (mesh.polygons, "FACE"),
    ):
        elements.add(arrays.count(domain))
    _set(mesh.vertices, "co", arrays.points)
    _set(mesh.edges, "vertices", arrays.edges)
    _set(mesh.loops, "vertex_index", arrays.corner_points)
    _set(mesh.loops, "edge_index", arrays.corner_edges)
    _set(mesh.polygons, "loop_start", np.cumsum(arrays.face_sizes, dtype=np.int32) - arrays.face_sizes)
    if bpy.app.version < (3, 6):
        _set(mesh.polygons, "loop_total", arrays.face_sizes)
    _set(mesh.polygons, "use_smooth", arrays.smooth)
    for elements, field, values in (
        (mesh.edges, "use_edge_sharp", arrays.sharp),
        (mesh.edges, "use_seam", arrays.seams),
        (mesh.polygons, "material_index", arrays.material_numbers),
    ):
        if values.any():
            _set(elements, field, values)
    for material in arrays.materials if any(arrays.materials) else ():
        mesh.materials.append(material)
    _write_layers(mesh, arrays.layers)
    mesh.update()
    if arrays.custom_normals and len(arrays.normals):
        _write_normals(mesh, arrays.normals)
    written: Mesh = mesh
    return written


def _read_layers(mesh: Any) -> dict[Layer, Array]:
    layers = {
        Layer(uv_map.name, "CORNER", "UV"): _get(*_uvs(uv_map), np.float32, 2)
        for uv_map in sorted(mesh.uv_layers, key=lambda uv_map: not uv_map.active_render)
    }
    colours = mesh.color_attributes
    rendered = colours[colours.render_color_index].name if 0 <= colours.render_color_index < len(colours) else ""
    for attribute in sorted(mesh.attributes, key=lambda attribute: attribute.name != rendered):
        name = attribute.name
        if attribute.data_type in _FIELDS and not (
            name[:1] == "." or name in _CARRIED_OTHERWISE or name in mesh.uv_layers
        ):
            field, width, dtype = _FIELDS[attribute.data_type]
            values = _get(attribute.data, field, dtype, width).reshape(-1, width)
            layers[Layer(name, attribute.domain, attribute.data_type)] = values
    return layers


def _write_layers(mesh: Any, layers: dict[Layer, Array]) -> None:
    for layer, values in layers.items():
        if layer.type != "UV":
            _set(mesh.attributes.new(layer.name, layer.type, layer.domain).data, _FIELDS[layer.type][0], values)
        elif uv_map := mesh.uv_layers.new(name=layer.name, do_init=False):  # Blender allows eight
            _set(*_uvs(uv_map), values)
    for name in [layer.name for layer in layers if layer.type in COLOUR_TYPES][:1]:
        if (index := mesh.color_attributes.find(name)) >= 0:
            mesh.color_attributes.active_color_index = mesh.color_attributes.render_color_index = index


def _write_normals(mesh: Any, normals: Array) -> None:
    if bpy.app.version >= (4, 5):
        _set(mesh.attributes.new("custom_normal", "FLOAT_VECTOR", "CORNER").data, "vector", normals)
        return
    if _HAS_AUTO_SMOOTH:
        mesh.use_auto_smooth, mesh.auto_smooth_angle = True, math.pi
    mesh.normals_split_custom_set(normals)


def _uvs(uv_map: Any) -> tuple[Any, str]:
    return (uv_map.uv, "vector") if hasattr(uv_map, "uv") else (uv_map.data, "uv")


def _quickest(elements: Any, field: str) -> tuple[Any, str]:
    """An attribute is copied in one go, some fifty times faster than the same values are by element."""
    if (layer := _STORED_IN.get(field)) and len(elements):
        found = elements.id_data.attributes.get(layer.name)
        if found and (found.domain, found.data_type) == layer[1:] and len(found.data) == len(elements):
            return found.data, "vector" if layer.type == "FLOAT_VECTOR" else "value"
    return elements, field


def _get(elements: Any, field: str, dtype: Any, width: int = 1) -> Array:
    elements, field = _quickest(elements, field)
    values = np.empty(len(elements) * width, dtype=dtype)
    elements.foreach_get(field, values)
    return values.reshape(-1, width) if width > 1 else values


def _set(elements: Any, field: str, values: Array) -> None:
    elements, field = _quickest(elements, field)
    elements.foreach_set(field, np.ascontiguousarray(values).ravel())
