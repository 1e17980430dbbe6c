"""Times Detect and Generate on a ground kit, as `python -m benchmarks.land FOLDER`."""

from __future__ import annotations

import argparse
import statistics
from pathlib import Path
from timeit import timeit

from tools import sandbox

from .detect import context, import_kit, ops


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="of .glb, .gltf, .fbx or .obj files")
    parser.add_argument("--size", type=int, default=30, help="cells along each side of the map")
    arguments = parser.parse_args()
    ops.wm.read_homefile(use_empty=True)
    import_kit(arguments.folder, "**/*")
    settings = context.object.wfc
    print(f"Detect: {timeit(ops.wfc.detect, number=1):.2f} s, as {settings.level.kind}")
    settings.size[:2], times = [arguments.size] * 2, []
    for seed in range(6):
        settings.seed = seed
        times.append(timeit(ops.wfc.generate, number=1))
    print(f"Generate: {times[0]:.2f} s for the first seed, and {statistics.median(times[1:]):.2f} s for the next")


if __name__ == "__main__":
    main()
    sandbox.leave(0)
