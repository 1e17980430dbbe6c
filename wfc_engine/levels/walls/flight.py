"""Measures a flight of stairs."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...geometry.rays import seen_from_above
from .seats import Seated

_RAYS = 96


@dataclass(frozen=True, eq=False)
class Flight:
    """It climbs towards +Y from the origin, which is the middle of its foot."""

    piece: Seated
    run: float
    rise: float


def measure_flight(piece: Seated) -> Flight | None:
    """None unless its middle line climbs steadily from one end to the other."""
    for turn in range(4):
        posed = piece.turned(turn).standing()
        ys = ((np.arange(_RAYS) + 0.5) / _RAYS - 0.5) * posed.size[1]
        heights = seen_from_above(posed.surface, np.column_stack([np.full(_RAYS, 0.01 * posed.size[0]), ys]))[0]
        ys, heights = ys[np.isfinite(heights)], heights[np.isfinite(heights)]
        if len(ys) < 0.6 * _RAYS or (climb := heights[-4:].max() - heights[:4].max()) < 0.4 * posed.size[2]:
            continue
        steps = np.diff(np.maximum.accumulate(heights))
        if steps.max() < 0.45 * climb and np.corrcoef(ys, heights)[0, 1] > 0.85:
            # Stringers may reach below the floor that the first step rises from.
            foot = float(heights[:4].max() - steps.max())
            foot *= foot > 0.05 * climb
            slack = posed.size[1] / _RAYS / 2
            run, rise = float(np.ptp(ys) + 2 * slack), float(heights.max() - foot)
            return Flight(posed.about(0, ys[0] - slack, foot), run, rise)
    return None
