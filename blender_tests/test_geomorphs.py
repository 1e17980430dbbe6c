"""Geomorph maps, judged by where floor reaches the edges of the placed tiles."""

from collections import Counter

import bpy
import numpy as np
import pytest

from .scenes import (
    OUTPUTS,
    add_collection,
    add_generator,
    add_object,
    boxes_mesh,
    data_blocks,
    placed_faces,
    refusal,
    set_border,
)

SIX = ["0000", "0001", "0011", "0101", "0111", "1111"]
LOPSIDED = ["0000", "0001", "0011", "0012", "0102", "0123", "1111", "0302", "2213"]
OUTWARDS = np.array([(0, 1), (1, 0), (0, -1), (-1, 0)])


def port_centres(code):
    """In base 4, on a tile 2 wide."""
    for outward, digit in zip(OUTWARDS, map(int, code), strict=True):
        clockwise = np.array([outward[1], -outward[0]])
        yield from (outward + along * clockwise for bit, along in ((2, -0.5), (1, 0.5)) if digit & bit)


def drawn_mesh(code):
    """A boss in the middle, and a strip of floor that reaches the tile's edge at each port."""
    strips = [np.clip([centre - 0.1, centre + 0.1], -1, 1) for centre in port_centres(code)]
    boxes = [((*low, 0), (*high, 0.04)) for low, high in strips]
    return boxes_mesh(code, ((-0.3, -0.3, 0), (0.3, 0.3, 0.3)), *boxes)


def open_ports(generator, floor=0.04):
    """For each stretch of a cell's edge, 0.1 long, that floor reaches: how many cells it does so from."""
    reached = set()
    for face in placed_faces(generator):
        if face.area_vector[2] > 0 and np.allclose(face.points[:, 2], floor, atol=1e-4):
            cell = tuple(np.rint(face.centre[:2] / 2))
            low, high = (np.rint(10 * ends[:2]).astype(int) for ends in (face.points.min(0), face.points.max(0)))
            for axis in (0, 1):
                for at in (at for at in (low[axis], high[axis]) if at % 20 == 10):
                    reached |= {(cell, "xy"[axis], at, along) for along in range(low[1 - axis], high[1 - axis])}
    return Counter(tuple(stretch) for _, *stretch in reached)


def loose_ends(generator, floor=0.04):
    ports = open_ports(generator, floor)
    assert len(ports) > 10
    return {stretch for stretch, count in ports.items() if count != 2}


def add_drawn_library(codes):
    library = add_collection("Library")
    for code in codes:
        add_object(f"room {code}", drawn_mesh(code), add_collection(code, library))
    return library


def latest_report(addon, generator):
    report = addon("generating.reports").latest(generator)
    return [report.summary, *(finding.text for finding in report.findings)]


@pytest.mark.parametrize("output", OUTPUTS)
def test_every_port_meets_a_port_and_none_leads_off_the_map(output):
    generator = add_generator(tiles=add_drawn_library(LOPSIDED), size=(7, 6, 1), mirror=True, output=output)
    bpy.ops.wfc.generate()
    assert not loose_ends(generator)


@pytest.mark.parametrize(
    ("base", "sides", "count", "origin"),
    [("2", "", 6, "CENTER"), ("4", "", 43, "CORNER"), ("8", "", 570, "BOTTOM"), ("32", "1", 15, "BOTTOM")],
)
def test_starter_sets_make_sealed_maps(base, sides, count, origin):
    generator = add_generator(size=(4, 3, 1), origin=origin, seed=2)
    bpy.ops.wfc.add_starter_set(base=base, sides=sides)
    assert (len(generator.wfc.tiles.all_objects), generator.wfc.mirror) == (count, True)
    bpy.ops.wfc.generate()
    assert not loose_ends(generator, floor=-0.96 if origin == "CENTER" else 0.04)


def test_entrances_are_the_only_ways_out():
    generator = add_generator(tiles=add_drawn_library(LOPSIDED), size=(5, 4, 1), mirror=True)
    bpy.ops.wfc.add_entrance()
    bpy.ops.wfc.add_entrance()
    bpy.ops.wfc.add_entrance(side="+X", at=1)
    bpy.ops.wfc.remove_entrance(index=1)
    for entrance in generator.wfc.entrances:
        entrance.digit = "2"
    bpy.ops.wfc.generate()
    assert loose_ends(generator) == {("y", -10, 44), ("y", -10, 45), ("x", 90, 24), ("x", 90, 25)}
    generator.wfc.entrances[0].at = 9
    assert "Use 0 to 4" in refusal(bpy.ops.wfc.generate)


