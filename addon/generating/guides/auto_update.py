"""Watches the generators that have Auto Update on. It works from a timer, since a handler may not change the scene."""

from __future__ import annotations

from typing import Any

import bpy
from bpy.types import Object, Scene

from wfc_engine import Solver, WfcError
from wfc_engine.base.limits import within_memory

from ...generator import stored
from ...generator.objects import generators_in
from ...generator.settings import settings_of
from ...host.types import the_context
from ...reading.job import Job
from .. import generation, reports
from ..live import runs
from ..live.fingerprint import ONLY_SHOWN, fingerprint
from ..reports import Report
from .updating import begin_update

_PAUSE = 0.1
"""Seconds between a change and the look at it, and the most that is solved before the window has its turn."""

_seen: dict[str, list[Any]] = {}
_solving: dict[str, tuple[Job, Solver]] = {}
resting: set[str] = set()
"""The generators that a brush is at work on."""


def notice(scene: Scene, *_: object) -> None:
    wanted = any(settings_of(each).auto_update for each in generators_in(scene))
    if (wanted or _seen) and not bpy.app.background and not bpy.app.timers.is_registered(catch_up):
        bpy.app.timers.register(catch_up, first_interval=_PAUSE)


def catch_up() -> float | None:
    """Starts again on each generator that has changed, and goes on with the rest. Returns when to call it next."""
    context = the_context()
    watched = {each.name: each for each in generators_in(context.scene) if _is_watched(each)}
    for name in _seen.keys() - watched.keys():
        _drop(name)
        del _seen[name]
    for generator in watched.values() if context.mode == "OBJECT" else ():
        try:
            with within_memory():
                _advance(context.scene, generator)
        except WfcError as error:
            _drop(generator.name)
            reports.post(generator, Report.of(error))
    runs.redraw()
    return _PAUSE / 4 if _solving else None


def forget(*_: object) -> None:
    for name in list(_solving):
        _drop(name)
    _seen.clear()
    if bpy.app.timers.is_registered(catch_up):
        bpy.app.timers.unregister(catch_up)


def _is_watched(generator: Object) -> bool:
    """A live view or a brush looks after its own generator."""
    run = runs.peek(generator)
    busy = (run and not run.finished) or generator.name in resting or stored.is_partial(generator)
    return bool(
        settings_of(generator).auto_update and not (busy or generator.library or settings_of(generator).endless.enabled)
    )


def _advance(scene: Scene, generator: Object) -> None:
    name, now = generator.name, fingerprint(scene, generator, but=ONLY_SHOWN)
    if now != _seen.get(name):
        _seen[name] = now
        runs.end(name)
        _solving[name] = begin_update(scene, generator)
    if name in _solving:
        job, solver = _solving[name]
        if result := solver.advance(_PAUSE):
            _drop(name)
            generation.finish(scene, generator, job, result)
        else:
            reports.progress[name] = solver.share_done


def _drop(name: str) -> None:
    if _solving.pop(name, None):
        reports.progress.pop(name, None)
