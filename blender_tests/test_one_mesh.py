"""Welding, dropping hidden faces, and chunks."""

import bmesh
import bpy
import numpy as np
import pytest

from .scenes import add_generator, add_ladder, add_object, add_slab, placed_faces, point_set, refusal


def area(generator):
    return sum(np.linalg.norm(face.area_vector) for face in placed_faces(generator))


def volume(generator):
    return sum(face.centre @ face.area_vector / 3 for face in placed_faces(generator))


def edges_by_face_count(obj):
    assert not obj.data.validate()
    mesh = bmesh.new()
    mesh.from_mesh(obj.data)
    return np.bincount([len(edge.link_faces) for edge in mesh.edges]).tolist()


def merged(**settings):
    generator = add_generator(output="MESH", **settings)
    bpy.ops.wfc.generate()
    return generator


@pytest.mark.parametrize("origin", ["BOTTOM", "CENTER", "CORNER"])
def test_blocks_become_one_closed_skin(origin):
    for name in ("quads", "triangles"):
        tile = add_slab(name, height=2)
        for vertex in tile.data.vertices:
            vertex.co = np.add(vertex.co, {"BOTTOM": (0, 0, 0), "CENTER": (0, 0, -1), "CORNER": (1, 1, 0)}[origin])
        tile.data.uv_layers.new()
    tile.modifiers.new("Triangulate", "TRIANGULATE")
    generator = merged(size=(4, 3, 2), mirror=True, origin=origin, weld=True, drop_hidden=True)
    assert (area(generator), volume(generator)) == pytest.approx((2 * (8 * 6 + 8 * 4 + 6 * 4), 8 * 6 * 4))
    assert edges_by_face_count(generator.children[0])[:2] == [0, 0]
    assert len(generator.children[0].data.vertices) == 5 * 4 * 3 - 3 * 2
    assert all(np.ptp(face.uvs, axis=0).min() > 0.5 for face in placed_faces(generator))


def test_welding_alone_leaves_a_valid_mesh_of_the_same_shape():
    add_ladder()
    plain, welded = merged(size=(3, 2, 1)), merged(size=(3, 2, 1), weld=True)
    assert edges_by_face_count(welded.children[0])[:2] == [0, 0]
    assert [len(each.children[0].data.vertices) for each in (plain, welded)] == [48, 24]
    assert {(face.material, *face.centre) for face in placed_faces(plain) if face.area_vector[2]} == {
        (face.material, *face.centre) for face in placed_faces(welded) if face.area_vector[2]
    }


@pytest.mark.parametrize(("glass", "kept"), [(False, {"tall"}), (True, {"tall", "low"})])
def test_a_face_that_can_be_seen_is_kept(glass, kept):
    add_slab("low", height=1)
    add_slab("tall", height=2).data.materials[0].diffuse_color[3] = 0.5 if glass else 1
    generator = add_generator(output="MESH", size=(2, 1, 1), drop_hidden=True)
    for x, name in enumerate(("low", "tall")):
        bpy.ops.wfc.anchor(cell=(x, 0, 0), tile=name)
    bpy.ops.wfc.generate()
    assert {face.material for face in placed_faces(generator) if abs(face.centre[0] - 1) < 1e-3} == kept


def test_the_inward_walls_of_rooms_are_kept():
    add_slab("room", height=2).data.flip_normals()
    assert len(placed_faces(merged(size=(2, 2, 2), drop_hidden=True))) == 48


def test_big_tiles_hide_and_are_hidden():
    add_slab("small", height=2, wfc_weight=0.2)
    for vertex in add_slab("big", height=2, wfc_span="2 1 1").data.vertices:
        vertex.co.x += 2 * (vertex.co.x > 0)
    generator = merged(size=(7, 6, 1), drop_hidden=True)
    inner = [face for face in placed_faces(generator) if 0 <= face.centre[0] <= 12 and 0 <= face.centre[1] <= 10]
    walls = [face for face in inner if abs(face.area_vector[2]) < 1]
    assert {(face.material, round(np.linalg.norm(face.area_vector))) for face in walls} == {("big", 8)}


@pytest.mark.parametrize(("cell", "turn"), [("HEX_FLAT", 30), ("HEX_POINTY", 0)])
def test_hexagons_become_one_closed_skin(cell, turn):
    bpy.ops.mesh.primitive_cylinder_add(vertices=6, radius=2 / 3**0.5, depth=2, rotation=(0, 0, np.radians(turn)))
    add_object("hex", bpy.context.object.data, wfc_tile=1).rotation_euler = bpy.context.object.rotation_euler
    generator = merged(cell=cell, size=(4, 3, 2), origin="CENTER", weld=True, drop_hidden=True)
    counts = edges_by_face_count(generator.children[0])
    assert (counts[:2], len(counts), volume(generator)) == ([0, 0], 3, pytest.approx(24 * 4 * 3**0.5))


@pytest.mark.parametrize("voxels", [False, True])
def test_chunks_add_up_to_the_whole(voxels):
    if voxels:
        bpy.ops.wfc.add_example(kit="VOXEL_TOWN")
        bpy.context.view_layer.objects.active.wfc.size = (20, 20, 12)
    else:
        add_slab("block", height=2)
        add_generator(size=(5, 4, 3), drop_hidden=True, weld=True)
    generator, side = bpy.context.view_layer.objects.active, 16 if voxels else 2
    generator.wfc.output = "MESH"
    bpy.ops.wfc.generate()
    whole = area(generator), volume(generator)
    generator.wfc.chunk_size = side
    for _ in range(2):
        bpy.ops.wfc.generate()
        assert (area(generator), volume(generator)) == pytest.approx(whole)
        assert generator.children[0].name == f"{generator.name} Chunk 0_0_0"
        assert all(chunk.name == chunk.data.name for chunk in generator.children)
    for chunk in generator.children:
        points = np.array(sorted(point_set([vertex.co for vertex in chunk.data.vertices])))
        assert (np.ptp(points, axis=0) < side * np.array(generator.wfc.cell_size) + 0.01).all()
    generator.wfc.chunk_size = 0
    bpy.ops.wfc.generate()
    assert [obj.name for obj in generator.children] == [f"{generator.name} Result"]


def test_too_many_chunks_are_refused():
    add_ladder()
    add_generator(output="MESH", size=(200, 200, 1), chunk_size=1)
    assert "Chunk Size" in refusal(bpy.ops.wfc.generate)
