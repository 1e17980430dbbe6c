"""Draws lines and fills in a generator's space, and text in pixels."""

from __future__ import annotations

import textwrap
from functools import cache
from typing import Any

import blf
import bpy
import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader

from wfc_engine.arrays import Floats, Ints

from ..cell_space import CellSpace
from ..hints import the_context

Colour = tuple[float, float, float, float]


def lines(points: Floats, colour: Colour, width: float = 1.0) -> None:
    """`points[2 n, 3]`: the two ends of each line."""
    shader = _shader("POLYLINE_UNIFORM_COLOR")
    shader.bind()
    shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
    shader.uniform_float("lineWidth", width * (the_context().preferences.system.ui_scale or 1))
    shader.uniform_float("color", colour)
    if len(points):
        _draw(shader, "LINES", pos=points)


def frames(space: CellSpace, cells: Ints, colour: Colour, width: float = 1.0, scale: float = 1.0) -> None:
    """The edges of each cell."""
    floor, ceiling = _ring(space, space.floor, scale), _ring(space, space.floor + space.size[2], scale)
    pairs = [(floor, np.roll(floor, -1, axis=0)), (ceiling, np.roll(ceiling, -1, axis=0)), (floor, ceiling)]
    lines(_at_each(space, cells, np.concatenate([np.stack(pair, axis=1) for pair in pairs])), colour, width)


def outlines(space: CellSpace, cells: Ints, colour: Colour) -> None:
    """The edges of each cell's floor."""
    floor = _ring(space, space.floor, 1.0)
    lines(_at_each(space, cells, np.stack([floor, np.roll(floor, -1, axis=0)], axis=1)), colour)


def fills(space: CellSpace, cells: Ints, colours: Floats, scale: float = 0.94) -> None:
    """Each cell's floor, in `colours[n, 4]`."""
    floor = _ring(space, space.floor, scale)
    fan = np.array([(floor[0], floor[n], floor[n + 1]) for n in range(1, len(floor) - 1)])
    if len(cells):
        shader = _shader("FLAT_COLOR")
        shader.bind()
        _draw(shader, "TRIS", pos=_at_each(space, cells, fan), color=np.repeat(colours, 3 * len(fan), axis=0))


def labels(texts: list[str], pixels: Floats, size: float) -> None:
    """Each text centred on its pixel."""
    blf.size(0, round(size))
    blf.color(0, 1, 1, 1, 0.9)
    halves = {text: [length / 2 for length in blf.dimensions(0, text)] for text in set(texts)}
    for text, (x, y) in zip(texts, pixels.tolist(), strict=True):
        blf.position(0, round(x - halves[text][0]), round(y - halves[text][1]), 0)
        blf.draw(0, text)


def note(paragraphs: list[str], pixel: tuple[int, int]) -> None:
    """A small dark card beside a pixel."""
    scale = the_context().preferences.system.ui_scale or 1
    rows = [row for paragraph in paragraphs for row in textwrap.wrap(paragraph, 44)]
    blf.size(0, round(12 * scale))
    margin, pitch = 7 * scale, 16 * scale
    left, top = pixel[0] + 22 * scale, pixel[1] - 16 * scale
    right = left + 2 * margin + max(blf.dimensions(0, row)[0] for row in rows)
    bottom = top - 1.4 * margin - pitch * len(rows)
    shader = _shader("UNIFORM_COLOR")
    shader.bind()
    shader.uniform_float("color", (0.02, 0.02, 0.02, 0.88))
    gpu.state.blend_set("ALPHA")
    corners = [(left, top, 0), (right, top, 0), (left, bottom, 0), (right, bottom, 0)]
    _draw(shader, "TRI_STRIP", pos=np.array(corners))
    blf.color(0, 1, 1, 1, 1)
    for number, row in enumerate(rows, 1):
        blf.position(0, round(left + margin), round(top - pitch * number), 0)
        blf.draw(0, row)


def _draw(shader: Any, kind: Any, **arrays: Floats) -> None:
    content: Any = {name: np.ascontiguousarray(values, dtype=np.float32) for name, values in arrays.items()}
    batch_for_shader(shader, kind, content).draw(shader)


def _ring(space: CellSpace, height: float, scale: float) -> Floats:
    outline = space.outline() * scale
    return np.column_stack([outline, np.full(len(outline), height)])


def _at_each(space: CellSpace, cells: Ints, points: Floats) -> Floats:
    return (space.pivots(cells)[:, None] + points.reshape(-1, 3)).reshape(-1, 3)


@cache
def _shader(name: Any) -> Any:
    return gpu.shader.from_builtin(name if bpy.app.version >= (3, 5) else f"3D_{name}")
