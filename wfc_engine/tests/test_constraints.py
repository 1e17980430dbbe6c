"""Constraints with tile sets, samples and files; and a constrained solve's manners."""

import json
import zlib
from itertools import pairwise

import numpy as np
import pytest

from wfc_engine import (
    AdjacentModel,
    Connected,
    Constraint,
    Count,
    GaveUp,
    Grid,
    HeightRange,
    InputError,
    Kept,
    LongestRun,
    Loops,
    NoLoops,
    OverlappingModel,
    Rules,
    Sample,
    Separation,
    Solver,
    Symmetry,
    TileSet,
    Unsatisfiable,
    anchor,
    check,
    solve,
)
from wfc_engine.cli import main
from wfc_engine.formats.tilesets import read_tile_set
from wfc_engine.problem.rules import Labels

from .promises import Map, least_gap, reached
from .reference import CELLS, ORDERS, Case
from .rule_tables import colours, free, holed, ladder

ROADS = {
    "lawn": {"wfc_symmetry": "X"},
    "end": {"wfc_sides": "road air air air", "wfc_symmetry": "T"},
    "bend": {"wfc_sides": "road road air air", "wfc_symmetry": "L"},
    "straight": {"wfc_sides": "road air road air", "wfc_symmetry": "I"},
    "fork": {"wfc_sides": "road road air road", "wfc_symmetry": "T", "wfc_weight": 0.3},
    "gate": {"wfc_sides": "road air air air", "wfc_weight": 0},
}
BARN = {"barn": {"wfc_span": "2 1 1", "wfc_sides": "air air road air air road", "wfc_weight": 0}}
TWO = Rules(free(2))


def along_roads(kit, shape, **more):
    """A map, the variants with a road, and whether a road crosses a seam. So does a big tile's inside."""
    has_road = [[not face or "road" in map(str, face) for face in faces] for faces in kit.rules.sockets]
    plan = Map(Case(kit.rules.allowed, shape, cell=kit.cell_shape.name, **more))
    faces = (1, 0, 4) if kit.cell_shape.name == "square" else (0, 1, 2, 6)
    return plan, [n for n, each in enumerate(has_road) if any(each)], lambda axis, a, _: has_road[a][faces[axis]]


def where(kit, cells, tile):
    return [tuple(cell) for cell in np.argwhere(kit.select(tile)[cells]).tolist()]


@pytest.mark.parametrize(("kind", "promise"), [(Connected, Map.connected), (NoLoops, Map.tree), (Loops, Map.loops)])
@pytest.mark.parametrize("cell", CELLS)
def test_paths_follow_sockets(kind, promise, cell):
    sides = ["", "0", "01", "02", "03", "024", "013"]
    hexagons = {f"t{on}": {"wfc_sides": " ".join("road" if n in on else "air" for n in "012345")} for on in sides}
    kit = TileSet(ROADS) if cell == "square" else TileSet(hexagons, 6, False, cell)
    plan, roads, opens = along_roads(kit, (10, 10, 1), periodic=(True, False, False), mask=holed((10, 10, 1), 0.05))
    for seed in range(2):
        cells = solve(kit.rules, plan.case.grid, seed, constraints=[kind(sockets=" Road")], time_limit=20).cells
        assert plan.case.is_answer(cells) and np.isin(cells, roads).mean() > 0.4
        assert promise(plan, cells[plan.case.inside].tolist(), roads, opens=opens)


@pytest.mark.parametrize("floor", [0.2, 0.5])
def test_connected_joins_regions_and_erases_none(floor):
    case = Case(free(2), (40, 40, 1), weights=np.array([1 - floor, floor]))
    before, after = (case.solver(constraints=each).run().cells for each in ([], [Connected([1])]))
    assert Map(case).connected(after.ravel().tolist(), [1])
    assert (after >= before).all() and after.mean() < floor + 0.2


