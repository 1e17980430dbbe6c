"""Proposes a floor plan."""

from __future__ import annotations

import numpy as np

from . import ways
from .draft import Draft
from .floor_plan import CORRIDOR, FloorPlan
from .masks import cells_of, grown, step
from .options import RoomsOptions
from .partition import Partition
from .plan_tiles import PlanTiles
from .sculpting import amend
from .wishes import Wishes

_DRAFTS = 4, 12
"""How many are drawn to get near the share of corridors, and how many at most to get one with no fault."""
_NEAR_ENOUGH = 0.03


def propose(tiles: PlanTiles, wishes: Wishes, options: RoomsOptions, seed: int, spine: int) -> FloorPlan:
    """The best of a few drafts. Each has shorter wings than the last if that had too few corridors, or else longer."""
    wing = 1.6 / options.corridors if options.corridors else np.inf
    ragged = 0 if wishes.is_whole else (0.2 + options.corridors) / (1 + tiles.blocks)
    drafts: list[tuple[int, float, Draft]] = []
    for number in range(1, _DRAFTS[1] + 1):
        draft = Draft(wishes, tiles.blocks, seed * _DRAFTS[1] + number)
        draft.add_rooms(Partition(draft.seed, options.room_size, wing, int(tiles.blocks), ragged, spine))
        _make_walkable(draft, tiles.run, options.loops)
        draft.fill_shafts()
        plan = draft.plan
        share = (plan.use == CORRIDOR).sum() / max(1, plan.floor.sum())
        drafts.append(
            (_faults(draft), 0 if wishes.is_whole else abs(share - options.corridors) + _bareness(draft), draft)
        )
        faults, miss, best = min(drafts, key=lambda each: each[:2])
        if not faults and (miss < _NEAR_ENOUGH or number >= _DRAFTS[0]):
            break
        wing *= np.clip((share + 0.05) / (options.corridors + 0.05), 0.6, 1.5)
    best.hide_the_vault()
    return best.plan


def sculpted(tiles: PlanTiles, before: FloorPlan, wishes: Wishes, seed: int) -> FloorPlan:
    draft = Draft(wishes, tiles.blocks, seed)
    amend(draft, before)
    _make_walkable(draft, tiles.run, loops=0)
    return draft.plan


def _make_walkable(draft: Draft, run: int, loops: float) -> None:
    ways.add_stairs(draft, run)
    ways.connect(draft)
    ways.add_entrance(draft)
    if loops:
        ways.add_doors(draft, loops)
    ways.tidy_up(draft)
    ways.frame_openings(draft)


def _bareness(draft: Draft) -> float:
    """Above 0 where much of the ground that could be built on is left empty."""
    built = grown(draft.plan.floor) if draft.plan.blocks else draft.plan.floor
    ground = (~draft.wishes.void & draft.wishes.room_for_floor)[..., 0]
    return max(0.0, 0.75 - (built[..., 0] & ground).sum() / max(1, ground.sum())) / 2


def _faults(draft: Draft) -> int:
    """Regions that are cut off, a missing entrance or storey, and pinned doors that lead from a room into itself."""
    plan, regions, rooms = draft.plan, draft.plan.regions(), draft.plan.rooms()
    pinned = [
        (cell, int(plan.door[cell])) for cell in cells_of((plan.door >= 0) & ~plan.entrances() & draft.wishes.floor)
    ]
    idle = sum(
        rooms[step(cell, side, -1)] == rooms[step(cell, side)]
        for cell, side in pinned
        if plan.holds(step(cell, side, -1))
    )
    bare = 0 if draft.wishes.is_whole else int((~plan.floor.any(axis=(0, 1))).sum())
    return 4 * abs(len(np.unique(regions[regions >= 0])) - 1) + 2 * (not plan.entrances().any()) + int(idle) + bare
