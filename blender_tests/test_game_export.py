"""A level as a game gets it: names, properties, colliders, markers, doors and textures."""

import json
import re

import bpy
import numpy as np
import pytest
from mathutils import Matrix, Quaternion

from .scenes import (
    OUTPUTS,
    add_collection,
    add_generator,
    add_object,
    add_slab,
    boxes_mesh,
    each_placed,
    glb_document,
    placed_faces,
    placed_points,
    point_set,
    refusal,
    set_border,
)

pytestmark = pytest.mark.every_blender

TO_Z_UP = Matrix(((1, 0, 0, 0), (0, 0, -1, 0), (0, 1, 0, 0), (0, 0, 0, 1)))


def add_box(name, low, high, parent=None, collection=None, **properties):
    return add_object(name, boxes_mesh(name, (low, high)), collection, parent, **properties)


def add_doorway(collider="hull-colonly"):
    """Lopsided, with all that can hang from a piece."""
    doorway = add_box("Doorway", (-1, 0.5, 0), (0.5, 1, 2), wfc_tile=1, footsteps="stone")
    doorway.location = (20, 0, 0)
    add_box(collider, (-1, 0.4, 0), (0.6, 1, 3), doorway)
    add_box("Doorway_LOD1", (-1, 0.5, 0), (0.5, 1, 4), doorway)
    add_box("Doorway_door", (0, 0, 0), (0.5, 0.1, 1.5), doorway, locked=1).location = (0.25, 0.25, 0)
    add_object("Spawn", parent=doorway, team="red").location = (0.5, -0.25, 1)


def exported_nodes(path, **options):
    """Each node with its matrix in Blender's world, and the corners of its mesh's box there."""
    bpy.ops.wfc.export(filepath=str(path), **options)
    document, found = glb_document(path), []

    def visit(number, above):
        node = document["nodes"][number]
        x, y, z, w = node.get("rotation", (0, 0, 0, 1))
        assert min(node.get("scale", [1])) > 0
        matrix = above @ Matrix.LocRotScale(node.get("translation"), Quaternion((w, x, y, z)), node.get("scale"))
        node["at"], found[len(found) :] = np.array(matrix)[:3, 3], [node]
        if "mesh" in node:
            points = document["accessors"][document["meshes"][node["mesh"]]["primitives"][0]["attributes"]["POSITION"]]
            node["box"] = np.sort(np.array([points["min"], points["max"]]) @ np.array(matrix)[:3, :3].T, 0) + node["at"]
        for child in node.get("children", ()):
            visit(child, matrix)

    visit(*document["scenes"][0]["nodes"], TO_Z_UP)
    return found


def with_role(nodes, role):
    return [node for node in nodes if node.get("extras", {}).get("wfc_role") == role]


@pytest.mark.parametrize("output", OUTPUTS)
def test_what_goes_with_a_piece_is_a_node_of_its_own_when_mirrored_too(output, tmp_path):
    add_doorway()
    generator = add_generator(size=(2, 1, 1), mirror=True, output=output)
    set_border(generator, "x_min", tiles="Doorway!0")
    set_border(generator, "x_max", tiles="Doorway!x0")
    bpy.ops.wfc.generate()
    assert (placed_points(generator)[:, 2].max(), len(placed_faces(generator))) == (2, 24)
    nodes = exported_nodes(tmp_path / "level.glb")
    assert len({node["name"] for node in nodes}) == len(nodes)
    colliders, doors, markers, tiles = (with_role(nodes, role) for role in ("collider", "door", "marker", "tile"))
    assert [node["name"].endswith("-colonly") for node in colliders] == [True, True]
    assert point_set(np.concatenate([node["box"] for node in colliders])) == {
        *((-1, 0.4, 0), (0.6, 1, 3)),
        *((1.4, 0.4, 0), (3, 1, 3)),
    }
    assert point_set([node["at"] for node in markers]) == {(0.5, -0.25, 1), (1.5, -0.25, 1)}
    assert point_set([node["at"] for node in doors]) == {(0.25, 0.25, 0), (1.75, 0.25, 0)}
    assert [(node["name"][:5], node["extras"]["team"]) for node in markers] == [("Spawn", "red")] * 2
    assert [node["extras"]["locked"] for node in doors] == [1, 1]
    assert sorted((node["extras"] for node in tiles), key=str) == [
        {"footsteps": "stone", "wfc_piece": "Doorway", "wfc_role": "tile", "wfc_cell": [x, 0, 0]} for x in (0, 1)
    ]


