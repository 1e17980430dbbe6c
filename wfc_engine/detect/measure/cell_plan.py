"""A kit's cell, and how to find its plan from the pieces."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...base.arrays import Floats
from ...geometry.surface import Surface
from ...grid.cell_shape import HEX_FLAT, HEX_POINTY, SQUARE, CellShape

FLUSH = 0.0025
"""Of a cell's width: a point this near to a face lies on it."""
NOISE = 0.008
"""Of a cell's width: how far apart the vertices of a carelessly made side may lie."""
OVERHANG = 0.4
"""Of a cell: how far a tile may stick out. Real kits go past a quarter."""

_ANGLES = np.radians(np.arange(0, 360, 30))
_COMPASS = np.column_stack([np.sin(_ANGLES), np.cos(_ANGLES)]).round(12)
"""Clockwise from +Y. Every side of a square or a hexagon looks along one of these."""
_MOST_PLANS = 60


@dataclass(frozen=True)
class KitCell:
    shape: CellShape
    size: tuple[float, float, float]
    middle: tuple[float, float] | None = (0.0, 0.0)
    """Where the cell's vertical centre line lies from a piece's origin. None if that differs from piece to piece."""
    floor: float = 0.0
    """The floor's height above a piece's origin."""
    flat: bool = True
    """Whether the pieces only stand side by side."""

    @property
    def unit(self) -> Floats:
        """Dividing by this makes the cell 1 across."""
        width, depth, _ = self.size
        return np.array([width, depth if self.shape is SQUARE else width, width])

    @property
    def height(self) -> float:
        """In widths."""
        return self.size[2] / self.size[0]

    @property
    def half_side(self) -> float:
        """In widths."""
        return math.tan(math.pi / self.shape.sides) / 2

    @property
    def half_box(self) -> Floats:
        """From the middle to the corner of the rectangle that holds the cell."""
        pointed = [self.shape is HEX_FLAT, self.shape is HEX_POINTY]
        half: Floats = self.unit[:2] * np.where(pointed, 1 / math.sqrt(3), 0.5)
        return half

    @property
    def origin(self) -> str:
        """The convention that the pieces follow, or are to be brought to."""
        if self.floor < 0 and math.isclose(self.floor, -self.size[2] / 2, rel_tol=1e-3):
            return "CENTER"
        at_corner = self.middle and np.allclose(self.middle, self.half_box, atol=FLUSH * self.size[0], rtol=0)
        return "CORNER" if at_corner else "BOTTOM"

    @property
    def usual_middle(self) -> Floats:
        """The middle of the floor, from an origin that follows the convention."""
        across = self.half_box if self.origin == "CORNER" else (0, 0)
        return np.array([*across, self.floor if self.origin == "CENTER" else 0.0])


def find_plan(surfaces: Sequence[Surface]) -> KitCell:
    """The cell whose sides the most pieces are flush with. Its height is left equal to its width."""
    reaches, contacts = np.array([_extremes(surface) for surface in surfaces]).transpose(2, 0, 1)
    votes = Counter(plan for reach in reaches for plan in dict.fromkeys(_plans(reach)))
    # Ties go to squares, then to large cells, so that the order of the pieces has no say.
    plans = sorted(votes, key=lambda plan: (-votes[plan], plan.shape.sides, -plan.size[0], plan.size, str(plan.middle)))
    scores = {plan: _score(plan, reaches, contacts) for plan in plans[:_MOST_PLANS]}
    return max(scores, key=lambda plan: round(scores[plan], 6), default=KitCell(SQUARE, (1.0, 1.0, 1.0)))


def tidy(length: float) -> float:
    """Without the noise of single precision, or of a careless export: 0.9999 is 1."""
    plain = float(f"{2 * length:.1g}") / 2
    plain = min(plain, float(f"{length:.1g}"), key=lambda each: abs(each - length))
    return plain if abs(plain - length) <= FLUSH / 2 * abs(length) else float(f"{length:.5g}")


