"""The tutorial's second half, from Blender's start-up file, for its pictures."""

import tempfile

import bpy
import numpy as np

from ..scenes import placed_points
from .stories import add_example, sections


def film_the_tutorial(window, addon):
    yield from add_example(window, "HEX_ISLAND")
    with tempfile.TemporaryDirectory() as folder, window.within():
        # A kit as it is downloaded: piled up, and with no tags.
        for obj in bpy.context.scene.objects:
            obj.location = (0, 0, 0)
            obj.select_set(obj.type == "MESH")
        vars(np).setdefault("bool", bool)
        bpy.ops.export_scene.gltf(filepath=f"{folder}/kit.glb", use_selection=True)
        for kind in (bpy.data.objects, bpy.data.collections, bpy.data.meshes, bpy.data.materials):
            bpy.data.batch_remove(list(kind))
        bpy.ops.import_scene.gltf(filepath=f"{folder}/kit.glb")
    for material in bpy.data.materials:
        material.diffuse_color = material.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value
    yield from window.screenshot("imported")
    yield from window.press("wfc.add_generator")
    generator = bpy.context.view_layer.objects.active
    yield from window.press("wfc.detect")
    yield from window.until(lambda: generator.wfc.cell != "SQUARE")
    yield from window.press("wfc.lay_out_kit")
    yield from window.press("wfc.generate")
    yield from window.until(lambda: len(placed_points(generator)))
    view = window.area.spaces.active.region_3d
    view.view_location, view.view_distance = (10, 6, 0), 36
    with sections("Detect", "Output"):
        yield from window.screenshot("detected")
