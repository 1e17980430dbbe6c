"""How many wishes a guided solve meets, and what it costs. It takes a folder of problems, as the solver's does."""

from __future__ import annotations

import argparse
import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from wfc_engine import Demand, Grid, Guide, Result, Rules, solve
from wfc_engine.base.arrays import Ints
from wfc_engine.guides.noise import regions

from .problems import Problem, read_folder

BUILDINGS = ("castle3d", "city3d", "blocks3d")
FLIPPED = 0.02
BLOB_SIZE = 14


def timed_solve(problem: Problem, seed: int, *guides: Guide) -> tuple[Result, float]:
    heights = np.arange(problem.shape[2])
    layers = [Demand(f"layer {z}", heights == z, allowed, asks=False) for z, allowed in enumerate(problem.layers)]
    start = time.process_time()
    rules, grid = Rules(problem.allowed, problem.weights), Grid(problem.shape, problem.periodic)
    candidates: list[Demand | Guide] = [*layers, *guides]
    result = solve(rules, grid, seed, candidates, time_limit=20)
    seconds = time.process_time() - start
    if not problem.is_answer(result.cells):
        raise AssertionError(f"{problem.name}, seed {seed}: the result breaks a rule.")
    return result, seconds


def commonest_or_not(problem: Problem, other: Ints, seed: int, flipped: float) -> Guide:
    """All that is told of another answer is where its commonest tile stands."""
    commonest = np.arange(len(problem.weights)) == np.bincount(other.ravel()).argmax()
    flips = np.random.default_rng(seed).random(other.shape) < flipped
    return Guide("the sketch", commonest[other] ^ flips, np.array([~commonest, commonest]))


def blobs(problem: Problem, _other: Ints, seed: int) -> Guide:
    """Of the tiles that can fill a plain by themselves, the first and the last."""
    plain = np.flatnonzero(problem.allowed[0].diagonal() & problem.allowed[1].diagonal())
    labels = regions(Grid(problem.shape), seed, BLOB_SIZE, 0.5)[:, :, None]
    return Guide("the blobs", labels, np.arange(len(problem.weights)) == plain[[0, -1], None])


def report(problem: Problem, seeds: int, sketches: dict[str, Callable[[Problem, Ints, int], Guide]]) -> None:
    free = [timed_solve(problem, 100 + seed) for seed in range(seeds)]
    free_seconds = statistics.median(seconds for _, seconds in free)
    for title, sketch in sketches.items():
        shares, times = [], []
        for seed, (other, _) in enumerate(free):
            guide = sketch(problem, other.cells, seed)
            result, seconds = timed_solve(problem, seed, guide)
            labels = guide.labels.astype(int)
            met = guide.likes[labels, result.cells]
            shares.append([met[labels == 0].mean(), met[labels == 1].mean(), met.mean()])
            times.append(seconds)
        first, second, both = np.min(shares, axis=0)
        ratio = statistics.median(times) / free_seconds
        print(f"{problem.name:14}{title:12}{first:9.1%}{second:9.1%}{both:9.1%}{free_seconds:8.2f}{ratio:8.1f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", default=[*BUILDINGS, "summer"])
    parser.add_argument("--seeds", type=int, default=5)
    arguments = parser.parse_args()
    print("The shares met are the worst seed's. The times are medians.")
    print(f"{'':26}{'wish 0':>9}{'wish 1':>9}{'all':>9}{'free, s':>8}{'guided':>9}")
    exact, noisy = (partial(commonest_or_not, flipped=share) for share in (0.0, FLIPPED))
    for problem in read_folder(arguments.folder):
        if problem.name.startswith(tuple(arguments.names)):
            flat = problem.shape[2] == 1
            report(problem, arguments.seeds, {"blobs": blobs} if flat else {"exact": exact, "2% flipped": noisy})


if __name__ == "__main__":
    main()