@pytest.mark.parametrize("order", ORDERS)
def test_four_constraints_at_once_with_turned_tiles_and_one_of_weight_0(order):
    kit = TileSet(ROADS, 4, True)
    plan, roads, opens = along_roads(kit, (16, 13, 1))
    wanted = [Connected(sockets="road"), Count("gate", exactly=4), Separation("gate", 6), Symmetry(mirror="x")]
    cells = solve(kit.rules, plan.case.grid, 1, constraints=wanted, order=order, time_limit=20).cells
    assert plan.case.is_answer(cells) and plan.connected(cells.ravel().tolist(), roads, opens=opens)
    assert len(gates := where(kit, cells, "gate")) == 4 and least_gap(gates) >= 6
    sockets = np.array([[str(*face) for face in faces[:4]] for faces in kit.rules.sockets])
    assert (sockets[cells] == sockets[cells[::-1]][..., [0, 3, 2, 1]]).all()
    assert sorted(gates) == sorted((15 - x, y, z) for x, y, z in gates)


def test_variants_that_follow_the_same_rules_are_told_apart():
    case = Case(free(90), (12, 12, 1))
    cells = case.solver(constraints=[Connected(range(40)), Count([7], exactly=9)]).run().cells
    assert Map(case).connected(cells.ravel().tolist(), range(40)) and (cells == 7).sum() == 9
    assert len(np.unique(cells)) > 50


@pytest.mark.parametrize("weight", [0, 9])
def test_counted_tiles_spread_evenly_even_in_a_sweep(weight):
    rules, wanted = Rules(free(2), [1, weight]), [Count([1], exactly="10%")]
    cells = solve(rules, Grid((60, 60, 1)), constraints=wanted, order="sweep").cells
    in_ninths = cells.reshape(3, 20, 3, 20).sum(axis=(1, 3))
    assert cells.sum() == 360 and in_ninths.min() > 20 and in_ninths.max() < 60


def test_a_big_tile_counts_once_is_walked_through_and_is_mirrored():
    kit = TileSet(ROADS | BARN, 4, True)
    plan, roads, opens = along_roads(kit, (12, 12, 1))
    wanted = [NoLoops(sockets="road"), Count("barn", exactly=3), Separation("barn", 3)]
    cells = solve(kit.rules, plan.case.grid, constraints=wanted, time_limit=20).cells
    assert len(where(kit, cells, "barn")) == 6 and plan.tree(cells.ravel().tolist(), roads, opens)
    for symmetry, image in ((Symmetry(mirror="y"), np.fliplr), (Symmetry(turn=90), np.rot90)):
        cells = solve(kit.rules, plan.case.grid, constraints=[symmetry, Count("barn", exactly=4)], time_limit=20).cells
        barns = kit.select("barn")[cells]
        assert plan.case.is_answer(cells) and barns.sum() == 8 and (barns == image(barns)).all()


@pytest.mark.parametrize("cell", CELLS[1:])
@pytest.mark.parametrize(("mirror", "turn"), [("x", 0), ("y", 0), ("", 180), ("", 120), ("xy", 60)])
def test_symmetry_on_a_hexagon_of_hexagons(cell, mirror, turn):
    box, every = Grid((9, 9, 1), cell=cell), np.indices((9, 9, 1)).reshape(3, -1).T
    points = (box.positions(every, (1, 1, 1)) - box.positions([(4, 4, 0)], (1, 1, 1)))[:, :2] @ (1, 1j)
    inside = abs(points) < 4.01
    case = Case(ladder(4, axes=4), (9, 9, 1), cell=cell, mask=inside.reshape(9, 9, 1))
    cells = case.solver(constraints=[Symmetry(mirror=mirror, turn=turn)]).run().cells
    points, held = points[inside], cells.ravel()[inside]
    images = [points * np.exp(1j * np.radians(turn))] + [{"x": -1, "y": 1}[axis] * points.conj() for axis in mirror]
    assert case.is_answer(cells) and len(set(held)) > 1
    assert all((held[abs(image[:, None] - points).argmin(axis=1)] == held).all() for image in images)


