"""Endless generators."""

from pathlib import Path

import bpy
import numpy as np
import pytest

from wfc_engine import World, read_tiles
from wfc_engine.formats.world_store import Contents, WorldStore

from .scenes import (
    add_generator,
    add_ladder,
    add_object,
    glb_document,
    placed_points,
    point_set,
    refusal,
    skipped_rungs,
    slab_grid,
)
from .test_headless import saved
from .test_headless import wfc as command

pytestmark = pytest.mark.every_blender

wfc = bpy.ops.wfc


def write_store(tile_set, path, corner, size):
    """As `wfc world` does, but with no cluster. Returns the names of the cells."""
    kit = read_tiles(tile_set)
    world = World(kit.rules)
    contents = Contents("0", "", 0, world.cell, list(corner), [*size, 1], 4, list(kit.variants))
    store = WorldStore.for_writing(Path(path), contents)
    for chunk in store.chunks():
        store.write(chunk, contents.packed(world.region(*contents.region_of(chunk))))
    return np.array([pose.tile for pose in kit.poses])[world.region(corner, size)]


def fly_over():
    add_ladder()
    scene, generator = bpy.context.scene, add_generator()
    camera = scene.camera = add_object("camera", bpy.data.cameras.new("camera"))
    for frame, x in ((1, 0), (200, 400)):
        camera.location = (x, -x / 4, 30)
        camera.keyframe_insert("location", frame=frame)
    endless = generator.wfc.endless
    endless.enabled, endless.distance, endless.chunk_size = True, 10, 4
    scene.frame_set(1)
    wfc.generate()
    return generator


def test_the_chunks_follow_the_camera_and_those_behind_are_dropped():
    generator = fly_over()
    first = slab_grid(generator)
    assert {(x, y, 0) for x in range(-3, 4) for y in range(-3, 4)} <= first.keys()
    bpy.context.scene.frame_set(18)
    second = slab_grid(generator)
    shared = first.keys() & second.keys()
    assert shared and shared != first.keys()
    assert all(first[cell] == second[cell] for cell in shared)
    assert not skipped_rungs(first | second)
    bpy.context.scene.frame_set(200)
    last = slab_grid(generator)
    assert (200, -50, 0) in last and not last.keys() & first.keys() and len(last) < 2 * len(first)


def test_a_frame_alone_in_a_new_blender_is_that_frame_of_the_animation(tmp_path):
    generator = fly_over()
    scene, name = bpy.context.scene, generator.name
    path = saved(tmp_path)
    for frame in range(1, 201, 7):
        scene.frame_set(frame)
    scene.frame_set(200)
    played = slab_grid(generator)
    bpy.ops.wm.open_mainfile(filepath=str(path))
    bpy.context.scene.frame_set(200)
    assert slab_grid(bpy.data.objects[name]) == played


def test_moving_the_object_by_hand_is_followed_until_clear():
    generator = fly_over()
    target = generator.wfc.endless.follow = add_object("walker")
    target.location.y = 1000
    bpy.context.view_layer.update()
    assert (0, 500, 0) in slab_grid(generator)
    wfc.clear(generator=generator.name)
    target.location.y = 0
    bpy.context.view_layer.update()
    assert not slab_grid(generator)


def test_anchors_and_noise_hold_at_world_coordinates():
    generator = fly_over()
    wfc.add_guide(generator=generator.name, kind="NOISE")
    guide = generator.wfc.guides[0]
    guide.wish, guide.share = "deep", 1
    pinned = generator.wfc.anchors.add()
    pinned.cell, pinned.tile = (-2, -3, 0), bpy.data.objects["grass"]
    wfc.generate(generator=generator.name)
    grid = slab_grid(generator)
    assert grid[-2, -3, 0] == "grass" and list(grid.values()).count("deep") > 0.7 * len(grid)


def test_what_needs_sides_is_refused_by_name():
    generator = fly_over()
    assert "Turn Endless off" in refusal(wfc.restart, generator=generator.name)
    wfc.add_guide(generator=generator.name, kind="CURVE")
    assert "cannot have the guide" in refusal(wfc.generate, generator=generator.name)
    assert slab_grid(generator)


def test_baking_keeps_what_is_shown_and_ends_the_following():
    generator = fly_over()
    count = len(slab_grid(generator))
    before = set(bpy.data.objects)
    wfc.bake(generator=generator.name)
    bpy.context.scene.frame_set(200)
    assert not slab_grid(generator)
    assert len(set(bpy.data.objects) - before) == count


def test_props_are_the_same_from_wherever_a_chunk_is_reached():
    wfc.add_example(kit="HEX_ISLAND")
    generator = bpy.context.view_layer.objects.active
    endless = generator.wfc.endless
    endless.enabled, endless.distance, endless.chunk_size, endless.follow = True, 12, 6, add_object("walker")
    seen = []
    for x in (-6, 14):
        endless.follow.location = generator.location + type(generator.location)((x, 5, 0))
        wfc.generate(generator=generator.name)
        points = placed_points(generator) - generator.location
        seen.append(point_set(points[(np.abs(points[:, :2] - (4, 5)) < 2.5).all(axis=1)]))
    assert len(seen[0]) > 100 and seen[0] == seen[1]


def test_a_region_is_imported_from_a_store(tmp_path):
    generator = fly_over()
    wfc.export_tile_set(generator=generator.name, filepath=str(tmp_path / "tiles.json"))
    names = write_store(tmp_path / "tiles.json", tmp_path / "map.zarr", (-7, 3), (9, 6))
    wfc.import_region(generator=generator.name, directory=str(tmp_path / "map.zarr"), offset=(2, 1))
    assert slab_grid(generator) == {cell: str(name) for cell, name in np.ndenumerate(names[2:, 1:])}
    assert "no store" in refusal(wfc.import_region, generator=generator.name, directory=str(tmp_path))


def test_a_chunk_exports_alone_in_its_place(tmp_path):
    fly_over()
    done = command("--chunk", 3, -2, "--out", tmp_path / "chunk.glb", scene=saved(tmp_path))
    assert done.returncode == 0, done.stderr
    places = [node["translation"] for node in glb_document(tmp_path / "chunk.glb")["nodes"] if "mesh" in node]
    assert {(x / 2, -z / 2) for x, _, z in places} == {(x, y) for x in range(12, 16) for y in range(-8, -4)}
