"""Fills the cells round the floor with blocks, each turned to show a finished side to the rooms and to the open air."""

from __future__ import annotations

from functools import cache

import numpy as np

from ...base.arrays import Cell
from ..walls.junction import finished_sides
from ..walls.seats import STEPS
from ..walls.wall import Wall
from .doors import choose_doorway, hang_door, has_sill
from .kit import HAIR
from .masks import cells_of, grown, step
from .stock import Stock
from .storeys import Face, Storeys


def build_blocks(storeys: Storeys) -> None:
    kit, plan, draws = storeys.kit, storeys.plan, storeys.draws("block", 1)
    margin = ((1, 1), (1, 1), (0, 0))
    inside = np.pad(plan.use > 0, margin)
    solid = grown(np.pad((plan.use > 0) & ~plan.entrances(), margin)) & ~inside
    # A notch one cell wide looks like a missing block.
    built, before_entrance = solid | inside, grown(grown(np.pad(plan.entrances(), margin)))
    solid |= ~grown(~grown(built), beyond=True) & ~built & ~before_entrance
    in_the_open = ~(solid | inside)
    above = np.roll(solid | inside, -1, axis=2) & (np.arange(plan.use.shape[2]) + 1 < plan.use.shape[2])
    finished = {wall: finished_sides(wall) for wall in kit.walls}

    @cache
    def blocks_for(seen: tuple[bool, ...], family: str) -> Stock[tuple[Wall, int]]:
        """Those that leave the fewest sides bare that are seen, and then finish the fewest that are not."""
        posed = Stock(((wall, turn), tags) for wall, tags in kit.walls.items for turn in range(4))
        costs = {
            (wall, turn): sum(
                10 if is_seen > finished[wall][(side - turn) % 4] else is_seen < finished[wall][(side - turn) % 4]
                for side, is_seen in enumerate(seen)
            )
            for wall, turn in posed
        }
        return posed.where(lambda each, _: costs[each] == min(costs.values())).of_family(family)

    def is_covered(cell: Cell) -> bool:
        return bool(storeys.options.ceilings or above[cell[0] + 1, cell[1] + 1, cell[2]])

    def scale(wall: Wall, cell: Cell) -> tuple[float, float, float]:
        """Under another storey, or a ceiling, a block reaches just to it."""
        across = 1 if 0.98 < wall.length / kit.cell < 1.2 else kit.cell / wall.length
        return across, across, kit.height * (1 - HAIR) / wall.height if is_covered(cell) else across

    for x, y, z in cells_of(solid):
        cell = x - 1, y - 1, z
        near = [step(cell, side) for side in range(4)]
        rooms = [storeys.room_at[each] if each in storeys.room_at and plan.door[each] < 0 else None for each in near]
        seen = tuple(
            room is not None or not plan.holds(each) or bool(in_the_open[each[0] + 1, each[1] + 1, z])
            for room, each in zip(rooms, near, strict=True)
        )
        family = next((room.family for room in rooms if room), "")
        wall, turn = blocks_for(seen, family).pick(draws[cell[0]][cell[1]][z][0])
        storeys.site.add(wall.piece, "wall", cell, (0, 0, 0), turn, scale(wall, cell))
        for side, room in enumerate(rooms):
            if room:
                middle = (cell[0] + STEPS[side][0] / 2) * kit.cell, (cell[1] + STEPS[side][1] / 2) * kit.cell
                shown = wall if (side - turn) % 2 == 0 else kit.plain
                room.faces.append(
                    Face(*middle, (side + 2) % 4, kit.cell, shown, (side - turn) % 4 == 0, -shown.thickness / 2)
                )
    for cell in cells_of(plan.door >= 0):
        side, doorway = int(plan.door[cell]), choose_doorway(storeys, cell, storeys.room_at[cell])
        if doorway is None or not has_sill(doorway):
            storeys.thresholds[cell].add(side)
        if doorway:
            # Its face must not lie in one plane with the edge of the floor under it.
            wide, deep, tall = scale(doorway, cell)
            storeys.site.add(
                doorway.piece, "doorway", cell, (0, 0, 0), side + 2, (wide * (1 - HAIR), deep * (1 - 2 * HAIR), tall)
            )
            hang_door(storeys, doorway, cell, (side + 2) % 4)
