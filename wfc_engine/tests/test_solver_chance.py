"""Weights are honest, "auto" has no grain, and a seed always means the same."""

import hashlib
from random import Random

import numpy as np
import pytest

from wfc_engine import Demand, Grid, Kept, Rules, Unsatisfiable, Zone, solve

from .reference import ORDERS, Case
from .rule_tables import chance, colours, free, holed, ladder, pipes, wang

every_order = pytest.mark.parametrize("order", ORDERS)


def assert_in_proportion(cells, weights):
    shares = np.asarray(weights) / np.sum(weights)
    counts, expected = np.bincount(cells.ravel(), minlength=len(shares)), shares * cells.size
    assert (abs(counts - expected) <= 4.5 * np.sqrt(expected * (1 - shares))).all()


@every_order
@pytest.mark.parametrize("shape", [(30, 30, 1), (26, 26, 26)], ids=["lists", "fronts"])
def test_free_tiles_come_as_often_as_they_weigh(order, shape):
    weights = [1, 2, 0, 5, 0.25]
    assert_in_proportion(solve(Rules(free(5), weights), Grid(shape), order=order).cells, weights)


@every_order
def test_merged_variants_share_their_kind_by_weight(order):
    kinds, weights = np.arange(70) % 2, np.arange(70) % 7
    cells = solve(Rules(colours(2)[:, kinds][:, :, kinds], weights), Grid((100, 100, 1)), order=order).cells
    for kind in (0, 1):
        assert_in_proportion(cells[cells % 2 == kind], weights * (kinds == kind))


@every_order
def test_a_kind_weighs_only_what_a_cell_offers_of_it(order):
    kinds, offered = np.arange(70) % 2, np.isin(np.arange(70), [0, 1, 3, 5])
    table = free(2)
    table[2, 0, 0] = False
    cells = solve(Rules(table[:, kinds][:, :, kinds]), Grid((60, 60, 1)), 0, offered, order=order).cells
    assert_in_proportion(cells, offered)


@every_order
@pytest.mark.parametrize("copies", [1, 25], ids=["plain", "merged"])
def test_zones_multiply_weights(order, copies):
    weights, first, second = (np.tile(each, copies) for each in ([1.0, 2, 1], [4.0, 1, 0], [1.0, 3, 1]))
    x, y, _ = np.indices((100, 100, 1))
    zones = [Zone("west", x < 50, first), Zone("south", y < 50, second)]
    cells = solve(Rules(free(3 * copies), weights), Grid((100, 100, 1)), 0, zones, order=order).cells
    assert_in_proportion(cells[50:, 50:], weights)
    assert_in_proportion(cells[:50, 50:], weights * first)
    assert_in_proportion(cells[50:, :50], weights * second)
    assert_in_proportion(cells[:50, :50], weights * first * second)


@every_order
def test_weight_0_stands_only_where_it_is_asked_for(order):
    rules, grid, statue = Rules(free(3), [1, 1, 0]), Grid((6, 6, 1)), np.arange(3) == 2
    kept, array = np.full(grid.shape, -1), np.ones((6, 6, 1, 3), dtype=bool)
    kept[2, 3], array[2, 3] = 2, statue
    ban = Demand("ban", np.ones(grid.shape, dtype=bool), np.arange(3) > 0, asks=False)
    for candidates in ([Demand("pin", (2, 3, 0), statue), ban], [Kept("kept", kept)], array):
        assert np.argwhere(solve(rules, grid, 0, candidates, order=order).cells == 2).tolist() == [[2, 3, 0]]
    with pytest.raises(Unsatisfiable, match="weight of 0"):
        solve(Rules(colours(2), [1, 0]), grid, order=order)


def test_weights_of_any_size_leave_every_tile_possible():
    case = Case(colours(2), (40, 40, 1), weights=[1e308, 1e-308])
    assert all(case.is_answer(case.solver(order).run().cells) for order in ORDERS)


