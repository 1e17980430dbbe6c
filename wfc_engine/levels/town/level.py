"""Towns: one road net round blocks of buildings."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...base.arrays import Ints
from ...grid.grid import Grid
from ...grid.quad_grid import QuadGrid
from ...guides.mass import Mass
from ...guides.noise import noise
from ...pieces.placements import Placed, Placements
from ...problem.requirements import Requirement
from ...tiles.tags import tag_name
from ...tiles.tileset import TileSet
from ..level import Level, Plan
from ..street_tiles import lack, require_one_layer
from .blocks import lay_streets
from .furniture import furnish
from .kit import TownKit
from .lots import Layout
from .mending import mend
from .net import Net
from .options import TownOptions
from .wards import lay_crooked_streets


class Town(Level):
    Options = TownOptions

    def compile(self) -> TileSet:
        self._kit = kit = TownKit(self.pieces)
        # Dressing must not scatter the buildings that stand on lots.
        raw = self.pieces.raw
        on_lots = {name: {k: v for k, v in raw[name].items() if tag_name(k) != "wfc_density"} for name in kit.lots}
        self.pieces = replace(
            self.pieces, raw={**raw, **{name: on_lots[name] | {"wfc_density": 0} for name in on_lots}}
        )
        if not kit.building.any():
            self.notes.append(lack("No piece has a wfc_front, so the town has streets and parks, and no buildings."))
        if not kit.junctions.forks:
            self.notes.append(lack("No road tile is a T junction, so the town has only its main roads."))
        return kit.tiles

    def plan(self, grid: Grid, seed: int, given: Sequence[Requirement], mass: Mass | None) -> Plan:
        require_one_layer(grid, "town")
        kit, net, options = self._kit, Net(grid), self.options
        on_a_mesh = isinstance(grid, QuadGrid)
        central = (
            noise(grid, seed, (grid.shape[0] ** 0.5 if on_a_mesh else max(grid.shape)) / 3, island=0.75)
            * grid.inside[..., 0]
        )
        solid = mass.heights > 0 if mass else np.zeros(central.shape, np.bool_)
        blockout = mass is not None and mass.stated is None and bool(solid.any())
        wanted, spread = (solid + 0.1 * central, min(1, 1.5 * solid.mean())) if blockout else (central, options.spread)
        lay = lay_crooked_streets if on_a_mesh else lay_streets
        blocks = lay(net, seed, options.block_size, spread, wanted, kit.junctions)
        mend(net, kit.ways, given, solid & (not blockout), kit.has_dead_ends)
        return Plan(Layout(kit, net, blocks, central, options, seed, mass).requirements())

    def pieces_of(self, variant: int) -> Sequence[Placed]:
        return self._kit.pieces_of(variant)

    def build(self, grid: Grid, cells: Ints, seed: int) -> Placements:
        furniture = furnish(self._kit, self.pieces, cells, seed, self.options.lamps)
        return Placements.joined([super().build(grid, cells, seed), *furniture])
