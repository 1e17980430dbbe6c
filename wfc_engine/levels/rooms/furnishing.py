"""Furnishes one room, and leaves every part of its floor within a walker's reach.

Things stand either against a wall, or a lane away from everything. Two that stand against different walls are a lane
apart. So no chain of them can run from wall to wall, or close round a piece of floor.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import TypeVar

from ..walls.seats import STEPS, Seated
from .floor_plan import WALL
from .furniture import Prop
from .kit import HAIR

from .stock import Stock
from .storeys import Face, Plot, Room, Storeys

Item = TypeVar("Item")
_FULLNESS = {"store": 1.5, "vault": 1.2, "quarters": 1.1, "workshop": 1.1, "shrine": 0.5, "dining": 0.7, "corridor": 0.12}
"""Groups of furniture that are tried for each cell's length of wall. Others have 0.8."""
_ANY_WALL = (-1, -1)


class Furnisher:
    def __init__(self, storeys: Storeys, room: Room, stocks: Mapping[str, Stock[Prop]], amount: float) -> None:
        self.storeys, self.kit, self.room, self.amount = storeys, storeys.kit, room, amount
        self.stocks, self.draw = stocks, storeys.dice("furniture", room.cells[0]).random
        self.cells, self.z = {(x, y) for x, y, _ in room.cells}, room.cells[0][2]
        self.walls: list[Face] = []
        self.clear: list[Plot] = []
        """In front of each door and opening."""
        self.tall: list[tuple[Plot, float]] = []
        """What stands against the walls, with its height."""
        size = self.kit.cell
        for cell in room.cells:
            for side, (x, y) in enumerate(STEPS):
                if (cell[0] + x, cell[1] + y) not in self.cells or storeys.ways[side][cell]:
                    face = Face((cell[0] + x / 2) * size, (cell[1] + y / 2) * size, side, size, None)
                    if storeys.ways[side][cell] == WALL:
                        self.walls.append(face)
                    else:
                        self.clear.append(face.plot(size, 0, 0.45 * size, self.kit.foot + 1.3 * self.kit.lane))

    def furnish(self) -> None:
        if self.room.use != "corridor":
            self._colonnade()
            self._middle()
        self._against_walls()
        self._hang()
        self._litter()

    def _one(self, items: Sequence[Item]) -> Item:
        return items[int(self.draw() * len(items))]

    def _count(self, mean: float) -> int:
        return int(mean * self.amount + self.draw())

    def _few(self, stands: str, count: int) -> list[Prop]:
        """A room repeats a few things, rather than having one of everything."""
        stock = self.stocks[stands]
        return [stock.pick(self.draw()) for _ in range(count * bool(stock))]

    def _put(self, piece: Seated, x: float, y: float, z: float = 0, turn: float = 0, role: str = "prop") -> None:
        size = self.kit.cell
        cell = round(x / size), round(y / size), self.z
        self.storeys.site.add(piece, role, cell, (x - cell[0] * size, y - cell[1] * size, z), turn)

    def _stand(self, prop: Prop, x: float, y: float, turn: float, laid: float) -> None:
        """`laid` is the chance that each place on its top has something small."""
        floor = self.room.floor.top
        self._put(prop.piece, x, y, floor, turn)
        smalls = self.stocks["table"]
        if not (smalls and prop.shelf and prop.height < 0.55 * self.kit.height):
            return
        width, depth, height = prop.shelf
        columns, rows = (max(1, round(length / (0.2 * self.kit.height))) for length in (width, depth))
        cos, sin = math.cos(turn * math.pi / 2), math.sin(turn * math.pi / 2)
        for place in range(columns * rows):
            small = smalls.pick(self.draw())
            play = min(width / columns, depth / rows) * 1.15 - max(small.width, small.depth)
            if play >= 0 and self.draw() < laid:
                u = ((place % columns + 0.5) / columns - 0.5) * width + (self.draw() - 0.5) * play * 0.6
                v = ((place // columns + 0.5) / rows - 0.5) * depth + (self.draw() - 0.5) * play * 0.6
                self._put(small.piece, x + u * cos + v * sin, y + v * cos - u * sin, floor + height, 4 * self.draw())

    def _is_inside(self, plot: Plot, margin: float) -> bool:
        size = self.kit.cell
        margin -= HAIR * size
        xs, ys = (range(round((low - margin) / size), round((high + margin) / size) + 1) for low, high in (plot[0:3:2], plot[1:4:2]))
        return all((x, y) in self.cells for x in xs for y in ys)

    def _is_free(self, plot: Plot) -> bool:
        for other in self.room.taken:
            shares_a_wall = plot.line is not None and other.line in (plot.line, _ANY_WALL)
            if _gap(plot, other) < (0 if shares_a_wall else self.kit.lane):
                return False
        return all(_gap(plot, other) >= 0 for other in self.clear)

    def _take_middle(self, x: float, y: float, width: float, depth: float) -> bool:
        plot = Plot(x - width / 2, y - depth / 2, x + width / 2, y + depth / 2)
        if fits := self._is_inside(plot, self.kit.foot + self.kit.lane) and self._is_free(plot):
            self.room.taken.append(plot)
        return fits

    def _spread(self, pitch: float, margin: float, axis: int) -> list[float]:
        """As many places as fit along the room, about its middle."""
        ends = [end(cell[axis] for cell in self.cells) * self.kit.cell for end in (min, max)]
        length = ends[1] - ends[0] + self.kit.cell - 2 * margin
        count = max(1, int(length / pitch) + 1)
        pitch = (pitch + length / (count - 1)) / 2 if count > 1 else 0
        return [sum(ends) / 2 + (number - (count - 1) / 2) * pitch for number in range(count)]

    def _colonnade(self) -> None:
        kit = self.kit
        if not kit.pillars or not (self.room.use == "shrine" or (len(self.cells) >= 20 and self.draw() < 0.4)):
            return
        pillar = kit.pillars.pick(self.draw())
        width, tall = float(pillar.size[:2].max()), kit.height * (1 - 3 * HAIR) / pillar.size[2]
        margin = kit.foot + kit.lane + width / 2 + 0.22 * kit.cell
        xs, ys = (self._spread(max(kit.cell, 1.5 * kit.lane + width), margin, axis) for axis in (0, 1))
        for x, y in ((x, y) for x in xs for y in ys if len(xs) * len(ys) > 1):
            if (y in (ys[0], ys[-1]) if len(xs) > len(ys) else x in (xs[0], xs[-1])) and self._take_middle(x, y, width, width):
                cell = round(x / kit.cell), round(y / kit.cell), self.z
                at = x - cell[0] * kit.cell, y - cell[1] * kit.cell, HAIR * kit.height
                self.storeys.site.add(pillar, "pillar", cell, at, 0, (1, 1, tall))

    def _middle(self) -> None:
        """Tables with their seats, or one large thing, in rows."""
        kit, props, seats = self.kit, self._few("middle", 3), self._few("seat", 1)
        xs, ys = ({cell[axis] for cell in self.cells} for axis in (0, 1))
        turn = int(len(ys) > len(xs))
        for prop in props if self.draw() < self.amount else ():
            seat = seats[0] if seats and self.room.use != "ruin" and prop.height < 0.7 * kit.height else None
            sizes = (prop.width, prop.depth + 2.1 * seat.depth if seat else prop.depth)[:: -1 if turn else 1]
            rows = [self._spread(size + 1.25 * kit.lane, kit.foot + 1.7 * kit.lane + size / 2, axis) for axis, size in enumerate(sizes)]
            if self.room.use != "dining":
                rows = [self._spread(size + 3 * kit.lane, kit.foot + 2.5 * kit.lane + size / 2, axis) for axis, size in enumerate(sizes)]
            places = [(x, y) for x in rows[0] for y in rows[1] if self._take_middle(x, y, *sizes)]
            for x, y in places:
                like = self._one([each for each in props if abs(each.width - prop.width) + abs(each.depth - prop.depth) < 0.03 * kit.cell])
                self._stand(like, x, y, turn + 2 * int(2 * self.draw()), 0.7)
                if seat:
                    self._seat_round(prop, seat, x, y, turn)
            if places:
                return

    def _seat_round(self, table: Prop, seat: Prop, x: float, y: float, turn: int) -> None:
        count = max(1, int(table.width / (1.6 * seat.width)))
        for side in (turn, turn + 2):
            edge = Face(x, y, side, 0, None)
            for number in range(count):
                if self.draw() < 0.8:
                    at = edge.point(((number + 0.5) / count - 0.5) * table.width, -(table.depth + seat.depth) / 2)
                    self._put(seat.piece, *at, self.room.floor.top, side + 0.3 * (self.draw() - 0.5))

    def _against_walls(self) -> None:
        kit, props = self.kit, self._few("against", 5)
        for _ in range(self._count(len(self.walls) * _FULLNESS.get(self.room.use, 0.8)) if props else 0):
            face, way = self._one(self.walls), self._one((-1, 1))
            # Starting from the end of a cell packs the room's corners.
            along = -way * (kit.cell / 2 - kit.reach) * self._one((1, 1, 0.3))
            for prop in sorted((self._one(props) for _ in range(self._one((1, 2, 2, 3)))), key=lambda each: -each.height):
                along += way * (prop.width / 2 + 0.01 * kit.cell)
                if not self._lean(prop, face, along):
                    break
                along += way * prop.width / 2

    def _lean(self, prop: Prop, face: Face, along: float) -> bool:
        kit = self.kit
        back = (kit.reach if prop.height > 0.7 * kit.height else kit.foot) + 0.005 * kit.cell
        plot = face.plot(kit.cell, along, prop.width / 2, back + prop.depth)
        with_lane = face.plot(kit.cell, along, prop.width / 2 + kit.foot, back + prop.depth + kit.lane + kit.foot)
        behind = [face.point(along + end * prop.width / 2, -kit.cell / 2) for end in (-0.99, 0.99)]
        backed = all((round(x / kit.cell), round(y / kit.cell)) not in self.cells for x, y in behind)
        if not (backed and self._is_inside(with_lane, 0) and self._is_free(plot) and not self._is_near_a_wall(plot, face)):
            return False
        self.room.taken.append(plot)
        self.tall.append((plot, prop.height))
        self._stand(prop, *face.point(along, back + prop.depth / 2), face.side, 0.35)
        return True

    def _is_near_a_wall(self, plot: Plot, face: Face) -> bool:
        """Other than its own, or one that meets its own in a corner."""
        kit, axis = self.kit, 1 - face.side % 2
        for other in self.walls:
            depth = (face[axis] - other[axis]) * sum(STEPS[face.side])
            in_reach = depth > 0.6 * kit.cell and _gap(plot, other.plot(kit.cell, 0, kit.cell / 2, kit.foot)) < kit.lane
            if in_reach and not (other.side % 2 != face.side % 2 and self._meets(face, other)):
                return True
        return False

    def _meets(self, face: Face, other: Face) -> bool:
        axis = 1 - face.side % 2
        nearest = face.point(0, self.kit.cell / 2)[axis]
        return any(each.side == other.side and each[1 - axis] == other[1 - axis] and abs(each[axis] - nearest) < 1e-6 for each in self.walls)

    def _hang(self) -> None:
        props = self._few("hung", 3)
        for face in self.room.faces if props else ():
            prop, wanted = self._one(props), self.draw() < 0.6 * self.amount
            if face.wall is None or not wanted or prop.width > face.length:
                continue
            wall, (ahead, foot) = face.wall, prop.modelled_at
            own_height = 0.1 < foot / wall.height and foot + prop.height < 1.02 * wall.height
            foot = foot if own_height else min(0.58 * wall.height - prop.height / 2, 0.95 * wall.height - prop.height)
            surface = wall.stands_out(-prop.width / 4, prop.width / 4, foot + 0.3 * prop.height, foot + 0.7 * prop.height, face.behind)
            # One that was modelled on its wall clears that wall's mouldings where it is.
            out = face.offset + (ahead if own_height and abs(ahead - surface) < 0.06 * self.kit.cell else surface)
            plot = face.plot(self.kit.cell, 0, prop.width / 2, out + prop.depth)
            if math.isfinite(out) and not any(_gap(plot, other) < 0 and height > foot for other, height in self.tall):
                self._put(prop.piece, *face.point(0, out + prop.depth / 2 + HAIR * self.kit.cell / 4), foot, face.side)

    def _litter(self) -> None:
        props, size = self._few("loose", 2), self.kit.cell
        for _ in range(self._count(0.25 * len(self.cells)) if props else 0):
            prop, (x, y, _) = self._one(props), self._one(self.room.cells)
            x, y, across = (x + self.draw() - 0.5) * size, (y + self.draw() - 0.5) * size, math.hypot(prop.width, prop.depth)
            if self._take_middle(x, y, 0.85 * across, 0.85 * across):
                self._put(prop.piece, x, y, self.room.floor.top, 4 * self.draw())


def _gap(first: Plot, second: Plot) -> float:
    """Below 0 where they overlap."""
    x, y = max(first.x0 - second.x1, second.x0 - first.x1), max(first.y0 - second.y1, second.y0 - first.y1)
    return math.hypot(x, y) if x > 0 and y > 0 else max(x, y)