def test_symmetry_holds_through_backtracking_and_repair():
    case = Case(colours(3), (25, 25, 1))
    result = case.solver("sweep", constraints=[Symmetry(turn=90)], time_limit=20).run()
    assert case.is_answer(result.cells) and (result.cells == np.rot90(result.cells)).all()
    assert result.backtracks and result.repairs


@pytest.mark.parametrize("periodic", [False, True])
@pytest.mark.parametrize("learn", [AdjacentModel, lambda sample: OverlappingModel(sample, 2)])
def test_with_samples_constraints_speak_of_the_output(learn, periodic):
    rows = ["........", ".##..#..", ".##..##.", "......#.", "..###.#.", "..#.###.", "..#.....", "........"]
    model = learn(Sample(np.array([[int(mark == "#") for mark in row] for row in rows])[:, :, None], ["rock", "floor"]))
    case, floor = Case(free(2), (13, 12, 1), (periodic, periodic, False)), model.tiles.variants.index("floor")
    wanted = [Connected("floor"), Count("floor", exactly=60), Symmetry(mirror="x")]
    cells = model.solve(case.grid, 1, constraints=wanted, time_limit=20).cells
    assert Map(case).connected(cells.ravel().tolist(), [floor]) and (cells == floor).sum() == 60
    assert (cells == cells[::-1]).all()


def test_a_reroll_links_the_parts_that_are_kept():
    case = Case(free(2), (15, 15, 1), weights=np.array([3.0, 1]))
    kept = case.solver(constraints=[Connected([1])]).run().cells
    kept[5:10] = -1
    cells = solve(case.rules, case.grid, 5, [Kept("the rest", kept)], [Connected([1])]).cells
    assert Map(case).connected(cells.ravel().tolist(), [1]) and (cells == kept)[kept >= 0].all()


@pytest.mark.parametrize("order", ORDERS)
def test_stepping_and_pausing_give_the_result_of_solve(order):
    arguments = (Rules(ladder(4)), Grid((9, 9, 1)), 3, None, [Connected([2, 3]), Symmetry(mirror="y")], order)
    cells, stepped, mixed = solve(*arguments).cells, Solver(*arguments), Solver(*arguments)
    while step := stepped.step():
        shown = stepped.decided()
        assert cells[step.cell] == step.variant and (shown == cells)[shown >= 0].all()
    for _ in range(30):
        mixed.advance(0)
        mixed.decided()
    mixed.step()
    assert stepped.steps > 20 and (stepped.result.cells == cells).all() and (mixed.run().cells == cells).all()


def test_a_seed_gives_the_same_result_everywhere():
    kit = TileSet(ROADS, 4, True)
    lists = [
        [NoLoops(sockets="road"), Count("gate", exactly=3), Separation("gate", 5)],
        [Loops(sockets="road"), LongestRun("lawn", 2), Symmetry(turn=180)],
    ]
    grids = [solve(kit.rules, Grid((16, 16, 1)), 7, constraints=each).cells for each in lists]
    assert zlib.crc32(np.array(grids, dtype="<i4").tobytes()) == 1036109827


def test_a_long_solve_pauses_often_and_giving_up_names_the_constraint():
    solver, pauses = Solver(TWO, Grid((60, 60, 1)), constraints=[Connected([1])]), 0
    while solver.advance(0) is None:
        pauses += 1
    assert pauses > solver.result.repairs > 100
    hopeless = [Count([1], least=60), Separation([1], 3)]
    solver = Solver(TWO, Grid((14, 14, 1)), constraints=hopeless, time_limit=600)
    for _ in range(3000):
        solver.advance(0)
    solver._spent = 600
    with pytest.raises(GaveUp, match=r"Loosen .*Count \(variant 1: at least 60\)"):
        solver.run()


