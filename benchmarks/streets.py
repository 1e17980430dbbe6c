"""Makes towns or race tracks from a kit as it was downloaded, and looks down on the exported glTF.

python -m benchmarks.streets KIT_FOLDER

The check knows nothing of the plan. It counts the rays from above that meet nothing, and the buildings whose
`wfc_front` looks at a piece of road.
"""

from __future__ import annotations

import argparse
import importlib
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np

from tools import sandbox

from .detect import import_kit

_RAYS_ACROSS_A_CELL = 3
_FRONTS = {"+y": (0, 1, 0), "+x": (1, 0, 0), "-y": (0, -1, 0), "-x": (-1, 0, 0)}


def judge(bpy: Any, path: Path, size: int, unit: float, fronts: dict[str, Any], roads: set[str]) -> list[int]:
    """Rays that fell through, rays cast, buildings that face a road, and buildings."""
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(path))
    scene, depsgraph = bpy.context.scene, bpy.context.evaluated_depsgraph_get()
    steps = ((np.arange(size * _RAYS_ACROSS_A_CELL) + 0.45) / _RAYS_ACROSS_A_CELL - 0.5) * unit
    hits = [scene.ray_cast(depsgraph, (x, y, 99 * unit), (0, 0, -1))[0] for x in steps for y in steps]
    paved = {tuple(obj["wfc_cell"][:2]) for obj in scene.objects if obj.get("wfc_piece") in roads}
    facing = []
    for obj in (obj for obj in scene.objects if obj.get("wfc_piece") in fronts):
        matrix, corners = np.array(obj.matrix_world), np.array(obj.bound_box)
        ahead = matrix[:2, :3] @ fronts[obj["wfc_piece"]]
        ahead /= np.linalg.norm(ahead)
        plan = (corners @ matrix[:2, :3].T + matrix[:2, 3]) / unit
        door = plan.mean(axis=0) + ahead * (np.ptp(plan @ ahead) / 2 + 0.6)
        facing.append(tuple(np.rint(door).astype(int).tolist()) in paved)
    return [hits.count(False), len(hits), sum(facing), len(facing)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kit", type=Path)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--size", type=int, default=30)
    options = parser.parse_args()
    bpy: Any = importlib.import_module("bpy")
    bpy.ops.wm.read_homefile(use_empty=True)
    import_kit(options.kit, "**/*")
    settings, start = bpy.context.view_layer.objects.active.wfc, time.perf_counter()
    bpy.ops.wfc.detect()
    print(f"Detect: {time.perf_counter() - start:.2f} s, {settings.level.kind}.")
    settings.size, unit, times = (options.size, options.size, 1), settings.cell_size[0], []
    roads = {obj.name for obj in bpy.data.objects if obj.get("wfc_terrain") == "road"}
    buildings = (obj for obj in bpy.data.objects if roads and obj.get("wfc_role", "building") == "building")
    fronts = {obj.name: _FRONTS[obj["wfc_front"]] for obj in buildings if obj.get("wfc_front") in _FRONTS}
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{seed}.glb") for seed in range(options.seeds)]
        for settings.seed, path in enumerate(paths):
            start = time.perf_counter()
            bpy.ops.wfc.generate()
            times.append(time.perf_counter() - start)
            bpy.ops.wfc.export(filepath=str(path))
        holes, cast, facing, built = np.sum([judge(bpy, p, options.size, unit, fronts, roads) for p in paths], axis=0)
    print(f"Generate: median {np.median(times):.2f} s, most {max(times):.2f} s. {holes} of {cast} rays fell through.")
    if built:
        print(f"{facing} of {built} buildings face a road.")
    return int(holes > 0 or facing < 0.8 * built)


if __name__ == "__main__":
    sandbox.leave(main())
