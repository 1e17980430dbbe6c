"""Dungeons and interiors, from floors and walls."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

import numpy as np

from ...base.arrays import Bools, Cell, Floats, Ints
from ...base.errors import Finding, InputError
from ...grid.grid import Grid
from ...guides.mass import Mass
from ...pieces.placements import Placed, Placements
from ...problem.requirements import Demand, Guide, Requirement
from ...tiles.piece_tags.roles import ROLES
from ...tiles.piece_tags.walls import ROOM_USES
from ...tiles.tileset import TileSet
from ..level import Level, Plan
from ..walls.seats import Seated
from .block_walls import build_blocks
from .floor_plan import CORRIDOR, FloorPlan
from .floors import hang_ceilings, lay_floors, lay_stairs
from .furnishing import Furnisher
from .furniture import Prop, read_furniture
from .geomorphs import geomorph_guide, read_codes
from .habits import HABITS
from .kit import RoomKit
from .masks import cells_of
from .options import RoomsOptions
from .plan_tiles import PlanTiles
from .planner import propose, sculpted
from .stock import Stock, plain_box
from .storeys import Storeys
from .thin_walls import ThinWalls
from .wishes import Wishes

LACKS = {
    "floor": "The kit has no floor, so plain slabs stand in.",
    "wall": "The kit has no wall, so plain ones stand in.",
    "doorway": "The kit has no doorway, so rooms are joined by gaps in the walls.",
    "stairs": "The kit has no stairs, so plain steps join the storeys.",
    "ceiling": "The kit has no ceiling, so its floor is used, upside down.",
}
_ON_THE_FLOOR = ("against", "middle", "loose")
_WITH_A_MIDDLE = ("ruin", "dining", "vault", "workshop")
_FEWEST_SORTS = 3


class Rooms(Level):
    Options = RoomsOptions
    plans_on = "rows"

    def compile(self) -> TileSet:
        width, depth, _ = self.space.size
        if self.space.cell != "square" or not np.isclose(width, depth, rtol=1e-4):
            raise InputError(
                "Rooms need square cells. Set the Shape to Square, and make the Cell Size's X and Y equal."
            )
        self.kit, self.furniture = RoomKit(self.pieces), read_furniture(self.pieces)
        self._furniture_for = cache(self._suited)
        self._tiles = PlanTiles(self.pieces, self.kit.blocks, self.kit.run)
        self._codes = read_codes(self.options.codes)
        lacks = [role for role in self.kit.lacks if role != "ceiling" or self.options.ceilings]
        self.notes += [
            Finding("lacks", f"{LACKS[role]} To use a piece of yours, set its wfc_role to {role}.") for role in lacks
        ]
        return self._tiles.tiles

    def plan(self, grid: Grid, seed: int, given: Sequence[Requirement], mass: Mass | None) -> Plan:
        if self._codes:
            given = [*given, geomorph_guide(self._codes, self._tiles, grid, self.options.room_size, seed)]
        is_sculpted = mass is not None and mass.stated is not None
        wishes = Wishes(self._tiles, grid, given, None if is_sculpted else mass)
        # Between walls as thick as skins make, a corridor one cell wide is a slot.
        plan = propose(self._tiles, wishes, self.options, seed, spine=1 + self.kit.skins)
        if is_sculpted:
            plan = sculpted(self._tiles, plan, Wishes(self._tiles, grid, given, mass), seed)
        labels, likes = self._tiles.write(plan)
        # The plan follows the user's guides, but for the doors, stairs and corridors that a walker needs.
        needed = np.zeros(grid.shape, np.bool_)
        for guide in (each for each in given if isinstance(each, Guide)):
            theirs = np.broadcast_to(guide.labels, grid.shape).astype(np.intp)
            needed |= (theirs >= 0) & ~(likes[:, None] >= guide.meets).all(axis=2)[labels, theirs]
        needed &= (wishes.allowed & likes[labels]).any(axis=3) & grid.inside
        demands = [
            Demand("the floor plan", needed & (labels == n), likes[n], asks=False) for n in np.unique(labels[needed])
        ]
        return Plan([*demands, Guide("the floor plan", labels, likes)])

    @property
    def plan_colours(self) -> Floats:
        """`[variant, 1, 1, 3]`: what each looks like in a painted plan."""
        return self._tiles.colours()[:, None, None]

    def floor_plan(self, cells: Ints) -> FloorPlan:
        return self._tiles.read(cells)

    def ends(self, grid: Grid, cells: Ints, seed: int) -> list[Cell]:
        """Of the start and the goal."""
        built = self.build(grid, cells, seed)
        return [(x, y, z) for x, y, z in built.cell[built.role == ROLES.index("marker")].tolist()]

    def pieces_of(self, variant: int) -> Sequence[Placed]:
        """All that is placed depends on the neighbours."""
        return ()

    def build(self, grid: Grid, cells: Ints, seed: int) -> Placements:
        is_named: Bools = np.array([*map(bool, self._tiles.piece), False])[cells]
        asked = {cell: self._tiles.piece[cells[cell]] for cell in cells_of(is_named)}
        storeys = Storeys(self.kit, self.floor_plan(cells), self.space, self.options, seed, asked)
        if self.kit.blocks:
            build_blocks(storeys)
        else:
            ThinWalls(storeys).build()
        lay_floors(storeys)
        hang_ceilings(storeys)
        for stairs in storeys.plan.stairs:
            lay_stairs(storeys, stairs)
        if (cells >= 0)[grid.inside].all():
            for room in storeys.rooms:
                first = room.cells[0]
                if storeys.plan.use[first] >= CORRIDOR and not (self.kit.blocks and storeys.plan.door[first] >= 0):
                    Furnisher(storeys, room, self._furniture_for(room.use), self.dressing.props).furnish()
            _mark_ends(storeys)
        return storeys.site.placements()

    def _suited(self, use: str) -> dict[str, Stock[Prop]]:
        """A kind of room for which the kit has hardly anything borrows three things, each kind three others."""
        stocks = {stands: stock.for_use(use) for stands, stock in self.furniture.items()}
        sorts = sum(len(stocks[stands]) for stands in _ON_THE_FLOOR) + min(len(stocks["table"]), HABITS[use].clutter)
        if use != "corridor" and sorts < _FEWEST_SORTS:
            spare = [*self.furniture["against"].items, *self.furniture["loose"].items]
            spare = [(prop, tags) for prop, tags in spare if tags.rooms != ("vault",)] or spare
            for number in range(_FEWEST_SORTS if spare else 0):
                prop, tags = spare[(ROOM_USES.index(use) + number * max(1, len(spare) // 3)) % len(spare)]
                stocks[tags.stands].items.append((prop, tags._replace(weight=1)))
        middles = self.furniture["middle"].where(lambda _, tags: tags.rooms != ("quarters",)).items
        if use in _WITH_A_MIDDLE and not stocks["middle"]:
            stocks["middle"] = Stock(middles[_WITH_A_MIDDLE.index(use) :: len(_WITH_A_MIDDLE)])
        return stocks | {"hung": stocks["hung"] or self.furniture["hung"]}


def _mark_ends(storeys: Storeys) -> None:
    """The start is just inside the entrance, and the goal is the furthest cell whose middle is clear."""
    plan, kit = storeys.plan, storeys.kit
    for start in (cells_of(plan.entrances()) or cells_of(plan.floor))[:1]:
        goal = start
        for cell in (cell for cell in reversed(plan.walk(start)) if plan.floor[cell] and plan.door[cell] < 0):
            x, y, reach = cell[0] * kit.cell, cell[1] * kit.cell, kit.lane / 2
            if not any(
                x0 - reach < x < x1 + reach and y0 - reach < y < y1 + reach
                for x0, y0, x1, y1, _ in storeys.room_at[cell].taken
            ):
                goal = cell
                break
        for name, cell in (("start", start), ("goal", goal)):
            storeys.site.add(Seated.of(name, plain_box(1, 1, 1).surface), "marker", cell, (0, 0, kit.lift))
