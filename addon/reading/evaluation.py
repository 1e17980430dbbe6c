"""Evaluates objects apart from the user's scene, so that hidden and excluded ones count like any other."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import cast

import bpy
from bpy.types import Depsgraph, Object, Scene


@contextmanager
def evaluated(scene: Scene, objects: Iterable[Object]) -> Iterator[Depsgraph]:
    objects = list(dict.fromkeys(objects))
    disabled = [obj for obj in objects if obj.hide_viewport]
    workshop = bpy.data.scenes.new("WFC Workshop")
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
