"""Constraints that are known to have an answer, and that repairs at random cells do not find."""

from random import Random

import numpy as np
import pytest

from wfc_engine import (
    Connected,
    Count,
    GaveUp,
    Grid,
    InputError,
    LongestRun,
    Loops,
    NoLoops,
    OverlappingModel,
    Proximity,
    RouteLength,
    Rules,
    Sample,
    Separation,
    Supported,
    TileRotation,
    TileSet,
    anchor,
    best_seed,
    solve,
)

from .promises import Map
from .reference import CELLS, STEPS, Case
from .rule_tables import free, ladder

LINES = {
    "land": {"wfc_symmetry": "X", "wfc_weight": 30},
    "run": {"wfc_sides": "water air water air", "wfc_symmetry": "I"},
    "bend": {"wfc_sides": "water water air air", "wfc_symmetry": "L"},
    "spring": {"wfc_sides": "water air air air", "wfc_symmetry": "T", "wfc_weight": 0},
}


def planted_hills(random, plan, rungs):
    """Rungs by the number of steps from one cell, so that neighbours differ by one at most."""
    everything, start = [0] * len(plan.cells), random.randrange(len(plan.cells))
    links, heights, ring = plan.links(everything, [0]), {start: 0}, {start}
    for step in range(1, len(plan.cells)):
        ring = {end for link in links if ring.intersection(link) for end in link} - heights.keys()
        heights |= dict.fromkeys(ring, step)
        if not ring:
            break
    flat = random.randint(2, max(heights.values()) // 2)
    return [min(max(heights[place] - flat, 0), rungs - 1) for place in range(len(plan.cells))]


def promises_of(random, plan, held, rungs):
    """Constraints that `held` keeps, each with a check."""
    for rung in range(rungs):
        have = held.count(rung)
        least, most = have * 4 // 5, have + len(held) // 10
        yield Count([rung], least=least), lambda cells, rung=rung, least=least: cells.count(rung) >= least
        yield Count([rung], most=most), lambda cells, rung=rung, most=most: cells.count(rung) <= most
    low, distance = list(range(random.randint(1, rungs - 1))), rungs - 1
    near, beside = plan.near(distance), plan.near(3)
    ends = random.sample(sorted(plan.places(held, low)), 2)
    yield Connected(low), lambda cells: plan.connected(cells, low)
    yield Connected(low, cells=[plan.cells[n] for n in ends]), lambda cells: plan.connected(cells, low, set(ends))
    yield Supported(low), lambda cells: plan.supported(cells, low)
    yield LongestRun([1], 6), lambda cells: all(plan.longest_run(cells, [1], n) <= 6 for n in range(len(plan.seams)))
    yield Proximity([1], 2, others=[0]), lambda cells: plan.places(cells, [1]) <= {a for a, b in beside if not cells[b]}
    top = [rungs - 1]
    yield (
        Separation([0], distance, others=top),
        lambda cells: not any(not cells[a] and cells[b] in top for a, b in near),
    )


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(24))
def test_any_mix_from_a_planted_answer_is_solved(seed):
    random = Random(seed)
    cell, rungs, shape = (
        random.choice(CELLS),
        random.randint(3, 5),
        random.choice(((20, 20, 1), (24, 14, 1), (10, 10, 4))),
    )
    case = Case(ladder(rungs, len(STEPS[cell])), shape, (random.random() < 0.3, False, False), cell)
    plan = Map(case)
    held = planted_hills(random, plan, rungs)
    assert case.is_answer(np.reshape(held, shape))
    kept = [each for each in promises_of(random, plan, held, rungs) if each[1](held)]
    constraints, checks = zip(*random.sample(kept, random.randint(2, 5)), strict=True)
    cells = case.solver(seed=seed, constraints=constraints, time_limit=60).run().cells
    assert case.is_answer(cells) and all(check(cells.ravel().tolist()) for check in checks), constraints


@pytest.mark.parametrize("seed", range(3))
def test_two_counts_that_need_large_regions(seed):
    case = Case(ladder(), (24, 24, 1))
    counts = [Count([0], least="30%"), Count([4], least="30%")]
    cells = case.solver(seed=seed, constraints=counts, time_limit=60).run().cells
    assert case.is_answer(cells) and min((cells == 0).mean(), (cells == 4).mean()) >= 0.3


def one_line(kit, cells):
    """How many cells the water covers, if it is all one line."""
    wet = {cell: kit.rules.sockets[cells[cell]] for cell in zip(*(~kit.select("land"))[cells].nonzero(), strict=True)}
    found = [next(iter(wet))]
    for x, y, z in found:
        for socket, (dx, dy) in zip(wet[x, y, z], ((0, 1), (1, 0), (0, -1), (-1, 0)), strict=False):
            other = (x + dx, y + dy, z)
            found += (
                [other]
                if any(label.name == "water" for label in socket) and other in wet and other not in found
                else []
            )
    return len(found) if len(found) == len(wet) else 0


