"""Makes villages from a kit as it was downloaded, and casts rain at the exported glTF.

python -m benchmarks.houses KIT_FOLDER

The check knows nothing of the plan. Under every piece with the role `roof`, it sends rays up and out at every slant.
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

_RAYS = 60


def leaks(bpy: Any, path: Path, height: float) -> tuple[int, int]:
    """How many rays left the houses, and how many were cast."""
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(path))
    scene, depsgraph, rng = bpy.context.scene, bpy.context.evaluated_depsgraph_get(), np.random.default_rng(0)
    points, faces = list[Any](), list[list[int]]()
    for obj in (obj for obj in scene.objects if obj.type == "MESH"):
        mesh = obj.evaluated_get(depsgraph).data
        faces += [[len(points) + n for n in face.vertices] for face in mesh.polygons]
        points += [obj.matrix_world @ vertex.co for vertex in mesh.vertices]
    tree = importlib.import_module("mathutils.bvhtree").BVHTree.FromPolygons(points, faces)
    escaped = cast = 0
    for roof in (obj for obj in scene.objects if obj.get("wfc_role") == "roof"):
        corners = np.array(roof.bound_box) @ np.array(roof.matrix_world)[:3, :3].T + roof.matrix_world.translation[:]
        start = (*corners.mean(axis=0)[:2], (roof["wfc_cell"][2] + 0.7) * height)
        for x, y, z in rng.normal(size=(_RAYS, 3)):
            escaped, cast = escaped + (tree.ray_cast(start, (x, y, abs(z)))[0] is None), cast + 1
    return escaped, cast


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kit", type=Path)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--size", type=int, nargs=3, default=(30, 30, 2))
    options = parser.parse_args()
    bpy: Any = importlib.import_module("bpy")
    bpy.ops.wm.read_homefile(use_empty=True)
    import_kit(options.kit, "**/*")
    settings, times = bpy.context.view_layer.objects.active.wfc, []
    bpy.ops.wfc.detect()
    settings.size, height = options.size, settings.cell_size[2]
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{seed}.glb") for seed in range(options.seeds)]
        for settings.seed, path in enumerate(paths):
            start = time.perf_counter()
            bpy.ops.wfc.generate()
            times.append(time.perf_counter() - start)
            bpy.ops.wfc.export(filepath=str(path))
        escaped, cast = np.sum([leaks(bpy, path, height) for path in paths], axis=0)
    print(f"Generate: median {np.median(times):.2f} s, most {max(times):.2f} s. {escaped} of {cast} rays got through.")
    return int(escaped > 0 or not cast)


if __name__ == "__main__":
    sandbox.leave(main())