def test_the_seal_gives_way_to_a_border_or_to_its_switch():
    generator = add_generator(tiles=add_drawn_library([code.replace("1", "3") for code in SIX]), size=(5, 5, 1))
    set_border(generator, "x_min", socket="ports_11")
    bpy.ops.wfc.generate()
    assert {stretch[:2] for stretch in loose_ends(generator)} == {("x", -10)}
    generator.wfc.sealed = False
    bpy.ops.wfc.generate()
    assert len({stretch[:2] for stretch in loose_ends(generator)}) > 1


def test_where_a_tile_gets_its_code(addon):
    filed, generator = add_collection("0111"), add_generator()
    add_object("filed", drawn_mesh("0000"), filed)
    add_object("deeper", drawn_mesh("0000"), add_collection("Crypts", filed))
    add_object("second copy", drawn_mesh("0000"), add_collection("0111"))
    add_object("own tag", drawn_mesh("0000"), filed, wfc_geomorph=101)
    add_object("off", drawn_mesh("0000"), filed, wfc_tile=0)
    add_object("camera", bpy.data.cameras.new("camera"), filed)
    add_object("in a word", drawn_mesh("0000"), add_collection("Cave"))
    kit, _ = addon("reading.tiles").read_tiles(bpy.context.scene, generator)
    codes = {tile: kit.geomorphs[tile].code for tile in kit.tags}
    assert codes == {"filed": "0111", "deeper": "0111", "second copy": "0111", "own tag": "0101"}


def test_a_digit_too_large_for_the_base():
    add_generator(tiles=add_drawn_library(["0000", "0303"]), geomorph_base=2)
    message = refusal(bpy.ops.wfc.generate)
    assert "room 0303" in message
    assert "Use base 4" in message


def test_fill_gaps_completes_a_library_that_cannot_be_sealed(addon):
    generator = add_generator(tiles=add_drawn_library(["3333", "0333", "1212"]), size=(4, 4, 1), mirror=True)
    refusal(bpy.ops.wfc.generate)
    bpy.ops.wfc.coverage()
    summary, blocker, most_wanted, *_ = latest_report(addon, generator)
    assert ("3 of the 43" in summary, "corner" in blocker, "Missing" in most_wanted) == (True, True, True)
    bpy.ops.wfc.fill_gaps()
    bpy.ops.wfc.coverage()
    assert latest_report(addon, generator) == ["The library has 43 of the 43 kinds in base 4."]
    bpy.ops.wfc.fill_gaps()
    assert len(generator.wfc.tiles.all_objects) == 43
    assert bpy.data.objects["room 3333"].location.length == 0
    bpy.ops.wfc.generate()
    assert not loose_ends(generator)


def test_refusals_leave_the_scene_alone():
    generator = add_generator(tiles=add_drawn_library(SIX))
    before = data_blocks()
    assert "is in base 2" in refusal(bpy.ops.wfc.add_starter_set, base="8")
    assert "List the side digits" in refusal(bpy.ops.wfc.add_starter_set, base="32")
    assert "no entrance 0" in refusal(bpy.ops.wfc.remove_entrance)
    generator.wfc.cell = "HEX_FLAT"
    assert "Shape to Square" in refusal(bpy.ops.wfc.fill_gaps)
    assert data_blocks() == before


def test_the_dungeon_example_is_sealed():
    bpy.ops.wfc.add_example(kit="DUNGEON")
    generator = bpy.context.view_layer.objects.active
    generator.scale = (0.5, 0.5, 0.5)
    bpy.ops.wfc.generate()
    assert not loose_ends(generator)


def save_picture(path, pixels):
    """`pixels[row, column]` are greys, the bottom row first."""
    path.parent.mkdir(parents=True, exist_ok=True)
    image = bpy.data.images.new(path.stem, pixels.shape[1], pixels.shape[0])
    image.pixels = np.dstack([pixels, pixels, pixels, np.ones_like(pixels)]).ravel().tolist()
    image.filepath_raw, image.file_format = str(path), "PNG"
    image.save()
    return image


def save_model(path, code, textured=False):
    """A scene with a tile in two parts, and a camera."""
    bpy.ops.wm.read_homefile(use_empty=True)
    path.parent.mkdir(parents=True, exist_ok=True)
    floor = add_object("floor", drawn_mesh(code))
    add_object("pillar", boxes_mesh("pillar", ((0, 0, 0), (0.1, 0.1, 1)))).location = (0.3, 0.1, 0)
    add_object("camera", bpy.data.cameras.new("camera"))
    if textured:
        material = bpy.data.materials.new("stone")
        material.use_nodes = True
        tree = material.node_tree
        texture = tree.nodes.new("ShaderNodeTexImage")
        texture.image = save_picture(path.with_name("stone.png"), np.ones((2, 2)))
        tree.links.new(texture.outputs["Color"], tree.nodes["Principled BSDF"].inputs["Base Color"])
        floor.data.materials.append(material)
    if bpy.app.version < (3, 5):
        vars(np)["bool"] = bool
    savers = {
        ".blend": lambda filepath: bpy.ops.wm.save_as_mainfile(filepath=filepath, copy=True),
        ".glb": bpy.ops.export_scene.gltf,
        ".obj": bpy.ops.wm.obj_export,
        ".fbx": bpy.ops.export_scene.fbx,
    }
    savers[path.suffix](filepath=str(path))


