"""Turns a result into plain objects that no generator owns."""

from __future__ import annotations

from typing import Any

import bpy
from bpy.types import ID, Object, Scene
from mathutils import Matrix

from wfc_engine.interface import EXTRAS, Namer

from ..generator.objects import was_made
from ..placing import ownership
from ..placing.nodes import NodeMaker, as_objects
from ..placing.objects import require_few_objects
from ..reading.looks import set_look
from . import generation


def bake(scene: Scene, generator: Object) -> list[Object]:
    """They stay where they stand, and are named as in an export. The generator is left with no result."""
    ownership.note_owner(generator)
    home = ownership.home_of(scene, ownership.require_output(generator)) or scene.collection
    baked, names, title = list[Object](), dict[ID, str](), f"{generator.name[:40]} Baked"
    with ownership.Batch() as batch:
        maker = NodeMaker(scene, generator, batch, Namer(set(bpy.data.objects.keys())))
        groups = [(copies, maker.nodes(copies, ("collider", "marker"))) for copies in maker.copies()]
        require_few_objects(sum(nodes.total() for _, nodes in groups), "Set Output to One Mesh, and bake that.")
        for copies, nodes in groups:
            made: list[tuple[Any, dict[str, Any]]] = []
            if heads := copies.objects:
                ours = {obj: name for obj, name in zip(heads, nodes.names, strict=True) if ownership.is_ours(obj)}
                for obj, name in ours.items():
                    names[obj] = name if copies.piece else name.replace("Result", "Baked")
                made += [pair for children in nodes.children for pair in as_objects(children, heads)]
            else:
                made += as_objects(nodes, [None])
                heads = [obj for obj, _ in made[: len(nodes.names)]]
            for obj, extras in made:
                home.objects.link(obj)
                if extras.get("wfc_role") == "collider":
                    obj.display_type, obj.hide_render = "WIRE", True
            for obj, matrix in zip(heads, nodes.matrices.tolist(), strict=True):
                obj.parent, obj.matrix_basis = None, generator.matrix_world @ Matrix(matrix)
                set_look(obj, copies.look)
            for obj, extras in (*zip(heads, nodes.extras, strict=False), *made):
                for key in extras.keys() - {*EXTRAS, *obj.keys()}:
                    obj[key] = extras[key]
            baked += dict.fromkeys([*heads, *(obj for obj, _ in made)])
    for block in {home, *baked, *(obj.data for obj in baked)}:
        if block and was_made(block):
            names |= {block: title} if block == home else {}
            ownership.release(block)
    generation.clear(generator)
    ownership.rename(names)
    return baked
