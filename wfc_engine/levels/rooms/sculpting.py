"""Changes a finished plan where the user has sculpted, and nowhere else."""

from __future__ import annotations

import numpy as np

from .draft import Draft
from .floor_plan import OUTSIDE, FloorPlan
from .masks import cells_of, grown, patches, step
from .partition import HALLWAY


def amend(draft: Draft, before: FloorPlan) -> None:
    """A cell that was added brings the free cells round it, so that one click makes a room."""
    plan, wishes = draft.plan, draft.wishes
    added = wishes.floor & (before.use == OUTSIDE)
    plan.use[:], plan.door[:], plan.stairs = np.where(wishes.void, OUTSIDE, before.use * before.floor), -1, []

    def stays(*cells: tuple[int, int, int]) -> bool:
        return not any(plan.holds(cell) and (wishes.void[cell] or added[cell]) for cell in cells)

    for stairs in before.stairs:
        if stays(*stairs.cells, *stairs.wells, stairs.foot, stairs.head):
            draft.add_stairs(stairs)
    entrances = before.entrances()
    for cell in cells_of(before.door >= 0):
        side = int(before.door[cell])
        flanks = [step(cell, side + flank) for flank in (1, 3) if plan.blocks]
        is_flanked = not any(plan.holds(each) and added[each] for each in flanks)
        front = step(cell, side)
        is_open = not (plan.holds(front) and grown(added)[front]) if entrances[cell] else stays(front)
        if stays(cell, step(cell, side, -1)) and is_flanked and is_open:
            draft.add_door(cell, side, entrances[cell])
    taken = plan.use > 0
    free = ~(grown(taken) if plan.blocks else taken) & ~draft.barred & ~wishes.void
    rooms = patches((grown(added) & free) | added)
    for z in range(plan.use.shape[2]):
        draft.name_rooms(np.where(rooms[..., z] >= 0, HALLWAY + 1, 0), z)