def _extremes(surface: Surface) -> list[tuple[float, float]]:
    """For each way of the compass: how far the piece reaches, and for what length it stays out there."""
    (xs, ys), slack, found = surface.by_axis[:2].reshape(2, -1), FLUSH * np.ptp(surface.box, axis=0)[:2].max(), []
    for x, y in _COMPASS:
        along = xs * x + ys * y
        furthest = np.flatnonzero(along >= along.max() - slack)
        # Where the vertices of a side are scattered, the furthest of them overstates it.
        near = np.sort(along[along >= along.max() - NOISE / FLUSH * slack])
        reach = near[-1] if near[3 * len(near) // 4] >= near[-1] - slack / 100 else near[len(near) // 2]
        found.append((reach, np.ptp(xs[furthest] * y - ys[furthest] * x)))
    return found


def _plans(reach: Floats) -> Iterator[KitCell]:
    north, east, south, west = reach[::3]
    for shape in (SQUARE, HEX_FLAT, HEX_POINTY):
        towards = _sides(shape)
        for width in {tidy(2 * reach[side]) for side in towards}:
            if width > 0:
                yield KitCell(shape, (width, width, width))
        width = tidy(east + west if shape is HEX_POINTY else north + south)
        if width > 1e-3 * (east + west) and east + west > 1e-3 * width:
            x, y = (tidy(round(offset / 2 / width, 4) * width) + 0.0 for offset in (east - west, north - south))
            across = tidy(east + west) if shape is SQUARE and abs(east + west - width) > 0.02 * width else width
            yield KitCell(shape, (across, width, across), (x, y))
            yield KitCell(shape, (width, width, width), None)
    for width in {tidy(east), tidy(north)}:
        if width > 0:
            yield KitCell(SQUARE, (width, width, width), (width / 2, width / 2))


def _sides(shape: CellShape) -> list[int]:
    return [angle // 30 for angle in shape.side_angles]


def _score(plan: KitCell, reaches: Floats, contacts: Floats) -> float:
    """A piece counts by its share of flush sides, and against the plan if it is far too large."""
    sides = np.array(_sides(plan.shape))
    centred = (reaches + np.roll(reaches, 6, axis=1)) / 2
    around = centred if plan.middle is None else reaches - _COMPASS @ plan.middle
    beyond = around[:, sides] / np.where(sides % 6, plan.unit[0], plan.unit[1]) - 0.5
    flush, near, worst = np.abs(beyond) <= 2 * FLUSH, np.abs(beyond) <= 0.05, beyond.max(axis=1)
    opposite = np.roll(beyond, len(sides) // 2, axis=1)
    # Trim often sticks out a little, or evenly all round, but nobody leaves a narrow gap between tiles.
    trim = (beyond > 0) & (near | (np.abs(beyond - opposite) <= 2 * FLUSH))
    credit = np.select([flush, trim, near], [1, 0.5, -0.15])
    if plan.origin == "CORNER":
        # Whatever starts at its origin is flush there with a cell of any size.
        credit[(_COMPASS[sides] @ (1, 1) < 0) & (opposite < -0.05)] = 0
    # A corner touches any cell that is drawn round it.
    credit = (credit * np.where(contacts[:, sides] > 0.03 * plan.size[0], 1, 0.1)).mean(axis=1)
    oblong, stray = plan.size[0] != plan.size[1], plan.middle is None or (plan.origin != "CORNER" and any(plan.middle))
    # A straight pipe is oblong and a bend off centre, so such cells must be plainly better to be believed.
    if oblong and flush.all(axis=1).mean() < 0.6:
        return -math.inf
    too_large = -1 if oblong or stray else -0.3
    score = float(np.select([worst > OVERHANG, worst > OVERHANG / 2], [too_large, 0], credit).sum())
    return score - abs(score) * (0.3 if oblong or plan.middle is None else 0.2 if stray else 0)
