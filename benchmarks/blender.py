"""Times the installed add-on: read, solve and place; generating again; a live step; and a real kit if one is given."""

from __future__ import annotations

import argparse
import json
import math
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tools import sandbox

sandbox.install()

import bpy  # noqa: E402

ops: Any = bpy.ops
context: Any = bpy.context


def seconds(action: Callable[[], object]) -> float:
    """With Blender's own evaluation of what the action placed."""
    start = time.perf_counter()
    action()
    context.view_layer.update()
    return time.perf_counter() - start


def example(kit: str, **settings: object) -> Any:
    ops.wm.read_homefile(use_empty=True)
    ops.wfc.add_example(kit=kit)
    generator = context.view_layer.objects.active
    for name, value in settings.items():
        setattr(generator.wfc, name, value)
    context.view_layer.update()
    return generator


def tagged_kit(folder: Path) -> Any:
    ops.wm.read_homefile(use_empty=True)
    ops.import_scene.fbx(filepath=str(next(folder.glob("*.fbx"))))
    for name, tags in json.loads((folder / "tags.json").read_text()).items():
        if name not in bpy.data.objects:
            context.scene.collection.objects.link(bpy.data.objects.new(name, None))
        for key, value in tags.items():
            bpy.data.objects[name][key] = value
    ops.wfc.add_generator()
    settings = context.view_layer.objects.active.wfc
    settings.size, settings.origin = (24, 24, 7), "CENTER"
    for border, tiles in ((settings.border_bottom, "Solid"), (settings.border_top, "Empty")):
        border.mode, border.tiles = "TILES", tiles
    return context.view_layer.objects.active


def report(title: str, generator: Any) -> None:
    first = seconds(ops.wfc.generate)
    again = statistics.median(seconds(ops.wfc.generate) for _ in range(3))
    x, y, z = generator.wfc.size
    print(f"{title:34}{x * y * z:>10,}{first:9.2f}{again:9.2f}{seconds(ops.wfc.clear):9.2f}", flush=True)


def resident_after(generations: int) -> float:
    """In MB, as Linux counts it. NaN elsewhere."""
    for _ in range(generations):
        seconds(ops.wfc.new_seed)
    status = Path("/proc/self/status")
    return int(status.read_text().partition("VmRSS:")[2].split()[0]) / 1024 if status.exists() else math.nan


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--kit", type=Path, help="a folder with an .fbx and tags.json, whose tiles include Solid and Empty"
    )
    options = parser.parse_args()
    print(f"Blender {bpy.app.version_string}\n{'seconds':34}{'cells':>10}{'first':>9}{'again':>9}{'clear':>9}")
    report("castle", example("CASTLE"))
    report("ladder, instances", example("LADDER", size=(400, 250, 1), order="AUTO"))
    report("pipes, instances", example("PIPES", size=(100, 100, 10)))
    report("castle, instances", example("CASTLE", size=(120, 120, 7)))
    report("ladder, instances", example("LADDER", size=(1000, 1000, 1), order="AUTO"))
    for output in ("OBJECTS", "MESH"):
        report(f"ladder, {output.lower()}", example("LADDER", size=(100, 100, 1), order="AUTO", output=output))
    if options.kit:
        report(options.kit.name, tagged_kit(options.kit))
    example("CASTLE")
    first, last = (resident_after(count) for count in (20, 200))
    print(f"Generating the castle 200 more times changes the memory in use by {last - first:+.1f} MB")
    example("LADDER", size=(32, 32, 1))
    steps = [seconds(ops.wfc.step) for _ in range(200)][1:]
    print(f"A step on 32 x 32, without drawing: {1000 * statistics.median(steps):.1f} ms")


if __name__ == "__main__":
    main()
    sandbox.leave(0)
