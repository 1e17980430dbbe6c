"""Guides in the solver: what is met, what is given up, and that they never cost an answer."""

from random import Random

import numpy as np
import pytest

from wfc_engine import (
    AdjacentModel,
    Count,
    Demand,
    Grid,
    Guide,
    InputError,
    OverlappingModel,
    Rules,
    Sample,
    Solver,
    Symmetry,
    TileSet,
    Unsatisfiable,
    Zone,
    anchor,
    solve,
)

from .reference import CELLS, ORDERS, STEPS, Case
from .rule_tables import chance, cliffs, colours, ladder, pipes, small_case, wang

RUNGS = np.eye(5, dtype=bool)
FLAT = Grid((12, 12, 1))
WEST = np.indices(FLAT.shape)[0] < 6


def only(where, label=0):
    return np.where(where, label, -1)


@pytest.mark.parametrize("seed", range(120))
def test_a_guide_changes_nothing_about_whether_there_is_an_answer(seed):
    case, random = small_case(seed), Random(seed)
    offered = np.ones((*case.shape, len(case.weights)), bool) if case.candidates is None else case.candidates
    demands = [Demand(str(cell), cell, offered[cell]) for cell in case.cells]
    labels = (chance(random, *case.shape) * 4).astype(int) - 1
    guides = [Guide("a", labels, chance(random, 3, len(case.weights)).round(1)), Guide("b", 0, [case.weights > 0.5])]
    solver = Solver(case.rules, case.grid, seed, [*demands, *guides], order=ORDERS[seed % 4])
    if case.has_answer():
        assert case.is_answer(solver.run().cells)
    else:
        with pytest.raises(Unsatisfiable):
            solver.run()


@pytest.mark.parametrize("cell", CELLS)
def test_only_the_wishes_that_clash_are_given_up_and_the_result_names_them(cell):
    case = Case(ladder(axes=len(STEPS[cell])), FLAT.shape, cell=cell)
    result = solve(case.rules, case.grid, 0, [Guide("halves", WEST, RUNGS[[0, 4]])])
    assert case.is_answer(result.cells)
    missed = result.cells != np.where(WEST, 4, 0)
    assert (result.unmet["halves"] == missed).all()
    assert missed.sum() <= 3.5 * 12  # three rungs lie between, and the seam may jog


def test_an_earlier_guide_outranks_a_later_one_and_an_anchor_outranks_both():
    first, second = Guide("first", only(WEST), RUNGS[[0]]), Guide("second", 0, RUNGS[[4]])
    cells = solve(Rules(ladder()), FLAT, 0, [first, second, Demand("pin", (0, 0, 0), RUNGS[1])]).cells
    assert cells[0, 0, 0] == 1
    assert cells[:, 5, 0].tolist() == [0] * 6 + [1, 2, 3, 4, 4, 4]


def test_a_stray_wish_gives_way_to_the_region_round_it():
    labels = np.zeros(FLAT.shape, dtype=int)
    labels[0, 0] = labels[7, 6] = 1
    assert not solve(Rules(ladder()), FLAT, 0, [Guide("plain", labels, RUNGS[[0, 4]])]).cells[labels == 0].any()


def test_graded_likes_get_the_best_that_the_rules_leave():
    guide = Guide("high", 0, [np.linspace(0, 1, 5)])
    cells = solve(Rules(ladder()), FLAT, 0, [guide, Demand("pin", (0, 0, 0), RUNGS[0])]).cells
    assert (cells[:, :, 0] == np.indices((12, 12)).sum(axis=0).clip(0, 4)).all()


def test_wishes_that_pass_propagation_but_leave_no_answer_give_way_only_there():
    """Two colours cannot go round a ring of odd length."""
    case = Case(colours(3), (9, 20, 1), (True, False, False))
    labels = np.broadcast_to(np.where(np.arange(20) == 10, 0, -1)[:, None], case.shape).copy()
    labels[::3, 0] = 1
    result = solve(case.rules, case.grid, 0, [Guide("ring", labels, [[1, 1, 0], [0, 0, 1]])])
    assert case.is_answer(result.cells)
    assert result.unmet["ring"].sum() == result.unmet["ring"][:, 10].sum() == 1


@pytest.mark.parametrize("table", [pipes(used=3), wang(40, 3), cliffs()[0]], ids=["pipes", "wang", "cliffs"])
def test_a_noisy_sketch_of_another_answer_is_mostly_met(table):
    case = Case(table, (16, 16, 3))
    some = np.arange(table.shape[1]) % 3 == 0
    sketch = some[case.solver(seed=1).run().cells] ^ (chance(Random(0), *case.shape) < 0.02)
    cells = solve(case.rules, case.grid, 2, [Guide("sketch", sketch, [~some, some])]).cells
    assert case.is_answer(cells)
    assert (some[cells] == sketch).mean() > 0.9


def test_variants_that_follow_the_same_rules_are_told_apart():
    rules, wished = Rules(np.ones((3, 100, 100), dtype=bool)), np.arange(144).reshape(FLAT.shape) % 100
    assert (solve(rules, FLAT, 0, [Guide("each", wished, np.eye(100))]).cells == wished).all()


