"""Writes a result to files. Each is written whole or not at all, and the source tiles stay out of all but a .blend."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import bpy
import numpy as np
from bpy.types import Object, Scene

from wfc_engine.arrays import Ints
from wfc_engine.formats.files import whole
from wfc_engine.formats.results import result_json, variant_colours
from wfc_engine.formats.vox import write_vox

from . import generation
from .generators import generators_in, select_only, was_made
from .hints import Context
from .kits import world_corners
from .placing.ownership import output_of
from .reading.copies import arranged_objects
from .reading.job import Job
from .reading.tiles import tagged_objects, with_children
from .settings import settings_of
from .staging import render_picture

_MOST_NODES_IN_GLB = 10_000


def save_blend(path: Path) -> None:
    with _whole(path) as draft:
        bpy.ops.wm.save_as_mainfile(filepath=str(draft), copy=True)


def save_json(path: Path, job: Job, cells: Ints) -> None:
    details = {
        "cell_size": [round(length, 6) for length in job.space.size],
        "origin": job.space.origin,
        "seed": job.seed,
    }
    with _whole(path) as draft:
        draft.write_text(result_json(job.kit, job.grid, cells, details), encoding="utf-8")


def save_vox(path: Path, job: Job, cells: Ints) -> None:
    with _whole(path) as draft:
        draft.write_bytes(write_vox(cells, variant_colours(job.kit, job.colours)))


def save_glb(path: Path, context: Context, generator: Object, job: Job, cells: Ints) -> None:
    """Blender's exporter drops Geometry Nodes instances, so those are replaced by real objects first."""
    if any(obj.modifiers for obj in output_of(generator)):
        method = "OBJECTS" if job.grid.cell_count <= _MOST_NODES_IN_GLB else "MESH"
        generation.show(context.scene, generator, job, cells, method)
    select_only(context, generator)
    for obj in output_of(generator):
        obj.select_set(True)
    if bpy.app.version < (3, 5) and "bool" not in vars(np):
        vars(np)["bool"] = bool  # that exporter was written for an older numpy than some Linux builds use
    with _whole(path) as draft:
        bpy.ops.export_scene.gltf(filepath=str(draft), export_format="GLB", use_selection=True, use_active_scene=True)


def save_render(path: Path, scene: Scene, generator: Object, top_view: bool = False) -> None:
    hidden = [obj for obj in _behind_the_scenes(scene) if not obj.hide_render]
    try:
        for obj in hidden:
            obj.hide_render = True
        with _whole(path) as draft:
            render_picture(scene, world_corners(generator), draft, top_view=top_view)
    finally:
        for obj in hidden:
            obj.hide_render = False


def _behind_the_scenes(scene: Scene) -> set[Object]:
    """Every generator's tiles, the meshes that lie unused in its kit, and its samples, shape and zones."""
    found: set[Object] = set()
    for generator in generators_in(scene):
        settings = settings_of(generator)
        found.update(*with_children(list(tagged_objects(scene, generator))).values())
        kit = settings.tiles.all_objects if settings.tiles else ()
        found.update(obj for obj in kit if obj.type not in {"LIGHT", "CAMERA"} and not was_made(obj))
        meshes = [each.object for each in settings.samples if each.object and settings.source == "MESH"]
        found.update(arranged_objects(generator), *with_children(meshes).values())
        found.update(filter(None, [settings.shape, *(zone.volume for zone in settings.zones)]))
    return found


@contextmanager
def _whole(path: Path) -> Iterator[Path]:
    with whole(path) as draft, _as_os_errors():
        yield draft


@contextmanager
def _as_os_errors() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        raise OSError(0, str(error).strip().splitlines()[-1]) from None
