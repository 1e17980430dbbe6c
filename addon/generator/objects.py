"""Makes and finds generators, and knows which data-blocks the add-on made."""

from __future__ import annotations

import bpy
from bpy.types import ID, Object, Scene

from wfc_engine import InputError
from wfc_engine.base.errors import did_you_mean, listing

from ..host.libraries import require_local
from ..host.types import Context

FORMAT_VERSION = 2
"""Of a generator's settings. Version 1 read no colours from a mesh; every other new default means what it did."""

# Raw properties, since merely reading `obj.wfc` would write to the user's other objects.
_GENERATOR = "_wfc_generator"
_MADE = "_wfc_made"


def is_generator(obj: Object) -> bool:
    return obj.get(_GENERATOR) is not None


def is_of_version_1(generator: Object) -> bool:
    return bool(generator.get(_GENERATOR) == 1)


def mark_as_made(block: ID) -> None:
    """Only what carries this mark is ever deleted."""
    block[_MADE] = FORMAT_VERSION


def unmark(block: ID) -> None:
    del block[_MADE]


def was_made(block: ID | None) -> bool:
    return block is not None and block.get(_MADE) is not None


def generators_in(scene: Scene) -> list[Object]:
    return [obj for obj in scene.objects if is_generator(obj)]


def add_generator(context: Context, name: str = "WFC Generator") -> Object:
    generator = bpy.data.objects.new(name, None)
    generator[_GENERATOR] = FORMAT_VERSION
    generator.empty_display_type = "ARROWS"
    generator.location = context.scene.cursor.location
    context.scene.collection.objects.link(generator)
    select_only(context, generator)
    return generator


def select_only(context: Context, obj: Object) -> None:
    context.view_layer.update()
    for other in list(context.view_layer.objects.selected):
        other.select_set(False)
    obj.select_set(True)
    context.view_layer.objects.active = obj


def current_generator(context: Context) -> Object | None:
    """The active generator, or the one whose output or box is active, or the only one."""
    active = context.view_layer.objects.active
    for candidate in (active, active and active.parent):
        if candidate and is_generator(candidate):
            return candidate
    everyone = generators_in(context.scene)
    return everyone[0] if len(everyone) == 1 else None


def find_generator(context: Context, name: str = "", to_edit: bool = True) -> Object:
    """One that is to be edited is marked with this release's version, so that an older one does not misread it."""
    generator = context.scene.objects.get(name) if name else current_generator(context)
    if generator is None or not is_generator(generator):
        names = [each.name for each in generators_in(context.scene)]
        if not names:
            raise InputError("This scene has no generator. Press Add Generator or Add Example in the WFC tab.")
        choices = f"The generators are {listing(repr(each) for each in names)}."
        if name:
            raise InputError(f"There is no generator '{name}'.{did_you_mean(name, names) or ' ' + choices}")
        raise InputError(f"Select a generator, or name one. {choices}")
    if generator[_GENERATOR] > FORMAT_VERSION:
        raise InputError(f"'{generator.name}' was saved by a newer WFC Tiles. Update the add-on to use it.")
    if to_edit or generator.library:
        require_local(generator)
        for sample in generator.wfc.samples if is_of_version_1(generator) else ():  # type: ignore[attr-defined]
            sample.palette_size = 0
        generator[_GENERATOR] = FORMAT_VERSION
    return generator
