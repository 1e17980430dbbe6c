"""Reads a generator's pieces, has the engine measure them, and writes the result as ordinary tags and settings."""

from __future__ import annotations

import json
from collections import Counter
from dataclasses import asdict, dataclass, field
from typing import Any

import bpy
import numpy as np
from bpy.types import Object, Scene

from wfc_engine import InputError
from wfc_engine.interface import (
    SQUARE,
    Detection,
    KitCell,
    Piece,
    Request,
    Surface,
    cell_shape,
    detect_level,
    is_switched_off,
)

from ...generator.cell_space import space_of
from ...generator.settings import get_borders, settings_of
from ...host.libraries import is_local, require_local, why_not_local
from ...host.meshes.arrays import joined
from ...host.meshes.parting import faults_of
from ...reading import geomorphs
from ...reading.geometry import TileShapes
from ...reading.job import read_job
from ...reading.level import forget_level, read_level
from ...reading.surfaces import read_surfaces
from ...reading.tiles import tagged_objects, with_children
from ...tags.detect_record import claim_as_tile, own_tags, recorded_tags, write_tags
from .candidates import Candidates
from .origins import can_move_origin, move_origin
from .second_run import held_to_last_run
from .settings import apply_settings
from .summary import summarise

_MOST_CHECKED_AHEAD = 400_000
"""Triangles in a kit. Looking for their doubled faces takes a few seconds."""


@dataclass(frozen=True)
class Found:
    """What the panel shows. It is saved with the generator."""

    summary: str = ""
    notes: list[str] = field(default_factory=list)
    aside: dict[str, str] = field(default_factory=dict)
    """For each piece that is no tile, why."""
    lacks_air: bool = False
    settings: dict[str, Any] = field(default_factory=dict)
    """Those that Detect wrote. One that differs now is the user's."""

    @staticmethod
    def of(generator: Object) -> Found:
        try:
            return Found(**json.loads(settings_of(generator).detect.found))
        except (TypeError, ValueError):
            return Found()

    def by_reason(self) -> dict[str, list[str]]:
        """The pieces that are set aside. A rare reason is the likelier to be a mistake, so it comes first."""
        reasons = Counter(self.aside.values())
        return {
            why: [name for name in self.aside if self.aside[name] == why]
            for why in sorted(reasons, key=reasons.__getitem__)
        }


def detect(scene: Scene, generator: Object) -> Found:
    settings = settings_of(generator)
    if settings.source not in {"TAGS", "ARRANGED"}:
        raise InputError("Detect tags tiles, and this generator learns from a sample. Set its Source to Tagged Tiles.")
    for view_layer in scene.view_layers:
        view_layer.update()
    candidates = Candidates(scene, generator)
    for part in candidates.parts:  # first, so that the whole is read with its parts
        write_tags(part, candidates.part_tags(part), space_of(generator))
    surfaces, palette = read_surfaces(scene, candidates.pieces, colours=True)
    own = {obj: own_tags(obj) for obj in surfaces}
    geomorphs.add_codes(own, settings.tiles or scene.collection, settings.geomorph_base)
    aside = candidates.helpers | {obj: why for obj, each in surfaces.items() if (why := _unfit(obj, each, own[obj]))}
    pieces = [_piece(obj, each, own[obj]) for obj, each in surfaces.items() if obj not in aside]
    if not any(len(piece.surface) for piece in pieces):
        place = f"the collection '{settings.tiles.name}'" if settings.tiles else "the scene"
        why = next((f" '{obj.name}' is set aside. {reason}." for obj, reason in aside.items()), "")
        raise InputError(f"There is no mesh to measure in {place}.{why} Import a kit, or pick its collection as Tiles.")
    choices = settings.detect.method.lower(), settings.detect.compare.lower()
    kept = _cell_of(generator) if settings.detect.keep_cell else None
    request = Request(pieces, palette, settings.detect.level, *choices, kept, settings.geomorph_base)
    detection = held_to_last_run(detect_level(request), request, generator, candidates.pieces, _cell_of(generator))
    _apply(scene, generator, detection, candidates)
    written = apply_settings(
        generator, {"level.kind": detection.level, **detection.settings}, Found.of(generator).settings
    )
    has_air = any(not len(piece.surface) and piece.name in detection.tags for piece in pieces)
    reasons = {obj.name: why for obj, why in aside.items()} | detection.aside
    notes = [*(_read_ahead(scene, generator, surfaces) or _left_behind(scene, generator)), *detection.notes]
    if foreign := next((obj for obj in candidates.pieces if not is_local(obj)), None):
        notes.append(f"'{foreign.name}' is {why_not_local(foreign)}. Such pieces keep the tags that they have.")
    bare_stack = detection.level == "NONE" and not detection.cell.flat
    if bare_stack and settings.size[2] == 1:
        notes.append(
            "These tiles stack, and the grid is one layer. Raise its Size, and set the top and bottom borders."
        )
    summary = summarise(detection, tagged_objects(scene, generator).values())
    found = Found(summary, notes, dict(sorted(reasons.items())), bare_stack and not has_air, written)
    settings.detect.found = json.dumps(asdict(found))
    return found


