"""Random constraints on random rules: against brute force on tiny grids, and against a plain checker on larger ones."""

from random import Random

import numpy as np
import pytest

from wfc_engine import (
    Connected,
    Constraint,
    Count,
    HeightRange,
    LongestRun,
    Loops,
    NoLoops,
    Proximity,
    RouteLength,
    Separation,
    Supported,
    Symmetry,
    Unsatisfiable,
)

from .promises import Map
from .reference import CELLS, ORDERS, STEPS, Case
from .rule_tables import chance, free, ladder

pytestmark = pytest.mark.slow


class NoneOnTheDiagonal(Constraint):
    def __init__(self, chosen):
        self.chosen = chosen

    def faults(self, cells, rules, grid):
        x, y, _ = np.indices(cells.shape)
        return np.isin(cells, self.chosen) & (x == y)


def connected(random, plan, chosen, others):
    return Connected(chosen), lambda held: plan.connected(held, chosen)


def with_stairs(random, plan, chosen, others):
    def opens(axis, lower, upper):
        return axis < len(plan.seams) - 1 or lower == chosen[0]

    return Connected(chosen, stairs=chosen[0]), lambda held: plan.connected(held, chosen, opens=opens)


def linked_cells(random, plan, chosen, others):
    places = {random.randrange(len(plan.cells)) for _ in range(3)}
    return Connected(chosen, cells=[plan.cells[n] for n in places]), lambda held: plan.connected(held, chosen, places)


def linked_tiles(random, plan, chosen, others):
    ends = others[:1]
    return Connected(chosen, between=ends), lambda held: plan.connected(held, chosen + ends, plan.places(held, ends))


def no_loops(random, plan, chosen, others):
    return NoLoops(chosen), lambda held: plan.tree(held, chosen)


def loops(random, plan, chosen, others):
    return Loops(chosen), lambda held: plan.loops(held, chosen)


def looped_cells(random, plan, chosen, others):
    places = {random.randrange(len(plan.cells)) for _ in range(2)}
    return Loops(chosen, cells=[plan.cells[n] for n in places]), lambda held: plan.loops(held, chosen, places)


def supported(random, plan, chosen, others):
    return Supported(chosen), lambda held: plan.supported(held, chosen)


