"""Times Detect on a folder of models or a bundled kit, and scores its joins against the kit's own tags."""

from __future__ import annotations

import argparse
import json
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from tools import sandbox
from wfc_engine import Rotation, TileSet
from wfc_engine.base.arrays import Bools

sandbox.install()

import bpy  # noqa: E402

ops: Any = bpy.ops
context: Any = bpy.context

Tags = Mapping[str, Mapping[str, Any]]
_SOCKET_TAGS = ("wfc_sides", "wfc_top", "wfc_bottom", "wfc_geomorph", "wfc_symmetry", "wfc_becomes")


def import_kit(folder: Path, pattern: str, as_tagged: bool = True) -> Tags:
    """Returns the folder's tags.json, if it has one. `as_tagged` keeps only the pieces that it names."""
    importers = {".glb": ops.import_scene.gltf, ".fbx": ops.import_scene.fbx, ".obj": ops.wm.obj_import}
    importers[".gltf"] = importers[".glb"]
    for path in sorted(folder.glob(pattern)):
        if path.suffix in importers:
            importers[path.suffix](filepath=str(path))
    truth: Tags = json.loads((folder / "tags.json").read_text()) if (folder / "tags.json").exists() else {}
    ops.wfc.add_generator()
    if truth and as_tagged:
        tiles = context.object.wfc.tiles = bpy.data.collections.new("Kit")
        for name in truth:
            tiles.objects.link(bpy.data.objects.get(name) or bpy.data.objects.new(name, None))
    return truth


def strip_example(kit: str) -> Tags:
    ops.wfc.add_example(kit=kit)
    truth = read_tags()
    for tile in context.object.wfc.tiles.objects:
        for tag in truth[tile.name]:
            del tile[tag]
    return truth


def read_tags() -> Tags:
    tags = {obj.name: {key: value for key, value in obj.items() if key.startswith("wfc_")} for obj in bpy.data.objects}
    return {name: own for name, own in tags.items() if own}


def joins(tags: Tags, names: list[str], cell: str) -> Bools:
    """`[axis, a, b]` by sockets alone, for every turn of every piece. One that is no tile joins nothing."""
    turns = 4 if cell == "square" else 6
    kit = TileSet({n: {k: v for k, v in own.items() if k in _SOCKET_TAGS} for n, own in tags.items()}, turns, cell=cell)
    poses = [(name, Rotation(degrees)) for name in names for degrees in range(0, 360, 360 // turns)]
    present = np.array([name in tags for name, _ in poses])
    numbers = [kit.variants.index(kit.rotation.rotate(*pose) or "") if pose[0] in tags else 0 for pose in poses]
    table: Bools = kit.rules.allowed[:, numbers][:, :, numbers] & present & present[:, None]
    return table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kit", help="a folder of .glb, .fbx or .obj files, or an example such as CASTLE")
    parser.add_argument("--files", default="*", help="a pattern such as 'ground_*'")
    options = parser.parse_args()
    ops.wm.read_homefile(use_empty=True)
    truth = import_kit(Path(options.kit), options.files) if Path(options.kit).is_dir() else strip_example(options.kit)
    wall, cpu = time.perf_counter(), time.process_time()
    ops.wfc.detect()
    print(f"Detect: {time.perf_counter() - wall:.2f} s ({time.process_time() - cpu:.2f} s of CPU)")
    if truth:
        right, found = (joins(tags, list(truth), context.object.wfc.cell.lower()) for tags in (truth, read_tags()))
        for faces, axes in (("sides", slice(-1)), ("top to bottom", slice(-1, None))):
            both = (right & found)[axes].sum()
            print(f"{faces}: recall {both / right[axes].sum():.1%}, precision {both / found[axes].sum():.1%}")
    sandbox.leave(0)


if __name__ == "__main__":
    main()
