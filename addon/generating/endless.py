"""Keeps an endless generator's output round the object that it follows.

What is shown depends on where that object is now, and not on where it has been. So any frame can be rendered alone.
"""

from __future__ import annotations

import secrets
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.types import Depsgraph, Object, Scene

from wfc_engine import InputError, WfcError, World
from wfc_engine.base.errors import listing
from wfc_engine.interface import Placements, WorldStore, chunks_near

from ..generator import stored
from ..generator.cell_space import space_of
from ..generator.objects import generators_in
from ..generator.settings import settings_of
from ..placing.output import FOLLOWING, Preview
from ..reading.endless import read_world
from ..reading.job import Job
from ..reading.source import read_source
from . import generation, reports
from .reports import Report

Chunk = tuple[int, int]

_MOST_WORLDS = 8


@dataclass
class _Following:
    job: Job
    world: World
    preview: Preview = field(default_factory=Preview)
    placed: dict[Chunk, Placements] = field(default_factory=dict)

    def show(self, scene: Scene, generator: Object, chunks: Sequence[Chunk]) -> None:
        task, space, side = self.job.task, self.job.space, self.job.space.shape[0]
        self.placed = {
            (x, y): self.placed.get((x, y)) or task.place_chunk(self.world, (x * side, y * side), space)
            for x, y in chunks
        }
        self.preview.show_placed(scene, generator, self.job, Placements.joined(self.placed.values()))


_worlds: dict[str, _Following] = {}
"""By a token that the generator holds, since a name can change and an undo can bring an earlier world back."""


def generate(scene: Scene, generator: Object, seed: int | None = None, chunk: Chunk | None = None) -> Report:
    """With a `chunk`, that one alone is placed, and nothing is followed."""
    following = _Following(*read_world(scene, generator, seed))
    chunks = [chunk] if chunk else _wanted(scene, generator, following.job, _evaluated(scene))
    following.show(scene, generator, chunks)
    stored.forget(generator)
    if not chunk:
        _worlds[token := secrets.token_hex(8)] = following
        _note(generator, token, chunks)
        for stale in list(_worlds)[: -_MOST_WORLDS - len(generators_in(scene))]:
            del _worlds[stale]
        scene.render.use_lock_interface = True  # or the window could draw the points while a render moves them
    report = Report(f"chunk {chunk[0]} {chunk[1]}" if chunk else f"{len(chunks):,} chunks of an endless world", ())
    reports.post(generator, report)
    return report


def follow(scene: Scene, depsgraph: Depsgraph) -> None:
    """For a handler: it only moves points."""
    for generator in generators_in(scene):
        mark = generator.get(FOLLOWING)
        if mark and (following := _worlds.get(token := mark.split()[0])) and _is_free(generator):
            try:
                chunks = _wanted(scene, generator, following.job, depsgraph)
                if mark != _mark(token, chunks):
                    _note(generator, token, chunks)  # first, so that a failure is not met again at every redraw
                    following.show(scene, generator, chunks)
                    _note(generator, token, chunks)
            except WfcError as error:
                _complain(generator, error)


def resume(*_: object) -> None:
    """Once a file is open, or after an undo. The worlds are read now, as that cannot be done during a render."""
    for scene in bpy.data.scenes:
        for generator in generators_in(scene):
            if (mark := generator.get(FOLLOWING)) and mark.split()[0] not in _worlds and _is_free(generator):
                try:
                    generate(scene, generator)
                except WfcError as error:
                    _complain(generator, error)


def forget(*_: object) -> None:
    _worlds.clear()


def import_region(scene: Scene, generator: Object, path: Path, offset: Sequence[int], size: Sequence[int]) -> None:
    """As an ordinary result, which begins at the generator's origin. It stops at the store's end."""
    store, kit, space = WorldStore(path), read_source(scene, generator).kit, space_of(generator)
    held, stagger = store.contents, kit.cell_shape.staggered_axis
    if held.cell != space.cell:
        raise InputError(f"{path.name} is of '{held.cell}' cells. Give the generator that Shape.")
    corner, left = np.add(held.corner, offset).tolist(), np.subtract(held.shape[:2], offset)
    if stagger is not None and corner[stagger] % 2:
        raise InputError(f"On these hexagons a region begins at an even {'XY'[stagger]}. Add 1 to that Offset.")
    cells = store.region(corner, np.minimum(size, left).clip(1).tolist())
    known = {name: number for number, name in enumerate(kit.variants)}
    if missing := [held.variants[each] for each in np.unique(cells) if held.variants[each] not in known]:
        raise InputError(f"{path.name} holds {listing(missing)}, which the generator lacks. Give it the store's tiles.")
    cells = np.array([known.get(name, -1) for name in held.variants], dtype=np.int32)[cells]
    generation.show_resized(scene, generator, cells, (False, False, False), held.seed)


def _wanted(scene: Scene, generator: Object, job: Job, depsgraph: Depsgraph) -> list[Chunk]:
    settings = settings_of(generator).endless
    followed, place = settings.follow or scene.camera, np.zeros(3)
    if followed:
        own, other = (each.evaluated_get(depsgraph).matrix_world for each in (generator, followed))
        place = np.array(own.inverted_safe() @ other.translation)
    return chunks_near(job.space, place, settings.distance)


def _evaluated(scene: Scene) -> Depsgraph:
    context: Any = bpy.context
    layer = context.view_layer if context.scene == scene else scene.view_layers[0]
    with context.temp_override(scene=scene, view_layer=layer):
        depsgraph: Depsgraph = context.evaluated_depsgraph_get()
    return depsgraph


def _is_free(generator: Object) -> bool:
    return bool(settings_of(generator).endless.enabled) and not generator.library and bpy.context.mode == "OBJECT"


def _mark(token: str, chunks: Sequence[Chunk]) -> str:
    return f"{token} {zlib.crc32(repr(chunks).encode())}"


def _note(generator: Object, token: str, chunks: Sequence[Chunk]) -> None:
    generator[FOLLOWING] = _mark(token, chunks)


def _complain(generator: Object, error: WfcError) -> None:
    reports.post(generator, Report.of(error))
    if bpy.app.background:
        print(f"wfc: {generator.name}: {error}")
