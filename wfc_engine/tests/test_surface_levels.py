"""Levels and dressing on meshes of quads."""

import numpy as np
import pytest

from wfc_engine import Grid, QuadGrid
from wfc_engine.grid.atlas import Atlas
from wfc_engine.surfaces.starters import ball, irregular_grid
from wfc_engine.task import Task
from wfc_engine.tiles.piece_tags.roles import ROLES

from . import street_kits, test_blocks, test_houses, test_land
from .test_surfaces import CORNERS_OF_SIDES, steps_from

MESHES = {"ball": ball(3, 1), "irregular": irregular_grid(5, 1)}
every_mesh = pytest.mark.parametrize("name", MESHES)


def sheet(width, depth):
    points = np.argwhere(np.ones((width + 1, depth + 1, 1))).astype(float)
    firsts = [x * (depth + 1) + y for x in range(width) for y in range(depth)]
    return points, np.array([(n, n + depth + 1, n + depth + 2, n + 1) for n in firsts])


def made(level, grid, seed=0):
    task = Task(level.tiles, None, grid, level=level)
    result = task.solver(seed).run()
    return result, task.place(result.cells, level.space, seed)


@every_mesh
def test_in_the_atlas_each_face_lies_once_among_those_that_share_its_edges(name):
    mesh = QuadGrid(*MESHES[name])
    atlas, quads = Atlas(mesh), mesh.quads.tolist()
    assert sorted(atlas.faces[atlas.own].tolist()) == list(range(len(quads))) and not atlas.is_whole
    faces = np.pad(atlas.faces, 1, constant_values=-1)
    for x, y in (np.argwhere(atlas.own) + 1).tolist():
        for (i, j), ends in zip(((0, 1), (1, 0), (0, -1), (-1, 0)), CORNERS_OF_SIDES, strict=True):
            edge = {quads[faces[x, y]][end] for end in ends}
            others = [n for n, quad in enumerate(quads) if edge <= set(quad) and n != faces[x, y]]
            assert [faces[x + i, y + j]] == (others or [-1])


@pytest.mark.parametrize("kind", ["TOWN", "TRACK"])
def test_a_sheet_gets_the_level_of_a_plain_grid(kind):
    level = street_kits.level_of(kind)
    (flat, pieces), (bent, on_the_sheet) = made(level, Grid((14, 12, 1))), made(level, QuadGrid(*sheet(14, 12)))
    ways = np.array([pose.tile.startswith("road") for pose in level.tiles.poses])
    assert ways[flat.cells].any() and (ways[flat.cells].ravel() == ways[bent.cells].ravel()).all()
    assert 0.8 < len(on_the_sheet) / len(pieces) < 1.25


@every_mesh
@pytest.mark.parametrize("seed", range(2))
def test_a_track_is_one_closed_circuit_with_one_start(name, seed):
    level, mesh = street_kits.level_of("TRACK"), QuadGrid(*MESHES[name])
    result, placed = made(level, mesh, seed)
    track = np.array([pose.tile.startswith("road") for pose in level.tiles.poses])[result.cells.ravel()]
    links = {(a, b) for a in np.flatnonzero(track).tolist() for b in mesh.beyond[a].tolist() if b >= 0 and track[b]}
    assert len(steps_from(int(track.argmax()), links)) == track.sum() > 20
    assert np.bincount([a for a, _ in links])[track[: max(links)[0] + 1]].min() >= 2
    assert not result.unmet["the circuit"].any()
    assert ["Start" in placed.names[piece] for piece in placed.piece].count(True) == 1


@every_mesh
def test_houses_stand_apart_and_beside_lanes(name):
    level, mesh = test_houses.village().level, QuadGrid(*MESHES[name], layers=3)
    result, placed = made(level, mesh)
    tiles = np.array([pose.tile for pose in level.tiles.poses])[result.cells[:, 0, 0]]
    doors = np.flatnonzero(tiles == "door")
    assert len(doors) > 3 and (np.append(tiles, "")[mesh.beyond[doors]] == "road").any(axis=1).all()
    built = np.isin(tiles, ("house", "door"))
    links = {(a, b) for a in np.flatnonzero(built).tolist() for b in mesh.beyond[a].tolist() if b >= 0 and built[b]}
    assert sum(len(steps_from(door, links)) for door in doors.tolist()) == built.sum()
    assert built[placed.cell[placed.role == ROLES.index("wall"), 0]].all()


@every_mesh
@pytest.mark.parametrize("seed", range(2))
def test_a_landscape_gets_all_that_it_planned_and_ground_on_every_face(name, seed):
    level, mesh = test_land.level_of("seasons"), QuadGrid(*MESHES[name])
    result, placed = made(level, mesh, seed)
    assert not any(cells.any() for cells in result.unmet.values())
    assert set(placed.cell[placed.role == 0, 0].tolist()) == set(range(mesh.shape[0]))
    assert {"road", "river"} <= {level.pieces.tags[piece].piece.get("terrain") for piece in placed.pieces_used()}


@every_mesh
@pytest.mark.parametrize("seed", range(3))
def test_a_town_has_one_net_of_streets_round_blocks_of_buildings(name, seed):
    level, mesh = street_kits.level_of("TOWN"), QuadGrid(*MESHES[name])
    result = made(level, mesh, seed)[0]
    ways = level._kit.ways[result.cells.ravel()]
    links = {
        (a, b) for a, row in enumerate(mesh.beyond.tolist()) for n, b in enumerate(row) if ways[a] >> n & 1 and a < b
    }
    assert len(steps_from(int(ways.argmax()), links)) == np.count_nonzero(ways) < len(links) - 2
    assert 0.15 < np.count_nonzero(ways) / len(ways) < 0.5 and level._kit.building[result.cells].mean() > 0.2


@every_mesh
@pytest.mark.parametrize("kit", ["castle", "facades", "modules"])
def test_a_structure_rises_from_part_of_the_mesh(name, kit):
    level, mesh = test_blocks.level_of(kit), QuadGrid(*MESHES[name], layers=5)
    result, placed = made(level, mesh)
    tops = np.zeros(mesh.shape[0], int)
    np.maximum.at(tops, placed.cell[:, 0], placed.cell[:, 2])
    assert not result.unmet["the level's shape"].any()
    assert len(set(tops.tolist())) > 2 and (tops == 0).mean() > 0.1
