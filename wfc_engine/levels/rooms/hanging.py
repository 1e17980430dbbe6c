"""Finds where a banner, a torch or a shelf touches its wall."""

from __future__ import annotations

import math
from collections.abc import Sequence

from ..walls.seats import Point
from .furniture import Prop
from .kit import HAIR, RoomKit
from .storeys import Face, Plot


def spot_on_wall(
    kit: RoomKit, prop: Prop, face: Face, along: float, standing: Sequence[tuple[Plot, float]]
) -> Point | None:
    """The middle of its foot. None if it does not fit, or if something `standing`, of that height, is in the way."""
    wall, (ahead, foot) = face.wall, prop.modelled_at
    if wall is None or prop.width + 2 * abs(along) > face.length:
        return None
    has_own_height = foot > 0.1 * wall.height and foot + prop.height < 1.02 * wall.height
    foot = foot if has_own_height else min(0.55 * wall.height - prop.height / 2, 0.95 * wall.height - prop.height)
    left, right = along - prop.width / 4, along + prop.width / 4
    surface = wall.stands_out(left, right, foot + 0.3 * prop.height, foot + 0.7 * prop.height, face.behind)
    # One that was modelled on its wall clears that wall's mouldings where it is.
    out = face.offset + (ahead if has_own_height and abs(ahead - surface) < 0.06 * kit.cell else surface)
    if not math.isfinite(out):
        return None
    plot = face.plot(kit.cell, along, prop.width / 2, out + prop.depth)
    if any(plot.near((other for other, height in standing if height > foot + 0.4 * prop.height), 0)):
        return None
    return (*face.point(along, out + prop.depth / 2 + HAIR * kit.cell / 4), foot)
