"""What people do to a scene that nobody planned for."""

import gc
import math

import bpy
import numpy as np
import pytest

from .scenes import (
    OUTPUTS,
    RUNGS,
    add_collection,
    add_generator,
    add_ladder,
    add_object,
    add_slab,
    data_blocks,
    placed_faces,
    placed_points,
    point_set,
    refusal,
    set_border,
    skipped_rungs,
    slab_grid,
)

ODD_NAMES = [
    "two words ",
    "a, b; c: d",
    "Hey!90",
    "sand.001",
    "水 вода",
    'say "hi"',
    "+x",
    "{0}%s\\1",
    "__import__('os')",
]


def generated(generator):
    bpy.ops.wfc.generate(generator=generator.name)
    return slab_grid(generator)


def ladder_in(collection):
    for tile in (tiles := add_ladder()):
        bpy.context.scene.collection.objects.unlink(tile)
        collection.objects.link(tile)
    return tiles


@pytest.mark.parametrize("name", ODD_NAMES)
def test_all_that_names_a_tile_follows_its_rename(name):
    tiles = add_ladder()
    tiles[1]["wfc_never"] = "-z: Grass!90; +z: forest"
    generator = add_generator()
    set_border(generator, "x_min", tiles="sand, grass")
    zone = generator.wfc.zones.add()
    zone.volume, zone.tiles = add_object("zone"), "grass"
    zone.volume.empty_display_type = "CUBE"
    bpy.ops.wfc.add_constraint(kind="COUNT")
    generator.wfc.constraints[0].tiles, generator.wfc.constraints[0].least = "grass", "5"
    bpy.ops.wfc.anchor(cell=(5, 5, 0), tile="grass")
    generated(generator)
    tiles[3].name = name
    bpy.ops.wfc.reroll(volume="zone")
    assert not skipped_rungs(slab_grid(generator))
    after = generated(generator)
    assert (len(after), skipped_rungs(after), after[5, 5, 0]) == (100, [], "grass")
    assert {after[0, y, 0] for y in range(10)} <= {"sand", "grass"}
    tiles[3].name = "grass"
    bpy.context.view_layer.update()
    assert (tiles[1]["wfc_never"], tiles[2]["wfc_neighbors"]) == ("-z: grass!90; +z: forest", "water, sand, grass")
    assert (generator.wfc.border_x_min.tiles, generator.wfc.zones[0].tiles) == ("sand, grass", "grass")


def test_renames_before_a_save_swaps_and_untagged_stand_ins(tmp_path):
    deep, _, _, _, forest = add_ladder()
    stand_in = add_object("stand in", deep.data)
    deep["wfc_becomes"] = "!90: stand in"
    name = add_generator().name
    deep.name, forest.name, stand_in.name = "for now", "deep", "turned"
    deep.name = "forest"
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "scene.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "scene.blend"))
    bpy.data.objects["sand"].name = "beach"
    assert not skipped_rungs(generated(bpy.data.objects[name]))
    assert bpy.data.objects["water"]["wfc_neighbors"] == "forest, water, beach"
    assert bpy.data.objects["forest"]["wfc_becomes"] == "!90: turned"


def test_a_rename_just_after_the_add_on_is_enabled(addon):
    sand, generator, module = add_ladder()[2], add_generator(), addon().__name__
    bpy.ops.preferences.addon_disable(module=module)
    bpy.ops.preferences.addon_enable(module=module)
    sand.name = "beach"
    assert len(generated(generator)) == 100


def test_a_rename_is_followed_through_undo_and_redo():
    add_ladder()
    add_generator()
    bpy.ops.ed.undo_push()
    bpy.data.objects["sand"].name = "beach"
    bpy.ops.ed.undo_push()
    bpy.context.view_layer.update()
    for step, name in ((bpy.ops.ed.undo, "sand"), (bpy.ops.ed.redo, "beach")):
        step()
        assert bpy.data.objects["water"]["wfc_neighbors"] == f"deep, water, {name}"


def test_a_deleted_tile_is_named_and_frees_its_name():
    sand = add_ladder()[2]
    generator = add_generator()
    before = generated(generator)
    for obj in bpy.context.view_layer.objects:
        obj.select_set(obj == sand)
    bpy.ops.object.delete()
    message = refusal(bpy.ops.wfc.generate)
    assert ("no tile 'sand'" in message, "wfc_neighbors" in message, slab_grid(generator)) == (True, True, before)
    assert add_slab("sand", wfc_neighbors="water, sand, grass").name == "sand"
    assert len(generated(generator)) == 100


