"""Turns a result into plain objects that no generator owns."""

from __future__ import annotations

from bpy.types import Object

from ..generator.objects import unmark, was_made
from ..placing import output, ownership
from ..placing.instances import instanced_by
from . import generation


def bake(generator: Object) -> list[Object]:
    """They stay where they stand, and in the result's collection. The generator is left with no result."""
    instanced = {obj: instanced_by(obj) for obj in ownership.require_output(generator)}
    count = sum(1 if found is None else sum(len(each.matrices) for each in found) for found in instanced.values())
    output.require_few_objects(count, "Set Output to One Mesh, generate again, and bake that.")
    name, baked = f"{generator.name[:40]} Baked", list[Object]()
    homes = next(iter(instanced)).users_collection
    for obj, found in instanced.items():
        if found is None:
            ownership.release(obj)
            baked.append(obj)
        else:
            baked += (copies := output.add_copies(obj, found, name))
            for copy in copies:
                homes[0].objects.link(copy)
    for obj in baked:
        place = generator.matrix_world @ obj.matrix_parent_inverse @ obj.matrix_basis
        obj.parent, obj.matrix_basis = None, place
        if obj.data and was_made(obj.data):
            unmark(obj.data)
    for home in filter(was_made, homes):
        unmark(home)
        ownership.rename({home: name})
    ownership.rename({obj: f"{name} {number:05}" for number, obj in enumerate(baked)})
    generation.clear(generator)
    return baked
