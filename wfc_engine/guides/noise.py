"""Smooth, seeded noise over a grid's plan, and regions of a set size and share that are cut from it."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Bools, Floats
from ..base.chance import smooth_noise
from ..grid.grid import Grid
from ..grid.quad_grid import QuadGrid
from ..search.rng import DRAW_BITS, Rng

_WAVES = 32
"""Enough that no direction shows."""
_FINEST = 3.0
"""How many times shorter the shortest wave is than the longest. The short ones roughen the outlines."""


def noise(grid: Grid, seed: int, size: float, island: float = 0.0, stream: int = 0, shift: ArrayLike = 0) -> Floats:
    """`[x, y]`: hills about `size` cells across, spread evenly over 0 to 1, so that 40% of them lie below 0.4.

    `island`, from 0 to 1, raises the middle and sinks the rim; a negative one makes a basin. Each `stream` gives other
    hills from the same seed, and `shift` slides them by so many cells. They are round on hexagons too, and seamless
    where the grid wraps.
    """
    x, y, _ = grid.shape
    if isinstance(grid, QuadGrid):
        at = (grid.centres / grid.usual_width - np.append(np.broadcast_to(shift, 2), 0)) / (1.5 * max(size, 0.5))
        heights = sum(smooth_noise(seed, f"noise {stream} {n}", at * n) / n for n in (1, 2.1, 4.3))
        rim = np.linalg.norm(grid.centres - grid.centres.mean(axis=0), axis=1)
        return _ranked(_with_island(np.asarray(heights), rim / rim.max(initial=1e-9), island), grid)
    points = grid.positions(np.argwhere(np.ones((x, y, 1))), (1, 1, 1))[:, :2]
    extent = grid.positions(np.array([[2 * x, 2 * y, 0]]), (1, 1, 1))[0, :2] / 2
    turn, shortness, phase = (
        Rng(seed).draws_for(np.arange(3 * _WAVES) + 3 * _WAVES * stream).reshape(3, -1) / 2**DRAW_BITS
    )
    angles, shortness = math.pi * (np.arange(_WAVES) + turn) / _WAVES, _FINEST**shortness
    waves = np.column_stack([np.cos(angles), np.sin(angles)]) * (shortness / (3 * max(size, 0.5)))[:, None]
    waves = np.where(grid.periodic[:2], np.rint(waves * extent) / extent, waves)
    heights = np.zeros(len(points))
    for wave, start, height in zip(waves, phase, shortness**-1.5, strict=True):
        heights += height * np.cos(2 * math.pi * (np.subtract(points, shift) @ wave + start))
    outwards = np.linalg.norm((np.subtract(points, shift) - points.mean(axis=0)) / extent, axis=1)
    return _ranked(_with_island(heights, outwards, island), grid)


def _with_island(heights: Floats, outwards: Floats, island: float) -> Floats:
    return np.asarray((1 - abs(island)) * heights / (heights.std() or 1) - island * outwards / (outwards.std() or 1))


def _ranked(heights: Floats, grid: Grid) -> Floats:
    inside = grid.inside.any(axis=2).ravel()
    ranks = np.ones(len(heights))
    ranks[np.flatnonzero(inside)[np.argsort(heights[inside].round(9), kind="stable")]] = np.arange(inside.sum()) + 0.5
    return (ranks / max(inside.sum(), 1)).reshape(grid.shape[:2])


def regions(
    grid: Grid, seed: int, size: float, share: float, island: float = 0.0, stream: int = 0, shift: ArrayLike = 0
) -> Bools:
    """`[x, y]`: patches about `size` cells across that cover `share` of the columns. They are the tops of `noise`."""
    patches: Bools = noise(grid, seed, size, island, stream, shift) > 1 - share
    return patches
