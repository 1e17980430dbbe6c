"""Measures the pieces in which walls meet: corners, tees and crossings, and the faces of a wall that is a block."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .seats import Seated
from .wall import Wall


@dataclass(frozen=True, eq=False)
class Junction:
    """It stands on the point where its walls meet."""

    piece: Seated
    arms: tuple[float, ...]
    """For each side, the length of the wall that leads that way, or 0."""


def measure_junction(piece: Seated, thickness: float) -> Junction | None:
    """None unless walls of that thickness, and of its full height, lead from it along both axes."""
    points, box = piece.surface.triangles.reshape(-1, 3), piece.surface.box
    ends: dict[int, float] = {}
    middle: dict[int, float] = {}
    for side, (axis, end) in enumerate(((1, 1), (0, 1), (1, 0), (0, 0))):
        touching = points[np.abs(points[:, axis] - box[end, axis]) <= 0.01 * piece.size[axis]]
        _, width, height = np.ptp(touching[:, [axis, 1 - axis, 2]], axis=0)
        if 0.6 * thickness <= width <= 1.4 * thickness < piece.size[axis]:
            if height < 0.9 * piece.size[2]:
                return None
            ends[side], middle[1 - axis] = box[end, axis], touching[:, 1 - axis].min() + width / 2
    if len(middle) < 2:
        return None
    reaches = [float(abs(ends[side] - middle[1 - side % 2])) if side in ends else 0.0 for side in range(4)]
    arms = tuple(reach * (reach > 0.9 * thickness) for reach in reaches)
    return Junction(piece.about(middle[0], middle[1], box[0, 2]), arms) if any(arms[::2]) and any(arms[1::2]) else None


def finished_sides(block: Wall) -> tuple[bool, ...]:
    """For each side, whether it is modelled to be seen. The others are bare, and meant to lie against a neighbour."""
    # Trim from the sides next to it and from the top shows round the rim of a bare side.
    middles = [block.piece.view(axis, sign, 16)[4:-4, :12] for axis, sign in ((1, 1), (0, 1), (1, -1), (0, -1))]
    return tuple(bool(np.ptp(middle.clip(0, None)) > 0.02 * block.length) for middle in middles)