def count(random, plan, chosen, others):
    least = random.randint(0, len(plan.cells) * 2 // 3)
    most = least + random.choice((0, 0, 1, 5))
    return Count(chosen, least=least, most=most), lambda held: least <= len(plan.places(held, chosen)) <= most


def separation(random, plan, chosen, others):
    distance, second = random.randint(2, 4), random.choice((chosen, others))
    near = plan.near(distance)
    made = Separation(chosen, distance, others=None if second is chosen else second)
    return made, lambda held: not any(held[a] in chosen and held[b] in second for a, b in near)


def count_within(random, plan, chosen, others):
    corners = [random.choice(plan.cells) for _ in range(2)]
    box = {
        n
        for n, cell in enumerate(plan.cells)
        if all(min(a, b) <= at <= max(a, b) for at, a, b in zip(cell, *corners, strict=True))
    }
    wanted = random.randint(0, len(box))
    return Count(chosen, exactly=wanted, within=corners), lambda held: len(plan.places(held, chosen) & box) == wanted


def proximity(random, plan, chosen, others):
    distance, second = random.randint(1, 2), random.choice((chosen, others))
    made = Proximity(chosen, distance, others=None if second is chosen else second)
    near = plan.near(distance + 1)
    return made, lambda held: plan.places(held, chosen) <= {a for a, b in near if held[b] in second}


def route_length(random, plan, chosen, others):
    ends, least = (
        random.sample(range(len(plan.cells)), min(2, len(plan.cells))),
        random.randint(2, 2 + len(plan.cells) // 8),
    )
    if len(ends) < 2:
        return count(random, plan, chosen, others)
    made = RouteLength(chosen, cells=[plan.cells[n] for n in ends], least=least)
    return made, lambda held: plan.connected(held, chosen, set(ends)) and plan.steps(held, chosen, *ends) >= least


def longest_run(random, plan, chosen, others):
    most, words = random.randint(1, 3), "xyz" if plan.case.cell == "square" else "123z"
    axes = sorted({random.randrange(len(words)) for _ in range(2)})
    made = LongestRun(chosen, most, along=" ".join(words[axis] for axis in axes))
    return made, lambda held: all(plan.longest_run(held, chosen, axis) <= most for axis in axes)


def height_range(random, plan, chosen, others):
    layer = random.randrange(plan.case.shape[2])
    made = HeightRange(chosen, lowest=layer, highest=layer)
    return made, lambda held: all(plan.cells[place][2] == layer for place in plan.places(held, chosen))


def symmetry(random, plan, chosen, others):
    width, depth, _ = plan.case.shape
    kinds = [({"mirror": "x"}, lambda x, y, z: (width - 1 - x, y, z))]
    kinds += [({"mirror": "y"}, lambda x, y, z: (x, depth - 1 - y, z))]
    kinds += [({"turn": 180}, lambda x, y, z: (width - 1 - x, depth - 1 - y, z))]
    kinds += [({"turn": 90}, lambda x, y, z: (y, width - 1 - x, z))] * (width == depth)
    if plan.case.cell != "square":  # where their middle lies is tested by itself
        return count(random, plan, chosen, others)
    arguments, image = random.choice(kinds)
    pairs = [(n, plan.cells.index(image(*cell))) for n, cell in enumerate(plan.cells) if image(*cell) in plan.cells]
    return Symmetry(**arguments), lambda held: all(held[a] == held[b] for a, b in pairs)


def users_own(random, plan, chosen, others):
    diagonal = {place for place, (x, y, _) in enumerate(plan.cells) if x == y}
    return NoneOnTheDiagonal(chosen), lambda held: not plan.places(held, chosen) & diagonal


KINDS = [connected, with_stairs, linked_cells, linked_tiles, no_loops, loops, looped_cells, supported]
KINDS += [count, separation, longest_run, height_range, symmetry, users_own, count_within, proximity, route_length]


def wrapping(random, cell, shape):
    periodic = [random.random() < 0.3 for _ in range(3)]
    if cell != "square":
        periodic[CELLS.index(cell) - 1] &= shape[CELLS.index(cell) - 1] % 2 == 0
    return tuple(periodic)


def tiny_case(random):
    cell, variants, shape = random.choice(("square", *CELLS)), random.randint(2, 4), (9, 9, 9)
    while not 30 < variants ** int(np.prod(shape)) < 5000:
        shape = (random.randint(1, 5), random.randint(1, 4), random.choice((1, 1, 2, 3)))
    mask = chance(random, *shape) < 0.8 if random.random() < 0.3 else np.ones(shape, dtype=bool)
    mask[0, 0, 0] = True
    allowed = chance(random, len(STEPS[cell]), variants, variants) < random.uniform(0.65, 1.1)
    candidates = chance(random, *shape, variants) < random.choice((0.8, 0.9, 1))
    candidates[..., -1] |= ~candidates.any(axis=-1)
    return Case(allowed, shape, wrapping(random, cell, shape), cell, mask, candidates, chance(random, variants) + 0.05)


def brute_force_agrees(kind, seed):
    """Returns whether there was an answer."""
    random = Random(f"{kind.__name__} {seed}")
    case = tiny_case(random)
    plan, variants = Map(case), range(case.allowed.shape[1])

    def some():
        return sorted({random.choice(variants) for _ in range(2)})

    kinds = [kind, *(random.choice([count, *KINDS]) for _ in range(random.choice((0, 1, 1, 2))))]
    constraints, checks = zip(*(each(random, plan, some(), some()) for each in kinds), strict=True)
    solver = case.solver(random.choice(ORDERS), seed, constraints=constraints, time_limit=20)
    try:
        cells = solver.run().cells
    except Unsatisfiable:
        assert not any(all(check(held) for check in checks) for held in plan.answers()), (seed, constraints)
        return False
    assert case.is_answer(cells) and all(check(cells[case.inside].tolist()) for check in checks), (seed, constraints)
    return True


@pytest.mark.parametrize("kind", KINDS)
def test_tiny_grids_are_solved_just_when_brute_force_can(kind):
    assert {brute_force_agrees(kind, seed) for seed in range(25)} == {True, False}


def larger_case(random):
    cell, shape = random.choice(("square", *CELLS)), random.choice(((12, 12, 1), (14, 9, 1), (6, 6, 3)))
    x, y, _ = np.indices(shape)
    mask = (abs(x - 3) > 1) | (abs(y - 3) > 0) if random.random() < 0.4 else None
    allowed = random.choice((free, ladder))(3, len(STEPS[cell]))
    return Case(allowed, shape, wrapping(random, cell, shape), cell, mask, weights=np.array([2.0, 1, 1]))


def keeps_its_promise(kind, seed):
    random = Random(f"{kind.__name__} {seed}")
    case = larger_case(random)
    plan = Map(case)
    constraint, check = kind(random, plan, [1, 2], [2])
    cells = case.solver(ORDERS[seed % 4], seed, constraints=[constraint], time_limit=20).run().cells
    assert case.is_answer(cells) and check(cells[case.inside].tolist()), (seed, constraint)
    assert not constraint.faults(cells, case.rules, case.grid).any()
    unasked = case.solver(seed=seed).run().cells
    assert constraint.faults(unasked, case.rules, case.grid).any() != check(unasked[case.inside].tolist())


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind is not route_length])  # neighbours have no long route
def test_larger_grids_keep_the_promise_and_faults_agrees_with_the_checker(kind):
    for seed in range(6):
        keeps_its_promise(kind, seed)
