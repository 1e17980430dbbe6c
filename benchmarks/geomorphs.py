"""Times compiling a geomorph library and solving a sealed map from it, with four turns and mirrors.

python -m benchmarks.geomorphs
"""

from __future__ import annotations

import argparse
import itertools
import statistics
import time
from collections.abc import Sequence

from wfc_engine import Grid, TileSet, sealed_border, solve

SIX_KINDS = ("0000", "0001", "0011", "0101", "0111", "1111")
LIBRARIES = {
    "all 4,096 codes of base 8": ["".join(digits) for digits in itertools.product("01234567", repeat=4)],
    "6 tiles with six codes": list(SIX_KINDS),
    "500 tiles with six codes": [SIX_KINDS[number % 6] for number in range(500)],
}


def measure(codes: Sequence[str], size: int, seed: int) -> tuple[float, float]:
    """The seconds that compiling takes, and then solving."""
    tiles = {f"tile {number}": {"wfc_geomorph": code} for number, code in enumerate(codes)}
    started = time.perf_counter()
    kit, grid = TileSet(tiles, rotations=4, mirror=True), Grid((size, size, 1))
    border = sealed_border(kit, grid)
    compiled = time.perf_counter()
    solve(kit.rules, grid, seed=seed, candidates=border)
    return compiled - started, time.perf_counter() - compiled


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=128, help="cells along each side of the map")
    parser.add_argument("--runs", type=int, default=3, help="how many seeds to take the median of")
    arguments = parser.parse_args()
    print(f"{f'{arguments.size} x {arguments.size}, seconds':<28}{'compile':>9}{'solve':>9}{'in all':>9}")
    for title, codes in LIBRARIES.items():
        runs = [measure(codes, arguments.size, seed) for seed in range(max(arguments.runs, 1))]
        columns = zip(*((*run, sum(run)) for run in runs), strict=True)
        print(f"{title:<28}" + "".join(f"{statistics.median(column):9.3f}" for column in columns))


if __name__ == "__main__":
    main()
