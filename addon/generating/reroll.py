"""Keeps what is good in a result, and solves the rest again."""

from __future__ import annotations

from collections.abc import Sequence

import bpy
import numpy as np
from bpy.types import Object, Scene

from wfc_engine import InputError, Kept
from wfc_engine.base.arrays import Bools, Ints
from wfc_engine.interface import Mention, Rerolled

from ..generator import stored
from ..generator.cell_space import grid_space_of, space_of
from ..generator.objects import is_generator, select_only, was_made
from ..generator.settings import settings_of
from ..host.types import Context
from ..placing.read_back import PlacedReader
from ..reading.job import Job
from ..reading.quad_grid import read_space
from ..reading.source import read_source
from ..reading.volumes import cells_inside
from .anchors import set_anchors


def as_it_stands(scene: Scene, generator: Object) -> Ints:
    """The stored result, with the tiles that were swapped or turned by hand."""
    if settings_of(generator).surface:  # bent tiles are one mesh
        return stored.load(generator, read_source(scene, generator).kit, read_space(scene, generator))
    return _reader(scene, generator).cells()


def keep_outside(scene: Scene, generator: Object, job: Job, chosen: Sequence[Object]) -> Kept:
    """All but the cells of the chosen tiles of the result, and those inside any other chosen object."""
    reader = None if settings_of(generator).surface else _reader(scene, generator)
    cells = reader.cells() if reader else as_it_stands(scene, generator)
    region: Bools = np.zeros(job.grid.shape, dtype=np.bool_)
    for cell in (
        [cell for tile in reader.tiles_among(chosen) for cell in reader.cover(*reader.read(tile))] if reader else ()
    ):
        region[cell] = True
    sources = {*job.objects().values(), settings_of(generator).surface}
    for obj in chosen:
        if obj.type in {"MESH", "EMPTY"} and not (was_made(obj) or is_generator(obj) or obj in sources):
            region |= cells_inside(scene, generator, obj)
    if not (region & job.grid.inside).any():
        raise InputError("No cells are chosen. Select tiles of the result, or a box around some cells (Add Box).")
    return Rerolled("the part that is not rerolled", np.where(region, -1, cells), cells)


def keep_everything(scene: Scene, generator: Object, job: Job) -> Kept:
    cells = as_it_stands(scene, generator)
    if not (job.grid.inside & (cells < 0)).any():
        raise InputError("Every cell is filled already. Make the Size larger first.")
    return Kept("the part that is already there", cells)


def keep_as_anchors(scene: Scene, generator: Object, chosen: Sequence[Object]) -> int:
    reader = _reader(scene, generator)
    poses = read_source(scene, generator).kit.poses
    found = [reader.read(tile) for tile in reader.tiles_among(chosen)]
    if not found:
        raise InputError("Select some tiles of the result first. They can be selected when Output is Objects.")
    set_anchors(scene, generator, [(cell, str(Mention(poses[n].tile, poses[n].rotation))) for cell, n in found])
    return len(found)


def add_box(context: Context, generator: Object) -> Object:
    """A cube Empty over the middle of the grid, at its full height."""
    low, high = grid_space_of(generator).bounds()
    box = bpy.data.objects.new("WFC Box", None)
    box.empty_display_type, box.show_in_front, box.parent = "CUBE", True, generator
    box.location, box.scale = tuple((low + high) / 2), tuple((high - low) / (6, 6, 2))
    context.scene.collection.objects.link(box)
    select_only(context, box)
    return box


def _reader(scene: Scene, generator: Object) -> PlacedReader:
    if settings_of(generator).surface:
        raise InputError("On a Surface the tiles are one mesh, and cannot be selected. Paint anchors instead.")
    source = read_source(scene, generator)
    kit, objects = source.kit, source.objects
    cells = stored.load(generator, kit, space_of(generator))
    return PlacedReader(generator, kit, objects, cells, source.level)
