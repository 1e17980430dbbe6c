"""Draws lines and fills in a generator's space, and text in pixels."""

from __future__ import annotations

import math
import textwrap
from functools import cache
from typing import Any

import blf
import bpy
import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader
from mathutils import Matrix

from wfc_engine.base.arrays import Floats, Ints
from wfc_engine.interface import CellSpace

from ..host.types import the_context

Colour = tuple[float, float, float, float]

_MOST_LINES = 256
_CHIP_TEXT = 12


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


def floor_grid(space: CellSpace, layer: int, colour: Colour) -> None:
    """The cells of one layer, in hairlines. Square cells share theirs, which is far less to draw."""
    x, y, _ = space.shape
    if space.cell == "square":
        (left, front, _), (right, back, _) = space.bounds()
        height = layer * space.size[2] + space.floor
        across = [((at, front, height), (at, back, height)) for at in np.linspace(left, right, x + 1)]
        along = [((left, at, height), (right, at, height)) for at in np.linspace(front, back, y + 1)]
        points = np.reshape(across + along, (-1, 3)) if max(x, y) <= _MOST_LINES else None
    else:
        floor = _ring(space, space.floor + layer * space.size[2], 1.0)
        edges = np.stack([floor, np.roll(floor, -1, axis=0)], axis=1)
        points = _at_each(space, np.indices((x, y, 1)).reshape(3, -1).T, edges) if x * y <= 40 * _MOST_LINES else None
    if points is not None:
        shader = _shader("UNIFORM_COLOR")
        shader.bind()
        shader.uniform_float("color", colour)
        _draw(shader, "LINES", pos=points)


def fills(space: CellSpace, cells: Ints, colours: Floats, scale: float = 0.94) -> None:
    """Each cell's floor, in `colours[n, 4]`."""
    floor = _ring(space, space.floor, scale)
    fan = np.array([(floor[0], floor[n], floor[n + 1]) for n in range(1, len(floor) - 1)])
    triangles(_at_each(space, cells, fan), np.repeat(colours, 3 * len(fan), axis=0))


def triangles(points: Floats, colours: Floats) -> None:
    """`points[3 n, 3]` and `colours[3 n, 4]`."""
    if len(points):
        shader = _shader("FLAT_COLOR")
        shader.bind()
        _draw(shader, "TRIS", pos=points, color=colours)


def chip_sizes(texts: list[str]) -> Floats:
    """`[n, 2]`: the pixels that `chips` needs for each text."""
    scale = the_context().preferences.system.ui_scale or 1
    blf.size(0, round(_CHIP_TEXT * scale))
    widths = {text: blf.dimensions(0, text)[0] for text in set(texts)}
    return np.array([(widths[text] + 10 * scale, (_CHIP_TEXT + 5) * scale) for text in texts]).reshape(-1, 2)


def chips(texts: list[str], pixels: Floats, colours: Floats) -> None:
    """Each text on a patch of its colour, with a dark rim, centred on its pixel."""
    sizes, square = chip_sizes(texts), np.array([(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)])
    lows = np.rint(pixels - sizes / 2)
    gpu.state.blend_set("ALPHA")
    for rim, fill in ((1, colours * (0.15, 0.15, 0.15, 1)), (0, colours)):
        corners = (lows[:, None] - rim + square * (sizes[:, None] + 2 * rim)).reshape(-1, 2)
        triangles(np.column_stack([corners, np.zeros(len(corners))]), np.repeat(fill, len(square), axis=0))
    for text, (x, y), (_, height), colour in zip(texts, lows.tolist(), sizes.tolist(), colours.tolist(), strict=True):
        ink = 0.02 if np.dot(colour[:3], (0.3, 0.6, 0.1)) > 0.4 else 1.0
        blf.color(0, ink, ink, ink, 1)
        blf.position(0, round(x + 0.3 * height), round(y + 0.27 * height), 0)
        blf.draw(0, text)
    gpu.state.blend_set("NONE")


def labels(texts: list[str], pixels: Floats, size: float) -> None:
    """Each text centred on its pixel."""
    blf.size(0, round(size))
    blf.color(0, 1, 1, 1, 0.9)
    halves = {text: [length / 2 for length in blf.dimensions(0, text)] for text in set(texts)}
    for text, (x, y) in zip(texts, pixels.tolist(), strict=True):
        blf.position(0, round(x - halves[text][0]), round(y - halves[text][1]), 0)
        blf.draw(0, text)


def numbers(values: Ints, pixels: Floats, size: float) -> None:
    """As `labels`, for a thousand numbers a frame: all digits are cut from one picture and drawn at once."""
    strip = _digit_strip(round(size))
    width, height = strip.width // 10, strip.height
    places = np.arange(len(str(values.max())))
    lengths = 1 + (values[:, None] >= 10 ** places[1:]).sum(axis=1)
    owner, place = np.nonzero(places < lengths[:, None])
    left = np.rint(pixels[owner, 0] + width * lengths[owner] / 2) - width * (place + 1)
    corners = np.column_stack([left, np.rint(pixels[owner, 1] - height / 2), np.zeros(len(owner))])
    square = np.array([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 0, 0), (1, 1, 0), (0, 1, 0)])
    cuts = (square[:, :2] + (values[owner] // 10**place % 10)[:, None, None] * (1, 0)) / (10, 1)
    shader = _shader("IMAGE")
    shader.bind()
    shader.uniform_sampler("image", strip)
    gpu.state.blend_set("ALPHA_PREMULT")
    points = corners[:, None] + square * (width, height, 0)
    _draw(shader, "TRIS", pos=points.reshape(-1, 3), texCoord=cuts.reshape(-1, 2))
    gpu.state.blend_set("NONE")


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
    return space.within(cells, points.reshape(-1, 3)).reshape(-1, 3)


@cache
def _digit_strip(size: int) -> Any:
    blf.size(0, size)
    blf.color(0, 1, 1, 1, 0.9)
    width, height = (math.ceil(length) for length in blf.dimensions(0, "0"))
    # Not a GPUOffScreen: on Blender 5, leaving one does not bring back what was being drawn to.
    strip: Any = gpu.types.GPUTexture((10 * (width + 1), height + 4))
    canvas: Any = gpu.types.GPUFrameBuffer(color_slots=strip)
    matrix: Any = gpu.matrix
    with canvas.bind(), matrix.push_pop(), matrix.push_pop_projection():
        canvas.clear(color=(0, 0, 0, 0))
        matrix.load_identity()
        scale = Matrix.Diagonal((2 / strip.width, 2 / strip.height, 1, 1))
        matrix.load_projection_matrix(Matrix.Translation((-1, -1, 0)) @ scale)
        for digit in range(10):
            blf.position(0, digit * (width + 1), 2, 0)
            blf.draw(0, str(digit))
    return strip


def release() -> None:
    """The graphics driver may be gone by the time that Python would free these."""
    _digit_strip.cache_clear()
    _shader.cache_clear()


@cache
def _shader(name: Any) -> Any:
    return gpu.shader.from_builtin(name if bpy.app.version >= (3, 5) else f"3D_{name}")
