"""The data-blocks that make up an output: made together, and removed together."""

from __future__ import annotations

from types import TracebackType
from typing import TypeVar

import bpy
from bpy.types import ID, Collection, Curve, Material, Mesh, NodeTree, Object, Scene

from wfc_engine import InputError

from ..generator.objects import mark_as_made, unmark, was_made

SERIAL = "_wfc_serial"
"""On each object of an output: its number there."""
VARIATION = "_wfc_variation"
"""On each object of a variation: its seed."""

_KINDS = {
    "node_groups": NodeTree,
    "collections": Collection,
    "objects": Object,
    "meshes": Mesh,
    "curves": Curve,
    "materials": Material,
}
"""What an output can be made of. Each may use those after it."""

Block = TypeVar("Block", bound=ID)


class Batch:
    """New data-blocks. When the `with` ends, those of the old output go; if anything failed, the new ones do."""

    def __init__(self) -> None:
        self._names: dict[ID, str] = {}

    def add(self, block: Block, name: str) -> Block:
        mark_as_made(block)
        self._names[block] = name
        return block

    def __enter__(self) -> Batch:
        return self

    def __exit__(self, failure: type[BaseException] | None, _: object, __: TracebackType | None) -> None:
        if failure:
            bpy.data.batch_remove(list(self._names))
        in_use = {} if failure else {block: name for block, name in self._names.items() if block.users}
        remove_unused()
        # The old output held these names while the new one was made.
        rename(in_use)


def rename(names: dict[Block, str]) -> None:
    """Each block takes its name only if that is free, or Blender would rename the one that has it."""
    taken: dict[str, set[str]] = {}
    for block, name in names.items():
        if block.name != name:
            kind = next(kind for kind, cls in _KINDS.items() if isinstance(block, cls))
            if kind not in taken:
                taken[kind] = set(getattr(bpy.data, kind).keys())
            if name not in taken[kind] and len(name.encode()) < 64:
                block.name = name


def output_of(generator: Object) -> list[Object]:
    """A copy that the user made of a tile has its marks too. It has a later name, and is the user's."""
    by_serial: dict[int, Object] = {}
    for obj in filter(_is_placed, generator.children):
        by_serial.setdefault(obj[SERIAL], obj)
    return [by_serial[serial] for serial in sorted(by_serial)]


def variations_of(generator: Object) -> list[Object]:
    return [obj for obj in generator.children if was_made(obj) and obj.get(VARIATION) is not None]


def require_output(generator: Object) -> list[Object]:
    if not (found := output_of(generator)):
        raise InputError(f"'{generator.name}' has no result yet. Press Generate first.")
    return found


def instancer_tree(obj: Object) -> NodeTree | None:
    trees = (getattr(modifier, "node_group", None) for modifier in obj.modifiers)
    return next(filter(was_made, trees), None)


def has_instances(generator: Object) -> bool:
    """Quick enough for a panel: it looks at no objects unless some generator has instances."""
    return any(map(was_made, bpy.data.node_groups)) and any(map(instancer_tree, output_of(generator)[:1]))


def release(obj: Object) -> None:
    """Makes it the user's."""
    unmark(obj)
    del obj[SERIAL]


def home_for(scene: Scene, generator: Object, old: list[Object]) -> Collection:
    """The collection that the output goes in: wherever the last one was."""
    for collection in old[0].users_collection if old else ():
        if collection == scene.collection or collection in scene.collection.children_recursive:
            return collection
    collection = bpy.data.collections.new(f"{generator.name} Output")
    mark_as_made(collection)
    scene.collection.children.link(collection)
    return collection


def spare_the_users(generator: Object, old: list[Object]) -> None:
    """What the user has hung from the old output, or copied from it, stays where it is, under the generator."""
    leaving = set(old)
    for obj in bpy.data.objects:
        if obj.parent in leaving and obj not in leaving:
            place = obj.matrix_world.copy()
            obj.parent, obj.matrix_world = generator, place
        if obj.parent == generator and obj not in leaving and _is_placed(obj):
            release(obj)


def remove(objects: list[Object]) -> None:
    """With their collection, if it is ours and holds nothing else."""
    homes = [home for home in objects[0].users_collection if was_made(home)] if objects else []
    leaving = set(objects)
    emptied = [home for home in homes if not home.children and leaving.issuperset(home.objects)]
    for blocks in (emptied, objects):
        if blocks:
            bpy.data.batch_remove(blocks)


def remove_unused() -> None:
    """Whatever of ours nothing uses any more, also if it was the user who deleted a result."""
    for kind in _KINDS:
        if unused := [block for block in getattr(bpy.data, kind) if not block.users and was_made(block)]:
            bpy.data.batch_remove(unused)


def _is_placed(obj: Object) -> bool:
    return was_made(obj) and obj.get(SERIAL) is not None
