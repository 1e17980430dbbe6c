"""Every answer is valid, and there is one exactly when brute force finds one."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wfc_engine import Demand, Grid, Kept, Rules, Unsatisfiable, solve

from .reference import CELLS, ORDERS, STEPS, Case
from .rule_tables import cliffs, colours, free, holed, ladder, pipes, small_case, wang

pytestmark = pytest.mark.slow

PROBLEMS = Path(__file__).resolve().parents[3] / "shared" / "bench" / "problems"
WRAPPED = (True, True, False)
every_order = pytest.mark.parametrize("order", ORDERS)


def is_solved(case, order, seed=0, **more):
    try:
        cells = case.solver(order, seed, **more).run().cells
    except Unsatisfiable:
        return False
    assert case.is_answer(cells)
    return True


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.integers(0, 10**6), st.sampled_from(["backtrack", "restart"]))
def test_small_problems_agree_with_brute_force(seed, on_contradiction):
    case = small_case(seed)
    verdicts = {is_solved(case, order, seed, on_contradiction=on_contradiction) for order in ORDERS}
    assert verdicts == {case.has_answer()}


@every_order
@pytest.mark.parametrize(
    ("case", "possible"),
    [
        (Case(colours(2), (1, 1, 1)), True),
        (Case(colours(2), (1, 3, 1), (True, False, False)), False),
        (Case(colours(2), (2, 2, 2), (True, True, True)), True),
        (Case(colours(2), (41, 40, 1), WRAPPED), False),
        (Case(colours(3, 4), (4, 4, 1), WRAPPED, "hex_flat"), False),
        (Case(colours(3, 4), (4, 6, 1), WRAPPED, "hex_flat"), True),
        (Case(colours(2, 4), (60, 60, 1), cell="hex_pointy"), False),
        (Case(pipes((1,)), (3, 5, 1), WRAPPED), False),
        (Case(pipes((1,)), (4, 5, 1), WRAPPED), True),
        (Case(colours(2), (3, 3, 1), mask=np.zeros((3, 3, 1), dtype=bool)), True),
    ],
)
def test_problems_that_spreading_alone_cannot_judge(case, possible, order):
    assert is_solved(case, order) == possible


@every_order
def test_a_small_impossible_pocket_in_a_large_grid_is_found(order):
    mask = np.ones((30, 30, 1), dtype=bool)
    mask[24:28, 24:28] = False
    mask[25:27, 25:27] = True
    candidates = np.ones((30, 30, 1, 4), dtype=bool)
    candidates[25:27, 25:27, :, 2:] = False
    assert not is_solved(Case(colours(4, 4), (30, 30, 1), cell="hex_flat", mask=mask, candidates=candidates), order)


@every_order
@pytest.mark.parametrize("cell", CELLS)
@pytest.mark.parametrize("shape", [(40, 34, 1), (18, 16, 16), (2, 2, 300), (400, 2, 1)])
def test_every_kind_of_cell_wrapped_and_masked(order, cell, shape):
    periodic = (True, shape[2] > 1, shape[2] > 1)
    assert is_solved(Case(ladder(6, len(STEPS[cell])), shape, periodic, cell, holed(shape)), order)


@every_order
def test_tight_rules_are_repaired(order):
    case = Case(colours(3), (20, 20, 2) if order in ("auto", "sweep") else (24, 24, 1), WRAPPED)
    results = [case.solver(order, seed).run() for seed in range(3)]
    assert all(case.is_answer(result.cells) for result in results)
    assert any(result.repairs for result in results)


@pytest.mark.parametrize("order", ["auto", "sweep"])
def test_rules_that_carry_a_debt_round_a_wrapped_grid(order):
    table, weights = cliffs()
    case = Case(table, (40, 40, 1), WRAPPED, weights=weights)
    results = [case.solver(order, seed).run() for seed in range(3)]
    assert all(case.is_answer(result.cells) and result.restarts <= 3 for result in results)
    result = max(results, key=lambda result: result.restarts)
    assert (result.order, result.restarts > 0) == ("sweep", True)
    assert np.bincount(result.cells.ravel()).max() < result.cells.size / 3


def test_auto_stays_auto_where_it_does_not_thrash():
    assert Case(wang(28, 3, seed=2), (40, 40, 1)).solver().run().order == "auto"


def test_a_flat_kit_needs_no_vertical_rules():
    cells = solve(Rules(colours(2, axes=2)), Grid((4, 4, 1))).cells
    assert Case(colours(2), (4, 4, 1)).is_answer(cells)


@every_order
def test_kept_cells_and_demands_hold(order):
    case = Case(ladder(), (40, 40, 1))
    kept = case.solver().run().cells
    kept[10:30, 10:30] = -1
    column = (np.arange(40) == 20)[:, None, None] & (kept < 0)
    pins = [Demand("pin", (15, 15, 0), np.arange(5) == 4), Demand("ban", column, np.arange(5) != 0, asks=False)]
    cells = solve(case.rules, case.grid, 1, [Kept("kept", kept), *pins], order=order).cells
    assert case.is_answer(cells)
    assert (cells == kept)[kept >= 0].all()
    assert cells[15, 15, 0] == 4
    assert cells[column].all()


@every_order
def test_merged_variants_keep_to_their_candidates(order):
    """Each cell offers its own few variants: some of one kind only, some of both."""
    kinds = np.arange(80) % 2
    candidates = np.zeros((6, 6, 1, 80), dtype=bool)
    for number, row in enumerate(candidates.reshape(36, 80)):
        row[[2 * number, 2 * number + 2, 2 * number + 6]] = True
        row[1] = number % 5 == 0
    table = free(2)
    table[:, 1, 1] = False
    case = Case(table[:, kinds][:, :, kinds], (6, 6, 1), candidates=candidates)
    assert len(case.rules.table[0]) == 2
    assert all(is_solved(case, order, seed) for seed in range(4))


@pytest.mark.skipif(not PROBLEMS.is_dir(), reason="the shared problems are not beside the repository")
@pytest.mark.parametrize("name", ["summer-100", "escheresque3d-30", "circuit-wrap-64", "parliament3d-30"])
def test_shared_problems(name):
    file = np.load(PROBLEMS / f"{name}.npz")
    shape, periodic = tuple(file["shape"].tolist()), tuple(file["periodic"].tolist())
    case = Case(file["allowed"], shape, periodic, candidates=file["layers"], weights=file["weights"])
    result = case.solver().run()
    assert case.is_answer(result.cells)
    assert result.restarts <= 2


@pytest.mark.skipif(not PROBLEMS.is_dir(), reason="the shared problems are not beside the repository")
def test_entropy_order_gets_out_of_the_holes_that_it_closes_in():
    file = np.load(PROBLEMS / "summer-100.npz")
    case = Case(file["allowed"], (64, 64, 1), weights=file["weights"])
    result = case.solver("entropy").run()
    assert case.is_answer(result.cells)
    assert result.repairs
    assert not result.restarts
