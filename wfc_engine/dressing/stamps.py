"""One placed piece as a patch of the height map."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..base.arrays import Bools, Floats, Ints
from ..geometry.rays import seen_from_above
from ..geometry.surface import Surface

MAIN, BESIDE, RAISED = range(3)
"""The parts of a ground tile: the grass, road or water that it is named for; a road's verge; and its own scenery."""
CHANNELS = ("road", "track", "river", "water")
_LEVEL = 0.012
"""Of a cell's width: heights that differ by less are one level. The lowest kerbs are 0.015."""
_SCENERY = 0.08
"""Of a cell's width: what rises further above a tile's ground is a rock, a tree or a roof."""
_LEAST_SHARE = 0.12
"""Of a tile: a level that is smaller is not its ground."""


class Stamp(NamedTuple):
    pixels: Ints
    """`[n, 2]`: those whose middle the piece covers."""
    heights: Floats
    paints: Ints
    touched: Ints
    """`[m, 2]`: those that any of its edges crosses. A post may stand between the middles."""
    peaks: Floats


@lru_cache(maxsize=4096)
def stamp_of(surface: Surface, to_pixels: tuple[float, ...]) -> Stamp:
    """`to_pixels` is a 3 x 4 matrix, after which x and y are in pixels."""
    matrix = np.reshape(to_pixels, (3, 4))
    by_axis = matrix[:, :3] @ surface.by_axis.reshape(3, -1) + matrix[:, 3:]
    moved = Surface(by_axis.reshape(3, 3, -1).T, surface.paints)
    first, last = np.floor(moved.box[:, :2]).astype(np.intp)
    pixels = np.argwhere(np.ones(last - first + 1, np.bool_)) + first
    heights, triangles = seen_from_above(moved, pixels + 0.5)
    hit = triangles >= 0
    return Stamp(pixels[hit], heights[hit], surface.paints[triangles[hit]], *_peaks(moved, pixels))


def parts_of(stamp: Stamp, terrain: str, ground_paints: list[int], unit: float, across: int) -> Ints:
    """For each pixel of a ground tile, which part it is.

    `ground_paints` are those of the kit's open ground. A cell is `unit` wide, which is `across` pixels.
    """
    if not len(stamp.heights):
        return np.zeros(0, np.intp)
    heights, main = stamp.heights / unit, np.ones(len(stamp.heights), np.bool_)
    if terrain in CHANNELS and (painted := ~np.isin(stamp.paints, ground_paints)).sum() > _LEAST_SHARE * len(main):
        main = painted
    level = None if terrain in ("slope", "cliff") else _lowest_level(heights, main & _within(stamp.pixels, across))
    if level is None:
        return np.where(main, MAIN, BESIDE)
    if terrain in CHANNELS:
        main = main & (np.abs(heights - level) < _LEVEL)
    return np.where(heights > level + _SCENERY, RAISED, np.where(main, MAIN, BESIDE))


def _within(pixels: Ints, across: int) -> Bools:
    """Those that are not in a lip, which hangs out of the piece's cells."""
    low, high = pixels.min(axis=0), pixels.max(axis=0)
    cells = np.maximum((high - low + 2) // across, 1)
    return np.asarray((np.abs(2 * pixels - low - high) < cells * across).all(axis=1))


def _lowest_level(heights: Floats, among: Bools) -> float | None:
    rising = np.sort(heights[among])
    level = rising.searchsorted(rising + _LEVEL / 3) - np.arange(len(rising)) >= _LEAST_SHARE * len(heights)
    return float(rising[level.argmax()]) if level.any() else None


def _peaks(surface: Surface, pixels: Ints) -> tuple[Ints, Floats]:
    start = surface.by_axis.reshape(3, -1)
    step = surface.by_axis[:, [1, 2, 0]].reshape(3, -1) - start
    counts = np.abs(step[:2]).max(axis=0).astype(np.intp) + 1
    edge = np.repeat(np.arange(len(counts)), counts)
    shares = (np.arange(len(edge)) - (counts.cumsum() - counts)[edge]) / counts[edge]
    points = start.take(edge, axis=1) + step.take(edge, axis=1) * shares
    # Drawn in a little, so that a side that lies on the border between two cells stays in its own.
    middle = surface.box[:, :2].mean(axis=0)[:, None]
    x, y = np.floor(middle + 0.998 * (points[:2] - middle)).astype(np.intp) - pixels[0, :, None]
    peaks = np.full(len(pixels), -np.inf)
    np.maximum.at(peaks, x * (pixels[-1, 1] - pixels[0, 1] + 1) + y, points[2])
    return pixels[np.isfinite(peaks)], peaks[np.isfinite(peaks)]
