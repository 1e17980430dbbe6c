"""Every operator that changes the file is one undo step, and the rest change nothing."""

from pathlib import Path

import bpy
import pytest

from wfc_engine.cli import main

from .scenes import (
    add_generator,
    add_ladder,
    add_object,
    add_slab,
    data_blocks,
    placed_points,
    point_set,
    refusal,
    settings_as_data,
)
from .test_endless import write_store

pytestmark = pytest.mark.every_blender

wfc = bpy.ops.wfc


def select(*names):
    bpy.context.view_layer.update()
    for obj in bpy.context.view_layer.objects:
        obj.select_set(obj.name in names)


def two_tiles():
    select("Map Tile 00000", "Map Tile 00001")


def geomorphs():
    bpy.data.batch_remove([obj for obj in bpy.data.objects if "wfc_neighbors" in obj])
    add_slab("cave", wfc_geomorph="0001")


def files():
    Path("tiles.json").write_text('{"new": {"wfc_sides": "air"}}')
    Path("0101").mkdir()
    assert main(["generate", "tiles.json", "--size", "2", "2", "2", "--out", "vox/block.vox"]) == 0
    bpy.data.libraries.write("0101/tunnel.blend", {add_slab("tunnel")})


def sampled():
    bpy.data.objects["Map"].wfc.source = "MESH"
    bpy.data.objects["Map"].wfc.samples[0].object = bpy.data.objects["sand"]


def gave_up():
    bpy.data.objects["Map"].wfc.time_limit = 1e-6
    assert "No answer was found" in refusal(wfc.generate)


def tagless():
    bpy.data.objects["sand"].pop("wfc_neighbors")


def painted():
    wfc.add_guide(kind="IMAGE")
    bpy.data.images["WFC Image"].generated_color = (0, 0, 1, 1)


def arranged():
    example = bpy.data.objects["Map"].wfc.detect.example = bpy.data.collections.new("Example")
    bpy.context.scene.collection.children.link(example)
    for x in range(2):
        example.objects.link(copy := bpy.data.objects["sand"].copy())
        copy.location = (40 + 2 * x, 0, 0)


def world():
    wfc.export_tile_set(filepath="tiles.json")
    write_store("tiles.json", "map.zarr", (0, 0), (6, 5))


def bent():
    wfc.add_grid(size=1)
    wfc.generate()
    bpy.data.objects["Map"].wfc.surface.data.vertices[0].co.z = 1


def triangles():
    mesh = bpy.data.meshes.new("triangle")
    mesh.from_pydata([(0, 0, 0), (4, 0, 0), (0, 4, 0)], [], [(0, 1, 2)])
    bpy.data.objects["Map"].wfc.surface = add_object("triangle", mesh)


def routed():
    wfc.show_route(start=(0, 0, 0), goal=(3, 3, 0))


