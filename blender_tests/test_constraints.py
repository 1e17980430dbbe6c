"""Constraints, regions and routes, as the panel and scripts use them."""

import json
from collections import Counter
from itertools import pairwise

import bpy
import numpy as np
import pytest

from .scenes import add_generator, add_ladder, add_slab, refusal


def placed(generator):
    """The name of the mesh in each cell, for output as objects."""
    bpy.context.view_layer.update()
    size = np.array(generator.wfc.cell_size)
    tiles = (obj for obj in generator.children if obj.type == "MESH")
    return {tuple(np.rint(np.array(obj.location) / size).astype(int).tolist()): obj for obj in tiles}


def cells_of(generator, name):
    return {cell for cell, obj in placed(generator).items() if obj.data.materials[0].name == name}


def beside(cell):
    x, y, z = cell
    return [(x + 1, y, z), (x - 1, y, z), (x, y + 1, z), (x, y - 1, z)]


def count_regions(cells, steps=beside):
    left, count = set(cells), 0
    while left:
        count, found = count + 1, [left.pop()]
        for cell in found:
            more = left.intersection(steps(cell))
            left -= more
            found += more
    return count


def add_constraint(generator, kind, **fields):
    bpy.ops.wfc.add_constraint(kind=kind)
    for name, value in fields.items():
        setattr(generator.wfc.constraints[-1], name, value)
    return generator.wfc.constraints[-1]


@pytest.fixture
def maze():
    add_slab("wall", wfc_symmetry="X"), add_slab("floor", wfc_symmetry="X")
    return add_generator(size=(12, 12, 1), output="OBJECTS")


@pytest.mark.parametrize("size", [(6, 5, 1), (3, 2, 1), (9, 7, 1)])
def test_the_dungeon_is_connected_by_its_floors_and_has_one_entrance_and_one_treasure_room(size):
    bpy.ops.wfc.add_example(kit="DUNGEON")
    generator = bpy.context.view_layer.objects.active
    generator.wfc.size, generator.wfc.output = size, "OBJECTS"
    for generator.wfc.seed in range(2):
        bpy.ops.wfc.generate()
        tiles, doors = placed(generator), {}
        for cell, obj in tiles.items():
            floors = [face for face in obj.data.polygons if "Corridor" in obj.data.materials[face.material_index].name]
            corners = (obj.matrix_world @ obj.data.vertices[n].co for face in floors for n in face.vertices)
            for point in {(round(x, 2), round(y, 2)) for x, y, _ in corners}:
                doors.setdefault(point, set()).add(cell)
        rooms = {cell: set() for cells in doors.values() for cell in cells}
        for cells in doors.values():
            for cell in cells:
                rooms[cell] |= cells
        assert count_regions(rooms, rooms.get) == 1 and len(rooms) > 0.6 * len(tiles)
        paints = Counter(paint.name for obj in tiles.values() for paint in obj.data.materials)
        assert paints["WFC Dungeon Grass"] == paints["WFC Dungeon Velvet"] == 1


def test_a_constraint_takes_the_selection_follows_a_rename_and_can_be_switched_off(maze):
    bpy.data.objects["floor"].select_set(True)
    connected = add_constraint(maze, "CONNECTED")
    bpy.data.objects["floor"].name = "path"
    bpy.ops.wfc.generate()
    assert connected.tiles == "path" and count_regions(cells_of(maze, "floor")) == 1
    connected.enabled = False
    bpy.ops.wfc.generate()
    assert count_regions(cells_of(maze, "floor")) > 1
    bpy.ops.wfc.remove_constraint(index=0)
    assert "no constraint 0" in refusal(bpy.ops.wfc.remove_constraint, index=0)


