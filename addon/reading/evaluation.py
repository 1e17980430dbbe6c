"""Evaluates objects apart from the user's scene, so that hidden and excluded ones count like any other."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, cast

import bpy
import numpy as np
from bpy.types import Depsgraph, Object, Scene

from wfc_engine.base.arrays import Floats, Ints


@contextmanager
def evaluated(scene: Scene, objects: Iterable[Object], name: str = "WFC Workshop") -> Iterator[Depsgraph]:
    objects = list(dict.fromkeys(objects))
    disabled = [obj for obj in objects if obj.hide_viewport]
    workshop = bpy.data.scenes.new(name)
    try:
        workshop.frame_current = scene.frame_current
        for obj in objects:
            if obj.mode == "EDIT":
                obj.update_from_editmode()
            workshop.collection.objects.link(obj)
        for obj in disabled:
            obj.hide_viewport = False
        workshop.view_layers[0].update()
        yield cast(Depsgraph, workshop.view_layers[0].depsgraph)
    finally:
        for obj in disabled:
            obj.hide_viewport = True
        bpy.data.scenes.remove(workshop)


def triangles_of(mesh: Any) -> tuple[Floats, Ints]:
    """`[n, 3, 3]`, and each triangle's material slot."""
    mesh.calc_loop_triangles()
    count = len(mesh.loop_triangles)
    points, corners, slots = (
        np.empty(3 * len(mesh.vertices), np.float32),
        np.empty(3 * count, np.int32),
        np.empty(count, np.int32),
    )
    mesh.vertices.foreach_get("co", points)
    mesh.loop_triangles.foreach_get("vertices", corners)
    mesh.loop_triangles.foreach_get("material_index", slots)
    return points.reshape(-1, 3).astype(np.float64)[corners.reshape(-1, 3)], slots
