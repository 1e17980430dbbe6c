"""Stands walls on the edges of cells, with a corner piece or a pillar wherever they meet."""

from __future__ import annotations

from collections import defaultdict
from functools import cache
from itertools import groupby
from typing import NamedTuple

from ...base.arrays import Cell
from ..walls.junction import Junction
from ..walls.seats import STEPS, Seated, frames
from ..walls.wall import Wall
from .doors import choose_doorway, hang_door, has_sill
from .floor_plan import DOOR, OPEN, STAIRS
from .kit import HAIR
from .masks import cells_of, step
from .stock import Stock, plain_box
from .storeys import ANY_WALL, Face, Plot, Room, Storeys

_ACCENTS, _WINDOWS = 0.3, 0.4
"""The shares of all walls, and of outer walls."""
_THIN = 0.4
"""The slab on top of a hollow wall is squashed, to clear what hangs just under the ceiling."""
_SILL = 0.22
"""Of a storey: one could fall through a lower window, so it is used between rooms alone."""


class Edge(NamedTuple):
    """The +Y or the +X side of a cell, which may be just outside the grid."""

    cell: Cell
    side: int

    @property
    def corners(self) -> tuple[Cell, Cell]:
        """Each is known by the cell whose +X +Y corner it is."""
        return step(self.cell, 3 - self.side, 1), self.cell


