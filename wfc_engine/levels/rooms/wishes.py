"""What the user asks of a floor plan: anchors, borders, guides, a blockout and the cells that are kept."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...base.arrays import Bools, Cell, Ints
from ...grid.grid import Grid
from ...guides.mass import Mass
from ...problem.requirements import Demand, Guide, Kept, Requirement, Zone
from .floor_plan import CORRIDOR, OUTSIDE, ROOMS, STAIRS, WELL, Stairs
from .masks import cells_of, grown, wide
from .plan_tiles import ANY_FLOOR, DOORWAY, ENTRANCE, PlanTiles


class Wishes:
    """Each array is `[x, y, z]`. What `may` be is settled by demands. The rest can give way to reach a room."""

    def __init__(self, tiles: PlanTiles, grid: Grid, given: Sequence[Requirement], mass: Mass | None) -> None:
        self.shape = grid.shape
        allowed = _allowed(grid, len(tiles.kind), given)
        allowed[~grid.inside] = tiles.kind == OUTSIDE
        liked = self.allowed = allowed
        for guide in (each for each in given if isinstance(each, Guide)):
            labels = np.broadcast_to(guide.labels, grid.shape).astype(np.intp)
            both = liked & (guide.meets[labels] | (labels < 0)[..., None])
            liked = np.where(both.any(axis=3, keepdims=True), both, liked)
        self.may, wished = (_by_kind(flags, tiles.kind) for flags in (allowed, liked))
        """`[kind, x, y, z]`"""
        self.liked = wished
        self.room_for_floor: Bools = ~grown(~grid.inside, beyond=True) if tiles.blocks else grid.inside
        """Blocks need a cell of their own all round the floor."""
        floors = wished[CORRIDOR : ROOMS.stop]
        self.floor: Bools = ~wished[OUTSIDE] & wished[CORRIDOR:].any(axis=0)
        self.void: Bools = ~wished[CORRIDOR:].any(axis=0)
        self.use: Ints = np.where(self.floor & (floors.sum(axis=0) == 1), CORRIDOR + floors.argmax(axis=0), OUTSIDE)
        """Where one use alone is wished for."""
        self.unsettled: Bools = self.floor & ~floors.any(axis=0) & wished[ANY_FLOOR]
        self.kept: Bools = np.zeros(grid.shape, np.bool_)
        for each in given:
            self.kept |= each.cells >= 0 if isinstance(each, Kept) else False
        # A picture, or a guide for rooms at large, is the whole plan. One for a corridor or a vault is a part of it.
        sketched = self.floor & self.may[OUTSIDE] & ((floors.sum(axis=0) > 1) | self.unsettled)
        self.is_whole = bool(wide(sketched).any()) or (mass is not None and mass.stated is None)
        if mass is not None:
            unspoken = mass.known & ~self.floor & ~self.void
            self.floor |= unspoken & mass.filled & self.room_for_floor
            self.void |= unspoken & ~mass.filled
        self.doors: dict[Cell, tuple[bool, list[int]]] = {}
        """For each, whether it is an entrance, and the sides that it may have."""
        for cell in cells_of(self.floor & ~floors.any(axis=0) & ~self.unsettled):
            kind = DOORWAY if wished[DOORWAY][cell] else ENTRANCE
            self.doors[cell] = kind == ENTRANCE, np.unique(tiles.side[liked[cell] & (tiles.kind == kind)]).tolist()
        self.stairs = [
            [Stairs(cell, side, tiles.run) for side in np.unique(tiles.side[liked[cell] & tiles.is_first]).tolist()]
            for cell in cells_of(wished[STAIRS] & ~wished[OUTSIDE] & self.void & (liked & tiles.is_first).any(axis=3))
        ]
        """For each flight, the ways that it may climb."""
        self.void &= ~(wished[STAIRS] | wished[WELL]) | wished[OUTSIDE]


def _allowed(grid: Grid, variants: int, given: Sequence[Requirement]) -> Bools:
    """`[x, y, z, variant]`"""
    allowed = np.ones((*grid.shape, variants), np.bool_)
    for each in given:
        if isinstance(each, Kept):
            allowed[each.cells >= 0] &= each.cells[each.cells >= 0][:, None] == np.arange(variants)
        elif isinstance(each, Demand | Zone):
            where = each.where if isinstance(each.where, tuple) else np.broadcast_to(each.where, grid.shape)
            if not isinstance(where, tuple) or where in grid:
                allowed[where] &= each.allowed if isinstance(each, Demand) else each.factors > 0
    return allowed


def _by_kind(flags: Bools, kinds: Ints) -> Bools:
    return np.array([flags[..., kinds == kind].any(axis=3) for kind in range(ANY_FLOOR + 1)])
