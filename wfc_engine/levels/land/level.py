"""Landscapes: coasts, lakes, rivers and terraces, and roads that link the buildings."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...base.arrays import Ints
from ...base.errors import Finding, did_you_mean
from ...base.limits import require_at_most
from ...base.text import folded
from ...grid.cell_shape import cell_shape
from ...grid.grid import Grid
from ...guides.mass import Mass
from ...pieces.placements import Placed, Placements, place_variants
from ...problem.requirements import Demand, Requirement
from ...rotation.group import allowed_group
from ...tiles.piece_tags.ground import SCENERY
from ...tiles.spans import ORIGIN
from ...tiles.tileset import TileSet
from ..level import Level, Plan
from .asks import read_asks
from .chances import Chances
from .options import LandOptions
from .quarter import add_parks, add_quarter
from .relief import add_hills, add_lakes, add_sea
from .repertoire import Repertoire
from .rivers import add_rivers, drain_lakes, find_valleys
from .roads import add_roads, add_route
from .scenery import add_fields, add_scenery, family_regions
from .sketch import Sketch
from .stacks import Stacker
from .tiles import GroundTile, read_ground
from .variants import Terraced
from .wishes import Wishes

_MOST_CELLS = 40_000
"""The search for roads grows faster than the map does."""
_BAND = 3
"""Cells."""
_LOW_TERRACE = 0.3
"""Of a cell's width. Lower terraces would not be seen behind slopes, so there are more of them, in sheer steps."""


class Land(Level):
    """It sketches the sides of every cell, from the large shapes to the small, and the solver picks the tiles."""

    Options = LandOptions

    def compile(self) -> TileSet:
        pieces = self.pieces
        tiles, ground, step = read_ground(pieces)
        self._families = self._chosen_families(tiles)
        self._stacker = Stacker(pieces, tiles, ground, step, self._families)
        low = 2 * step < _LOW_TERRACE * self.space.size[0]
        top = (8 if low else 4) * bool(self._stacker.fillers)
        turns = allowed_group(pieces.rotations, pieces.mirror)
        self._kit = Repertoire(tiles, ground, cell_shape(self.space.cell), turns, top, low and self._stacker.is_solid)
        self._kit.add_paved()
        self._terraced = Terraced(pieces, [tile for tile in tiles if tile.fits_terraces], self._kit, step)
        self._wishes = Wishes(self._terraced, self._kit, self._families)
        with_scenery = {tile.ring[0].socket for tile in tiles if tile.terrain in SCENERY}
        self._varied = {terrain for socket, terrain in self._kit.fields.items() if socket in with_scenery}
        self._settled = bool(pieces.of_role("building")) or any(tile.terrain == "village" for tile in tiles)
        self._stacks: dict[int, list[Placed]] = {}
        return self._terraced

    def plan(self, grid: Grid, seed: int, given: Sequence[Requirement], mass: Mass | None) -> Plan:
        require_at_most(grid.shape[0] * grid.shape[1], _MOST_CELLS, "cells in a landscape", "Make the grid smaller.")
        sketch = Sketch(grid, self._kit)
        chances, options = Chances(sketch, seed), self.options
        asks = read_asks(grid, given, mass, self._wishes.ground)
        add_sea(sketch, chances, options, asks)
        valleys = find_valleys(chances, options.rivers)
        streets = add_quarter(sketch, chances, valleys, asks) if options.roads and not options.one_route else []
        clear = replace(asks, dry=asks.dry | np.isin(np.arange(len(asks.dry)), [street.cell for street in streets]))
        add_lakes(sketch, chances, options.water, clear)
        add_hills(sketch, chances, options, valleys, clear, self._stacker.is_solid)
        add_rivers(sketch, chances, valleys, clear)
        if valleys and not options.one_route:  # more water would leave a route no room to wind
            drain_lakes(sketch, chances, clear)
        if options.one_route and options.roads:
            add_route(sketch, chances, asks)
        villages = [] if options.one_route else add_roads(sketch, chances, options.roads, asks, self._settled, streets)
        add_parks(sketch)
        add_fields(sketch, chances, self._varied)
        add_scenery(sketch, chances, options.scenery, villages)
        regions = family_regions(sketch, chances, len(self._families))
        guides = [self._wishes.guide(sketch, chances, regions)]
        if asks.kept.any():
            # The sketch is of another landscape. A band is left free in which the two can be joined.
            band = (sketch.steps_from(asks.kept, _BAND + 1) <= _BAND).reshape(sketch.grid.shape)
            guides = [
                self._wishes.running_on(band, "the join with what is kept"),
                replace(guides[0], labels=np.where(band, -1, guides[0].labels)),
            ]
        if given:
            guides += self._wishes.fallbacks(sketch, regions)
        sky = np.array([tile is None for tile in self._wishes.ground])
        above = [Demand("the sky", np.arange(grid.shape[2])[None, None] > 0, sky)] * (grid.shape[2] > 1)
        return Plan([*above, *guides])

    def pieces_of(self, variant: int) -> Sequence[Placed]:
        if variant not in self._stacks:
            tile, shown = self._wishes.ground[variant], self.tiles.drawn_cells[variant] == ORIGIN
            self._stacks[variant] = (
                self._stacker.stack(tile, self.tiles.poses[variant].rotation) if tile and shown else []
            )
        return self._stacks[variant]

    def build(self, grid: Grid, cells: Ints, seed: int) -> Placements:
        def footing(variant: int) -> Sequence[Placed]:
            return self._stacker.footing(self.pieces_of(variant))

        sides = range(grid.cell_shape.sides)
        within = np.all([grid.across(grid.inside, side, False) for side in sides], axis=0)
        rim = place_variants(np.where(within, -1, cells), self.space, footing)
        return Placements.joined([super().build(grid, cells, seed), rim])

    def _chosen_families(self, tiles: Sequence[GroundTile]) -> list[str]:
        """One that is not there, perhaps because it has been switched off, is passed over with a note."""
        known = [family for family, _ in Counter(tile.family for tile in tiles if tile.family).most_common()]
        asked = list(
            dict.fromkeys(filter(None, map(str.strip, folded(self.options.families).replace(";", ",").split(","))))
        )
        for family in asked:
            if family not in known:
                self.notes.append(
                    Finding("level", f"No ground is of the family '{family}'.{did_you_mean(family, known)}")
                )
        return [family for family in asked if family in known] or known[:1] or [""]
