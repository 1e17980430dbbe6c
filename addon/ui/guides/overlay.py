"""Draws the wishes that were not met and the Sculpt brush, and keeps Auto Update listening."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
import gpu
import numpy as np
from bpy.app.handlers import persistent

from ...generating import reports, solved
from ...generating.guides import auto_update
from ...generator.cell_space import grid_space_of
from ...generator.objects import current_generator
from ...generator.settings import settings_of
from ...host.types import the_context
from .. import drawing
from ..grid_overlay import drawn_by
from .sculpt import brush, put_sculpt_down

UNMET = (1.0, 0.45, 0.05, 0.9)
_MODES = {"ADD": (0.3, 1, 0.4, 1), "REMOVE": (1, 0.2, 0.15, 1), "PAINT": (0.3, 0.7, 1, 1), "ERASE": (1, 1, 1, 1)}
_MOST_MARKS = 20_000


@contextmanager
def hooks() -> Iterator[None]:
    handlers = bpy.app.handlers
    listening = [
        (handlers.depsgraph_update_post, persistent(auto_update.notice)),
        (handlers.load_pre, persistent(_forget)),
        (handlers.undo_pre, persistent(auto_update.forget)),
        (handlers.redo_pre, auto_update.forget),
    ]
    for listeners, handler in listening:
        listeners.append(handler)
    try:
        with drawn_by(_draw):
            yield
    finally:
        for listeners, handler in listening:
            listeners.remove(handler)
        _forget()


def _forget(*_: Any) -> None:
    put_sculpt_down()
    auto_update.forget()
    solved.forget_all()


def _draw() -> None:
    context = the_context()
    generator = context.scene.objects.get(brush.generator) or current_generator(context)
    if not (generator and generator.visible_get() and context.space_data.overlay.show_overlays):
        return
    space, report = grid_space_of(generator), reports.latest(generator)
    with gpu.matrix.push_pop():  # type: ignore[attr-defined]
        gpu.matrix.multiply_matrix(generator.matrix_world)
        gpu.state.blend_set("ALPHA")
        gpu.state.depth_test_set("NONE")
        if report and report.unmet is not None and settings_of(generator).show_unmet:
            drawing.frames(space, report.unmet[:_MOST_MARKS], UNMET, 1.5, 0.85)
        if brush.cell:
            drawing.fills(space, np.array([brush.cell]), np.array([_MODES[brush.mode]]) * (1, 1, 1, 0.3))
            drawing.frames(space, np.array([brush.cell]), _MODES[brush.mode], 2.5)
        gpu.state.blend_set("NONE")
