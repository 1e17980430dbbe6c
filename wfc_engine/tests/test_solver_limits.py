"""Time limits, cancelling, memory and bad arguments. Time here is a count, never the real clock."""

import gc
import pickle
import tracemalloc
from itertools import count
from types import SimpleNamespace

import numpy as np
import pytest

from wfc_engine import Demand, GaveUp, Grid, InputError, Kept, Rules, Solver, Unsatisfiable, WfcError, Zone, solve
from wfc_engine.base.work import Memo
from wfc_engine.search import wave
from wfc_engine.search.numpy_wave import PackedCells
from wfc_engine.search.setup import choices
from wfc_engine.solver import solver

from .reference import ORDERS, Case
from .rule_tables import colours, free, ladder, pipes, wang

every_order = pytest.mark.parametrize("order", ORDERS)
ENDLESS = Case(pipes((1,)), (15, 15, 1), (True, True, False))
"""Dominoes on an odd number of cells: there is no answer, and no short proof of that."""


@pytest.fixture
def clock(monkeypatch):
    """A clock that gains a second each time it is read."""
    ticks = count()
    monkeypatch.setattr(solver, "time", SimpleNamespace(perf_counter=lambda: next(ticks)))
    return ticks


@every_order
@pytest.mark.parametrize("limit", [0, 3, 700])
def test_the_time_limit_is_heeded_at_the_next_look_at_the_clock(order, limit, clock):
    with pytest.raises(GaveUp) as caught:
        ENDLESS.solver(order, time_limit=limit).run()
    assert limit < next(clock) <= limit + 3
    assert caught.value.partial.shape == ENDLESS.shape
    assert (caught.value.partial < 0).any()


@every_order
def test_a_partial_grid_has_no_broken_seam_wherever_the_solver_stops(order):
    running = ENDLESS.solver(order)
    for step in range(2000):
        running.advance(0)
        assert ENDLESS.seams_fit(running.decided())
        if step >= 250 and running.backtracks:
            break
    assert running.backtracks


def test_time_between_steps_is_not_counted(clock):
    running = Case(ladder(), (4, 4, 1)).solver("entropy", time_limit=500)
    while running.step():
        for _ in range(500):
            next(clock)
    assert running.result is not None


def test_giving_up_is_final_and_can_be_pickled(clock):
    running = ENDLESS.solver(time_limit=600)
    for call in (running.run, running.step, running.run):
        with pytest.raises(GaveUp) as caught:
            call()
    copy = pickle.loads(pickle.dumps(caught.value))
    assert str(copy) == str(caught.value)
    assert (copy.partial == caught.value.partial).all()


def test_a_proof_stands_if_time_runs_out_while_it_is_explained(clock):
    pins = [Demand(f"pin {x}", (x, 0, 0), np.arange(5) == 4 * (x == 7)) for x in range(8)]
    with pytest.raises(Unsatisfiable) as caught:
        solve(Rules(ladder()), Grid((8, 8, 1)), candidates=pins, time_limit=60)
    assert caught.value.cell
    assert not caught.value.clash


@every_order
def test_progress_rises_to_1_and_raising_from_it_cancels(order, clock):
    case, shares = Case(wang(28, 3, seed=2), (30, 30, 1)), []
    expected = case.solver(order, progress=shares.append).run()
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)
    assert len(set(shares)) > 2

    calls = count()
    running = case.solver(order, progress=lambda _: 1 / (next(calls) - 20))
    with pytest.raises(ZeroDivisionError):
        running.run()
    assert gc.isenabled()
    assert (running.run().cells == expected.cells).all()


def test_a_solve_broken_from_within_does_not_spin(monkeypatch):
    def run_out_of_memory(*_):
        raise MemoryError

    running = Case(ladder(), (4, 4, 1)).solver()
    monkeypatch.setattr(wave.Wave, "propagate_some", run_out_of_memory)
    with pytest.raises(MemoryError):
        running.run()
    with pytest.raises(WfcError, match="interrupted"):
        running.advance(1)


@pytest.mark.parametrize("order", ["auto", "entropy"])
def test_a_choice_that_is_felt_everywhere_is_spread_and_undone_in_pieces(order, monkeypatch):
    class Counted(list):
        def __setitem__(self, slot, options):
            writes[-1] += 1
            super().__setitem__(slot, options)

    unpack, writes = PackedCells.unpack, [0]

    def counted_unpack(packed):
        return Counted((yield from unpack(packed)))

    monkeypatch.setattr(PackedCells, "unpack", counted_unpack)
    running = Case(colours(2), (301, 200, 1), (True, False, False), weights=[1, 1]).solver(order)
    while not running.backtracks:
        running.advance(0)
        writes.append(0)
    assert sum(writes) > 60_000
    assert max(writes) < 20_000


def peak_bytes(action):
    tracemalloc.start()
    try:
        action()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("expanded", [False, True], ids=["short", "broadcast view"])
def test_broadcast_candidates_are_never_expanded(expanded):
    shape, variants = (100, 100, 40), 2000
    layers = np.arange(variants) % 40 == np.arange(40)[:, None]
    candidates = np.broadcast_to(layers, (*shape, variants)) if expanded else layers
    rules, results = Rules(free(variants)), []
    peak = peak_bytes(lambda: results.append(solve(rules, Grid(shape), 0, candidates, order="sweep")))
    assert (results[0].cells % 40 == np.arange(40)).all()
    assert peak < np.prod(shape) * variants / 16


