"""Where a kit's edges are bevelled, a sunken road comes out at the foot of the bevel, and shows only behind it."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...base.arrays import Bools
from .edge_height import columns, skyline
from .faces import Face, Kinds, pieces_of
from .matching import SAME

_BEHIND = 0.04
"""Of a cell."""
_FEW = 0.1
"""Of a side's length, or of the sides."""
_SHOULDERS = [4, -5]
"""Columns near a side's ends, but clear of the next sides' bevels."""


def look_behind_bevels(sides: Sequence[Face]) -> None:
    """Parts the level sides that have a notch in their bevel from those that have none."""
    kinds = Kinds(sides).members.values()
    found = [_notches(same) for same in kinds if len(same[0].profile) and np.ptp(same[0].profile.lines.imag) <= SAME]
    # One piece alone has no road, only a pit near its edge.
    for notches in found if len(pieces_of(face for each in found for face in each)) > 1 else ():
        while notches:
            # A road may already curve or climb there, so notches are compared loosely, and one speaks for its like.
            model = min(notches, key=lambda face: _unlike(notches[face], notches[face][::-1]))
            notch, profile = notches[model], skyline(model.section(_BEHIND), model.cell.half_side)
            for face in [face for face, each in notches.items() if _unlike(each, notch) < _FEW]:
                face.profile = profile
                del notches[face]


def _notches(level: list[Face]) -> dict[Face, Bools]:
    """Where along each notched side the ground is low. There are none unless the sides are bevelled."""
    half, edge = level[0].cell.half_side, level[0].profile.lines.imag.max()
    heights = np.array([columns(face.section(_BEHIND), half)[0] for face in level])
    shoulders = heights[:, _SHOULDERS].min(axis=1, keepdims=True)
    if (shoulders <= edge + SAME).mean() > _FEW:
        return {}
    # A bevel or a slope is no steeper than this. The gap between two houses is no notch.
    low = (heights < shoulders - 2 * SAME) & (heights >= edge - SAME) & (shoulders <= edge + 2 * _BEHIND)
    return {face: each for face, each in zip(level, low, strict=True) if each.mean() >= _FEW}


def _unlike(first: Bools, second: Bools) -> float:
    return float((first != second).mean())
