"""Tells a side that a road leaves by from its cross-section."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...base.arrays import Bools
from ..ground.covers import GRASS, NOTHING, WATER
from ..ground.survey import SAMPLES, Samples

_MIDDLE = slice(SAMPLES // 3, -SAMPLES // 3)
_FLAT = 0.006
"""Of a cell's width: road is this even. Kerbs are as low as 1%."""
_AGREEING = 0.6
"""The share of the road, and of the verges, that must be as in the plain cross-section."""
_SLACK = 2
"""Samples by which an edge may be out, as where a kerb curves."""
_UNPAINTED = 0.25
"""The share of a sunken road that shows between its markings, at least."""


@dataclass(frozen=True, eq=False)
class Lane:
    """What lies in the middle of a side. Each array is `[SAMPLES]`."""

    side: Samples
    cover: int
    height: float
    level: Bools
    """Where the side is at that height."""

    @staticmethod
    def of(side: Samples) -> Lane:
        cover = int(np.bincount(side.covers[_MIDDLE] - NOTHING).argmax()) + NOTHING
        height = 0.0 if cover == NOTHING else np.quantile(side.heights[_MIDDLE][side.covers[_MIDDLE] == cover], 0.4)
        return Lane(side, cover, float(height), np.abs(side.heights - height) < _FLAT)

    @property
    def extent(self) -> Bools:
        """Where the road lies: between its kerbs, or else as far as its cover."""
        return self.level & (self.side.covers == self.cover) if self.level[[0, -1]].any() else self.level

    @property
    def is_road(self) -> bool:
        """Whether it runs between two verges that are alike."""
        extent = self.extent
        between = not extent[[0, -1]].any() and extent.mean() > 0.15
        return bool(between and self.cover not in (GRASS, WATER, NOTHING) and (extent != extent[::-1]).mean() < 0.15)

    def likeness(self, road: Lane) -> float:
        """From 0 to 1, at whatever height."""
        paved, wanted = self.level & (self.side.covers == road.cover), road.extent
        if paved[wanted].mean() < _UNPAINTED:
            return 0.0
        return max(_agreement(extent, wanted) for extent in (paved, self.level))

    def is_like(self, road: Lane) -> bool:
        return self.likeness(road) >= _AGREEING


def _agreement(extent: Bools, wanted: Bools) -> float:
    """A wider or a narrower road is another. A stop line may hide one edge, but not both."""
    edges = np.abs(np.flatnonzero(extent)[[0, -1]] - np.flatnonzero(wanted)[[0, -1]])
    if edges.min() > _SLACK or extent[~wanted].sum() > 2 * _SLACK:
        return 0.0
    return float(min(extent[wanted].mean(), 1 - extent[~wanted].mean()))
