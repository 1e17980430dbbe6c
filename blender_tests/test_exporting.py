"""Out to game engines: each file is imported again, and compared with the result."""

import json
import sys

import bpy
import numpy as np
import pytest

from .scenes import (
    OUTPUTS,
    add_generator,
    add_ladder,
    add_object,
    boxes_mesh,
    data_blocks,
    faces_of,
    glb_document,
    placed_faces,
    placed_points,
    point_set,
    refusal,
    slab_grid,
)

pytestmark = pytest.mark.every_blender

IMPORTERS = {"glb": "import_scene.gltf", "gltf": "import_scene.gltf", "fbx": "import_scene.fbx", "obj": "wm.obj_import"}
IMPORTERS |= {"usdc": "wm.usd_import"} if bpy.app.build_options.usd else {}


def add_textured_kit(output):
    """Two lopsided tiles, one with a packed texture as a downloaded kit has."""
    for name, high in (("brick", (1, 0, 1)), ("moss", (0.5, 1, 0.5))):
        tile = add_object(name, boxes_mesh(name, ((-1, -0.75, 0), high)), wfc_tile=1)
        tile.data.uv_layers.new()
        tile.data.materials.append(bpy.data.materials.new(name))
        tile.data.materials[0].use_nodes, tile.location = True, (50, 50, 50)
    image, tree = bpy.data.images.new("bricks", 4, 4), bpy.data.materials["brick"].node_tree
    image.pixels = [1, 0, 0, 1] * 16
    image.pack()
    texture = tree.nodes.new("ShaderNodeTexImage")
    texture.image = image
    tree.links.new(texture.outputs[0], tree.nodes["Principled BSDF"].inputs["Base Color"])
    generator = add_generator(size=(6, 5, 1), mirror=True, output=output)
    generator.location, generator.rotation_euler.z = (3, -1, 2), np.pi / 2
    bpy.ops.wfc.generate()
    return generator


def imported(path):
    bpy.ops.wm.read_homefile(use_empty=True)
    group, name = IMPORTERS[path.suffix[1:]].split(".")
    getattr(getattr(bpy.ops, group), name)(filepath=str(path))
    bpy.context.view_layer.update()
    meshes = [obj for obj in bpy.context.scene.objects if obj.type == "MESH"]
    assert all(obj.matrix_world.determinant() > 0 for obj in meshes)
    return [face for obj in meshes for face in faces_of(obj, np.array(obj.matrix_world))]


def volumes(faces):
    """By material. Faces that are inside out make it smaller."""
    found = {}
    for face in faces:
        name = face.material.split(".")[0]
        found[name] = found.get(name, 0) + face.centre @ face.area_vector / 3
    return found


def corners(faces):
    return point_set(np.concatenate([face.points for face in faces]))


@pytest.mark.parametrize("suffix", IMPORTERS)
@pytest.mark.parametrize("output", OUTPUTS)
def test_a_model_comes_back_as_the_result_was(output, suffix, tmp_path):
    generator = add_textured_kit(output)
    faces, before = placed_faces(generator), (data_blocks(), bpy.context.selected_objects, bpy.context.scene)
    bpy.ops.wfc.export(filepath=str(path := tmp_path / "new" / f"level.{suffix}"))
    assert (data_blocks(), bpy.context.selected_objects, bpy.context.scene) == before
    assert (bpy.data.images["bricks"].filepath, list(path.parent.glob(".*"))) == ("", [])
    back = imported(path)
    assert corners(back) == corners(faces)
    assert volumes(back) == pytest.approx(volumes(faces), rel=1e-4)
    assert all(np.ptp(face.uvs, axis=0).min() > 0.1 and face.normals[0] @ face.area_vector > 0 for face in back)
    assert [image.pixels[:4] for image in bpy.data.images] == [(1, 0, 0, 1)]
    if suffix == "glb" and output != "MESH":
        document = glb_document(path)
        assert (len(document["meshes"]), sum("mesh" in node for node in document["nodes"])) == (4, 30)


@pytest.mark.parametrize("suffix", ["glb", "obj"])
def test_a_large_instanced_result_is_whole(suffix, tmp_path):
    add_ladder()
    generator = add_generator(size=(80, 70, 1))
    bpy.ops.wfc.generate()
    bpy.ops.wfc.export(filepath=str(path := tmp_path / f"map.{suffix}"))
    if suffix == "glb":
        nodes = [node for node in glb_document(path)["nodes"] if "mesh" in node]
        assert (len({node["mesh"] for node in nodes}), len({node["name"] for node in nodes})) == (5, 5600)
        assert point_set([node["translation"] for node in nodes]) == {(2 * x, 0, -2 * y) for x, y in np.ndindex(80, 70)}
    else:
        points = np.array([line.split()[1:4] for line in path.read_text().splitlines() if line[:2] == "v "], float)
        assert point_set(points[:, [0, 2, 1]] * (1, -1, 1)) == point_set(placed_points(generator))