def test_a_reroll_keeps_the_constraints_and_the_rest_of_the_map(maze):
    add_constraint(maze, "CONNECTED", tiles="floor")
    add_constraint(maze, "COUNT", tiles=" Floor", least="50 %", most="50 %")
    bpy.ops.wfc.generate()
    before = cells_of(maze, "floor")
    for cell, obj in placed(maze).items():
        obj.select_set(cell[0] < 6)
    bpy.ops.wfc.reroll()
    after = cells_of(maze, "floor")
    assert len(after) == 72 and count_regions(after) == 1
    assert after != before and all(x < 6 for x, _, _ in after ^ before)


def test_the_live_view_ends_as_generate_does_and_takes_in_an_anchor(maze, addon):
    add_constraint(maze, "CONNECTED", tiles="floor")
    add_constraint(maze, "COUNT", tiles="floor", least="4", most="4")
    bpy.ops.wfc.generate()
    floors = cells_of(maze, "floor")
    bpy.ops.wfc.step()
    bpy.ops.wfc.auto()
    assert cells_of(maze, "floor") == floors
    bpy.ops.wfc.restart()
    for _ in range(60):
        bpy.ops.wfc.step()
    far = max([(0, 0, 0), (11, 11, 0)], key=lambda corner: np.abs(np.subtract(corner, min(floors))).sum())
    bpy.ops.wfc.anchor(cell=far, tile="floor")
    bpy.ops.wfc.auto()
    floors = cells_of(maze, "floor")
    assert far in floors and len(floors) == 4 and count_regions(floors) == 1


@pytest.mark.parametrize(
    ("kind", "fields", "words"),
    [
        ("CONNECTED", {}, "Constraint 1: It names no tiles"),
        ("CONNECTED", {"tiles": "flor"}, "Connected (flor): There is no tile 'flor'. Did you mean 'floor'?"),
        ("LOOPS", {"tiles": "floor", "cells": "0 0"}, "three whole numbers each"),
        ("COUNT", {"tiles": "floor"}, "needs an amount"),
        ("COUNT", {"tiles": "floor", "least": "145"}, "Count (floor: at least 145) cannot hold"),
        ("SYMMETRY", {"mirror_x": False}, "needs a Mirror or a Turn"),
        ("SYMMETRY", {"turn": "60"}, "multiples of 90"),
    ],
)
def test_a_bad_constraint_is_named_and_the_old_result_stays(maze, kind, fields, words):
    bpy.ops.wfc.generate()
    before = cells_of(maze, "floor")
    add_constraint(maze, kind, **fields)
    assert words in refusal(bpy.ops.wfc.generate)
    assert cells_of(maze, "floor") == before


def test_every_kind_goes_through_a_tile_set_file_unchanged(maze, tmp_path):
    entries = [
        {"type": "connected", "tiles": "floor", "stairs": "wall", "between": "wall", "cells": [[0, 0, 0], [3, 4, 0]]},
        {"type": "no_loops", "sockets": "air"},
        {"type": "loops", "tiles": "floor"},
        {"type": "supported", "tiles": "wall"},
        {"type": "count", "tiles": "wall", "least": 2, "most": "12.5%"},
        {"type": "count", "tiles": "wall", "exactly": 3},
        {"type": "separation", "tiles": "wall", "distance": 4, "others": "floor"},
        {"type": "longest_run", "tiles": "wall", "most": 5, "along": "xz"},
        {"type": "symmetry", "mirror": "y", "turn": 90},
        {"type": "height_range", "tiles": "wall", "lowest": 1},
        {"type": "height_range", "tiles": "wall", "highest": 0},
    ]
    path = tmp_path / "kit.json"
    path.write_text(json.dumps({"tiles": {"wall": {}, "floor": {}}, "constraints": entries}))
    bpy.ops.wfc.import_tile_set(filepath=str(path))
    bpy.ops.wfc.export_tile_set(filepath=str(tmp_path / "again.json"))
    assert json.loads((tmp_path / "again.json").read_text())["constraints"] == entries


