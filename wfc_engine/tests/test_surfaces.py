"""A mesh of quads as the grid. Seams are judged from the points that two faces share, and from the tags."""

from collections import defaultdict

import numpy as np
import pytest

from wfc_engine import (
    Border,
    Connected,
    Count,
    Guide,
    InputError,
    Loops,
    NoLoops,
    QuadGrid,
    RouteLength,
    Rules,
    Separation,
    Solver,
    Supported,
    Symmetry,
    TileSet,
    Unsatisfiable,
    anchor,
    borders,
    check,
    solve,
)
from wfc_engine.grid.surface_space import SurfaceSpace
from wfc_engine.guides.blockout import solid_inside
from wfc_engine.guides.curves import curve_guide
from wfc_engine.guides.mass import Mass
from wfc_engine.guides.wish import Palette
from wfc_engine.surfaces.starters import ball, irregular_grid, strip

from .rule_tables import ladder
from .test_sketches import box

ROADS = {
    "lawn": {"wfc_sides": "grass grass grass grass", "wfc_symmetry": "X", "wfc_weight": 4},
    "road": {"wfc_sides": "road grass road grass", "wfc_symmetry": "I"},
    "bend": {"wfc_sides": "road road grass grass"},
    "fork": {"wfc_sides": "grass road road road"},
    "end": {"wfc_sides": "road grass grass grass", "wfc_weight": 0.1},
}
MESHES = {"ball": ball(2, 1), "irregular": irregular_grid(3, 1), "strip": strip(np.array([[0, 0, 0], [9, 4, 1]]), 3)}
CORNERS_OF_SIDES = ((2, 3), (1, 2), (0, 1), (3, 0))


