"""The runs that are under way: starts them, plays them from a timer, and ends them when their scene changes."""

from __future__ import annotations

import time

import bpy
from bpy.types import Object, Scene

from wfc_engine import WfcError
from wfc_engine.base.arrays import Ints

from ...generator.settings import settings_of
from ...host.types import the_context
from .. import reports
from ..reports import Report
from .fingerprint import anchor_list, fingerprint
from .run import Run

FRAME = 1 / 30
AFTERGLOW = 1.2
"""Seconds for which a wave or a flash is still moving."""

_runs: dict[str, Run] = {}
_last_played: dict[str, float] = {}


def peek(generator: Object) -> Run | None:
    """The generator's run, unchecked: for drawing."""
    return _runs.get(generator.name)


def any_run() -> bool:
    return bool(_runs)


def current(scene: Scene, generator: Object) -> Run | None:
    """The generator's run, if it is still true to the scene. It takes in any change to the anchors."""
    run = _runs.get(generator.name)
    if run and run.fingerprint != fingerprint(scene, generator):
        end(generator.name)
        return None
    if run and run.anchors != anchor_list(generator):
        run.follow_anchors(scene, generator)
        animate()
    return run


def start(scene: Scene, generator: Object, start_from: Ints | None = None) -> Run:
    end(generator.name)
    run = _runs[generator.name] = Run(scene, generator, start_from)
    return run


def end(name: str) -> None:
    _runs.pop(name, None)
    _last_played.pop(name, None)
    if not _runs and bpy.app.timers.is_registered(_tick):
        bpy.app.timers.unregister(_tick)


def end_all() -> None:
    for name in list(_runs):
        end(name)


def end_stale(scene: Scene, *_: object) -> None:
    for name, run in list(_runs.items()):
        if run.scene_name == scene.name:
            generator = scene.objects.get(name)
            if generator is None or run.fingerprint != fingerprint(scene, generator):
                end(name)


def animate() -> None:
    """Keeps the viewport redrawing, and the playing runs stepping, for as long as anything moves."""
    if _runs and not bpy.app.background and not bpy.app.timers.is_registered(_tick):
        bpy.app.timers.register(_tick)


def redraw() -> None:
    for window in the_context().window_manager.windows:
        for area in window.screen.areas:
            if area.type == "VIEW_3D":
                area.tag_redraw()


def _tick() -> float | None:
    for name, run in list(_runs.items()):
        if run.playing:
            _play(name, run)
    redraw()
    now = time.perf_counter()
    if any(run.playing for run in _runs.values()):
        return FRAME / 4
    return FRAME if any(now - max(run.wave_began, run.emptied_at) < AFTERGLOW for run in _runs.values()) else None


def _play(name: str, run: Run) -> None:
    scene = bpy.data.scenes.get(run.scene_name)
    generator = scene.objects.get(name) if scene else None
    if scene is None or generator is None:
        del _runs[name]
        return
    now, delay = time.perf_counter(), settings_of(generator).delay
    waited = now - _last_played.get(name, 0.0)
    if waited < delay or the_context().mode != "OBJECT":
        return
    _last_played[name] = now
    try:
        if current(scene, generator):
            run.step(scene, generator, max(1, round(min(waited, 4 * FRAME) / max(delay, 1e-6))), FRAME)
    except WfcError as error:
        run.playing = False
        reports.post(generator, Report.of(error))
    if run.finished:
        with the_context().temp_override(window=the_context().window_manager.windows[0]):
            bpy.ops.ed.undo_push(message="WFC Auto")
