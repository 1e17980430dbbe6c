"""The bundled kits as plain data: their tags must tell the truth about their models."""

import sys
from collections import Counter
from functools import cache
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

from wfc_engine import Grid, TileSet, borders, check, solve

KITS = ["CASTLE", "PIPES", "LADDER", "HEX_ISLAND"]


@cache
def example(key):
    # Loaded apart from the add-on's own package, which needs Blender.
    spec = ModuleSpec("example_kits", None, is_package=True)
    spec.submodule_search_locations.append(str(Path(__file__).parents[1] / "addon"))
    sys.modules.setdefault(spec.name, module_from_spec(spec))
    return import_module("example_kits.kits.examples").EXAMPLES[key][2]()


def problem(key, mirror=False, size=None):
    pieces, settings = example(key).pieces, example(key).settings
    cell = settings.get("cell", "square").lower()
    kit = TileSet({piece.name: piece.tags for piece in pieces}, settings.get("rotations", 4), mirror, cell)
    grid = Grid(size or settings["size"], cell=cell)
    return kit, grid, borders(kit, grid, example(key).borders)


def vertices(key, tile, rotation):
    """Measured from the middle of the cell."""
    model = next(piece.model for piece in example(key).pieces if piece.name == tile)
    points = np.array(model.vertices if model else []).reshape(-1, 3) - (0, 0, 1)
    points[:, :2] = points[:, :2] @ np.array(rotation.matrix())[:2, :2].T
    return points


def as_set(points):
    return frozenset(map(tuple, np.round(points + 1.234e-6, 4).tolist()))


def tile_counts(kit, grid, demands, seed):
    cells = solve(kit.rules, grid, seed, demands, time_limit=20).cells
    return Counter(kit.poses[variant].tile for variant in cells.ravel())


@pytest.mark.parametrize("mirror", [False, True])
@pytest.mark.parametrize("key", KITS)
def test_check_finds_nothing(key, mirror):
    assert check(*problem(key, mirror)) == []


@pytest.mark.parametrize("key", KITS)
def test_models_are_closed_and_face_outwards(key):
    for piece in example(key).pieces:
        if piece.model:
            edges = Counter(edge for face in piece.model.faces for edge in pairwise([*face, face[0]]))
            assert all(edges[end, start] == count for (start, end), count in edges.items()), piece.name
            assert import_module("example_kits.kits.examples.shapes").volume(piece.model) > 0, piece.name


@pytest.mark.parametrize("key", KITS)
def test_declared_symmetries_are_true(key):
    kit, _, _ = problem(key, mirror=True)
    for piece in (piece for piece in example(key).pieces if piece.name in kit.tags):
        images = {as_set(vertices(key, piece.name, turn)) for turn in kit.rotation.family(piece.name).symmetry}
        assert len(images) == 1, piece.name


@pytest.mark.parametrize("key", KITS)
def test_faces_that_can_meet_have_the_same_vertices(key):
    kit, grid, _ = problem(key, mirror=True)
    shape, poses = kit.cell_shape, kit.poses
    points = [vertices(key, pose.tile, pose.rotation) for pose in poses]
    broken = set()
    for face in shape.axis_faces[: None if grid.shape[2] > 1 else -1]:
        normal = np.array(shape.normal(face))
        broken |= {
            f"{pose.tile} leaves its cell"
            for pose, each in zip(poses, points, strict=True)
            if (abs(each @ normal) > 1 + 1e-6).any()
        }
        near = [as_set(each[each @ normal > 1 - 1e-3] - normal) for each in points]
        far = [as_set(each[each @ normal < 1e-3 - 1] + normal) for each in points]
        fits = kit.rules.across(shape, face)[np.ix_(kit.rules.kind_of, kit.rules.kind_of)]
        for a, b in np.argwhere(fits):
            on_the_outside = face == shape.top and kit.rules.tile(b) in bottom_tiles(key)
            if near[a] != far[b] and not on_the_outside:
                broken.add(f"{poses[a].tile} / {poses[b].tile}")
    assert sorted(broken) == []


def bottom_tiles(key):
    return example(key).borders["-z"].tiles.split(", ")


@pytest.mark.parametrize("mirror", [False, True])
@pytest.mark.parametrize("size", [None, (8, 8, 4), (20, 20, 6), (40, 40, 8)])
def test_every_castle_has_one_keep_and_one_gate(size, mirror):
    castle = problem("CASTLE", mirror, size)
    for seed in range(5):
        counts = tile_counts(*castle, seed)
        assert counts["Keep Core"] == counts["Gate"] == counts["Bridge"] == 1
        assert counts["Corner Tower"] + counts["Corner"] >= 4


@pytest.mark.parametrize("size", [(5, 5, 3), (5, 6, 4), (10, 10, 3)])
def test_a_grid_too_small_for_a_keep_still_gets_walls(size):
    counts = tile_counts(*problem("CASTLE", size=size), seed=0)
    assert counts["Corner Tower"] + counts["Corner"] >= 4
