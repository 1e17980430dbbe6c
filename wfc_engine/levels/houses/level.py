"""Houses and villages, from walls and roofs. The plan says what each cell is for, and all else follows from it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...base.arrays import Ints
from ...base.errors import InputError
from ...grid.atlas import Atlas
from ...grid.grid import Grid
from ...guides.mass import Mass
from ...pieces.options import option
from ...pieces.placements import Placed, Placements
from ...problem.requirements import Demand, Guide, Kept, Requirement
from ...tiles.tileset import TileSet
from ..level import Level, Plan
from .facades import build_walls, wall_families
from .features import build_features
from .grounds import build_grounds
from .house import House, houses_in
from .interiors import build_floors
from .kit import HouseKit
from .on_mesh import lay_lanes, part_houses
from .roofs import build_roofs
from .site import Column, Site, beside
from .village import GARDEN, GRASS, HOUSE, MILL_STOREYS, ROAD, SQUARE, Village

_GROUND = {"wfc_symmetry": "X", "wfc_sides": "open|step<|step>", "wfc_bottom": "earth", "wfc_weight": 0}
_STOREY = {"wfc_top": "air|storey", "wfc_weight": 0}
_TILES = {
    "grass": _GROUND | {"wfc_weight": 1},
    **dict.fromkeys(("road", "square", "garden"), _GROUND),
    "house": _STOREY | {"wfc_symmetry": "X", "wfc_sides": "open", "wfc_bottom": "storey"},
    "door": _STOREY | {"wfc_sides": "step> open open open", "wfc_bottom": "earth"},
    "air": {"wfc_symmetry": "X", "wfc_sides": "open", "wfc_invisible": 1},
}
_USES = {"grass": GRASS, "road": ROAD, "square": SQUARE, "garden": GARDEN, "house": HOUSE, "door": HOUSE, "air": -1}


@dataclass(frozen=True)
class HousesOptions:
    houses: float = option(0.85, "Houses", "The share of the plots along the roads that are built on")
    house_size: int = option(3, "House Size", "The usual length of a house, in cells", 2, 7)
    gardens: float = option(0.4, "Gardens", "How many of the houses have a fenced garden")


class Houses(Level):
    Options = HousesOptions
    plans_on = "atlas"

    def compile(self) -> TileSet:
        if self.space.cell != "square" or self.space.size[0] != self.space.size[1]:
            raise InputError("Houses need square cells. Press Detect, or set the grid's Shape and Cell Size.")
        self._kit = HouseKit(self.pieces)
        if not self._kit.walls:
            raise InputError("Houses need a wall, and no piece has that role. Press Detect, or set a piece's wfc_role.")
        self.notes += self._kit.lacks()
        tiles = TileSet(_TILES)
        self._uses = np.array([*(_USES[pose.tile] for pose in tiles.poses), -1])
        self._door_sides = np.array(
            [*(pose.rotation.degrees // 90 if pose.tile == "door" else -1 for pose in tiles.poses), -1]
        )
        return tiles

    def plan(self, grid: Grid, seed: int, given: Sequence[Requirement], mass: Mass | None) -> Plan:
        stated = self._stated(grid, given)
        atlas = grid if isinstance(grid, Atlas) and not grid.is_whole else None
        village = Village(
            grid.inside[:, :, 0] & (stated[:, :, 0] < 0) & (atlas.own if atlas else True),
            self._uses[stated[:, :, 0]].clip(0),
            self._heights(stated),
            seed,
        )
        village.doors = self._doors(stated)
        if mass is not None and mass.stated is None:
            self._raise(village, mass)
        if atlas:
            lay_lanes(village, atlas, seed)
        else:
            village.lay_roads()
        if mass is None or mass.stated is not None:
            if "sails" in self._kit.fixtures and self.options.houses and grid.shape[2] >= MILL_STOREYS:
                village.raise_mill()
            village.raise_houses(self.options.houses, grid.shape[2], self.options.house_size)
            if atlas:
                part_houses(village, atlas)
        if mass is not None:
            self._raise(village, mass)
        village.open_doors()
        village.plant_gardens(self.options.gardens)
        variant = {name: self.tiles.variants.index(name) for name in _TILES}
        labels = np.where(np.arange(grid.shape[2]) < village.heights[..., None], variant["house"], variant["air"])
        labels[:, :, 0] = np.array([variant[name] for name in list(_TILES)[:5]])[village.uses]
        for column, side in village.doors.items():
            if village.uses[column] == HOUSE:
                labels[(*column, 0)] = np.flatnonzero(self._door_sides == side)[0]
        layer = np.arange(grid.shape[2]) == 0
        ground = Demand("the ground", np.broadcast_to(layer, grid.shape), ~self.tiles.select("air"), asks=False)
        return Plan([ground, Guide("the village", labels, np.eye(len(self.tiles.variants), dtype=np.bool_))])

    def pieces_of(self, variant: int) -> Sequence[Placed]:
        return []

    def build(self, grid: Grid, cells: Ints, seed: int) -> Placements:
        if isinstance(grid, Atlas):  # a house ends with its chart
            is_ghost = ~grid.own[..., None] & (self._uses[cells] == HOUSE)
            cells = np.where(is_ghost, self.tiles.variants.index("grass"), cells)
        site, kit, uses, doors = Site(self.space, seed), self._kit, self._uses[cells[:, :, 0]], self._doors(cells)
        build_grounds(site, kit, uses, {beside(*door) for door in doors.items()})
        for house in houses_in(self._heights(cells)):
            features = build_features(site, kit, house, uses)
            build_walls(site, kit, house, doors if doors.keys() & house.heights else _any_door(house, uses), features)
            build_floors(site, kit, house)
            build_roofs(site, kit, house, wall_families(site, kit, house)[1].wall[0], features.is_windmill)
        return site.placements()

    def _stated(self, grid: Grid, given: Sequence[Requirement]) -> Ints:
        """`[x, y, z]`: the variant that the user wants, or -1. A house above the ground brings those below it."""
        stated = np.full(grid.shape, -1)
        for each in sorted(given, key=lambda each: isinstance(each, Guide))[::-1]:
            if isinstance(each, Guide):
                labels = np.broadcast_to(each.labels, grid.shape).astype(np.intp)
                stated = np.where(labels >= 0, np.argmax(each.likes, axis=1)[labels], stated)
            elif isinstance(each, Kept):
                stated = np.where(each.cells >= 0, each.cells, stated)
            elif isinstance(each, Demand) and each.asks:
                stated[each.where if isinstance(each.where, tuple) else np.broadcast_to(each.where, grid.shape)] = (
                    each.allowed.argmax()
                )
        below = (np.arange(grid.shape[2]) < self._heights(stated)[..., None]) & (stated < 0)
        return np.where(below, self.tiles.variants.index("house"), stated)

    def _raise(self, village: Village, mass: Mass) -> None:
        filled = mass.over(np.arange(mass.solid.shape[2]) < village.heights[..., None])
        heights = (filled * np.arange(1, filled.shape[2] + 1)).max(axis=2)
        village.heights = np.where(village.free, heights, village.heights)
        village.uses = np.where(village.heights > 0, HOUSE, np.where(village.uses == HOUSE, GRASS, village.uses))

    def _heights(self, cells: Ints) -> Ints:
        heights: Ints = ((self._uses[cells] == HOUSE) * np.arange(1, cells.shape[2] + 1)).max(axis=2)
        return heights

    def _doors(self, cells: Ints) -> dict[Column, int]:
        sides = self._door_sides[cells[:, :, 0]]
        return {(x, y): int(sides[x, y]) for x, y in np.argwhere(sides >= 0).tolist()}


def _any_door(house: House, uses: Ints) -> dict[Column, int]:
    """For a house that was planned without one: on a road, if it touches one."""
    outside = np.pad(uses, 1, constant_values=-1)
    return dict(
        [max(house.outer_sides(0), key=lambda edge: outside[tuple(np.add(beside(*edge), 1))] in (ROAD, SQUARE))]
    )
