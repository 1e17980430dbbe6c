"""Generate as a part of the user's file: what it replaces, what it leaves, and what it says."""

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
    boxes_mesh,
    data_blocks,
    placed_points,
    point_set,
    refusal,
    set_border,
    skipped_rungs,
    slab_grid,
)

pytestmark = pytest.mark.every_blender


def test_defaults():
    settings = add_generator().wfc
    assert (tuple(settings.size), tuple(settings.cell_size), settings.origin) == ((10, 10, 1), (2, 2, 2), "BOTTOM")
    assert (settings.seed, settings.order, tuple(settings.periodic), settings.time_limit) == (0, "AUTO", (0, 0, 0), 60)
    assert (settings.tiles, settings.rotations, settings.mirror, settings.output) == (None, 4, False, "AUTO")


@pytest.mark.parametrize("order", ["AUTO", "SWEEP", "ENTROPY", "FEWEST"])
def test_a_seed_gives_one_result_and_a_new_seed_another(order):
    add_ladder()
    generator = add_generator(order=order, periodic=(True, True, False))
    bpy.ops.wfc.generate()
    first = slab_grid(generator)
    assert len(first) == 100
    assert not skipped_rungs(first, wrap=10)
    bpy.ops.wfc.generate()
    assert slab_grid(generator) == first
    bpy.ops.wfc.new_seed()
    second = slab_grid(generator)
    bpy.ops.wfc.generate()
    assert slab_grid(generator) == second != first


def test_generating_again_leaves_no_orphans_and_clear_leaves_nothing():
    for tile in add_ladder():
        tile.modifiers.new("Bevel", "BEVEL")
    generator = add_generator(mirror=True)
    before, seen = data_blocks(), {}
    for generator.wfc.output in [*OUTPUTS, "MESH", "INSTANCES", "INSTANCES", "OBJECTS", "OBJECTS"]:
        bpy.ops.wfc.generate()
        assert seen.setdefault(generator.wfc.output, data_blocks()) == data_blocks()
        assert all(block.users for kind in (bpy.data.meshes, bpy.data.objects, bpy.data.node_groups) for block in kind)
    for generator.wfc.output in OUTPUTS:
        bpy.ops.wfc.generate()
        bpy.ops.wfc.clear()
        assert data_blocks() == before
    generator.wfc.output = "INSTANCES"
    bpy.ops.wfc.generate()
    bpy.data.batch_remove([generator.children[0], *generator.children[0].users_collection])
    bpy.ops.wfc.generate()
    assert data_blocks() == seen["INSTANCES"]


def test_the_users_objects_in_the_output_stay():
    add_ladder()
    generator = add_generator()
    bpy.ops.wfc.generate()
    host = generator.children[-1]
    tree = add_object("tree", boxes_mesh("tree", ((0, 0, 0), (1, 1, 1))), host.users_collection[0], parent=host)
    bpy.context.view_layer.update()
    place = tuple(tree.matrix_world.translation)
    generator.wfc.size = (3, 3, 1)
    bpy.ops.wfc.generate()
    bpy.ops.wfc.clear()
    bpy.context.view_layer.update()
    assert tuple(bpy.context.scene.objects["tree"].matrix_world.translation) == place != (0, 0, 0)


@pytest.mark.parametrize("output", OUTPUTS)
def test_a_copy_of_the_output_is_the_users_and_a_hidden_tile_comes_back(output):
    for tile in add_ladder():
        tile.modifiers.new("Triangulate", "TRIANGULATE")
    generator = add_generator(output=output)
    bpy.ops.wfc.generate()
    copy = generator.children[0].copy()
    bpy.context.scene.collection.objects.link(copy)
    copy.location.z = 10
    aloft = {point for point in point_set(placed_points(generator)) if point[2] > 9}
    generator.children[0].hide_set(True)
    bpy.ops.wfc.new_seed()
    assert not any(obj.hide_get() for obj in generator.children)
    bpy.ops.wfc.clear()
    assert point_set(placed_points(generator)) == aloft != set()


@pytest.mark.parametrize(
    ("tags", "words"),
    [
        ({"wfc_wieght": 2}, ["'sand'", "wfc_wieght", "wfc_weight"]),
        ({"wfc_weight": -1}, ["'sand'", "wfc_weight", "0 or more"]),
        ({"wfc_weight": math.nan}, ["'sand'", "wfc_weight"]),
        ({"wfc_sides": "a b c"}, ["'sand'", "wfc_sides", "3 sockets"]),
        ({"wfc_sides": [1, 2, 3, 4]}, ["'sand'", "wfc_sides", "text"]),
        ({"wfc_neighbors": "gras"}, ["'sand'", "wfc_neighbors", "'grass'"]),
        ({"wfc_symmetry": "X", "wfc_sides": "a b b b"}, ["'sand'", "wfc_symmetry"]),
        ({"wfc_becomes": "!90: Nobody"}, ["'sand'", "wfc_becomes", "'Nobody'"]),
    ],
)
def test_a_bad_tag_is_named_and_nothing_is_lost(tags, words):
    sand = add_ladder()[2]
    generator = add_generator()
    bpy.ops.wfc.generate()
    before = slab_grid(generator), data_blocks()
    for key, value in tags.items():
        sand[key] = value
    message = refusal(bpy.ops.wfc.generate)
    assert all(word in message for word in words), message
    assert (slab_grid(generator), data_blocks()) == before


