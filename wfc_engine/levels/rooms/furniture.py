"""A kit's props, each turned to face -Y and sorted by where it stands."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...geometry.rays import all_hits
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
    def shelves(self) -> list[tuple[float, float]]:
        """The height of each flat, bare level that things can stand on, with the room above it."""
        spots = np.array([(x, y) for x in (-0.3, -0.1, 0.1, 0.3) for y in (-0.25, 0.02, 0.25)]) * (
            self.width,
            self.depth,
        )
        spot, triangle, heights = all_hits(self.piece.surface, spots)
        is_up, slack = self.piece.surface.normals[triangle, 2] > 0, 0.02 * self.height
        found: list[tuple[float, float]] = []
        for level in sorted(heights[is_up & (spot == 4)].tolist(), reverse=True):
            headroom = float((heights[heights > level + slack] - level).min(initial=np.inf))
            is_flat = len(set(spot[is_up & (np.abs(heights - level) < slack)])) >= 10
            # A level with walls all round is the inside of a box.
            if is_flat and headroom > 4 * slack and (headroom == np.inf or self._is_open_at(level + headroom / 2)):
                found += [(level, headroom)] * (not found or found[-1][0] > level + slack)
        return found

    @cached_property
    def is_a_box(self) -> bool:
        """Whether another like it can stand on it."""
        return (
            len(self.shelves) == 1
            and self.shelves[0][0] > 0.85 * self.height
            and not self._is_open_at(0.4 * self.height)
        )

    def _is_open_at(self, height: float) -> bool:
        return not (all_hits(self.piece.surface, [(0.1 * self.width, height)], axis=1)[2] < 0).any()

    @property
    def modelled_at(self) -> tuple[float, float]:
        """How far its back lay in front of its own origin, and how high its foot lay above it."""
        return float(self.piece.seat[1, 3] - self.depth / 2), float(-self.piece.seat[2, 3])


def read_furniture(pieces: PieceSet) -> dict[str, Stock[Prop]]:
    def measure(piece: Seated) -> Prop | None:
        stands = pieces.tags[piece.name].piece.get("stands")
        if not stands:
            return None
        posed, sunk = piece.turned(-_back(piece, stands)).standing(), -piece.surface.box[0, 2]
        # What reaches a little below its origin, as a trap's spikes do, is meant to be sunk in the floor.
        if stands != "hung" and 0 < sunk < 0.4 * piece.size[2]:
            posed = posed.about(0, 0, sunk)
        return Prop(posed, float(posed.size[0]), float(posed.size[1]), float(posed.surface.box[1, 2]))

    props = stock_of(pieces, "prop", measure)
    return {stands: Stock(item for item in props.items if item[1].stands == stands) for stands in STANDS}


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
            return round(float(np.arctan2(x, y)) / (np.pi / 2))
        if depth > 1.1 * width and abs(y) > 0.2:
            return 0 if y > 0 else 2
    return int(depth > 1.4 * width)
