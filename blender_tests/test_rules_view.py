"""Seeing and correcting the rules, from a script."""

import bpy
import numpy as np
import pytest

from .scenes import (
    add_collection,
    add_generator,
    add_ladder,
    add_object,
    add_slab,
    boxes_mesh,
    data_blocks,
    faces_of,
    point_set,
    refusal,
    set_border,
    slab_grid,
)
from .test_reworking import select, tile_at


def laid_out():
    bpy.context.view_layer.update()
    return [obj for obj in bpy.context.scene.objects if "_wfc_caption" in obj]


def captions():
    return sorted(obj["_wfc_caption"] for obj in laid_out() if obj["_wfc_caption"])


def points_of(obj):
    return np.concatenate([face.points for face in faces_of(obj, np.array(obj.matrix_world))])


def tags_of(*objects):
    return [dict(obj.items()) for obj in objects]


def answer():
    return bpy.context.window_manager.wfc_rules.answer


def add_roads():
    return [
        add_slab("bend", wfc_sides="road road grass grass", wfc_symmetry="L"),
        add_slab("way, straight", wfc_sides="road grass road grass", wfc_symmetry="I"),
        add_slab("lawn", wfc_sides="grass", wfc_symmetry="X"),
    ]


def test_painting_changes_the_tag_or_nothing():
    bend, way, lawn = add_roads()
    add_generator()
    bpy.ops.wfc.paint_socket(tile="way, straight", face="+Y", socket="Rail")
    bpy.ops.wfc.paint_socket(tile="lawn", face="top", socket="sky")
    assert (way["wfc_sides"], lawn["wfc_top"]) == ("rail grass rail grass", "sky")
    before = tags_of(bend, way, lawn)
    assert "Nothing was changed" in refusal(bpy.ops.wfc.paint_socket, tile="lawn", face="+x", socket="wall>")
    assert "is not a face" in refusal(bpy.ops.wfc.paint_socket, tile="lawn", face="all", socket="wall")
    assert "Did you mean 'lawn'" in refusal(bpy.ops.wfc.paint_socket, tile="lwan", face="+x", socket="wall")
    assert tags_of(bend, way, lawn) == before


def test_rename_merge_and_split():
    bend, way, lawn = add_roads()
    generator = add_generator()
    set_border(generator, "x_min", socket="grass")
    bpy.ops.wfc.rename_socket(old="Grass", new="turf")
    assert (bend["wfc_sides"], lawn["wfc_sides"]) == ("road road turf turf", "turf")
    assert generator.wfc.border_x_min.socket == "turf"
    select([way])
    bpy.ops.wfc.split_socket(old="road", new="rail")
    assert (bend["wfc_sides"], way["wfc_sides"]) == ("road road turf turf", "rail turf rail turf")
    bpy.ops.wfc.rename_socket(old="road", new="rail")
    assert bend["wfc_sides"] == "rail rail turf turf"
    assert "would change no tag" in refusal(bpy.ops.wfc.split_socket, old="rail", new="x", tiles="lawn")


@pytest.mark.parametrize("with_generator", [True, False])
def test_a_tag_goes_to_all_selected_tiles_or_to_none(with_generator):
    bend, way, lawn = add_roads()
    prop = add_object("prop")
    if with_generator:
        add_generator()
    select([bend, way, prop])
    bpy.ops.wfc.apply_tag(tag="wfc_weight", value="0,5")
    assert [obj.get("wfc_weight") for obj in (bend, way, lawn, prop)] == [0.5, 0.5, None, None]
    before = tags_of(bend, way)
    assert "2 sockets" in refusal(bpy.ops.wfc.apply_tag, tag="wfc_sides", value="a b")
    assert tags_of(bend, way) == before
    bpy.ops.wfc.apply_tag(tag="wfc_weight", value="", tiles='"way, straight", lawn')
    assert [obj.get("wfc_weight") for obj in (bend, way, lawn)] == [0.5, None, None]


def test_what_fits_is_laid_out_touching_and_a_forbidden_pair_goes():
    bend, *_ = add_roads()
    add_generator()
    bpy.ops.wfc.show_fits(tile="bend", face="+x")
    assert captions() == ["bend!180", "bend!270", "way, straight!90"]
    own, neighbour = laid_out()[-2:]
    np.testing.assert_allclose(neighbour.location - own.location, (2, 0, 0), atol=1e-5)
    select([neighbour])
    bpy.ops.wfc.forbid_pair()
    assert bend["wfc_never"] == '+x: "way, straight"!90'
    assert (captions(), len(laid_out())) == (["bend!180", "bend!270"], 4)
    bpy.ops.wfc.forbid_pair(tile="bend", face="+x", other="bend")
    assert laid_out() == []
    assert "Nothing fits bend on its +Y side" in refusal(bpy.ops.wfc.show_fits, tile="bend", face="+y")