@pytest.mark.parametrize("output", OUTPUTS)
def test_hidden_excluded_and_linked_tiles_count_like_any_other(output, tmp_path):
    for tile in ladder_in(kit := add_collection("Kit")):
        tile.modifiers.new("Bevel", "BEVEL").width = 0.05
    generator = add_generator(tiles=kit, output=output, mirror=True)
    generated(generator)
    before = point_set(placed_points(generator))
    kit.objects[0].hide_set(True)
    kit.objects[1].hide_viewport = kit.objects[2].hide_render = kit.objects[3].hide_select = kit.hide_viewport = True
    bpy.context.view_layer.layer_collection.children["Kit"].exclude = True
    generated(generator)
    assert point_set(placed_points(generator)) == before
    bpy.data.libraries.write(str(tmp_path / "kit.blend"), {kit})
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(str(tmp_path / "kit.blend"), link=True) as (_, wanted):
        wanted.collections = ["Kit"]
    add_slab("sand").pop("wfc_tile")
    generator = add_generator(tiles=wanted.collections[0], output=output, mirror=True)
    generated(generator)
    assert point_set(placed_points(generator)) == before
    bpy.ops.wfc.export(filepath=str(tmp_path / "level.glb"))
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "scene.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "scene.blend"))
    assert point_set(placed_points(bpy.data.objects["WFC Generator"])) == before


@pytest.mark.parametrize("output", OUTPUTS)
@pytest.mark.parametrize("scale", [(-1, 1, 1), (-1, -1, -1), (1, 1, 0), (0, 0, 0), None])
def test_odd_scales_and_meshes_with_no_faces(scale, output, tmp_path):
    add_slab("plain")
    odd = add_slab("odd") if scale else add_object("odd", bpy.data.meshes.new("odd"), wfc_tile=1)
    add_object("wire", bpy.data.meshes.new("wire"), wfc_tile=1).data.from_pydata([(0, 0, 0), (0, 0, 1)], [(0, 1)], [])
    odd.scale = scale or (1, 1, 1)
    generator = add_generator(output=output, mirror=True, weld=True)
    bpy.ops.wfc.generate()
    faces = placed_faces(generator)
    assert np.isfinite(np.concatenate([face.points for face in faces])).all()
    assert np.isfinite(np.concatenate([face.normals for face in faces if face.area_vector.any()])).all()
    for material in {"plain", "odd"} if scale and all(scale) else {"plain"}:
        flat = [face for face in faces if face.material == material and abs(face.area_vector[2]) > 1]
        assert sum(face.centre[2] * face.area_vector[2] for face in flat) > 10
    bpy.ops.wfc.export(filepath=str(tmp_path / "level.glb"))


def test_a_tile_at_no_finite_place_is_named():
    add_slab("lost").data.vertices[0].co.x = math.nan
    add_generator(output="MESH")
    assert "'lost'" in refusal(bpy.ops.wfc.generate)


@pytest.mark.parametrize("output", OUTPUTS)
def test_the_output_may_lie_in_the_tile_collection(output):
    ladder_in(kit := add_collection("Kit"))
    generator = add_generator(tiles=kit, output=output)
    before = generated(generator)
    home = generator.children[0].users_collection[0]
    bpy.context.scene.collection.children.unlink(home)
    kit.children.link(home)
    kit.objects.link(generator)
    blocks = data_blocks()
    assert (generated(generator), data_blocks()) == (before, blocks)


@pytest.mark.parametrize("output", OUTPUTS)
def test_the_output_never_takes_a_name_from_the_user(output):
    add_ladder()[0].modifiers.new("Triangulate", "TRIANGULATE")
    generator = add_generator(output=output, size=(6, 6, 1))
    bpy.ops.wfc.generate()
    wanted = data_blocks()
    bpy.ops.wfc.clear()
    mine = {add_object(name): name for name in wanted["objects"] if name not in bpy.data.objects}
    mine |= {add_collection(name): name for name in wanted["collections"]}
    mine |= {bpy.data.meshes.new(name): name for name in wanted["meshes"] if name not in bpy.data.meshes}
    for _ in range(2):
        assert len(generated(generator)) == 36
    assert [block.name for block in mine] == list(mine.values())


def test_in_edit_mode_nothing_is_lost(addon):
    tile = add_ladder()[0]
    generator = add_generator(output="MESH")
    before = generated(generator)
    for edited in (tile.name, generator.children[0].name):
        bpy.context.view_layer.objects.active = bpy.data.objects[edited]
        bpy.ops.object.mode_set(mode="EDIT")
        for operator in (bpy.ops.wfc.generate, bpy.ops.wfc.clear, bpy.ops.wfc.bake):
            assert "Object Mode" in refusal(operator)
        assert addon("cli").main([]) == 0
    assert slab_grid(generator) == before


