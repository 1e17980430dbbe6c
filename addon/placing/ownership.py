"""Tells the add-on's data-blocks from the user's, and makes and removes its own.

A copy has all the marks of its original, but never its name. So a block is ours only under the name that we gave it.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from types import TracebackType
from typing import TypeVar

import bpy
from bpy.types import ID, Collection, Curve, Depsgraph, Material, Mesh, NodeTree, Object, Scene

from wfc_engine import InputError

from ..generator.objects import is_generator, mark_as_made, was_made
from ..host.libraries import is_local
from ..reading.copies import stem

PLACED = "_wfc_serial"
"""On each object of an output."""
VARIATION = "_wfc_variation"
"""On each object of a variation: its seed."""

_NAME, _COPY = "_wfc_name", "_wfc_copy"
_NAMES_OF_0_1 = re.compile(r"( Tile \d+| Result| Chunk [\d_]+|^Seed \d+( Label)?|^WFC Lay-out \d+)$|^\d{5} ")
"""That release did not note the names that it gave."""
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


def claim(block: ID) -> None:
    mark_as_made(block)
    block[_NAME] = block.name


def is_ours(block: ID) -> bool:
    """Whether it may be changed or deleted."""
    if (name := block.get(_NAME)) is not None:
        return name == block.name and block.get(_COPY) is None and was_made(block)
    return was_made(block) and (not isinstance(block, Object) or bool(_NAMES_OF_0_1.search(block.name)))


def release(block: ID) -> None:
    """Makes it plainly the user's."""
    for key in [key for key in block.keys() if key.startswith("_wfc_")]:  # noqa: SIM118
        del block[key]


def notice_copies(_: Scene, depsgraph: Depsgraph) -> None:
    """A copy stays the user's even if it is later given the name of its deleted original."""
    for update in depsgraph.updates if depsgraph.id_type_updated("OBJECT") else ():
        obj = update.id and update.id.original
        if isinstance(obj, Object) and was_made(obj) and obj.get(_NAME, obj.name) != obj.name and not obj.get(_COPY):
            obj[_COPY] = 1


class Batch:
    """New data-blocks. When the `with` ends, those of the old output go; if anything failed, the new ones do."""

    def __init__(self) -> None:
        self._names: dict[ID, str] = {}

    def add(self, block: Block, name: str) -> Block:
        claim(block)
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
                if was_made(block):
                    claim(block)


def result_of(generator: Object) -> list[Object]:
    """The objects of the output, with the copies that the user has made of them since."""
    return [obj for obj in generator.children if obj.get(PLACED) is not None and was_made(obj) and obj.users]


def output_of(generator: Object) -> list[Object]:
    """Those of the result that are ours."""
    placed = result_of(generator)
    ours = list(filter(is_ours, placed))
    if placed and not ours and _is_a_copy(generator):
        # Its result was copied with it, and Blender has numbered the names.
        ours = list({obj[_NAME]: obj for obj in reversed(placed) if obj.get(_NAME) and _is_numbered(obj)}.values())
        ours.reverse()
    return ours


def note_owner(generator: Object) -> None:
    """Call it before a generator's output changes."""
    for obj in output_of(generator) if _is_a_copy(generator) else ():
        obj.pop(_COPY, None)
        claim(obj)
    generator[_NAME] = generator.name


def variations_of(generator: Object) -> list[Object]:
    return [obj for obj in generator.children if obj.get(VARIATION) is not None and is_ours(obj)]


def require_output(generator: Object) -> list[Object]:
    if not (found := result_of(generator)):
        raise InputError(f"'{generator.name}' has no result yet. Press Generate first.")
    return found


def instancer_tree(obj: Object) -> NodeTree | None:
    trees = (getattr(modifier, "node_group", None) for modifier in obj.modifiers)
    return next(filter(was_made, trees), None)


def has_instances(generator: Object) -> bool:
    """Quick enough for a panel: it looks at no objects unless some generator has instances."""
    return any(map(was_made, bpy.data.node_groups)) and any(map(instancer_tree, result_of(generator)[:50]))


def home_of(scene: Scene, objects: list[Object]) -> Collection | None:
    """The collection that holds most of them."""
    held = set(objects)
    homes = [each for each in (*scene.collection.children_recursive, scene.collection) if held and is_local(each)]
    counts = {home: len(held.intersection(home.objects)) for home in homes}
    return max(filter(counts.get, counts), key=lambda home: (counts[home], is_ours(home)), default=None)


def release_copies(objects: Iterable[Object]) -> list[Object]:
    """Returns the others, which are ours."""
    ours = {obj: is_ours(obj) for obj in objects}
    for obj in (obj for obj in ours if not ours[obj] and was_made(obj)):
        release(obj)
    return list(filter(ours.get, ours))


def spare_children(leaving: set[Object]) -> None:
    """What the user has hung from these stays where it is."""
    for obj in bpy.data.objects if leaving else ():
        if obj.parent in leaving and obj not in leaving:
            place = obj.matrix_world.copy()
            obj.parent, obj.matrix_world = obj.parent.parent, place


def emptied_homes(leaving: set[Object]) -> list[Collection]:
    """The collections of ours that hold these and nothing else."""
    ours = (home for home in bpy.data.collections if is_ours(home) and len(home.objects) and not home.children)
    return [home for home in ours if leaving.issuperset(home.objects)]


def remove(objects: list[Object]) -> None:
    spare_children(leaving := set(objects))
    for blocks in (emptied_homes(leaving), objects):
        if blocks:
            bpy.data.batch_remove(blocks)


def remove_unused() -> None:
    """Whatever of ours nothing uses any more, also if it was the user who deleted a result."""
    for kind in _KINDS:
        if unused := [block for block in getattr(bpy.data, kind) if not block.users and is_ours(block)]:
            bpy.data.batch_remove(unused)


def _is_a_copy(generator: Object) -> bool:
    if (name := generator.get(_NAME)) in (None, generator.name):
        return False
    twins = (obj for obj in bpy.data.objects if obj.get(_NAME) == name and is_generator(obj) and obj != generator)
    return _is_numbered(generator) or any(twins)


def _is_numbered(obj: Object) -> bool:
    return stem(obj) != obj.name and str(obj[_NAME]).startswith(stem(obj))
