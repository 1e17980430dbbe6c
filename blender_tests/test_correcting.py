"""A kit is corrected many pieces at a time, saved, and applied to another import."""

import json
from itertools import combinations

import bpy
import numpy as np
import pytest

from wfc_engine.tests.box_kits import LEAVES, WATER, box, moved

from .scenes import add_collection, add_generator, add_ladder, add_slab, placed_points, point_set, refusal
from .test_detecting import add_piece, add_town, all_tags, found

pytestmark = pytest.mark.every_blender

wfc = bpy.ops.wfc


def add_download(collection=None):
    """Tiles, a house in two colours, and something of no use."""
    pieces = add_town(collection)
    for stem, width in (("house", 0.5), ("hut", 0.4), ("church", 0.6)):
        shape = (-width / 2, width / 2), (-0.2, 0.2), (0, 0.5)
        for team, paint in (("red", LEAVES), ("blue", WATER)):
            pieces[f"{stem}_{team}"] = add_piece(f"{stem}_{team}", box(*shape, paint), collection)
    pieces["cloud"] = add_piece("cloud", moved(box((-0.3, 0.3), (-0.1, 0.1), (0, 0.1)), (0, 0, 3)), collection)
    return pieces


def detected(name="Kit"):
    collection = add_collection(name)
    pieces, generator = add_download(collection), add_generator(size=(8, 8, 1), tiles=collection)
    generator.wfc.detect.level = "LAND"
    wfc.detect()
    return pieces, generator


def names_placed(addon, generator):
    job = addon("reading.job").read_job(bpy.context.scene, generator)
    placements = job.task.place(job.solver().run().cells, job.space, job.seed)
    return {placements.names[piece] for piece in placements.piece}


def test_the_summary_speaks_of_the_level_and_of_roles():
    _, generator = detected()
    assert found(generator)["summary"].startswith("Land, on cells of 1 x 1, from 9 tiles and 6 buildings")
    assert found(generator)["aside"] == {"cloud": "It belongs in the sky"}


def test_a_family_is_switched_off_and_on_again(addon):
    _, generator = detected()
    generator.wfc.level.dressing.buildings, before = 4, all_tags()
    for family, other in (("red", "blue"), ("Blue", "red")):
        wfc.switch_pieces(family=family, on=False)
        wfc.detect()
        assert {name.partition("_")[2] for name in names_placed(addon, generator)} == {"", other}
        wfc.switch_pieces(family=family, on=True)
        assert all_tags() == before
    assert "Did you mean 'blue'" in refusal(wfc.switch_pieces, family="bleu")


def test_picked_pieces_change_together(addon):
    pieces, generator = detected()
    wfc.pick_pieces()
    assert "Pick some pieces" in refusal(wfc.set_weight, weight=0)
    bpy.context.window_manager.wfc_browser.search = "RED h"
    wfc.pick_pieces(group="building")
    wfc.pick_pieces(name="hut_red")
    wfc.set_weight(weight=3)
    assert {name for name, tags in all_tags().items() if tags.get("wfc_weight") == 3} == {"house_red", "church_red"}
    bpy.context.window_manager.wfc_browser.search = ""
    wfc.pick_pieces()
    wfc.set_role(role="prop", pieces="cloud")
    assert pieces["cloud"]["wfc_density"] > 0 and not found(generator)["aside"]
    wfc.set_weight(weight=0, pieces="h*, church*")
    assert not any("_" in name for name in names_placed(addon, generator))


def test_lay_out_kit_parts_every_piece(addon):
    pieces, _ = detected()
    wfc.switch_pieces(pieces="tower")
    kerb = add_slab("kerb", bpy.data.collections["Kit"])
    del kerb["wfc_tile"]
    kerb["wfc_part_of"] = "bend"
    assert addon("kits.lay_out").is_piled(pieces.values())
    wfc.lay_out_kit()
    bpy.context.view_layer.update()
    assert not addon("kits.lay_out").is_piled(pieces.values())
    assert kerb.location == pieces["bend"].location
    corners = [
        np.array([obj.matrix_world @ vertex.co for vertex in obj.data.vertices])[:, :2] for obj in pieces.values()
    ]
    assert max(each[:, 1].max() for each in corners) < -0.5
    assert all((a.min(0) > b.max(0)).any() or (b.min(0) > a.max(0)).any() for a, b in combinations(corners, 2))


