"""Solves again after an edit, keeping what still fits."""

from __future__ import annotations

from collections import deque
from dataclasses import replace

import numpy as np
from bpy.types import Object, Scene

from wfc_engine import Result, Solver, Unsatisfiable
from wfc_engine.base.arrays import Bools, Ints
from wfc_engine.interface import Requirement, edit, keep_guide, outdated, read_guides, solve_cropped, unmet_wishes

from ...generator import stored
from ...generator.settings import settings_of
from ...reading.job import Job
from .. import generation, reroll, solved

_plans: deque[tuple[Job, Job]] = deque(maxlen=2)


def begin_update(scene: Scene, generator: Object) -> tuple[Job, Solver]:
    """If the seed was changed, nothing is kept."""
    job = generation.begin(scene, generator)
    if not settings_of(generator).stored_result or stored.seed_and_size(generator)[0] != job.seed:
        return job, job.solver()
    planned = _planned(job)
    cells = np.where(_changed(solved.job_of(generator), planned), -1, reroll.as_it_stands(scene, generator))
    return job, planned.solver([keep_guide(cells, len(job.kit.variants))])


def edit_nearby(before: Job, job: Job, cells: Ints) -> Result:
    """Follows what has changed since `before` was solved as `cells`, and touches nothing far from it."""
    planned = _planned(job)
    task = planned.task

    def solve_part(requirements: list[Requirement], free: Bools) -> Ints:
        if task.model or task.constraints:
            return replace(job, task=replace(task, requirements=requirements)).solver().run().cells
        return solve_cropped(job.kit.rules, job.grid, job.seed, requirements, free, job.time_limit)

    try:
        cells = edit(job.kit.rules, job.grid, task.requirements, cells, _changed(before, planned), solve_part)
    except Unsatisfiable:  # the tiles have changed, and the rest of the result no longer fits them
        return planned.solver([keep_guide(cells, len(job.kit.variants))]).run()
    unmet = unmet_wishes(read_guides(task.requirements, job.kit.rules, job.grid), cells)
    return Result(cells, job.order.lower(), 0, 0, 0, unmet)


def read_with_result_seed(scene: Scene, generator: Object) -> Job:
    return generation.with_result_seed(generator, generation.begin(scene, generator))


def _planned(job: Job) -> Job:
    """The last two are kept, since a level may plan slowly, and each dab is compared with the one before."""
    if not any(known is job for known, _ in _plans):
        _plans.append((job, replace(job, task=job.task.planned(job.seed))))
    return next(planned for known, planned in _plans if known is job)


def _changed(before: Job | None, planned: Job) -> Bools:
    """The cells whose wishes differ. None do, if the two jobs cannot be compared."""
    shape = planned.grid.shape
    if before is None or (before.grid.shape, before.kit.variants) != (shape, planned.kit.variants):
        return np.zeros(shape, dtype=np.bool_)
    return outdated(_planned(before).task.requirements, planned.task.requirements, shape)
