"""The meshes, lines and pictures of a guide object, in the generator's space."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import bpy
import numpy as np
from bpy.types import Object, Scene

from wfc_engine import InputError
from wfc_engine.base.arrays import Floats
from wfc_engine.interface import transformed

from ..evaluation import evaluated, triangles_of
from ..voxels import read_pixels


def meshes_of(scene: Scene, generator: Object, guide: Object) -> dict[str, Floats]:
    """By name, the triangles of the object and of each of its children, with their modifiers."""
    found = {}
    for obj, matrix in _evaluated_parts(scene, generator, guide):
        if obj.type in {"MESH", "CURVE", "FONT", "SURFACE"} and (mesh := obj.to_mesh()):
            found[obj.name] = _finite(transformed(matrix, triangles_of(mesh)[0]))
            obj.to_mesh_clear()
    found = {name: triangles for name, triangles in found.items() if len(triangles)}
    if not found:
        raise InputError("It has no faces. A blockout is a closed mesh, a terrain, or an Empty with such children.")
    return found


def segments_of(scene: Scene, generator: Object, guide: Object) -> Floats:
    """`[n, 2, 3]`: of each curve's middle line, however it is bevelled; and the edges of a mesh that has no faces."""
    found = [np.empty((0, 2, 3))]
    for obj, matrix in _evaluated_parts(scene, generator, guide):
        if obj.type == "CURVE":
            found.append(transformed(matrix, _middle_line(obj.original.data)))
        elif obj.type == "MESH" and not obj.data.polygons:
            found.append(transformed(matrix, _edges_of(obj.data)))
    if not len(segments := np.concatenate(found)):
        raise InputError("It has no line to follow. Use a curve of two points or more, or a mesh of edges alone.")
    return _finite(segments)


def matrix_of(scene: Scene, generator: Object, guide: Object) -> Floats:
    (_, matrix), *_ = _evaluated_parts(scene, generator, guide)
    return matrix


def pixels_at(guide: Any, matrix: Floats, points: Floats) -> Floats:
    """`[..., 4]`, from 0 to 1: what an image Empty shows above or below `points[..., 2]`. Clear beside the picture."""
    if guide.type != "EMPTY" or guide.data is None:
        raise InputError("It shows no picture. Use an Empty that is displayed as an Image, and open one in it.")
    pixels = read_pixels(guide.data)
    if abs(np.linalg.det(matrix[:2, :2])) < 1e-9:
        raise InputError("It stands on edge. Lay it flat over the grid.")
    size = np.array(pixels.shape[:2])
    local = (points - matrix[:2, 3]) @ np.linalg.inv(matrix[:2, :2]).T
    at = np.floor(local * size.max() / guide.empty_display_size - size * guide.empty_image_offset).astype(np.intp)
    inside = ((at >= 0) & (at < size)).all(axis=-1, keepdims=True)
    seen: Floats = pixels[tuple(np.moveaxis(at.clip(0, size - 1), -1, 0))] * inside / 255
    return seen


def _evaluated_parts(scene: Scene, generator: Object, guide: Object) -> Iterator[tuple[Any, Floats]]:
    parts = [guide, *guide.children_recursive]
    with evaluated(scene, [generator, *parts]) as depsgraph:
        to_grid = generator.evaluated_get(depsgraph).matrix_world.inverted_safe()
        for part in parts:
            obj = part.evaluated_get(depsgraph)
            yield obj, np.array(to_grid @ obj.matrix_world, dtype=np.float64)


def _middle_line(curve: Any) -> Floats:
    """Blender draws every kind of spline, on a copy that has no thickness and no fill."""
    bare = curve.copy()
    bare.dimensions, bare.bevel_mode, bare.bevel_depth, bare.extrude, bare.offset = "3D", "ROUND", 0, 0, 0
    holder = bpy.data.objects.new(curve.name, bare)
    try:
        return _edges_of(holder.to_mesh())
    finally:
        bpy.data.objects.remove(holder)
        bpy.data.curves.remove(bare)


def _edges_of(mesh: Any) -> Floats:
    if mesh is None:
        return np.empty((0, 2, 3))
    points, ends = np.empty(3 * len(mesh.vertices), np.float32), np.empty(2 * len(mesh.edges), np.int32)
    mesh.vertices.foreach_get("co", points)
    mesh.edges.foreach_get("vertices", ends)
    return points.reshape(-1, 3).astype(np.float64).take(ends.reshape(-1, 2), axis=0)


def _finite(points: Floats) -> Floats:
    if not np.isfinite(points).all():
        raise InputError("A vertex or a transform is not a number. Delete that vertex, or reset it.")
    return points
