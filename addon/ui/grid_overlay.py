"""Shows each generator's grid in the viewport."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import combinations

import bpy
import gpu
import numpy as np
from bpy.types import Object

from ..generating import reports
from ..generator.cell_space import grid_space_of
from ..generator.objects import current_generator, generators_in
from ..generator.settings import settings_of
from ..host.types import the_context
from . import drawing as pen
from .live import overlay

_BOUNDS = (0.35, 0.75, 1.0)


@contextmanager
def drawing() -> Iterator[None]:
    try:
        with drawn_by(_draw, _write):
            yield
    finally:
        pen.release()


@contextmanager
def drawn_by(in_the_scene: Callable[[], None], in_pixels: Callable[[], None] | None = None) -> Iterator[None]:
    view = bpy.types.SpaceView3D
    stages = ((in_the_scene, "POST_VIEW"), (in_pixels, "POST_PIXEL"))
    handles = [view.draw_handler_add(draw, (), "WINDOW", when) for draw, when in stages if draw]
    try:
        yield
    finally:
        for handle in handles:
            view.draw_handler_remove(handle, "WINDOW")


def _write() -> None:
    context = the_context()
    generator = current_generator(context) if context.space_data.overlay.show_overlays else None
    if generator and generator.visible_get():
        overlay.draw_text(context, generator)


def _draw() -> None:
    context = the_context()
    if not context.space_data.overlay.show_overlays:
        return
    current = current_generator(context)
    gpu.state.blend_set("ALPHA")
    for generator in generators_in(context.scene):
        if generator.visible_get() and not settings_of(generator).endless.enabled:
            with gpu.matrix.push_pop():  # type: ignore[attr-defined]
                gpu.matrix.multiply_matrix(generator.matrix_world)
                gpu.state.depth_test_set("LESS_EQUAL")
                if settings_of(generator).surface is None:
                    _draw_grid(generator, 1.0 if generator == current else 0.4)
                gpu.state.depth_test_set("NONE")
                if generator == current:
                    overlay.draw_marks(generator)
                _draw_trouble(generator)
    gpu.state.blend_set("NONE")


def _draw_grid(generator: Object, strength: float) -> None:
    space = grid_space_of(generator)
    corners = space.corners()
    edges = [pair for pair in combinations(range(8), 2) if (pair[0] ^ pair[1]).bit_count() == 1]
    pen.lines(corners[np.ravel(edges)], (*_BOUNDS, 0.8 * strength), 1.5)
    if not settings_of(generator).stored_result:
        pen.floor_grid(space, 0, (*_BOUNDS, 0.25 * strength))


def _draw_trouble(generator: Object) -> None:
    report = reports.latest(generator)
    if report and report.error:
        cells = [finding.cell for finding in report.findings if finding.kind == "hot_spot"]
        cells += filter(None, [getattr(report.error, "cell", None)])
        pen.frames(grid_space_of(generator), np.array(cells), overlay.RED, 3)
