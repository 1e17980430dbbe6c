"""Furnishes one room: pillars, tables or heaps in the middle, rows along the walls, and what hangs on them."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import product
from typing import TypeVar

from ..walls.seats import Seated
from .floor_plan import OPEN, WALL
from .floor_space import FloorSpace
from .furniture import Prop
from .habits import GREAT_HALL, HABITS
from .hanging import spot_on_wall
from .kit import HAIR
from .stock import Stock
from .storeys import Face, Plot, Room, Storeys

Item = TypeVar("Item")
_ROUND = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)]
_BORROWED = 2
"""The most copies of a thing that belongs in another kind of room."""
_FLAT = 0.25
"""Of a storey. A lower loose thing, such as a trap, would be lost against a wall."""


class Furnisher:
    def __init__(self, storeys: Storeys, room: Room, stocks: Mapping[str, Stock[Prop]], amount: float) -> None:
        self.storeys, self.kit, self.room, self.stocks, self.amount = storeys, storeys.kit, room, stocks, amount
        self.space, self.habit = FloorSpace(storeys, room), HABITS[room.use]
        self.draw = storeys.dice("furniture", () if room.use == "corridor" else room.cells[0])
        self.by_walls: list[tuple[Plot, float]] = []
        """What stands against the walls, with its height."""
        self.copies: Counter[Prop] = Counter()
        self.most_copies = math.inf if room.use == "corridor" else amount * (2.5 + len(room.cells) / 4)
        """A wall that is lined with one thing looks stamped out."""
        self.borrowed = {prop for prop, tags in stocks["against"].items if tags.rooms and room.use not in tags.rooms}

    def furnish(self) -> None:
        heaped = [prop for prop in self._few("loose", 2) if prop.height > _FLAT * self.kit.height]
        props = self._few("against", 6) + heaped + self._few("table", self.habit.clutter)
        props += props[:1] * 3
        hangings, frames = self._few("hung", 3), self._few("across", 1)
        if self.room.use == "corridor":
            self._frames(frames)
        else:
            self._colonnade()
            self._rows()
            self._scatter(self._few("figure", 2), tries=30, most=self._count(0.9 + len(self.room.cells) / 24))
            for wall in self.space.walls if props else ():
                self._corner(wall, props)
        for wall in self.space.walls if props else ():
            self._line(wall, props)
        if self.room.use != "corridor":
            self._heaps(props)
            self._scatter(self._few("loose", 3), self._count(self.habit.litter * len(self.room.cells)))
        # One banner on every wall would be wallpaper.
        is_hung = self.storeys.dice("hung", self.room.use)() < 0.4 + 0.15 * len(self.stocks["hung"])
        for face in self.room.faces if hangings and is_hung else ():
            self._start_afresh(face)
            for prop, along in self._hangings(face, hangings):
                if spot := spot_on_wall(self.kit, prop, face, along, self.by_walls):
                    self._put(prop.piece, *spot, face.side)

    def _start_afresh(self, face: Face) -> None:
        """So that a reroll at one end of a long corridor changes nothing at the other."""
        self.draw = self.storeys.dice("wall", (*face[:3], self.room.cells[0][2]))

    def _one(self, items: Sequence[Item]) -> Item:
        return items[int(self.draw() * len(items))]

    def _count(self, mean: float) -> int:
        return int(mean * self.amount + self.draw())

    def _few(self, stands: str, count: int) -> list[Prop]:
        """A room repeats a few things, rather than having one of everything. The first is among the likeliest."""
        stock, chosen = self.stocks[stands], list[Prop]()
        while stock and len(chosen) < count:
            chosen.append((stock if chosen else stock.main()).pick(self.draw()))
            stock = stock.where(lambda prop, _: prop is not chosen[-1])
        return chosen

    def _put(
        self, piece: Seated, x: float, y: float, z: float, turn: float, role: str = "prop", tall: float = 1
    ) -> None:
        size = self.kit.cell
        cell = round(x / size), round(y / size), self.room.cells[0][2]
        self.storeys.site.add(piece, role, cell, (x - cell[0] * size, y - cell[1] * size, z), turn, (1, 1, tall))

    def _stand(self, prop: Prop, x: float, y: float, turn: float, laid: float = 0.65) -> None:
        """`laid` is the chance that each place on its top or its shelves has something small."""
        floor, smalls = self.room.floor.top, self.stocks["table"]
        self._put(prop.piece, x, y, floor, turn)
        if self.room.use == "store" and prop.is_a_box and prop.height < 0.3 * self.kit.height and self.draw() < 0.5:
            floor += prop.shelves[0][0]
            self._put(prop.piece, x, y, floor, turn + 0.2 * (self.draw() - 0.5))
        cos, sin = math.cos(turn * math.pi / 2), math.sin(turn * math.pi / 2)
        width, depth = 0.8 * prop.width, 0.8 * prop.depth
        columns, rows = (max(1, round(length / (0.19 * self.kit.height))) for length in (width, depth))
        for (height, headroom), column, row in product(prop.shelves if smalls else (), range(columns), range(rows)):
            small = smalls.pick(self.draw())
            play = 1.15 * min(width / columns, depth / rows) - max(small.width, small.depth)
            if play >= 0 and small.height < min(headroom, 0.8 * self.kit.height - height) and self.draw() < laid:
                u = ((column + 0.5) / columns - 0.5) * width + (self.draw() - 0.5) * play / 2
                v = ((row + 0.5) / rows - 0.5) * depth + (self.draw() - 0.5) * play / 2
                self._put(small.piece, x + u * cos + v * sin, y + v * cos - u * sin, floor + height, 4 * self.draw())

    def _spread(self, axis: int, size: float, gap: float, margin: float) -> list[float]:
        """As many places as fit along the room, `margin` from its walls."""
        middle, length = self.space.span(axis)
        count = max(1, int((length - 2 * margin - size) / (size + gap)) + 1)
        pitch = size + max(gap, (length - count * size) / (count + 1))
        return [middle + (number - (count - 1) / 2) * pitch for number in range(count)]

    def _colonnade(self) -> None:
        kit = self.kit
        if not (
            kit.pillars
            and self.amount
            and (self.habit.has_pillars or len(self.room.cells) >= GREAT_HALL * (1 + kit.blocks))
        ):
            return
        pillar = self._one(list(kit.pillars))
        foot = self.room.floor.top - HAIR * kit.height
        width, tall = float(pillar.size[:2].max()), float((kit.height * (1 - 2 * HAIR) - foot) / pillar.size[2])
        xs, ys = (
            self._spread(
                axis,
                width,
                max(1.2 * kit.cell - 1.7 * width, 1.3 * kit.lane),
                max(1.3 * kit.lane, 0.17 * self.space.span(axis)[1]),
            )
            for axis in (0, 1)
        )
        for x, y in product(xs, ys) if min(len(xs), len(ys)) > 1 or not self.stocks["middle"] else ():
            is_outer = y in (ys[0], ys[-1]) if len(xs) > len(ys) else x in (xs[0], xs[-1])
            if is_outer and self.space.take_middle(x, y, width, width):
                self._put(pillar, x, y, foot, 0, "pillar", tall)

    def _rows(self) -> None:
        """Tables with their seats."""
        kit, props, seats = self.kit, self._few("middle", 5), self._few("seat", 1)
        turn = int(self.space.span(1)[1] > self.space.span(0)[1])
        if props and not seats and self.amount:
            self._centrepiece(props, turn)
            return
        for prop in props if self.draw() < self.amount else ():
            seat = seats[0] if seats and 0.15 < prop.height / kit.height < 0.7 else None
            width, depth = (prop.width, prop.depth + 2.1 * seat.depth if seat else prop.depth)[:: -1 if turn else 1]
            gap = self.habit.lanes * kit.lane
            rows = product(*(self._spread(axis, size, gap, 1.2 * gap) for axis, size in enumerate((width, depth))))
            places = [(x, y) for x, y in rows if self.space.take_middle(x, y, width, depth)]
            alike = [
                each for each in props if abs(each.width - prop.width) + abs(each.depth - prop.depth) < 0.03 * kit.cell
            ]
            for x, y in places:
                self._stand(self._one(alike), x, y, turn, 0.75)
                if seat:
                    self._seat_round(prop, seat, Face(x, y, turn, 0))
            if places:
                return

    def _centrepiece(self, props: list[Prop], turn: int) -> None:
        """One large thing with smaller ones round it, or rows of one that is tall. A low, flat one is their plinth."""
        kit = self.kit
        plinth = next((prop for prop in props if prop.height < min(0.1 * kit.height, prop.width / 4)), None)
        props = [prop for prop in props if prop is not plinth][:3]
        props.sort(key=lambda prop: -prop.width * prop.depth * prop.height)

        def stand(prop: Prop, x: float, y: float) -> bool:
            under = plinth if plinth and plinth.width > prop.width and plinth.depth > prop.depth else prop
            if not self.space.take_middle(x, y, *(under.width, under.depth)[:: -1 if turn else 1]):
                return False
            self._stand(under, x, y, turn, 0.75 * (under is prop))
            if under is not prop:
                self._put(prop.piece, x, y, self.room.floor.top + under.height, turn)
            return True

        x, y = self.space.span(0)[0], self.space.span(1)[0]
        any(stand(prop, x, y) for prop in props or filter(None, [plinth]))
        sizes = [max(each.width, each.depth) for each in (*props, plinth) if each]
        if len(props) > 1:
            reach = sizes[0] / 2 + max(sizes[1:]) / 2 + 1.05 * kit.lane
            for number, (i, j) in enumerate(_ROUND):
                stand(props[1 + number % (len(props) - 1)], x + i * reach, y + j * reach)
        elif props and props[0].height < 0.5 * kit.height and sizes[0] < 0.6 * kit.cell:
            for i, j in _ROUND[1::2] if len(self.room.cells) >= 12 else ():
                stand(props[0], x + i * (max(sizes) + 1.05 * kit.lane), y + j * (max(sizes) + 1.05 * kit.lane))
        elif props and sizes[0] < 0.6 * kit.cell:
            gap = max(1.5 * kit.lane, 0.9 * kit.cell - sizes[0]) / min(self.amount, 1)
            for at in product(*(self._spread(axis, sizes[0], gap, 1.2 * kit.lane) for axis in (0, 1))):
                stand(props[0], *at)

    def _seat_round(self, table: Prop, seat: Prop, middle: Face) -> None:
        count = max(1, int(table.width / (1.3 * seat.width)))
        for half, number in product((0, 2), range(count)):
            if self.draw() < 0.8:
                side = middle._replace(side=middle.side + half)
                x, y = side.point(((number + 0.5) / count - 0.5) * table.width, -(table.depth + seat.depth) / 2)
                self._put(seat.piece, x, y, self.room.floor.top, side.side + 0.3 * (self.draw() - 0.5))

    def _lean(self, prop: Prop, wall: Face, along: float, beside: Sequence[Plot] = ()) -> Plot | None:
        kit = self.kit
        back = (kit.reach if prop.height > 0.7 * kit.height else kit.foot) + 0.005 * kit.cell
        most = _BORROWED if prop in self.borrowed else self.most_copies * max(1, 0.45 * kit.cell / prop.width)
        if abs(along) + prop.width / 2 > wall.length / 2 - kit.foot or self.copies[prop] >= most:
            return None
        if plot := self.space.take_by_wall(wall, along, prop.width, back + prop.depth, beside):
            self.by_walls.append((plot, prop.height))
            self.copies[prop] += 1
            self._stand(prop, *wall.point(along, back + prop.depth / 2), wall.side)
        return plot

    def _corner(self, wall: Face, props: list[Prop]) -> None:
        """At the wall's right end: something large, with smaller things beside it along both walls."""
        kit, other = self.kit, self.space.next_wall(wall)
        if other is None or self.draw() >= self.habit.lined * self.amount:
            return
        first, *rest = sorted((self._one(props) for _ in range(4)), key=lambda prop: -prop.height * prop.width)
        start, gap = kit.reach + 0.01 * kit.cell, 0.012 * kit.cell
        if not (plot := self._lean(first, wall, wall.length / 2 - start - first.width / 2)):
            return
        plots, taken = [plot], [start + first.width, start + first.depth]
        for number, prop in enumerate(rest):
            face, way = (wall, 1) if number % 2 else (other, -1)
            along = way * (face.length / 2 - taken[way < 0] - gap - prop.width / 2)
            if plot := self._lean(prop, face, along, plots):
                plots.append(plot)
                taken[way < 0] += gap + prop.width

    def _line(self, wall: Face, props: list[Prop]) -> None:
        """Groups, with bare stretches between, from one end of the wall to the other."""
        self._start_afresh(wall)
        kit, way, share = self.kit, self._one((-1, 1)), min(0.95, self.habit.lined * self.amount)
        along = -wall.length / 2 + kit.foot + 0.012 * kit.cell
        while along < wall.length / 2 - kit.foot:
            if self.draw() >= share:
                along += min(0.4 * kit.cell, props[0].width) if self.room.use != "corridor" else 0.4 * kit.cell
                continue
            for prop in sorted(
                (self._one(props) for _ in range(self._one((1, 2, 2, 3)))), key=lambda prop: -prop.height
            ):
                stands = self._lean(prop, wall, way * (along + prop.width / 2))
                along += prop.width + 0.012 * kit.cell if stands else 0.06 * kit.cell
            along += (0.08 + 0.15 * self.draw()) * kit.cell

    def _anywhere(self) -> tuple[float, float]:
        x, y, _ = self._one(self.room.cells)
        return (x + self.draw() - 0.5) * self.kit.cell, (y + self.draw() - 0.5) * self.kit.cell

    def _heaps(self, props: list[Prop]) -> None:
        """Two short rows, back to back."""
        props = [prop for prop in props if prop.height < 0.6 * self.kit.height and prop not in self.borrowed]
        for _ in range(self._count(self.habit.heaps * len(self.room.cells)) if props else 0):
            rows = [[self._one(props) for _ in range(self._one((1, 2, 2)))] for _ in range(2)]
            widths, depths = (
                [sum(prop.width for prop in row) for row in rows],
                [max(prop.depth for prop in row) for row in rows],
            )
            (x, y), turn = self._anywhere(), self._one((0, 1))
            if self.space.take_middle(x, y, *(max(widths), sum(depths))[:: -1 if turn else 1]):
                spine = Face(x, y, turn, 0).point(0, (depths[1] - depths[0]) / 2)
                for row, width, side in zip(rows, widths, (turn, turn + 2), strict=True):
                    along = -width / 2
                    for prop in row:
                        self._stand(prop, *Face(*spine, side, 0).point(along + prop.width / 2, prop.depth / 2), side)
                        along += prop.width

    def _scatter(self, props: list[Prop], tries: int, most: float = math.inf) -> None:
        for _ in range(tries if props else 0):
            prop, (x, y), turn = self._one(props), self._anywhere(), 4 * self.draw()
            if most and self.space.take_middle(x, y, *_footprint(prop, turn)):
                most -= 1
                self._put(prop.piece, x, y, self.room.floor.top, turn)

    def _frames(self, props: list[Prop]) -> None:
        """Across a corridor, at every third cell that has a wall on both sides."""
        kit = self.kit
        for prop, cell in product(props if self.amount else (), self.room.cells):
            ways = self.storeys.ways[(slice(None), *cell)].tolist()
            if ways in ([OPEN, WALL] * 2, [WALL, OPEN] * 2) and sum(cell) % 3 == 0:
                x, y, half = cell[0] * kit.cell, cell[1] * kit.cell, kit.cell / 2
                self.room.taken.append(plot := Plot(x - half, y - half, x + half, y + half))
                self.by_walls.append((plot, prop.height))
                self._put(prop.piece, x, y, 0, int(ways[0] == WALL))

    def _hangings(self, face: Face, props: list[Prop]) -> list[tuple[Prop, float]]:
        """Two things take turns along each wall. Wide ones leave every other place bare, and tiny ones cluster."""
        place = math.floor((face.x + face.y) / self.kit.cell + 0.25)
        prop = props[(place % 2 if self.draw() < 0.8 else 2) % len(props)]
        if prop.depth < 0.03 * self.kit.cell and prop.width < 0.3 * face.length:
            places = (-0.3, 0, 0.3)[: self._count(2)]
            return [(self.stocks["hung"].pick(self.draw()), along * face.length) for along in places]
        is_hung = (prop.width < 0.58 * face.length or not place % 2) and self.draw() < 0.85 * self.amount
        return [(prop, 0.0)] * is_hung


def _footprint(prop: Prop, turn: float) -> tuple[float, float]:
    cos, sin = abs(math.cos(turn * math.pi / 2)), abs(math.sin(turn * math.pi / 2))
    return prop.width * cos + prop.depth * sin, prop.width * sin + prop.depth * cos
