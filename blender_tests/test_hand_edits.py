"""What is the user's stays the user's: copies, and what was done by hand to the tiles that are kept."""

import json

import bpy
import numpy as np
import pytest

from .scenes import (
    OUTPUTS,
    add_collection,
    add_generator,
    add_ladder,
    add_object,
    add_slab,
    boxes_mesh,
    placed_points,
    point_set,
    refusal,
    slab_grid,
)

pytestmark = pytest.mark.every_blender


def generated(size=4, **settings):
    add_ladder()
    generator = add_generator(size=(size, size, 1), **settings)
    bpy.ops.wfc.generate()
    return generator


def shift_d(obj):
    bpy.ops.object.select_all(action="DESELECT")
    obj.select_set(True)
    bpy.context.view_layer.objects.active = obj
    bpy.ops.object.duplicate()
    return bpy.context.object


def tile_at(generator, x, y):
    return next(obj for obj in generator.children if np.allclose(obj.location[:2], (2 * x, 2 * y), atol=0.5))


def reroll_far_corner(generator):
    """Until something has changed."""
    box = add_object("box", boxes_mesh("box", ((7, 7, -1), (99, 99, 3))))
    before = generator.wfc.stored_result
    while generator.wfc.stored_result == before:
        bpy.ops.wfc.reroll(generator=generator.name, volume=box.name)


def exported(path):
    bpy.ops.wfc.export(filepath=str(path))
    return json.loads(path.read_text())


@pytest.mark.parametrize("output", OUTPUTS)
@pytest.mark.parametrize("name", ["A final level", "", "the original's"])
def test_a_copy_outlives_its_original_a_reload_and_the_next_results(output, name, tmp_path):
    generator = generated(2, output=output)
    original = generator.children[0]
    copy, old_name = shift_d(original), original.name
    copy.location.z = 10
    bpy.data.objects.remove(original)
    name = copy.name = old_name if name == "the original's" else name or copy.name
    generator.name = "Renamed"
    before = {point for point in point_set(placed_points(generator)) if point[2] > 5}
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "scene.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "scene.blend"))
    bpy.ops.wfc.new_seed()
    bpy.ops.wfc.clear()
    assert [obj.name for obj in bpy.data.objects["Renamed"].children] == [name]
    assert point_set(placed_points(bpy.data.objects["Renamed"])) == before != set()


def test_copies_of_variations_lay_outs_and_meshes_stay():
    generator = generated(2)
    bpy.data.objects["sand"].modifiers.new("Triangulate", "TRIANGULATE")
    bpy.ops.wfc.variations(count=2)
    variation = shift_d(next(obj for obj in generator.children if obj.name.startswith("Seed") and obj.modifiers))
    bpy.ops.wfc.show_variants(generator=generator.name, tile="sand")
    exhibit = shift_d(bpy.data.objects["WFC Lay-out 000"])
    mesh = exhibit.data.copy()
    names = variation.name, exhibit.name, mesh.name
    bpy.ops.wfc.show_variants(generator=generator.name, tile="deep")
    bpy.ops.wfc.clear(generator=generator.name)
    assert (names[0] in bpy.context.scene.objects, names[1] in bpy.context.scene.objects) == (True, True)
    assert (names[2] in bpy.data.meshes, len(placed_points(generator))) == (True, 4 * 8)


@pytest.mark.parametrize("grow", [False, True])
def test_kept_tiles_stay_exactly_as_they_are(grow):
    generator = generated(8)
    bevelled, lifted, sculpted, deleted, swapped = (tile_at(generator, x, 0) for x in range(5))
    bevelled.modifiers.new("mine", "BEVEL")
    lifted.location.z, lifted["loot"], lifted.rotation_euler.x = 0.3, "gold", 0.2
    sculpted.data = sculpted.data.copy()
    bpy.data.objects.remove(deleted)
    swapped.rotation_euler.z += np.pi / 2
    shift_d(tile_at(generator, 0, 1)).location.z = 9

    def kept():
        near = [obj for obj in generator.children if obj.location.y < 7 and obj.location.x < 15]
        return {
            (obj.as_pointer(), obj.name, obj.data.name, len(obj.modifiers), obj.get("loot"), *obj.location)
            for obj in near
        }

    before = kept()
    if grow:
        generator.wfc.size = (10, 10, 1)
        bpy.ops.wfc.fill_new_cells(generator=generator.name)
    else:
        reroll_far_corner(generator)
    assert (kept(), len(generator.children)) == (before, 100 if grow else 64)


