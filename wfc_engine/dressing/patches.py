"""The patches in which props gather: woods, villages, and the districts that each team holds."""

from __future__ import annotations

import math

import numpy as np

from ..base.arrays import Bools, Floats, Ints
from ..base.chance import chance, smooth_noise
from ..grid.grid import Grid

_APART = 6.5
"""In cells, between the middles of two patches of one name. A map of 16 x 16 then has about six."""
_TIGHTEST = 0.15
"""The share of the ground that patches cover when `wfc_clump` is 1."""


def patches(seed: int, name: str, points: Floats) -> tuple[Floats, Ints]:
    """For `points[n, 2]` in cells: about what share of the ground lies deeper in a patch, and which patch is nearest.

    This is Worley noise, warped so that no patch is round. Points on a curved ground have a third axis.
    """
    axes = "xyz"[: points.shape[1]]
    warp = np.column_stack([smooth_noise(seed, f"{name} warp {axis}", points / 2.5) for axis in axes])
    at = points / _APART + 0.5 * (warp - 0.5)
    squares = np.floor(at).astype(np.intp)[:, None] + np.argwhere(np.ones((3,) * len(axes))) - 1
    first = squares.min(axis=(0, 1))
    lattice = np.moveaxis(np.indices(squares.max(axis=(0, 1)) - first + 1), 0, -1) + first
    *place, size = (chance(seed, f"{name} {what}", lattice)[tuple((squares - first).T)].T for what in (*axes, "size"))
    apart = ((squares + 0.15 + 0.7 * np.stack(place, axis=-1) - at[:, None]) ** 2).sum(axis=-1)
    shares = math.pi * (apart if len(axes) == 2 else 4 / 3 * apart**1.5) / (0.5 + size)
    return shares.min(axis=1), squares[np.arange(len(at)), shares.argmin(axis=1)]


def round_junctions(depth: Floats, grid: Grid, columns: Ints, junctions: Bools) -> Floats:
    """A village grows where a road forks or ends, and the patches elsewhere are smaller for that."""
    near, cells = np.zeros(grid.shape, np.bool_), tuple(columns.T)
    near[cells] = junctions[:, None]
    near = np.any([near, *(grid.across(near, side, False) for side in range(grid.cell_shape.sides))], axis=0)
    return np.where(near[cells][:, 0], 0, 2.5 * depth)


def crowding(depth: Floats, clump: float) -> Floats:
    """What a density is multiplied by, at that `depth` in a patch. It is about 1 on the whole."""
    cover = 1 - (1 - _TIGHTEST) * clump
    strays = (1 - clump) ** 2
    return np.asarray(strays + (1 - strays) * (2 * (1.25 - depth / cover)).clip(0, 1) / cover)
