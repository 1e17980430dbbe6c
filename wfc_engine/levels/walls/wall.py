"""Measures a straight wall, with the doorway or the window in it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...base.arrays import Floats
from ...base.work import finish
from ...constraints.paths.components import flood
from .seats import Seated

BLOCK = 0.7
"""A wall that is at least this thick for its length fills its cell. The stoutest that do not are near 0.4."""
_RAYS = 32
_END = 0.02
"""Of a wall's length: the part that meets the next wall, and so shows its true thickness."""


class Opening(NamedTuple):
    """In the wall's pose."""

    left: float
    right: float
    bottom: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left


@dataclass(frozen=True, eq=False)
class Wall:
    """It runs along X and stands on the origin, with its front towards -Y. Y is 0 midway through its ends."""

    piece: Seated
    stands: str
    """`edge`: about its origin, so on a cell's edge or through its centre.
    `inside`: in the cell, against one side, with its front looking out.
    `skin`: it has a front alone, and needs another behind it. `block`: it fills the cell."""
    thickness: float
    """At its ends."""
    offset: float
    """How far the middle of its thickness lies in front of its own origin."""

    @cached_property
    def length(self) -> float:
        return float(self.piece.size[0])

    @cached_property
    def height(self) -> float:
        return float(self.piece.size[2])

    @cached_property
    def front(self) -> Floats:
        """`[x, z]`: how far it stands out towards -Y, or -inf where one sees through."""
        return self.piece.view(1, -1, _RAYS)

    @cached_property
    def back(self) -> Floats:
        """As `front`, for one who stands behind it and faces it."""
        return self.piece.view(1, 1, _RAYS)[::-1]

    @cached_property
    def cover(self) -> float:
        """The share of its face that blocks the view."""
        return float(np.isfinite(self.front).mean())

    @property
    def is_whole(self) -> bool:
        """Whether both ends reach from the ground to near the top, as a slope's or a ruin's do not."""
        heights = [np.flatnonzero(np.isfinite(end).any(axis=0)) for end in (self.front[:2], self.front[-2:])]
        return all(len(found) and found[0] <= 2 and found[-1] >= 0.75 * _RAYS for found in heights)

    @cached_property
    def opening(self) -> Opening | None:
        """The box round its largest hole. Gaps in a ragged top or side are none."""
        holes, numbers = ~np.isfinite(self.front), np.arange(_RAYS**2).reshape(_RAYS, _RAYS)
        pairs = [
            np.stack([each[:-1], each[1:]])[:, gaps[:-1] & gaps[1:]]
            for each, gaps in ((numbers, holes), (numbers.T, holes.T))
        ]
        roots = finish(flood(numbers.size, np.concatenate(pairs, axis=1))).reshape(holes.shape)
        holes &= ~np.isin(roots, [roots[0], roots[-1], roots[:, -1]])
        if holes.sum() < 4:
            return None
        xs, zs = np.nonzero(roots == np.bincount(roots[holes]).argmax())
        left, right = (np.array([xs.min(), xs.max() + 1]) / _RAYS - 0.5) * self.length
        bottom, top = np.array([zs.min(), zs.max() + 1]) / _RAYS * self.height
        return Opening(float(left), float(right), float(bottom), float(top))

    @property
    def is_doorway(self) -> bool:
        """Whether there is a hole that one can walk through."""
        hole = self.opening
        low = hole is not None and hole.bottom <= 0.1 * self.height
        return bool(hole and low and hole.top >= 0.45 * self.height and hole.width >= 0.18 * self.height)

    def stands_out(self, left: float, right: float, bottom: float, top: float, behind: bool = False) -> float:
        """The furthest that a part of its face reaches."""
        x0, x1 = (int(min(max((x / self.length + 0.5) * _RAYS, 0), _RAYS - 1)) for x in (left, right))
        z0, z1 = (int(min(max(z / self.height * _RAYS, 0), _RAYS - 1)) for z in (bottom, top))
        return float((self.back if behind else self.front)[x0 : x1 + 1, z0 : z1 + 1].max())


def measure_wall(piece: Seated) -> Wall:
    """Of any piece, however it is turned and wherever its origin lies."""
    width, depth, _ = piece.size
    if min(width, depth) >= BLOCK * max(width, depth):
        return _block(piece)
    piece = piece.turned(-int(depth > width))
    length, middle = piece.size[0], float(piece.surface.box[:, 0].mean())
    thickness, across = _ends(piece)
    facing = piece.surface.normals[:, 1]
    one_sided = abs(facing.sum()) > 0.5 * np.abs(facing).sum()
    inside = abs(across) > 0.3 * length and abs(middle) < 0.1 * length
    backwards = facing.sum() > 0 if one_sided else inside and across > 0
    piece = piece.about(middle, across, piece.surface.box[0, 2]).turned(2 * backwards)
    stands = "skin" if one_sided else "inside" if inside else "edge"
    return Wall(piece, stands, thickness, across if backwards else -across)


def _block(piece: Seated) -> Wall:
    """If a passage leads through it, that is turned to run along Y."""
    walls = [Wall(piece.turned(turn).standing(), "block", 0.0, 0.0) for turn in (0, 1)]
    piece = walls[walls[1].cover < walls[0].cover - 0.2].piece
    thickness, across = _ends(piece)
    return (
        Wall(piece.about(0, across, 0), "block", thickness, 0.0)
        if thickness > BLOCK * piece.size[1]
        else Wall(piece, "block", float(piece.size[1]), 0.0)
    )


def _ends(piece: Seated) -> tuple[float, float]:
    """Their thickness, and where its middle lies. Trim between them may stick out."""
    points = piece.surface.triangles.reshape(-1, 3)
    ends = points[np.abs(points[:, 0] - piece.surface.box[:, 0].mean()) >= (0.5 - _END) * piece.size[0], 1]
    return float(np.ptp(ends)), float(ends.min() + ends.max()) / 2