def test_constraints_outrank_wishes_and_use_the_free_cells_first():
    kit = TileSet({"lawn": {}, "pond": {}})
    lawn = Guide("lawn", only(WEST), [kit.select("lawn")])
    assert not solve(kit.rules, FLAT, 0, [lawn], [Count("pond", least=70)]).unmet["lawn"].any()
    assert solve(kit.rules, FLAT, 0, [lawn], [Count("pond", exactly=80)]).unmet["lawn"].sum() < 20


def test_a_symmetry_carries_a_wish_across():
    kit = TileSet({"lawn": {}, "pond": {}}, mirror=True)
    cells = solve(kit.rules, FLAT, 0, [Guide("lawn", only(WEST), [kit.select("lawn")])], [Symmetry(mirror="x")]).cells
    assert kit.select("lawn")[cells].all()


def test_a_wish_lets_in_a_big_tile_of_weight_0_where_it_is_wished_and_whole():
    kit = TileSet({"lawn": {}, "hall": {"wfc_span": "2 1 1", "wfc_weight": 0}, "well": {"wfc_weight": 0}})
    labels = np.full(FLAT.shape, -1)
    labels[3:5, 3], labels[9, 9] = 0, 1
    cells = solve(kit.rules, FLAT, 0, [Guide("hall", labels, [kit.select("hall"), kit.select("well")])]).cells
    halls = kit.select("hall")[cells]
    assert halls[labels == 0].all()
    assert halls.sum() == halls[2:6, 2:5].sum() in (2, 4)
    assert (kit.select("well")[cells] == (labels == 1)).all()


@pytest.mark.parametrize("learn", [AdjacentModel, OverlappingModel])
def test_sample_models_take_wishes_for_tiles(learn):
    picture = np.full((10, 10), ".")
    picture[2:7, 2:7] = "~"
    model = learn(Sample(picture, periodic=(True, True, False)))
    water = model.tiles.select("~")
    result = model.solve(FLAT, 0, [Guide("sea", WEST, [water, ~water]), anchor(model.tiles, (11, 11, 0), ".")])
    assert (result.unmet["sea"] == (water[result.cells] == WEST)).all()
    assert 0 < result.unmet["sea"].sum() <= 12


def test_stepping_gives_the_same_result():
    rules, guide = Rules(pipes()), Guide("bare", only(WEST), [np.arange(7) == 3])
    solver = Solver(rules, FLAT, 3, [guide])
    while solver.step():
        pass
    assert (solver.run().cells == solve(rules, FLAT, 3, [guide]).cells).all()


def test_a_strong_zone_steers_tight_rules_more_the_stronger_it_is():
    table, weights = cliffs()
    rules, level, grid = Rules(table, weights), weights == 1, Grid((30, 30, 1))
    where = np.zeros(grid.shape, dtype=bool)
    where[5:25, 5:25] = True
    shares = [
        level[solve(rules, grid, 0, [Zone("plain", where, np.where(level, factor, 1))]).cells[where]].mean()
        for factor in (1, 100, 1000)
    ]
    assert shares[0] < 0.5 <= shares[1] < shares[2] == 1


@pytest.mark.parametrize("order", ORDERS)
def test_a_zone_with_factors_of_1_changes_nothing(order):
    rules = Rules(pipes())
    with_zone = solve(rules, FLAT, 5, [Zone("idle", WEST, np.ones(7))], order=order)
    assert (with_zone.cells == solve(rules, FLAT, 5, order=order).cells).all()


@pytest.mark.parametrize(
    ("labels", "likes", "words"),
    [
        (0, RUNGS[:, :4], "'likes'"),
        (0, RUNGS[0], "'likes'"),
        (0, RUNGS * 2.0, "'likes'"),
        (0, RUNGS * np.nan, "'likes'"),
        (0, None, "'likes'"),
        (5, RUNGS, "'labels'"),
        (0.5, RUNGS, "'labels'"),
        (WEST[1:], RUNGS, "'labels'"),
    ],
)
def test_a_bad_guide_is_refused_by_name(labels, likes, words):
    with pytest.raises(InputError, match=f"In the lake, {words}"):
        Solver(Rules(ladder()), FLAT, 0, [Guide("the lake", labels, likes)])


def test_a_star_stands_for_any_characters_unless_a_tile_has_that_name():
    kit = TileSet({name: {} for name in ("Road_A", "road [b]", "railroad", "sign*", "signal")}, rotations=1)

    def chosen(text):
        return [kit.variants[n] for n in np.flatnonzero(kit.select(text))]

    assert chosen("road*") == ["Road_A", "road [b]"]
    assert chosen("*road, *[b]") == ["road [b]", "railroad"]
    assert chosen("sign*") == ["sign*"]
    with pytest.raises(InputError, match=r"No tile's name matches 'river\*'"):
        kit.select("river*")


def test_a_star_works_in_lists_of_neighbours():
    kit = TileSet({"lawn": {"wfc_never": "pond*"}, "pond1": {}, "pond2": {}}, rotations=1)
    assert kit.rules.allowed[0, 0].tolist() == [True, False, False]
