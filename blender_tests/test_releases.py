"""What each release stored still opens whole. `tools/dev.py keep-release` adds a release's files."""

import json
from pathlib import Path

import bpy
import numpy as np
import pytest

import build_addon
from wfc_engine.cli import main

from .scenes import placed_points, point_set, settings_as_data, slab_grid

pytestmark = pytest.mark.every_blender

RELEASES = Path(__file__).resolve().parent / "releases"
each_release = pytest.mark.parametrize("folder", sorted(RELEASES.glob("*")), ids=lambda folder: folder.name)


def each_with(name):
    return pytest.mark.parametrize("path", sorted(RELEASES.glob(f"*/{name}")), ids=lambda path: path.parent.name)


def placed(generator):
    return sorted(map(list, point_set(placed_points(generator))))


def holds(now, then):
    """A later release may have more settings."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def opened(folder):
    bpy.ops.wm.open_mainfile(filepath=str(folder / "scene.blend"))
    return json.loads((folder / "expected.json").read_text())


def as_names(result):
    return [[[result["variants"][n]["name"] for n in column] for column in row] for row in result["cells"]]


def test_this_release_is_kept():
    assert (RELEASES / build_addon.version() / "scene.blend").is_file()


@each_release
def test_a_scene_has_its_settings_and_results_and_can_be_worked_on(folder):
    for name, then in opened(folder).items():
        generator = bpy.data.objects[name]
        assert holds(settings_as_data(generator.wfc), then["settings"]), name
        assert placed(generator) == then["placed"] != []
        bpy.ops.wfc.generate(generator=name)
        assert placed(generator)
        bpy.ops.wfc.clear(generator=name)
        assert set(generator.children) <= {generator.wfc.surface, *(guide.object for guide in generator.wfc.guides)}


@each_release
def test_a_stored_grid_and_a_json_result_are_read_cell_for_cell(folder, tmp_path):
    then = opened(folder)["Roads"]
    bpy.ops.wfc.export(generator="Roads", filepath=str(tmp_path / "result.json"))
    now, result = (json.loads((each / "result.json").read_text()) for each in (tmp_path, folder))
    assert as_names(now) == as_names(result)
    bpy.ops.wfc.clear(generator="Roads")
    bpy.ops.wfc.import_result(generator="Roads", filepath=str(folder / "result.json"))
    assert placed(bpy.data.objects["Roads"]) == then["placed"]


@each_release
def test_a_tile_set_is_read_whole(folder, tmp_path):
    assert main(["generate", str(folder / "tiles.json"), "--out", str(tmp_path / "map.json")]) == 0
    bpy.ops.wfc.add_generator()
    bpy.ops.wfc.import_tile_set(filepath=str(folder / "tiles.json"))
    bpy.ops.wfc.export_tile_set(filepath=str(tmp_path / "tiles.json"))
    now, then = (json.loads((each / "tiles.json").read_text()) for each in (tmp_path, folder))
    assert holds(now, then | {"version": now["version"]})


@each_with("surface.json")
def test_a_result_on_a_surface_is_read_and_bent_again(path):
    then = opened(path.parent)["Surface"]
    bpy.ops.wfc.bend_again(generator="Surface")
    assert np.allclose(placed(bpy.data.objects["Surface"]), then["placed"], atol=2e-3)
    bpy.ops.wfc.clear(generator="Surface")
    bpy.ops.wfc.import_result(generator="Surface", filepath=str(path))
    assert np.allclose(placed(bpy.data.objects["Surface"]), then["placed"], atol=2e-3)


@each_with("world.zarr")
def test_a_store_is_read_cell_for_cell(path):
    opened(path.parent)
    generator = bpy.data.objects["World"]
    generator.wfc.level.dressing.props = 0
    bpy.ops.wfc.import_region(generator="World", directory=str(path))
    assert slab_grid(generator) == dict(np.ndenumerate(json.loads(path.with_suffix(".json").read_text())))


@each_with("kit.json")
def test_a_saved_kit_gives_its_tags_back(path):
    opened(path.parent)
    del bpy.data.objects["lawn"]["wfc_weight"]
    bpy.ops.wfc.apply_kit(generator="Roads", filepath=str(path))
    assert bpy.data.objects["lawn"]["wfc_weight"] == 3
