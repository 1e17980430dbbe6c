"""Pieces as they are seen from above: the height and the cover along each side of their cells, and inside them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np

from ...base.arrays import Bools, Floats, Ints
from ...geometry.rays import all_hits, seen_from_above
from ...geometry.surface import Paint, Surface
from ...grid.cell_shape import CellShape
from ...tiles.spans import ONE_CELL, Span, outer_faces
from ..measure.cell_plan import KitCell
from ..measure.pieces import Piece, Seat, seat_in_plan
from .covers import NOTHING, Covers

SAMPLES = 32
"""Along each side. The narrowest verges are a tenth of a side."""
_ACROSS = 9
"""Samples across the inside of a cell. It is odd, so that one lies in the middle."""
_INSETS = (0.012, 0.03, 0.045, 0.06)
"""Of a cell: how far behind a side it may be read. The least clears the gap beside a tile that is a little narrow."""
_STEEPEST = 1.5
_MOST_FOR_BEVEL = 24


class Samples(NamedTuple):
    heights: Floats
    """In cell widths, above the piece's origin. -inf where there is nothing."""
    covers: Ints

    def over(self, other: Samples, lift: float = 0) -> Samples:
        """What is seen when these are raised by `lift` and laid over the others."""
        shows = self.heights + lift >= other.heights
        return Samples(np.where(shows, self.heights + lift, other.heights), np.where(shows, self.covers, other.covers))


@dataclass(frozen=True, eq=False)
class Survey:
    piece: Piece
    seat: Seat
    sides: Samples
    """`[side, SAMPLES]`: clockwise round the piece, in the order of `wfc_sides`."""
    inside: Samples
    """`[cell, sample]`, from the middle outwards."""
    hidden: tuple[Ints, Samples]
    """Every surface along the sides, seen or not, each with its flat place in `sides`."""
    box: Floats
    """`[2, 3]`, about the seat, in cell widths."""

    @property
    def is_whole(self) -> bool:
        """Whether it covers its cells, but for nicks at the corners."""
        return bool((self.sides.covers != NOTHING).mean() > 0.93 and (self.inside.covers != NOTHING).mean() > 0.95)

    @property
    def reaches(self) -> Bools:
        """`[side]`: whether any of it lies along that side."""
        reaches: Bools = (self.sides.covers != NOTHING).any(axis=1)
        return reaches

    def laid_on(self, ground: Survey, lift: float = 0) -> Survey:
        """With plain ground showing wherever it has none of its own."""
        plain = Samples(np.array(np.median(ground.sides.heights)), ground.inside.covers[0, 0])
        return replace(self, sides=self.sides.over(plain, lift), inside=self.inside.over(plain, lift))


def survey_pieces(pieces: Sequence[Piece], cell: KitCell, palette: Sequence[Paint]) -> list[Survey]:
    """Those that can be seated in whole cells and come near a side of them."""
    seats = {piece: seat_in_plan(piece.surface, cell) for piece in pieces if len(piece.surface)}
    seated = {piece: piece.surface.about(seat.middle, cell.unit) for piece, seat in seats.items() if not seat.problem}
    seated = {piece: each for piece, each in seated.items() if np.abs(each.box[:, :2]).max() > 0.45}
    covers = Covers({piece.name: each for piece, each in seated.items()}, palette)
    inset = _behind_bevels([each for piece, each in seated.items() if seats[piece].span == ONE_CELL], cell.shape)
    return [_survey(piece, seats[piece], each, cell.shape, inset, covers) for piece, each in seated.items()]


def _behind_bevels(surfaces: Sequence[Surface], shape: CellShape) -> float:
    """The least inset at which most of the kit's ground has stopped rising."""
    wide = [each for each in surfaces if np.abs(each.box[:, :2]).min() > 0.48]
    points = np.array([_along_sides(shape, ONE_CELL, inset)[0][:, 2::4] for inset in _INSETS]).reshape(4, -1, 2)
    seen = [seen_from_above(each, points)[0] for each in wide[:: 1 + len(wide) // _MOST_FOR_BEVEL]]
    heights = np.concatenate([np.zeros((len(_INSETS), 1)), *seen], axis=1)
    heights = heights[:, np.isfinite(heights).all(axis=0)]
    return _INSETS[int(np.argmax(np.median(heights[-1] - heights, axis=1) < 0.002))]


def _survey(piece: Piece, seat: Seat, surface: Surface, shape: CellShape, inset: float, covers: Covers) -> Survey:
    (along, outwards), within = _along_sides(shape, seat.span, inset), _within(shape, seat.span)
    points, count = np.concatenate([along.reshape(-1, 2), within.reshape(-1, 2)]), along.size // 2
    point, triangle, height = all_hits(surface, points)
    order = np.argsort(height, kind="stable")
    point, triangle, height = point[order], triangle[order], height[order]
    cover, at_side = covers.at(surface, triangle, points[point]), point < count
    # A ramp is followed out to the very side, so that it is as high as the ground that it meets.
    normals = surface.normals[triangle[at_side]]
    slopes = -(normals[:, :2] * outwards[point[at_side] // SAMPLES]).sum(axis=1) / normals[:, 2]
    height[at_side] += inset * np.where(np.abs(slopes) < _STEEPEST, slopes, 0)
    heights, seen = np.full(len(points), -np.inf), np.full(len(points), NOTHING)
    heights[point], seen[point] = height, cover  # of several writes to one place, the last and highest stays
    sides = Samples(heights[:count].reshape(-1, SAMPLES), seen[:count].reshape(-1, SAMPLES))
    inside = Samples(heights[count:].reshape(len(within), -1), seen[count:].reshape(len(within), -1))
    hidden = point[at_side], Samples(height[at_side], cover[at_side])
    return Survey(piece, seat, sides, inside, hidden, surface.box)


@cache
def _along_sides(shape: CellShape, span: Span, inset: float) -> tuple[Floats, Floats]:
    """`[side, SAMPLES, 2]` points, and `[side, 2]` the way out through each side."""
    faces = [(at[:2], shape.normal(face)[:2]) for at, face in outer_faces(span, shape) if face < shape.sides]
    middles, outwards = np.array(faces, dtype=np.float64).transpose(1, 0, 2)
    steps = np.linspace(-1, 1, 2 * SAMPLES + 1)[1::2] * np.tan(np.pi / shape.sides)
    clockwise = outwards[:, ::-1] * (1, -1)
    return middles[:, None] + (0.5 - inset) * (outwards[:, None] + steps[:, None] * clockwise[:, None]), outwards


@cache
def _within(shape: CellShape, span: Span) -> Floats:
    steps = np.linspace(-0.42, 0.42, _ACROSS)
    points = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
    normals = np.array([shape.normal(side)[:2] for side in range(shape.sides)])
    points = points[(points @ normals.T).max(axis=1) < 0.43]
    points = points[np.argsort(np.hypot(*points.T), kind="stable")]
    within: Floats = np.array(span.cells())[:, None, :2] + points
    return within
