"""What is placed, judged from world-space geometry alone."""

import math
from collections import Counter
from itertools import product

import bpy
import numpy as np
import pytest

from .scenes import (
    OUTPUTS,
    add_collection,
    add_generator,
    add_object,
    add_slab,
    boxes_mesh,
    faces_of,
    placed_faces,
    placed_points,
    point_set,
    refusal,
    set_border,
)

pytestmark = pytest.mark.every_blender

every_output = pytest.mark.parametrize("output", OUTPUTS)


def add_off_centre_pipes(shift=(0, 0, 0)):
    """Pipes that meet a face off its centre, so that a wrong turn or mirror leaves an end open."""
    hub, pad = ((-0.1, -0.1, 0.7), (0.1, 0.1, 0.9)), ((-0.9, -0.9, 0.2), (0.9, 0.9, 0.3))
    north, south = ((0.2, 0, 1), (0.5, 1, 1.2)), ((0.2, -1, 1), (0.5, 0, 1.2))
    east = ((0, -0.5, 1), (1, -0.2, 1.2))
    up, down = ((0.2, 0.6, 1), (0.3, 0.8, 2)), ((0.2, 0.6, 0), (0.3, 0.8, 1))
    for name, boxes, tags in [
        ("pad", [pad], {"wfc_weight": 0.3}),
        ("straight", [north, south], {"wfc_sides": "pipe> air pipe< air"}),
        ("bend", [north, east], {"wfc_sides": "pipe> pipe> air air"}),
        ("riser", [north, up], {"wfc_sides": "pipe> air air air", "wfc_top": "shaft!0"}),
        ("drop", [east, down], {"wfc_sides": "air pipe> air air", "wfc_bottom": "shaft!0"}),
    ]:
        moved = [(np.add(low, shift), np.add(high, shift)) for low, high in [hub, *boxes]]
        add_object(name, boxes_mesh(name, *moved), **tags).location = (30, 5, 7)


def open_ends(generator, floor=0):
    """Faces that lie between two cells must come in pairs, back to back."""
    ends = Counter()
    for face in placed_faces(generator):
        axis = int(np.abs(face.area_vector).argmax())
        across = (face.centre[axis] - (floor if axis == 2 else 1)) / 2
        if abs(across - round(across)) < 1e-4:
            ends[frozenset(point_set(face.points))] += int(np.sign(face.area_vector[axis]))
    assert len(ends) > 30
    return [end for end, balance in ends.items() if balance]


def sealed_generator(**settings):
    generator = add_generator(size=(6, 6, 3), mirror=True, **settings)
    for side in ("top", "bottom", "x_min", "x_max", "y_min", "y_max"):
        set_border(generator, side, socket="air")
    return generator


@every_output
@pytest.mark.parametrize(("origin", "shift"), [("BOTTOM", (0, 0, 0)), ("CENTER", (0, 0, -1)), ("CORNER", (1, 1, 0))])
def test_every_pipe_end_meets_another_with_mirrors_on(output, origin, shift):
    add_off_centre_pipes(shift)
    generator = sealed_generator(output=output, origin=origin)
    bpy.ops.wfc.generate()
    assert open_ends(generator, floor=shift[2]) == []


def test_the_seam_check_notices_a_wrong_tag():
    add_off_centre_pipes()
    bpy.data.objects["straight"]["wfc_sides"] = "pipe> air pipe> air"
    generator = sealed_generator()
    bpy.ops.wfc.generate()
    assert open_ends(generator)


def test_the_three_outputs_are_the_same_geometry():
    add_off_centre_pipes()
    generator = sealed_generator()
    generator.location, generator.rotation_euler = (8, 4, 2), (0, 0, math.pi)
    seen = []
    for generator.wfc.output in OUTPUTS:
        bpy.ops.wfc.generate()
        seen.append(point_set(placed_points(generator)))
    assert seen[0] == seen[1] == seen[2]
    assert max(x for x, _, _ in seen[0]) <= 9
    assert min(x for x, _, _ in seen[0]) < -2


