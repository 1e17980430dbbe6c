"""Rooms, corridors, doors and stairs on a grid, and where a walker can go among them.

Walls are not stored. One stands wherever two uses meet, or, where walls are blocks, in every cell round the floor.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ...base.arrays import Bools, Cell, Ints
from ...tiles.piece_tags.walls import ROOM_USES
from .masks import beside, components, linked, step

OUTSIDE, STAIRS, WELL, CORRIDOR, FIRST_ROOM = range(5)
"""What a cell is used for. A well is the opening above stairs, and the rooms follow `ROOM_USES`."""
ROOMS = range(FIRST_ROOM, FIRST_ROOM + len(ROOM_USES))
OPEN, DOOR, WALL = range(3)


class Stairs(NamedTuple):
    first: Cell
    side: int
    """That they climb towards."""
    run: int

    @property
    def cells(self) -> list[Cell]:
        return [step(self.first, self.side, count) for count in range(self.run)]

    @property
    def wells(self) -> list[Cell]:
        return [step(self.first, self.side, count, up=1) for count in range(self.run)]

    @property
    def foot(self) -> Cell:
        return step(self.first, self.side, -1)

    @property
    def head(self) -> Cell:
        return step(self.first, self.side, self.run, up=1)


@dataclass
class FloorPlan:
    use: Ints
    door: Ints
    """The side of the cell that has a door, or -1. Where walls are blocks, the whole cell is the doorway."""
    blocks: bool
    stairs: list[Stairs] = field(default_factory=list)

    @staticmethod
    def empty(shape: Cell, blocks: bool) -> FloorPlan:
        return FloorPlan(np.zeros(shape, np.int8), np.full(shape, -1, np.int8), blocks)

    @property
    def floor(self) -> Bools:
        return self.use >= CORRIDOR

    def holds(self, cell: Cell) -> bool:
        return all(0 <= at < length for at, length in zip(cell, self.use.shape, strict=True))

    def add_stairs(self, stairs: Stairs) -> None:
        self.stairs.append(stairs)
        for cell, well in zip(stairs.cells, stairs.wells, strict=True):
            self.use[cell], self.use[well] = STAIRS, WELL

    def entrances(self) -> Bools:
        by_side = [(self.door == side) & (beside(self.use, side) == OUTSIDE) for side in range(4)]
        outward: Bools = np.any(by_side, axis=0)
        return outward

    def ways(self) -> Ints:
        """`[side, x, y, z]`: OPEN, DOOR or WALL, between each cell and the next."""
        ways, floor = np.full((4, *self.use.shape), WALL, np.int8), self.floor
        for side in range(4):
            doors = self.door == side
            if self.blocks:
                free = floor & (self.door < 0)
                doors |= self.door == (side + 2) % 4
                ways[side][free & beside(free, side)] = OPEN
            else:
                ways[side][floor & (self.use == beside(self.use, side))] = OPEN
            ways[side][doors] = DOOR
            ways[(side + 2) % 4][beside(doors, side + 2)] = DOOR
        for stairs in self.stairs:
            for cell in (stairs.foot, *stairs.cells[:-1], *stairs.wells):
                pair = cell, step(cell, stairs.side)
                if all(self.holds(each) and self.use[each] for each in pair):
                    ways[stairs.side][pair[0]] = ways[(stairs.side + 2) % 4][pair[1]] = OPEN
        return ways

    def rooms(self) -> Ints:
        """For each cell, the flat number of the first cell of its room or corridor. -1 outside."""
        ways = self.ways()
        joins = [(ways[side] == OPEN) & (self.use == beside(self.use, side)) for side in (0, 1)]
        return components(self.use > 0, linked(joins))

    def regions(self) -> Ints:
        """As `rooms`, for all that a walker can reach."""
        return components(self.use > 0, self._steps())

    def walk(self, start: Cell) -> dict[Cell, Cell]:
        """Each cell that is reached, the nearest first, with the cell before it on a shortest route."""
        near: dict[Cell, list[Cell]] = defaultdict(list)
        for x, y, z, u, v, w in np.transpose(np.unravel_index(self._steps(), self.use.shape)).reshape(-1, 6).tolist():
            near[x, y, z].append((u, v, w))
            near[u, v, w].append((x, y, z))
        before, waiting = {start: start}, [start]
        for cell in waiting:
            waiting += (fresh := [other for other in near[cell] if other not in before])
            before |= dict.fromkeys(fresh, cell)
        return before

    def _steps(self) -> Ints:
        ways, inside = self.ways(), self.use > 0
        level = linked([(ways[side] != WALL) & inside & beside(inside, side) for side in (0, 1)])
        tops = np.array([np.ravel_multi_index(each.cells[-1], self.use.shape) for each in self.stairs], dtype=np.intp)
        return np.concatenate([level, [tops, tops + 1]], axis=1)

    def settle(self, unsettled: Bools) -> None:
        """Gives a door the use of the cell behind it, and other such cells that of a neighbour."""
        self.use[unsettled] = OUTSIDE
        while unsettled.any():
            known = np.where(self.floor, self.use, 0)
            plain = np.where(self.door < 0, known, 0)
            taken = np.max([beside(plain, side) for side in range(4)], axis=0)
            for side in range(4):
                taken = np.where(self.door == side, beside(known, side + 2), taken)
            found = unsettled & (taken > 0)
            if not found.any():
                found, taken[:] = unsettled, FIRST_ROOM
            self.use[found], unsettled = taken[found], unsettled & ~found
