"""A mesh of quads as the grid."""

import json
from collections import Counter, defaultdict

import bpy
import numpy as np
import pytest

from .scenes import (
    RUNGS,
    add_generator,
    add_ladder,
    add_object,
    add_slab,
    boxes_mesh,
    each_placed,
    glb_document,
    placed_faces,
    placed_points,
    point_set,
    refusal,
)

pytestmark = pytest.mark.every_blender

wfc = bpy.ops.wfc


def add_hills():
    """A smooth sheet for each way to raise some corners."""
    for name, heights in {"plain": "0000", "spur": "1000", "slope": "1100", "hollow": "1110", "top": "1111"}.items():
        corners, mesh = ((-1, 1), (1, 1), (1, -1), (-1, -1)), bpy.data.meshes.new(name)
        mesh.from_pydata([(*at, 0.6 * int(z)) for at, z in zip(corners, heights, strict=True)], [], [(3, 2, 1, 0)])
        mesh.uv_layers.new().data.foreach_set("uv", [0, 0, 1, 0, 1, 1, 0, 1])
        labels = {"00": "low", "11": "high", "01": "rise>", "10": "rise<"}
        add_object(name, mesh, wfc_sides=" ".join(labels[(heights * 2)[n : n + 2]] for n in range(4)))


def on_a_grid(kind="IRREGULAR", size=2, **settings):
    generator = add_generator(**settings)
    wfc.add_grid(kind=kind, size=size)
    generator.wfc.surface.hide_viewport = True  # it is the generator's child, and would be taken for its result
    return generator


def welded(faces):
    """Each face's corners, numbered so that those within 1e-4 of each other are one."""
    points = np.concatenate([face.points for face in faces])
    distinct, back = np.unique(points.round(6), axis=0, return_inverse=True)
    first = np.array([(np.abs(distinct - point).max(axis=1) < 1e-4).argmax() for point in distinct])
    return np.split(first[back.ravel()], np.cumsum([len(face.points) for face in faces])[:-1])


@pytest.mark.parametrize("cuts", [0, 1])
def test_hills_on_a_ball_are_watertight_and_keep_their_uvs(cuts):
    add_hills()
    generator = on_a_grid("BALL", cuts=cuts)
    wfc.generate()
    faces = placed_faces(generator)
    edges = Counter(pair for loop in welded(faces) for pair in zip(loop, np.roll(loop, -1), strict=True))
    assert set(edges.values()) == {1} and all((b, a) in edges for a, b in edges)
    assert len(faces) >= len(generator.wfc.surface.data.polygons) * (1 + cuts) ** 2
    assert np.ptp(np.linalg.norm(placed_points(generator), axis=1)) > 0.55
    assert all(face.area_vector @ face.centre > 0 and np.ptp(face.uvs) > 0.2 for face in faces)


def test_flat_tiles_are_shaded_as_one_ball():
    add_hills()
    for name in ("spur", "slope", "hollow", "top"):
        bpy.data.objects[name]["wfc_weight"] = 0
    generator = on_a_grid("BALL")
    wfc.generate()
    faces, normals = placed_faces(generator), defaultdict(list)
    for face, loop in zip(faces, welded(faces), strict=True):
        for point, normal in zip(loop, face.normals, strict=True):
            normals[point].append(normal)
        assert (face.normals * face.points).sum(axis=1).min() > 0.99 * np.linalg.norm(face.points, axis=1).min()
    assert max(np.ptp(each, axis=0).max() for each in normals.values()) < 0.01


def test_props_stay_rigid_upright_instances():
    add_slab("lawn", wfc_sides="grass")
    add_object(
        "post", boxes_mesh("post", ((-0.1, -0.1, 0), (0.1, 0.1, 1))), wfc_role="prop", wfc_on="lawn", wfc_density=1
    )
    generator = on_a_grid("BALL")
    wfc.generate()
    posts = np.array([matrix for obj, matrix in each_placed(generator) if len(obj.data.vertices) == 8])
    axes, places = posts[:, :3, :3], posts[:, :3, 3]
    assert len(posts) > 50 and len(generator.children) == 3
    assert np.allclose(
        axes @ axes.transpose(0, 2, 1) / (axes[:, :, :1] ** 2).sum(axis=1)[:, None], np.eye(3), atol=1e-4
    )
    assert (
        (axes[:, :, 2] * places).sum(axis=1) / np.linalg.norm(places, axis=1) / np.linalg.norm(axes[:, :, 2], axis=1)
    ).min() > 0.98


