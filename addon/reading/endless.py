"""Reads an endless generator. Its grid only stands in for the world, while borders and wishes are read."""

from __future__ import annotations

from dataclasses import replace

from bpy.types import Object, Scene

from wfc_engine import Grid, InputError, World, borders
from wfc_engine.base.errors import listing
from wfc_engine.interface import SAMPLE_PLAN, Requirement, Task, blamed_on, noise_for

from ..generator.cell_space import space_of
from ..generator.settings import get_borders, settings_of
from .constraints import get_constraints
from .guides.shapes import matrix_of
from .guides.sketches import layer_at, name_of, palette_of
from .job import Job, anchors_of, job_for
from .source import read_source


def read_world(scene: Scene, generator: Object, seed: int | None = None) -> tuple[Job, World]:
    """The job's space is one chunk. Side borders and wrapping rest, as a world has no sides."""
    settings, space = settings_of(generator), space_of(generator)
    _require_nothing_finite(generator)
    side = settings.endless.chunk_size + settings.endless.chunk_size % 2 * (space.cell != "square")
    space = replace(space, shape=(side, side, space.shape[2]))
    grid = Grid((*SAMPLE_PLAN, space.shape[2]), (True, True, False), cell=space.cell)
    source = read_source(scene, generator)
    requirements: list[Requirement] = [
        *borders(source.kit, grid, get_borders(generator)),
        *(source.model.ground(grid) if source.model and settings.ground else ()),
    ]
    palette, noises = palette_of(source, grid, requirements), []
    for guide in sorted((each for each in settings.guides if each.strength > 0), key=lambda each: -each.strength):
        with blamed_on(f"The guide '{guide.object.name}'"):
            layer = layer_at(space, matrix_of(scene, generator, guide.object)[2, 3])
            noises.append(noise_for(name_of(guide), palette, guide.wish, max(guide.region_size, 1), guide.share, layer))
    requirements += anchors_of(generator, source, lambda cell: 0 <= cell[2] < grid.shape[2])
    task = Task(source.kit, source.model, grid, requirements, get_constraints(generator, scene), source.level)
    return job_for(generator, source, task, space), task.world(settings.seed if seed is None else seed, noises)


def _require_nothing_finite(generator: Object) -> None:
    settings = settings_of(generator)
    guides = [guide for guide in settings.guides if guide.strength > 0]
    if not all(guide.object for guide in guides):
        raise InputError("A guide has no object, or it was deleted. Pick one, or remove the guide.")
    finite = [name_of(guide) for guide in guides if guide.kind != "NOISE"]
    others = {
        "a Surface": settings.surface,
        "the Fill Shape": settings.shape,
        "zones": settings.zones,
        "what was sculpted": settings.sculpt.dabs,
    }
    if finite := finite + [name for name, present in others.items() if present]:
        raise InputError(f"An endless world cannot have {listing(finite)}. Remove that, or turn Endless off.")