@pytest.mark.parametrize("output", OUTPUTS)
def test_a_piece_that_is_its_own_collider_stays_one(output, tmp_path):
    add_box("Wall-col.001", (-1, 0.5, 0), (0.5, 1, 2), wfc_tile=1)
    add_box("Rug", (-1, -1, 0), (0, 0, 0.1), wfc_tile=1)
    add_generator(size=(4, 4, 1), mirror=True, output=output)
    bpy.ops.wfc.generate()
    meshes = [node for node in exported_nodes(tmp_path / "level.glb") if "mesh" in node]
    assert {(node["box"][1, 2] > 1, node["name"].endswith("-col")) for node in meshes} == {(True, True), (False, False)}
    meshes = [node for node in exported_nodes(tmp_path / "level.glb", collision=True) if "mesh" in node]
    assert all(node["name"].endswith("-col") for node in meshes)


def test_an_fbx_has_the_names_that_unreal_and_unity_look_for(tmp_path):
    add_doorway("Doorway collider")
    add_generator(size=(2, 1, 1))
    bpy.ops.wfc.generate()
    bpy.ops.wfc.export(filepath=str(tmp_path / "level.fbx"))
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.fbx(filepath=str(tmp_path / "level.fbx"))
    piece = bpy.data.objects["Doorway_0001"]
    assert (piece["footsteps"], json.loads(piece["wfc_cell"])) == ("stone", [1, 0, 0])
    names = {"Doorway_0001_LOD0", "Doorway_0001_LOD1", "Spawn_0001", "UCX_Doorway_0001_00"}
    assert {obj.name for obj in piece.children} == names


def test_detect_gives_a_piece_the_colliders_that_share_its_name(tmp_path):
    for n, name in enumerate(("Floor", "Step_LOD0")):
        add_box(name, (-1, -1, 0), (1, 1, 0.2)).location.x = 10 * n
    add_box("Step_LOD1", (-1, -1, 0), (1, 1, 0.2))
    add_box("Floor Collider", (-1, -1, 0), (1, 1, 0.5)).location.y = 30
    add_box("UCX_Step_01", (-6, -1, 0), (-4, 1, 0.7)).location.x = 15
    generator = add_generator()
    bpy.ops.wfc.detect()
    generator.wfc.size, bpy.data.objects["Floor"].name = (4, 4, 1), "Ground, flat"
    bpy.ops.wfc.generate()
    nodes = exported_nodes(tmp_path / "level.glb")
    tiles = {tuple(node["extras"]["wfc_cell"]): node for node in with_role(nodes, "tile")}
    assert {node["extras"]["wfc_piece"] for node in tiles.values()} == {"Ground, flat", "Step_LOD0"}
    assert len(with_role(nodes, "collider")) == 16
    for node in with_role(nodes, "collider"):
        tile = tiles[tuple(node["extras"]["wfc_cell"])]
        np.testing.assert_allclose(node["box"][:, :2], tile["box"][:, :2], atol=1e-4)
        assert re.fullmatch(f"UCX_{tile['name']}_00" if "Step" in tile["name"] else r".*-colonly", node["name"])


def test_a_collider_is_not_drawn_and_never_hangs_beside_its_piece(tmp_path):
    add_box("Post", (-0.5, -0.5, 0), (0.5, 0.5, 1), wfc_tile=1)
    add_box("Hull", (2, 2, 4), (3, 3, 5), wfc_role="collider", wfc_part_of="Post").location.y = 30
    add_generator(size=(1, 1, 1))
    bpy.ops.wfc.generate()
    nodes = exported_nodes(tmp_path / "level.glb")
    (collider,), (tile,) = with_role(nodes, "collider"), with_role(nodes, "tile")
    np.testing.assert_allclose(collider["box"], tile["box"], atol=1e-4)
    document = glb_document(tmp_path / "level.glb")
    (hidden,), (seen,) = (document["meshes"][node["mesh"]]["primitives"] for node in (collider, tile))
    material = document["materials"][hidden["material"]]
    assert (material["alphaMode"], material["pbrMetallicRoughness"]["baseColorFactor"][3]) == ("MASK", 0)
    assert seen.get("material") != hidden["material"]


def test_an_export_that_is_imported_again_is_no_part_of_the_kit(tmp_path):
    add_doorway()
    generator = add_generator(size=(2, 2, 1), output="MESH")
    bpy.ops.wfc.generate()
    before = point_set(placed_points(generator))
    bpy.ops.wfc.export(filepath=str(tmp_path / "level.glb"))
    bpy.ops.import_scene.gltf(filepath=str(tmp_path / "level.glb"))
    bpy.ops.wfc.generate(generator=generator.name)
    assert point_set(placed_points(generator)) == before