@pytest.mark.parametrize("suffix", IMPORTERS)
@pytest.mark.parametrize("output", ["OBJECTS", "INSTANCES"])
def test_the_result_alone_is_exported_wherever_it_was_moved_or_hidden(output, suffix, tmp_path):
    generator = add_textured_kit(output)
    generator.children[0].location.z += 5
    generator.parent = add_object("hill", boxes_mesh("hill", ((0, 0, 0), (1, 1, 1))))
    generator.parent.location.x = 7
    faces = placed_faces(generator)
    generator.children[-1].hide_viewport = True
    bpy.context.view_layer.layer_collection.children[0].exclude = True
    add_object("the user's", generator.parent.data, parent=generator)
    bpy.ops.wfc.export(filepath=str(tmp_path / "level"), format=suffix.upper())
    assert corners(imported(tmp_path / f"level.{suffix}")) == corners(faces)


def test_the_json_lets_a_game_place_its_own_copies(tmp_path):
    generator = add_textured_kit("INSTANCES")
    generator.matrix_basis.identity()
    bpy.ops.wfc.export(filepath=str(tmp_path / "level.json"))
    result, points = json.loads((tmp_path / "level.json").read_text()), []
    for cell, number in np.ndenumerate(np.array(result["cells"])):
        variant = result["variants"][number]
        x, y, z = np.array([vertex.co for vertex in bpy.data.objects[variant["tile"]].data.vertices]).T
        flat = ((-x if variant["mirror"] else x) + 1j * y) * np.exp(-1j * np.radians(variant["turn"]))
        points += list(np.column_stack([flat.real, flat.imag, z]) + np.multiply(cell, result["cell_size"]))
    assert point_set(points) == point_set(placed_points(generator))


def test_a_json_result_is_placed_again_whatever_the_tiles_numbers_are_by_then(tmp_path):
    generator, path = add_textured_kit("MESH"), tmp_path / "level.json"
    before = point_set(placed_points(generator))
    bpy.ops.wfc.export(filepath=str(path))
    add_object("a new tile", wfc_tile=1)
    generator.wfc.size = (2, 2, 1)
    bpy.ops.wfc.new_seed()
    bpy.ops.wfc.import_result(filepath=str(path))
    assert (point_set(placed_points(generator)), tuple(generator.wfc.size)) == (before, (6, 5, 1))
    path.write_text(path.read_text().replace("moss", "mosses"))
    assert "level.json: There is no tile 'mosses'" in refusal(bpy.ops.wfc.import_result, filepath=str(path))
    assert point_set(placed_points(generator)) == before


def test_export_says_what_is_wrong(tmp_path):
    add_ladder()
    add_generator()
    for suffix in ("glb", "json"):
        assert "Press Generate" in refusal(bpy.ops.wfc.export, filepath=str(tmp_path / f"a.{suffix}"))
    bpy.ops.wfc.generate()
    assert ".fbx" in refusal(bpy.ops.wfc.export, filepath=str(tmp_path / "a.stl"))
    assert "folder" in refusal(bpy.ops.wfc.export, filepath=f"{__file__}/a.glb")
    if not bpy.app.build_options.usd:
        assert "cannot write USD" in refusal(bpy.ops.wfc.export, filepath=str(tmp_path / "a.usd"))
    assert list(tmp_path.iterdir()) == []


@pytest.mark.skipif(sys.platform != "linux", reason="fills the disk by a limit on file size")
@pytest.mark.parametrize("suffix", [*IMPORTERS, "json", "blend"])
def test_a_full_disk_leaves_the_old_file_whole(suffix, tmp_path, addon):
    import resource
    import signal

    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)  # Python does so itself, but not inside every Blender

    add_ladder()
    generator = add_generator(size=(30, 30, 1), output="MESH")
    bpy.ops.wfc.generate()
    (path := tmp_path / f"level.{suffix}").write_text("old")
    before, limits, files = data_blocks(), resource.getrlimit(resource.RLIMIT_FSIZE), addon("exporting.files")
    resource.setrlimit(resource.RLIMIT_FSIZE, (2048, limits[1]))
    try:
        with pytest.raises(addon("wfc_engine").InputError, match=r"Could not write .*level"):
            files.save_blend(path) if suffix == "blend" else files.save_as_it_stands(path, bpy.context.scene, generator)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (list(tmp_path.iterdir()), path.read_text(), data_blocks()) == ([path], "old", before)


@pytest.mark.parametrize("output", OUTPUTS)
def test_baked_objects_are_plain_and_stay(output):
    generator = add_textured_kit(output)
    faces, sources = placed_faces(generator), set(bpy.data.objects) - set(generator.children)
    bpy.ops.wfc.bake()
    baked = set(bpy.data.objects) - sources
    assert (slab_grid(generator), len(baked)) == ({}, 1 if output == "MESH" else 30)
    assert "Press Generate" in refusal(bpy.ops.wfc.bake)
    bpy.ops.wfc.new_seed()
    bpy.ops.wfc.clear()
    bpy.data.objects.remove(generator)
    bpy.context.view_layer.update()
    assert set(bpy.context.scene.objects) >= baked
    assert not any(obj.parent or obj.modifiers or obj.keys() for obj in baked)
    after = [face for obj in baked for face in faces_of(obj, np.array(obj.matrix_world))]
    assert (corners(after), volumes(after)) == (corners(faces), pytest.approx(volumes(faces)))
    assert not bpy.data.node_groups
