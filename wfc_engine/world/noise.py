"""A guide that has no edge."""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass
from functools import lru_cache

import numpy as np

from ..base.arrays import Bools, Floats
from ..base.chance import chance, smooth_noise
from ..grid.grid import Grid
from ..guides.regions import anything_else
from ..guides.wish import Palette
from ..problem.requirements import Guide

_TURN = np.array([[0.8, 0.6], [-0.6, 0.8]])
"""Each octave is turned, so that the lattice under it does not show."""
_OCTAVES = (1.0, 2.1, 4.3)


@dataclass(frozen=True, eq=False)
class Noise:
    """For a `World`: wishes for `likes[variant]` in patches about `size` cells across, and for anything else between.

    The patches cover `share` of one layer. An earlier one outranks a later one, and shows through it.
    """

    name: str
    likes: Bools | Floats
    _: KW_ONLY
    size: float = 16
    share: float = 0.4
    layer: int = 0


def noise_guide(noise: Noise, grid: Grid, corner: tuple[int, int], seed: int, stream: int) -> Guide:
    """For the block of a world that has its first cell at `corner`."""
    x, y, _ = grid.shape
    points = grid.positions(np.add(np.argwhere(np.ones((x, y, 1))), (*corner, 0)), (1, 1, 1))[:, :2]
    labels, likes = np.full(grid.shape, -1), np.asarray(noise.likes, dtype=np.float64)
    outside = _heights(seed, stream, points / (1.5 * noise.size)) > _level(noise.share)
    labels[:, :, noise.layer] = outside.reshape(x, y)
    return Guide(noise.name, labels, np.array([likes, anything_else(likes)]))


@lru_cache
def _level(share: float) -> float:
    """The height below which that share of the plane lies."""
    points = 1000 * chance(0, "sample", np.arange(2**14).reshape(-1, 2, 1))
    return float(np.quantile(np.append(_heights(0, 0, points), (-1, len(_OCTAVES))), share))


def noise_for(name: str, palette: Palette, text: str, size: float, share: float, layer: float = 0) -> Noise:
    """From a wish in words, in the layer nearest to `layer` that can hold it."""
    wish = palette.wish(text)
    return Noise(name, wish.likes, size=size, share=share, layer=palette.layer_for(wish, layer))


def _heights(seed: int, stream: int, points: Floats) -> Floats:
    heights = np.zeros(len(points))
    for scale in _OCTAVES:
        points = points[:, :1] * _TURN[0] + points[:, 1:] * _TURN[1]  # `@` may round differently on another machine
        heights += smooth_noise(seed, f"noise {stream} {scale}", points * scale) / scale
    return heights