def test_a_failure_while_placing_loses_nothing(addon, monkeypatch):
    for tile in add_ladder():
        tile.modifiers.new("Triangulate", "TRIANGULATE")
    generator = add_generator()
    bpy.ops.wfc.generate()
    before = slab_grid(generator), data_blocks()
    generator.wfc.output, generator.wfc.seed = "INSTANCES", 5

    def run_out_of_memory(*_):
        raise MemoryError

    monkeypatch.setattr(addon("placing.output"), "set_points", run_out_of_memory)
    assert "not enough memory" in refusal(bpy.ops.wfc.generate)
    assert (slab_grid(generator), data_blocks()) == before


def test_borders_that_clash_are_named_and_nothing_is_lost(addon):
    add_ladder()
    generator = add_generator(size=(3, 4, 1))
    bpy.ops.wfc.generate()
    before = slab_grid(generator)
    set_border(generator, "x_min", tiles="deep")
    set_border(generator, "x_max", tiles="forest")
    message = refusal(bpy.ops.wfc.generate)
    assert "-X border" in message
    assert "+X border" in message
    assert slab_grid(generator) == before
    assert any(finding.cell for finding in addon("generating.reports").latest(generator).findings)


def test_bottom_and_top_win_over_the_sides():
    for name in ("ground", "sky", "wall", "inside"):
        add_slab(name)
    generator = add_generator(size=(3, 3, 3))
    for side, tiles in (("bottom", "ground"), ("top", "sky"), ("x_min", "wall"), ("y_max", "wall")):
        set_border(generator, side, tiles=tiles)
    bpy.ops.wfc.generate()
    for (x, y, z), name in slab_grid(generator).items():
        assert name == {0: "ground", 2: "sky"}.get(z, "wall" if x == 0 or y == 2 else name)
    generator.wfc.size = (3, 3, 1)
    bpy.ops.wfc.generate()
    assert set(slab_grid(generator).values()) == {"ground"}


def test_settings_that_cannot_work_say_so():
    assert "Add Generator" in refusal(bpy.ops.wfc.generate)
    generator = add_generator(tiles=add_collection("Kit"))
    assert "no tiles in the collection 'Kit'" in refusal(bpy.ops.wfc.generate)
    add_slab("lawn", generator.wfc.tiles)
    generator.wfc.cell_size = (2, 3, 2)
    assert "as wide as it is deep" in refusal(bpy.ops.wfc.generate)
    generator.wfc.rotations = 3
    assert "1, 2 or 4 turns" in refusal(bpy.ops.wfc.generate)
    generator.wfc.rotations, generator.wfc.size = 2, (100_000, 100_000, 100_000)
    assert "16,777,216" in refusal(bpy.ops.wfc.generate)
    generator.wfc.size = (2, 2, 1)
    set_border(generator, "top", tiles="lwan")
    assert "Did you mean 'lawn'" in refusal(bpy.ops.wfc.generate)


def test_each_generator_has_its_own_tiles_and_output():
    kits = [add_collection("Red"), add_collection("Blue")]
    add_slab("red", add_collection("Nested", kits[0]))
    add_slab("blue", kits[1])
    red, blue = (add_generator(tiles=kit, size=(2, 2, 1)) for kit in kits)
    bpy.ops.wfc.generate()
    assert (slab_grid(red), set(slab_grid(blue).values())) == ({}, {"blue"})
    bpy.ops.wfc.generate(generator=red.name)
    bpy.ops.wfc.clear()
    assert (set(slab_grid(red).values()), slab_grid(blue)) == ({"red"}, {})
    bpy.context.view_layer.objects.active = None
    assert red.name in refusal(bpy.ops.wfc.generate)


def test_what_counts_as_a_tile():
    parent = add_slab("parent", wfc_becomes="!90: stand in")
    add_slab("stand in").pop("wfc_tile")
    add_slab("off", wfc_sides="air", wfc_tile=False)
    add_slab("plain").pop("wfc_tile")
    add_object("child", parent=parent, wfc_sides="nonsense in three")
    generator = add_generator()
    bpy.ops.wfc.generate()
    assert set(slab_grid(generator).values()) == {"parent", "stand in"}


