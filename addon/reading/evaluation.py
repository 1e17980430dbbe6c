"""Evaluates objects apart from the user's scene, so that hidden and excluded ones count like any other."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, cast

import bpy
import numpy as np
from bpy.types import Depsgraph, Object, Scene

from wfc_engine.base.arrays import Floats, Ints

_IN_RENDERS = {"show_viewport": "show_render", "levels": "render_levels", "steps": "render_steps"}
"""The settings of modifiers that have a twin for renders."""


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


@contextmanager
def as_rendered(objects: Iterable[Any]) -> Iterator[None]:
    """Meanwhile these objects have in the viewport the shape that they have in renders."""
    with ExitStack() as undo:

        def set_for_now(owner: Any, name: str, value: object) -> None:
            if getattr(owner, name) != value:
                undo.callback(setattr, owner, name, getattr(owner, name))
                setattr(owner, name, value)

        trees = []
        for obj in objects:
            set_for_now(obj, "hide_viewport", False)
            set_for_now(obj, "show_instancer_for_viewport", obj.show_instancer_for_render)
            if obj.instance_collection:
                for collection in obj.instance_collection.children_recursive:
                    set_for_now(collection, "hide_viewport", False)
            if getattr(obj.data, "render_resolution_u", 0):
                set_for_now(obj.data, "resolution_u", obj.data.render_resolution_u)
            for modifier in obj.modifiers:
                trees.append(getattr(modifier, "node_group", None))
                for name, twin in _IN_RENDERS.items():
                    if hasattr(modifier, twin):
                        set_for_now(modifier, name, getattr(modifier, twin))
        for tree in trees:
            for node in tree.nodes if tree else ():
                if node.bl_idname == "GeometryNodeIsViewport":
                    set_for_now(node, "mute", True)
                elif getattr(node, "node_tree", None) not in (*trees, None):
                    trees.append(node.node_tree)
        yield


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