@pytest.mark.parametrize("origin", ["BOTTOM", "CORNER"])
def test_big_neighbours_touch_at_the_face_and_never_overlap(origin):
    low = 0 if origin == "CORNER" else -1
    mesh = boxes_mesh("hall", ((low, low, 0), (low + 6, low + 2, 1)))
    add_object("hall", mesh, wfc_span="3 1 1", wfc_sides="a a door a a a a a")
    add_generator(origin=origin, mirror=True)
    bpy.ops.wfc.show_fits(tile="hall (part 3)", face="+y")
    assert captions() == ["hall!180 (part 3)", "hall!x180 (part 3)"]
    boxes = np.array([[points.min(axis=0), points.max(axis=0)] for points in map(points_of, laid_out())])
    offsets = (boxes[1::2, 0] - boxes[::2, 0]).round(3).tolist()
    assert offsets == [[4, 2, 0], [0, 2, 0]]
    assert boxes[:2, 1, 0].max() < boxes[2:, 0, 0].min()


def test_variants_are_real_poses_and_leave_nothing_behind(addon, tmp_path):
    add_object("flag", boxes_mesh("flag", ((0.5, 0.1, 0), (0.9, 0.2, 1))), wfc_tile=1)
    add_object("air", wfc_tile=1)
    generator = add_generator(mirror=True, size=(2, 2, 1))
    bpy.ops.wfc.generate()
    before, result = data_blocks(), generator.wfc.stored_result
    bpy.ops.wfc.show_variants(tile="air")
    bpy.ops.wfc.show_variants(tile="flag")
    middles = {obj["_wfc_caption"]: points_of(obj).mean(axis=0) - np.array(obj.location) for obj in laid_out()}
    assert len(point_set(list(middles.values()))) == 8
    np.testing.assert_allclose([middles["flag!90"], middles["flag!x0"]], [(0.15, -0.7, 0.5), (-0.7, 0.15, 0.5)], 1e-4)
    assert all(obj.hide_render and points_of(obj)[:, 1].max() < -1 for obj in laid_out())
    bpy.ops.wfc.generate()
    assert (generator.wfc.stored_result, len(laid_out())) == (result, 8)
    if bpy.app.version >= (4, 2):
        assert addon("cli").main(["--out", str(tmp_path / "out.glb")]) == 0
        assert b"Lay-out" not in (tmp_path / "out.glb").read_bytes()
    mine = add_object("mine", collection=laid_out()[0].users_collection[0])
    bpy.ops.wfc.clear_layout()
    assert mine.name in bpy.context.scene.objects
    bpy.data.objects.remove(mine)
    assert data_blocks() == before


def test_two_tiles_of_a_result_are_explained_and_forbidden():
    add_ladder()
    generator = add_generator(size=(8, 8, 1), rotations=1)
    for x, tile in enumerate(["sand", "grass"]):
        bpy.ops.wfc.anchor(cell=(x, 0, 0), tile=tile)
    bpy.ops.wfc.generate()
    select([tile_at(generator, 0, 0), tile_at(generator, 2, 2)])
    assert "do not touch" in refusal(bpy.ops.wfc.explain_pair)
    select([tile_at(generator, 0, 0), tile_at(generator, 1, 0)])
    bpy.ops.wfc.explain_pair()
    assert answer().startswith("Allowed")
    assert "The wfc_neighbors of sand names grass" in answer()
    bpy.ops.wfc.forbid_pair()
    bpy.ops.wfc.explain_pair(tile="sand", face="+x", other="grass")
    assert answer().startswith("Not allowed")
    bpy.ops.wfc.clear_anchors()
    generator.wfc.size = (20, 20, 1)
    bpy.ops.wfc.generate()
    grid = slab_grid(generator)
    across = {(tile, grid.get((x + 1, y, z))) for (x, y, z), tile in grid.items()}
    assert ("sand", "grass") not in across
    assert ("grass", "sand") in across


def test_the_active_tile_picks_among_generators():
    for name in ("first", "second"):
        add_generator(tiles=add_collection(name))
        tile = add_slab(f"{name} tile", bpy.data.collections[name])
    bpy.context.view_layer.objects.active = tile
    bpy.ops.wfc.paint_socket(face="-x", socket="road")
    assert tile["wfc_sides"] == "air air air road"


def test_a_false_letter_is_pointed_out(addon):
    tile = add_object("wall", boxes_mesh("wall", ((-1, -0.2, 0), (1, 0.2, 1))), wfc_symmetry="X")
    scene, generator = bpy.context.scene, add_generator()

    def warning():
        kit = addon("reading.tiles").read_tiles(scene, generator)[0]
        return addon("ui.rules.mesh_check").warning_now(scene, generator, kit, tile)

    assert "The mesh's letter is I" in warning()
    tile["wfc_symmetry"] = "I"
    assert warning() == ""


@pytest.mark.parametrize(("cell", "sides"), [("SQUARE", "a b c d"), ("HEX_POINTY", "a b c d e f")])
def test_the_overlay_puts_each_label_on_its_face_even_beside_a_wrong_tile(addon, cell, sides):
    add_slab("tile", wfc_sides=sides, wfc_top="lid", wfc_span="1 1 2")
    add_slab("wrong", wfc_sides="a b")
    patches, tiles = addon("editing.face_markers").read_patches(
        bpy.context.scene, add_generator(cell=cell, rotations=1)
    )
    assert [tile.name for tile in tiles] == ["tile"]
    centres = dict(zip(patches.labels, patches.centres, strict=True))
    np.testing.assert_allclose(
        [centres["b"], centres["lid"], centres["air"]], [(1, 0, 3), (0, 0, 4), (0, 0, 0)], atol=1e-6
    )
    assert len(point_set(patches.colours)) == len(set(patches.labels))
