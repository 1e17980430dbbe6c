"""Villages from a small, awkward kit. The checks look at the placed triangles, and know nothing of the plan's rules."""

from functools import cache

import numpy as np
import pytest

from wfc_engine import Grid, InputError, Kept, anchor
from wfc_engine.detect.detection import Request
from wfc_engine.detect.levels import detect_level
from wfc_engine.detect.measure.pieces import Piece
from wfc_engine.geometry.surface import Surface
from wfc_engine.grid.cell_space import CellSpace
from wfc_engine.guides.mass import Mass
from wfc_engine.levels.houses.level import Houses, HousesOptions
from wfc_engine.pieces.piece_set import PieceSet
from wfc_engine.task import Task

from .box_kits import PALETTE, box, joined, moved

WIDTH, HEIGHT, RISE = 2.0, 2.5, 1.2


def wall(hole=None):
    """Centred on a cell's edge, with its origin at one end."""
    if hole is None:
        return box((0, WIDTH), (-0.1, 0.1), (0, HEIGHT))
    (left, right), (low, high) = hole
    spans = [((0, left), (0, HEIGHT)), ((right, WIDTH), (0, HEIGHT)), ((left, right), (high, HEIGHT))]
    return joined(*(box(xs, (-0.1, 0.1), zs) for xs, zs in [*spans, *[((left, right), (0, low))] * (low > 0)]))


def roof(heights, centre, closed):
    """Four triangles about the middle, over corners that run anticlockwise from the origin."""
    corners = np.column_stack([[0, WIDTH, WIDTH, 0], [0, 0, WIDTH, WIDTH], np.multiply(heights, RISE)])
    edges = list(zip(corners, np.roll(corners, -1, axis=0), strict=True))
    triangles = [[a, b, (WIDTH / 2, WIDTH / 2, centre * RISE)] for a, b in edges]
    for a, b in edges if closed else ():
        triangles += [[a * (1, 1, 0), b * (1, 1, 0), b], [a * (1, 1, 0), b, a]]
    return Surface(np.array(triangles), np.ones(len(triangles), int))


def pieces(closed):
    """It has no ridge, no post and no ground. Its windows are holes, and its roofs face every way."""
    found = {
        "SM_Wall_A": wall(),
        "SM_Wall_B": moved(wall(((0.6, 1.4), (1, 1.8))), degrees=90),
        "SM_Wall_Door": joined(wall(((0.5, 1.5), (0, 2))), box((0.5, 1.5), (-0.03, 0.03), (0, 2))),
        "SM_Roof_01": moved(roof([0, 1, 1, 0], 0.5, closed), degrees=180),
        "SM_Roof_02": roof([0, 0, 0, 1], 0.5, closed),
        "SM_Roof_03": moved(roof([1, 0, 1, 1], 0.5, closed), degrees=90),
        "SM_Wall_Half_Arch": joined(box((0, 0.3), (-0.1, 0.1), (0, HEIGHT)), box((0, 2), (-0.1, 0.1), (2.2, HEIGHT))),
    }
    return {name: each for name, each in found.items() if not (closed and name in ("SM_Roof_02", "SM_Roof_03"))}


@cache
def detected(closed):
    return detect_level(Request([Piece(name, each) for name, each in pieces(closed).items()], PALETTE))


def village(closed=False, size=(14, 14, 3), without=(), mass=None, **options):
    found = detected(closed)
    tags = {name: each for name, each in found.tags.items() if name not in without}
    space = CellSpace((1, 1, 1), "square", found.cell.size, found.cell.origin)
    level = Houses(PieceSet(tags, space, surfaces=pieces(closed), palette=PALETTE), HousesOptions(**options))
    return Task(level.tiles, None, Grid(size), level=level, mass=mass)


def triangles(task, cells, seed=0):
    placed, pane = task.place(cells, task.level.space, seed), box((-0.5, 0.5), (-0.5, 0.5), (0, 1))
    shapes = (task.level.pieces.surfaces.get(placed.names[piece], pane).triangles for piece in placed.piece)
    return np.concatenate([each @ at[:3, :3].T + at[:3, 3] for each, at in zip(shapes, placed.matrix, strict=True)])


def escapes(mesh, start, directions):
    """How many of the rays meet no triangle."""
    mesh = mesh[np.abs(mesh.mean(axis=1) - start)[:, :2].max(axis=1) < 7 * WIDTH]
    first, second, to_start = mesh[:, 1] - mesh[:, 0], mesh[:, 2] - mesh[:, 0], start - mesh[:, 0]
    normal, arm = np.cross(first, second), np.cross(to_start, first)
    with np.errstate(divide="ignore", invalid="ignore"):
        scale = -1 / (directions @ normal.T)
        u, v = directions @ np.cross(second, to_start).T * scale, directions @ arm.T * scale
        hits = (u >= -1e-6) & (v >= -1e-6) & (u + v <= 1 + 1e-6) & ((second * arm).sum(axis=1) * scale > 0)
    return int((~hits.any(axis=1)).sum())


def leaks(task, cells):
    """From the top storey of every column, rays go up and out at every slant."""
    indoors, mesh, rng = (
        task.tiles.select("house, door")[cells].sum(axis=2),
        triangles(task, cells),
        np.random.default_rng(0),
    )
    assert indoors.any()
    directions = rng.normal(size=(24, 3))
    directions[:, 2] = np.abs(directions[:, 2])
    starts = [(x * WIDTH + 0.13, y * WIDTH - 0.21, (indoors[x, y] - 0.4) * HEIGHT) for x, y in np.argwhere(indoors)]
    return sum(escapes(mesh, np.array(start), directions) for start in starts)


