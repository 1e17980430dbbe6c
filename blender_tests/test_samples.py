"""Learning from samples in the scene, and tile sets to and from files."""

import json
import math
import struct
import zlib
from itertools import product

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
    placed_faces,
    placed_points,
    point_set,
    refusal,
    set_border,
    skipped_rungs,
    slab_grid,
)

pytestmark = pytest.mark.every_blender


def write_vox(path, size, voxels):
    """`voxels` maps cells to 1 for red, 2 for green and 3 for blue."""

    def chunk(name, body):
        return name + struct.pack("<ii", len(body), 0) + body

    listed = struct.pack("<i", len(voxels)) + b"".join(bytes([*cell, colour]) for cell, colour in voxels.items())
    palette = bytes([255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255]).ljust(1024, b"\0")
    body = chunk(b"SIZE", struct.pack("<3i", *size)) + chunk(b"XYZI", listed) + chunk(b"RGBA", palette)
    path.write_bytes(b"VOX " + struct.pack("<i", 150) + b"MAIN" + struct.pack("<ii", 0, len(body)) + body)
    return str(path)


def learner(source, sample, **settings):
    generator = add_generator(source=source, **{"rotations": 1, **settings})
    for name, value in sample.items():
        setattr(generator.wfc.samples[0], name, value)
    return generator


def colours_on_top(generator):
    """For cells of 2: which of red, green and blue shows on top of each, by material and by attribute alike."""
    tops = {}
    for face in (face for face in placed_faces(generator) if face.area_vector[2] > 0):
        colour = int(np.argmax(bpy.data.materials[face.material].diffuse_color[:3]))
        assert face.colours[0, :3].argmax() == colour
        low, high = (
            np.rint((face.points.min(axis=0) + 1) / 2).astype(int),
            np.rint((face.points.max(axis=0) + 1) / 2).astype(int),
        )
        for x, y in product(range(low[0], high[0]), range(low[1], high[1])):
            tops[x, y, round(face.centre[2] / 2) - 1] = colour + 1
    return tops


HOOK = {(0, 0, 0): 1, (1, 0, 0): 2, (2, 0, 0): 2, (2, 1, 1): 3}


@pytest.mark.parametrize("output", ["AUTO", *OUTPUTS])
def test_a_vox_is_the_right_way_up_from_file_to_scene_to_file(output, tmp_path, addon):
    path = write_vox(tmp_path / "hook.vox", (3, 2, 2), HOOK)
    generator = learner("VOX", {"path": path}, size=(3, 2, 2), pattern_size=(3, 2, 2), output=output)
    before = data_blocks()
    assert addon("cli").main(["--out", str(tmp_path / "out.json"), "--out", str(tmp_path / "out.vox")]) == 0
    assert colours_on_top(generator) == HOOK
    assert len(placed_faces(generator)) == (16 if output in ("AUTO", "MESH") else 24)
    listed = (tmp_path / "out.vox").read_bytes().partition(b"XYZI")[2][12:28]
    assert {tuple(voxel[:3]) for voxel in np.frombuffer(listed, np.uint8).reshape(-1, 4)} == HOOK.keys()
    bpy.ops.wfc.clear()
    assert data_blocks() == before


