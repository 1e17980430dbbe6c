"""The operators that solve. From a button they work in slices, so that the window stays alive."""

import random
import time
from dataclasses import replace
from typing import Any

from bpy.types import Event, Object, SpaceView3D

from wfc_engine import Result, Solver
from wfc_engine.base.arrays import Bools

from ..generating import endless, generation, reports
from ..generating.live import runs
from ..generator.settings import settings_of
from ..host.types import Context, Operator
from ..reading.job import Job
from .base import NAVIGATION, GeneratorOperator, InObjectMode, Status

_SLICE = 0.05
_LONGEST_SLICE = 0.15


class Solving(InObjectMode, GeneratorOperator):
    """A mix-in. Nothing in the scene changes until the result is there, so Esc loses nothing."""

    _job: Job | None = None
    _region: Bools | None = None
    """The cells that are solved again, where all else is to stay as it is."""

    def start(self, context: Context, generator: Object) -> tuple[Job, Any]:
        """The job, and a `Solver` or anything else that has `run`, `advance` and `share_done`."""
        job = generation.begin(context.scene, generator)
        return job, job.solver()

    def finish(self, context: Context, generator: Object, job: Job, result: Any) -> None:
        runs.end(generator.name)
        if not settings_of(generator).stored_result and isinstance(context.space_data, SpaceView3D):
            context.space_data.overlay.show_relationship_lines = False  # or one would run to every tile
        report = generation.finish(context.scene, generator, job, result, region=self._region)
        for finding in report.findings:
            self.say("WARNING", finding.text)

    def job_in_hand(self) -> Job | None:
        return self._job

    def act(self, context: Context, generator: Object) -> None:
        self._job, solver = self.start(context, generator)
        self.finish(context, generator, self._job, solver.run())

    def invoke(self, context: Context, event: Event) -> Status:
        status = self.guarded(context, self._begin)
        if "RUNNING_MODAL" in status:
            self._timer = context.window_manager.event_timer_add(0.001, window=context.window)
            context.window_manager.modal_handler_add(self)  # type: ignore[arg-type]
        return status

    def modal(self, context: Context, event: Event) -> Status:
        if event.type == "ESC":
            self.cancel(context)
            self.say("INFO", "Cancelled")
            return {"CANCELLED"}
        if event.type != "TIMER":
            return {"PASS_THROUGH" if event.type in NAVIGATION else "RUNNING_MODAL"}
        status: Status = {"CANCELLED"}
        try:
            status = self.guarded(context, self._advance)
        finally:
            if "RUNNING_MODAL" not in status:
                self.cancel(context)
        return status

    def cancel(self, context: Context) -> None:
        context.window_manager.event_timer_remove(self._timer)
        reports.progress.pop(self.generator, None)
        if context.workspace:
            context.workspace.status_text_set(None)
        runs.redraw()

    def _begin(self, context: Context, generator: Object) -> Status | None:
        self.generator = generator.name
        self._job, self._solver = self.start(context, generator)
        self._paused_at = 0.0
        return self._advance(context, generator)

    def _advance(self, context: Context, generator: Object) -> Status | None:
        assert self._job is not None
        # Where drawing is slow, longer slices keep most of the time for solving.
        seconds = min(max(_SLICE, 3 * (time.perf_counter() - self._paused_at)), _LONGEST_SLICE)
        if result := self._solver.advance(seconds):
            self.finish(context, generator, self._job, result)
            return None
        self._paused_at = time.perf_counter()
        done = reports.progress[generator.name] = self._solver.share_done
        context.workspace.status_text_set(f"Generating {generator.name}: {done:.0%}    Esc: cancel")
        return {"RUNNING_MODAL"}


def with_new_seed(job: Job) -> Job:
    return replace(job, seed=_seed_after(job.seed))


def _seed_after(seed: int) -> int:
    return (seed + random.randrange(1, 100_000)) % 100_000


class _Generating(Solving):
    """An endless generator has no one solve to wait for."""

    def seed_for(self, generator: Object) -> int:
        return int(settings_of(generator).seed)

    def start(self, context: Context, generator: Object) -> tuple[Job, Solver]:
        job = replace(generation.begin(context.scene, generator), seed=self.seed_for(generator))
        return job, job.solver()

    def finish(self, context: Context, generator: Object, job: Job, result: Result) -> None:
        super().finish(context, generator, job, result)
        self._keep_seed(generator, job.seed)

    def act(self, context: Context, generator: Object) -> None:
        if not settings_of(generator).endless.enabled:
            super().act(context, generator)
            return
        runs.end(generator.name)
        endless.generate(context.scene, generator, seed := self.seed_for(generator))
        self._keep_seed(generator, seed)

    def _begin(self, context: Context, generator: Object) -> Status | None:
        if not settings_of(generator).endless.enabled:
            return super()._begin(context, generator)
        self.act(context, generator)
        return None

    def _keep_seed(self, generator: Object, seed: int) -> None:
        if settings_of(generator).seed != seed:
            settings_of(generator).seed = seed


class WFC_OT_generate(_Generating, Operator):
    bl_idname = "wfc.generate"
    bl_label = "Generate"
    bl_description = "Fill the grid with tiles, in place of the last result. Esc cancels"


class WFC_OT_new_seed(_Generating, Operator):
    bl_idname = "wfc.new_seed"
    bl_label = "New Seed"
    bl_description = "Generate again with a random seed"

    def seed_for(self, generator: Object) -> int:
        return _seed_after(settings_of(generator).seed)


CLASSES = (WFC_OT_generate, WFC_OT_new_seed)
