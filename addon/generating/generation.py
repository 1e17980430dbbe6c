"""Read, solve, place."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from bpy.types import Object, Scene

from wfc_engine import Finding, GaveUp, InputError, OverlappingModel, QuadGrid, Result, WfcError
from wfc_engine.base.arrays import Bools, Ints
from wfc_engine.interface import MOST_PLACEMENTS, Placements, SurfaceSpace, blamed_on, read_saved, read_text

from ..generator import stored
from ..generator.cell_space import space_of
from ..generator.settings import settings_of
from ..placing import output
from ..placing.objects import require_few_objects
from ..placing.rework import rework
from ..placing.stamps import Stamps
from ..reading.geometry import TileShapes
from ..reading.job import Job, read_job
from ..reading.misfits import misfits
from ..reading.source import read_source
from . import reports, solved
from .reports import Report


def begin(scene: Scene, generator: Object) -> Job:
    """Reads the scene, and refuses what could not be placed before any time goes into solving it."""
    job = read_job(scene, generator)
    if settings_of(generator).output == "OBJECTS":
        require_few_objects(job.grid.cell_count)
    return job


def finish(
    scene: Scene,
    generator: Object,
    job: Job,
    result: Result,
    shapes: TileShapes | None = None,
    region: Bools | None = None,
) -> Report:
    """A batch passes the same `shapes` each time. With the `region` that was solved again, all else stays as it is."""
    job = job if region is None else with_result_seed(generator, job)
    if region is None or isinstance(job.space, SurfaceSpace):
        method = show(scene, generator, job, result.cells, shapes)
    else:
        stamps = Stamps.of(scene, job, generator, shapes)
        method, placed = rework(scene, generator, job, result.cells, stamps, region)
        _store(generator, job, result.cells, method, placed)
    notes = _misfits(job)
    if result.order != job.order.lower():
        notes.append(Finding("order", "The Natural order kept getting stuck with these tiles, so Fast was used."))
    made = {"OBJECTS": "objects", "INSTANCES": "instances", "MESH": "one mesh"}[method]
    report = Report(f"{job.grid.cell_count:,} cells, as {made}", tuple(notes), unmet=solved.unmet_cells(job, result))
    reports.post(generator, report)
    solved.remember(generator, job)
    return report


def show(
    scene: Scene,
    generator: Object,
    job: Job,
    cells: Ints,
    shapes: TileShapes | None = None,
    placed: Placements | None = None,
) -> str:
    """Places and stores a grid, whole or partial, by its own placements unless others are given. Returns the method."""
    stamps, given = Stamps.of(scene, job, generator, shapes), placed is not None
    if output.is_voxel_mesh(generator, job):
        placed = Placements.joined([])
    placed = stamps.present(job.task.place(cells, job.space, job.seed) if placed is None else placed)
    method = output.place(scene, generator, job, cells, stamps, placed)
    _store(generator, job, cells, method, placed if given or placed.role.any() else None)
    return method


def with_result_seed(generator: Object, job: Job) -> Job:
    """For placing a result that was only partly solved again: chance, such as where props stand, stays as it was."""
    return replace(job, seed=stored.seed_and_size(generator)[0]) if settings_of(generator).stored_result else job


def show_partial(scene: Scene, generator: Object) -> None:
    """Places what the last solve had decided when it gave up."""
    report = reports.latest(generator)
    if report is None or not isinstance(report.error, GaveUp) or report.error.partial is None or report.job is None:
        raise InputError("There is a partial grid only after Generate has run out of time.")
    show(scene, generator, report.job, report.error.partial)


def show_file(scene: Scene, generator: Object, path: Path) -> None:
    """Places a JSON result with the generator's tiles, and gives the generator its size."""
    source = read_source(scene, generator)
    with blamed_on(path):
        saved = read_saved(read_text(path), source.kit)
        space = space_of(generator)
        placed = saved.placements_for(space.size, space.origin, None if source.colours else source.objects)
    if settings_of(generator).surface or isinstance(saved.grid, QuadGrid):
        job = begin(scene, generator)
        if (
            len({getattr(grid, "topology", None) for grid in (job.grid, saved.grid)}) > 1
            or job.grid.shape != saved.grid.shape
        ):
            raise InputError(f"{path.name} was made on another grid. Give the generator the same Surface and layers.")
        show(scene, generator, job if saved.seed is None else replace(job, seed=saved.seed), saved.cells)
        return
    show_resized(scene, generator, saved.cells, saved.grid.periodic, saved.seed, placed)


def show_resized(
    scene: Scene,
    generator: Object,
    cells: Ints,
    periodic: tuple[bool, ...],
    seed: int | None,
    placed: Placements | None = None,
) -> None:
    """Gives the generator the size of cells that were solved elsewhere, unless they cannot be placed."""
    settings = settings_of(generator)
    if settings.surface:
        raise InputError("Those cells are for a plain grid. Clear the Surface first.")
    before = tuple(settings.size), tuple(settings.periodic), settings.endless.enabled
    settings.size, settings.periodic, settings.endless.enabled = cells.shape, periodic, False
    try:
        job = begin(scene, generator)
        show(scene, generator, job if seed is None else replace(job, seed=seed), cells, placed=placed)
    except WfcError:
        settings.size, settings.periodic, settings.endless.enabled = before
        raise


def clear(generator: Object) -> None:
    output.clear(generator)
    stored.forget(generator)
    reports.post(generator, None)


def check_tiles(scene: Scene, generator: Object) -> Report:
    job = read_job(scene, generator)
    findings = _misfits(job)
    findings += job.task.check()
    counts = f"{len(job.kit.tags)} tiles, {len(set(job.kit.poses))} variants"
    if isinstance(job.task.model, OverlappingModel):
        counts = f"{len(job.kit.tags)} tiles, {job.task.model.pattern_count:,} patterns"
    report = Report(f"{counts}{'' if findings else ': fine'}", tuple(findings))
    reports.post(generator, report)
    return report


def _store(generator: Object, job: Job, cells: Ints, method: str, placed: Placements | None) -> None:
    """Separate objects tell their own placements, and a great many are worked out again from the grid."""
    worth_it = placed is not None and method != "OBJECTS" and 0 < len(placed) <= MOST_PLACEMENTS
    worth_it = worth_it and not isinstance(job.space, SurfaceSpace)
    partial = bool((job.grid.inside & (cells < 0)).any())
    stored.store(generator, job.kit, job.space, cells, job.seed, partial, placed if worth_it else None)


def _misfits(job: Job) -> list[Finding]:
    drawn = job.task.level.pieces.of_role("tile") if job.task.level else job.kit.tags
    tiles = [obj for name, obj in job.objects().items() if name in job.kit.tags and name in drawn]
    return [Finding("misfit", text) for text in misfits(tiles, job.space)]
