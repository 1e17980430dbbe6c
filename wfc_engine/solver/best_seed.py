"""A search over seeds."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from ..base.arrays import Ints
from ..base.errors import GaveUp, InputError
from .solver import Result

Measure = Callable[[Ints], float]
"""Scores a result's cells. Higher is better."""


def best_seed(solve_with: Callable[[int], Result], seeds: Iterable[int], measure: Measure) -> tuple[int, Result]:
    """The seed whose result scores highest, and that result. The first wins a tie; one that gives up is passed over."""
    best: tuple[float, int, Result] | None = None
    failure: Exception = InputError("There are no seeds to choose from. Give some, such as range(100).")
    for seed in seeds:
        try:
            result = solve_with(seed)
        except GaveUp as error:
            failure = error
            continue
        score = measure(result.cells)
        if best is None or score > best[0]:
            best = score, seed, result
    if best is None:
        raise failure
    return best[1:]
