"""Hexagonal grids, judged by marks on the faces of the placed tiles."""

import itertools
import math
from collections import Counter

import bpy
import numpy as np
import pytest

from .scenes import OUTPUTS, add_generator, add_object, placed_faces, placed_points, point_set, refusal, set_border

pytestmark = pytest.mark.every_blender

CELLS = ["HEX_FLAT", "HEX_POINTY"]
SIDES = ["x_min", "x_max", "y_min", "y_max"]
ROW = math.sqrt(3)
HAND = {"road": 0, "wall>": 0.3, "wall<": -0.3}
KIT = {
    "plain": "air air air air air air",
    "end": "road air air air air air",
    "bend": "road wall> air air air air",
    "straight": "wall> air air wall< air air",
    "fork": "road air wall< air road air",
    "hub": "road wall> wall> road wall< road",
    "stub": "wall< air air air air air",
}
# With every pattern of roads, any map can be finished, and few cells are empty.
ROADS = [" ".join(sides) for sides in itertools.product(["air", "road"], repeat=6)]


def towards(degrees):
    """Clockwise from +Y."""
    return np.array([math.sin(math.radians(degrees)), math.cos(math.radians(degrees)), 0])


def add_hexagon(name, cell, sides, **tags):
    """A floor 2 across its flats, and a small triangle on the cell's boundary for every socket but air."""
    first = 0 if cell == "HEX_FLAT" else 30
    points = [towards(first + 30 - 60 * corner) * 2 / ROW + (0, 0, 0.1) for corner in range(6)]
    marks = [
        towards(first + 60 * side) + HAND[socket] * towards(first + 60 * side + 90) + (0, 0, 1)
        for side, socket in enumerate(sides.split())
        if socket != "air"
    ]
    for tag, height in (("wfc_top", 2), ("wfc_bottom", 0)):
        if tag in tags:
            marks.append(0.5 * towards(10 + int(tags[tag].split("!")[1])) + (0, 0, height))
    points += [mark + 0.01 * towards(-120 * corner) for mark in marks for corner in range(3)]
    mesh = bpy.data.meshes.new(name)
    faces = [range(6), *(range(start, start + 3) for start in range(6, len(points), 3))]
    mesh.from_pydata([point.tolist() for point in points], [], [list(face) for face in faces])
    mesh.materials.append(bpy.data.materials.new(name))
    return add_object(name, mesh, wfc_sides=sides, **tags)


def add_kit(cell, **settings):
    for name, sides in KIT.items():
        add_hexagon(name, cell, sides)
    for sides in ROADS:
        add_hexagon(sides, cell, sides, wfc_weight=0.1)
    generator = add_generator(cell=cell, **{"size": (6, 4, 1), "mirror": True, **settings})
    for side in SIDES:
        set_border(generator, side, socket="air")
    return generator


def floors(generator):
    return [face for face in placed_faces(generator) if len(face.points) == 6]


def loose_marks(generator, period=(1000, 1000, 1000)):
    marks = [face.centre for face in placed_faces(generator) if len(face.points) == 3]
    assert len(marks) > 10
    gaps = np.array(marks)[:, None] - marks
    gaps -= np.rint(gaps / period) * period
    return [mark for mark, near in zip(marks, np.linalg.norm(gaps, axis=2) < 1e-3, strict=True) if near.sum() != 2]


@pytest.mark.parametrize("cell", CELLS)
@pytest.mark.parametrize("output", OUTPUTS)
def test_hexagons_tile_the_plane_and_their_seams_meet(cell, output):
    generator = add_kit(cell, output=output)
    bpy.ops.wfc.generate()
    flat = cell == "HEX_FLAT"
    expected = [(ROW * x, 2 * y + x % 2) if flat else (2 * x + y % 2, ROW * y) for x in range(6) for y in range(4)]
    assert point_set([face.centre[:2].tolist() for face in floors(generator)]) == point_set(expected)
    assert all(face.area_vector[2] == pytest.approx(2 * ROW, abs=1e-4) for face in floors(generator))
    corners = Counter(corner for face in floors(generator) for corner in point_set(face.points.tolist()))
    assert len(corners) == 2 * (6 * 4 + 6 + 4)
    assert not loose_marks(generator)


