"""The data-blocks that make up an output: made together, and removed together."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from types import TracebackType
from typing import Any, TypeVar

import bpy
from bpy.types import ID, Collection, Object, Scene

from ..generators import mark_as_made, was_made

Block = TypeVar("Block", bound=ID)


class Batch:
    """New data-blocks. If anything fails before the `with` ends, they are removed again."""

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
            return
        # The old output held these names while the new one was made.
        for block, name in self._names.items():
            if block.name != name:
                block.name = name


def output_of(generator: Object) -> list[Object]:
    return [obj for obj in generator.children if was_made(obj)]


def home_for(scene: Scene, generator: Object, old: list[Object]) -> Collection:
    """The collection that the output goes in: wherever the last one was."""
    for collection in old[0].users_collection if old else ():
        if collection.users:
            return collection
    collection = bpy.data.collections.new(f"{generator.name} Output")
    mark_as_made(collection)
    scene.collection.children.link(collection)
    return collection


def used_by(objects: Iterable[Object]) -> list[ID]:
    """The data-blocks of ours that the objects use, each before those that it uses."""
    return list(dict.fromkeys(block for obj in objects for block in _dependencies(obj) if was_made(block)))


def spare_children(generator: Object, old: list[Object]) -> None:
    """What the user has hung from the old output stays where it is, under the generator."""
    leaving = set(old)
    for obj in bpy.data.objects:
        if obj.parent in leaving and obj not in leaving:
            place = obj.matrix_world.copy()
            obj.parent, obj.matrix_world = generator, place


def remove(objects: list[Object], data: list[ID]) -> None:
    """Removes the objects, then whatever of `data` and of our collections nothing uses any more."""
    homes = [home for home in objects[0].users_collection if was_made(home)] if objects else []
    leaving = set(objects)
    emptied = [home for home in homes if not home.children and leaving.issuperset(home.objects)]
    # Objects that are in no collection go many times faster.
    for blocks in (emptied, objects):
        if blocks:
            bpy.data.batch_remove(blocks)
    while unused := [block for block in data if not block.users]:
        gone = set(unused)
        data = [block for block in data if block not in gone]
        bpy.data.batch_remove(unused)


def _dependencies(obj: Any) -> Iterator[ID]:
    yield obj.data
    if was_made(obj.data):
        yield from obj.data.materials
    for modifier in obj.modifiers:
        if modifier.type == "NODES" and was_made(tree := modifier.node_group):
            yield tree
            for node in tree.nodes:
                if node.type == "COLLECTION_INFO" and (proxies := node.inputs["Collection"].default_value):
                    yield proxies
                    yield from proxies.objects
                    yield from (block for proxy in proxies.objects for block in _dependencies(proxy))