def test_regions_and_a_route_on_a_result_without_constraints(addon):
    add_ladder()
    generator = add_generator(size=(14, 14, 1), output="OBJECTS")
    assert "no result yet" in refusal(bpy.ops.wfc.show_regions)
    bpy.ops.wfc.generate()
    shown = addon("ui.constraints.overlay").shown_for(generator)
    bpy.ops.wfc.show_regions()
    assert (shown.regions == 0).all()
    generator.wfc.paths.tiles = "grass, forest"
    bpy.ops.wfc.show_regions()
    land = cells_of(generator, "grass") | cells_of(generator, "forest")
    assert shown.regions.max() + 1 == count_regions(land) > 1
    (start, *_, goal), island = (list(map(tuple, np.argwhere(shown.regions == n).tolist())) for n in (0, 1))
    assert "different regions" in refusal(bpy.ops.wfc.show_route, start=start, goal=island[0])
    assert "not walked on" in refusal(bpy.ops.wfc.show_route, goal=min(cells_of(generator, "sand")))
    assert "has no cell" in refusal(bpy.ops.wfc.show_route, goal=(14, 0, 0))
    generator.location = (5, 0, 0)
    bpy.ops.wfc.show_route(goal=goal)
    bpy.ops.wfc.route_to_curve()
    bpy.ops.wfc.clear()
    curve = bpy.data.objects["WFC Route"]
    points = [curve.matrix_world @ point.co.xyz for point in curve.data.splines[0].points]
    route = [(round((x - 5) / 2), round(y / 2), 0) for x, y, _ in points]
    assert (route[0], route[-1]) == (start, goal) and set(route) <= land
    assert all(after in beside(cell) for cell, after in pairwise(route))


def test_a_count_within_a_volume_a_well_near_each_house_and_the_counts(tmp_path):
    for name, weight in (("Lawn", 10), ("House", 1), ("Well", 0)):
        add_slab(name, wfc_weight=weight)
    generator = add_generator(size=(12, 12, 1), output="OBJECTS")
    bpy.ops.object.empty_add(type="CUBE", radius=4, location=(3, 3, 0))
    add_constraint(generator, "COUNT", tiles="House", least="50%", volume=bpy.context.object)
    add_constraint(generator, "COUNT", tiles="House", most="0", box="8 0 0, 11 11 0")
    add_constraint(generator, "PROXIMITY", tiles="House", other_tiles="Well", distance=3)
    bpy.ops.wfc.generate(generator=generator.name)
    houses, wells = cells_of(generator, "House"), cells_of(generator, "Well")
    assert sum(max(cell) < 4 for cell in houses) >= 8 and max(houses)[0] < 8
    assert all(any(abs(x - a) + abs(y - b) <= 3 for a, b, _ in wells) for x, y, _ in houses)
    assert bpy.ops.wfc.count_tiles(generator=generator.name) == {"FINISHED"}
    bpy.ops.wfc.export_tile_set(filepath=str(tmp_path / "set.json"))
    bpy.ops.wfc.import_tile_set(filepath=str(tmp_path / "set.json"))
    assert [(each.kind, each.box) for each in generator.wfc.constraints] == [
        ("COUNT", "8 0 0, 11 11 0"),
        ("PROXIMITY", ""),
    ]


def test_the_best_seed_becomes_the_result():
    for name in ("Lawn", "House"):
        add_slab(name, wfc_weight=1)
    generator, houses = add_generator(size=(5, 5, 1), output="OBJECTS"), {}
    for generator.wfc.seed in reversed(range(6)):
        bpy.ops.wfc.generate()
        houses[generator.wfc.seed] = len(cells_of(generator, "House"))
    best = generator.wfc.best
    best.measure, best.tiles, best.seeds = "MOST", "House", 6
    bpy.ops.wfc.best_seed()
    assert (
        houses[generator.wfc.seed] == len(cells_of(generator, "House")) == max(houses.values()) > min(houses.values())
    )