@pytest.mark.parametrize("cell", CELLS)
@pytest.mark.parametrize(("rotations", "mirror"), [(2, False), (3, True), (6, False)])
def test_smaller_groups(cell, rotations, mirror):
    generator = add_kit(cell, rotations=rotations, mirror=mirror, size=(8, 8, 1))
    bpy.ops.wfc.generate()
    assert not loose_marks(generator)


@pytest.mark.parametrize("cell", CELLS)
@pytest.mark.parametrize("wraps", [(True, False, False), (False, True, False), (True, True, False)])
def test_wrapping(cell, wraps):
    generator = add_kit(cell, periodic=wraps, size=(8, 8, 1))
    bpy.ops.wfc.generate()
    size = (8 * ROW, 16, 2) if cell == "HEX_FLAT" else (16, 8 * ROW, 2)
    assert loose_marks(generator)
    assert not loose_marks(generator, np.where(wraps, size, 1000))


@pytest.mark.parametrize("cell", CELLS)
def test_stacked_layers_line_up(cell):
    generator = add_kit(cell, size=(4, 4, 3))
    add_hexagon("foot", cell, KIT["end"], wfc_top="stair!0")
    add_hexagon("head", cell, KIT["bend"], wfc_bottom="stair!120")
    set_border(generator, "top", socket="air")
    set_border(generator, "bottom", socket="air")
    bpy.ops.wfc.anchor(cell=(1, 2, 0), tile="foot")
    bpy.ops.wfc.generate()
    assert {round(float(face.centre[2]), 3) for face in floors(generator)} == {0.1, 2.1, 4.1}
    assert any(face.material == "foot" for face in floors(generator))
    assert not loose_marks(generator)


@pytest.mark.parametrize("cell", CELLS)
def test_a_border_of_tiles_fills_the_outer_ring(cell):
    generator = add_kit(cell, size=(6, 6, 1))
    add_hexagon("rim", cell, KIT["plain"], wfc_weight=0)
    for side in SIDES:
        set_border(generator, side, tiles="rim")
    bpy.ops.wfc.generate()
    centres = np.array([face.centre for face in floors(generator)])
    neighbours = (np.abs(np.linalg.norm(centres[:, None] - centres, axis=2) - 2) < 1e-3).sum(axis=1)
    assert [face.material == "rim" for face in floors(generator)] == (neighbours < 6).tolist()


@pytest.mark.parametrize("cell", CELLS)
def test_borders_follow_a_fill_shape(cell):
    generator, ball = add_kit(cell, size=(8, 8, 1)), add_object("ball")
    ball.empty_display_type, ball.empty_display_size, ball.location = "SPHERE", 5.5, (7, 7, 1)
    generator.wfc.shape = ball
    bpy.ops.wfc.generate()
    assert 20 < len(floors(generator)) < 35
    assert all(np.linalg.norm(face.centre[:2] - 7) < 5.5 for face in floors(generator))
    assert not loose_marks(generator)


@pytest.mark.parametrize("cell", CELLS)
def test_drawn_turns_treatments_and_anchors(cell):
    generator = add_kit(cell)
    bpy.data.objects["plain"]["wfc_becomes"] = "!60: plain; !x0: plain"
    bpy.data.objects["bend"]["wfc_becomes"] = "!120: drawn"
    del add_hexagon("drawn", cell, "air air road wall> air air")["wfc_sides"]
    bpy.data.objects["hub"]["wfc_treatment"] = "missing"
    bpy.ops.wfc.anchor(cell=(3, 1, 0), tile="bend!120")
    bpy.ops.wfc.generate()
    centre = (3 * ROW, 3) if cell == "HEX_FLAT" else (7, ROW)
    assert [face.material for face in floors(generator) if np.allclose(face.centre[:2], centre, atol=1e-3)] == ["drawn"]
    assert not loose_marks(generator)


def test_what_is_for_squares_is_refused_with_what_to_use():
    generator = add_kit("HEX_FLAT", size=(5, 4, 1), periodic=(True, False, False))
    assert "even" in refusal(bpy.ops.wfc.generate)
    generator.wfc.periodic, generator.wfc.rotations = (False, False, False), 4
    assert "1, 2, 3 or 6" in refusal(bpy.ops.wfc.generate)
    generator.wfc.rotations, bpy.data.objects["plain"]["wfc_symmetry"] = 6, "X"
    assert "!60: plain" in refusal(bpy.ops.wfc.generate)
    assert not len(placed_points(generator))
