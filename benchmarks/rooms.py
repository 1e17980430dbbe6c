"""Imports a kit, presses Detect and Generate, and has a walker judge the exported glTF of each seed."""

from __future__ import annotations

import argparse
import tempfile
import time
from pathlib import Path

from tools import sandbox

from .detect import context, import_kit, ops
from .walker import judge, read_glb


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kit", type=Path, help="a folder of models")
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--size", type=int, nargs=3, default=(12, 12, 2))
    parser.add_argument("--radius", type=float, default=0.1, help="the walker's, in storeys")
    parser.add_argument("--time", action="store_true", help="time Generate, and judge nothing")
    args = parser.parse_args()
    ops.wm.read_homefile(use_empty=True)
    import_kit(args.kit, "*")
    settings = context.object.wfc
    ops.wfc.detect()
    settings.size = args.size
    with tempfile.TemporaryDirectory() as folder:
        for settings.seed in range(args.seeds):
            start = time.perf_counter()
            ops.wfc.generate()
            context.view_layer.update()
            line = f"{args.kit.name}, seed {settings.seed}: {time.perf_counter() - start:.2f} s"
            if not args.time:
                ops.wfc.export(filepath=str(path := Path(folder, "level.glb")))
                found = judge(read_glb(path), args.radius)
                line += f", {found.reached:.2%} reached, goal {found.reaches_goal}, way out {found.has_way_out}"
                line += f", falls {len(found.falls)}, flickers {sorted(set(found.flickers))}"
            print(line, flush=True)


if __name__ == "__main__":
    main()
    sandbox.leave(0)
