"""Rooms as a user makes them, judged by a walker who knows nothing of the plan."""

import bpy
import numpy as np
import pytest

from benchmarks.walker import Node, judge, read_glb
from wfc_engine import Grid
from wfc_engine.task import Task
from wfc_engine.tests.box_kits import box
from wfc_engine.tests.room_kits import KITS, level_of
from wfc_engine.tiles.piece_tags.roles import ROLES

from .scenes import SHARED, add_object, boxes_mesh, refusal


def add_crypt(size, seed=0):
    bpy.ops.wfc.add_example(kit="CRYPT")
    generator = bpy.context.view_layer.objects.active
    generator.wfc.size, generator.wfc.seed = size, seed
    return generator


def exported(tmp_path):
    bpy.ops.wfc.generate()
    bpy.ops.wfc.export(filepath=str(tmp_path / "level.glb"))
    return read_glb(tmp_path / "level.glb")


def assert_can_be_played(nodes, radius=0.1):
    found = judge(nodes, radius)
    assert found.reached > 0.97
    assert (found.reaches_goal, found.has_way_out, found.falls, found.flickers) == (True, True, [], [])


def nodes_of(level, size, seed):
    task = Task(level.tiles, None, Grid(size), level=level)
    placed, cube = task.place(task.solver(seed).run().cells, level.space, seed), box((-0.5, 0.5), (-0.5, 0.5), (0, 1))
    nodes = []
    for name, role, matrix in zip(
        np.array(placed.names)[placed.piece], placed.role, placed.matrix.astype(float), strict=True
    ):
        triangles = level.pieces.surfaces.get(name, cube).triangles[: 0 if ROLES[role] == "marker" else None]
        nodes.append(Node(name, ROLES[role], matrix[:3, 3], triangles @ matrix[:3, :3].T + matrix[:3, 3]))
    return nodes


@pytest.mark.parametrize("kind", KITS)
def test_each_way_of_standing_can_be_played(kind):
    assert_can_be_played(nodes_of(level_of(KITS[kind]()), (7, 7, 2), seed=1))


def test_the_walker_finds_shut_doors_a_missing_wall_and_a_doubled_floor():
    nodes = nodes_of(level_of(KITS["inside"]() | {"door": KITS["edge"]()["door"]}, doors="SHUT"), (6, 6, 1), seed=0)
    assert judge(nodes).reached < 0.9
    nodes = [node for node in nodes if node.role not in ("door", "prop")]
    floors = [node for node in nodes if node.role == "floor"]
    furthest = max((node for node in nodes if node.role == "wall"), key=lambda node: node.origin[1])
    found = judge([*(node for node in nodes if node is not furthest), floors[5]])
    assert found.falls and ("floor", "floor") in found.flickers


def test_the_stripped_example_is_detected_and_its_export_can_be_played(tmp_path):
    generator = add_crypt((6, 6, 2))
    pieces = {obj.name: obj for obj in generator.wfc.tiles.objects}
    roles = {name: obj["wfc_role"] for name, obj in pieces.items()}
    for obj in pieces.values():
        for tag in list(obj.keys()):
            del obj[tag]
    # As importers bring it: the door is a child of its doorway.
    pieces["Door"].parent, pieces["Door"].location = pieces["Wall Doorway"], (-0.75, 0, 0)
    generator.wfc.level.kind = "NONE"
    bpy.ops.wfc.detect()
    assert generator.wfc.level.kind == "ROOMS"
    assert {name: obj.get("wfc_role") for name, obj in pieces.items()} == roles
    nodes = exported(tmp_path)
    assert_can_be_played(nodes)
    assert {node.role for node in nodes} >= {"floor", "wall", "doorway", "door", "stairs", "prop", "marker"}


def test_regions_and_routes_go_through_doors(addon, tmp_path):
    generator = add_crypt((8, 8, 2))
    nodes = exported(tmp_path)
    bpy.ops.wfc.show_regions()
    bpy.ops.wfc.show_route()
    shown = addon("ui.constraints.overlay").shown_for(generator)
    assert shown.regions.max() == 0
    ends = [tuple(np.rint(node.origin / 3)) for name in ("start", "goal") for node in nodes if node.piece == name]
    assert [shown.route[0], shown.route[-1]] == ends and len(shown.route) > 10
    crossings = 3 * (np.array(shown.route[1:]) + shown.route[:-1]) / 2
    for role, is_crossed in (("wall", False), ("doorway", True)):
        middles = np.array([middle_of(node) for node in nodes if node.role == role])
        assert (np.linalg.norm(crossings[:, None] - middles, axis=2).min() < 0.9) == is_crossed
    outside = tuple(np.argwhere(shown.regions < 0)[0].tolist())
    assert "not walked on" in refusal(bpy.ops.wfc.show_route, start=shown.route[0], goal=outside)


def middle_of(node):
    """Of its foot."""
    low, high = node.triangles.min(axis=(0, 1)), node.triangles.max(axis=(0, 1))
    return np.append((low + high)[:2] / 2, low[2])


def floor_cells(nodes):
    return {tuple(np.rint(middle_of(node) / 3).astype(int).tolist()) for node in nodes if node.role == "floor"}


def test_a_blockout_sculpt_and_an_anchor_steer_it(tmp_path):
    generator = add_crypt((12, 12, 1))
    blockout = add_object(
        "Blockout", boxes_mesh("Blockout", ((1.5, 1.5, 0), (13.5, 13.5, 3)), ((19.5, 1.5, 0), (28.5, 10.5, 3)))
    )
    blockout.select_set(True)
    bpy.ops.wfc.add_guide(kind="BLOCKOUT")
    generator.wfc.guides[0].object = blockout
    bpy.ops.wfc.anchor(cell=(4, 2, 0), tile="Wall Timber Doorway!90")
    nodes = exported(tmp_path)
    drawn = {(x, y, 0) for x in range(1, 5) for y in range(1, 5)} | {
        (x, y, 0) for x in range(7, 10) for y in range(1, 4)
    }
    assert drawn < floor_cells(nodes) and len(floor_cells(nodes) - drawn) <= 4
    pinned = [
        node.piece for node in nodes if node.role == "doorway" and np.allclose(middle_of(node), (13.5, 6, 0), atol=0.1)
    ]
    assert pinned == ["Wall Timber Doorway"]
    bpy.ops.wfc.sculpt(cell=(3, 9, 0), mode="ADD")
    assert (3, 9, 0) in floor_cells(exported(tmp_path))


@pytest.mark.skipif(not SHARED.exists(), reason="needs the reference samples")
def test_a_picture_gives_the_plan(addon, tmp_path):
    generator = add_crypt((16, 16, 1))
    path = str(SHARED / "samples/png/Rooms.png")
    bpy.ops.wfc.add_guide(kind="IMAGE", filepath=path)
    white = np.reshape(bpy.data.images.load(path).pixels[:], (16, 16, 4))[..., 0].T > 0.5
    assert floor_cells(exported(tmp_path)) == {(x, y, 0) for x, y in np.argwhere(white).tolist()}
    bpy.ops.wfc.show_regions()
    assert addon("ui.constraints.overlay").shown_for(generator).regions.max() == 0