class ThinWalls:
    def __init__(self, storeys: Storeys) -> None:
        self.storeys, self.kit = storeys, storeys.kit
        self.draws = storeys.draws("wall", 6)
        self.edges: dict[Edge, int] = {}
        for side in range(4):
            for cell in cells_of((storeys.ways[side] != OPEN) & (storeys.plan.use > 0)):
                self.edges[Edge(cell if side < 2 else step(cell, side), side % 2)] = storeys.ways[side][cell]
        self.crossed: set[Cell] = set()
        """The corners where whole walls run into one another."""
        self.joined: set[Cell] = set()
        """The corners whose piece takes up half of each edge."""
        self.under_stairs = {(stairs.cells[-1], stairs.side) for stairs in storeys.plan.stairs}
        """The sides at which a skin would break through the top steps."""
        self.junctions_for = cache(self._junctions_for)
        self.post_of, self.has_sill = cache(self._post_of), cache(has_sill)
        self.windows_for = cache(self._windows_for)

    def build(self) -> None:
        arms: dict[Cell, dict[int, Edge]] = defaultdict(dict)
        for edge in self.edges:
            start, end = edge.corners
            arms[start][1 - edge.side] = arms[end][3 - edge.side] = edge
        for corner, edges in arms.items():
            if set(edges) not in ({0, 2}, {1, 3}):
                self._meet(corner, edges)
        for edge in (edge for edge, way in self.edges.items() if way == DOOR):
            self._doorway(edge)
        for halves in self._stretches():
            # An odd half goes next to the corner piece, so that the whole walls keep to the cells' edges.
            odd_first = len(halves) % 2 and halves[0][1]
            while halves:
                count = 1 if odd_first or len(halves) == 1 else 2
                self._wall(*halves[0], count)
                halves, odd_first = halves[count:], False

    def _rooms(self, edge: Edge) -> list[Room | None]:
        return [self.storeys.room_at.get(cell) for cell in (edge.cell, step(edge.cell, edge.side))]

    def _owner(self, edge: Edge) -> Room:
        return min(filter(None, self._rooms(edge)), key=lambda room: room.use == "corridor")

    def _stretches(self) -> list[list[tuple[Edge, int]]]:
        """Runs of the halves of edges that are still bare, each between the same two rooms."""
        halves = {
            (edge.side, edge.cell[2], edge.cell[1 - edge.side], 2 * edge.cell[edge.side] + half): (edge, half)
            for edge, way in self.edges.items()
            for half in (0, 1)
            if way != DOOR and edge.corners[half] not in self.joined
        }
        runs = groupby(
            enumerate(sorted(halves)),
            lambda each: (*each[1][:3], each[1][3] - each[0], *self._rooms(halves[each[1]][0])),
        )
        return [[halves[key] for _, key in run] for _, run in runs]

    def _junctions_for(self, sides: frozenset[int], family: str) -> Stock[tuple[Junction, int]]:
        return Stock(
            ((junction, turn), tags)
            for junction, tags in self.kit.junctions.items
            for turn in range(4)
            if {(side + turn) % 4 for side, arm in enumerate(junction.arms) if arm} == sides
        ).of_family(family)

    def _meet(self, corner: Cell, edges: dict[int, Edge]) -> None:
        kit, site, half = self.kit, self.storeys.site, self.kit.cell / 2
        families = {self._owner(edge).family for edge in edges.values()}
        fitting = self.junctions_for(frozenset(edges), min(families))
        # Its arms would be a patch of another family in the wall, so a pillar looks better.
        fitting = fitting.where(lambda _, tags: families == {tags.family} or not kit.pillars)
        draw = self.draws[corner[0]][corner[1]][corner[2]][5]
        if fitting and not kit.skins and all(self.edges[edge] != DOOR for edge in edges.values()):
            junction, turn = fitting.pick(draw)
            across = half / max(junction.arms)
            scale = across, across, kit.height / junction.piece.size[2]
            site.add(junction.piece, "wall", corner, (half, half, 0), turn, scale)
            self.joined.add(corner)
            return
        self.crossed.add(corner)
        if post := self.post_of(self._owner(next(iter(edges.values()))).family):
            site.add(post, "pillar", corner, (half, half, 3 * HAIR * kit.height))
            x, y, reach = corner[0] * kit.cell + half, corner[1] * kit.cell + half, post.size[0] / 2
            for cell in (corner, step(corner, 0), step(corner, 1), step(step(corner, 0), 1)):
                if room := self.storeys.room_at.get(cell):
                    room.taken.append(Plot(x - reach, y - reach, x + reach, y + reach, ANY_WALL))

    def _post_of(self, family: str) -> Seated | None:
        """A pillar that is stout enough to hide the walls' ends."""
        kit = self.kit
        if not kit.pillars and not kit.skins:
            return None
        pillar = kit.pillars.of_family(family).main().pick(0) if kit.pillars else plain_box(1, 1, 1)
        across = 2.1 * kit.reach / pillar.size[:2].min()
        across = max(1, across) if kit.pillars else across
        return pillar.moved(frames(scale=(across, across, kit.height / pillar.size[2])))

    def _windows_for(self, family: str, use: str, is_outer: bool) -> Stock[Wall]:
        safe = self.kit.windows.where(
            lambda wall, _: not (is_outer and wall.opening and wall.opening.bottom < _SILL * wall.height)
        )
        return safe.where(lambda _, tags: tags.family == family).for_use(use)

    def _wall(self, edge: Edge, half: int, count: int) -> None:
        kit, rooms, owner = self.kit, self._rooms(edge), self._owner(edge)
        along = (half + count / 2 - 1) * kit.cell / 2
        draws = self.draws[edge.cell[0]][edge.cell[1]][edge.cell[2]][2 * edge.side :]
        by_stairs = any(self.storeys.plan.use[room.cells[0]] == STAIRS for room in rooms if room)
        windows = self.windows_for(owner.family, owner.use, None in rooms)
        if count == 2 and windows and not by_stairs and draws[0] > 1 - _WINDOWS * (1 if None in rooms else 0.15):
            window = windows.pick(self.storeys.dice("window", owner.cells[0])())
            self._stand(edge, along, count, "window", window, rooms.index(owner))
        elif count == 1 and kit.halves and not kit.skins:
            self._stand(edge, along, count, "wall", kit.halves.of_family(owner.family).pick(draws[1]), 0)
        else:
            for seen_from in (0, 1) if kit.skins else (rooms.index(owner),):
                room = rooms[seen_from] or owner
                odd = count == 2 and room.accents and not by_stairs and draws[seen_from] < _ACCENTS * (1 + kit.skins)
                wall = room.accents.pick(draws[seen_from + 2] if len(draws) > 3 else 0) if odd else room.wall
                self._stand(edge, along, count, "wall", wall, seen_from)
        if kit.skins:
            self._cap(edge)

    def _doorway(self, edge: Edge) -> None:
        storeys, cells = self.storeys, (edge.cell, step(edge.cell, edge.side))
        behind = int(not (storeys.plan.holds(edge.cell) and storeys.plan.door[edge.cell] == edge.side))
        cell, side = cells[behind], edge.side + 2 * behind
        doorway = choose_doorway(storeys, cell, self._owner(edge))
        if doorway is None or not self.has_sill(doorway):
            storeys.thresholds[cells[0]].add(edge.side)
            storeys.thresholds[cells[1]].add(edge.side + 2)
        if doorway:
            self._stand(edge, 0, 2, "doorway", doorway, behind)
            hang_door(storeys, doorway, cell, side)
            if self.kit.skins:
                self._cap(edge)

    def _stand(self, edge: Edge, along: float, count: int, role: str, wall: Wall, seen_from: int) -> None:
        """With its front towards the edge's own cell, or if `seen_from` is 1, towards the other."""
        kit, hair, (x, y) = self.kit, HAIR * self.kit.height, STEPS[edge.side]
        length, rooms = count * kit.cell / 2, self._rooms(edge)
        if role == "wall":
            self._show(edge, along, length, wall, seen_from)
        # Where walls run into each other, no two faces may lie in one plane. A pillar hides what is cut off.
        ends = [
            corner in self.crossed and way * along + length / 2 > 0.49 * kit.cell
            for corner, way in zip(edge.corners, (-1, 1), strict=True)
        ]
        sunk = edge.side * any(ends)
        if kit.pillars and not kit.skins:
            length, along = length - 2 * hair * sum(ends), along + hair * (ends[0] - ends[1])
        sides = {seen_from: wall} | ({1 - seen_from: kit.back_of(wall)} if kit.skins and role != "wall" else {})
        for near, piece in sides.items():
            if not (kit.skins and (step(edge.cell, edge.side, near), edge.side + 2 * near) in self.under_stairs):
                owner = near if rooms[near] else 1 - near
                across = (0.5 - owner) * kit.cell + (2 * near - 1) * kit.offset
                at = x * across + y * along, y * across + x * along, 2 * sunk * hair
                wide, _, tall = kit.fitted(piece, length)
                scale = wide, 1, tall * (1 - 3 * HAIR * sunk)
                self.storeys.site.add(
                    piece.piece, role, step(edge.cell, edge.side, owner), at, edge.side + 2 * near, scale
                )

    def _show(self, edge: Edge, along: float, length: float, wall: Wall, seen_from: int) -> None:
        """Tells the rooms that see a wall where things can hang on it, and what juts out of it."""
        kit, (x, y) = self.kit, STEPS[edge.side]
        middle = (edge.cell[0] + x / 2) * kit.cell + y * along, (edge.cell[1] + y / 2) * kit.cell + x * along
        for near, room in enumerate(self._rooms(edge)):
            if room and (near == seen_from or not kit.skins):
                is_bare = length > 0.9 * kit.cell and wall in (room.wall, self._owner(edge).wall)
                face = Face(
                    *middle, edge.side + 2 * near, length, wall if is_bare else None, near != seen_from, kit.offset
                )
                room.faces.append(face)
                if (juts := kit.offset + float((wall.back if face.behind else wall.front).max())) > 1.1 * kit.reach:
                    room.taken.append(face.plot(kit.cell, 0, length / 2, juts))

    def _cap(self, edge: Edge) -> None:
        """Closes the top of a hollow wall with a floor slab."""
        kit, slab, (x, y) = self.kit, self.kit.plain_floor, STEPS[edge.side]
        if {(edge.cell, edge.side), (step(edge.cell, edge.side), edge.side + 2)} & self.under_stairs:
            return
        z = kit.height * (1 - HAIR * (1 + edge.side)) - _THIN * (slab.top + slab.bump)
        scale = kit.cell / slab.piece.size[0], 2 * (kit.reach - 2 * HAIR * kit.height) / slab.piece.size[1], _THIN
        self.storeys.site.add(slab.piece, "wall", edge.cell, (x * kit.cell / 2, y * kit.cell / 2, z), edge.side, scale)