def test_the_explanation_names_just_what_clashes():
    kit, grid = TileSet(ROADS), Grid((5, 1, 1))
    anchors = [anchor(kit, (x, 0, 0), tile) for x, tile in ((0, "bend"), (1, "end, lawn"), (2, "lawn"), (4, "fork"))]
    wanted = [LongestRun("lawn", 3), Connected(sockets="road"), HeightRange("gate", highest=0)]
    with pytest.raises(Unsatisfiable, match="No path can link") as caught:
        solve(kit.rules, grid, 0, anchors, wanted)
    assert caught.value.clash[0] == "Connected (by road)" and len(caught.value.clash) == 4
    assert check(kit, grid, anchors, wanted)[0].text == caught.value.summary


@pytest.mark.parametrize(
    ("wanted", "reason"),
    [
        ([Count([1], least=901)], "room for no more than 900"),
        ([Count([1], least="60%"), Count([0], least="41%")], "do not add up"),
        ([Count([1], least=5), Count([1], most=4)], "do not add up"),
        ([Count([1], exactly=3), Symmetry(mirror="x")], "2 at a time"),
        ([Connected([1], cells=[(3, 3, 0)]), HeightRange([1], lowest=1)], "No tile is left for cell"),
    ],
)
def test_plain_clashes_on_a_large_grid_are_proved(wanted, reason):
    with pytest.raises(Unsatisfiable, match=reason) as caught:
        solve(TWO, Grid((30, 30, 1)), constraints=wanted, time_limit=20)
    assert caught.value.clash == tuple(map(str, wanted))


def test_check_knows_that_a_count_lets_a_tile_in():
    kit = TileSet(ROADS)
    assert [finding.tile for finding in check(kit)] == ["gate"]
    assert check(kit, constraints=[Count("gate", least=1)]) == []


def test_hand_made_rules_can_carry_names():
    rules = Rules(free(3))
    rules = rules.changed(labels=Labels(["Wall", "Door", "Door!90"], ["Wall", "Door", "Door"]))
    cells = solve(rules, Grid((6, 6, 1)), constraints=[Count("door", exactly=5), Count("Door!0", exactly=1)]).cells
    assert np.bincount(cells.ravel()).tolist() == [31, 1, 4]


def test_a_built_in_constraint_can_be_extended():
    class AwayFromTheEdge(Count):
        def faults(self, cells, rules, grid):
            return super().faults(cells, rules, grid) | ((cells == 1) & grid.exposed(0))

    cells = solve(TWO, Grid((5, 5, 1)), constraints=[AwayFromTheEdge([1], most=6)]).cells
    assert cells.sum() <= 6 and not cells[:, -1].any()


@pytest.mark.parametrize("seed", range(4))
def test_a_constraint_of_ones_own_and_connected_do_not_undo_each_other(seed):
    kit = TileSet({name: ROADS[name] for name in ("lawn", "end", "bend", "fork")})
    park = np.zeros((20, 20, 1), dtype=bool)
    park[6:14, 6:14] = True

    class Park(Constraint):
        asked = 0

        def faults(self, cells, rules, grid):
            self.asked += 1
            assert self.asked < 3000
            return park & ~kit.select("lawn")[cells]

    cells = solve(kit.rules, Grid(park.shape), seed=seed, constraints=[Connected(sockets="road"), Park()]).cells
    plan, roads, opens = along_roads(kit, park.shape)
    assert not np.isin(cells[park], roads).any() and np.isin(cells, roads).sum() > 150
    assert plan.connected(cells.ravel().tolist(), roads, opens=opens)


