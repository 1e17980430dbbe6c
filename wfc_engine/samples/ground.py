"""Keeps what is at the bottom of the samples at the bottom of the result."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Bools, Ints
from ..grid.grid import Grid
from ..problem.requirements import Demand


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
    return [Ground("the ground", heights == 0, at_bottom)] + [
        Demand("the ground", heights > top, ~(low & (highest == top)), asks=False) for top in np.unique(highest[low])
    ]
