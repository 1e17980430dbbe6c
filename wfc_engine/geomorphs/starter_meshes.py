"""Builds a starter tile's mesh from its floor plan, as plain arrays."""

from __future__ import annotations

import math
from dataclasses import dataclass
from enum import IntEnum
from itertools import groupby, pairwise

import numpy as np

from ..base.arrays import Floats, Ints
from ..tiles.geomorph import Geomorph
from .starter_plans import SQUARES, Square, floor_plan

Point = tuple[float, float, float]
Profile = tuple[tuple[float, float], ...]
"""Half-widths and heights, from the floor up."""


class Finish(IntEnum):
    ROCK = 0
    WALL = 1
    COPING = 2
    CORRIDOR = 3
    CORRIDOR_DARK = 4
    ROOM = 5
    ROOM_DARK = 6
    CARPET = 7
    WATER = 8
    WOOD = 9
    IRON = 10
    GOLD = 11
    FLAME = 12
    HEM = 13
    MARBLE = 14


Parts = list[tuple[Finish, int, Profile]]
"""Each part of a piece of furniture: its surface, its number of sides, and its profile."""


@dataclass(frozen=True)
class StarterMesh:
    vertices: Floats
    """`[n, 3]`, about the centre of the cell's floor."""
    quads: Ints
    """`[m, 4]`, anticlockwise from outside."""
    surfaces: Ints
    """`[m]`: a `Finish` for each quad."""


# Lengths are in squares of the plan.
_FLOOR, _WATER, _KERB, _ROCK, _WALL, _TALLEST = 0.4, 0.5, 0.65, 1.1, 1.4, 2.0
_FLOORS = {
    Square.CORRIDOR: Finish.CORRIDOR,
    Square.CARPET: Finish.CARPET,
    Square.HEM: Finish.HEM,
    Square.WATER: Finish.WATER,
    Square.KERB: Finish.MARBLE,
}
_FURNITURE: dict[int, Parts] = {
    Square.PILLAR: [(Finish.COPING, 8, ((0.5, 0), (0.5, 0.2), (0.34, 0.3), (0.34, 1.3), (0.5, 1.45), (0.5, 1.6)))],
    Square.CRATE: [(Finish.WOOD, 4, ((0.4, 0), (0.4, 0.8)))],
    Square.BARREL: [
        (Finish.WOOD, 8, ((0.3, 0), (0.4, 0.45), (0.32, 0.95))),
        (Finish.IRON, 8, ((0.41, 0.38), (0.41, 0.55))),
    ],
    Square.CHEST: [(Finish.WOOD, 4, ((0.42, 0), (0.42, 0.5))), (Finish.GOLD, 4, ((0.42, 0.5), (0.3, 0.75)))],
    Square.BRAZIER: [
        (Finish.IRON, 6, ((0.25, 0), (0.1, 0.5), (0.4, 0.85))),
        (Finish.FLAME, 4, ((0.2, 0.85), (0.24, 1.05), (0.02, 1.6))),
    ],
}
_CENTREPIECES: dict[int, Parts] = {
    Square.WATER: [
        (Finish.MARBLE, 8, ((0.4, 0), (0.25, 0.6), (0.8, 0.95))),
        (Finish.WATER, 8, ((0.65, 0.95), (0.62, 0.98), (0.14, 1.0), (0.05, 1.6))),
    ],
    Square.CARPET: [
        (Finish.MARBLE, 4, ((0.9, 0), (0.9, 0.25), (0.6, 0.25), (0.6, 0.7))),
        (Finish.GOLD, 6, ((0.15, 0.7), (0.4, 1.1), (0.02, 1.6))),
    ],
}


