"""What the latest results were solved from. They are known by their contents, so an undo finds its own again."""

from __future__ import annotations

import numpy as np
from bpy.types import Object

from wfc_engine import Guide, Result
from wfc_engine.base.arrays import Ints
from wfc_engine.interface import MASS

from ..generator.settings import settings_of
from ..reading.job import Job

_MOST_KEPT = 16

_jobs: dict[int, Job] = {}


def remember(generator: Object, job: Job) -> None:
    _jobs.pop(_key(generator), None)
    _jobs[_key(generator)] = job
    if len(_jobs) > _MOST_KEPT:
        del _jobs[next(iter(_jobs))]


def job_of(generator: Object) -> Job | None:
    return _jobs.get(_key(generator))


def forget_all() -> None:
    _jobs.clear()


def unmet_cells(job: Job, result: Result) -> Ints:
    """`[n, 3]`, for the user's guides alone: a level's own wishes are its own business."""
    names = {MASS, *(each.name for each in job.task.requirements if isinstance(each, Guide))}
    missed = [cells for name, cells in result.unmet.items() if name in names]
    return np.argwhere(np.any(missed, axis=0)) if missed else np.empty((0, 3), dtype=np.intp)


def _key(generator: Object) -> int:
    return hash((generator.name, settings_of(generator).stored_result))