def test_importing_a_library_of_models(addon, tmp_path):
    files = {"0000": "rock.glb", "0012": "bend.fbx", "0123": "fork.obj", "0011": "nook.blend", "1111": "wheel.glb"}
    for code, name in files.items():
        save_model(tmp_path / code / name, code, textured=name in ("fork.obj", "nook.blend"))
    broken = ["0000/bad.blend", "0000/bad.fbx", "0000/bad.glb", "0000/bad.obj", "0000/bad.png"]
    strays = [*broken, "0012/notes.txt", "readme.txt"]
    for name in strays:
        (tmp_path / name).write_text("not a tile")
    (tmp_path / "Cave").mkdir()
    bpy.ops.wm.read_homefile(use_empty=True)
    generator = add_generator(size=(5, 5, 1), mirror=True)
    for summary in ("Imported 5 tiles; skipped 8", "Imported 0 tiles; 5 already there; skipped 8"):
        bpy.ops.wfc.import_library(directory=str(tmp_path))
        report = latest_report(addon, generator)
        assert report[0] == summary
        assert [line.split()[1].rstrip(":") for line in report[1:]] == sorted([*strays, "Cave"])
    shelves = {shelf.name: [obj.name for obj in shelf.objects if not obj.parent] for shelf in bpy.data.collections}
    assert shelves == {generator.wfc.tiles.name: [], **{code: [name.split(".")[0]] for code, name in files.items()}}
    assert (len(bpy.data.cameras), len(bpy.data.meshes), len(bpy.data.scenes)) == (0, 10, 1)
    assert bpy.context.view_layer.objects.active == generator
    bpy.ops.wfc.generate()
    assert not loose_ends(generator)
    assert sum(face.area_vector[2] for face in placed_faces(generator) if face.centre[2] > 0.99) == pytest.approx(
        0.25, 1e-3
    )


def test_tagged_objects_in_one_file_are_a_tile_each(tmp_path):
    add_object("crypt", drawn_mesh("0303"), wfc_weight=2)
    add_object("hall", drawn_mesh("0303"), wfc_sides="old")
    add_object("ground plane", drawn_mesh("0000"))
    (tmp_path / "0303").mkdir()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "0303" / "both.blend"), copy=True)
    bpy.ops.wm.read_homefile(use_empty=True)
    generator = add_generator()
    bpy.ops.wfc.import_library(directory=str(tmp_path))
    assert sorted(generator.wfc.tiles.all_objects.keys()) == ["crypt", "hall"]
    assert bpy.ops.wfc.coverage() == {"FINISHED"}


def test_pictures_become_textured_tiles_whose_ports_meet(tmp_path):
    for code in LOPSIDED:
        pixels = np.zeros((6, 6))
        for x, y in port_centres(code):
            pixels[int(2.99 * y + 3), int(2.99 * x + 3)] = 1
        save_picture(tmp_path / code / f"map {code}.png", pixels)
    bpy.ops.wm.read_homefile(use_empty=True)
    generator = add_generator(size=(6, 6, 1), mirror=True)
    bpy.ops.wfc.import_library(directory=str(tmp_path))
    bpy.ops.wfc.generate()
    found = Counter()
    for face in placed_faces(generator):
        assert face.area_vector[2] == pytest.approx(4)
        (image,) = (
            node.image for node in bpy.data.materials[face.material].node_tree.nodes if node.type == "TEX_IMAGE"
        )
        to_world = np.linalg.lstsq(np.c_[face.uvs, np.ones(4)], face.points[:, :2], rcond=None)[0]
        for row, column in np.argwhere(np.array(image.pixels[:]).reshape(6, 6, 4)[:, :, 0] > 0.5):
            found[tuple(np.rint(2 * np.array([(column + 0.5) / 6, (row + 0.5) / 6, 1]) @ to_world))] += 1
    assert len(found) > 20
    assert set(found.values()) == {2}


def test_folders_that_are_no_library(tmp_path):
    add_generator(geomorph_base=2)
    before = data_blocks()
    assert "cannot be opened" in refusal(bpy.ops.wfc.import_library, directory=str(tmp_path / "gone"))
    assert "named by code" in refusal(bpy.ops.wfc.import_library, directory=str(tmp_path))
    (tmp_path / "0505").mkdir()
    assert "Use base 8" in refusal(bpy.ops.wfc.import_library, directory=str(tmp_path))
    assert data_blocks() == before
