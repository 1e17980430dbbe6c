"""Keeping what is good: rerolls, growing, anchors from a result, shapes and zones."""

import math
from collections import Counter

import bpy
import numpy as np
import pytest

from .scenes import (
    OUTPUTS,
    add_generator,
    add_ladder,
    add_object,
    add_slab,
    boxes_mesh,
    placed_points,
    point_set,
    refusal,
    set_border,
    skipped_rungs,
    slab_grid,
)


def add_volume(name, *boxes):
    return add_object(name, boxes_mesh(name, *boxes))


def select(objects):
    bpy.ops.object.select_all(action="DESELECT")
    for obj in objects:
        obj.select_set(True)


def tile_at(generator, x, y):
    return next(obj for obj in generator.children if tuple(np.round(obj.location)) == (2 * x, 2 * y, 0))


def changed_by_rerolls(generator, **arguments):
    first, changed = slab_grid(generator), set()
    for _ in range(12):
        bpy.ops.wfc.reroll(**arguments)
        now = slab_grid(generator)
        assert now.keys() == first.keys()
        assert not skipped_rungs(now)
        changed |= {cell for cell in now if now[cell] != first[cell]}
    return changed


@pytest.mark.parametrize("output", OUTPUTS)
def test_a_reroll_changes_only_the_cells_in_the_box(output, tmp_path):
    add_ladder()
    name = add_generator(output=output).name
    bpy.ops.wfc.generate()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "scene.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "scene.blend"))
    generator = bpy.data.objects[name]
    generator.wfc.seed, generator.location = 99, (100, 0, 0)
    bpy.ops.wfc.add_box()
    changed = changed_by_rerolls(generator)
    assert len(changed) > 8
    assert changed <= {(x, y, 0) for x in range(3, 7) for y in range(3, 7)}
    assert generator.wfc.seed == 99


def test_a_reroll_changes_only_the_selected_tiles():
    add_ladder()
    generator = add_generator()
    assert "Generate first" in refusal(bpy.ops.wfc.reroll)
    bpy.ops.wfc.generate()
    assert "Select tiles" in refusal(bpy.ops.wfc.reroll)
    select([tile_at(generator, x, y) for x in range(3) for y in range(3)])
    changed = changed_by_rerolls(generator)
    assert len(changed) > 4
    assert changed <= {(x, y, 0) for x in range(3) for y in range(3)}


def test_a_reroll_that_cannot_fit_says_why_and_changes_nothing():
    add_ladder()
    generator = add_generator(size=(3, 1, 1))
    set_border(generator, "x_min", tiles="deep")
    bpy.ops.wfc.generate()
    before = slab_grid(generator)
    bpy.ops.wfc.anchor(cell=(1, 0, 0), tile="forest")
    generator.wfc.border_x_min.mode = "FREE"
    message = refusal(bpy.ops.wfc.reroll, volume=add_volume("box", ((1, -1, 0), (5, 1, 2))).name)
    assert "forest at (1, 0, 0)" in message
    assert "not rerolled" in message
    assert slab_grid(generator) == before


def test_growing_keeps_what_is_there_through_a_rename():
    for name in ("a", "b", "c"):
        add_slab(name)
    generator = add_generator(size=(5, 5, 1))
    bpy.ops.wfc.generate()
    before = slab_grid(generator)
    assert "larger" in refusal(bpy.ops.wfc.fill_new_cells)
    generator.wfc.output, bpy.data.objects["a"].name = "MESH", "z"
    for generator.wfc.size in ((8, 6, 1), (9, 9, 1)):
        bpy.ops.wfc.fill_new_cells()
        assert slab_grid(generator).items() > before.items()
        before = slab_grid(generator)
    assert len(before) == 81


@pytest.mark.parametrize("baked", [False, True])
def test_tiles_that_were_swapped_and_turned_by_hand_can_be_kept(baked):
    for name, height in (("low", 0.2), ("high", 0.7)):
        tile = add_object(name, boxes_mesh(name, ((0.1, 0.3, 0), (0.9, 0.5, height))), wfc_tile=1)
        tile.rotation_euler.x = math.pi / 2
        if baked:
            tile.modifiers.new("Triangulate", "TRIANGULATE")
    generator = add_generator(size=(4, 4, 1), mirror=True)
    bpy.ops.wfc.generate()
    turned, swapped = tile_at(generator, 0, 0), tile_at(generator, 1, 0)
    turned.rotation_euler.z += math.pi / 2
    donor = next(obj for obj in generator.children if obj.data.name[:3] != swapped.data.name[:3])
    swapped.data, swapped.rotation_euler = donor.data, donor.rotation_euler

    def in_corner():
        return {(x, y, z) for x, y, z in point_set(placed_points(generator)) if x < 3 and y < 1}

    wanted = in_corner()
    select([turned, swapped])
    bpy.ops.wfc.keep_selected()
    for generator.wfc.seed in range(1, 4):
        bpy.ops.wfc.generate()
        assert in_corner() == wanted
    askew = tile_at(generator, 2, 2)
    askew.rotation_euler.z += 0.5
    select([askew])
    assert askew.name in refusal(bpy.ops.wfc.keep_selected)


def test_a_closed_mesh_limits_the_grid_and_borders_follow_it():
    add_slab("floor")
    add_slab("wall", wfc_weight=0)
    shape = add_volume("L", ((-1, -1, 0), (11, 5, 2)), ((-1, -1, 0), (5, 11, 2)))
    generator = add_generator(shape=shape)
    set_border(generator, "x_max", tiles="wall")
    bpy.ops.wfc.generate()
    cells = {(x, y, 0) for x in range(6) for y in range(6) if x < 3 or y < 3}
    assert slab_grid(generator) == {(x, y, z): "floor" if (x + 1, y, z) in cells else "wall" for x, y, z in cells}
    shape.location.x = 100
    assert "No cell's centre" in refusal(bpy.ops.wfc.generate)
    generator.wfc.shape = add_object("sheet", bpy.data.meshes.new("sheet"))
    generator.wfc.shape.data.from_pydata([(0, 0, 0), (9, 0, 0), (0, 9, 0)], [], [(0, 1, 2)])
    assert "'sheet' is not closed" in refusal(bpy.ops.wfc.generate)


def test_a_sphere_empty_is_a_shape_too():
    add_slab("block")
    ball = add_object("ball")
    ball.empty_display_type, ball.location, ball.scale = "SPHERE", (4, 4, 5), (4.1, 4.1, 4.1)
    generator = add_generator(size=(5, 5, 5), shape=ball)
    bpy.ops.wfc.generate()
    assert set(slab_grid(generator)) == {cell for cell in np.ndindex(5, 5, 5) if math.dist(cell, (2, 2, 2)) <= 2}


def test_zones_multiply_and_zero_weights_inside_them():
    for name in ("lawn", "tree"):
        add_slab(name)
    generator = add_generator(size=(45, 20, 1))
    for factor, low in ((9, -1), (0, 29)):
        bpy.ops.wfc.add_zone()
        zone = generator.wfc.zones[-1]
        zone.volume, zone.tiles, zone.factor = add_volume("zone", ((low, -9, -9), (low + 30, 99, 9))), "tree", factor
    bpy.ops.wfc.generate()
    trees = Counter(x // 15 for (x, _, _), name in slab_grid(generator).items() if name == "tree")
    assert [trees[third] / 300 for third in range(3)] == pytest.approx([0.9, 0, 0.5], abs=0.08)
    assert trees[1] == 0
    zone.tiles = "tre"
    assert "Did you mean 'tree'" in refusal(bpy.ops.wfc.generate)