@pytest.mark.parametrize("depth", [8, 16])
def test_an_image_is_the_right_way_up(depth, tmp_path):
    def block(name, body):
        return struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))

    rows = [[128, 0, 0, 0, 128, 0], [0, 0, 128, 0, 0, 128]]
    pixels = zlib.compress(b"".join(b"\0" + bytes(np.repeat(row, depth // 8).tolist()) for row in rows))
    header = block(b"IHDR", struct.pack(">2I5B", 2, 2, depth, 2, 0, 0, 0))
    (tmp_path / "a.png").write_bytes(b"\x89PNG\r\n\x1a\n" + header + block(b"IDAT", pixels) + block(b"IEND", b""))
    image = bpy.data.images.load(str(tmp_path / "a.png"))
    generator = learner("IMAGE", {"image": image}, size=(2, 2, 1), pattern_size=(2, 2, 2))
    bpy.ops.wfc.generate()
    assert colours_on_top(generator) == {(0, 1, 0): 1, (1, 1, 0): 2, (0, 0, 0): 3, (1, 0, 0): 3}
    assert "WFC #800000" in bpy.data.materials


def test_samples_that_cannot_be_used_are_named(tmp_path):
    generator = add_generator(source="IMAGE")
    assert "Pick its image" in refusal(bpy.ops.wfc.generate)
    photo = generator.wfc.samples[0].image = bpy.data.images.new("photo", 40, 40)
    photo.pixels = np.random.default_rng(0).random(40 * 40 * 4).tolist()
    assert all(word in refusal(bpy.ops.wfc.generate) for word in ("'photo'", "colours", "256"))
    generator.wfc.source, generator.wfc.samples[0].path = "VOX", str(tmp_path / "gone.vox")
    assert "gone.vox: There is no such file" in refusal(bpy.ops.wfc.generate)
    generator.wfc.source, generator.wfc.samples[0].object = "MESH", add_object("nothing")
    assert "'nothing': It has no faces" in refusal(bpy.ops.wfc.generate)


def painted(name, colour, *boxes, parent=None):
    obj = add_object(name, boxes_mesh(name, *boxes), parent=parent)
    obj.data.materials.append(bpy.data.materials.new(name))
    obj.data.materials[0].diffuse_color = (*colour, 1)
    return obj


def test_a_mesh_is_voxelised_in_its_colours_and_steered_by_their_names():
    base = painted("soil", (0, 1, 0), ((0, 0, 0), (3, 3, 0.5)))
    painted("post", (1, 0, 0), ((1, 1, 0.5), (1.5, 1.5, 1.5)), parent=base)
    base.location = (40, 0, 0)
    generator = learner("MESH", {"object": base, "resolution": 6}, size=(9, 9, 3), pattern_size=(2, 2, 2), ground=True)
    bpy.ops.wfc.anchor(cell=(8, 8, 2), tile="post")
    for operator in (bpy.ops.wfc.generate, bpy.ops.wfc.step, bpy.ops.wfc.auto, bpy.ops.wfc.add_box, bpy.ops.wfc.reroll):
        operator()
    tops = colours_on_top(generator)
    assert tops[8, 8, 2] == 1
    assert len(tops) == 81
    assert {(z, colour) for (_, _, z), colour in tops.items()} == {(0, 2), (2, 1)}
    bpy.ops.wfc.anchor(cell=(0, 0, 2), tile="soil")
    assert "soil at (0, 0, 2)" in refusal(bpy.ops.wfc.generate)


def arrange(collection, tile, cell, degrees=0, mirror=False, linked=True):
    copy = tile.copy()
    copy.data = tile.data if linked else tile.data.copy()
    collection.objects.link(copy)
    turn = type(tile.matrix_world).Rotation(-math.radians(degrees), 4, "Z")
    flip = type(tile.matrix_world).Scale(-1 if mirror else 1, 4, (1, 0, 0))
    copy.matrix_world = turn @ flip @ tile.matrix_basis.to_3x3().to_4x4()
    copy.location = np.add(np.multiply(cell, 2), (50.3, 7.7, 1))
    return copy


@pytest.mark.parametrize("model", ["ADJACENT", "OVERLAPPING"])
@pytest.mark.parametrize("tagged", [True, False])
def test_turns_and_mirrors_are_read_from_an_arrangement(model, tagged):
    tile = add_object(
        "wedge", boxes_mesh("wedge", ((0.1, 0.3, 0), (0.9, 0.5, 0.7))), **({"wfc_tile": 1} if tagged else {})
    )
    tile.rotation_euler.x = math.pi / 2
    collection = add_collection("Sample")
    poses = {(0, 0, 0): (0, False), (1, 0, 0): (90, False), (0, 1, 0): (270, True), (1, 1, 0): (0, True)}
    copies = [arrange(collection, tile, cell, *pose, linked=cell[0] == 0) for cell, pose in poses.items()]
    generator = learner("ARRANGED", {"collection": collection}, size=(2, 2, 1), rotations=4, mirror=True)
    generator.wfc.model, generator.wfc.pattern_size = model, (2, 2, 1)
    for cell, (degrees, mirror) in list(poses.items())[:2]:
        bpy.ops.wfc.anchor(cell=cell, tile=f"{'wedge' if tagged else copies[0].name}!{'x' * mirror}{degrees}")
    drawn = point_set([copy.matrix_world @ v.co - copies[0].location for copy in copies for v in copy.data.vertices])
    results = []
    for generator.wfc.seed in range(30):
        bpy.ops.wfc.generate()
        results.append(point_set(placed_points(generator)))
    assert drawn in results
    generator.wfc.mirror = False
    assert copies[2].name in refusal(bpy.ops.wfc.generate)


def test_an_object_off_the_grid_or_two_in_a_cell_is_named():
    tile, collection = add_slab("lawn"), add_collection("Sample")
    copies = [arrange(collection, tile, (x, 0, 0)) for x in range(6)]
    learner("ARRANGED", {"collection": collection}, size=(4, 1, 1))
    copies[0].location.x -= 0.6
    assert f"'{copies[0].name}' cannot be learned from: it is off the grid by 30%" in refusal(bpy.ops.wfc.generate)
    copies[0].location = copies[3].location
    assert all(f"'{copies[n].name}'" in refusal(bpy.ops.wfc.generate) for n in (0, 3))
    copies[0].location.x, copies[1].rotation_euler.z = copies[1].location.x - 2, 0.4
    assert f"'{copies[1].name}' cannot be learned from: it is tilted" in refusal(bpy.ops.wfc.generate)


def test_learned_pairs_can_be_viewed_forbidden_and_added_to_sockets():
    tiles = {name: add_slab(name, wfc_sides=socket) for name, socket in (("a", "s"), ("b", "t"), ("c", "s"))}
    collection = add_collection("Sample")
    for x, name in enumerate("aabba b"):
        if name in tiles:
            arrange(collection, tiles[name], (x, 0, 0))
    generator = learner("ARRANGED", {"collection": collection, "gaps_are_air": False}, size=(300, 1, 1))

    def pairs():
        bpy.ops.wfc.generate()
        row = slab_grid(generator)
        return {row[x, 0, 0] + row[x + 1, 0, 0] for x in range(299)}

    assert pairs() == {"aa", "ab", "bb", "ba"}
    generator.wfc.add_sockets = True
    assert pairs() == {"aa", "ab", "bb", "ba", "ac", "ca", "cc"}
    bpy.ops.wfc.view_pairs()
    rows = bpy.context.window_manager.wfc_pairs.rows
    assert len(rows) == 8
    rows["a  +X  a  (1)"].forbidden = True
    assert (tiles["a"]["wfc_never"], "aa" in pairs()) == ("+x: a", False)
    rows["a  +X  a  (1)"].forbidden = False
    assert "wfc_never" not in tiles["a"]
    generator.wfc.samples[0].gaps_are_air = True
    bpy.ops.wfc.generate()
    assert 150 < len(slab_grid(generator)) < 300


def test_a_folder_of_vox_files_becomes_a_kit(tmp_path):
    write_vox(tmp_path / "air.vox", (3, 3, 3), {})
    write_vox(tmp_path / "soil.vox", (3, 3, 3), dict.fromkeys(np.ndindex(3, 3, 3), 2))
    write_vox(tmp_path / "post.vox", (3, 3, 3), {(0, 1, z): 1 for z in range(3)} | {(1, 1, z): 1 for z in range(3)})
    write_vox(tmp_path / "cap.vox", (3, 3, 3), {(0, 1, 0): 1, (1, 1, 0): 1, (1, 1, 1): 3})
    (tmp_path / "notes.txt").write_text("")
    generator = add_generator(size=(6, 6, 1), cell_size=(3, 3, 3))
    assert "no .vox files" in refusal(bpy.ops.wfc.import_vox_tiles, directory=str(tmp_path / "nowhere"))
    bpy.ops.wfc.import_vox_tiles(directory=str(tmp_path))
    bpy.ops.wfc.generate()
    faces = placed_faces(generator)
    tops = {tuple(np.round(face.centre, 3)) for face in faces if face.area_vector[2] > 0}
    undersides = [face for face in faces if face.area_vector[2] < 0 and face.centre[2] > 3.5]
    assert undersides
    assert all(tuple(np.round(face.centre, 3)) in tops for face in undersides)
    assert sum(face.material == "WFC #00ff00" and face.area_vector[2] > 0 for face in faces) == 36


def test_a_tile_set_goes_to_json_and_back(tmp_path):
    add_ladder()[0]["wfc_weight"] = 2.5
    generator = add_generator(rotations=2, mirror=True)
    set_border(generator, "x_min", tiles="deep")
    bpy.ops.wfc.generate()
    first = slab_grid(generator)
    bpy.ops.wfc.export_tile_set(filepath=str(tmp_path / "tiles"))
    saved = json.loads((tmp_path / "tiles.json").read_text())
    assert (saved["version"], saved["tiles"]["deep"]["wfc_weight"]) == (2, 2.5)

    bpy.ops.wm.read_homefile(use_empty=True)
    for name in RUNGS:
        add_slab(name, wfc_top="stale")
    generator = add_generator()
    (tmp_path / "bad.json").write_text('{"deep": {"wfc_wieght": 1}}')
    assert "bad.json" in refusal(bpy.ops.wfc.import_tile_set, filepath=str(tmp_path / "bad.json"))
    assert bpy.data.objects["deep"]["wfc_top"] == "stale"
    bpy.ops.wfc.import_tile_set(filepath=str(tmp_path / "tiles.json"))
    bpy.ops.wfc.generate()
    assert slab_grid(generator) == first
    assert not skipped_rungs(first)
