"""Replaces a generator's output. All that can fail is done before the old one is touched."""

from __future__ import annotations

from collections.abc import Iterator
from typing import cast

import bpy
import numpy as np
from bpy.types import Mesh, NodesModifier, NodeTree, Object, Scene
from mathutils import Matrix

from wfc_engine.base.arrays import Floats, Ints
from wfc_engine.base.limits import require_at_most
from wfc_engine.grid.cell_space import CellSpace

from ..generator.objects import mark_as_made
from ..generator.settings import settings_of
from ..host.meshes.transfer import write_mesh
from . import ownership
from .instances import Instanced, make_instancer, set_points
from .one_mesh import Merging
from .ownership import Batch
from .stamps import Stamp, Stamps

MAX_OBJECTS = 50_000


def require_few_objects(count: int, mend: str = "Set Output to Instances or One Mesh.") -> None:
    require_at_most(count, MAX_OBJECTS, "separate objects", mend)


def place(scene: Scene, generator: Object, stamps: Stamps, space: CellSpace, cells: Ints, method: str) -> str:
    """Returns the method used, which differs only for AUTO."""
    pivots, indices = space.points_of(cells, stamps.solid)
    if method == "AUTO":
        method = stamps.usual_method(len(pivots))
    lit_pivots, lit_indices = space.points_of(cells, stamps.lit)
    lights = [stamps.lights(variant) for variant in stamps.lit]
    require_few_objects(sum(len(lights[n]) for n in lit_indices.tolist()) + len(pivots) * (method == "OBJECTS"))
    name = f"{generator.name} Result"
    with Batch() as batch:
        tree, names = None, [name]
        if method == "OBJECTS":
            placed = list(_copies([[stamps.mesh(variant, batch)] for variant in stamps.solid], pivots, indices))
            names = []
        elif method == "INSTANCES":
            tree, points = make_instancer(generator.name, stamps, batch), batch.add(bpy.data.meshes.new(name), name)
            set_points(points, pivots, indices)
            placed = [Stamp(points, np.eye(4))]
        else:
            settings, placed, names = settings_of(generator), [], []
            merging = Merging(settings.weld, settings.drop_hidden, settings.chunk_size)
            for (x, y, z), arrays in stamps.merged(cells, merging):
                names.append(f"{generator.name[:40]} Chunk {x}_{y}_{z}" if merging.chunk_size else name)
                placed.append(Stamp(batch.add(write_mesh(names[-1], arrays), names[-1]), np.eye(4)))
        objects = _swap(scene, generator, placed + list(_copies(lights, lit_pivots, lit_indices)), tree)
    names = names[: len(placed)]
    _name(objects, names + [_tile_name(generator, number) for number in range(len(names), len(objects))])
    return method


def clear(generator: Object) -> None:
    old = ownership.output_of(generator)
    ownership.spare_the_users(generator, old)
    ownership.remove(old)
    ownership.remove(ownership.variations_of(generator))
    ownership.remove_unused()


def add_copies(instancer: Object, instanced: list[Instanced], name: str) -> list[Object]:
    """A plain object for each instance, beside the instancer under its parent, and in no collection yet."""
    copies: list[Object] = []
    for each in instanced:
        stamp = Stamp(cast(Mesh, each.proxy.data), each.matrix)
        for data, matrix in _copies([[stamp]], each.pivots, np.zeros(len(each.pivots), dtype=np.intp)):
            copies.append(copy := bpy.data.objects.new(f"{name} {len(copies):05}", data))
            copy.parent, copy.matrix_basis = instancer.parent, instancer.matrix_local @ Matrix(matrix.tolist())
    return copies


def tile_stem(generator: Object) -> str:
    return f"{generator.name[:40]} Tile"


def _copies(stamps: list[list[Stamp]], pivots: Floats, indices: Ints) -> Iterator[Stamp]:
    for pivot, index in zip(pivots, indices.tolist(), strict=True):
        for data, matrix in stamps[index]:
            moved = matrix.copy()
            moved[:3, 3] += pivot
            yield Stamp(data, moved)


def _swap(scene: Scene, generator: Object, placed: list[Stamp], tree: NodeTree | None) -> list[Object]:
    """Old objects are used again, since Blender takes quadratic time to remove them."""
    old = ownership.output_of(generator)
    ownership.spare_the_users(generator, old)
    spare = {kind: [obj for obj in reversed(old) if obj.type == kind] for kind in ("MESH", "LIGHT")}
    home = ownership.home_for(scene, generator, old) if placed else scene.collection
    objects, in_scene = [], set(scene.objects)
    for number, (data, matrix) in enumerate(placed):
        kind = "MESH" if isinstance(data, bpy.types.Mesh) else "LIGHT"
        if spare[kind]:
            obj = spare[kind].pop()
            _reset(obj)
            obj.data = data
        else:
            obj = bpy.data.objects.new(_tile_name(generator, number), data)
            mark_as_made(obj)
            obj.parent = generator
        if obj not in in_scene:
            home.objects.link(obj)
        obj.matrix_basis = Matrix(matrix.tolist())
        obj[ownership.SERIAL] = number
        objects.append(obj)
    if tree:
        cast(NodesModifier, objects[0].modifiers.new("WFC Tiles", "NODES")).node_group = tree
    kept = set(objects)
    ownership.remove([obj for obj in old if obj not in kept])
    return objects


def _tile_name(generator: Object, number: int) -> str:
    """Ascending and padded, or Blender takes quadratic time to find a place for each name."""
    return f"{tile_stem(generator)} {number:05}"


def _name(objects: list[Object], names: list[str]) -> None:
    """Twice, since an object that is used again may hold the name that another is to get."""
    misnamed = {
        obj: name for obj, name in zip(objects, names, strict=True) if not f"{obj.name}.".startswith(f"{name}.")
    }
    ownership.rename({obj: f"{name}.000" for obj, name in misnamed.items()})
    ownership.rename(misnamed)


def _reset(obj: Object) -> None:
    """Takes back what the user may have done to a tile of the old result."""
    for stack in (obj.modifiers, obj.constraints):
        if stack:
            stack.clear()
    for slot in obj.material_slots:
        if slot.link == "OBJECT":
            slot.material, slot.link = None, "DATA"
    if obj.animation_data:
        obj.animation_data_clear()
    if obj.hide_viewport or obj.hide_render:
        obj.hide_viewport = obj.hide_render = False
    if obj.hide_get():
        obj.hide_set(False)
    obj.matrix_parent_inverse.identity()
