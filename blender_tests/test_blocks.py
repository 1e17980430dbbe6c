"""Stacking kits in Blender, from Detect to a reroll."""

import bpy
import numpy as np
import pytest

from wfc_engine.tests import stacking_kits

from .scenes import add_generator, add_object


def add_kit(kit):
    for name, surface in getattr(stacking_kits, kit)().items():
        mesh, points = bpy.data.meshes.new(name), surface.triangles.reshape(-1, 3)
        mesh.from_pydata(points.tolist(), [], np.arange(len(points)).reshape(-1, 3).tolist())
        add_object(name, mesh)
    generator = add_generator()
    bpy.ops.wfc.detect()
    return generator


def placed(generator):
    bpy.context.view_layer.update()
    return {(obj.data.name, *np.round(obj.matrix_world, 3).ravel()) for obj in generator.children if obj.data}


@pytest.mark.parametrize(("kit", "layout"), [("castle", "FORTRESS"), ("modules", "CITADEL")])
def test_detect_and_generate_are_all_that_it_takes(kit, layout):
    generator = add_kit(kit)
    settings = generator.wfc
    assert (settings.level.kind, settings.level.blocks.layout, settings.size[2]) == ("BLOCKS", layout, 8)
    settings.size[:2] = (12, 12)
    bpy.ops.wfc.generate()
    first = placed(generator)
    assert len({round(each[12] / settings.cell_size[2]) for each in first}) >= 3
    bpy.ops.wfc.detect()
    bpy.ops.wfc.generate()
    assert placed(generator) == first


def test_a_reroll_leaves_the_buildings_far_from_its_box():
    generator = add_kit("facades")
    generator.wfc.size[:2] = (18, 12)
    bpy.ops.wfc.generate()
    before = placed(generator)
    bpy.ops.wfc.add_box()
    bpy.ops.wfc.reroll()
    changed = before ^ placed(generator)
    assert changed
    assert all(2 < each[4] < 15 for each in changed)
