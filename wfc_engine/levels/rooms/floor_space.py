"""Says where a thing can stand in a room, so that all the floor that is left is within a walker's reach.

Things stand either against a wall, or a lane away from everything. Two that stand against different walls are a lane
apart, unless they fill a corner together. So no chain of them can run from wall to wall, or close round a
piece of floor.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cache
from itertools import groupby, product

from ..walls.seats import STEPS
from .floor_plan import OPEN, WALL
from .kit import HAIR
from .storeys import ANY_WALL, Face, Plot, Room, Storeys


class FloorSpace:
    def __init__(self, storeys: Storeys, room: Room) -> None:
        self.kit, self.taken, size = storeys.kit, room.taken, storeys.kit.cell
        self.cells = {(x, y) for x, y, _ in room.cells}
        self.clear: list[Plot] = []
        """In front of each door and opening."""
        edges = []
        for cell in room.cells:
            for side, (x, y) in enumerate(STEPS):
                if storeys.ways[side][cell] == WALL:
                    edges.append((side, cell[1 - side % 2], cell[side % 2]))
                elif (cell[0] + x, cell[1] + y) not in self.cells or storeys.ways[side][cell]:
                    face = Face((cell[0] + x / 2) * size, (cell[1] + y / 2) * size, side, size)
                    self.clear.append(
                        face.plot(
                            size,
                            0,
                            (0.45 if storeys.ways[side][cell] == OPEN else 0.36) * size,
                            self.kit.foot + 1.2 * self.kit.lane,
                        )
                    )
        self.walls: list[Face] = []
        """Each straight wall, from corner or door to corner or door."""
        # A corridor's are cut short, so that a reroll far along one changes nothing here.
        longest = 2 if room.use == "corridor" else math.inf
        runs = groupby(
            enumerate(sorted(edges)), lambda each: (*each[1][:2], each[1][2] - each[0], each[1][2] // longest)
        )
        for (side, line, _, _), run in runs:
            places = [edge[2] for _, edge in run]
            across, along = (line + sum(STEPS[side]) / 2) * size, sum(places) / len(places) * size
            middle = (across, along) if side % 2 else (along, across)
            self.walls.append(Face(middle[0], middle[1], side, len(places) * size))
        self._feet = [wall.plot(size, 0, wall.length / 2, self.kit.foot) for wall in self.walls]
        self._necks = cache(self._walls_apart)

    def _walls_apart(self, wall: Face) -> list[Plot]:
        """The feet of those that could leave a neck. One that meets it in a corner leaves a niche, which is open."""
        kit = self.kit
        own = wall.plot(kit.cell, 0, wall.length / 2, 0)
        feet = own.near(self._feet, 2 * kit.cell)
        return [foot for foot in feet if foot.line != own.line and foot.gap(own) > kit.foot + HAIR * kit.cell]

    def span(self, axis: int) -> tuple[float, float]:
        """The middle and the length of the room's box, between the feet of its walls."""
        low, high = (end(cell[axis] for cell in self.cells) * self.kit.cell for end in (min, max))
        return (low + high) / 2, high - low + self.kit.cell - 2 * self.kit.foot

    def next_wall(self, wall: Face) -> Face | None:
        """The one that meets its right end in a corner."""
        end = wall.point(wall.length / 2, 0)
        turning = (other for other in self.walls if other.side == (wall.side + 1) % 4)
        return next(
            (other for other in turning if math.dist(other.point(-other.length / 2, 0), end) < self.kit.cell / 2), None
        )

    def take_middle(self, x: float, y: float, width: float, depth: float) -> bool:
        plot = Plot(x - width / 2, y - depth / 2, x + width / 2, y + depth / 2)
        if fits := self._is_inside(plot, self.kit.foot + self.kit.lane) and self._is_free(plot):
            self.taken.append(plot)
        return fits

    def take_by_wall(self, wall: Face, along: float, width: float, depth: float, beside: Sequence[Plot]) -> Plot | None:
        """`depth` is from the wall's line. It may touch the plots `beside`, which fill a corner with it."""
        kit = self.kit
        plot = wall.plot(kit.cell, along, width / 2, depth)
        if not self._is_free(plot, beside) or any(plot.near(self._necks(wall), kit.lane)):
            return None
        if not self._is_inside(wall.plot(kit.cell, along, width / 2 + kit.foot, depth + kit.lane + kit.foot), 0):
            return None
        self.taken.append(plot)
        return plot

    def _is_inside(self, plot: Plot, margin: float) -> bool:
        size = self.kit.cell
        margin -= HAIR * size
        xs = range(round((plot.x0 - margin) / size), round((plot.x1 + margin) / size) + 1)
        ys = range(round((plot.y0 - margin) / size), round((plot.y1 + margin) / size) + 1)
        return self.cells.issuperset(product(xs, ys))

    def _is_free(self, plot: Plot, beside: Sequence[Plot] = ()) -> bool:
        for other in plot.near(self.taken, self.kit.lane):
            may_touch = other in beside or (plot.line is not None and other.line in (plot.line, ANY_WALL))
            if not may_touch or plot.gap(other) < 0:
                return False
        return not any(plot.near(self.clear, 0))
