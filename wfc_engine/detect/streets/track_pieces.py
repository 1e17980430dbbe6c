"""Seats the pieces of a race track in their cells, and finds where the track enters and leaves each."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from ...base.arrays import Floats
from ...geometry.rays import seen_from_above
from ...geometry.surface import Paint, Surface
from ...grid.cell_shape import SQUARE
from ...tiles.spans import Span
from ..ground.covers import NOTHING, TARMAC, Covers
from ..ground.survey import SAMPLES, Samples
from ..measure.pieces import Piece
from .lanes import Lane

_OVERHANG = 0.6
"""Of a cell: how much wider than its cells a piece may be, as a start is with its gantry."""
_INSET = 0.012
_LONGEST = 8


class Mouth(NamedTuple):
    side: int
    place: float
    """In cells, clockwise along that side. It ends in a half where the track leaves between two cells."""
    height: float
    likeness: float


@dataclass(frozen=True, eq=False)
class Seated:
    piece: Piece
    surface: Surface
    """In cells, about the least corner of its box of cells, and at the height of its origin."""
    corner: Floats
    """That corner, from its origin."""
    span: Span
    lanes: dict[tuple[int, float], Lane]
    """By side and place."""

    def mouths(self, road: Lane) -> list[Mouth]:
        (left, near, _), (right, far, _) = self.surface.box
        # Track that runs on past a side has not ended there.
        flush = np.array([far - self.span.y, right - self.span.x, -near, -left]) < 0.1
        found = {key: lane for key, lane in self.lanes.items() if flush[key[0]] and lane.is_like(road)}
        clear = (
            key for key in found if not key[1] % 1 or {(key[0], key[1] + d) for d in (-0.5, 0.5)}.isdisjoint(found)
        )
        return [Mouth(*key, found[key].height, found[key].likeness(road)) for key in clear]


class Surveyor:
    def __init__(self, pieces: Sequence[Piece], unit: float, palette: Sequence[Paint]) -> None:
        surfaces = {piece: piece.surface.about(0, unit) for piece in pieces}
        sizes = {piece: np.ptp(surface.box, axis=0)[:2] for piece, surface in surfaces.items()}
        surfaces = {p: each for p, each in surfaces.items() if sizes[p].min() > 0.9 and sizes[p].max() < _LONGEST + 1}
        self._covers = Covers({piece.name: each for piece, each in surfaces.items()}, palette)
        self.seats = {piece: self._seats(piece, surface) for piece, surface in surfaces.items()}
        """The ways in which each piece that is large enough may lie in whole cells."""

    def seen(self, surface: Surface, points: Floats) -> Samples:
        heights, triangles = seen_from_above(surface, points)
        covers, hit = np.full(heights.shape, NOTHING), triangles >= 0
        covers[hit] = self._covers.at(surface, triangles[hit], points[hit])
        return Samples(heights, covers)

    def plain_straight(self) -> tuple[Seated, Lane] | None:
        """The simplest piece that the commonest road runs straight through, and that road."""
        found = [
            (seat, lane)
            for seat, *_ in self.seats.values()
            for side in (0, 1)
            if seat.span[side] == 1
            and (lane := seat.lanes[side, 0]).is_road
            and seat.lanes[side + 2, 0].is_like(lane)
            and abs(seat.lanes[side + 2, 0].height - lane.height) < 0.01
        ]
        votes = Counter((lane.cover, round(lane.height - seat.surface.box[0, 2], 2)) for seat, lane in found)

        def merit(seat: Seated, lane: Lane) -> tuple[bool, int, int]:
            alike = votes[lane.cover, round(lane.height - seat.surface.box[0, 2], 2)]
            return lane.cover == TARMAC, alike, -len(seat.surface) - 99 * (not _is_even(seat))

        return max(found, key=lambda each: merit(*each), default=None)

    def _seats(self, piece: Piece, surface: Surface) -> list[Seated]:
        ways = product(*(_fits(low, high) for low, high in surface.box.T[:2]))
        return [self._seat(piece, surface, np.array([x, y, 0]), Span(wide, deep)) for (x, wide), (y, deep) in ways]

    def _seat(self, piece: Piece, surface: Surface, corner: Floats, span: Span) -> Seated:
        surface, size, lanes = surface.about(corner), np.array(span[:2]), {}
        for side, outwards in enumerate(np.array(SQUARE.side_steps[0])):
            length = span[side % 2]
            along = (np.arange(length * SAMPLES) + 0.5) / SAMPLES - length / 2
            points = size / 2 + outwards * (size / 2 - _INSET) + along[:, None] * outwards[::-1] * (1, -1)
            heights, covers = self.seen(surface, points)
            for first in range(0, (length - 1) * SAMPLES + 1, SAMPLES // 2):
                window = slice(first, first + SAMPLES)
                lanes[side, first / SAMPLES] = Lane.of(Samples(heights[window], covers[window]))
        return Seated(piece, surface, corner, span, lanes)


def _fits(low: float, high: float) -> list[tuple[float, int]]:
    """Along one axis: where its cells may start and how many they are, the likeliest first."""
    fits = []
    for count in sorted({max(1, math.ceil(high - low - slack)) for slack in (_OVERHANG, 0.15)}):
        centred = (low + high - count) / 2
        # A branch that sticks out a little must not move a piece whose origin is right.
        tidy = round(2 * centred) / 2
        if high - low < count - 0.05:
            fits += [(low, count), (high - count, count)]
        else:
            near = 1e-3 < abs(tidy - centred) <= max(high - low - count, 0) / 2 + 1e-3
            fits += [(tidy, count)] * int(near) + [(tidy if abs(tidy - centred) <= 1e-3 else centred, count)]
    return fits


def _is_even(seat: Seated) -> bool:
    """Whether its two verges are alike, as those of a pit lane are not."""
    return all(seat.lanes[side, 0].cover == seat.lanes[side + 2, 0].cover for side in (0, 1))
