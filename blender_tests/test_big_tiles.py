"""Tiles that cover several cells, judged by the faces that end up in the scene."""

import math
from collections import Counter

import bpy
import numpy as np
import pytest

from .scenes import OUTPUTS, add_collection, add_generator, add_object, boxes_mesh, placed_faces, refusal

CORNERS = {"BOTTOM": (-1, -1, 0), "CENTER": (-1, -1, -1), "CORNER": (0, 0, 0)}


def add_block(name, span=(1, 1, 1), origin="BOTTOM", **tags):
    """A small cube in the middle of each of its cells."""
    middles = [np.add(CORNERS[origin], 1) + np.multiply(cell, 2) for cell in np.ndindex(span)]
    mesh = boxes_mesh(name, *((middle - 0.4, middle + 0.4) for middle in middles))
    mesh.materials.append(bpy.data.materials.new(name))
    return add_object(name, mesh, wfc_span=" ".join(map(str, span)), **tags)


def contents(generator):
    """The tile in each cell. No cell may hold two."""
    lift = 0.4 if generator.wfc.origin == "CENTER" else 1.4
    tops = [face for face in placed_faces(generator) if face.area_vector[2] > 0.1]
    found = {tuple(np.round((face.centre - (0, 0, lift)) / 2, 2).tolist()): face.material for face in tops}
    assert len(found) == len(tops)
    return found


@pytest.mark.parametrize("output", OUTPUTS)
@pytest.mark.parametrize("origin", CORNERS)
def test_big_tiles_fill_the_grid_exactly_once(output, origin):
    add_block("hall", (3, 2, 1), origin, wfc_weight=5, wfc_becomes="!90: wing")
    add_block("wing", (2, 3, 1), origin)
    add_block("tower", (2, 1, 2), origin, wfc_weight=3, wfc_symmetry="I")
    add_block("lawn", origin=origin)
    generator = add_generator(size=(7, 6, 3), output=output, origin=origin, mirror=True)
    bpy.ops.wfc.generate()
    found = contents(generator)
    assert set(found) == set(np.ndindex(7, 6, 3))
    assert {"hall", "tower", "lawn"} <= {name.replace("wing", "hall") for name in found.values()}


def test_a_stored_result_keeps_whole_tiles_through_a_change_of_size():
    add_block("hall", (2, 2, 1), wfc_weight=9), add_block("lawn")
    generator = add_generator(size=(8, 8, 1))
    bpy.ops.wfc.generate()
    before = contents(generator)
    bpy.data.objects["hall"].name = "barn"
    generator.wfc.size = (5, 11, 1)
    bpy.ops.wfc.fill_new_cells()
    after = contents(generator)
    assert set(after) == set(np.ndindex(5, 11, 1))
    assert all(after[cell] == before[cell] for cell in np.ndindex(4, 8, 1))


def test_a_symmetric_big_tile_that_was_turned_by_hand_is_kept_where_it_stands():
    add_block("hall", (2, 1, 1), wfc_weight=0, wfc_symmetry="I"), add_block("lawn")
    generator = add_generator(size=(4, 3, 1))
    bpy.ops.wfc.anchor(cell=(1, 1, 0), tile="hall!0")
    bpy.ops.wfc.generate()
    before = contents(generator)
    assert [cell for cell in sorted(before) if before[cell] == "hall"] == [(1, 1, 0), (2, 1, 0)]
    hall = next(obj for obj in generator.children if obj.data.name == "hall")
    hall.location.x, hall.rotation_euler.z = 4, math.pi
    bpy.context.view_layer.update()
    generator.wfc.anchors.clear()
    hall.select_set(True)
    bpy.ops.wfc.keep_selected()
    bpy.ops.wfc.generate()
    assert contents(generator) == before


def test_the_live_view_places_each_big_tile_once():
    add_block("hall", (2, 2, 1), wfc_weight=99), add_block("lawn")
    generator = add_generator(size=(6, 6, 1))
    for _ in range(3):
        bpy.ops.wfc.step()
    assert Counter(contents(generator).values())["hall"] in (4, 8, 12)
    assert set(contents(generator)) <= set(np.ndindex(6, 6, 1))


def test_an_arrangement_refuses_big_tiles():
    sample = add_collection("Sample")
    add_object("copy", add_block("hall", (2, 1, 1)).data, sample)
    generator = add_generator(source="ARRANGED")
    (generator.wfc.samples or [generator.wfc.samples.add()])[0].collection = sample
    assert "'hall', wfc_span: samples cannot hold big tiles" in refusal(bpy.ops.wfc.generate)


def test_a_selected_big_tile_is_rerolled_whole():
    add_block("hall", (2, 2, 1), wfc_weight=0), add_block("lawn")
    generator = add_generator(size=(4, 4, 1))
    bpy.ops.wfc.anchor(cell=(1, 1, 0), tile="hall")
    bpy.ops.wfc.generate()
    generator.wfc.anchors.clear()
    next(obj for obj in generator.children if obj.data.name == "hall").select_set(True)
    bpy.ops.wfc.reroll()
    assert Counter(contents(generator).values()) == {"lawn": 16}


def test_a_big_tile_that_was_swapped_in_by_hand_takes_the_cells_that_it_covers():
    hall, _ = add_block("hall", (2, 1, 1), wfc_weight=0), add_block("lawn")
    generator = add_generator(size=(3, 1, 1), rotations=1)
    bpy.ops.wfc.generate()
    min(generator.children, key=lambda obj: obj.location.x).data = hall.data
    generator.wfc.size = (4, 1, 1)
    bpy.ops.wfc.fill_new_cells()
    assert [tile for _, tile in sorted(contents(generator).items())] == ["hall", "hall", "lawn", "lawn"]
