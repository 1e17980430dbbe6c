"""Times Detect and Generate on kits as they were downloaded, and can render what each gives."""

from __future__ import annotations

import argparse
import importlib
import statistics
import sys
from pathlib import Path
from timeit import timeit

from tools import sandbox

from .detect import context, import_kit, ops


def measure(folder: Path, size: int, pictures: Path | None, surface: str | None) -> None:
    ops.wm.read_homefile(use_empty=True)
    import_kit(folder, "**/*", as_tagged=False)
    settings, detect = context.object.wfc, timeit(ops.wfc.detect, number=1)
    settings.size[:2], times = (size, size), []
    if surface:
        ops.wfc.add_grid(kind=surface, size=4 if surface == "BALL" else 6)
    for settings.seed in range(3):
        times.append(timeit(ops.wfc.generate, number=1))
    generate = f"{times[0]:.1f} s for the first seed and {statistics.mean(times[1:]):.1f} s for the next"
    where = surface or settings.size[:]
    print(f"{folder.name}, {settings.level.kind} at {where}: Detect {detect:.1f} s, Generate {generate}")
    if pictures:
        module = next(name for name in sys.modules if name.endswith("wfc_tiles"))
        picture = str(pictures / f"{folder.name}.png")
        importlib.import_module(f"{module}.cli").main(
            ["--size", "16", "16", str(settings.size[2]), "--render", picture]
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", help="of .glb, .gltf, .fbx or .obj files")
    parser.add_argument("--size", type=int, default=30, help="cells along each side of the map")
    parser.add_argument("--pictures", type=Path, help="a folder for a render of each, at 16 x 16")
    parser.add_argument("--surface", choices=("IRREGULAR", "BALL"))
    options = parser.parse_args()
    for folder in options.folders:
        measure(folder, options.size, options.pictures, options.surface)


if __name__ == "__main__":
    main()
    sandbox.leave(0)
