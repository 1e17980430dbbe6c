"""Linked data and library overrides: an edit that a reload would lose is refused, and changes nothing."""

import json

import bpy
import pytest

from .scenes import RUNGS, add_collection, add_generator, add_slab, data_blocks, refusal, settings_as_data, slab_grid

pytestmark = pytest.mark.every_blender


def brought_in(folder, name, how):
    """Opens a new file that has this one's collection, linked or overridden."""
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "library.blend"), copy=True)
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(str(folder / "library.blend"), link=True) as (_, wanted):
        wanted.collections = [name]
    collection, scene = wanted.collections[0], bpy.context.scene
    scene.collection.children.link(collection)
    if how == "linked":
        return collection
    linked, collection = collection, collection.override_hierarchy_create(scene, bpy.context.view_layer)
    if linked in scene.collection.children[:]:
        scene.collection.children.unlink(linked)
    assert all(obj.override_library for obj in collection.all_objects)
    return collection


def all_tags():
    return [
        {key: value for key, value in obj.items() if "wfc_" in key} for obj in bpy.data.objects if obj.type == "MESH"
    ]


@pytest.mark.parametrize("how", ["linked", "override"])
def test_tags_are_read_from_another_file_but_never_written(how, tmp_path):
    kit = add_collection("Kit")
    add_slab("lawn", kit, wfc_sides="grass"), add_slab("pond", kit, wfc_sides="grass")
    add_slab("bare", kit).pop("wfc_tile")
    generator, wfc = add_generator(tiles=(kit := brought_in(tmp_path, "Kit", how)), size=(4, 4, 1)), bpy.ops.wfc
    (tmp_path / "old.json").write_text(json.dumps({"lawn": {"wfc_weight": 2}}))
    (tmp_path / "new.json").write_text(json.dumps({"another": {}}))
    for obj in kit.objects:
        obj.select_set(True)
    before = all_tags(), data_blocks()
    for operator, arguments in [
        (wfc.tag_selected, {}),
        (wfc.untag_selected, {}),
        (wfc.paint_socket, {"tile": "lawn", "face": "+x", "socket": "road"}),
        (wfc.rename_socket, {"old": "grass", "new": "turf"}),
        (wfc.forbid_pair, {"tile": "lawn", "face": "+x", "other": "pond"}),
        (wfc.apply_tag, {"tag": "wfc_weight", "value": "3", "tiles": "lawn"}),
        (wfc.take_in, {"name": "bare"}),
        (wfc.add_air, {}),
        (wfc.import_tile_set, {"filepath": str(tmp_path / "old.json")}),
        (wfc.import_tile_set, {"filepath": str(tmp_path / "new.json")}),
    ]:
        assert "Make it local" in refusal(operator, **arguments)
        assert (all_tags(), data_blocks()) == before
    wfc.generate()
    assert set(slab_grid(generator).values()) == {"lawn", "pond"}


@pytest.mark.parametrize("how", ["linked", "override"])
def test_detect_refuses_a_kit_that_it_could_not_tag_until_that_is_local(how, tmp_path):
    kit = add_collection("Kit")
    for name in RUNGS:
        add_slab(name, kit).pop("wfc_tile")
    add_generator(tiles=brought_in(tmp_path, "Kit", how))
    assert "Make it local" in refusal(bpy.ops.wfc.detect)
    assert not any(all_tags())
    for block in [*bpy.context.object.wfc.tiles.objects]:
        block.make_local()
    if how == "override" and bpy.app.version >= (4, 2):
        bpy.ops.wfc.detect()
        tags = all_tags()
        bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "level.blend"))
        bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "level.blend"))
        assert any(tags)
        assert list(filter(None, all_tags())) == list(filter(None, tags))


@pytest.mark.parametrize("how", ["linked", "override"])
def test_no_operator_changes_a_generator_of_another_file(how, tmp_path):
    home = add_collection("Level")
    add_slab("lawn", home)
    home.objects.link(add_generator(size=(2, 2, 1), output="MESH"))
    bpy.ops.wfc.generate()
    generator = next(obj for obj in brought_in(tmp_path, "Level", how).objects if obj.type == "EMPTY")
    before = settings_as_data(generator.wfc), data_blocks()
    operators = [getattr(bpy.ops.wfc, name) for name in dir(bpy.ops.wfc)]
    editing = [
        each for each in operators if "UNDO" in each.bl_options and "generator" in each.get_rna_type().properties
    ]
    assert len(editing) > 25
    for operator in editing:
        assert "Make it local" in refusal(operator, generator=generator.name), operator
        assert (settings_as_data(generator.wfc), data_blocks()) == before
    if how == "override":
        assert bpy.ops.wfc.check() == {"FINISHED"}


def test_a_generator_of_version_1_is_raised_when_it_is_used():
    add_slab("lawn")
    generator = add_generator(size=(2, 2, 1))
    assert generator["_wfc_generator"] == 2
    generator["_wfc_generator"] = 1
    bpy.ops.wfc.check()
    assert generator["_wfc_generator"] == 1
    bpy.ops.wfc.generate()
    assert (generator["_wfc_generator"], len(slab_grid(generator))) == (2, 4)
