"""The zip, and the add-on's manners inside Blender."""

import subprocess
import sys
import zipfile
from pathlib import Path

import bpy
import pytest

import build_addon

from .scenes import add_generator, add_object, add_slab, refusal

pytestmark = pytest.mark.every_blender


def test_the_zip_is_reproducible_and_holds_only_source(tmp_path):
    first, second = build_addon.build(tmp_path / "a"), build_addon.build(tmp_path / "b")
    assert first.read_bytes() == second.read_bytes()
    names = zipfile.ZipFile(first).namelist()
    others = {name for name in names if not (name.startswith("wfc_tiles/") and name.endswith(".py")) or "test" in name}
    assert others == {"wfc_tiles/", "wfc_tiles/LICENSE", "wfc_tiles/blender_manifest.toml"}


@pytest.mark.skipif(bpy.app.version < (4, 2), reason="extensions came with Blender 4.2")
def test_blender_validates_the_zip(tmp_path):
    validator = Path(bpy.utils.system_resource("SCRIPTS")) / "addons_core/bl_pkg/cli/blender_ext.py"
    run = subprocess.run([sys.executable, validator, "validate", build_addon.build(tmp_path)], capture_output=True)
    assert run.returncode == 0, run.stdout


def test_the_add_on_uses_the_engine_in_the_zip(addon):
    assert addon("generating.generation").InputError.__module__ == f"{addon().__name__}.wfc_engine.base.errors"


def test_disabling_leaves_nothing_behind(addon):
    def ours():
        lists = (getattr(bpy.app.handlers, name) for name in dir(bpy.app.handlers))
        handlers = [each for found in lists if isinstance(found, list) for each in found if module in each.__module__]
        return len(handlers) + len(dir(bpy.ops.wfc)) + hasattr(bpy.types.Object, "wfc")

    module, enabled = addon().__name__, []
    for _ in range(2):
        bpy.ops.preferences.addon_disable(module=module)
        left = ours()
        bpy.ops.preferences.addon_enable(module=module)
        assert left == 0
        enabled.append(ours())
    assert enabled[0] == enabled[1] > 10


def test_installing_over_an_older_copy_runs_the_new_code(addon, tmp_path):
    module, new = addon().__name__, build_addon.build(tmp_path)
    with zipfile.ZipFile(new) as source, zipfile.ZipFile(tmp_path / "old.zip", "w") as old:
        for name in source.namelist():
            old.writestr(name, source.read(name).replace(b"Press Add Generator", b"As it once was"))
        old.writestr("wfc_tiles/dropped_since.py", "")
    for archive, words in ((tmp_path / "old.zip", "As it once was"), (new, "Press Add Generator")):
        if bpy.app.version >= (4, 2):
            bpy.ops.extensions.package_install_files(filepath=str(archive), repo="user_default")
        else:
            bpy.ops.preferences.addon_install(filepath=str(archive))
            bpy.ops.preferences.addon_disable(module=module)
            bpy.ops.preferences.addon_enable(module=module)
        assert words in refusal(bpy.ops.wfc.generate)
    assert not (Path(addon().__file__).parent / "dropped_since.py").exists()


def test_every_control_has_a_tooltip():
    def undescribed(struct):
        for field in (field for field in struct.properties if field.is_runtime):
            items = field.enum_items if field.type == "ENUM" else ()
            yield from (f"{struct.identifier}.{each.identifier}" for each in (field, *items) if not each.description)
            inner = getattr(field, "fixed_type", None)
            if inner and inner.base and inner.base.identifier == "PropertyGroup":
                yield from undescribed(inner)

    operators = [getattr(bpy.ops.wfc, name).get_rna_type() for name in dir(bpy.ops.wfc)]
    groups = [add_generator().wfc.bl_rna, bpy.context.scene.wfc_tile_editor.bl_rna]
    groups.append(bpy.context.window_manager.wfc_pairs.bl_rna)
    assert [name for struct in operators + groups for name in undescribed(struct)] == []
    assert [each.identifier for each in operators if len(each.description) < 12] == []


def test_tagging_the_selection():
    mesh, air = add_slab("mesh"), add_object("air")
    child, lamp = add_object("child", parent=mesh), add_object("lamp", bpy.data.lights.new("lamp", "SUN"))
    del mesh["wfc_tile"]
    bpy.ops.object.select_all(action="SELECT")
    bpy.ops.wfc.tag_selected()
    assert [obj.get("wfc_tile") for obj in (mesh, air, child, lamp)] == [1, 1, None, None]
    mesh["wfc_sides"] = "road"
    bpy.ops.wfc.untag_selected()
    assert (dict(mesh.items()), dict(air.items())) == ({"wfc_tile": 0, "wfc_sides": "road"}, {})


def test_the_tile_panel_edits_raw_tags():
    tile = bpy.context.view_layer.objects.active = add_slab("tile", wfc_sides="Grass", wfc_weight="0,5")
    tile["wfc_neighbours"] = "tile"
    editor = bpy.context.scene.wfc_tile_editor
    assert (editor.side_2_of_4, editor.weight, editor.neighbors, editor.top) == ("grass", 0.5, "tile", "air")
    editor.side_1_of_4, editor.weight, editor.neighbors, editor.symmetry = "Road >", 0.1, "", "4"
    assert dict(tile.items()) == {"wfc_sides": "grass road> grass grass", "wfc_weight": 0.1, "wfc_symmetry": "E"}
