"""Lets the example that a generator names teach its kit, and asks it where a pair came from."""

from __future__ import annotations

import json
from dataclasses import asdict, replace
from typing import Any

import bpy
from bpy.types import Collection, Object, Scene

from wfc_engine import InputError, TileSet
from wfc_engine.base.errors import listing
from wfc_engine.interface import (
    SOCKET_TAGS,
    Copy,
    Example,
    Layout,
    Lesson,
    PieceSet,
    Sightings,
    arrange,
    cell_shape,
    is_switched_off,
    learn,
    sightings,
    tag_name,
)

from ...generator.cell_space import space_of
from ...generator.settings import BORDERS, settings_of
from ...host.libraries import is_local, require_local
from ...reading import geomorphs
from ...reading.misfits import tile_boxes
from ...reading.surfaces import read_surfaces
from ...reading.tiles import read_pieces
from ...tags.detect_record import own_tags, write_tags
from ...tags.properties import raw_tags
from .candidates import Candidates
from .example_copies import read_copies
from .run import Found, detect
from .settings import apply_settings

_GAP_NAMES = ("Air", "Inside")


def learn_from_example(scene: Scene, generator: Object) -> Found:
    """Detect goes first, for the cell, the origins and the symmetries. What is written counts as Detect's."""
    settings = settings_of(generator)
    if settings.source != "TAGS":
        raise InputError("An example teaches tags, and this generator has no use for them. Set Source to Tagged Tiles.")
    home = settings.tiles or scene.collection
    _require_copies(scene, generator)
    require_local(home)
    found = _detect_plain_tiles(scene, generator)
    pieces = Candidates(scene, generator).pieces
    surfaces = {obj.name: each for obj, each in read_surfaces(scene, pieces)[0].items()}
    own = {obj: own_tags(obj) if is_local(obj) else _named_tags(obj) for obj in pieces}
    geomorphs.add_codes(own, home, settings.geomorph_base)
    raw = {obj.name: _named_tags(obj) | own[obj] for obj in pieces}
    empties = [obj.name for obj in pieces if obj.type == "EMPTY" and not len(surfaces[obj.name]) and is_local(obj)]
    gap_names = sorted(empties) + [_unused(name) for name in _GAP_NAMES[len(empties) :]]
    space = replace(space_of(generator), shape=(1, 1, 1))
    lesson = learn(
        Example(
            _copies(generator, pieces),
            PieceSet(raw, space, settings.rotations, settings.mirror, settings.geomorph_base, surfaces),
            {obj.name: tags for obj, tags in own.items()},
            (settings.detect.keep_sides, settings.detect.keep_ends),
            gap_names,
        )
    )
    found = _report(lesson, found, _write(lesson, generator, pieces, home, found))
    settings.detect.found = json.dumps(asdict(found))
    return found


def read_sightings(scene: Scene, generator: Object, kit: TileSet) -> Sightings | None:
    """The pairs of the generator's example as it stands now, if it has one."""
    if settings_of(generator).detect.example is None:
        return None
    pieces = list(read_pieces(scene, generator))
    boxes = {obj.name: box for obj, box in tile_boxes(pieces).items()}
    spans, props = {tile: [span] for tile, span in kit.spans.items()}, boxes.keys() - kit.tags.keys()
    arrangement = arrange(_copies(generator, pieces), boxes, space_of(generator), spans, props)
    return Sightings(kit, sightings(Layout(arrangement, kit.cell_shape), kit)) if arrangement.tiles else None


def _copies(generator: Object, pieces: list[Object]) -> list[Copy]:
    settings = settings_of(generator)
    return read_copies(settings.detect.example, pieces, cell_shape(settings.cell).sides)


def _require_copies(scene: Scene, generator: Object) -> None:
    example = settings_of(generator).detect.example
    if example is None:
        raise InputError("There is no example. Pick a collection in which copies of the pieces are put together.")
    for view_layer in scene.view_layers:
        view_layer.update()
    if not any(copy.piece for copy in _copies(generator, Candidates(scene, generator).pieces)):
        raise InputError(
            f"Nothing in '{example.name}' is a copy of a piece of the kit. Keep the kit outside that collection, and "
            "build the example from separate copies: bake a result first."
        )


def _detect_plain_tiles(scene: Scene, generator: Object) -> Found:
    """From a clean slate, since Detect would take over the names of the sockets that were learned last time."""
    for obj in Candidates(scene, generator).pieces:
        if is_local(obj) and own_tags(obj).keys().isdisjoint(SOCKET_TAGS):
            write_tags(obj, {}, space_of(generator))
    choices = settings_of(generator).detect
    before, choices.level = choices.level, "NONE"
    try:
        return detect(scene, generator)
    finally:
        choices.level = before


def _named_tags(obj: Object) -> dict[str, Any]:
    return {str(tag_name(key)): value for key, value in raw_tags(obj).items()}


def _unused(name: str) -> str:
    return f"{name} Tile" if name in bpy.data.objects else name


def _write(lesson: Lesson, generator: Object, pieces: list[Object], home: Collection, found: Found) -> dict[str, Any]:
    """Returns the settings that are now Detect's."""
    settings, objects = settings_of(generator), {obj.name: obj for obj in pieces}
    settings.cell_size, settings.rotations, settings.mirror = (
        lesson.kit.space.size,
        lesson.kit.rotations,
        lesson.kit.mirror,
    )
    space = space_of(generator)
    for name in lesson.tags.keys() - objects.keys():
        objects[name] = bpy.data.objects.new(name, None)
        objects[name].empty_display_size = 0.25 * space.size[0]
        home.objects.link(objects[name])
    for name, obj in objects.items():
        if is_local(obj) and not is_switched_off(own_tags(obj)):
            write_tags(obj, lesson.tags.get(name, {}), space)
    chosen: dict[str, Any] = {"level.kind": "NONE", "size[2]": lesson.layers}
    for side, border in lesson.borders.items():
        setting, field = BORDERS[side][0], "tiles" if border.tiles else "socket"
        chosen |= {f"{setting}.mode": field.upper(), f"{setting}.{field}": border.tiles or border.socket}
    written = apply_settings(generator, chosen, found.settings)
    if theirs := [
        label
        for name, label in BORDERS.values()
        if getattr(settings, name).mode != "FREE" and f"{name}.mode" not in written
    ]:
        lesson.notes.insert(0, f"The borders that you set stay: {listing(theirs)}. Set them to Free to learn them.")
    return written


def _report(lesson: Lesson, found: Found, written: dict[str, Any]) -> Found:
    arrangement, notes = lesson.arrangement, list(lesson.notes)
    if strays := arrangement.strays:
        reasons = listing((f"'{name}' ({why})" for name, why in strays.items()), most=5)
        notes.insert(0, f"Passed over {len(strays):,} of the example's objects: {reasons}.")
    counts = [(len(arrangement.spans), "tile"), (len(arrangement.props), "prop")]
    learned = listing(f"{count} {word}{'s' * (count > 1)}" for count, word in counts if count)
    objects = len(arrangement.tiles) + sum(map(len, arrangement.props.values()))
    aside = {name: why for name, why in found.aside.items() if name not in lesson.tags}
    summary = f"Learned {learned} from {objects:,} objects of the example."
    return replace(found, summary=summary, notes=notes, aside=aside, lacks_air=False, settings=written)
