"""Proposes a village: a square, lanes that lead from it, and houses with gardens along them."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable
from random import Random

import numpy as np

from ...base.arrays import Bools, Ints
from .house import houses_in, patches_in
from .site import Column, beside

GRASS, ROAD, SQUARE, GARDEN, HOUSE = range(5)
_BLOCK = 8
"""The usual distance between two lanes: two houses back to back, and room between them."""
_TRIES_AT_A_PLOT = 4
MILL_STOREYS, ROOM_FOR_SAILS = 3, 2
"""A windmill's height, and the cells between it and any other house."""


def use_at(uses: Ints, column: Column) -> int:
    """-1 beyond the grid."""
    return int(uses[column]) if all(0 <= at < length for at, length in zip(column, uses.shape, strict=True)) else -1


class Village:
    def __init__(self, free: Bools, uses: Ints, heights: Ints, seed: int) -> None:
        """`uses` and `heights` hold what is given, in the columns that are not `free`."""
        self.free, self.uses, self.heights = free, uses.copy(), heights.copy()
        self.doors: dict[Column, int] = {}
        self._has_tower = not free.all()
        self._kept_clear: set[Column] = set()
        self._random = Random(f"village {seed}").random
        self._centre = np.array(free.shape) * [0.42 + 0.16 * self._random() for _ in "xy"]

    def lay_roads(self) -> None:
        """Where some are given already, only links them."""
        if np.isin(self.uses, (ROAD, SQUARE)).any():
            for patch in list(patches_in(np.isin(self.uses, (ROAD, SQUARE))))[1:]:
                self._pave(self._way_to_a_road(patch))
            return
        side = min(self.free.shape)
        width = 0 if side < 12 else 4 if side < 16 else 5 if side < 26 else 6
        x, y = (int(at - width / 2 + 0.5) for at in self._centre)
        self._pave(((x + i, y + j) for i in range(width) for j in range(width)), SQUARE)
        # The lanes leave the square like the arms of a pinwheel, so that each ends its view on a house.
        starts = (
            [(x, y + width - 1), (x + width - 1, y + width - 1), (x + width - 1, y), (x, y)] if width else [(x, y)] * 4
        )
        for heading in range(4) if width else (0, 2) if self.free.shape[1] > self.free.shape[0] else (1, 3):
            self._lane(beside(starts[heading], heading + 1, width // 4), heading, main=True)

    def raise_mill(self) -> None:
        """A broad tower with a shed, on open ground at the edge of a village that is planned whole."""
        reach = range(-ROOM_FOR_SAILS, 2 + ROOM_FOR_SAILS)
        sites = [(x, y) for x, y in np.argwhere(self.free).tolist()] if self.free.all() else []
        for x, y in sorted(sites, key=lambda site: abs(self._remoteness(site) - 0.8) + 0.2 * self._random()):
            heights = {(x + i, y + j): MILL_STOREYS if j < 2 else 1 for i in range(2) for j in range(3)}
            if min(self.free.shape) >= 14 and all(self._is_open(each, margin=1) for each in [*heights, (x, y - 1)]):
                for column, height in heights.items():
                    self.uses[column], self.heights[column] = HOUSE, height
                self._kept_clear = {(x + i, y + j) for i in reach for j in reach}
                return

    def raise_houses(self, share: float, storeys: int, size: int) -> None:
        """Along the roads and from the middle outwards, on `share` of the plots."""
        roads = [(x, y) for x, y in np.argwhere(np.isin(self.uses, (ROAD, SQUARE))).tolist()]
        plots = [(beside(road, side), side) for road in roads for side in range(4) if self._is_open(beside(road, side))]
        plots.sort(key=lambda plot: self._remoteness(plot[0]) + 0.15 * self._random())
        for column, inwards in plots[: round(share * len(plots))]:
            for attempt in range(_TRIES_AT_A_PLOT):
                tall = storeys * (0.8 - 0.4 * self._remoteness(column)) + 1.3 * self._random() - 0.7
                if self._try_house(column, inwards, max(1, min(round(tall), storeys)), storeys, size - attempt // 2):
                    break

    def open_doors(self) -> None:
        """Gives each house that has none a door, and a way from there to a road."""
        for house in houses_in(self.heights):
            sides = {beside(column, side): (column, side) for column, side in house.outer_sides(0) if self.free[column]}
            if self.doors.keys().isdisjoint(house.heights) and (way := self._way_to_a_road(sides, own=False)):
                column, self.doors[column] = sides[way[0]]
                self._pave(way)

    def plant_gardens(self, share: float) -> None:
        for house in houses_in(self.heights):
            places = [each for each in house.outer_sides(0) if self._random() < share]
            for column, side in sorted(places, key=lambda _: self._random())[:3] if self._random() < 2 * share else ():
                depth, width = 2 + int(2 * self._random()), 2 + int(2 * self._random())
                plot = [beside(beside(column, side, 1 + i), side + 1, j) for i in range(depth) for j in range(width)]
                if all(self._is_open(each) and not self._touches(each, GARDEN) for each in plot):
                    self._pave(plot, GARDEN)
                    break

    def _lane(self, column: Column, heading: int, main: bool) -> None:
        """It runs to the edge or to another road, and steps aside now and then."""
        since_step, to_fork, forks = 0, int(_BLOCK * (0.8 + 0.4 * self._random())), list[Column]()
        while self._holds(column):
            self._pave([column])
            since_step, to_fork = since_step + 1, to_fork - 1
            if main and not to_fork:
                forks, to_fork, since_step = [*forks, column], int(_BLOCK * (1 + 0.4 * self._random())), 0
            elif since_step > 4 and to_fork > 2 and self._random() < 0.25:
                column, since_step = beside(column, heading + (1 if self._random() < 0.5 else -1)), 0
                self._pave([column])
            column = beside(column, heading)
            if not main and self._holds(column) and self.uses[column] == ROAD:
                return
        for fork in forks:
            if self._holds(beside(fork, heading, 3)):
                self._lane(beside(fork, heading + 1), heading + 1, main=False)

    def _try_house(self, front: Column, inwards: int, storeys: int, most_storeys: int, size: int) -> bool:
        """A main range, with a wing, a porch or a tower. `front` is the cell beside the road that leads to its door."""
        random = self._random
        width, length = 3 if size > 3 and random() < 0.15 else 2, max(2, size - 1 + int(3 * random()))
        depth, breadth = (length, width) if random() < 0.35 else (width, length)
        storeys = min(storeys, MILL_STOREYS - 1) if depth == breadth == 2 else storeys
        parts = {(i, j): storeys for i in range(depth) for j in range(breadth)}
        kind, end = random(), -1 if random() < 0.5 else 1
        if most_storeys > 1 and not self._has_tower and self._remoteness(front) > 0.4:  # a landmark, off the square
            kind, storeys = 0.75, 1
            parts = dict.fromkeys(parts, storeys)
        edge = 0 if end < 0 else breadth - 1
        if kind < 0.3 and breadth > depth:  # a wing that makes an L or a T
            reach, lower = 1 + int(2 * random()), storeys > 1 and random() < 0.4
            rows = range(-reach, 0) if random() < 0.5 else range(depth, depth + reach)
            parts |= {
                (i, edge - end * j): storeys - lower
                for i in rows
                for j in range(2 if breadth > 3 or random() < 0.5 else 1)
            }
        elif kind < 0.5 and breadth >= 3:  # a porch
            parts[-1, breadth // 2] = storeys if random() < 0.5 else 1
        elif kind < 0.7 and storeys > 1:  # a lean-to
            parts |= {(i, edge + end): storeys - 1 for i in range(min(depth, 3))}
        elif kind < 0.8 and storeys < most_storeys and (not self._has_tower or kind > 0.77):
            parts[0, edge + end] = min(storeys + 2, most_storeys)
        first = min(i for i, _ in parts)
        doors = [j for i, j in parts if i == first]
        door, setback = (
            doors[int(len(doors) * random())],
            int(random() < (0.85 if self._touches(front, SQUARE) else 0.25)),
        )
        heights = {
            beside(beside(front, inwards, i - first + setback), inwards + 1, j - door): n for (i, j), n in parts.items()
        }
        if not (
            self._is_open(front)
            and self._kept_clear.isdisjoint(heights)
            and all(self._is_open(each, margin=1) and not self._touches(each, HOUSE) for each in heights)
        ):
            return False
        self._pave([front] * setback)
        self._has_tower |= max(heights.values()) > storeys
        for column, height in heights.items():
            self.uses[column], self.heights[column] = HOUSE, height
        self.doors[beside(front, inwards, setback)] = (inwards + 2) % 4
        return True

    def _way_to_a_road(self, starts: Iterable[Column], own: bool = True) -> list[Column]:
        """The shortest, over free grass. With `own`, the starts are a road themselves, and the way leads to another."""
        usable = (each for each in starts if own or (self._holds(each) and self.uses[each] != HOUSE))
        before: dict[Column, Column | None] = dict.fromkeys(usable)
        waiting = deque(before)
        while waiting:
            column = waiting.popleft()
            if self.uses[column] in (ROAD, SQUARE) and not (own and before[column] is None):
                way = [column]
                while earlier := before[way[-1]]:
                    way.append(earlier)
                return way[::-1]
            for other in (beside(column, side) for side in range(4)):
                if (
                    other not in before
                    and self._holds(other)
                    and (self._is_open(other) or self.uses[other] in (ROAD, SQUARE))
                ):
                    before[other] = column
                    waiting.append(other)
        return []

    def _pave(self, columns: Iterable[Column], use: int = ROAD) -> None:
        for column in filter(self._is_open, columns):
            self.uses[column] = use

    def _holds(self, column: Column, margin: int = 0) -> bool:
        return all(margin <= at < length - margin for at, length in zip(column, self.free.shape, strict=True))

    def _is_open(self, column: Column, margin: int = 0) -> bool:
        return (
            self._holds(column, margin * (min(self.free.shape) > 8))
            and bool(self.free[column])
            and self.uses[column] == GRASS
        )

    def _touches(self, column: Column, use: int) -> bool:
        x, y = column
        return bool((self.uses[max(x - 1, 0) : x + 2, max(y - 1, 0) : y + 2] == use).any())

    def _remoteness(self, column: Column) -> float:
        """0 at the square, and about 1 at the edge."""
        return float(np.linalg.norm((column - self._centre) / self.free.shape)) * 2
