"""Keeps what is at the bottom of the samples at the bottom of the result."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Bools, Floats, Ints
from ..base.chance import smooth_noise
from ..grid.grid import Grid
from ..problem.requirements import Demand, Guide
from ..search.rng import Rng

THE_GROUND = "the ground"
_FULL_LAYER = 0.9
_SITE = 8
"""About so many cells across."""


@dataclass(frozen=True, eq=False)
class Ground(Demand):
    """The demand on the bottom layer. A model that is given one lets no sample's bottom follow its top elsewhere."""


def upward_axis(samples: Sequence[Ints]) -> int:
    """In flat samples, such as a picture seen from the side, it is Y."""
    return 2 if any(cells.shape[2] > 1 for cells in samples) else 1


def heights_in(grid: Grid, axis: int) -> Ints:
    """Each cell's place along an axis. It broadcasts to the grid's shape."""
    return np.arange(grid.shape[axis]).reshape([-1 if each == axis else 1 for each in range(3)])


def ground_demands(layers: Sequence[Bools], heights: Ints) -> list[Demand]:
    """`layers` has `[height, variant]` for each sample: whether the variant occurs at that height."""
    at_bottom = np.any([each[0] for each in layers], axis=0)
    aloft = np.any([each[(len(each) + 1) // 2 :].any(axis=0) for each in layers], axis=0)
    highest = np.max([(each * np.arange(len(each))[:, None]).max(axis=0) for each in layers], axis=0)
    low = at_bottom & ~aloft
    return [Ground(THE_GROUND, heights == 0, at_bottom)] + [
        Demand(THE_GROUND, heights > top, ~(low & (highest == top)), asks=False) for top in np.unique(highest[low])
    ]


def building_sites(shares: Floats, solid: Bools, grid: Grid, rng: Rng) -> list[Guide]:
    """Patches just above the ground, that cover about half as much as in a sample whose layers are so full."""
    layer = int(np.argmax(shares < _FULL_LAYER))
    layer += layer + 1 < len(shares) and shares[layer + 1] > shares[layer] / 2
    if not (0 < shares[layer] < _FULL_LAYER and 0 < layer < grid.shape[2] - 2 and min(grid.shape[:2]) > _SITE):
        return []
    at = np.indices(grid.shape[:2]).transpose(1, 2, 0)
    noise = smooth_noise(int(rng.random() * 2**31), "sites", at / _SITE)[2:-2, 2:-2]
    labels = np.full(grid.shape, -1)
    labels[2:-2, 2:-2, layer][noise >= np.quantile(noise, 1 - shares[layer] / 2)] = 0
    return [Guide("", labels, solid[None])]
