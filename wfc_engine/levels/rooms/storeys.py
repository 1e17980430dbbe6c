"""A floor plan that is being built: its rooms, the look of each, and the faces of its walls."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

import numpy as np

from ...base.arrays import Cell
from ...base.chance import chance
from ...grid.cell_space import CellSpace
from ...tiles.piece_tags.walls import ROOM_USES
from ..walls.seats import STEPS, Site
from ..walls.slab import Slab
from ..walls.wall import Wall
from .floor_plan import FIRST_ROOM, FloorPlan
from .kit import RoomKit
from .masks import groups
from .options import RoomsOptions
from .stock import Stock

ANY_WALL = (-1, -1)
"""The line of what stands in a corner."""


class Face(NamedTuple):
    """A length of wall, as seen from a room."""

    x: float
    y: float
    """The middle of its line, from the middle of the grid's first cell."""
    side: int
    """Of the room."""
    length: float
    wall: Wall | None = None
    """None where nothing can hang."""
    behind: bool = False
    """Whether the room sees the wall's back."""
    offset: float = 0.0
    """From the line to the wall's own middle, into the room."""

    def point(self, along: float, out: float) -> tuple[float, float]:
        """To the right of its middle, for one who faces it, and out into the room."""
        x, y = STEPS[self.side]
        return self.x + along * y - out * x, self.y - along * x - out * y

    def plot(self, cell: float, along: float, half_width: float, depth: float) -> Plot:
        """The floor in front of a part of it."""
        x, y = STEPS[self.side]
        if x:
            middle, near, far = self.y - along * x, self.x, self.x - depth * x
            line = self.side, round(near / cell - x / 2)
            return Plot(min(near, far), middle - half_width, max(near, far), middle + half_width, line)
        middle, near, far = self.x + along * y, self.y, self.y - depth * y
        line = self.side, round(near / cell - y / 2)
        return Plot(middle - half_width, min(near, far), middle + half_width, max(near, far), line)


class Plot(NamedTuple):
    """A rectangle of floor that is taken."""

    x0: float
    y0: float
    x1: float
    y1: float
    line: tuple[int, int] | None = None
    """If it stands against a wall: the side, and that wall's number along the side."""

    def near(self, others: Iterable[Plot], reach: float) -> Iterator[Plot]:
        x0, y0, x1, y1 = self.x0 - reach, self.y0 - reach, self.x1 + reach, self.y1 + reach
        for other in others:
            if other[0] < x1 and other[2] > x0 and other[1] < y1 and other[3] > y0 and self.gap(other) < reach:
                yield other

    def gap(self, other: Plot) -> float:
        """Below 0 where they overlap."""
        x, y = max(self.x0 - other.x1, other.x0 - self.x1), max(self.y0 - other.y1, other.y0 - self.y1)
        return math.hypot(x, y) if x > 0 and y > 0 else max(x, y)


@dataclass(eq=False)
class Room:
    """Or a corridor, or a flight of stairs."""

    cells: list[Cell]
    use: str
    family: str
    wall: Wall
    floor: Slab
    accents: Stock[Wall]
    faces: list[Face] = field(default_factory=list)
    taken: list[Plot] = field(default_factory=list)


class Storeys:
    def __init__(
        self, kit: RoomKit, plan: FloorPlan, space: CellSpace, options: RoomsOptions, seed: int, asked: dict[Cell, str]
    ) -> None:
        """`asked` are the cells whose tile names a piece."""
        self.kit, self.plan, self.options, self.seed, self.asked = kit, plan, options, seed, asked
        self.site, self.ways = Site(space, plan.use.shape), plan.ways()  # type: ignore[arg-type]
        self.rooms = [self._room(cells) for cells in groups(plan.rooms()).values()]
        self.room_at: dict[Cell, Room] = {cell: room for room in self.rooms for cell in room.cells}
        self.thresholds: dict[Cell, set[int]] = defaultdict(set)
        """The sides on which the floor runs through a doorway, since that has no sill of its own."""

    def dice(self, purpose: str, place: object) -> Callable[[], float]:
        """Draws from 0 to below 1, which depend on the seed and the place alone."""
        return Random(f"{self.seed} {purpose} {place}").random

    def draws(self, purpose: str, count: int, scale: int = 1) -> list[list[list[list[float]]]]:
        """`[x][y][z][count]`, on a lattice `scale` times as fine, with a margin for cells just outside the grid."""
        x, y, z = self.plan.use.shape
        keys = np.moveaxis(np.indices((scale * (x + 2), scale * (y + 2), z, count)), 0, -1)
        draws: list[list[list[list[float]]]] = chance(self.seed, purpose, keys).tolist()
        return draws

    def _room(self, cells: list[Cell]) -> Room:
        kit, number = self.kit, int(self.plan.use[cells[0]]) - FIRST_ROOM
        use = ROOM_USES[number] if number >= 0 else "corridor"
        dice = self.dice("room", cells[0] if number >= 0 else (-1, -1, -1))
        walls, floors = kit.walls.main(), kit.floors.where(lambda _, tags: not tags.trim).main()
        wall = (walls.for_use(use) or walls).pick(dice()) if number >= 0 else kit.plain
        family = kit.walls.label(wall).family
        accents = kit.walls.where(lambda each, tags: tags.family == family and each not in walls).for_use(use)
        few = [accents.pick(dice()) for _ in range(2 * bool(accents))]
        floor = (floors.for_use(use) or floors).pick(dice())
        return Room(cells, use, family, wall, floor, accents.where(lambda each, _: each in few))
