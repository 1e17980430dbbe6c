"""Window frames and doors that come as pieces of their own, and are set into the openings that they fit."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...geometry.rays import first_hits
from ...geometry.surface import Surface
from .columns import patches
from .parts import turning

_PITCH = 1 / 64
_ACROSS = (np.arange(64) + 0.5) * _PITCH - 0.5
_DEPTHS = (0.02, 0.2)
"""Of a cell's width: the least and the most by which a pane lies back."""
_PLAY = 0.025


class Opening(NamedTuple):
    """In cell widths, as seen from outside a part that is turned to look to +Y."""

    sill: tuple[float, float, float]
    """The middle of the pane's lower edge."""
    width: float
    height: float
    arched: bool
    paint: int
    """The pane's."""


@lru_cache(maxsize=512)
def openings_of(surface: Surface, side: int) -> list[Opening]:
    up = np.arange(_PITCH / 2, surface.box[1, 2], _PITCH)
    triangles = surface.triangles @ turning(-side).T
    near = triangles[:, :, 1].max(axis=1) > 0.5 - _DEPTHS[1]
    turned = Surface(triangles[near], surface.paints[near])
    reach, hit = first_hits(turned, np.stack(np.meshgrid(_ACROSS, up, indexing="ij"), axis=-1), 1, 1)
    sunk = (reach < 0.5 - _DEPTHS[0]) & (reach > 0.5 - _DEPTHS[1])
    panes, found = patches(sunk), []
    for pane in (panes == number for number in np.unique(panes[sunk])):
        (left, low), (right, high) = np.argwhere(pane).min(axis=0), np.argwhere(pane).max(axis=0)
        if np.ptp(reach[pane]) < _PLAY:
            sill = ((_ACROSS[left] + _ACROSS[right]) / 2, float(np.median(reach[pane])), up[low] - _PITCH / 2)
            arched = not pane[min(left + 1, right), high]
            paint = int(turned.paints[hit[pane][pane.sum() // 2]])
            found.append(Opening(sill, (right - left + 1) * _PITCH, (high - low + 1) * _PITCH, arched, paint))
    return found


@lru_cache(maxsize=8192)
def fits(inset: Surface, opening: Opening) -> bool:
    """`inset` lies across x or across y."""
    size = np.ptp(inset.box, axis=0)
    if abs(size[:2].max() - opening.width) > _PLAY or abs(size[2] - opening.height) > _PLAY:
        return False
    points = inset.triangles.reshape(-1, 3)
    head = np.ptp(points[points[:, 2] > inset.box[1, 2] - _PITCH / 2, :2], axis=0).max()
    return bool(head < 0.8 * opening.width) == opening.arched
