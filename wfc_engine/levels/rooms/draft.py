"""A floor plan in the making: what is pinned, and the rooms of each storey."""

from __future__ import annotations

from functools import cache

import numpy as np

from ...base.arrays import Bools, Cell, Floats, Ints
from ...base.chance import chance
from ...tiles.piece_tags.walls import ROOM_USES
from .floor_plan import CORRIDOR, FIRST_ROOM, OUTSIDE, ROOMS, FloorPlan, Stairs
from .masks import beside, cells_of, grown, patches, step, wide
from .partition import HALLWAY, Cut, Partition
from .wishes import Wishes

VAULT = FIRST_ROOM + ROOM_USES.index("vault")
_SMALL, _LARGE = (
    np.array([costs.get(use, 0) for use in ROOM_USES])
    for costs in ({"dining": 2, "shrine": 3, "vault": 2}, {"dining": -1, "ruin": 1, "workshop": 1, "vault": 5})
)
"""How ill each use suits a room of that size."""


class Draft:
    def __init__(self, wishes: Wishes, blocks: bool, seed: int) -> None:
        self.wishes, self.seed, self.plan = wishes, seed, FloorPlan.empty(wishes.shape, blocks)
        self.noise = cache(self._noise)
        self.needed: Bools = wishes.floor.copy()
        """Floor that has to stay: what the user asked for, and both sides of each door and of each flight."""
        self.barred: Bools = ~wishes.room_for_floor | ~wishes.may[CORRIDOR : ROOMS.stop].any(axis=0)
        """Where no floor may be added."""
        self.plan.use[:] = wishes.use
        for ways in wishes.stairs:
            self._pin_stairs(ways)
        for cell, (is_entrance, sides) in wishes.doors.items():
            self._pin_door(cell, is_entrance, sides)

    def _noise(self, purpose: str) -> Floats:
        """`[side, x, y, z]` from 0 to 1."""
        return chance(self.seed, purpose, np.moveaxis(np.indices((4, *self.wishes.shape)), 0, -1))

    def can_be_floor(self, cell: Cell) -> bool:
        return self.plan.holds(cell) and bool(self.needed[cell] or self.plan.floor[cell] or not self.barred[cell])

    def bar(self, cell: Cell) -> None:
        if self.plan.holds(cell) and not self.plan.use[cell]:
            self.barred[cell] = True

    def add_stairs(self, stairs: Stairs) -> None:
        self.plan.add_stairs(stairs)
        for cell in (*stairs.cells, *stairs.wells):
            self.barred[cell], self.needed[cell] = True, False
        for cell in filter(self.plan.holds, (stairs.foot, stairs.head)):
            self.needed[cell] = True
        for cell in filter(self.plan.holds, walls_round(stairs) if self.plan.blocks else ()):
            if self.wishes.may[OUTSIDE][cell] and self.plan.floor[cell]:
                self.plan.use[cell], self.needed[cell] = OUTSIDE, False
            self.bar(cell)

    def add_door(self, cell: Cell, side: int, is_entrance: bool = False) -> None:
        self.plan.door[cell] = side
        for each in filter(self.plan.holds, (cell, step(cell, side, -1), *[step(cell, side)] * (not is_entrance))):
            self.needed[each] = True
        for flank in (1, 3) if self.plan.blocks else ():
            self.bar(step(cell, side + flank))
        for count in range(1, max(self.needed.shape)) if is_entrance else ():
            for aside in (-1, 0, 1) if self.plan.blocks else (0,):
                self.bar(step(step(cell, side, count), side + 1, aside))

    def _pin_stairs(self, ways: list[Stairs]) -> None:
        fitting = [each for each in ways if self.can_be_floor(each.foot) and self.can_be_floor(each.head)]
        if fitting:
            self.add_stairs(fitting[int(len(fitting) * chance(self.seed, "stairs", ways[0].first))])

    def _pin_door(self, cell: Cell, is_entrance: bool, sides: list[int]) -> None:
        def room_behind(side: int) -> float:
            reach = sum(self.can_be_floor(step(cell, side, count)) for count in (-2, -1, 1, 2))
            ahead = sum(self.plan.holds(step(cell, side, count)) for count in range(max(self.needed.shape)))
            luck = float(chance(self.seed, "door", (*cell, side)))
            return (-ahead if is_entrance else reach) + 99 * self.can_be_floor(step(cell, side, -1)) + luck

        self.add_door(cell, max(sides, key=room_behind) if len(sides) > 1 else sides[0], is_entrance)

    def add_rooms(self, partition: Partition) -> None:
        wishes, plan = self.wishes, self.plan
        if plan.use.any() or wishes.kept.any():
            self._carry_on()
        for z in range(plan.use.shape[2]):
            taken, needed, doors = plan.use[..., z] > 0, self.needed[..., z], plan.door[..., z]
            area = ~self.barred[..., z] & ~wishes.void[..., z]
            if wishes.is_whole:
                area &= wishes.floor[..., z]
            elif z:
                below = plan.use[..., z - 1] > 0
                area &= needed | (~grown(~grown(below), beyond=True) if plan.blocks else below)
            area = (area | needed) & ~(grown(taken) if plan.blocks else taken)
            partition.cuts = [
                Cut(1 - side % 2, (y, x)[side % 2] + (side < 2 and not plan.blocks), (x, y)[side % 2])
                for (x, y), side in zip(np.argwhere(doors >= 0).tolist(), doors[doors >= 0].tolist(), strict=True)
            ]
            labels = partition.of(area, needed, z)
            self._cover(labels, needed & ~taken & ~(wide(area) & plan.blocks & wishes.is_whole), area)
            self.name_rooms(np.where(taken, 0, labels), z)
        self.cover_needed()
        plan.settle(wishes.unsettled | (plan.door >= 0))

    def cover_needed(self) -> None:
        """Makes a corridor of each cell that a door or a flight leads into, if it is nothing yet."""
        walls = self.wishes.floor & ~self.ends() & self.wishes.may[OUTSIDE] & self.plan.blocks
        self.plan.use[self.needed & (self.plan.use == OUTSIDE) & ~walls] = CORRIDOR

    def ends(self) -> Bools:
        """The cells that a door or a flight leads into, and the doors themselves."""
        door = self.plan.door
        ends: Bools = door >= 0
        for side in range(4):
            ends |= beside((door >= 0) & (door % 2 == side % 2), side)
        for stairs in self.plan.stairs:
            ends[stairs.foot] = ends[stairs.head] = True
        return ends

    def _carry_on(self) -> None:
        """What is kept runs on into the free cells: a corridor as far as it can, and a sliver of a room by one."""
        plan, kept = self.plan, self.wishes.kept
        plan.settle(
            (plan.door >= 0) & np.any([(plan.door == side) & beside(plan.floor, side + 2) for side in range(4)], axis=0)
        )
        for cell in cells_of(kept & (plan.door >= 0) & (plan.use == OUTSIDE) & (not plan.blocks)):
            flanks = filter(plan.holds, (step(cell, int(plan.door[cell]) + flank) for flank in (1, 3)))
            plan.use[cell] = max((plan.use[each] for each in flanks if plan.floor[each]), default=CORRIDOR)
        for side in range(4):
            leads = (plan.use == CORRIDOR) & (beside(plan.use, side + 2) == CORRIDOR) & kept & (plan.door < 0)
            while (leads := beside(leads, side + 2) & self._is_free()).any():
                plan.use[leads] = CORRIDOR
        slivers = plan.floor & ~wide(plan.use) & ((plan.use >= FIRST_ROOM) | (plan.door >= 0))
        for side in range(4):
            ahead = beside(slivers & kept & (plan.door != side), side + 2) & self._is_free()
            plan.use[ahead] = beside(plan.use, side + 2)[ahead]
        # One anchored cell stands for a room.
        for cell in cells_of(slivers & ~kept & (plan.door < 0) & (not self.wishes.is_whole)):
            alone = np.zeros_like(kept)
            alone[cell] = True
            plan.use[grown(alone) & self._is_free() & ~self.needed] = plan.use[cell]

    def _is_free(self) -> Bools:
        return np.asarray(
            (self.plan.use == OUTSIDE) & (self.plan.door < 0) & ~self.barred & ~self.wishes.void & ~self.wishes.kept
        )

    def _cover(self, labels: Ints, needed: Bools, area: Bools) -> None:
        """Needed cells that no room took become a corridor where they are narrow, or join a room."""
        left = needed & (labels == 0)
        if self.wishes.is_whole:
            labels[left & ~wide(area)] = HALLWAY
        for _ in range(3):
            near = np.max([beside(labels, side) for side in range(4)], axis=0)
            labels[needed & (labels == 0)] = near[needed & (labels == 0)]
        labels[needed & (labels == 0)] = HALLWAY

    def name_rooms(self, labels: Ints, z: int) -> None:
        """Each room gets a use that none next to it has, and the rarest so far is the likeliest."""
        use, rooms = self.plan.use[..., z], patches(np.where(labels > HALLWAY, labels, 0))
        use[labels == HALLWAY] = CORRIDOR
        numbers, counts, reach = np.unique(rooms[rooms >= 0]), np.zeros(len(ROOMS)), 1 + self.plan.blocks
        unwished = ~self.wishes.liked[ROOMS.start : ROOMS.stop, ..., z] & (self.plan.door[..., z] < 0)
        keys = np.stack(np.broadcast_arrays(numbers[:, None], z, np.array(ROOMS)), axis=-1)
        for number, luck in zip(numbers, chance(self.seed, "use", keys), strict=True):
            xs, ys = np.nonzero(rooms == number)
            near = use[max(0, xs.min() - reach) : xs.max() + 1 + reach, max(0, ys.min() - reach) : ys.max() + 1 + reach]
            costs = counts + 2 * luck + (_SMALL if len(xs) < 9 else _LARGE) + 1e4 * unwished[:, xs, ys].sum(axis=1)
            costs[VAULT - FIRST_ROOM] += 2 * counts[VAULT - FIRST_ROOM]
            costs[near[near >= FIRST_ROOM] - FIRST_ROOM] += 1e3
            use[xs, ys] = FIRST_ROOM + costs.argmin()
            counts[costs.argmin()] += 1

    def fill_shafts(self) -> None:
        """A gap with thin walls all round it would look like a hole in the floor. The rooms beside it grow into it."""
        plan = self.plan
        if not (plan.blocks or self.wishes.is_whole):
            gaps, empty = patches(plan.use == OUTSIDE), plan.use == OUTSIDE
            over_nothing = np.pad(empty[..., :-1], ((0, 0), (0, 0), (1, 0)))
            has_to_stay = grown(np.zeros_like(empty), beyond=True) | ~self._is_free() | over_nothing
            plan.settle(empty & ~np.isin(gaps, gaps[has_to_stay]))

    def hide_the_vault(self) -> None:
        """The room that is furthest from the entrance holds the treasure."""
        plan, rooms = self.plan, self.plan.rooms()
        for entrance in cells_of(plan.entrances())[:1]:
            last = next((cell for cell in reversed(plan.walk(entrance)) if plan.use[cell] >= FIRST_ROOM), entrance)
            room = (rooms == rooms[last]) & (plan.use >= FIRST_ROOM)
            if self.wishes.liked[VAULT][room].all() and not (plan.use[grown(room)] == VAULT).any():
                plan.use[room] = VAULT
                plan.settle(plan.door >= 0)


def walls_round(stairs: Stairs) -> list[Cell]:
    """Where blocks must stand, so that no one falls off the stairs or into their well."""
    flanks = [step(cell, stairs.side + flank) for cell in (*stairs.cells, *stairs.wells) for flank in (1, 3)]
    return [*flanks, step(stairs.cells[-1], stairs.side), step(stairs.wells[0], stairs.side, -1)]
