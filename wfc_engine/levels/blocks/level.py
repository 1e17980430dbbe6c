"""A structure of several heights, from pieces that stack."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ...base.arrays import Ints
from ...base.errors import InputError
from ...grid.grid import Grid
from ...guides.mass import Mass
from ...pieces.options import option
from ...pieces.placements import Placed, Placements
from ...problem.requirements import Requirement
from ...tiles.tileset import TileSet
from ..level import Level, Plan
from .layouts import Layout
from .modules import Modules
from .stacks import Stacks

_LAYOUT_TEXTS = {
    "TERRACES": "An island that rises in broad steps",
    "STREETS": "Blocks of buildings between streets",
    "FORTRESS": "A wall with towers and a gate, round a keep",
    "CITADEL": "Boxes piled on one another",
    "COURSE": "A winding line of platforms that climbs to a goal",
}


@dataclass(frozen=True)
class BlocksOptions:
    layout: str = option("TERRACES", "Layout", "The large shape, where no blockout gives one", choices=_LAYOUT_TEXTS)
    open_space: float = option(0.4, "Open Space", "How much of the ground is left free", 0, 0.9)
    add_ons: float = option(1.0, "Add-ons", "How many rails, banners and flags there are", 0, 3)


class Blocks(Level):
    """Corner modules are the solver's own tiles. Closed blocks are stacked on a plan of solid and empty cells."""

    Options = BlocksOptions

    def compile(self) -> TileSet:
        if self.space.cell != "square":
            raise InputError("Blocks stack on square cells. Set the Cell to Square, or choose another Level.")
        modules = any("corners" in tags.piece for tags in self.pieces.tags.values())
        self.kit = Modules(self.pieces) if modules else Stacks(self.pieces)
        self.notes += self.kit.notes
        return self.kit.tiles

    def plan(self, grid: Grid, seed: int, given: Sequence[Requirement], mass: Mass | None) -> Plan:
        return Plan(self.kit.guides(grid, Layout(self.options.layout, self.options.open_space, seed), mass))

    def pieces_of(self, variant: int) -> Sequence[Placed]:
        return self.kit.pieces_of(variant) if isinstance(self.kit, Stacks) else super().pieces_of(variant)

    def build(self, grid: Grid, cells: Ints, seed: int) -> Placements:
        if isinstance(self.kit, Stacks):
            return self.kit.build(grid, cells, seed, self.options.add_ons)
        return super().build(grid, cells, seed)
