"""A kit's props, each turned to face -Y and sorted by where it stands."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...pieces.piece_set import PieceSet
from ...tiles.piece_tags.walls import STANDS
from ..walls.seats import Seated
from .stock import Stock, stock_of


@dataclass(frozen=True, eq=False)
class Prop:
    """It stands about the origin, with its back towards +Y."""

    piece: Seated
    width: float
    depth: float
    height: float

    @cached_property
    def shelf(self) -> tuple[float, float, float] | None:
        """The width, depth and height of its top, if that is flat and bare."""
        heights = self.piece.view(2, 1, 10)
        level = float(np.median(heights[2:-2, 2:-2]))
        flat = np.isfinite(level) and (np.abs(heights[2:-2, 2:-2] - level) < 0.04 * self.height).mean() > 0.8
        return (0.8 * self.width, 0.8 * self.depth, level) if flat and level > 0.8 * self.height else None

    @property
    def modelled_at(self) -> tuple[float, float]:
        """How far its back lay in front of its own origin, and how high its foot lay above it."""
        return float(self.piece.seat[1, 3] - self.depth / 2), float(-self.piece.seat[2, 3])


def read_furniture(pieces: PieceSet) -> dict[str, Stock[Prop]]:
    def measure(piece: Seated) -> Prop | None:
        stands = pieces.tags[piece.name].piece.get("stands")
        posed = piece.turned(-_back(piece, stands)).standing() if stands else None
        return posed and Prop(posed, *map(float, posed.size))

    props = stock_of(pieces, "prop", measure)
    return {stands: props.where(lambda _, tags, own=stands: tags.stands == own) for stands in STANDS}


def _back(piece: Seated, stands: str) -> int:
    """The side that goes to the wall. A bed or a chair is highest there. With no other sign, kits face -Y."""
    width, depth, height = piece.size
    if stands == "hung":
        if depth <= 1.5 * width:
            return 0
        return 1 if piece.surface.triangles[..., 0].mean() < piece.surface.box[:, 0].mean() else 3
    heights = piece.view(2, 1, 12)
    if stands in ("against", "seat") and (high := np.argwhere(heights > heights.max() - 0.15 * height)).size:
        x, y = (high.mean(axis=0) + 0.5) / 12 - 0.5
        if stands == "seat" and max(abs(x), abs(y)) > 0.2:
            return round(np.arctan2(x, y) / (np.pi / 2))
        if depth > 1.1 * width and abs(y) > 0.2:
            return 0 if y > 0 else 2
    return int(depth > 1.4 * width)