@pytest.mark.parametrize("output", OUTPUTS)
@pytest.mark.parametrize("with_result", [False, True])
def test_a_duplicated_generator_goes_its_own_way(output, with_result):
    for tile in add_ladder():
        tile.modifiers.new("Triangulate", "TRIANGULATE")
    first = add_generator(output=output)
    before = generated(first)
    for obj in first.children if with_result else ():
        obj.select_set(True)
    bpy.ops.object.duplicate()
    second = bpy.context.view_layer.objects.active
    second.wfc.seed = 5
    other = generated(second)
    assert (len(other), len(placed_points(second)), slab_grid(first)) == (100, 800, before)
    bpy.ops.wfc.clear(generator=first.name)
    assert slab_grid(second) == other != before
    bpy.ops.wfc.clear(generator=second.name)
    assert len(bpy.data.objects) == len(RUNGS) + 2


@pytest.mark.parametrize("output", OUTPUTS)
@pytest.mark.parametrize("in_collection", [False, True])
def test_a_full_copy_of_the_scene_uses_its_own_tiles(output, in_collection):
    kit = add_collection("Kit")
    ladder_in(kit)
    first, scene = add_generator(output=output, tiles=kit if in_collection else None), bpy.context.scene
    set_border(first, "x_min", tiles="sand")
    before = generated(first)
    bpy.ops.scene.new(type="FULL_COPY")
    second = bpy.context.scene.objects[f"{first.name}.001"]
    second.wfc.seed = 3
    other = {cell: name.removesuffix(".001") for cell, name in generated(second).items()}
    assert (len(other), skipped_rungs(other), other[0, 4, 0]) == (100, [], "sand")
    assert bpy.data.objects["deep.001"]["wfc_neighbors"] == "deep.001, water.001"
    assert "no generator" in refusal(bpy.ops.wfc.clear, generator=first.name)
    bpy.ops.wfc.clear(generator=second.name)
    bpy.context.window.scene = scene
    assert slab_grid(first) == before == generated(first)


def test_a_generator_that_is_in_two_scenes_shows_in_the_one_that_generates():
    tiles, generator = add_ladder(), add_generator()
    before = generated(generator)
    bpy.context.window.scene = bpy.data.scenes.new("Other")
    for obj in (*tiles, generator):
        bpy.context.scene.collection.objects.link(obj)
    assert generated(generator) == before


def test_deleting_a_generator_or_its_collection_harms_no_other():
    add_ladder()
    gone = add_generator()
    generated(gone)
    orphans = list(gone.children)
    bpy.data.objects.remove(gone)
    generator = add_generator(size=(3, 3, 1))
    before = generated(generator)
    bpy.data.collections.remove(generator.children[0].users_collection[0])
    assert generated(generator) == before
    assert set(orphans) <= set(bpy.context.scene.objects)


@pytest.mark.parametrize(
    ("weights", "words"),
    [
        ([-1, 1], "0 or more"),
        ([math.nan, 1], "wfc_weight"),
        ([math.inf, 1], "wfc_weight"),
        ([0, 0], "Every weight is 0"),
        ([1e308, 1e308], ""),
        ([1e308, 5e-324], ""),
    ],
)
def test_odd_weights(weights, words):
    for name, weight in zip("ab", weights, strict=True):
        add_slab(name, wfc_weight=weight)
    generator = add_generator()
    if words:
        assert words in refusal(bpy.ops.wfc.generate)
    else:
        assert set(generated(generator).values()) == ({"a", "b"} if weights[1] > 1 else {"a"})


@pytest.mark.parametrize("output", OUTPUTS)
def test_generating_200_times_leaves_nothing_behind(output):
    add_ladder()[0].modifiers.new("Triangulate", "TRIANGULATE")
    generator, counts = add_generator(output=output, mirror=True, size=(4, 4, 1)), []
    # Blender 3.4 never frees the Python handle of an evaluated mesh, whichever script reads it.
    kept_by_blender = bpy.types.Mesh if bpy.app.version < (4, 0) else ()
    for _ in range(2):
        for generator.wfc.seed in range(100):
            bpy.ops.wfc.generate()
        gc.collect()
        alive = sum(not (callable(each) or issubclass(type(each), kept_by_blender)) for each in gc.get_objects())
        counts.append((data_blocks(), alive))
    assert counts[1][0] == counts[0][0]
    assert counts[1][1] - counts[0][1] < 50
