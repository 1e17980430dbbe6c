"""The draws and the smooth fields from which one seed's landscape is shaped."""

from __future__ import annotations

import math

import numpy as np

from ...base.arrays import Bools, Floats, Ints
from ...base.chance import chance
from ...guides.noise import noise
from .sketch import Sketch

_TURN = 0.55 * math.pi
"""How far to either side of -y the sea may lie. That is the front in most views, so the hills do not hide it."""


class Chances:
    def __init__(self, sketch: Sketch, seed: int) -> None:
        self._sketch, self._seed = sketch, seed
        self.breadth = math.sqrt(sketch.inside.sum())
        """Of the map, in cells."""
        angle = _TURN * (2 * self.draw("inland") - 1)
        self.inland = ranks(sketch.places[:, :2] @ (math.sin(angle), math.cos(angle)), sketch.inside)
        """From 0 at the seaward edge to 1 at the far one."""
        self.across = ranks(sketch.places[:, :2] @ (math.cos(angle), -math.sin(angle)), sketch.inside)

    def draw(self, purpose: str, number: int = 0) -> float:
        return float(chance(self._seed, purpose, [number]))

    def each(self, purpose: str, count: int = 0) -> Floats:
        """A draw for every cell, or for `count` things."""
        return chance(self._seed, purpose, np.arange(count or len(self.inland))[:, None])

    def noise(self, purpose: str, size: float, island: float = 0.0) -> Floats:
        return noise(self._sketch.grid, self._seed, size, island, int(self.draw(purpose) * 2**20)).ravel()


def ranks(values: Floats | Ints, among: Bools) -> Floats:
    """From 0 to 1, evenly, so that a threshold takes just that share of the cells `among`."""
    ordered = np.sort(values[among])
    return (ordered.searchsorted(values) + 0.5) / max(len(ordered), 1)