class Sloppy(Constraint):
    def faults(self, cells, rules, grid):
        return []


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Connected(), "No tile is named"),
        (lambda: Connected([99]), "99 is not a variant"),
        (lambda: Connected("bnd"), "Did you mean 'bend'"),
        (lambda: Connected(sockets="raod"), "Did you mean 'road'"),
        (lambda: Loops("bend", cells=[(9, 0, 0)]), "no cell"),
        (lambda: Loops("bend", cells=(1, 2, 0)), "a list of cells"),
        (lambda: Count("bend"), "'least', 'most' or both"),
        (lambda: Count("bend", least=0.3), "such as '30%'"),
        (lambda: Count("bend", least=3, most=2), "Swap them"),
        (lambda: Separation("bend", 0), "1 or more"),
        (lambda: LongestRun("bend", 2, along="w"), "x, y or z"),
        (lambda: HeightRange("bend", lowest=2, highest=1), "Swap them"),
        (lambda: Symmetry(turn=90), "as wide as it is deep"),
        (lambda: Symmetry(mirror="x"), "'gate!x0' is outside the allowed turns"),
        (Constraint, "needs a method"),
        (Sloppy, "must return a bool array"),
    ],
)
def test_bad_arguments(make, words):
    with pytest.raises(InputError, match=words):
        solve(TileSet(ROADS).rules, Grid((4, 3, 1)), constraints=[make()])


def test_the_command_keeps_a_tile_sets_constraints(tmp_path):
    entries = [{"Type": "No Loops", "sockets": "road"}, {"type": "count", "tiles": ["gate"], "exactly": "2,0 %"}]
    (tmp_path / "kit.json").write_text(text := json.dumps({"tiles": ROADS, "constraints": entries}))
    assert main(["generate", str(tmp_path / "kit.json"), "--out", str(tmp_path / "map.npy")]) == 0
    stated = read_tile_set(text)
    kit, cells = stated.compiled(), np.load(tmp_path / "map.npy")
    plan, roads, opens = along_roads(kit, cells.shape)
    assert plan.tree(cells.ravel().tolist(), roads, opens) and len(where(kit, cells, "gate")) == 2
    assert read_tile_set(stated.text()).constraints == stated.constraints


@pytest.mark.parametrize(
    ("entries", "words"),
    [
        ({"type": "count"}, "looks like"),
        ([{"type": "conected"}], "Constraint 1: .*Did you mean 'connected'"),
        ([{"type": "count", "tile": "lawn"}], "Did you mean 'tiles'"),
        ([{"type": "separation", "tiles": "lawn"}], "needs 'distance'"),
        ([{"type": "connected", "tiles": [1]}], "names tiles"),
    ],
)
def test_bad_entries_in_a_tile_set(entries, words):
    with pytest.raises(InputError, match=words):
        read_tile_set(json.dumps({"tiles": ROADS, "constraints": entries}))


@pytest.mark.parametrize("cell", CELLS)
def test_regions_and_routes_agree_with_a_plain_search(cell):
    axes, shape = 3 + (cell != "square"), (8, 8, 2)
    case = Case(free(2, axes), shape, (True, cell == "hex_flat", False), cell, holed(shape), weights=np.array([3, 2.0]))
    cells, plan, walking = case.solver().run().cells, Map(case), Connected([1])
    links, regions = plan.links(cells[case.inside].tolist(), [1]), walking.regions(cells, case.rules, case.grid)
    steps, sizes = {*links, *(link[::-1] for link in links)}, np.bincount(regions[regions >= 0])
    assert ((regions >= 0) == (cells == 1)).all() and (np.diff(sizes) <= 0).all() and len(sizes) > 1
    start = regions[case.inside].tolist().index(0)
    assert reached(links, [start]) == set(np.flatnonzero(regions[case.inside] == 0))
    distances = {start: 0}
    for distance in range(len(links)):
        distances |= {b: distance + 1 for a, b in steps if distances.get(a) == distance and b not in distances}
    for place, goal in enumerate(case.cells):
        route = walking.route(cells, case.rules, case.grid, case.cells[start], goal)
        assert (route and len(route) - 1) == distances.get(place)
        assert set(pairwise(map(case.cells.index, route or ()))) <= steps
