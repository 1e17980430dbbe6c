"""Finds which way buildings face."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from ...base.arrays import Floats
from ...geometry.rays import first_hits
from ...geometry.surface import Surface
from ...tiles.piece_tags.streets import FRONTS

_VIEWS = ((1, 1), (0, 1), (1, -1), (0, -1))
"""The axis and the end of it from which each of `FRONTS` is seen."""
_ACROSS = np.linspace(0.02, 0.98, 40)
_UP = np.linspace(0.07, 0.5, 10)
"""Of the piece's width, or of its height if that is less: from above a plinth to the top of the ground floor."""
_HABIT = np.array([0, 0, 0.03, 0])
"""Blender's front view and glTF both have models face -Y, which settles a tie."""
_KIT_VOTES = 2.5
"""An author faces nearly all of a kit one way, so the kit's mean counts for this many pieces."""


def find_fronts(surfaces: Mapping[str, Surface]) -> dict[str, str]:
    """The `wfc_front` of each of a kit's buildings: the side with the door. Give it all of them at once."""
    shares = {name: _detail(surface) for name, surface in surfaces.items()}
    usual = sum(shares.values()) / max(len(shares), 1) + _HABIT
    return {name: list(FRONTS)[np.argmax(share + _KIT_VOTES * usual)] for name, share in shares.items()}


def corner_front(surface: Surface) -> int:
    """For a piece that turns a corner: the diagonal between its two fronts, in degrees clockwise from +Y."""
    shares = _detail(surface)
    return 45 + 90 * int(np.argmax(shares + np.roll(shares, -1)))


def _detail(surface: Surface) -> Floats:
    """Each side's share of the steps and changes of paint on the ground floor. Low ones, as of a door, count most."""
    low, size = surface.box[0], np.ptp(surface.box, axis=0)
    heights = low[2] + _UP * min(size[:2].max(), size[2])
    found = np.zeros(4)
    for side, (axis, sign) in enumerate(_VIEWS):
        points = np.stack(np.meshgrid(low[1 - axis] + _ACROSS * size[1 - axis], heights), axis=-1)
        depths, triangles = first_hits(surface, points, axis, sign)
        hit = triangles >= 0
        depths, paints = np.where(hit, depths, 0), surface.paints[triangles]
        steps = (np.abs(np.diff(depths, 2)) > 0.004 * size[axis]) | (paints[:, 2:] != paints[:, :-2])
        found[side] = (steps & hit[:, 2:] & hit[:, 1:-1] & hit[:, :-2]).sum(axis=1) @ (_UP[0] / _UP)
    shares: Floats = (found + 1) / (found + 1).sum()
    return shares