def starter_mesh(geomorph: Geomorph, size: tuple[float, float, float] = (2, 2, 2), variety: int = 0) -> StarterMesh:
    """Rooms and corridors, open from above, for a cell of that size. It is a tenth as high as it is wide, at most."""
    plan = floor_plan(geomorph, variety)
    heights, tops = _relief(plan)
    builder = _Builder()
    builder.add([(0, 0, 0), (0, SQUARES, 0), (SQUARES, SQUARES, 0), (SQUARES, 0, 0)], Finish.ROCK)
    builder.add_tops(heights, tops)
    builder.add_walls(heights)
    for x, y in np.argwhere(np.isin(plan, list(_FURNITURE))).tolist():
        builder.add_furniture(x + 0.5, y + 0.5, _FURNITURE[plan[x, y]])
    for square, parts in _CENTREPIECES.items():
        if len(ground := np.argwhere(plan == square)):
            x, y = (ground.mean(axis=0) + 0.5).tolist()
            builder.add_furniture(x, y, parts)
    width, depth, height = size
    scale = np.array([width / SQUARES, depth / SQUARES, min(width / SQUARES, depth / SQUARES, height / _TALLEST)])
    vertices = (np.array(list(builder.vertices)) - (SQUARES / 2, SQUARES / 2, 0)) * scale
    return StarterMesh(vertices, np.array(builder.quads), np.array(builder.surfaces))


def _relief(plan: Ints) -> tuple[Floats, Ints]:
    """`[x, y]`: the height of each square, and the surface on top of it."""
    dug = plan != Square.ROCK
    near_floor = np.lib.stride_tricks.sliding_window_view(np.pad(dug, 1), (3, 3)).any(axis=(2, 3))
    heights = np.select(
        [plan == Square.WATER, plan == Square.KERB, dug, near_floor], [_WATER, _KERB, _FLOOR, _WALL], _ROCK
    )
    tops = np.select(
        [*(plan == square for square in _FLOORS), dug, near_floor],
        [*_FLOORS.values(), Finish.ROOM, Finish.COPING],
        Finish.ROCK,
    )
    dark = np.indices(plan.shape).sum(axis=0) % 2 == 1
    tops[dark & (tops == Finish.CORRIDOR)] = Finish.CORRIDOR_DARK
    tops[dark & (tops == Finish.ROOM)] = Finish.ROOM_DARK
    return heights, tops


class _Builder:
    def __init__(self) -> None:
        self.vertices: dict[Point, int] = {}
        self.quads: list[list[int]] = []
        self.surfaces: list[int] = []

    def add(self, corners: list[Point], surface: int) -> None:
        self.quads.append([self.vertices.setdefault(corner, len(self.vertices)) for corner in corners])
        self.surfaces.append(surface)

    def add_tops(self, heights: Floats, tops: Ints) -> None:
        for x, (column, surfaces) in enumerate(zip(heights.tolist(), tops.tolist(), strict=True)):
            for (z, surface), y0, y1 in _runs(column, surfaces):
                self.add([(x, y0, z), (x + 1, y0, z), (x + 1, y1, z), (x, y1, z)], int(surface))

    def add_walls(self, heights: Floats) -> None:
        """An upright face wherever the height changes, the tile's outline included."""
        for swapped, rows in enumerate((heights, heights.T)):
            for at, (before, after) in enumerate(pairwise(np.pad(rows, ((1, 1), (0, 0))).tolist())):
                for (z0, z1), start, end in _runs(before, after):
                    if z0 != z1:
                        corners = [(at, start, z1), (at, end, z1), (at, end, z0), (at, start, z0)]
                        turned = [(y, x, z) for x, y, z in reversed(corners)]
                        self.add(list(turned if swapped else corners), Finish.WALL if z0 and z1 else Finish.ROCK)

    def add_furniture(self, x: float, y: float, parts: Parts) -> None:
        for surface, sides, profile in parts:
            self._add_post(x, y, sides, profile, surface)

    def _add_post(self, x: float, y: float, sides: int, profile: Profile, surface: Finish) -> None:
        reach = 1 / math.cos(math.pi / sides)
        angles = [math.pi * (2 * corner + 1) / sides for corner in range(sides)]
        rings = [
            [(x + half * reach * math.cos(angle), y + half * reach * math.sin(angle), _FLOOR + z) for angle in angles]
            for half, z in profile
        ]
        for low, high in pairwise(rings):
            for corner in range(sides):
                self.add([low[corner - 1], low[corner], high[corner], high[corner - 1]], surface)
        for corner in range(1, sides - 2, 2):
            self.add([rings[-1][0], *rings[-1][corner : corner + 3]], surface)


def _runs(first: list[float], second: list[float]) -> list[tuple[tuple[float, float], int, int]]:
    """Each stretch over which both lists keep their values: those values, its start and its end."""
    runs, start = [], 0
    for values, run in groupby(zip(first, second, strict=True)):
        end = start + len(list(run))
        runs.append((values, start, end))
        start = end
    return runs
