"""Where the user wants something built: the sum of the blockouts and of what was sculpted."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..base.arrays import Bools, Floats


@dataclass(frozen=True, eq=False)
class Mass:
    solid: Bools
    """`[x, y, z, i, j, k]`: whether each point of an even lattice in each cell is solid."""

    @property
    def share(self) -> Floats:
        """`[x, y, z]`: how much of each cell is solid."""
        share: Floats = np.mean(self.solid, axis=(3, 4, 5))
        return share