def test_baked_pieces_bring_their_colliders():
    add_doorway()
    add_generator(size=(2, 1, 1), output="INSTANCES")
    bpy.ops.wfc.generate()
    bpy.ops.wfc.bake()
    piece = bpy.data.objects["Doorway_0001"]
    assert {(obj.name, obj.hide_render) for obj in piece.children} == {
        ("hull_0001-colonly", True),
        ("Spawn_0001", False),
    }
    assert dict(piece.items()) == {"footsteps": "stone"}


@pytest.mark.parametrize("output", OUTPUTS)
def test_a_copy_renders_as_its_piece_does(output):
    tile, parts, nested = add_slab("tile"), bpy.data.collections.new("parts"), bpy.data.collections.new("nested")
    tile.color, tile.visible_shadow = (1, 0, 0, 1), False
    smooth = tile.modifiers.new("smooth", "SUBSURF")
    smooth.levels, smooth.render_levels = 0, 1
    tile.modifiers.new("draft", "ARRAY").show_render = False
    holder = add_object("holder", parent=tile)
    holder.instance_type, holder.instance_collection = "COLLECTION", parts
    parts.children.link(nested)
    add_box("seen", (0, 0, 1), (1, 1, 2), collection=parts).hide_viewport = True
    add_box("unseen", (0, 0, 0), (1, 1, 9), collection=parts).hide_render = True
    add_box("in a hidden collection", (0, 0, 0), (1, 1, 9), collection=nested)
    add_box("cutter", (0, 0, 0), (1, 1, 9), tile, cutters := add_collection("cutters"))
    nested.hide_render = cutters.hide_render = True
    generator = add_generator(size=(1, 1, 1), output=output)
    bpy.ops.wfc.generate()
    shown = {(len(obj.data.polygons), obj.color[:], obj.visible_shadow) for obj, _ in each_placed(generator)}
    assert {each for each in shown if each[0]} == {(24, (1, 0, 0, 1), False), (6, (1, 1, 1, 1), True)}
    assert (smooth.levels, bpy.data.objects["seen"].hide_viewport) == (0, True)


def add_atlas_kit(folder, colour):
    """Each piece has a material and an image of its own, all of one file."""
    bpy.ops.wm.read_homefile(use_empty=True)
    image = bpy.data.images.new("atlas", 4, 4)
    image.pixels, image.filepath_raw, image.file_format = colour * 16, str(folder / "atlas.png"), "PNG"
    image.save()
    (folder / "atlas.png").chmod(0o444)
    for name in "abc":
        mesh = add_slab(name).data
        mesh.uv_layers.new()
        mesh.materials[0].use_nodes = True
        tree = mesh.materials[0].node_tree
        texture = tree.nodes.new("ShaderNodeTexImage")
        texture.image = bpy.data.images.load(image.filepath_raw)
        tree.links.new(texture.outputs[0], tree.nodes["Principled BSDF"].inputs["Base Color"])
    add_generator(size=(4, 4, 1))
    bpy.ops.wfc.generate()


def test_one_atlas_is_one_material(tmp_path):
    add_atlas_kit(tmp_path, [1, 0, 0, 1])
    bpy.data.materials["c"].node_tree.nodes["Principled BSDF"].inputs["Metallic"].default_value = 1
    bpy.ops.wfc.export(filepath=str(tmp_path / "level.glb"))
    assert sorted(each["name"] for each in glb_document(tmp_path / "level.glb")["materials"]) == ["a", "c"]
    assert bpy.data.meshes["b"].materials[0].name == "b"


@pytest.mark.parametrize("suffix", ["obj", "gltf", *["usdc"] * bpy.app.build_options.usd])
def test_two_kits_in_one_folder_keep_their_own_textures(suffix, tmp_path):
    (out := tmp_path / "out").mkdir()
    for name in ("summer.mtl", "summer.bin"):
        (out / name).write_text("not ours")
    colours = {"summer": [1, 0, 0, 1], "winter": [0, 0, 1, 1]}
    for name, colour in colours.items():
        add_atlas_kit(tmp_path / name, colour)
        bpy.ops.wfc.export(filepath=str(out / f"{name}.{suffix}"))
    files = sorted(out.rglob("*"))
    bpy.ops.wfc.export(filepath=str(out / f"winter.{suffix}"))
    assert (sorted(out.rglob("*")), (out / "summer.mtl").read_text(), (out / "summer.bin").read_text()) == (
        files,
        *["not ours"] * 2,
    )
    (out / f"winter.{suffix}").chmod(0o444)
    assert "read-only" in refusal(bpy.ops.wfc.export, filepath=str(out / f"winter.{suffix}"))
    load = {"obj": bpy.ops.wm.obj_import, "gltf": bpy.ops.import_scene.gltf, "usdc": bpy.ops.wm.usd_import}[suffix]
    for name, colour in colours.items():
        bpy.ops.wm.read_homefile(use_empty=True)
        load(filepath=str(out / f"{name}.{suffix}"))
        assert [list(image.pixels[:4]) for image in bpy.data.images] == [colour]