STEPS = {
    "add_air": ({}, None),
    "add_box": ({}, None),
    "add_constraint": ({}, None),
    "add_entrance": ({}, None),
    "add_example": ({"kit": "LADDER"}, None),
    "add_generator": ({}, None),
    "add_grid": ({"kind": "BALL", "size": 1}, None),
    "add_guide": ({"kind": "CURVE"}, None),
    "add_sample": ({}, None),
    "add_starter_set": ({"base": "2"}, geomorphs),
    "add_zone": ({}, None),
    "anchor": ({"cell": (1, 1, 0), "tile": "deep"}, None),
    "apply_kit": ({"filepath": "kit.json"}, lambda: wfc.save_kit(filepath="kit.json") and tagless()),
    "apply_tag": ({"tag": "wfc_weight", "value": "2", "tiles": "sand"}, None),
    "auto": ({}, wfc.restart),
    "bake": ({}, None),
    "bend_again": ({}, bent),
    "check": ({}, None),
    "clear": ({}, None),
    "clear_anchors": ({}, lambda: wfc.anchor(cell=(1, 1, 0), tile="deep")),
    "clear_layout": ({}, lambda: wfc.show_variants(tile="sand")),
    "clear_sculpt": ({}, lambda: wfc.sculpt(cell=(1, 1, 0))),
    "coverage": ({}, geomorphs),
    "detect": ({}, lambda: add_slab("new").pop("wfc_tile")),
    "dismiss_variations": ({}, wfc.variations),
    "explain_pair": ({"tile": "sand", "face": "+x", "other": "deep"}, None),
    "export": ({"filepath": "map.glb"}, None),
    "export_tile_set": ({"filepath": "tiles.json"}, None),
    "fill_gaps": ({}, geomorphs),
    "fill_new_cells": ({}, lambda: setattr(bpy.data.objects["Map"].wfc, "size", (5, 4, 1))),
    "forbid_pair": ({"tile": "sand", "face": "+x", "other": "grass"}, None),
    "forbid_spot": ({}, two_tiles),
    "frame_cell": ({}, None),
    "generate": ({}, lambda: setattr(bpy.data.objects["Map"].wfc, "output", "INSTANCES")),
    "guess_colors": ({"index": 0}, painted),
    "import_library": ({"directory": "."}, files),
    "import_region": ({"directory": "map.zarr"}, world),
    "import_result": ({"filepath": "map.json"}, lambda: wfc.export(filepath="map.json") and wfc.clear()),
    "import_tile_set": ({"filepath": "tiles.json"}, files),
    "import_vox_tiles": ({"directory": "vox"}, files),
    "keep_selected": ({}, two_tiles),
    "lay_out_kit": ({}, None),
    "learn_example": ({}, arranged),
    "new_seed": ({}, None),
    "open_group": ({"group": "tile"}, None),
    "paint_socket": ({"tile": "sand", "face": "+x", "socket": "door"}, None),
    "pick_pieces": ({"group": "tile"}, None),
    "pick_tiles": ({"target": "wfc.border_top.tiles", "choices": [{"name": "sand", "listed": True}]}, None),
    "pick_variation": ({"seed": 2}, wfc.variations),
    "remove_constraint": ({"index": 0}, wfc.add_constraint),
    "remove_entrance": ({"index": 0}, wfc.add_entrance),
    "remove_guide": ({"index": 0}, lambda: wfc.add_guide(kind="NOISE")),
    "remove_sample": ({"index": 0}, wfc.add_sample),
    "remove_zone": ({"index": 0}, wfc.add_zone),
    "rename_socket": ({"old": "air", "new": "open"}, None),
    "reroll": ({}, lambda: select(*(obj.name for obj in bpy.data.objects["Map"].children))),
    "restart": ({}, None),
    "route_to_curve": ({}, routed),
    "select_faults": ({}, triangles),
    "split_into_quads": ({}, triangles),
    "save_kit": ({"filepath": "kit.json"}, None),
    "sculpt": ({"cell": (1, 1, 0), "mode": "PAINT", "wish": "deep"}, None),
    "select": ({"name": "sand"}, None),
    "set_role": ({"role": "prop", "pieces": "sand"}, None),
    "set_weight": ({"weight": 2, "pieces": "sand"}, None),
    "show_fits": ({"tile": "sand", "face": "+x"}, None),
    "show_partial": ({}, gave_up),
    "show_regions": ({}, None),
    "show_route": ({"start": (0, 0, 0), "goal": (2, 3, 0)}, None),
    "show_variants": ({"tile": "sand"}, None),
    "split_socket": ({"old": "air", "new": "open", "tiles": "sand"}, None),
    "step": ({}, None),
    "switch_pieces": ({"pieces": "sand"}, None),
    "tag_selected": ({}, lambda: select(add_object("new").name)),
    "take_in": (
        {"name": "prop"},
        lambda: setattr(add_object("prop", bpy.data.meshes["sand"]), "scale", (0.1,) * 3) or wfc.detect(),
    ),
    "untag_selected": ({}, lambda: select("sand")),
    "update": ({}, lambda: setattr(bpy.data.objects["Map"].wfc, "size", (5, 4, 1))),
    "best_seed": ({}, None),
    "count_tiles": ({}, None),
    "variations": ({"count": 2}, None),
    "view_pairs": ({}, sampled),
}
ELSEWHERE = {"cli", "hover", "paint", "pick_route"}
"""These need a window or a command line."""


def everything():
    def described(obj):
        tags = {key: str(value) for key, value in obj.items() if isinstance(value, str | int | float)}
        place, parent = list(obj.matrix_world.translation), obj.parent and obj.parent.name
        return tags, place, parent, obj.select_get(), obj.modifiers.keys()

    generator = bpy.data.objects["Map"]
    points = point_set(placed_points(generator))
    return (
        data_blocks(),
        {obj.name: described(obj) for obj in bpy.context.scene.objects},
        settings_as_data(generator.wfc),
        points,
    )


def test_every_operator_is_listed():
    assert {*STEPS, *ELSEWHERE} == set(dir(wfc))


@pytest.mark.parametrize("name", STEPS)
def test_undo_and_redo(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    add_ladder()
    add_generator(size=(4, 4, 1)).name = "Map"
    wfc.generate()
    operator, (arguments, prepare) = getattr(wfc, name), STEPS[name]
    if prepare:
        prepare()
    before = everything()
    bpy.ops.ed.undo_push()
    assert operator("EXEC_DEFAULT", True, **arguments) == {"FINISHED"}
    after = everything()
    assert (after != before) == ("UNDO" in operator.bl_options)
    if after != before:
        bpy.ops.ed.undo()
        assert everything() == before
        bpy.ops.ed.redo()
        assert everything() == after
    wfc.clear(generator="Map")
