"""Output as separate objects, and the exchange of a generator's old objects for new ones."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any, NamedTuple, cast

import bpy
import numpy as np
from bpy.types import Collection, Light, Mesh, NodesModifier, NodeTree, Object, Scene
from mathutils import Matrix

from wfc_engine.base.limits import require_at_most
from wfc_engine.interface import ROLES, Placements, grouped, is_sheared, poses_of

from ..generator.objects import unmark
from ..reading.looks import USUAL_LOOK, Look, look_of, set_look
from . import ownership
from .ownership import PLACED, Batch
from .records import Record, additions_to, state_of, write_record
from .stamps import Stamps

MAX_OBJECTS = 50_000

_SPARE = "_wfc_spare"
_QUICK_TO_DELETE = 5_000_000
"""Objects deleted, times objects in the file: Blender goes through them all for each. This takes about 0.3 s."""


class Item(NamedTuple):
    """An object that is to be made."""

    data: Mesh | Light | None
    record: Record
    look: Look = USUAL_LOOK
    name: str = ""
    """One that has none is numbered."""
    tree: NodeTree | None = None


def require_few_objects(count: int, mend: str = "Set Output to Instances or One Mesh.") -> None:
    require_at_most(count, MAX_OBJECTS, "separate objects", mend)


def separate(stamps: Stamps, placed: Placements, batch: Batch) -> list[Item]:
    """An object for each placement: first those with a mesh, in the order of their cells."""
    require_few_objects(len(placed))
    bare = np.array([not stamps.geometry(name).pieces for name in placed.names], dtype=np.bool_)[placed.piece]
    placed = placed.only(np.lexsort([*placed.cell.T[::-1], bare]))
    poses, matrices = poses_of(placed), placed.matrix.astype(np.float64)
    upright, cells, items = matrices.copy(), placed.cell.tolist(), {}
    upright[:, :3, :3] = poses.spread(poses.axes)
    for number, rows in grouped(poses.spread(poses.form)).items():
        data, own = stamps.stamp(form := poses.forms[number], batch)
        if is_sheared((upright[rows] @ own)[:, :3, :3]).any():
            data, own = stamps.stamp(form, batch, bake=True)
        for row, basis in zip(rows.tolist(), upright[rows] @ own, strict=True):
            record = Record(form.piece, ROLES[placed.role[row]], cells[row], matrices[row], basis)
            items[row] = Item(data, record, stamps.geometry(form.piece).look)
    return [items[row] for row in range(len(placed))]


def exchange(scene: Scene, generator: Object, old: list[Object], items: Sequence[Item]) -> list[Object]:
    """Makes an object of each item, in place of `old`. `write_records` must follow, once their data has its names."""
    home = ownership.home_of(scene, ownership.output_of(generator)) if items else None
    ownership.spare_children(set(old))
    plain = [item for item in items if isinstance(item.data, Mesh) and not item.name]
    again = _spares(generator, old)[: len(plain)] if plain else []
    in_scene = set(scene.objects) if again else set()
    _discard(list(set(old).difference(again)), home)
    if items and home is None:
        home = _new_home(scene, generator)
    free, again, objects = _free_names(generator), again[::-1], []
    for item in items:
        reused = bool(again) and isinstance(item.data, Mesh) and not item.name
        obj = _reset(again.pop(), item) if reused else bpy.data.objects.new(item.name or next(free), item.data)
        if not (reused and obj in in_scene):
            cast(Collection, home).objects.link(obj)
        ownership.claim(obj)
        obj.parent, obj.matrix_basis, obj[PLACED] = generator, Matrix(item.record.basis.tolist()), 1
        set_look(obj, item.look)
        if item.tree:
            cast(NodesModifier, obj.modifiers.new("WFC Tiles", "NODES")).node_group = item.tree
        objects.append(obj)
    return objects


def write_records(objects: list[Object], items: Sequence[Item]) -> None:
    states: dict[object, int] = {}
    for obj, item in zip(objects, items, strict=True):
        if (key := (item.data, item.look)) not in states:
            states[key] = state_of(obj)
        write_record(obj, item.record._replace(state=states[key]))


def _spares(generator: Object, old: list[Object]) -> list[Object]:
    """Objects to be used again, by name. Where deleting is quick there are none, so that nothing is inherited."""
    found = [obj for obj in bpy.data.objects if not obj.users and obj.get(_SPARE) is not None]
    found += [obj for obj in old if obj.type == "MESH"] if _is_slow_to_delete(old) else []
    stem = _stem(generator)
    plain = (obj for obj in found if obj.name.startswith(stem) and not (additions_to(obj) or look_of(obj)))
    return sorted(plain, key=lambda obj: obj.name)


def _discard(objects: list[Object], home: Collection | None) -> None:
    """Where deleting would freeze Blender, they are only taken out of the scene. With no user, they are not saved."""
    leaving = set(objects)
    if emptied := [each for each in ownership.emptied_homes(leaving) if each != home]:
        bpy.data.batch_remove(emptied)
    if not _is_slow_to_delete(objects):
        bpy.data.batch_remove(objects)
        return
    for collection in (*bpy.data.collections, *(scene.collection for scene in bpy.data.scenes)):
        for obj in leaving.intersection(collection.objects):
            collection.objects.unlink(obj)
    ownership.claim(blank := bpy.data.meshes.new("WFC Spare"))
    for obj in objects:
        obj.parent = None
        unmark(obj)
        if obj.type == "MESH":
            obj.data, obj[_SPARE] = blank, 1


def _is_slow_to_delete(objects: list[Object]) -> bool:
    return len(objects) * len(bpy.data.objects) > _QUICK_TO_DELETE


def _reset(obj: Any, item: Item) -> Object:
    obj.pop(_SPARE, None)
    obj.data, obj.rotation_mode = item.data, "XYZ"
    obj.matrix_parent_inverse.identity()
    if obj.hide_viewport or obj.hide_select:
        obj.hide_viewport = obj.hide_select = False
    if obj.users and obj.hide_get():
        obj.hide_set(False)
    return cast(Object, obj)


def _new_home(scene: Scene, generator: Object) -> Collection:
    ownership.claim(home := bpy.data.collections.new(f"{generator.name} Output"))
    scene.collection.children.link(home)
    return home


def _stem(generator: Object) -> str:
    return f"{generator.name.encode()[:48].decode(errors='ignore')} Tile "


def _free_names(generator: Object) -> Iterator[str]:
    """Ascending and padded, or Blender takes quadratic time to find a place for each name."""
    taken, stem = set(bpy.data.objects.keys()), _stem(generator)
    return (name for number in count() if (name := f"{stem}{number:05}") not in taken)