@pytest.mark.parametrize("output", ["INSTANCES", "MESH"])
def test_a_result_in_one_object_keeps_its_modifiers_through_a_reroll(output):
    generator = generated(8, output=output)
    result, before = generator.children[0], slab_grid(generator)
    result["level"], result.modifiers.new("mine", "TRIANGULATE").show_viewport = 3, False
    reroll_far_corner(generator)
    assert (generator.children, result["level"], "mine" in result.modifiers) == ((result,), 3, True)
    changed = {cell for cell, name in slab_grid(generator).items() if before[cell] != name}
    assert min(min(x, y) for x, y, _ in changed) >= 4


def test_a_point_that_was_moved_stays_and_an_edited_mesh_is_not_made_again():
    generator = generated(8, output="INSTANCES")
    point = next(vertex for vertex in generator.children[0].data.vertices if vertex.co.length < 0.1)
    point.co.z = 5
    reroll_far_corner(generator)
    assert placed_points(generator)[:, 2].max() == pytest.approx(5.2)
    generator.wfc.output = "MESH"
    bpy.ops.wfc.generate()
    generator.children[0].data.vertices[0].co.z = 5
    assert "edited by hand" in refusal(reroll_far_corner, generator=generator)
    assert placed_points(generator)[:, 2].max() == 5


@pytest.mark.parametrize("quick_to_delete", [10**9, 0])
def test_a_new_result_inherits_nothing(quick_to_delete, addon, monkeypatch):
    monkeypatch.setattr(addon("placing.objects"), "_QUICK_TO_DELETE", quick_to_delete)
    generator, props = generated(), add_collection("Props")
    first, second, third = generator.children[:3]
    first.users_collection[0].objects.unlink(first)
    props.objects.link(first)
    second["loot"], third.visible_camera, third.display_type = "gold", False, "WIRE"
    generator.wfc.size = (6, 6, 1)
    bpy.ops.wfc.generate()
    assert (len(slab_grid(generator)), len(props.objects) <= 1) == (36, True)
    assert not [obj for obj in generator.children if "loot" in obj or not obj.visible_camera]
    bpy.ops.wfc.clear()
    assert (generator.children, len(bpy.context.scene.objects), bpy.data.meshes["sand"].users) == ((), 6, 1)
    count = len(bpy.data.objects)
    bpy.ops.wfc.generate()
    assert (len(slab_grid(generator)), len(bpy.data.objects)) == (36, 6 + 36 if quick_to_delete else count)


def test_the_panel_is_told_what_was_edited(addon):
    warning, generator = addon("placing.standing").hand_edit_warning, generated(3)
    assert warning(generator) == ""
    generator.children[0].location.z = 1
    assert "1 object" in warning(generator)
    generator.children[1]["loot"] = 1
    generator.children[2].data = generator.children[2].data.copy()
    bpy.data.objects.remove(generator.children[3])
    assert "4 objects" in warning(generator)
    for generator.wfc.output in OUTPUTS:
        bpy.ops.wfc.generate()
        assert warning(generator) == ""
    generator.children[0].data.vertices[0].co.z += 1
    assert "1 object" in warning(generator)


@pytest.mark.parametrize("output", OUTPUTS)
def test_the_json_agrees_with_the_scene_and_comes_back_the_same(output, tmp_path):
    for name in "abc":
        add_slab(name)
    generator = add_generator(size=(4, 4, 1), output="OBJECTS", seed=7)
    bpy.ops.wfc.generate()
    source = tile_at(generator, 0, 0)
    replaced = next(obj for obj in generator.children if obj.data != source.data and obj.location.x > 3)
    x, y = round(replaced.location.x / 2), round(replaced.location.y / 2)
    shift_d(source).location = replaced.location
    bpy.data.objects.remove(replaced)
    bpy.data.objects.remove(tile_at(generator, 0, 3))
    tile_at(generator, 1, 1).rotation_euler.z = 0.3
    shown, points = slab_grid(generator), point_set(placed_points(generator))
    first = exported(tmp_path / "first.json")
    tiles = {cell: first["variants"][n]["tile"] for cell, n in np.ndenumerate(np.array(first["cells"])) if n >= 0}
    assert tiles == shown == {tuple(each["cell"]): each["piece"] for each in first["placements"]}
    assert (len(tiles), tiles[x, y, 0]) == (15, source.data.name)

    bpy.data.batch_remove(generator.children)
    generator.wfc.output, generator.wfc.seed = output, 99
    bpy.ops.wfc.import_result(filepath=str(tmp_path / "first.json"))
    assert (exported(tmp_path / "second.json"), point_set(placed_points(generator))) == (first, points)

    first["cells"] = np.zeros((4, 4, 1)).tolist()
    (tmp_path / "typed.json").write_text(json.dumps(first))
    bpy.ops.wfc.import_result(filepath=str(tmp_path / "typed.json"))
    assert list(slab_grid(generator).values()) == ["a"] * 16