def take_in(scene: Scene, generator: Object, name: str) -> Found:
    """Makes a tile of a piece that was set aside, and finds its sockets."""
    obj = bpy.data.objects.get(name)
    if obj is None:
        raise InputError(f"There is no object '{name}' any more. Press Detect again.")
    require_local(obj)
    claim_as_tile(obj)
    return detect(scene, generator)


def add_air(scene: Scene, generator: Object) -> Found:
    require_local(settings_of(generator).tiles)
    air = bpy.data.objects.new("Air", None)
    air.empty_display_size = 0.25 * settings_of(generator).cell_size[0]
    (settings_of(generator).tiles or scene.collection).objects.link(air)
    return detect(scene, generator)


def _unfit(obj: Object, surface: Surface, own: dict[str, Any]) -> str:
    if not np.isfinite(surface.triangles).all():
        return "Some of its vertices have no position"
    return "A helper: it has no faces" if obj.type != "EMPTY" and not (len(surface) or own) else ""


def _piece(obj: Object, surface: Surface, own: dict[str, Any]) -> Piece:
    group = obj.parent.name if obj.parent else obj.users_collection[0].name
    return Piece(obj.name, surface, own, recorded_tags(obj), group, can_move_origin(obj))


def _cell_of(generator: Object) -> KitCell:
    space = space_of(generator)
    x, y, _ = -space.tile_offset
    return KitCell(cell_shape(space.cell), space.size, (float(x), float(y)), space.floor)


def _apply(scene: Scene, generator: Object, detection: Detection, candidates: Candidates) -> None:
    settings, cell = settings_of(generator), detection.cell
    if settings.cell != cell.shape.name.upper():
        settings.cell = cell.shape.name.upper()
    settings.cell_size, settings.origin = cell.size, cell.origin
    if cell.shape is SQUARE and cell.size[0] != cell.size[1]:
        settings.rotations = min(settings.rotations, 2)
    local = [obj for obj in candidates.pool if is_local(obj)]
    for obj in local:
        if obj.name in detection.origins:
            move_origin(obj, detection.origins[obj.name])
    for view_layer in scene.view_layers:
        view_layer.update()
    space = space_of(generator)
    for obj in local:
        # One that is switched off stays in its family, which can then be switched on again.
        family = recorded_tags(obj).get("wfc_family") if is_switched_off(own_tags(obj)) else None
        found = candidates.part_tags(obj) or detection.tags.get(obj.name)
        write_tags(obj, found or ({"wfc_family": family} if family else {}), space)
    if settings.tiles is None and not set(tagged_objects(scene, generator)) <= set(candidates.pool):
        # With no collection, the generator would take other generators' tiles too.
        settings.tiles = bpy.data.collections.new(f"{generator.name} Tiles")
        scene.collection.children.link(settings.tiles)
        for obj in candidates.pool:
            if obj.type not in {"CAMERA", "LIGHT"}:
                settings.tiles.objects.link(obj)


def _read_ahead(scene: Scene, generator: Object, surfaces: dict[Object, Surface]) -> list[str]:
    """Does the part of the first Generate that depends on the kit alone. Returns a note if Generate would refuse."""
    settings = settings_of(generator)
    forget_level()
    if settings.source != "TAGS" or settings.level.kind == "NONE":
        return []
    try:
        pieces = list(read_level(scene, generator)[1].values())
        if settings.part_faces and sum(map(len, surfaces.values())) <= _MOST_CHECKED_AHEAD:
            for geometry in TileShapes(scene).of(pieces).values():
                if geometry.pieces:
                    faults_of(joined(geometry.pieces))
    except InputError as error:
        return [f"Change this before you generate. {error}"]
    if any(part.modifiers or part.instance_collection for parts in with_children(pieces).values() for part in parts):
        forget_level()  # a change to one of those would go unnoticed
    return []


def _left_behind(scene: Scene, generator: Object) -> list[str]:
    """Borders and constraints may name sockets that the tiles had before."""
    try:
        if get_borders(generator) or settings_of(generator).constraints:
            read_job(scene, generator).task.problem()
    except InputError as error:
        return [f"Change this before you generate. {error}"]
    return []
