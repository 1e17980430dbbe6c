"""The tiles in which the solver holds a floor plan."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...base.arrays import Bools, Floats, Ints
from ...pieces.piece_set import PieceSet
from ...tiles.piece_tags.walls import ROOM_USES
from ...tiles.tileset import TileSet
from .floor_plan import CORRIDOR, FIRST_ROOM, OUTSIDE, ROOMS, STAIRS, WELL, FloorPlan, Stairs
from .masks import cells_of

DOORWAY, ENTRANCE, ANY_FLOOR = range(ROOMS.stop, ROOMS.stop + 3)
"""With the uses, these are the kinds of tile."""
_ANY = "side|floor"


class PlanTiles:
    """The kit's own floors, walls, doorways and stairs are tiles too, so that the brush and anchors can name them."""

    def __init__(self, pieces: PieceSet, blocks: bool, run: int) -> None:
        self.blocks, self.run = blocks, run
        kinds = {"outside": OUTSIDE, "corridor": CORRIDOR, "door": DOORWAY, "entrance": ENTRANCE, "stairs": STAIRS}
        kinds |= {f"room_{use}": FIRST_ROOM + number for number, use in enumerate(ROOM_USES)}
        roles = {"floor": ANY_FLOOR, "wall": OUTSIDE, "doorway": DOORWAY, "stairs": STAIRS}
        named = {name: kind for role, kind in roles.items() for name in pieces.of_role(role) if name not in kinds}
        tags = {name: self._tags(kind) for name, kind in kinds.items()}
        tags |= {name: {**self._tags(kind), "wfc_weight": 0} for name, kind in named.items()}
        self.tiles = TileSet(tags)
        poses, drawn = self.tiles.poses, np.array(self.tiles.drawn_cells)
        self.piece = [pose.tile if pose.tile in named else "" for pose in poses]
        """For each variant, the piece that it asks for, if any."""
        self.kind = np.where(drawn[:, 2], WELL, [(named | kinds)[pose.tile] for pose in poses])
        self.side = np.array([pose.rotation.degrees // 90 for pose in poses])
        self.is_first = (self.kind == STAIRS) & (drawn[:, 1] == 0)
        self._meaning = self._meanings(self.kind, self.side, drawn[:, 1])

    def _tags(self, kind: int) -> Mapping[str, Any]:
        flank = "outside" if self.blocks else _ANY
        if kind in (DOORWAY, ENTRANCE):
            return {"wfc_sides": f"{'floor' if kind == DOORWAY else 'outside'} {flank} floor {flank}"}
        if kind == STAIRS:
            flanks = " side" * self.run
            return {
                "wfc_span": f"1 {self.run} 2",
                "wfc_sides": f"side{flanks} floor{flanks} / floor{flanks} side{flanks}",
            }
        return {"wfc_sides": "side|outside" if kind == OUTSIDE else _ANY, "wfc_symmetry": "X"}

    def _meanings(self, kind: Ints, side: Ints, along: Ints) -> Ints:
        return np.asarray((kind.astype(np.intp) * 4 + side) * self.run + along)

    def read(self, cells: Ints) -> FloorPlan:
        """A cell that holds -1 is outside."""
        kind, side = np.append(self.kind, OUTSIDE)[cells], self.side[cells]
        doors = np.isin(kind, (DOORWAY, ENTRANCE))
        plan = FloorPlan(np.where(kind >= CORRIDOR, kind, OUTSIDE), np.where(doors, side, -1), self.blocks)
        for cell in cells_of(np.append(self.is_first, False)[cells]):
            if all(map(plan.holds, (stairs := Stairs(cell, int(side[cell]), self.run)).wells)):
                plan.add_stairs(stairs)
        plan.settle(kind >= DOORWAY)
        return plan

    def write(self, plan: FloorPlan) -> tuple[Ints, Bools]:
        """The labels and the likes of a guide that wishes for the plan."""
        kind = np.select([plan.entrances(), plan.door >= 0], [ENTRANCE, DOORWAY], plan.use)
        side, along = plan.door.clip(0, None), np.zeros_like(kind)
        for stairs in plan.stairs:
            for number, cell in (*enumerate(stairs.cells), *enumerate(stairs.wells)):
                side[cell], along[cell] = stairs.side, number
        meanings, labels = np.unique(self._meanings(kind, side, along), return_inverse=True)
        is_floor = np.isin(meanings // (4 * self.run), (CORRIDOR, *ROOMS))
        likes = (meanings[:, None] == self._meaning) | (is_floor[:, None] & (self.kind == ANY_FLOOR))
        return labels.reshape(kind.shape), likes

    def colours(self) -> Floats:
        """`[variant, 3]`, in which a plan is painted: white floor on black, with red doors. NaN for the other tiles."""
        paints = {OUTSIDE: (0, 0, 0), DOORWAY: (1, 0, 0)} | dict.fromkeys((CORRIDOR, *ROOMS), (1, 1, 1))
        own = np.where(np.array(self.piece) == "", self.kind, -1)
        return np.array([paints.get(kind, [np.nan] * 3) for kind in own.tolist()], dtype=np.float64)
