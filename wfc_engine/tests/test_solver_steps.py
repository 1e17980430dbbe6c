"""The tuned paths against plain propagation, and stepping against solving."""

from collections import Counter

import numpy as np
import pytest

from wfc_engine.search.attempt import Attempt

from .reference import ORDERS, Case
from .rule_tables import Random, chance, cliffs, colours, holed, ladder, pipes, wang

pytestmark = pytest.mark.slow

WRAPPED = (True, True, False)
every_order = pytest.mark.parametrize("order", ORDERS)


def pinned(shape, count):
    candidates = np.ones((*shape, count), dtype=bool)
    candidates[1, 1, 0, 1:] = False
    return candidates


SMALL = {
    "loose": Case(ladder(6), (9, 7, 2), mask=holed((9, 7, 2)), weights=np.arange(1.0, 7)),
    "tight": Case(wang(22, 3, seed=1), (11, 10, 1), WRAPPED, weights=chance(Random(0), 22) + 0.1),
    "hexagons": Case(colours(4, 4), (8, 8, 1), WRAPPED, "hex_pointy", candidates=pinned((8, 8, 1), 4)),
    "its own neighbour": Case(chance(Random(4), 3, 9, 9) < 0.6, (6, 1, 5), (False, True, False)),
    "many bytes": Case(wang(200, 5), (6, 6, 1), weights=chance(Random(0), 200) + 0.1),
}
LARGE = {
    "ladder": Case(ladder(), (18, 16, 16), (True, False, False), candidates=pinned((18, 16, 16), 5)),
    "pipes": Case(pipes((0, 2), used=3), (16, 17, 16), mask=holed((16, 17, 16), 0.02)),
    "colours": Case(colours(4), (16, 16, 16)),
    "hexagons": Case(colours(6, 4), (16, 16, 16), WRAPPED, "hex_flat"),
    "tight": Case(wang(22, 3, seed=1), (40, 36, 1)),
    "whole rows": Case(pipes((0, 2)), (12, 30, 1), WRAPPED, candidates=pinned((12, 30, 1), 7)),
    "rows round holes": Case(wang(26, 3, seed=1), (44, 30, 1), (False, True, False), mask=holed((44, 30, 1))),
    "far-reaching": Case(ladder(16), (24, 70, 1)),
}


def check_each_step(case, order):
    solver, places = case.solver(order, seed=3), {cell: place for place, cell in enumerate(case.cells)}
    start = expected = case.propagated(case.offered())
    while (cell := solver.next_cell) is not None:
        before = case.shown_by(solver)
        if expected is None:
            assert (before == case.propagated(before) & start).all()
        else:
            assert (before == expected).all()
        assert (solver.option_counts()[case.inside] == before.sum(axis=1)).all()
        assert (solver.decided()[case.inside] == np.where(before.sum(axis=1) == 1, before.argmax(axis=1), -1)).all()
        step = solver.step()
        assert step.cell == cell
        assert before[places[cell], step.variant]
        chosen = before.copy()
        chosen[places[cell]] = np.arange(before.shape[1]) == step.variant
        expected = case.propagated(chosen)
        assert (step.contradiction is None) == expected.any(axis=1).all()
        if step.contradiction is None:
            assert sorted(step.narrowed) == [case.cells[place] for place in np.flatnonzero((expected != chosen).any(1))]
        else:
            expected = None
    assert case.is_answer(solver.result.cells)


@every_order
@pytest.mark.parametrize("name", SMALL)
def test_each_step_leaves_what_plain_propagation_leaves(name, order):
    check_each_step(SMALL[name], order)


@pytest.mark.parametrize("order", ["sweep", "entropy"])
def test_more_variants_than_byte_tables_serve(order):
    check_each_step(Case(wang(1100, 7), (3, 3, 1)), order)


@pytest.mark.parametrize("order", ["auto", "sweep"])
def test_each_fast_path_ends_where_plain_propagation_does(order, monkeypatch):
    land, landings = Attempt.accept, Counter()

    def checked_land(attempt, slots, undo):
        path = type(attempt.wave.cells).__name__
        landings[path, name] += 1
        if landings[path, name] in (1, 2, 8, 20):
            cells, layout = attempt.wave.cells, attempt.problem.layout
            held = np.array([cells[layout.slot(cell)] for cell in case.cells])
            options = held[:, None] >> np.arange(case.allowed.shape[1]) & 1 > 0
            decided = options.sum(axis=1, keepdims=True) == 1
            assert options.any(axis=1).all()
            assert (options == case.propagated(options)).all()
            if not attempt._history.backtracks:
                assert (options == case.propagated(np.where(decided, options, case.offered()))).all()
        return land(attempt, slots, undo)

    monkeypatch.setattr(Attempt, "accept", checked_land)
    for name, case in LARGE.items():  # noqa: B007
        assert case.is_answer(case.solver(order).run().cells)
    assert {path for path, _ in landings} == {"list", "PackedCells"}