def tops(generator):
    """The tile over each face of a flat Surface."""
    middles = np.array([face.center for face in generator.wfc.surface.data.polygons])
    upward = [face for face in placed_faces(generator) if face.area_vector[2] > 0.1]
    return {int(np.linalg.norm(middles[:, :2] - face.centre[:2], axis=1).argmin()): face.material for face in upward}


def test_moving_points_bends_again_and_other_faces_are_told_of():
    add_ladder()
    generator = on_a_grid()
    wfc.generate()
    before, mesh = tops(generator), generator.wfc.surface.data
    for point in mesh.vertices:
        point.co.z = 0.1 * point.co.x + 5
    generator.wfc.seed = 9
    wfc.bend_again()
    assert tops(generator) == before and len(set(before.values())) > 2 and placed_points(generator)[:, 2].min() > 3
    generator.wfc.surface.modifiers.new("finer", "SUBSURF")
    assert "has changed since" in refusal(wfc.bend_again)


def test_materials_anchors_sculpt_and_reroll_steer_the_faces():
    add_ladder()
    generator = on_a_grid(size=3)
    mesh = generator.wfc.surface.data
    for name, tiles in (("any", ""), ("sea", "deep")):
        mesh.materials.append(bpy.data.materials.new(name))
        mesh.materials[-1].wfc_tiles = tiles
    west = [face.index for face in mesh.polygons if face.center.x < -4]
    east = max(mesh.polygons, key=lambda face: face.center.x).index
    north = max(mesh.polygons, key=lambda face: face.center.y + face.center.x / 4).index
    mesh.polygons.foreach_set("material_index", [face.index in west for face in mesh.polygons])
    wfc.anchor(cell=(east, 0, 0), tile=RUNGS[-1])
    wfc.generate()
    wfc.sculpt(cell=(north, 0, 0), mode="PAINT", wish="sand")
    before = tops(generator)
    assert {before[face] for face in west} == {"deep"} and (before[east], before[north]) == (RUNGS[-1], "sand")
    wfc.add_box()
    wfc.reroll(generator=generator.name)
    changed = [mesh.polygons[face].center for face, tile in tops(generator).items() if tile != before[face]]
    assert changed and np.abs(np.array(changed)).max() < 5


def test_the_live_view_ends_in_the_generated_result():
    add_ladder()
    generator = on_a_grid(size=1)
    wfc.generate()
    whole = tops(generator)
    wfc.restart()
    wfc.step()
    assert 0 < len(tops(generator)) < len(whole)
    for _ in whole:
        wfc.step()
    assert tops(generator) == whole


def test_it_is_exported_read_back_saved_and_baked(tmp_path):
    for tile in add_ladder():
        add_object(f"UCX_{tile.name}", tile.data, parent=tile)
    generator = on_a_grid()
    wfc.generate()
    name, points = generator.name, point_set(placed_points(generator))
    for suffix in ("json", "glb"):
        wfc.export(filepath=str(tmp_path / f"town.{suffix}"))
    assert "use New Seed" in refusal(wfc.variations)
    assert "only a plain grid" in refusal(wfc.export, filepath=str(tmp_path / "town.vox"))
    document = json.loads((tmp_path / "town.json").read_text())
    assert len(document["surface"]["quads"]) == len(document["cells"]) == len(generator.wfc.surface.data.polygons)
    assert len(glb_document(tmp_path / "town.glb")["meshes"]) == 1
    wfc.clear()
    wfc.import_result(filepath=str(tmp_path / "town.json"))
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "town.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "town.blend"))
    wfc.bend_again(generator=name)
    assert point_set(placed_points(bpy.data.objects[name])) == points
    wfc.bake(generator=name)
    (baked,) = (obj for obj in bpy.data.objects if "Baked" in obj.name)
    assert point_set([point.co for point in baked.data.vertices]) == points


