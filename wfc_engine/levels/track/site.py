"""The things that stand beside a track, and the ground that they have taken."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...base.arrays import Floats
from ...base.chance import chance, choose
from ...geometry.rays import seen_from_above
from ...geometry.surface import Surface
from ...grid.cell_space import transformed
from ...grid.grid import Grid
from ...pieces.piece_set import PieceSet
from ...pieces.placements import Placements
from ..street_tiles import Spot, stood

_FINE = 8
"""Squares along a cell's side in the map of what is taken."""
_USUAL_FRONT = 180.0
_QUARTER = np.array([(0, 0), (0, 1), (1, 1), (1, 0)])


class Arc(NamedTuple):
    """A quarter ring."""

    centre: Floats
    inner: float
    outer: float
    facing: float
    """From the centre to its middle, in degrees clockwise from +Y."""


def arc_of(surface: Surface) -> Arc:
    """About the corner of its box from which it is thinnest."""
    points, corners = surface.triangles.reshape(-1, 3)[:, :2], surface.box[_QUARTER, (0, 1)]
    radii = np.linalg.norm(points - corners[:, None], axis=2)
    corner = int(np.ptp(radii, axis=1).argmin())
    return Arc(corners[corner], radii[corner].min(), radii[corner].max(), 45 + 90 * corner)


@dataclass(frozen=True, eq=False)
class Thing:
    """A piece, measured in cells."""

    name: str
    surface: Surface
    role: str = "prop"
    front: float = _USUAL_FRONT
    weight: float = 1.0

    @property
    def is_corner(self) -> bool:
        return self.front % 90 == 45

    @cached_property
    def size(self) -> Floats:
        """Its width across the front, its depth and its height."""
        size: Floats = np.ptp(self.surface.box, axis=0)[[1, 0, 2] if round(self.front / 90) % 2 else [0, 1, 2]]
        return size

    @cached_property
    def foot(self) -> Floats:
        return np.array([*self.surface.box.mean(axis=0)[:2], self.surface.box[0, 2]])

    @cached_property
    def arc(self) -> Arc:
        return arc_of(self.surface)

    @cached_property
    def shadow(self) -> Floats:
        """`[n, 3]`: points that it stands over, a little inside its outline, so that things in a row may touch."""
        halves = np.maximum(np.ptp(self.surface.box, axis=0)[:2] / 2 - 0.7 / _FINE, 0)
        steps = (np.linspace(-half, half, int(3 * _FINE * half) + 2) for half in halves)
        points = np.stack(np.meshgrid(*steps), axis=-1).reshape(-1, 2) + self.foot[:2]
        if halves.min() > 0.45:
            covered = points[seen_from_above(self.surface, points)[1] >= 0]
            points = covered if len(covered) else points
        return np.pad(points, ((0, 0), (0, 1)))


class Scenery:
    """A kit's pieces as things, and those that are no tiles by their `wfc_feature`."""

    def __init__(self, pieces: PieceSet) -> None:
        self.space, self.things, self.of = pieces.space, dict[str, Thing](), defaultdict[str, list[Thing]](list)
        for name, tags in pieces.tags.items():
            if len(surface := pieces.surfaces.get(name, ())) and isinstance(surface, Surface):
                weight, front = 1 if tags.weight is None else tags.weight, tags.piece.get("front", _USUAL_FRONT)
                self.things[name] = Thing(name, surface.about(0, self.space.size[0]), tags.role, front, weight)
                if weight and tags.role != "tile":
                    self.of[tags.piece.get("feature", "")].append(self.things[name])


class Site:
    """Places are in cells, and the middle of a cell is at its whole numbers."""

    def __init__(self, scenery: Scenery, grid: Grid, seed: int, height: float) -> None:
        self.scenery, self._grid, self._seed, self.height = scenery, grid, seed, height
        self._taken = np.pad(~grid.inside[..., 0].repeat(_FINE, 0).repeat(_FINE, 1), 1, constant_values=True)
        self._placed = defaultdict[Thing, list[tuple[Floats, Spot]]](list)

    def draw(self, purpose: str, cell: Spot, *more: int) -> float:
        return float(chance(self._seed, purpose, [*cell, *more]))

    def pick(self, things: list[Thing], purpose: str, cell: Spot, *more: int) -> Thing | None:
        draw = np.array(self.draw(purpose, cell, *more))
        return things[int(choose(draw, [thing.weight for thing in things]))] if things else None

    def room(self, cell: Spot, side: int) -> int:
        """How far it is from that cell to the grid's edge, in cells."""
        axis = 1 - side % 2
        return self._grid.shape[axis] - 1 - cell[axis] if side < 2 else cell[axis]

    def take(self, thing: Thing, matrix: Floats, overlap: float = 0.0) -> bool:
        """Takes the ground beneath it, unless more than that share is taken or lies off the grid."""
        squares = np.floor((transformed(matrix, thing.shadow)[:, :2] + 0.5) * _FINE).astype(int) + 1
        x, y = squares.clip(0, np.array(self._taken.shape) - 1).T
        if self._taken[x, y].mean() > overlap:
            return False
        self._taken[x, y] = True
        return True

    def stand(
        self, thing: Thing | None, at: Floats, facing: float, cell: Spot, lift: float = 0, overlap: float = 0.0
    ) -> bool:
        """With the middle of its foot there. It is rerolled with that cell."""
        if thing is None:
            return False
        return self.put(thing, stood((*at, self.height + lift), facing - thing.front, 1, thing.foot), cell, overlap)

    def put(self, thing: Thing, matrix: Floats, cell: Spot, overlap: float = 0.0) -> bool:
        if fits := self.take(thing, matrix, overlap):
            self._placed[thing].append((matrix, cell))
        return fits

    def placements(self) -> Placements:
        parts = []
        for thing, copies in self._placed.items():
            matrices = np.array([matrix for matrix, _ in copies])
            matrices[:, :3, 3] *= self.scenery.space.size[0]
            parts.append(Placements.of(thing.name, thing.role, matrices, [(*cell, 0) for _, cell in copies]))
        return Placements.joined(parts)