def test_the_first_wave_in_numpy_is_plain_propagation():
    shape = (40, 30, 2)
    candidates = (chance(Random(2), *shape, 8) < 0.4) | (np.arange(8) == 3)
    case = Case(ladder(8), shape, WRAPPED, mask=holed(shape), candidates=candidates)
    expected = case.propagated(case.offered())
    assert len(case.cells) < expected.sum() < case.offered().sum()
    assert (case.shown_by(case.solver()) == expected).all()


def test_more_sets_than_numpy_can_number():
    shape = (50, 50, 1)
    case = Case(colours(24), shape, candidates=chance(Random(2), *shape, 24) < 0.6)
    assert case.is_answer(case.solver().run().cells)
    case = Case(colours(40), (17, 16, 16))
    assert case.is_answer(case.solver("sweep").run().cells)


def entropy(options, weights):
    shares = options * weights / (options * weights).sum(axis=1, keepdims=True)
    return -(shares * np.log(np.where(options, shares, 1))).sum(axis=1)


@pytest.mark.parametrize("name", SMALL)
@pytest.mark.parametrize(("order", "measure"), [("entropy", entropy), ("fewest", lambda options, _: options.sum(1))])
def test_the_exact_orders_always_take_a_lowest_cell(name, order, measure):
    case = SMALL[name]
    solver = case.solver(order, seed=5)
    while (cell := solver.next_cell) is not None:
        options = case.shown_by(solver)
        levels = measure(options, 1 if case.weights is None else case.weights)
        assert levels[case.cells.index(cell)] == pytest.approx(levels[options.sum(axis=1) > 1].min(), abs=1e-8)
        solver.step()


def test_the_exact_orders_stay_exact_through_repairs():
    case, repairs = Case(colours(3), (24, 24, 1), WRAPPED), 0
    for seed in range(4):
        solver = case.solver("fewest", seed)
        while (cell := solver.next_cell) is not None:
            counts = solver.option_counts()
            assert counts[cell] == counts[counts > 1].min()
            solver.step()
        repairs += solver.result.repairs
    assert repairs > 10


def test_ties_are_broken_by_the_seed():
    assert len({SMALL["tight"].solver("entropy", seed).next_cell for seed in range(20)}) > 10


@every_order
@pytest.mark.parametrize("name", LARGE)
def test_any_mix_of_stepping_and_running_gives_the_same_result(name, order):
    case = LARGE[name]
    expected = case.solver(order, seed=2).run()
    solver, random = case.solver(order, seed=2), Random(0)
    for _ in range(12):
        for _ in range(random.randrange(60)):
            solver.step()
        for _ in range(random.randrange(8)):
            solver.advance(0)
    result = solver.run()
    assert (result.cells == expected.cells).all()
    assert (result.backtracks, result.restarts) == (expected.backtracks, expected.restarts)
    assert solver.step() is None


@every_order
@pytest.mark.parametrize("on_contradiction", ["backtrack", "restart"])
@pytest.mark.parametrize("case", [*SMALL.values(), LARGE["tight"], Case(ladder(), (16, 16, 16))])
def test_stepping_to_the_end_gives_the_same_result(case, order, on_contradiction):
    solver = case.solver(order, 1, on_contradiction=on_contradiction)
    assert sum(1 for _ in iter(solver.step, None)) == solver.steps > 0
    assert (solver.result.cells == case.solver(order, 1, on_contradiction=on_contradiction).run().cells).all()


def test_modifying_in_blocks_can_be_stepped_too(monkeypatch):
    reroll, patches = Attempt.reroll, []
    monkeypatch.setattr(Attempt, "reroll", lambda *arguments: patches.append(1) or reroll(*arguments))
    table, weights = cliffs()
    case = Case(table, (30, 30, 1), WRAPPED, weights=weights)
    seed = next(seed for seed in range(20) if case.solver("sweep", seed).run().restarts)
    solver = case.solver("sweep", seed)
    patches.clear()
    while solver.step():
        pass
    assert patches
    assert (solver.result.cells == case.solver("sweep", seed).run().cells).all()


def test_restart_on_contradiction_clears_the_grid():
    solver = Case(colours(3), (24, 24, 1), WRAPPED).solver("entropy", on_contradiction="restart")
    while solver.step().contradiction is None:
        pass
    assert (solver.restarts, solver.backtracks) == (1, 0)
    assert (solver.decided() == -1).all()


@every_order
def test_a_merged_variant_is_shown_as_it_will_end(order):
    kinds = np.arange(100) % 5
    solver = Case(ladder()[:, kinds][:, :, kinds], (8, 8, 1)).solver(order)
    steps = list(iter(solver.step, None))
    assert [step.variant for step in steps] == [solver.result.cells[step.cell] for step in steps]
