"""Finds the lanes of a road from its shape."""

from __future__ import annotations

import math

import numpy as np

from ..base.arrays import Bools, Floats
from .height_map import HeightMap
from .site import heading

_SIGHT = 0.85
"""In cells: the radius of the stretch of road that is looked at."""
_JUNCTION = 0.55
"""A stretch whose variance across is more than this share of that along has no clear direction."""
_NEARLY_STRAIGHT = math.radians(7)


def find_lanes(ground: HeightMap, road: Bools, points: Floats) -> tuple[Floats, Floats, Floats]:
    """Near each point: the middle of the road, the angle of its principal axis, and its width, which is 0 at a
    junction. `road` is a flag for each label."""
    ticks = np.linspace(-_SIGHT, _SIGHT, 23) * ground.unit
    disc = np.stack(np.meshgrid(ticks, ticks), axis=-1).reshape(-1, 2)
    disc = disc[np.linalg.norm(disc, axis=1) <= _SIGHT * ground.unit]
    for _ in range(2):
        on_road = road[ground.label[ground.pixels(points[:, None] + disc)]]
        weights = on_road / on_road.sum(axis=1, keepdims=True).clip(1)
        shift = weights @ disc
        points = points + shift
    # As complex numbers, the mean square of the offsets has twice the axis's angle.
    offsets = disc @ (1, 1j) - (shift @ (1, 1j))[:, None]
    lean, spread = (weights * offsets**2).sum(axis=1), (weights * np.abs(offsets) ** 2).sum(axis=1)
    across, along, angles = (spread - np.abs(lean)) / 2, (spread + np.abs(lean)) / 2, np.angle(lean) / 2
    straight = np.rint(angles / (math.pi / 6)) * math.pi / 6
    angles = np.where(np.abs(angles - straight) < _NEARLY_STRAIGHT, straight, angles)
    return points, angles, np.where(across < _JUNCTION * along, np.sqrt(12 * across.clip(0)), 0)


def keep_right(points: Floats, angles: Floats, road_widths: Floats, own_widths: Floats) -> Floats:
    """On a road that is wide enough for two."""
    aside = np.where(2 * own_widths < road_widths, road_widths / 4 - (road_widths / 2 - own_widths) / 6, 0)
    return np.asarray(points + aside[:, None] * heading(angles - math.pi / 2))