def test_detect_tells_the_parts_by_their_shapes():
    found = detected(False)
    assert (found.level, found.cell.size) == ("HOUSES", (WIDTH, WIDTH, HEIGHT))
    assert {name[3:]: tags.get("wfc_roof", tags["wfc_role"]) for name, tags in found.tags.items()} == {
        **{"Wall_A": "wall", "Wall_B": "window", "Wall_Door": "doorway"},
        **{"Roof_01": "slope", "Roof_02": "hip", "Roof_03": "valley"},
    }
    assert list(found.aside) == ["SM_Wall_Half_Arch"]


@pytest.mark.parametrize("closed", [False, True], ids=["hips", "gables"])
@pytest.mark.parametrize("seed", range(2))
def test_no_rain_gets_into_a_village(closed, seed):
    task = village(closed)
    assert leaks(task, task.solver(seed).run().cells) == 0


@pytest.mark.parametrize("closed", [False, True], ids=["hips", "gables"])
@pytest.mark.parametrize("seed", range(3))
def test_any_blockout_is_built_and_roofed(closed, seed):
    rng, heights = np.random.default_rng(seed), np.zeros((11, 11), int)
    for (x, y), (width, depth) in zip(rng.integers(1, 6, (4, 2)), rng.integers(1, 6, (4, 2)), strict=True):
        heights[x : x + width, y : y + depth] = rng.integers(1, 3)
    filled = np.arange(3) < heights[..., None]
    task = village(closed, filled.shape, mass=Mass.of_cells(filled))
    cells = task.solver(seed).run().cells
    assert (task.tiles.select("house, door")[cells] == filled).all()
    assert leaks(task, cells) == 0


def test_a_kit_with_no_roof_says_so_and_lets_rain_in():
    task = village(without=["SM_Roof_01", "SM_Roof_02", "SM_Roof_03"])
    assert "no roof" in task.check()[0].text
    assert leaks(task, task.solver(0).run().cells) > 0
    with pytest.raises(InputError, match="need a wall"):
        village(without=["SM_Wall_A"])


@pytest.mark.parametrize("seed", range(3))
def test_every_house_has_a_door_on_the_one_road_net(seed):
    task = village(size=(26, 20, 3))
    ground = task.solver(seed).run().cells[:, :, 0]

    def reached(start, flags):
        found = [start]
        for x, y in found:
            near = [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]
            found += [(i, j) for i, j in near if 0 <= i < 26 and 0 <= j < 20 and flags[i, j] and (i, j) not in found]
        return set(found)

    paved, built = task.tiles.select("road, square")[ground], task.tiles.select("house, door")[ground]
    roads, served = reached(tuple(np.argwhere(paved)[0]), paved), set()
    for x, y in np.argwhere(task.tiles.select("door")[ground]):
        dx, dy = {0: (0, 1), 90: (1, 0), 180: (0, -1), 270: (-1, 0)}[task.tiles.poses[ground[x, y]].rotation.degrees]
        assert (x + dx, y + dy) in roads
        served |= reached((x, y), built)
    assert len(roads) == paved.sum()
    assert len(served) == built.sum() > 40


def test_the_slider_an_anchor_and_a_reroll_steer_it():
    task = village(size=(20, 20, 3))
    cells, indoors = task.solver(0).run().cells, task.tiles.select("house, door")
    assert indoors[village(size=(20, 20, 3), houses=0.2).solver(0).run().cells].sum() < 0.6 * indoors[cells].sum()
    pinned = task.solver(0, [anchor(task.tiles, (1, 18, 1), "house")]).run().cells
    assert indoors[pinned[1, 18, :2]].all()
    kept = cells.copy()
    kept[:9] = -1
    again = task.solver(5, [Kept("the rest", kept)]).run().cells
    assert (again[9:] == cells[9:]).all()
    assert (again[:9] != cells[:9]).any() and indoors[again[:9]].any()


def test_a_mill_stands_clear_and_outside_stairs_lead_to_a_shut_door():
    extras = {
        "Windmill": box((-3, 3), (-0.2, 0.2), (0, 6)),
        "Water_Wheel": box((-1.9, 1.9), (-0.4, 0.4), (0, 3.8)),
        "Stairs": joined(*(box((0, 0.9), (n / 2, WIDTH), (0, (n + 1) * HEIGHT / 4)) for n in range(4))),
        "Floor": box((0, WIDTH), (0, WIDTH), (0, 0.1)),
    }
    surfaces = pieces(False) | extras
    found = detect_level(Request([Piece(name, each) for name, each in surfaces.items()], PALETTE))
    space = CellSpace((1, 1, 1), "square", found.cell.size, found.cell.origin)
    level, outside = Houses(PieceSet(found.tags, space, surfaces=surfaces, palette=PALETTE)), set()
    for seed in range(3):
        task = Task(level.tiles, None, Grid((18, 18, 3)), level=level)
        cells = task.solver(seed).run().cells
        placed, indoors = task.place(cells, space, seed), task.tiles.select("house, door")[cells]
        names = np.array(placed.names)[placed.piece]
        middles = {name: placed.matrix[names == name] @ (*surfaces[name].box.mean(axis=0), 1) for name in extras}
        (hub,) = middles["Windmill"]
        assert hub[2] - 3 > HEIGHT
        assert (np.linalg.norm(np.argwhere(indoors[..., 1]) * WIDTH - hub[:2], axis=1) < 2 * WIDTH).sum() == 4
        for name in ("Water_Wheel", "Stairs"):
            outside |= {name for x, y in np.rint(middles[name][:, :2] / WIDTH).astype(int) if not indoors[x, y, 0]}
        assert not leaks(task, cells)
    assert outside == {"Water_Wheel", "Stairs"}
