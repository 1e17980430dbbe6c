"""Read, solve, place."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from bpy.types import Object, Scene

from wfc_engine import Finding, GaveUp, InputError, OverlappingModel, Result, WfcError
from wfc_engine.base.arrays import Ints
from wfc_engine.formats.files import blamed_on, read_text
from wfc_engine.formats.results import read_result

from ..generator import stored
from ..generator.settings import settings_of
from ..placing import output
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
        output.require_few_objects(job.grid.cell_count)
    return job


def finish(scene: Scene, generator: Object, job: Job, result: Result, shapes: TileShapes | None = None) -> Report:
    """A batch passes the same `shapes` each time."""
    method = show(scene, generator, job, result.cells, shapes)
    notes = _misfits(job)
    if result.order != job.order.lower():
        notes.append(Finding("order", "The Natural order kept getting stuck with these tiles, so Fast was used."))
    made = {"OBJECTS": "objects", "INSTANCES": "instances", "MESH": "one mesh"}[method]
    report = Report(f"{job.grid.cell_count:,} cells, as {made}", tuple(notes), unmet=solved.unmet_cells(job, result))
    reports.post(generator, report)
    solved.remember(generator, job)
    return report


def show(scene: Scene, generator: Object, job: Job, cells: Ints, shapes: TileShapes | None = None) -> str:
    """Places and stores a grid, whole or partial. Returns the method used."""
    method = output.place(scene, generator, job, cells, shapes)
    stored.store(generator, job.kit, cells, job.seed, partial=bool((job.grid.inside & (cells < 0)).any()))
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
    settings, kit = settings_of(generator), read_source(scene, generator).kit
    with blamed_on(path):
        grid, cells = read_result(read_text(path), kit)
    before = tuple(settings.size), tuple(settings.periodic)
    settings.size, settings.periodic = grid.shape, grid.periodic
    try:
        show(scene, generator, begin(scene, generator), cells)
    except WfcError:
        settings.size, settings.periodic = before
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
        counts = f"{len(job.kit.tags)} tiles, {len(job.task.model.patterns):,} patterns"
    report = Report(f"{counts}{'' if findings else ': fine'}", tuple(findings))
    reports.post(generator, report)
    return report


def _misfits(job: Job) -> list[Finding]:
    tiles = [obj for name, obj in job.objects().items() if name in job.kit.tags]
    return [Finding("misfit", text) for text in misfits(tiles, job.space)]
