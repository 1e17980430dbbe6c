"""Floor plans for starter tiles: rooms, and corridors to the ports that a code opens.

A plan is 20 x 20 squares. Corridors are two squares wide and run along three lanes each way, which cross at nine
junctions. Rooms cover whole junctions, and furniture leaves a way round it, so every port reaches every other.
"""

from __future__ import annotations

import random
from collections.abc import Sequence
from enum import IntEnum
from typing import TypeVar

import numpy as np

from ..base.arrays import Ints
from ..tiles.geomorph import Geomorph

Item = TypeVar("Item")
Junction = tuple[int, int]
Room = tuple[range, range]
"""The junctions that it covers, along x and y."""

SQUARES = 20
PORT_WIDTH = 2
PORT_STARTS = {2: ((4, 14),), 4: ((4,), (14,)), 8: ((4,), (9,), (14,)), 32: ((1,), (4,), (9,), (14,), (17,))}
"""For each base and each bit: the first square of the ports that it opens. The standard side is alike in all."""

_LANES = (4, 9, 14)
_ROOM_SIZES = ((1, 1), (1, 1), (2, 1), (1, 2), (2, 2), (2, 2), (3, 1), (1, 3), (3, 2), (2, 3), (3, 3))


class Square(IntEnum):
    ROCK = 0
    CORRIDOR = 1
    ROOM = 2
    CARPET = 3
    WATER = 4
    PILLAR = 5
    CRATE = 6
    BARREL = 7
    CHEST = 8
    BRAZIER = 9
    HEM = 10
    KERB = 11


def floor_plan(geomorph: Geomorph, variety: int = 0) -> Ints:
    """`[x, y]`: a `Square` for each. Each `variety` is another plan for the same code."""
    planner = _Planner(random.Random(f"{geomorph.code} {variety}"))
    ends = [
        planner.dig_port(side, start)
        for side, bits in enumerate(geomorph.bits)
        for bit, starts in zip(bits, PORT_STARTS[geomorph.base], strict=True)
        for start in starts
        if bit == "1"
    ]
    if ends:
        rooms = planner.pick_rooms(needs_one=len(set(ends)) == 1)
        planner.connect(ends, rooms)
        for room in rooms:
            planner.dig_room(room)
    return planner.squares


class _Planner:
    def __init__(self, dice: random.Random) -> None:
        self.squares: Ints = np.zeros((SQUARES, SQUARES), dtype=np.int8)
        self._dice = dice
        self._margin = 2

    def dig_port(self, side: int, start: int) -> Junction:
        """Digs from a port to the nearest junction."""
        lane = min(range(3), key=lambda index: abs(_LANES[index] - start))
        if _LANES[lane] != start:
            self._margin = _LANES[0]  # leaves a wall between the rooms and this outer corridor
        # In this view the side is at +Y, so that clockwise is towards +x.
        view, depth = np.rot90(self.squares, side), _LANES[-1]
        view[start : start + PORT_WIDTH, depth:] = Square.CORRIDOR
        view[_span(start, _LANES[lane]), depth : depth + PORT_WIDTH] = Square.CORRIDOR
        return ((lane, 2), (2, 2 - lane), (2 - lane, 0), (0, lane))[side]

    def pick_rooms(self, needs_one: bool) -> list[Room]:
        rooms: list[Room] = []
        for _ in range(self._pick((1, 2, 4) if needs_one else (0, 1, 1, 2, 3, 6, 6, 6))):
            across, along = self._pick(_ROOM_SIZES)
            x, y = self._pick(range(4 - across)), self._pick(range(4 - along))
            room = (range(x, x + across), range(y, y + along))
            if all(_apart(room, other) for other in rooms):
                rooms.append(room)
        return rooms

    def connect(self, ends: list[Junction], rooms: list[Room]) -> None:
        """Digs from each port and room to the nearest junction that is joined already."""
        groups = [[(x, y) for x in xs for y in ys] for xs, ys in rooms] + [[end] for end in ends]
        joined = list(groups[0])
        for group in groups[1:]:
            at, goal = min(((a, b) for a in group for b in joined), key=lambda pair: _distance(*pair))
            while at != goal:
                steps = [(at[0] + dx, at[1] + dy) for dx, dy in ((1, 0), (0, 1), (-1, 0), (0, -1))]
                to = self._pick([step for step in steps if _distance(step, goal) < _distance(at, goal)])
                xs, ys = (_span(_LANES[a], _LANES[b]) for a, b in zip(at, to, strict=True))
                self.squares[xs, ys] = Square.CORRIDOR
                joined.append(to)
                at = to
            joined += group

    def dig_room(self, room: Room) -> None:
        (x0, x1), (y0, y1) = (
            (max(_LANES[lanes[0]] - 2, self._margin), min(_LANES[lanes[-1]] + 4, SQUARES - self._margin))
            for lanes in room
        )
        floor = self.squares[x0:x1, y0:y1]
        floor[:] = Square.ROOM
        if len(room[0]) > 1 and len(room[1]) > 1:
            self._furnish_hall(floor)
        rounded = self._dice.random() < 0.25
        for x, y, inwards in ((x0, y0, 1), (x1 - 1, y0, -1), (x0, y1 - 1, 1), (x1 - 1, y1 - 1, -1)):
            if not _on_lane(x) and not _on_lane(y):
                self._furnish_corner(x, y, inwards, rounded)

    def _furnish_hall(self, floor: Ints) -> None:
        large = min(floor.shape) > 11
        style = self._pick((Square.WATER, Square.CARPET) if large else (Square.WATER, Square.CARPET, Square.PILLAR))
        if style == Square.PILLAR or large:
            xs, ys = (np.linspace(2, length - 3, length // 5 + 1).round().astype(np.intp) for length in floor.shape)
            floor[np.ix_(xs, ys)] = Square.PILLAR
            floor[3:-3, 3:-3] = Square.ROOM
        if style != Square.PILLAR:
            inset = 4 if large else 2 if min(floor.shape) < 11 else 3
            middle = floor[inset:-inset, inset:-inset]
            middle[:] = Square.KERB if style == Square.WATER else Square.HEM
            middle[1:-1, 1:-1] = style

    def _furnish_corner(self, x: int, y: int, inwards: int, rounded: bool) -> None:
        choices = (Square.ROOM,) * 3 + (Square.CRATE, Square.BARREL, Square.CHEST, Square.BRAZIER, Square.BRAZIER)
        thing = self.squares[x, y] = Square.ROCK if rounded else self._pick(choices)
        if thing in (Square.CRATE, Square.BARREL):
            self.squares[x + inwards, y] = self._pick((Square.ROOM, Square.CRATE, Square.BARREL))

    def _pick(self, items: Sequence[Item]) -> Item:
        # Only random() is promised to give the same numbers on every Python.
        return items[int(self._dice.random() * len(items))]


def _span(first: int, second: int) -> slice:
    """The squares of a corridor that runs from one lane to another."""
    return slice(min(first, second), max(first, second) + PORT_WIDTH)


def _distance(first: Junction, second: Junction) -> int:
    return abs(first[0] - second[0]) + abs(first[1] - second[1])


def _apart(first: Room, second: Room) -> bool:
    return any(a[0] - b[-1] > 1 or b[0] - a[-1] > 1 for a, b in zip(first, second, strict=True))


def _on_lane(square: int) -> bool:
    return any(lane <= square < lane + PORT_WIDTH for lane in _LANES)
