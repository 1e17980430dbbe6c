"""Solves again after an edit, keeping what still fits."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from bpy.types import Object, Scene

from wfc_engine import Solver
from wfc_engine.guides.keeping import keep_guide, outdated

from ...generator import stored
from ...generator.settings import settings_of
from ...reading.job import Job
from .. import generation, reroll, solved


def begin_update(scene: Scene, generator: Object, with_new_seed: bool = True) -> tuple[Job, Solver]:
    """If the seed was changed, nothing is kept. Without `with_new_seed`, the result's own seed holds instead."""
    job = generation.begin(scene, generator)
    if not with_new_seed:
        job = generation.with_result_seed(generator, job)
    if not settings_of(generator).stored_result or stored.seed_and_size(generator)[0] != job.seed:
        return job, job.solver()
    cells, task, last = reroll.as_it_stands(scene, generator), job.task.planned(job.seed), solved.job_of(generator)
    if last and last.grid.shape == job.grid.shape and last.kit.variants == job.kit.variants:
        before = last.task.planned(last.seed).requirements
        cells = np.where(outdated(before, task.requirements, cells.shape), -1, cells)
    return job, replace(job, task=task).solver([keep_guide(cells, len(job.kit.variants))])