def edges_of(kit, grid, cells):
    """For each edge of the mesh: the faces that have it, each with the socket that its tile shows there."""
    found = defaultdict(list)
    for face, quad in enumerate(grid.quads.tolist()):
        pose = kit.poses[cells[face, 0, 0]]
        drawn = ROADS[pose.tile]["wfc_sides"].split()
        for side, ends in enumerate(CORNERS_OF_SIDES):
            found[frozenset(quad[end] for end in ends)].append((face, drawn[(side - pose.rotation.degrees // 90) % 4]))
    return list(found.values())


def fit(edges):
    return all(len({socket for _, socket in edge}) == 1 for edge in edges)


@pytest.mark.parametrize("order", ["auto", "sweep", "entropy"])
@pytest.mark.parametrize("name", MESHES)
def test_sockets_match_at_every_edge_and_borders_hold_along_open_ones(name, order):
    kit, grid = TileSet(ROADS), QuadGrid(*MESHES[name])
    sides = borders(kit, grid, dict.fromkeys(("-x", "+x", "-y", "+y"), Border(socket="grass")))
    edges = edges_of(kit, grid, solve(kit.rules, grid, 1, sides, order=order).cells)
    assert fit(edges) and sum(edge[0][1] == "road" for edge in edges) > 3
    assert {edge[0][1] for edge in edges if len(edge) == 1} == (set() if name == "ball" else {"grass"})
    assert [set(quad) for quad in grid.quads.tolist()] == [set(quad) for quad in MESHES[name][1].tolist()]


def test_the_starters_have_three_to_six_faces_at_a_corner_and_faces_of_about_one_size():
    for name in ("ball", "irregular"):
        points, quads = MESHES[name]
        assert {3, 4, 5} <= set(np.bincount(quads.ravel()).tolist())
        sides = np.linalg.norm(points[quads] - points[np.roll(quads, 1, axis=1)], axis=2)
        assert 0.5 < sides.min() < sides.max() < 1.6


def test_constraints_hold_across_twisted_sides():
    kit, grid = TileSet(ROADS), QuadGrid(*MESHES["ball"])
    promises = [Connected("road, bend, fork, end", sockets="road"), Count("fork", least=20), Separation("end", 3)]
    cells = solve(kit.rules, grid, 2, constraints=promises, time_limit=60).cells
    edges, names = edges_of(kit, grid, cells), [kit.poses[each].tile for each in cells.ravel()]
    beside, linked = defaultdict(set), defaultdict(set)
    for (a, socket), (b, _) in edges:
        for graph in (beside, linked) if socket == "road" else (beside,):
            graph[a].add(b)
            graph[b].add(a)
    reached = [next(iter(linked))]
    for face in reached:
        reached += linked[face] - set(reached)
    assert fit(edges) and len(reached) == len(names) - names.count("lawn") and names.count("fork") >= 20
    for face in (face for face, name in enumerate(names) if name == "end"):
        assert "end" not in {names[far] for near in beside[face] for far in beside[near] - {face} | {near}}


def road_links(kit, grid, cells):
    return [(edge[0][0], edge[1][0]) for edge in edges_of(kit, grid, cells) if len(edge) == 2 and edge[0][1] == "road"]


def steps_from(start, links):
    steps, waiting = {start: 0}, [start]
    for face in waiting:
        for other in (sum(link) - face for link in links if face in link):
            if other not in steps:
                steps[other] = steps[face] + 1
                waiting.append(other)
    return steps


@pytest.mark.parametrize("seed", range(3))
def test_trees_loops_and_long_routes_are_kept(seed):
    kit, grid, paved = TileSet(ROADS), QuadGrid(*MESHES["irregular"]), "road, bend, fork, end"
    ends = [(0, 0, 0), (40, 0, 0)]

    def links(*promises):
        return road_links(kit, grid, solve(kit.rules, grid, seed, constraints=promises, time_limit=60).cells)

    tree = links(NoLoops(paved, sockets="road"), Count("fork", least=8))
    assert len(steps_from(tree[0][0], tree)) == len(tree) + 1 > 10
    ring = links(Loops(paved, sockets="road", cells=ends))
    assert all(40 in steps_from(0, [link for link in ring if link != cut]) for cut in ring) and ring
    assert steps_from(0, links(RouteLength(paved, sockets="road", cells=ends, least=20)))[40] >= 20


def test_nothing_floats():
    kit, grid = TileSet({"air": {"wfc_weight": 4}, "rock": {}}), QuadGrid(*MESHES["ball"], layers=3)
    rock = kit.select("rock")[solve(kit.rules, grid, constraints=[Supported("rock")]).cells[:, 0]]
    held = rock & (np.arange(3) == 0)
    for _ in range(rock.sum()):
        upright = np.pad(held, ((0, 0), (1, 1)))
        held = rock & (held | held[grid.beyond].any(axis=1) | upright[:, 2:] | upright[:, :-2])
    assert rock[:, 2].any() and (held == rock).all()


def test_an_overlay_may_have_no_cells():
    grid = QuadGrid(*MESHES["ball"])
    space = SurfaceSpace(grid.shape, "square", (1, 1, 1), "BOTTOM", grid)
    assert space.within(np.zeros((0, 3), int), np.zeros((4, 3))).shape == (0, 4, 3)


def test_the_missing_tile_is_named():
    kit, grid = TileSet({name: ROADS[name] for name in ("lawn", "road")}), QuadGrid(*MESHES["irregular"])
    sides = borders(kit, grid, dict.fromkeys(("-x", "+x", "-y", "+y"), Border(socket="grass")))
    face = int(np.linalg.norm(grid.centres, axis=1).argmin())
    with pytest.raises(Unsatisfiable, match=r"new tile would mend it: wfc_sides '(grass )*road( grass)*'"):
        solve(kit.rules, grid, candidates=[*sides, anchor(kit, (face, 0, 0), "road")])


def test_tiles_with_no_direction_need_no_turns():
    grid = QuadGrid(*MESHES["ball"])
    rungs = solve(Rules(ladder()), grid).cells.ravel()
    assert np.abs(rungs[grid.beyond] - rungs[:, None]).max() == 1


@pytest.mark.parametrize("name", ["ball", "irregular"])
def test_a_curve_becomes_an_unbroken_road(name):
    kit, grid = TileSet(ROADS), QuadGrid(*MESHES[name])
    space, angles = SurfaceSpace(grid.shape, "square", (1, 1, 1), "BOTTOM", grid), np.linspace(0, 2 * np.pi, 40)
    radius = np.linalg.norm(grid.points[0]) if name == "ball" else 3
    points = radius * np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
    palette = Palette.of(kit, None, grid, [])
    guide = curve_guide("ring", palette, space, np.stack([points[:-1], points[1:]], axis=1), palette.wish("road"))
    links = road_links(kit, grid, solve(kit.rules, grid, 0, [guide]).cells)
    under = [int(np.linalg.norm(grid.centres - point, axis=1).argmin()) for point in points]
    road = steps_from(int(np.flatnonzero(guide.labels >= 0)[0]), links)
    assert np.isin(under, list(road)).mean() > 0.8 and set(np.flatnonzero(guide.labels >= 0).tolist()) <= set(road)


def test_a_blockout_fills_the_cells_inside_it():
    grid = QuadGrid(*MESHES["ball"], layers=2)
    space = SurfaceSpace(grid.shape, "square", (1, 1, 1), "BOTTOM", grid)
    share = Mass(solid_inside(box((-9, -9, 0), (9, 9, 9)), space)).share[:, 0]
    heights = grid.points[grid.quads, 2]
    assert (share[heights.min(axis=1) > 0.2] == 1).all() and not share[heights.max(axis=1) < -0.2].any()


def test_guides_steps_and_layers_work():
    kit, grid = TileSet(ROADS), QuadGrid(*MESHES["ball"], layers=2)
    north = np.broadcast_to((grid.centres[:, 2] > 0)[:, None, None], grid.shape)
    solver = Solver(kit.rules, grid, 0, [Guide("lawns", north - 1, kit.select("lawn")[None])])
    assert solver.step() is not None and (solver.decided() < 0).any()
    cells = solver.run().cells
    assert kit.select("lawn")[cells[north]].all() and fit(edges_of(kit, grid, cells[:, :, 1:]))
    assert isinstance(check(kit, grid), list)


def test_a_big_tile_stands_only_on_a_regular_block():
    kit = TileSet({"hall": {"wfc_span": "2 2 1", "wfc_sides": "a", "wfc_weight": 5}, "yard": {"wfc_sides": "a"}})
    grid = QuadGrid(*MESHES["irregular"])
    cells = solve(kit.rules, grid, 1).cells
    space, covered = SurfaceSpace(grid.shape, "square", (1, 1, 1), "BOTTOM", grid), []
    for face, variant in enumerate(cells.ravel().tolist()):
        if kit.poses[variant].tile == "hall" and not kit.invisible[variant]:
            middle = [*kit.poses[variant].rotation.matrix() @ (0.5, 0.5), 0]
            point = space.bend(np.array([[face, 0, 0]]), np.array([middle])).points[0]
            round_it = np.flatnonzero((grid.quads == np.linalg.norm(grid.points - point, axis=1).argmin()).any(axis=1))
            assert len(round_it) == 4
            covered += round_it.tolist()
    assert len(covered) > 20 and sorted(covered) == np.flatnonzero(kit.select("hall")[cells]).tolist()


def test_a_clash_across_a_twisted_side_is_explained():
    kit, grid = TileSet(ROADS), QuadGrid(*MESHES["ball"])
    face, side = np.argwhere(grid.twists == 1)[0].tolist()
    pins = [anchor(kit, (face, 0, 0), f"end!{90 * side}"), anchor(kit, grid.neighbour((face, 0, 0), side), "lawn")]
    with pytest.raises(Unsatisfiable, match="cannot both hold"):
        solve(kit.rules, grid, candidates=pins)


def test_points_and_normals_agree_from_both_sides_of_every_edge():
    grid = QuadGrid(*MESHES["ball"])
    space, seen = SurfaceSpace(grid.shape, "square", (2, 2, 2), "BOTTOM", grid), defaultdict(list)
    cells = np.column_stack([np.arange(len(grid.quads)), np.zeros((len(grid.quads), 2), int)])
    corners = np.array([(-1, -1, 0.7), (1, -1, 0.7), (1, 1, 0.7), (-1, 1, 0.7)])
    for first, second in CORNERS_OF_SIDES:
        # A slope that rises towards the lower-numbered point, a quarter of the way from that.
        swapped = grid.quads[:, first] > grid.quads[:, second]
        low, high = (corners[np.where(swapped, *pair)] for pair in ((second, first), (first, second)))
        bent = space.bend(cells, 0.75 * low + 0.25 * high)
        normals = bent.normals(high - low + (0, 0, 3), np.arange(len(cells)))
        for quad, point, normal in zip(grid.quads.tolist(), bent.points, normals, strict=True):
            seen[frozenset((quad[first], quad[second]))].append([*point, *normal])
    assert max(np.abs(np.subtract(*pair)).max() for pair in seen.values()) < 1e-4


def test_what_cannot_be_is_named():
    (points, quads), kit = MESHES["irregular"], TileSet(ROADS)
    flipped, flat = quads.copy(), points.copy()
    flipped[7], flat[quads[5]] = quads[7, ::-1], points[quads[5, 0]]
    with pytest.raises(InputError, match=r"flipped against a neighbour: .*\b7\b"):
        QuadGrid(points, flipped)
    with pytest.raises(InputError, match="no area: 5"):
        QuadGrid(flat, quads)
    with pytest.raises(InputError, match="at one edge"):
        QuadGrid(points, [*quads, quads[9]])
    with pytest.raises(InputError, match=r"Symmetry.*cannot be kept on a surface"):
        solve(kit.rules, QuadGrid(points, quads), constraints=[Symmetry(mirror="x")])
    with pytest.raises(InputError, match="turn by quarters"):
        solve(TileSet(ROADS, rotations=1).rules, QuadGrid(points, quads))
