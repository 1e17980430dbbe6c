"""Writes a result to a file of any kind. The source tiles stay out of all but a .blend."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import product
from pathlib import Path

import bpy
import numpy as np
from bpy.types import Object, Scene

from wfc_engine import InputError, write_cells
from wfc_engine.base.arrays import Floats, Ints
from wfc_engine.interface import (
    MOST_PLACEMENTS,
    RIGID,
    Placements,
    SurfaceSpace,
    result_json,
    stood,
    transformed,
    whole,
)

from ..generator import stored
from ..generator.cell_space import world_corners
from ..generator.objects import generators_in, was_made
from ..generator.settings import settings_of, stand_ins
from ..host.types import the_context
from ..kits.catalogue import catalogue
from ..placing.instances import instanced_by
from ..placing.ownership import output_of
from ..placing.stamps import Stamps
from ..placing.standing import grid_now
from ..reading.copies import arranged_objects
from ..reading.job import Job, read_job
from ..reading.tiles import with_children
from .models import EXPORTERS, as_os_errors, save_model
from .staging import render_picture

RESULT_SUFFIXES = (*EXPORTERS, ".json", ".vox", ".tmx")


def save_as_it_stands(path: Path, scene: Scene, generator: Object, collide: bool = False) -> None:
    """With the tiles that were moved, swapped, copied or deleted by hand."""
    if path.suffix.lower() in EXPORTERS:
        save_model(path, scene, generator, collide)
        return
    job, (seed, size) = read_job(scene, generator), stored.seed_and_size(generator)
    if isinstance(job.space, SurfaceSpace):
        save_grid(path, replace(job, seed=seed), stored.load(generator, job.kit, job.space))
        return
    if size != job.grid.shape:
        raise InputError(f"The result has the Size {size}. Set that again, or press Generate.")
    job = replace(job, seed=seed)
    _save_grid(path, job, *grid_now(generator, job, Stamps.of(scene, job)))


def save_blend(path: Path) -> None:
    with _whole(path) as draft:
        bpy.ops.wm.save_as_mainfile(filepath=str(draft), copy=True)


def save_grid(path: Path, job: Job, cells: Ints) -> None:
    """As .json, .vox or .tmx, straight from a solve."""
    stamps = Stamps.of(the_context().scene, job)
    listed = path.suffix.lower() == ".json" and not job.colours
    placed = stamps.present(job.task.place(cells, job.space, job.seed)) if listed else None
    if isinstance(job.space, SurfaceSpace):
        if placed is None:
            raise InputError(f"A {path.suffix} holds only a plain grid. For a Surface, use .json or a model format.")
        placed = stood(job.space, placed.only(np.isin(placed.role, RIGID)))
    _save_grid(path, job, cells, placed)


def _save_grid(path: Path, job: Job, cells: Ints, placed: Placements | None) -> None:
    if path.suffix.lower() != ".json":
        write_cells(path, cells, job.task.model if job.colours and job.task.model else job.kit)
        return
    size = [round(length, 6) for length in job.space.size]
    details = {"cell_size": size, "origin": job.space.origin, "seed": job.seed}
    listed = placed is not None and not job.colours and len(placed) <= MOST_PLACEMENTS
    with whole(path) as draft:
        draft.write_bytes(result_json(job.kit, job.grid, cells, details, placed if listed else None).encode())


def save_render(path: Path, scene: Scene, generator: Object, top_view: bool = False) -> None:
    hidden = [obj for obj in _behind_the_scenes(scene) if not obj.hide_render]
    try:
        for obj in hidden:
            obj.hide_render = True
        with _whole(path) as draft:
            render_picture(scene, _corners(generator), draft, top_view=top_view)
    finally:
        for obj in hidden:
            obj.hide_render = False


def _corners(generator: Object) -> Floats:
    """Of the grid; or, with none, of the chunks that are shown."""
    shown = (
        [placed.matrices[:, :3, 3] for obj in output_of(generator) for placed in instanced_by(obj) or ()]
        if not settings_of(generator).stored_result
        else []
    )
    if not shown:
        return world_corners(generator)
    points, margin = np.concatenate(shown), np.array(settings_of(generator).cell_size)
    return transformed(
        generator.matrix_world,
        np.array(list(product(*zip(points.min(0) - margin, points.max(0) + margin, strict=True)))),
    )


def _behind_the_scenes(scene: Scene) -> set[Object]:
    """Every generator's pieces, whether they are in use or not, and its samples, shape and zones."""
    found = {obj for obj in scene.objects if obj.get("wfc_part_of") and not was_made(obj)}
    for generator in generators_in(scene):
        settings = settings_of(generator)
        found.update(*with_children([each.obj for each in catalogue(scene, generator)]).values())
        kit = settings.tiles.all_objects if settings.tiles else ()
        found.update(obj for obj in kit if obj.type not in {"LIGHT", "CAMERA"} and not was_made(obj))
        meshes = [each.object for each in settings.samples if each.object and settings.source == "MESH"]
        found.update(arranged_objects(generator), *with_children(meshes).values())
        found.update(filter(None, stand_ins(settings)))
    return found


@contextmanager
def _whole(path: Path) -> Iterator[Path]:
    with whole(path) as draft, as_os_errors():
        yield draft