def test_caches_are_bounded(monkeypatch):
    case = Case(wang(200, 5), (24, 24, 1))
    expected, room, remember = case.solver("entropy").run(), [], Memo.__missing__

    def measured(memo, key):
        value = remember(memo, key)
        room.append(memo._limit - len(memo))
        return value

    monkeypatch.setattr(choices, "_MEMO_BYTES", 40_000)
    monkeypatch.setattr(Memo, "__missing__", measured)
    assert (case.solver("entropy").run().cells == expected.cells).all()
    assert min(room) == 0


def test_limits_are_refused_before_anything_is_allocated():
    rules = Rules(wang(4000, 8))

    def refuse():
        with pytest.raises(InputError, match="MB of memory is past the limit"):
            Solver(rules, Grid((4096, 4096, 1)))

    assert peak_bytes(refuse) < 2**20


def test_variants_are_counted_after_merging():
    with pytest.raises(InputError, match="10,001 variants is past the limit of 10,000"):
        Rules(np.broadcast_to(np.eye(10_001, dtype=bool), (2, 10_001, 10_001)))
    many = Rules.of_kinds(colours(2), np.arange(50_000) % 2, np.ones(50_000))
    assert Case(colours(2), (4, 4, 1)).is_answer(solve(many, Grid((4, 4, 1))).cells % 2)


EVERYWHERE, ANY = np.ones((4, 4, 1), dtype=bool), np.ones(5, dtype=bool)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"rules": ladder()}, "takes Rules"),
        ({"grid": (4, 4, 1)}, "a Grid"),
        ({"grid": Grid((4, 4, 2), cell="hex_flat")}, "3 axes"),
        ({"seed": 1.5}, "seed"),
        ({"seed": None}, "seed"),
        ({"order": "entropi"}, "Did you mean 'entropy'"),
        ({"on_contradiction": "panic"}, "backtrack or restart"),
        ({"time_limit": -1}, "time_limit"),
        ({"time_limit": float("nan")}, "time_limit"),
        ({"time_limit": "5"}, "time_limit"),
        ({"progress": 5}, "progress"),
        ({"constraints": [object()]}, "constraints"),
        ({"candidates": np.ones(4, dtype=bool)}, "broadcasts"),
        ({"candidates": np.ones(5)}, "bool array"),
        ({"candidates": [[True], [True, False]]}, "bool array"),
        ({"candidates": [Demand("pin", (0, 0, 0), ANY), "sand"]}, "bool array"),
        ({"candidates": [Demand("pin", (4, 0, 0), ANY)]}, "no cell for pin: its size"),
        ({"candidates": [Demand("pin", (-1, 0, 0), ANY)]}, "no cell for pin"),
        ({"candidates": [Demand("pin", (0, 0), ANY)]}, "three whole numbers"),
        ({"candidates": [Demand("pin", [0, 0, 0], ANY)]}, "'where'"),
        ({"candidates": [Demand("pin", (0, 0, 0), ANY[1:])]}, "'allowed'"),
        ({"candidates": [Demand("pin", (0, 0, 0), ANY)], "grid": Grid((4, 4, 1), mask=~EVERYWHERE)}, "the mask"),
        ({"candidates": [Zone("bog", EVERYWHERE[1:], np.ones(5))]}, "In bog, 'where'"),
        ({"candidates": [Zone("bog", EVERYWHERE, -np.ones(5))]}, "'factors'"),
        ({"candidates": [Zone("bog", EVERYWHERE, np.full(5, np.inf))]}, "'factors'"),
        ({"candidates": [Kept("kept", np.full((4, 4, 1), 5))]}, "below 5"),
        ({"candidates": [Kept("kept", np.zeros((4, 4, 1)))]}, "'cells'"),
        ({"candidates": [Kept("kept", np.zeros((4, 3, 1), dtype=int))]}, "'cells'"),
    ],
)
def test_bad_arguments_are_refused_at_once(arguments, words):
    with pytest.raises(InputError, match=words):
        Solver(**{"rules": Rules(ladder()), "grid": Grid((4, 4, 1)), **arguments})


@pytest.mark.parametrize(
    ("allowed", "weights", "words"),
    [
        (np.ones((5, 5)), None, "shape"),
        (np.ones((3, 2, 3)), None, "shape"),
        (np.ones((3, 0, 0)), None, "shape"),
        ([[[1]], [[1, 1]], [[1]]], None, "'allowed'"),
        (np.full((3, 1, 1), "yes"), None, "True and False"),
        (free(2), [1], "one number for each"),
        (free(2), [1, "x"], "only numbers"),
        (free(2), [1, -1], "Variant 1"),
        (free(2), [np.nan, 1], "Variant 0"),
        (free(2), [0, 0], "Every weight is 0"),
    ],
)
def test_bad_rules_are_refused(allowed, weights, words):
    with pytest.raises(InputError, match=words):
        Rules(allowed, weights)


def test_rules_are_a_copy_and_give_back_their_table():
    kinds = np.arange(90) % 5
    table = ladder()[:, kinds][:, :, kinds]
    rules, original = Rules(table), table.copy()
    table[:] = False
    assert (rules.allowed == original).all()
