"""Times dressing a map of the Hex Island example, or of a kit that is given as a folder of glTF files.

python -m benchmarks.dressing [FOLDER]
"""

from __future__ import annotations

import argparse
import importlib
import statistics
import time
from pathlib import Path

from tools import sandbox


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="a kit, which is imported and detected")
    parser.add_argument("--size", type=int, default=30, help="cells along each side of the map")
    arguments, module = parser.parse_args(), sandbox.install()
    bpy = importlib.import_module("bpy")
    bpy.ops.wm.read_homefile(use_empty=True)
    if arguments.folder:
        for path in sorted(arguments.folder.rglob("*.gl[bt]*")):
            bpy.ops.import_scene.gltf(filepath=str(path), loglevel=50)
        bpy.ops.wfc.add_generator()
        bpy.ops.wfc.detect()
    else:
        bpy.ops.wfc.add_example(kit="HEX_ISLAND")
    generator = bpy.context.view_layer.objects.active
    generator.wfc.size[:2] = [arguments.size] * 2
    task = importlib.import_module(f"{module}.reading.job").read_job(bpy.context.scene, generator).task
    level, dress, times = task.level, importlib.import_module(type(task.level.dressing).__module__).dress, []
    for seed in range(5):
        cells = task.solver(seed).run().cells
        built, started = level.build(task.grid, cells, seed), time.perf_counter()
        count = len(dress(level.pieces, level.tiles, task.grid, cells, built, seed, level.dressing))
        times.append(time.perf_counter() - started)
    print(f"{count} props: {times[0]:.2f} s for the first seed, and {statistics.median(times[1:]):.2f} s for the next")


if __name__ == "__main__":
    main()
    sandbox.leave(0)
