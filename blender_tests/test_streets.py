"""Towns and race tracks as an artist makes them: Detect, Generate, draw a curve, reroll."""

import random

import bpy
import numpy as np
import pytest

from wfc_engine.tests.street_kits import PALETTE, SIZE, racing_kit, town_kit

from .scenes import add_generator, add_object, each_placed

pytestmark = pytest.mark.every_blender


def add_kit(surfaces):
    materials = [bpy.data.materials.new(paint.name) for paint in PALETTE]
    for name, surface in surfaces.items():
        mesh = bpy.data.meshes.new(name)
        corners = np.arange(3 * len(surface)).reshape(-1, 3)
        mesh.from_pydata(surface.triangles.reshape(-1, 3).tolist(), [], corners.tolist())
        for material in materials:
            mesh.materials.append(material)
        mesh.polygons.foreach_set("material_index", surface.paints.tolist())
        add_object(name, mesh)


def all_tags():
    return {obj.name: {key: value for key, value in obj.items() if key.startswith("wfc_")} for obj in bpy.data.objects}


def road_cells(generator):
    """Those that a piece of road reaches well into."""
    cells = set()
    for obj, matrix in each_placed(generator):
        if any(slot.material and slot.material.name.startswith("Asphalt") for slot in obj.material_slots):
            paved = [face for face in obj.data.polygons if obj.material_slots[face.material_index].name == "Asphalt"]
            points = np.array([obj.data.vertices[n].co for face in paved for n in face.vertices]).reshape(-1, 3)
            if len(points):
                plan = (points @ matrix[:3, :3].T + matrix[:3, 3])[:, :2] / SIZE
                low, high = np.rint([plan.min(axis=0) + 0.1, plan.max(axis=0) - 0.1]).astype(int)
                cells |= {(x, y) for x in range(low[0], high[0] + 1) for y in range(low[1], high[1] + 1)}
    return cells


@pytest.mark.parametrize(("kind", "kit", "wish"), [("TOWN", town_kit, "road"), ("TRACK", racing_kit, "track")])
def test_detect_generate_draw_and_reroll(kind, kit, wish):
    add_kit(kit())
    generator = add_generator(size=(14, 14, 1))
    bpy.ops.wfc.detect()
    first = all_tags()
    bpy.ops.wfc.detect()
    assert (generator.wfc.level.kind, all_tags()) == (kind, first)

    curve = bpy.data.curves.new("Line", "CURVE")
    line = curve.splines.new("POLY")
    line.points.add(1)
    line.points[0].co, line.points[1].co = (4 * SIZE, 9 * SIZE, 0, 1), (9 * SIZE, 9 * SIZE, 0, 1)
    guide = generator.wfc.guides.add()
    guide.kind, guide.object, guide.wish = "CURVE", add_object("Line", curve), wish
    bpy.ops.wfc.generate()
    before = road_cells(generator)
    assert {(x, 9) for x in range(4, 10)} <= before

    random.seed(1)  # Reroll draws its seed
    bpy.ops.wfc.add_box()
    bpy.ops.wfc.reroll()
    assert {cell for cell in road_cells(generator) ^ before if min(cell) < 2 or max(cell) > 11} == set()
