"""One solve that is being watched. It knows its generator by name alone, since an undo voids every reference."""

from __future__ import annotations

import math
import time
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from bpy.types import Object, Scene

from wfc_engine import GaveUp, Kept, Solver, Unsatisfiable, WfcError
from wfc_engine.base.arrays import Cell, Ints
from wfc_engine.interface import keep_what_fits

from ...generator import stored
from ...placing.output import Preview
from ...reading.job import Job
from .. import generation, reports
from ..reports import Report
from .fingerprint import anchor_list, fingerprint


class Run:
    def __init__(self, scene: Scene, generator: Object, start_from: Ints | None = None) -> None:
        self.scene_name = scene.name
        self.job = _read_job(scene, generator)
        self.fingerprint, self.anchors = fingerprint(scene, generator), anchor_list(generator)
        shape = self.job.grid.shape
        self.decided: Ints = np.full(shape, -1)
        self.counts: Ints = np.zeros(shape, dtype=np.int32)
        self.next_cell: Cell | None = None
        self.wave: Sequence[Cell] = ()
        """The cells that the last choice narrowed, in order."""
        self.emptied: Cell | None = None
        self.wave_began = self.emptied_at = 0.0
        self.failure: WfcError | None = None
        self.playing = self.finished = False
        self.steps = self._earlier_backtracks = self._earlier_restarts = 0
        self._chosen: Ints = np.full(shape, -1) if start_from is None else start_from
        """What was chosen rather than forced: all that a new anchor has to respect."""
        self._preview = Preview()
        self.solver: Solver = self.job.solver()
        self._begin_again(scene, generator, [])

    @property
    def backtracks(self) -> int:
        return self._earlier_backtracks + self.solver.backtracks

    @property
    def restarts(self) -> int:
        return self._earlier_restarts + self.solver.restarts

    def step(self, scene: Scene, generator: Object, most: int = 1, seconds: float = 0.0) -> None:
        """Up to `most` steps, stopping early when `seconds` have passed, and shows where they led."""
        if self.failure:
            raise self.failure
        deadline = time.perf_counter() + seconds
        try:
            while most and (step := self.solver.step()):
                self.steps += 1
                self._chosen[step.cell] = step.variant
                self.wave, self.wave_began = (step.cell, *step.narrowed), time.perf_counter()
                if step.contradiction:
                    self.emptied, self.emptied_at = step.contradiction, self.wave_began
                most = most - 1 if self.wave_began < deadline else 0
            if self.solver.next_cell is None:
                self.finish(scene, generator)
            else:
                self._show(scene, generator)
        except (Unsatisfiable, GaveUp) as error:
            self._fail(generator, error)
            raise

    def finish(self, scene: Scene, generator: Object, seconds: float = 0.0) -> None:
        """Solves what is left at once, within `seconds` unless that is 0, and places the result as Generate would."""
        if self.failure:
            raise self.failure
        result = self.solver.advance(seconds or math.inf)
        if result is None:
            raise GaveUp(f"No answer was found in {seconds:g} s. Loosen the rules, or allow more time.")
        generation.finish(scene, generator, self.job, result)
        self.decided, self._chosen, self.counts = result.cells, result.cells.copy(), np.ones_like(self.counts)
        self.next_cell, self._preview, self.playing, self.finished = None, Preview(), False, True

    def follow_anchors(self, scene: Scene, generator: Object) -> None:
        """Takes in anchors that were set or lifted, keeping the choices that still fit."""
        anchors = anchor_list(generator)
        changed = [cell for cell, *_ in anchors ^ self.anchors if cell in self.job.grid]
        if self.failure:
            changed += [cell for cell, *_ in anchors if cell in self.job.grid]
        self.job, self.anchors = _read_job(scene, generator), anchors
        self._earlier_backtracks, self._earlier_restarts = self.backtracks, self.restarts
        before = self.counts
        self._chosen = np.where(self._chosen == self.decided, self._chosen, -1)
        self._begin_again(scene, generator, changed)
        touched = np.argwhere(self.counts != before)
        if changed and not self.failure:
            outwards = np.abs(touched - changed[0]).sum(axis=1).argsort(kind="stable")
            self.wave, self.wave_began = touched[outwards].tolist(), time.perf_counter()

    def _begin_again(self, scene: Scene, generator: Object, changed: list[Cell]) -> None:
        job = self.job
        kept = keep_what_fits(job.task.problem, job.grid, self._chosen, changed)
        self.solver = job.solver([Kept("the tiles placed so far", kept)] if (kept >= 0).any() else [])
        if job.task.constraints and (kept >= 0).any() and not _can_start(self.solver):
            # What fits the rules may still leave the constraints no answer.
            kept, self.solver = np.full_like(kept, -1), job.solver()
        self.failure, self.finished = None, False
        try:
            self._show(scene, generator)
        except (Unsatisfiable, GaveUp) as error:
            self._fail(generator, error)
        else:
            self._chosen = kept
            reports.post(generator, None)

    def _fail(self, generator: Object, error: WfcError) -> None:
        self.failure, self.playing, self.next_cell, self.wave = error, False, None, ()
        self.emptied, self.emptied_at = getattr(error, "cell", None), time.perf_counter()
        reports.post(generator, Report.of(error))

    def _show(self, scene: Scene, generator: Object) -> None:
        """As instances, whatever the Output setting is, since moving points costs next to nothing."""
        job = self.job
        self.next_cell = self.solver.next_cell
        self.decided, self.counts = self.solver.decided(), self.solver.option_counts()
        self._preview.show(scene, generator, job, self.decided)
        stored.store(generator, job.kit, job.space, self.decided, job.seed, partial=self.next_cell is not None)


def _read_job(scene: Scene, generator: Object) -> Job:
    """Watching has no time limit. But with constraints the answer is found before the first step, and that has one."""
    job = generation.begin(scene, generator)
    return job if job.task.constraints else replace(job, time_limit=None)


def _can_start(solver: Solver) -> bool:
    try:
        return solver.next_cell is not None or solver.result is not None
    except (Unsatisfiable, GaveUp):
        return False