def decorate(mesh, uv_name="UVMap", domain="CORNER"):
    """Gives every corner its own UV, colour and normal."""
    generator = np.random.default_rng(len(mesh.name))
    mesh.uv_layers.new(name=uv_name).data.foreach_set("uv", generator.random(2 * len(mesh.loops)))
    colours = mesh.color_attributes.new(f"{uv_name} paint", "FLOAT_COLOR", domain)
    colours.data.foreach_set("color", generator.random(4 * len(colours.data)))
    mesh.color_attributes.render_color_index = 0
    for number, polygon in enumerate(mesh.polygons):
        polygon.use_smooth, polygon.material_index = True, number % 2
    for name in ("stone", "moss"):
        mesh.materials.append(bpy.data.materials.new(name))
    for edge in mesh.edges:
        edge.use_edge_sharp = edge.index % 3 == 0
    if bpy.app.version < (4, 1):
        mesh.use_auto_smooth = True
    leaning = np.array([vertex.co for vertex in mesh.vertices])
    leaning = leaning - leaning.mean(axis=0) + (0.05, 0.02, 0)
    mesh.normals_split_custom_set_from_vertices(leaning / np.linalg.norm(leaning, axis=1, keepdims=True))


def drawn_faces(objects, origin):
    depsgraph = bpy.context.evaluated_depsgraph_get()
    faces = []
    for obj in objects:
        matrix = np.array(obj.matrix_world)
        matrix[:3, 3] -= origin
        faces += faces_of(obj.evaluated_get(depsgraph), matrix)
    return faces


def assert_same_look(placed, drawn, move):
    by_place = {frozenset(point_set(face.points)): face for face in placed}
    assert len(by_place) == len(drawn)
    for face in drawn:
        copy = by_place[frozenset(point_set(face.points @ move.T))]
        order = [np.linalg.norm(copy.points - point, axis=1).argmin() for point in face.points @ move.T]
        assert (copy.material, copy.sharp_edges) == (face.material, face.sharp_edges)
        np.testing.assert_allclose(copy.area_vector, face.area_vector @ move.T, atol=1e-4)
        np.testing.assert_allclose(copy.uvs[order], face.uvs, atol=1e-5)
        np.testing.assert_allclose(copy.colours[order], face.colours, atol=1e-5)
        np.testing.assert_allclose(copy.normals[order], face.normals @ move.T, atol=0.02)


POSES = {"!0": [[1, 0], [0, 1]], "!90": [[0, 1], [-1, 0]], "!x0": [[-1, 0], [0, 1]], "!x90": [[0, 1], [1, 0]]}


@every_output
@pytest.mark.parametrize(("pose", "with_parts"), list(product(POSES, (False, True))))
def test_a_copy_looks_like_its_tile(output, pose, with_parts):
    tile = add_object("tile", boxes_mesh("tile", ((0.1, 0.2, 0), (0.7, 0.5, 0.4))), wfc_tile=1)
    tile.location, tile.rotation_euler, tile.scale = (16, 8, 4), (math.pi / 2, 0, 0), (1, 2, 0.5)
    decorate(tile.data)
    parts = [tile]
    if with_parts:
        parts.append(add_object("child", boxes_mesh("child", ((-0.5, 0, 0), (-0.3, 0.3, 0.2))), parent=tile))
        decorate(parts[1].data, uv_name="map1", domain="POINT")
        parts[1].location.z = 0.5
        tile.modifiers.new("Array", "ARRAY").relative_offset_displace = (0, 0, 1.5)
    generator = add_generator(size=(1, 1, 1), mirror=True, output=output)
    set_border(generator, "bottom", tiles=f"tile{pose}")
    bpy.ops.wfc.generate()
    move = np.eye(3)
    move[:2, :2] = POSES[pose]
    assert_same_look(placed_faces(generator), drawn_faces(parts, tile.location), move)


