"""A world against a finite solve, for each cell; and how `wfc world` scales. Memory is as Linux counts it."""

from __future__ import annotations

import argparse
import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from wfc_engine import Rules, World
from wfc_engine.world.world import chunk_side

from .problems import FREE, Problem, read_folder

NAMES = ("knots-128", "summer-100", "castle3d-40", "blocks3d-24")
RUNGS = ("deep", "water", "sand", "grass", "forest")
FAR = 10**9


def against_a_finite_solve(problem: Problem) -> None:
    """The world's figure is for one chunk from cold, with the blocks round it that it needs, but not the set-up."""
    finite = []
    for seed in range(5):
        start = time.process_time()
        cells = problem.solver("auto", seed).run().cells
        finite.append((time.process_time() - start) / cells.size)
    start = time.process_time()
    world = World(Rules(problem.allowed, problem.weights), problem.shape[2], 0, problem.layers)
    set_up, side, costs = time.process_time() - start, chunk_side(world) // (1 + (world.height > 1)), []
    for corner in (0, FAR // side * side):
        start = time.process_time()
        cells = world.region((corner, corner), (side, side))
        costs.append((time.process_time() - start) / cells.size)
        if not replace(problem, shape=cells.shape, periodic=FREE).is_answer(cells):
            raise AssertionError(f"{problem.name}: the region breaks a rule.")
    usual = statistics.median(finite)
    figures = "".join(f"{cost * 1e6:8.1f} us ({cost / usual:.1f}x)" for cost in costs)
    print(f"{problem.name:14} set-up {set_up:4.1f} s, finite {usual * 1e6:5.1f} us; at 0 and far out:{figures}")


def write_the_ladder(side: int, workers: int) -> None:
    tiles = {name: {"wfc_neighbors": ", ".join(RUNGS[max(n - 1, 0) : n + 2])} for n, name in enumerate(RUNGS)}
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "ladder.json")).write_text(json.dumps(tiles))
        words = [path, "--size", side, side, "--workers", workers, "--out", Path(folder, "world.zarr"), "--quiet"]
        start = time.perf_counter()
        subprocess.run([sys.executable, "-m", "wfc_engine", "world", *map(str, words)], check=True)
        seconds, peak = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> 10
    print(f"{side * side:,} cells, {workers} workers: {seconds:.1f} s, and {peak} MB in the largest process so far")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, help="of problems, as the solver's benchmark takes")
    parser.add_argument("--side", type=int, default=10_000, help="of the ladder's region")
    parser.add_argument("--workers", type=int, nargs="*", default=[2, 1])
    options = parser.parse_args()
    for problem in read_folder(options.folder) if options.folder else ():
        if problem.name in NAMES:
            against_a_finite_solve(problem)
    for workers in options.workers:
        write_the_ladder(options.side, workers)


if __name__ == "__main__":
    main()
