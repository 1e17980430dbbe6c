"""Cuts a mesh's faces along upright planes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import bmesh
import bpy

from .arrays import Layer, MeshArrays
from .transfer import read_mesh, write_mesh

_NORMALS = Layer("wfc normals", "CORNER", "FLOAT_VECTOR")
"""As a plain attribute, normals are blended along a cut."""


def sliced(arrays: MeshArrays, planes: Sequence[tuple[int, float]], tolerance: float) -> MeshArrays:
    """Each plane is an axis, and a place along it."""
    plain = replace(arrays, custom_normals=False, layers={**arrays.layers, _NORMALS: arrays.normals})
    mesh = write_mesh("WFC Slices", plain)
    obj, editable = bpy.data.objects.new(mesh.name, mesh), bmesh.new()
    try:
        editable.from_mesh(mesh)
        # A face with a hollow outline would be cut across the hollow.
        bmesh.ops.connect_verts_concave(editable, faces=list(editable.faces))
        for axis, at in planes:
            normal: Any = [float(axis == each) for each in range(3)]
            everything: Any = [*editable.verts, *editable.edges, *editable.faces]
            bmesh.ops.bisect_plane(editable, geom=everything, dist=tolerance, plane_co=[at] * 3, plane_no=normal)
        editable.to_mesh(mesh)
        cut = read_mesh(obj)
    finally:
        editable.free()
        bpy.data.objects.remove(obj)
        bpy.data.meshes.remove(mesh)
    return replace(cut, normals=cut.layers.pop(_NORMALS), materials=arrays.materials)