def volume(faces):
    return sum(face.area_vector @ face.centre for face in faces) / 3


@every_output
def test_tiles_of_every_kind_are_placed_facing_outwards(output):
    kit, hidden = add_collection("Kit"), add_collection("Parts")
    add_object("part", boxes_mesh("part", ((0, 0, 0), (0.5, 0.5, 0.5))), hidden)
    add_object("flipped", boxes_mesh("flipped", ((0, 0, 0), (0.5, 0.5, 1))), kit, wfc_tile=1).scale.x = -1
    add_object("disabled", boxes_mesh("disabled", ((0, 0, 0), (1, 1, 1))), kit, wfc_tile=1).hide_viewport = True
    group = add_object("group", None, kit, wfc_tile=1)
    group.instance_type, group.instance_collection = "COLLECTION", hidden
    cut = add_object("cut", boxes_mesh("cut", ((0, 0, 0), (1, 1, 1))), kit, wfc_tile=1)
    cutter = add_object("cutter", boxes_mesh("cutter", ((0.75, -1, -1), (2, 2, 2))), kit, parent=cut)
    cutter.hide_render, cut.modifiers.new("Boolean", "BOOLEAN").object = True, cutter
    add_object("air", None, kit, wfc_tile=1)
    add_slab("ghost", kit, wfc_invisible=1)
    for layer in bpy.context.view_layer.layer_collection.children:
        layer.exclude = True
    generator = add_generator(size=(1, 1, 1), tiles=kit, output=output)
    for name, expected in {"flipped": 0.25, "disabled": 1, "group": 0.125, "cut": 0.75, "air": 0, "ghost": 0}.items():
        set_border(generator, "bottom", tiles=name)
        bpy.ops.wfc.generate()
        assert volume(placed_faces(generator)) == pytest.approx(expected), name
    assert bpy.data.objects["disabled"].hide_viewport


@every_output
def test_text_is_placed_once(output):
    sign = add_object("sign", bpy.data.curves.new("sign", "FONT"), wfc_tile=1)
    sign.data.body = "I"
    generator = add_generator(size=(1, 1, 1), output=output)
    bpy.ops.wfc.generate()
    drawn = sign.evaluated_get(bpy.context.evaluated_depsgraph_get()).to_mesh()
    assert len(placed_faces(generator)) == len(drawn.polygons) > 0


@every_output
def test_a_tile_brings_its_lamp(output):
    lamp = add_object("lamp", bpy.data.lights.new("lamp", "POINT"), parent=add_slab("post"))
    lamp.location = (0.5, 0, 1)
    generator = add_generator(size=(2, 1, 1), output=output)
    set_border(generator, "bottom", tiles="post!90")
    for _ in range(2):
        bpy.ops.wfc.generate()
        lamps = [obj for obj in generator.children if obj.type == "LIGHT"]
        assert point_set([obj.location for obj in lamps]) == {(0, -0.5, 1), (2, -0.5, 1)}


def test_objects_link_to_the_tiles_own_mesh_and_carry_no_tags():
    tile = add_slab("lawn", wfc_sides="grass")
    generator = add_generator(size=(3, 3, 1))
    bpy.ops.wfc.generate()
    assert [obj.data for obj in generator.children] == [tile.data] * 9
    assert not [key for obj in generator.children for key in obj.keys() if key.startswith("wfc")]  # noqa: SIM118


def test_auto_picks_instances_for_a_large_grid():
    add_slab("lawn")
    generator = add_generator(size=(60, 60, 1))
    bpy.ops.wfc.generate()
    assert [modifier.type for obj in generator.children for modifier in obj.modifiers] == ["NODES"]
    assert len(placed_points(generator)) == 8 * 3600


def test_too_many_objects_are_refused():
    add_slab("lawn")
    add_generator(size=(300, 300, 1), output="OBJECTS")
    assert "90,000 separate objects is past the limit of 50,000" in refusal(bpy.ops.wfc.generate)
