"""Times learning from a 64^3 sample, and meshing 128^3 voxels. With .vox files: building in the style of each."""

from __future__ import annotations

import argparse
import resource
import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from wfc_engine import AdjacentModel, Grid, OverlappingModel, Sample, TileRotation, read_samples
from wfc_engine.base.arrays import Ints
from wfc_engine.geometry.voxel_mesh import mesh_voxels


def hills(side: int) -> Ints:
    """Rock under grass under air, with square pillars."""
    x, y, z = np.indices((side,) * 3)
    height = np.rint(side / 3 + side / 12 * (np.sin(x / side * 9) + np.cos(y / side * 7 + x / side * 3)))
    voxels = np.where(z < height, 1, np.where(z == height, 2, 0))
    voxels[(x % 16 < 4) & (y % 16 < 4) & (z < 3 * side // 4)] = 3
    return voxels


def median_seconds(action: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def build_like(path: Path, size: list[int]) -> None:
    start = time.perf_counter()
    model, grid = OverlappingModel(read_samples(path), 3, TileRotation(4, mirror=True)), Grid(size)
    model.solver(grid, 0, model.ground(grid)).run()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    print(f"{path.name:16}{model.pattern_count:9,} patterns{time.perf_counter() - start:7.1f} s{peak:6} MB so far")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--size", type=int, nargs=3, default=[48, 48, 48])
    options = parser.parse_args()
    for path in options.files:
        build_like(path, options.size)
    if not options.files:
        learn_and_mesh()


def learn_and_mesh() -> None:
    cells, rotation = hills(64), TileRotation(4, mirror=True)
    patterns = len(OverlappingModel(Sample(cells), 3, rotation).patterns)
    rows: dict[str, Callable[[], object]] = {
        "learning 64^3, adjacent": lambda: AdjacentModel(Sample(cells), rotation),
        f"learning 64^3, {patterns:,} patterns of 3^3": lambda: OverlappingModel(Sample(cells), 3, rotation),
    }
    for title, voxels in (("hills", hills(128) - 1), ("noise", np.random.default_rng(0).integers(-4, 4, (128,) * 3))):
        rows[f"meshing 128^3 of {title}, {len(mesh_voxels(voxels).corners):,} faces"] = partial(mesh_voxels, voxels)
    for title, action in rows.items():
        print(f"{title:48}{median_seconds(action):6.2f} s")


if __name__ == "__main__":
    main()
