"""What the live view and the brush draw over the scene."""

from __future__ import annotations

import time
from typing import Any

import numpy as np
from bpy.types import Object

from wfc_engine.base.arrays import Floats, Ints
from wfc_engine.interface import CellSpace, variant_words

from ...generating.anchors import anchored_name, brush_tile
from ...generating.live import runs
from ...generating.live.run import Run
from ...generator.cell_space import grid_space_of
from ...generator.settings import settings_of
from ...host.types import Context
from .. import drawing
from .pointer import pointer, shown_layer

YELLOW = (1.0, 0.85, 0.05, 1.0)
RED = (1.0, 0.12, 0.08, 1.0)
_WAVE = (0.72, 0.5, 1.0)
_PIN, _BAN = (1.0, 1.0, 1.0, 0.95), (1.0, 0.45, 0.85, 0.95)
_MOST_LIT = 20_000
_LEAST_PIXELS_FOR_NUMBERS, _LEAST_PIXELS_FOR_NAMES = 13, 48


def draw_marks(generator: Object) -> None:
    """In the generator's space."""
    space, run, settings = grid_space_of(generator), runs.peek(generator), settings_of(generator)
    painting = pointer.painting == generator.name
    if (painting or (run and not run.finished)) and settings.surface is None:
        drawing.floor_grid(space, shown_layer(generator), (1, 1, 1, 0.14))
    for ban, colour in ((False, _PIN), (True, _BAN)):
        drawing.frames(space, np.array([each.cell for each in settings.anchors if each.ban == ban]), colour, 2, 0.8)
    if run:
        _draw_run(space, run, settings.delay if run.playing else 1.0)
    if pointer.cell and (painting or (run and not run.finished)):
        drawing.frames(space, np.array([pointer.cell]), _BAN if painting and pointer.erasing else (1, 1, 1, 0.6), 1.5)


def _draw_run(space: CellSpace, run: Run, seconds_to_next: float) -> None:
    now, cells = time.perf_counter(), np.array(run.wave[:_MOST_LIT], dtype=np.intp).reshape(-1, 3)
    # The crest passes over the cells in turn, and leaves a glow on the undecided ones until the next step.
    ages = now - run.wave_began - np.linspace(0, min(0.6, 0.7 * seconds_to_next), len(cells))
    glow = np.where(run.counts[tuple(cells.T)] > 1, 0.25, 0)
    alphas = np.where(ages < 0, 0, np.maximum(0.75 - 1.4 * ages, glow))
    drawing.fills(space, cells, np.column_stack([np.tile(_WAVE, (len(cells), 1)), alphas]))
    flash = 1.0 if run.failure else 1 - (now - run.emptied_at) / runs.AFTERGLOW
    if run.emptied and flash > 0:
        drawing.fills(space, np.array([run.emptied]), np.array([[*RED[:3], 0.85 * flash]]), 1.0)
        drawing.frames(space, np.array([run.emptied]), (*RED[:3], flash), 3)
    if run.next_cell:
        drawing.frames(space, np.array([run.next_cell]), YELLOW, 3)


def draw_text(context: Context, generator: Object) -> None:
    """In pixels."""
    space, run, settings = grid_space_of(generator), runs.peek(generator), settings_of(generator)
    if run and settings.show_entropy and not run.failure:
        layer = shown_layer(generator)
        flat = np.argwhere(run.counts[:, :, layer] > 1)
        cells = np.column_stack([flat, np.full(len(flat), layer)])
        pixels, widths, seen = _project(context, generator, space, cells, _LEAST_PIXELS_FOR_NUMBERS)
        if len(pixels):
            counts = run.counts[tuple(cells[seen].T)]
            drawing.numbers(
                counts, pixels, float(np.clip(np.median(widths) / (1.1 + 0.7 * len(str(counts.max()))), 8, 20))
            )
    anchors = settings.anchors[:500]
    pixels, widths, seen = _project(
        context, generator, space, np.array([a.cell for a in anchors]), _LEAST_PIXELS_FOR_NAMES
    )
    names = [f"{'no ' * each.ban}{anchored_name(each)}{each.turn}" for each in anchors]
    drawing.labels(
        [name for name, shown in zip(names, seen, strict=True) if shown], pixels - np.outer(widths, (0, 0.27)), 11
    )
    if lines := _hint(generator, run):
        drawing.note(lines, pointer.pixel)


def _hint(generator: Object, run: Run | None) -> list[str]:
    if pointer.cell is None:
        return []
    lines = []
    if pointer.painting == generator.name:
        verb = "Ban" if settings_of(generator).brush_ban else "Pin"
        lines.append("Erase" if pointer.erasing else f"{verb} {brush_tile(generator)}")
    if run and not (run.finished or run.failure) and (options := run.solver.options(pointer.cell)):
        lines.append(f"{pointer.cell} {'is' if len(options) == 1 else 'may be'}")
        lines.append(variant_words(run.job.kit.rules, options, most=40))
    return lines


def _project(
    context: Context, generator: Object, space: CellSpace, cells: Ints, least_width: float
) -> tuple[Floats, Floats, Any]:
    """For the cells that are on screen and wide enough there: their floors' pixels, and their widths. And which."""
    region, view = context.region, context.region_data
    matrix = np.array(view.perspective_matrix @ generator.matrix_world)
    clip = (space.pivots(cells) + np.array([0, 0, space.floor])) @ matrix[:, :3].T + matrix[:, 3]
    depths = np.maximum(clip[:, 3], 1e-9)
    widths = space.size[0] * np.linalg.norm(matrix[0, :3]) * region.width / 2 / depths
    on_screen = clip[:, :2] / depths[:, None]
    seen = (np.abs(on_screen) < 1).all(axis=1) & (clip[:, 3] > 0) & (widths >= least_width)
    return (on_screen[seen] + 1) / 2 * (region.width, region.height), widths[seen], seen