def test_a_voxel_has_its_colour_once(tmp_path):
    bpy.ops.wfc.add_example(kit="VOXEL_TOWN")
    bpy.context.object.wfc.size = (6, 6, bpy.context.object.wfc.size[2])
    bpy.ops.wfc.generate()
    bpy.ops.wfc.export(filepath=str(tmp_path / "town.glb"))
    primitives = [each for mesh in glb_document(tmp_path / "town.glb")["meshes"] for each in mesh["primitives"]]
    assert {("material" in each, "COLOR_0" in each["attributes"]) for each in primitives} == {(True, False)}


@pytest.mark.parametrize("output", OUTPUTS)
def test_doubled_faces_are_parted_in_the_copies_alone(output):
    """A square, its back cut the other way, and a patch that is painted on it."""
    points = [(-1, -1, 1), (1, -1, 1), (1, 1, 1), (-1, 1, 1), (0.1, 0, 1), (0.5, 0, 1), (0.5, 0.2, 1)]
    sheet = add_object("sheet", bpy.data.meshes.new("sheet"), wfc_tile=1)
    sheet.data.from_pydata(points, [], [(0, 1, 2), (0, 2, 3), (3, 1, 0), (3, 2, 1), (4, 5, 6)])
    stool = add_object(
        "stool", boxes_mesh("stool", ((-1, -1, 0), (1, 1, 0.2)), ((0, 0, 0.2), (0.1, 0.1, 1))), wfc_tile=1
    )
    generator = add_generator(size=(1, 1, 1), output=output, part_faces=True)
    set_border(generator, "bottom", tiles="sheet")
    bpy.ops.wfc.generate()
    heights = [(round(face.area_vector[2], 2), round(face.centre[2], 4)) for face in placed_faces(generator)]
    assert sorted(heights) == [(-2, 0.9998), (-2, 0.9998), (0.04, 1.0004), (2, 1.0002), (2, 1.0002)]
    assert not any(obj.data.original.validate() for obj, _ in each_placed(generator))
    assert {vertex.co.z for vertex in sheet.data.vertices} == {1}
    generator.wfc.output, generator.wfc.border_bottom.tiles = "OBJECTS", "stool"
    bpy.ops.wfc.generate()
    assert generator.children[0].data == stool.data


def test_a_concave_polygon_that_was_cut_as_a_fan_is_cut_again():
    kerb = add_object("kerb", bpy.data.meshes.new("kerb"), wfc_tile=1)
    outline = [(1, -1, 1), (1, 1, 1), (-1, 1, 1), (-1, 0.5, 1), (0.5, 0.5, 1), (0.5, -1, 1)]
    kerb.data.from_pydata(outline, [], [(0, n, n + 1) for n in range(1, 5)])
    for polygon in kerb.data.polygons:
        polygon.use_smooth = True
    if bpy.app.version < (4, 1):
        kerb.data.use_auto_smooth = True
    kerb.data.normals_split_custom_set([(0, 0, 1)] * 12)
    generator = add_generator(size=(1, 1, 1), part_faces=True)
    bpy.ops.wfc.generate()
    areas = [face.area_vector[2] for face in placed_faces(generator)]
    assert (min(areas) > 0, sum(areas)) == (True, pytest.approx(4 - 1.5**2))


def test_faces_that_are_wound_at_random_come_to_face_outwards():
    corners = [(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)]
    wedge = add_object("wedge", bpy.data.meshes.new("wedge"), wfc_tile=1)
    wedge.data.from_pydata(corners, [], [(0, 1, 2), (0, 1, 3), (0, 2, 3), (1, 2, 3)])
    if bpy.app.version < (4, 1):
        wedge.data.use_auto_smooth = True
    wedge.data.normals_split_custom_set([(0.6, 0, 0.8)] * 12)
    generator = add_generator(size=(1, 1, 1), rotations=1, part_faces=True)
    bpy.ops.wfc.generate()
    faces = placed_faces(generator)
    assert [face.area_vector @ (face.centre - 0.25) > 0 for face in faces] == [True] * 4
    assert all(np.allclose(face.normals @ face.area_vector, np.linalg.norm(face.area_vector)) for face in faces)
