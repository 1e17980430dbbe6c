"""Times solving and placing on an irregular grid of about 10,000 faces: the planet's tiles, or a folder of models."""

from __future__ import annotations

import importlib
import sys
import time
from pathlib import Path

from tools import sandbox

RINGS = 28


def main() -> None:
    module = sandbox.install()
    bpy, generation = importlib.import_module("bpy"), importlib.import_module(f"{module}.generating.generation")
    bpy.ops.wm.read_homefile(use_empty=True)
    if folder := next(map(Path, sys.argv[1:]), None):
        for file in sorted([*folder.rglob("*.glb"), *folder.rglob("*.gltf")]):
            bpy.ops.import_scene.gltf(filepath=str(file))
        bpy.ops.wfc.add_generator()
        bpy.ops.wfc.detect()
    else:
        bpy.ops.wfc.add_example(kit="PLANET")
    scene, generator = bpy.context.scene, bpy.context.view_layer.objects.active
    generator.wfc.level.kind, generator.wfc.cuts = "NONE", 0
    generator.wfc.guides.clear()
    bpy.ops.wfc.add_grid(size=RINGS)
    for props in (0, 1):
        generator.wfc.level.dressing.props = generator.wfc.level.dressing.buildings = props
        times = [time.perf_counter()]
        job = generation.begin(scene, generator)
        times.append(time.perf_counter())
        result = job.solver().run()
        times.append(time.perf_counter())
        generation.finish(scene, generator, job, result)
        bpy.context.view_layer.update()
        times.append(time.perf_counter())
        spent = (f"{name} {times[n + 1] - times[n]:.2f} s" for n, name in enumerate(("read", "solve", "place")))
        corners = sum(len(obj.data.loops) for obj in generator.children if "Bent" in obj.name)
        print(f"{job.grid.cell_count:,} cells, {corners:,} corners, props {props}: {', '.join(spent)}", flush=True)
    sandbox.leave(0)


if __name__ == "__main__":
    main()
