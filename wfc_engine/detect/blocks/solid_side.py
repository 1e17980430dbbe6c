"""Which side of an open mesh is solid. Surfaces here lie about the middle of a cell that is 1 each way."""

from __future__ import annotations

import numpy as np

from ...base.arrays import Bools, Floats
from ...geometry.rays import all_hits, first_hits
from ...geometry.surface import Surface
from ...tiles.piece_tags.blocks import CORNERS

CORNER_PROBES = (np.array(CORNERS) - 0.5) * (0.981, 0.977, 0.973)
"""Just inside each corner, and off the diagonals along which quads are split."""
_FAINT = 0.005
"""The winding number of a closed mesh is 0 outside it, but for rounding."""
_SPOTS = np.stack(np.meshgrid(*[np.linspace(-0.33, 0.34, 4)] * 2), axis=-1)


def solid_corners(surface: Surface) -> Bools:
    """`[8]`: a corner is solid if the nearest thing along the cell's edges shows it its back."""
    solid = winding_numbers(surface, CORNER_PROBES) > _FAINT
    votes = np.zeros(len(CORNER_PROBES))
    for axis in range(3):
        corner, triangle, depth = all_hits(surface, np.delete(CORNER_PROBES, axis, axis=1), axis)
        ahead = depth - CORNER_PROBES[corner, axis]
        behind = np.sign(ahead * surface.normals[triangle, axis])
        for each in np.unique(corner):
            first = np.where(corner == each, np.abs(ahead), np.inf).argmin()
            votes[each] += behind[first] / (abs(ahead[first]) + 0.05)
    # What crosses no edge leaves all the corners on one side.
    return np.where(votes == 0, solid, votes > 0) if votes.any() else np.full(len(solid), solid.all())


def winding_numbers(surface: Surface, points: Floats) -> Floats:
    """For each point, the share of all directions in which it sees a back, less that in which it sees a front."""
    a, b, c = (surface.triangles[None, :, corner] - points[:, None] for corner in range(3))
    la, lb, lc = (np.linalg.norm(each, axis=2) for each in (a, b, c))
    spread = la * lb * lc + (a * b).sum(axis=2) * lc + (b * c).sum(axis=2) * la + (c * a).sum(axis=2) * lb
    turns: Floats = np.arctan2(2 * (a * surface.normals).sum(axis=2), spread).sum(axis=1) / (2 * np.pi)
    return turns


def is_indoors(surface: Surface) -> bool:
    """Whether it brings a ceiling for the whole cell, at its top or above. Then what lies over it is solid."""
    heights, _ = first_hits(surface, _SPOTS, 2, 1)
    return bool((heights > 0.45).all() and np.ptp(heights) < 0.1)
