"""Read, solve, place."""

from __future__ import annotations

import numpy as np
from bpy.types import Object, Scene

from wfc_engine import Finding, GaveUp, InputError, Result, check
from wfc_engine.arrays import Ints

from . import reports, stored
from .placing import output
from .placing.stamps import Stamps
from .reading.fit import misfits
from .reading.job import Job, read_job
from .reading.tiles import read_tiles
from .reports import Report
from .settings import settings_of


def generate(scene: Scene, generator: Object) -> tuple[Job, Result]:
    job = begin(scene, generator)
    result = job.solver().run()
    finish(scene, generator, job, result)
    return job, result


def begin(scene: Scene, generator: Object) -> Job:
    """Reads the scene, and refuses what could not be placed before any time goes into solving it."""
    job = read_job(scene, generator)
    if settings_of(generator).output == "OBJECTS":
        output.require_few_objects(job.grid.cell_count)
    return job


def finish(scene: Scene, generator: Object, job: Job, result: Result) -> Report:
    method = show(scene, generator, job, result.cells)
    notes = [Finding("misfit", text) for text in misfits(list(read_tiles(scene, generator)[1].values()), job.space)]
    if result.order != job.order.lower():
        notes.append(Finding("order", "The Natural order kept getting stuck with these tiles, so Fast was used."))
    made = {"OBJECTS": "objects", "INSTANCES": "instances", "MESH": "one mesh"}[method]
    report = Report(f"{job.grid.cell_count:,} cells, as {made}", tuple(notes))
    reports.post(generator, report)
    return report


def show(scene: Scene, generator: Object, job: Job, cells: Ints, method: str = "") -> str:
    """Places and stores a grid, whole or partial. Returns the method used."""
    objects = tile_objects(scene, generator, job)
    used = np.flatnonzero(np.bincount(cells.ravel() + 1)[1:]).tolist()
    stamps = Stamps(scene, job.kit, objects, job.space, used)
    method = output.place(scene, generator, stamps, job.space, cells, method or settings_of(generator).output)
    stored.store(generator, job.kit, objects, cells, partial=bool((job.grid.inside & (cells < 0)).any()))
    return method


def show_partial(scene: Scene, generator: Object) -> None:
    """Places what the last solve had decided when it gave up."""
    report = reports.latest(generator)
    if report is None or not isinstance(report.error, GaveUp) or report.error.partial is None or report.job is None:
        raise InputError("There is a partial grid only after Generate has run out of time.")
    show(scene, generator, report.job, report.error.partial)


def clear(generator: Object) -> None:
    output.clear(generator)
    stored.forget(generator)
    reports.post(generator, None)


def check_tiles(scene: Scene, generator: Object) -> Report:
    job = read_job(scene, generator)
    findings = [Finding("misfit", text) for text in misfits(list(read_tiles(scene, generator)[1].values()), job.space)]
    findings += check(job.kit, job.grid, job.requirements)
    counts = f"{len(job.kit.tags)} tiles, {len(job.kit.variants)} variants"
    report = Report(f"{counts}: {'see below' if findings else 'nothing looks wrong'}", tuple(findings))
    reports.post(generator, report)
    return report


def tile_objects(scene: Scene, generator: Object, job: Job) -> dict[str, Object]:
    """Looked up afresh, since an undo may have come between reading and placing."""
    kit, objects = read_tiles(scene, generator)
    if kit.variants != job.kit.variants:
        raise InputError("The tiles have changed since the solve began. Generate again.")
    return objects
