"""Which chunks of a world lie round a point."""

from __future__ import annotations

import math

import numpy as np

from ..base.arrays import Floats
from ..base.limits import require_at_most
from ..grid.cell_space import CellSpace

_MOST_CELLS = 2**22


def chunks_near(chunk: CellSpace, point: Floats, distance: float) -> list[tuple[int, int]]:
    """Those of which some part is within `distance` of the point, seen from above. `chunk` is the one at (0, 0)."""
    low, high = (bound[:2] for bound in chunk.bounds())
    pitch = chunk.pivots(np.array([[2 * chunk.shape[0], 2 * chunk.shape[1], 0]]))[0, :2] / 2
    first, last = np.ceil((point[:2] - distance - high) / pitch), np.floor((point[:2] + distance - low) / pitch)
    cells = int(np.prod(last - first + 1) * math.prod(chunk.shape))
    require_at_most(cells, _MOST_CELLS, "cells within the distance", "Use a shorter distance.")
    chunks = np.argwhere(np.ones((last - first + 1).astype(np.intp))) + first.astype(np.int64)
    gaps = np.maximum(chunks * pitch + low - point[:2], point[:2] - chunks * pitch - high).clip(0)
    return [(x, y) for x, y in chunks[np.hypot(*gaps.T) <= distance].tolist()]
