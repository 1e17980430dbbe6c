"""What every kind of level does. The plainest kind solves a kit's own tiles, and dresses them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Literal

from ..base.arrays import Ints
from ..base.errors import Finding
from ..constraints.constraint import Constraint
from ..dressing.dress import DressingOptions, dress
from ..dressing.props import check_dressing
from ..grid.grid import Grid
from ..guides.blockout import match_mass
from ..guides.looks import Looks
from ..guides.mass import Mass
from ..pieces.piece_set import PieceSet
from ..pieces.placements import Placed, Placements, own_piece, place_variants
from ..problem.requirements import Requirement
from ..tiles.tileset import TileSet


@dataclass(frozen=True)
class NoOptions:
    pass


@dataclass(frozen=True)
class Plan:
    """What a level asks of the solver, besides what the user does."""

    requirements: Sequence[Requirement] = ()
    constraints: Sequence[Constraint] = ()


class Level:
    """It serves any seed and any size, so what is slow to work out belongs in `compile`."""

    Options: ClassVar[type] = NoOptions
    """A frozen dataclass of `option` fields."""
    plans_on: ClassVar[Literal["mesh", "atlas", "rows"]] = "mesh"
    """What `plan` is given for a mesh that does not lie flat without a cut. With `rows`, such a mesh is refused."""

    def __init__(self, pieces: PieceSet, options: Any = None, dressing: DressingOptions | None = None) -> None:
        self.pieces, self.space = pieces, pieces.space
        self.options, self.dressing = options or self.Options(), dressing or DressingOptions()
        self.notes: list[Finding] = check_dressing(pieces)
        """What the kit lacks for this kind of level."""
        self.tiles = self.compile()

    def compile(self) -> TileSet:
        """The tiles that the solver plans with."""
        return self.pieces.tile_set()

    def plan(self, grid: Grid, seed: int, given: Sequence[Requirement], mass: Mass | None) -> Plan:
        """`given` are the user's borders, anchors, guides and kept cells, which outrank the plan's guides."""
        return Plan(match_mass(mass, self.looks.volumes, grid, given) if mass else ())

    @cached_property
    def looks(self) -> Looks:
        return Looks(self.pieces, self.tiles, self.pieces_of)

    def pieces_of(self, variant: int) -> Sequence[Placed]:
        """What a variant places, whatever its neighbours are."""
        return own_piece(self.tiles, self.space, variant)

    def build(self, grid: Grid, cells: Ints, seed: int) -> Placements:
        """The plan's own pieces. In the live view, some cells still hold -1."""
        return place_variants(cells, self.space, self.pieces_of)

    def place(self, grid: Grid, cells: Ints, seed: int) -> Placements:
        """All that is placed. Chance is keyed by seed and cell, so a reroll changes nothing elsewhere."""
        built = self.build(grid, cells, seed)
        return Placements.joined([built, dress(self.pieces, self.tiles, grid, cells, built, seed, self.dressing)])