def test_faulty_faces_are_named_selected_and_split():
    add_ladder()
    mesh = bpy.data.meshes.new("yard")
    corners = [(0, 0, 0), (4, 0, 0), (4, 4, 0), (0, 4, 0), (8, 2, 0)]
    mesh.from_pydata(corners, [], [(0, 1, 2, 3), (1, 4, 2)])
    generator = add_generator(surface=add_object("yard", mesh))
    assert "'yard': These faces are no quads: 1. Press Split into Quads" in refusal(wfc.generate)
    wfc.select_faults()
    assert [face.select for face in mesh.polygons] == [False, True]
    wfc.split_into_quads(generator=generator.name)
    wfc.generate(generator=generator.name)
    assert sum(face.area_vector[2] > 0.1 for face in placed_faces(generator)) == 7


def test_a_strip_follows_its_curve():
    add_ladder()
    generator = add_generator()
    bpy.ops.curve.primitive_bezier_circle_add(radius=12)
    wfc.add_grid(generator=generator.name, kind="STRIP", size=2)
    generator.wfc.surface.hide_viewport = True
    wfc.generate(generator=generator.name)
    radii = np.linalg.norm(placed_points(generator)[:, :2], axis=1)
    assert np.allclose((radii.min(), radii.max()), (10, 14), atol=0.2) and placed_points(generator)[:, 2].min() > -1e-4


def test_rooms_are_built_on_a_sheet_and_refused_on_a_ball():
    wfc.add_example(kit="CRYPT")
    generator = bpy.context.view_layer.objects.active
    generator.wfc.size[:2] = 9, 9
    wfc.generate()
    plain, side = np.ptp(placed_points(generator), axis=0), generator.wfc.cell_size[0]
    mesh, corners = bpy.data.meshes.new("sheet"), np.argwhere(np.ones((10, 10, 1))) - (0.5, 0.5, 0)
    mesh.from_pydata((corners * side).tolist(), [], [(n, n + 10, n + 11, n + 1) for n in range(89) if n % 10 < 9])
    generator.wfc.surface = add_object("sheet", mesh)
    wfc.generate(generator=generator.name)
    assert np.allclose(np.ptp(placed_points(generator), axis=0), plain, atol=0.1)
    wfc.add_grid(generator=generator.name, kind="BALL", size=1)
    assert "rows and columns" in refusal(wfc.generate, generator=generator.name)


def test_a_picture_a_fill_shape_and_a_route_work_there():
    add_ladder()
    generator = on_a_grid(size=3)
    faces = generator.wfc.surface.data.polygons
    wfc.add_guide(kind="IMAGE", generator=generator.name)
    bpy.data.images["WFC Image"].generated_color = (0, 0, 1, 1)
    generator.wfc.guides[0].colors.add().wish = "sand"
    wfc.generate(generator=generator.name)
    wfc.show_route(generator=generator.name, start=(0, 0, 0), goal=(len(faces) - 1, 0, 0))
    wfc.route_to_curve(generator=generator.name)
    (line,) = bpy.data.curves["WFC Route"].splines
    assert np.allclose([line.points[n].co[:2] for n in (0, -1)], [faces[n].center[:2] for n in (0, -1)], atol=1e-3)
    assert list(tops(generator).values()) == ["sand"] * len(faces)
    generator.wfc.shape = add_object("east", boxes_mesh("east", ((0, -99, -9), (99, 99, 9))))
    wfc.generate(generator=generator.name)
    assert set(tops(generator)) == {face.index for face in faces if face.center.x > 0}


def test_a_box_of_one_colour_has_normals_to_bend(addon):
    stamps = addon("placing.stamps").Stamps(addon("reading.geometry").TileShapes(bpy.context.scene), {})
    box = stamps.arrays("#7fae5a")
    assert np.allclose((box.normals * (box.points[box.corner_points] - (0, 0, 0.5))).sum(axis=1), 0.5)
