"""Closed blocks. The solver plans which cells are solid, and each column is then stacked from the ground up."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...base.arrays import Ints
from ...base.errors import Finding, InputError
from ...grid.atlas import Atlas
from ...grid.grid import Grid
from ...grid.quad_grid import QuadGrid
from ...guides.mass import Mass
from ...pieces.piece_set import PieceSet
from ...pieces.placements import Placed, Placements
from ...problem.requirements import Guide
from ...tiles.piece_tags.blocks import COVERS, STOREYS
from .add_ons import dress_faces
from .choosing import Chooser
from .columns import Columns, held_up, patches
from .layouts import Layout
from .on_mesh import draped
from .parts import in_every_turn, read_parts
from .setting import Setter
from .structure import Structure

_BLOCK = {"wfc_top": "solid", "wfc_bottom": "solid", "wfc_invisible": 1}
_PLAN = {
    "air": {"wfc_bottom": "air|solid", "wfc_symmetry": "X", "wfc_invisible": 1},
    "block": _BLOCK | {"wfc_symmetry": "X"},
    "overhang": _BLOCK | {"wfc_bottom": "air|solid", "wfc_symmetry": "X", "wfc_weight": 0},
}
_NO_WAY_UP = Finding("no way up", "No piece is a ramp or a ladder, so the terraces are not linked.")
_PREVIEW = "#b8b2a6"


class Stacks:
    def __init__(self, pieces: PieceSet) -> None:
        self.pieces, self.drawn = pieces, read_parts(pieces)
        storeys = [part for part in self.drawn if part.stack in STOREYS]
        if not any(part.weight for part in storeys):
            raise InputError("No piece is a storey. Press Detect, or set wfc_stack to 'storey' on a block.")
        # Each storey is a tile too, which only an anchor or a guide lets in.
        taken = {part.name.casefold() for part in storeys}
        plan = {f"{name} (plan)" if name in taken else name: tags for name, tags in _PLAN.items()}
        self.tiles = pieces.tile_set(plan | {part.name: _BLOCK | {"wfc_weight": 0} for part in storeys})
        self.air, self.block, self.overhang = map(self.tiles.variants.index, plan)
        families = sorted(
            {part.family for part in storeys if part.weight} - {""}, key=lambda each: (each == "snow", each)
        )
        self.chooser = Chooser(in_every_turn(self.drawn, pieces.rotations), families)
        numbers = {(part.name, 90 * part.turns): number for number, part in enumerate(self.chooser.parts)}
        self.named = np.array([numbers.get((pose.tile, pose.rotation.degrees), -1) for pose in self.tiles.poses])
        """`[variant]`: the part that it names, or -1."""
        self.stacks = {part.stack for part in self.drawn if part.weight}
        self.notes = [_NO_WAY_UP] if self.stacks.isdisjoint(("ramp", "ladder", *COVERS)) else []

    def guides(self, grid: Grid, layout: Layout, mass: Mass | None) -> list[Guide]:
        x, y, z = grid.shape
        stacks = self.stacks

        def fits(heights: Ints) -> bool:
            """With neither ground nor bridges, a second island could not be reached."""
            return not stacks.isdisjoint(("bridge", *COVERS)) or len(np.unique(patches(heights > 0)[heights > 0])) == 1

        # A roof lies above the last storey, and needs a layer.
        top = max(z - ("roof" in stacks), 1)
        heights = (
            draped(grid, layout, top, fits)[:, None] if isinstance(grid, QuadGrid) else layout.heights(x, y, top, fits)
        )
        solid = np.arange(z) < heights[..., None]
        solid = held_up(mass.over(solid)) if mass else solid
        beneath = np.logical_and.accumulate(solid, axis=2)
        likes = np.arange(len(self.named)) == np.array([[self.air], [self.block], [self.overhang]])
        return [Guide("the level's shape", solid * (2 - beneath), likes)]

    def pieces_of(self, variant: int) -> Sequence[Placed]:
        """For previews, since what a cell gets depends on its neighbours."""
        if self.named[variant] >= 0:
            part = self.chooser.parts[self.named[variant]]
            return [Placed(part.name, Setter(self.pieces).matrix(part))]
        return [] if variant == self.air else [Placed(_PREVIEW, np.diag([*self.pieces.space.size, 1.0]))]

    def build(self, grid: Grid, cells: Ints, seed: int, add_ons: float) -> Placements:
        setter = Setter(self.pieces)
        columns = Columns((cells >= 0) & (cells != self.air), grid if isinstance(grid, Atlas) else None)
        named = np.where(cells >= 0, self.named[cells], -1)
        structure = Structure(self.chooser, columns, named, setter, seed)
        structure.build()
        if structure.grounded:
            setter.lay_ground(self.drawn, columns, cells[:, :, 0] >= 0)
        dress_faces(structure, self.drawn, add_ons)
        return setter.placements()
