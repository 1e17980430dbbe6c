"""The room that a prop takes up, as seen from above."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..base.arrays import Floats, frozen
from ..geometry.surface import Surface

FOOT = 0.12
"""Of its height: the part of a prop that must be over the ground that it stands on. A tree's crown need not be."""
_ROOTS = 0.3
"""Of its height: a piece that reaches less far below its origin is meant to be sunk. One that reaches further has
its origin in its middle."""
_ANGLES = np.radians(np.arange(0, 360, 15))
_COMPASS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_CORNERS = np.linalg.inv(np.stack([_COMPASS, np.roll(_COMPASS, -1, axis=0)], axis=1))
"""Each gives the point at which two neighbouring sides of an outline meet."""


@dataclass(frozen=True, eq=False)
class Footprint:
    """Each outline is convex, and is held as how far it reaches from `pivot` at every 15 degrees from +X."""

    pivot: Floats
    """`[3]`: the middle of the foot, at the level of the ground, from the piece's origin."""
    height: float
    foot: Floats
    body: Floats

    @property
    def radius(self) -> float:
        return float(self.body.max())

    def width(self, angle: float) -> float:
        """The body's extent along a direction."""
        return float(reach(np.array([self.body] * 2), np.array([angle, angle + math.pi])).sum())


@lru_cache(maxsize=2048)
def footprint_of(surface: Surface) -> Footprint:
    low, high = surface.box[:, 2]
    ground = 0.0 if 0 < -low < _ROOTS * (high - low) else low
    ankle = ground + FOOT * (high - ground)
    lowest = surface.triangles[surface.by_axis[2].min(axis=0) <= ankle]
    corners, following = lowest.reshape(-1, 3), np.roll(lowest, -1, axis=1).reshape(-1, 3)
    crossing = (corners[:, 2] - ankle) * (following[:, 2] - ankle) < 0
    start, step = corners[crossing], (following - corners)[crossing]
    cuts = start + step * (ankle - start[:, 2:]) / step[:, 2:]
    foot = np.concatenate([corners[corners[:, 2] <= ankle], cuts])[:, :2]
    middle = (foot.min(axis=0) + foot.max(axis=0)) / 2
    if np.abs(middle).max() < 0.15 * np.ptp(foot, axis=0).max():
        middle = np.zeros(2)  # an origin near the middle is the author's own word for it
    outlines = [_outline(points) - _COMPASS @ middle for points in (foot.T, surface.by_axis[:2].reshape(2, -1))]
    return Footprint(np.array([*middle, ground]), float(high - ground), *outlines)


def _outline(points: Floats) -> Floats:
    along = _COMPASS[: len(_COMPASS) // 2] @ points
    return np.concatenate([along.max(axis=1), -along.min(axis=1)])


def reach(outlines: Floats, angles: Floats) -> Floats:
    """How far each of `outlines[n]` reaches along its own angle."""
    step, share = np.divmod(angles / _ANGLES[1], 1)
    before, after = (outlines[np.arange(len(angles)), (step.astype(np.intp) + on) % len(_ANGLES)] for on in (0, 1))
    return np.asarray(before + share * (after - before))


def points_within(outline: Floats, step: float, inset: float) -> Floats:
    """`[n, 2]`: points no more than `step` apart that cover an outline, drawn in by `inset`, up to its very rim."""
    return _points_within(tuple(outline.tolist()), step, inset)


@lru_cache(maxsize=4096)
def _points_within(reaches: tuple[float, ...], step: float, inset: float) -> Floats:
    outline = np.array(reaches)
    corners = (_CORNERS @ np.column_stack([outline, np.roll(outline, -1)])[..., None])[..., 0]
    corners = np.concatenate([corners, corners[:1]]) * max(1 - inset / max(outline.max(), 1e-9), 0)
    lengths = np.concatenate([[0], np.linalg.norm(np.diff(corners, axis=0), axis=1).cumsum()])
    along = np.linspace(0, lengths[-1], math.ceil(lengths[-1] / step) + 1)
    rim = np.column_stack([np.interp(along, lengths, axis) for axis in corners.T])
    ticks = step * np.arange(-(outline.max() // step), outline.max() // step + 1)
    lattice = np.stack(np.meshgrid(ticks, ticks), axis=-1).reshape(-1, 2)
    within = (outline[:, None] - inset >= _COMPASS @ lattice.T).all(axis=0)
    return frozen(np.concatenate([rim, corners[1:], lattice[within]]))
