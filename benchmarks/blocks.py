"""Builds from a stacking kit as it was downloaded, times Generate, and judges the objects that it places.

python -m benchmarks.blocks KIT_FOLDER
"""

from __future__ import annotations

import argparse
import time
from pathlib import Path
from typing import Any

import numpy as np

from tools import sandbox
from wfc_engine.geometry.rays import seen_from_above
from wfc_engine.geometry.surface import Surface
from wfc_engine.pieces.placements import Placements
from wfc_engine.tests.soundness import Structure

from .detect import context, import_kit, ops

_BOXES = (((3, 3), (13, 7), 2), ((3, 7), (7, 13), 3), ((9, 9), (13, 13), 5))
"""The blockout: the first column of each box, the one past its last, and its storeys."""


def structure_of(generator: Any) -> Structure:
    context.view_layer.update()
    objects, surfaces = [obj for obj in generator.children_recursive if obj.type == "MESH" and obj.visible_get()], {}
    for mesh in {obj.data for obj in objects}:
        mesh.calc_loop_triangles()
        points = np.array([vertex.co[:] for vertex in mesh.vertices])
        triangles = points[[triangle.vertices[:] for triangle in mesh.loop_triangles]]
        surfaces[mesh.name] = Surface(triangles, np.zeros(len(triangles), int))
    placed = Placements.joined(Placements.of(obj.data.name, "tile", obj.matrix_world, (0, 0, 0)) for obj in objects)
    return Structure(placed, surfaces, generator.wfc.cell_size[0])


def add_blockout(generator: Any) -> None:
    size, floor = np.array(generator.wfc.cell_size), -0.5 * (generator.wfc.origin == "CENTER")
    points, faces = list[Any](), list[list[int]]()
    for first, past, storeys in _BOXES:
        ends = np.array([(*first, 0), (*past, storeys)]) + np.array([-0.5, -0.5, floor])
        quads = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
        faces += (np.array(quads) + len(points)).tolist()
        points += [tuple(ends[corner, range(3)] * size) for corner in np.ndindex(2, 2, 2)]
    blockout = context.blend_data.objects.new("Blockout", context.blend_data.meshes.new("Blockout"))
    blockout.data.from_pydata(points, [], faces)
    context.scene.collection.objects.link(blockout)
    guide = generator.wfc.guides.add()
    guide.kind, guide.object = "BLOCKOUT", blockout


def overlap(structure: Structure, generator: Any) -> float:
    """Of the blockout's volume and the volume under the structure's tops: their intersection over their union."""
    points = np.moveaxis(np.mgrid[-0.37:15.5:0.25, -0.37:15.5:0.25], 0, -1)
    size, floor = generator.wfc.cell_size, -0.5 * (generator.wfc.origin == "CENTER")
    built = (seen_from_above(structure.surface, points)[0] * size[0] / size[2] - floor).clip(0, None)
    ground = np.median(built[:, :8])
    built, wanted = (built - ground).clip(0, None), np.zeros(built.shape)
    for first, past, storeys in _BOXES:
        wanted[((points + 0.5 >= first) & (points + 0.5 < past)).all(axis=2)] = storeys
    return float(np.minimum(built, wanted).sum() / np.maximum(built, wanted).sum())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kit", type=Path)
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    ops.wm.read_homefile(use_empty=True)
    import_kit(options.kit, "*", as_tagged=False)
    generator = context.view_layer.objects.active
    ops.wfc.detect()
    generator.wfc.size, floating = (16, 16, 8), 0
    for generator.wfc.seed in range(options.seeds):
        wall, cpu = time.perf_counter(), time.process_time()
        ops.wfc.generate()
        took = f"{time.perf_counter() - wall:.2f} s ({time.process_time() - cpu:.2f} s of CPU)"
        structure = structure_of(generator)
        pickups = {obj.data.name for obj in context.scene.objects if obj.data and obj.get("wfc_patch") == "pickup"}
        floating += len(loose := [name for name in structure.floating() if name not in pickups])  # which hover
        print(f"Generate: {took}. {len(loose)} pieces float, and {structure.hollow():.2%} of rays meet a back.")
    add_blockout(generator)
    generator.wfc.level.dressing.props = generator.wfc.level.dressing.buildings = 0
    ops.wfc.generate()
    print(f"With a blockout: {overlap(structure_of(generator), generator):.0%} overlap.")
    return int(floating > 0)


if __name__ == "__main__":
    sandbox.leave(main())