@pytest.mark.parametrize("output", OUTPUTS)
def test_the_output_is_whole_after_a_reload_with_no_add_on(output, tmp_path, addon):
    add_ladder()
    generator = add_generator(output=output, mirror=True, seed=4)
    bpy.ops.wfc.generate()
    name, before, module = generator.name, slab_grid(generator), addon().__name__
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "scene.blend"))
    bpy.ops.preferences.addon_disable(module=module)
    try:
        bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "scene.blend"))
        assert not hasattr(bpy.data.objects[name], "wfc")
        assert slab_grid(bpy.data.objects[name]) == before
    finally:
        bpy.ops.preferences.addon_enable(module=module)
    assert bpy.data.objects[name].wfc.seed == 4
    bpy.ops.wfc.clear()
    assert sorted(bpy.data.objects.keys()) == sorted([name, *RUNGS])


def test_a_generator_from_a_newer_release_is_refused():
    add_ladder()
    add_generator()["_wfc_generator"] = 99
    assert "newer" in refusal(bpy.ops.wfc.generate)


def test_lay_out_kit_parts_the_tiles_and_changes_no_result():
    tiles = add_ladder()
    tiles[0].parent = add_object("imported")
    tiles[0].parent.rotation_euler.z, tiles[0].parent.location = math.pi / 2, (3, 3, 3)
    generator = add_generator()
    bpy.ops.wfc.generate()
    before = point_set(placed_points(generator))
    bpy.ops.wfc.lay_out_kit()
    bpy.ops.wfc.generate()
    assert point_set(placed_points(generator)) == before
    places = np.array([tile.matrix_world.translation for tile in tiles])
    assert places[:, 1].max() + 1 < -1
    assert np.sort(np.abs(places[:, None] - places).max(axis=2), axis=None)[len(tiles)] > 2


@pytest.mark.parametrize(
    ("low", "high", "settings", "advice"),
    [
        ((-1, -1, 0), (1, 1, 1), {}, None),
        ((-1.25, -1, 0), (1.25, 1, 3.5), {}, None),
        ((-0.5, -0.5, 0), (0.5, 0.5, 1), {}, "leave gaps"),
        ((-2, -2, 0), (2, 2, 1), {}, "overlap"),
        ((-1, -1, 0), (1, 1, 5), {"size": (4, 4, 3)}, "high"),
        ((-1, -1, -1), (1, 1, 1), {}, "Set Origin to Center"),
        ((0, 0, 0), (2, 2, 1), {}, "Set Origin to Corner"),
        ((0, 0, 0), (2, 2, 1), {"origin": "CORNER"}, None),
        ((-1, -1, 0), (1, 1, 2), {"origin": "CORNER"}, "Set Origin to Bottom"),
        ((9, 9, 0), (11, 11, 1), {}, "off their centres"),
    ],
)
def test_a_cell_that_does_not_suit_the_tiles_gets_a_warning(low, high, settings, advice, addon):
    add_object("tile", boxes_mesh("tile", (low, high)), wfc_tile=1)
    generator = add_generator(**settings)
    bpy.ops.wfc.generate()
    assert [advice in each.text for each in addon("generating.reports").latest(generator).findings] == [True] * bool(
        advice
    )


def test_a_few_oversize_tiles_do_not_move_the_origin(addon):
    add_ladder()
    add_object("awning", boxes_mesh("awning", ((-1, -1, 0), (3, 3, 1))), wfc_tile=1)
    generator = add_generator()
    bpy.ops.wfc.generate()
    assert addon("generating.reports").latest(generator).findings == ()


def test_check_lists_mistakes_and_the_tile_can_be_selected(addon):
    add_slab("lawn", wfc_sides="grass")
    add_slab("road", wfc_sides="grass road> grass road>")
    generator = add_generator()
    bpy.ops.wfc.check()
    finding = addon("generating.reports").latest(generator).findings[0]
    assert "road<" in finding.text
    bpy.ops.wfc.select(name=finding.tile)
    assert bpy.context.view_layer.objects.active.name == "road"


def test_a_partial_grid_is_shown_only_on_request(addon, monkeypatch):
    add_ladder()
    generator = add_generator(size=(200, 200, 1), order="ENTROPY", time_limit=1)
    assert "run out of time" in refusal(bpy.ops.wfc.show_partial)
    clock = iter(np.arange(0, 1e4, 0.05).tolist())
    monkeypatch.setattr(addon("wfc_engine.solver.solver").time, "perf_counter", lambda: next(clock))
    assert "1 s" in refusal(bpy.ops.wfc.generate)
    monkeypatch.undo()
    assert not generator.children
    bpy.ops.wfc.show_partial()
    assert 0 < len(placed_points(generator)) < 8 * 200 * 200
    assert addon("generator.stored").is_partial(generator)