@pytest.mark.parametrize("seed", range(3))
def test_lines_that_cannot_fork(seed):
    kit, grid, water = TileSet(LINES), Grid((30, 30, 1)), Connected(sockets="water")
    springs = [anchor(kit, end, "spring") for end in ((1, 1, 0), (28, 28, 0))]
    assert one_line(kit, solve(kit.rules, grid, seed, springs, [water], time_limit=60).cells) >= 55
    winding = [water, RouteLength(sockets="water", between="spring", least=150)]
    assert one_line(kit, solve(kit.rules, grid, seed, springs, winding, time_limit=60).cells) > 150
    track = [water, Count("run, bend", least="30%")]
    assert one_line(kit, solve(kit.rules, grid, seed, None, track, time_limit=60).cells) >= 270


def test_a_long_route_through_tiles_that_only_touch():
    case, ends = Case(free(2), (16, 16, 1)), [(1, 1, 0), (4, 4, 0)]
    cells = case.solver(constraints=[RouteLength([1], cells=ends, least=50)], time_limit=60).run().cells
    plan, held = Map(case), cells.ravel().tolist()
    places = [plan.cells.index(end) for end in ends]
    assert plan.connected(held, [1], set(places)) and plan.steps(held, [1], *places) >= 50


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "check"), [(Connected, Map.connected), (Loops, Map.loops), (Supported, Map.supported)]
)
def test_paths_between_rings_that_a_model_has_learned(kind, check):
    """Each ring closes in some ground, so no small patch joins that to the rest."""
    rings = np.zeros((14, 14), dtype=int)
    rings[2:8, 2:8], rings[3:7, 3:7], rings[10, 9:13] = 1, 0, 1
    model = OverlappingModel(Sample(rings, ["ground", "wall"], periodic=(1, 1, 0)), 3, TileRotation(4))
    cells = model.solve(Grid((18, 18, 1)), constraints=[kind("ground")], time_limit=60).cells
    assert check(Map(Case(free(2), (18, 18, 1))), cells.ravel().tolist(), [0])
    assert cells.any()


def test_no_loops_falls_back_on_a_plain_answer_and_varies_it():
    blobs = np.zeros((12, 12), dtype=int)
    blobs[1:7, 1:7], blobs[9, 2:8] = 1, 1
    model = OverlappingModel(Sample(blobs, ["ground", "wall"], periodic=(1, 1, 0)), 3, TileRotation(4))
    cells = model.solve(Grid((24, 24, 1)), constraints=[NoLoops("wall")], time_limit=60).cells
    assert Map(Case(free(2), (24, 24, 1))).tree(cells.ravel().tolist(), [1]) and cells.any()


def test_a_count_within_flags_is_a_share_of_them():
    west = np.indices((10, 10))[0] < 5
    counts = [Count([1], exactly="80%", within=west), Count([1], most=0, within=~west)]
    cells = solve(Rules(free(2)), Grid((10, 10, 1)), constraints=counts).cells
    assert (cells[:5].sum(), cells[5:].sum()) == (40, 0)
    assert counts[0] == Count([1], exactly="80%", within=west.copy()) != Count([1], exactly="80%", within=~west)


@pytest.mark.parametrize(
    ("within", "words"),
    [([(20, 20, 0), (30, 30, 0)], "No cell"), (np.ones((3, 3, 1), dtype=bool), "shape"), ([1, 2], "two corner cells")],
)
def test_a_wrong_volume_is_named(within, words):
    with pytest.raises(InputError, match=words):
        solve(Rules(free(2)), Grid((10, 10, 1)), constraints=[Count([1], least=1, within=within)])


def test_the_best_seed_and_the_counts():
    kit, grid = TileSet(LINES | {"land": {}}), Grid((6, 6, 1))

    def solve_with(seed):
        return solve(kit.rules, grid, seed, time_limit=0 if seed == 0 else None)

    bends = {seed: int(kit.select("bend")[solve_with(seed).cells].sum()) for seed in range(1, 12)}
    seed, result = best_seed(solve_with, range(12), lambda cells: kit.counts(cells).get("bend", 0))
    assert bends[seed] == max(bends.values()) == kit.counts(result.cells)["bend"]
    assert sum(kit.counts(result.cells).values()) == 36
    with pytest.raises(GaveUp):
        best_seed(solve_with, [0], len)