def test_a_saved_kit_corrects_another_import(tmp_path):
    pieces, first = detected()
    wfc.switch_pieces(family="red")
    wfc.set_role(role="prop", pieces="cloud")
    pieces["cloud"]["wfc_on"], pieces["cloud"]["wfc_density"] = "house_blue", 1
    first.wfc.level.dressing.buildings = 3
    wfc.generate()
    wfc.save_kit(filepath=str(tmp_path / "kit"))
    collection = add_collection("Again")
    again, second = add_download(collection), add_generator(size=(8, 8, 1), tiles=collection)
    again["hut_red"].name = "Cube.007"
    wfc.apply_kit(filepath=str(tmp_path / "kit.json"))
    assert (again["hut_red"]["wfc_tile"], again["cloud"]["wfc_on"]) == (0, "house_blue.001")
    wfc.generate()
    assert second.wfc.level.dressing.buildings == 3
    assert len(placed_points(second)) and point_set(placed_points(second)) == point_set(placed_points(first))


@pytest.mark.parametrize(
    ("change", "mend"),
    [
        ({"version": 2}, "newer release"),
        ({"format": "wfc-tileset"}, "Save Kit"),
        ({"settings": {"origin": "CORNER", "level.dressing.prop": 2}}, "Did you mean 'level.dressing.props'"),
        ({"settings": {"origin": "CORNER", "level.kind": "MOON"}}, "such as 'NONE'"),
        ({"tiles": {"sand": {"wfc_weight": "lots"}}}, "'sand', wfc_weight"),
        ({"tiles": {"rock": {}}, "shapes": {}}, "None of its pieces"),
        ({"shapes": []}, "'shapes' maps names"),
    ],
)
def test_a_wrong_kit_file_is_refused_and_changes_nothing(tmp_path, change, mend):
    add_ladder()
    generator, path, before = add_generator(), tmp_path / "kit.json", all_tags()
    wfc.save_kit(filepath=str(path))
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    message = refusal(wfc.apply_kit, filepath=str(path))
    assert "kit.json" in message and mend in message
    assert (all_tags(), generator.wfc.origin) == (before, "BOTTOM")


def test_the_picker_edits_a_list_and_keeps_the_rest_as_typed():
    def pick(target, **listed):
        wfc.pick_tiles(target=target, choices=[{"name": name, "listed": flag} for name, flag in listed.items()])

    add_ladder()
    generator, odd = add_generator(), add_slab("a, b")
    generator.wfc.border_top.tiles = "s*, grass!90"
    pick("wfc.border_top.tiles", sand=True, grass=False, **{"a, b": True})
    assert generator.wfc.border_top.tiles == 's*, "a, b"'
    odd["wfc_never"], bpy.context.view_layer.objects.active = "+x: sand; deep", odd
    pick("wfc_never", sand=False, deep=True, grass=True)
    assert odd["wfc_never"] == "deep, grass; +x: sand"
    assert "no list of tiles" in refusal(wfc.pick_tiles, target="wfc.seed")


def test_the_tile_panel_shows_what_dressing_will_do():
    crate, editor = add_slab("crate"), bpy.context.scene.wfc_tile_editor
    bpy.context.view_layer.objects.active = crate
    editor.role = next(
        item.identifier for item in editor.bl_rna.properties["role"].enum_items if item.name == "Building"
    )
    editor.beside, editor.density = "road", 0.25
    shown = [bpy.types.UILayout.enum_item_name(editor, name, getattr(editor, name)) for name in ("spot", "facing")]
    assert shown == ["Middle", "Toward"]
    assert all_tags()["crate"] == {"wfc_tile": 1, "wfc_role": "building", "wfc_beside": "road", "wfc_density": 0.25}


def test_the_hex_islands_props_reach_every_output_and_the_result(tmp_path):
    wfc.add_example(kit="HEX_ISLAND")
    generator, shown = bpy.context.object, []
    generator.wfc.size[:2], generator.wfc.seed = (9, 9), 1
    wfc.anchor(cell=(4, 4, 0), tile="Wood")
    for output, props in (("OBJECTS", 0), ("OBJECTS", 1), ("INSTANCES", 1), ("MESH", 1)):
        generator.wfc.output, generator.wfc.level.dressing.props = output, props
        wfc.generate()
        shown.append(len(placed_points(generator)))
    assert shown[0] < shown[1] == shown[2] == shown[3]
    wfc.export(filepath=str(tmp_path / "island.json"))
    assert "Oak" in (tmp_path / "island.json").read_text()