def correlation(cells, dx, dy):
    width, depth = cells.shape[:2]
    there = np.roll(cells, (-dx, -dy), axis=(0, 1))
    part = slice(0, width - dx), slice(max(-dy, 0), depth - max(dy, 0))
    return np.corrcoef(cells[part].ravel(), there[part].ravel())[0, 1]


def grain(cells, step):
    return abs(correlation(cells, step, step) - correlation(cells, step, -step))


def test_auto_has_no_grain_and_a_sweep_has():
    natural, swept = (Case(ladder(), (256, 256, 1)).solver(order).run().cells for order in ("auto", "sweep"))
    assert max(grain(natural, step) for step in (1, 2, 4)) < 0.05
    assert abs(correlation(natural, 2, 0) - correlation(natural, 0, 2)) < 0.05
    assert grain(swept, 4) > 0.1


def test_tight_rules_are_grown_with_no_grain_either():
    """Heights that must step up or down: a sweep leaves ridges along one diagonal."""
    rungs = np.arange(9)
    case = Case(np.array([abs(rungs[:, None] - rungs) == 1] * 3), (96, 96, 1))
    grown, swept = (np.mean([grain(case.solver(o, s).run().cells, 3) for s in range(6)]) for o in ("auto", "sweep"))
    assert grown < 0.05 < swept


def test_a_long_ladder_is_not_grown_from_one_spot():
    solver = Case(ladder(30), (64, 64, 1)).solver()
    cells = np.array([solver.step().cell for _ in range(40)])
    assert cells.std(axis=0)[:2].min() > 12


def test_auto_leaves_no_lattice():
    ends = np.isin(Case(ladder(), (720, 720, 1)).solver().run().cells, [0, 4])
    by_phase = ends.reshape(120, 6, 120, 6).mean(axis=(0, 2))
    assert by_phase.std() < 1.7 * ends.std() / 120


@pytest.mark.parametrize("table", [ladder(), pipes((0, 2))], ids=["scattered", "grown"])
def test_auto_has_the_same_look_at_every_size(table):
    def look(side, seeds):
        case = Case(table, (side, side, 1))
        cells = np.array([case.solver(seed=seed).run().cells[2:-2, 2:-2, 0] for seed in range(seeds)])
        return [*np.bincount(cells.ravel()) / cells.size, (cells[:, 1:] == cells[:, :-1]).mean()]

    assert look(24, 40) == pytest.approx(look(260, 1), abs=0.025)


def digest(result):
    return hashlib.sha256(result.cells.astype("<i4").tobytes()).hexdigest()[:8]


KINDS = np.arange(90) % 5
PINNED = [
    (Case(ladder(), (20, 18, 17), weights=[1, 2, 3, 2, 0.1]), "607071d0 cf04d2a3 e371525f a7700c2c"),
    (
        Case(wang(22, 3, seed=1), (40, 40, 1), weights=chance(Random(0), 22) + 0.1),
        "e9f8619a 4c46f7f1 aaded54b 3f1594d2",
    ),
    (Case(pipes((0, 2), used=3), (16, 16, 16), (True, False, False)), "56ee87f2 6628671a f10107fe f10107fe"),
    (Case(colours(4, 4), (20, 20, 1), cell="hex_flat", mask=holed((20, 20, 1))), "190e67e7 26d009e1 bea90bca bea90bca"),
    (
        Case(ladder()[:, KINDS][:, :, KINDS], (12, 12, 1), weights=np.arange(90) + 1),
        "2472910b 48eda3d0 2787bda7 85621b8f",
    ),
]


@pytest.mark.parametrize(("case", "digests"), PINNED)
def test_a_seed_gives_the_same_result_on_every_python_and_numpy(case, digests):
    assert " ".join(digest(case.solver(order, seed=7).run()) for order in ORDERS) == digests


@every_order
def test_seeds_differ(order):
    case = Case(ladder(), (8, 8, 1))
    assert len({digest(case.solver(order, seed).run()) for seed in (0, 1, -1, 2, 2**80)}) == 5
