"""Makes a draft walkable: stairs, doors, corridors to what is still cut off, and the entrance."""

from __future__ import annotations

from heapq import heappop, heappush

import numpy as np

from ...base.arrays import Bools, Cell, Floats, Ints
from ...constraints.paths.components import UnionFind
from .draft import Draft, walls_round
from .floor_plan import CORRIDOR, FIRST_ROOM, OUTSIDE, STAIRS, WALL, WELL, Stairs
from .masks import beside, cells_of, grown, step
from .plan_tiles import DOORWAY, ENTRANCE

_CELLS_FOR_A_FLIGHT = 300
_NEVER = 1e6


def add_stairs(draft: Draft, run: int) -> None:
    """Between each two storeys, where they spoil the least, and far from one another."""
    plan = draft.plan
    xs, ys = np.indices(plan.use.shape[:2])
    for z in range(plan.use.shape[2] - 1):
        area = min(plan.floor[..., z].sum(), plan.floor[..., z + 1].sum())
        firsts = [each.first for each in plan.stairs if each.first[2] == z]
        distance = np.min([np.hypot(xs - x, ys - y) for x, y, _ in firsts] or [xs + np.inf], axis=0)
        for _ in range(len(firsts), -(-area // _CELLS_FOR_A_FLIGHT)):
            costs = np.array([_cost_of_stairs(draft, Stairs((0, 0, 0), side, run), z) for side in range(4)])
            costs += draft.noise("stairs")[..., z] + 60 / (1 + distance)
            if costs.min() >= _NEVER:
                break
            side, x, y = map(int, np.unravel_index(costs.argmin(), costs.shape))
            draft.add_stairs(Stairs((x, y, z), side, run))
            draft.cover_needed()
            distance = np.minimum(distance, np.hypot(xs - x, ys - y))


def _cost_of_stairs(draft: Draft, model: Stairs, z: int) -> Floats:
    """`[x, y]`, for stairs like `model` that start there."""
    plan, wishes = draft.plan, draft.wishes
    pinned = draft.ends() | np.isin(plan.use, (STAIRS, WELL))
    walled = np.sum([beside(plan.use, side) != plan.use for side in range(4)], axis=0)
    spoils = np.select([plan.use == CORRIDOR, plan.floor, wishes.void], [5, 3 - walled, 3], 0.5) + _NEVER * pinned
    taking = spoils + _NEVER * (~wishes.may[STAIRS] | ~wishes.room_for_floor | (draft.barred & ~plan.floor))
    landing = np.select([plan.door >= 0, plan.floor, draft.barred], [_NEVER, 0, _NEVER], 6)
    parts = [(cell, taking) for cell in (*model.cells, *model.wells)] + [(model.foot, landing), (model.head, landing)]
    if plan.blocks:
        parts += [(cell, spoils * (plan.use > 0) + _NEVER * ~wishes.may[OUTSIDE]) for cell in walls_round(model)]
    total: Floats = np.sum(
        [beside(beside(costs[..., z + up], 1, x, _NEVER), 0, y, _NEVER) for (x, y, up), costs in parts], axis=0
    )
    return total


def connect(draft: Draft) -> None:
    """By the fewest doors, and by new corridors where no door will do."""
    while True:
        add_doors(draft)
        regions = draft.plan.regions()
        numbers, sizes = np.unique(regions[regions >= 0], return_counts=True)
        smallest_first = numbers[sizes.argsort(kind="stable")]
        if len(numbers) < 2 or not (
            any(_dig(draft, regions, each) for each in smallest_first) or _break_through(draft, regions)
        ):
            return


def _break_through(draft: Draft, regions: Ints) -> bool:
    """The last resort: a cell is taken from one room, to be a door from the second to the third."""
    plan = draft.plan
    plain = np.where(plan.floor & (plan.door < 0), regions, -1)
    for side in () if plan.blocks else range(4):
        back, front = beside(plain, side + 2, 1, -1), beside(plain, side, 1, -1)
        for cell in cells_of(
            (np.minimum(back, front) >= 0) & (plain >= 0) & (back != front) & draft.wishes.may[DOORWAY] & ~draft.ends()
        ):
            plan.use[cell] = plan.use[step(cell, side, -1)]
            draft.add_door(cell, side)
            return True
    return False


def add_doors(draft: Draft, loops: float = 0) -> None:
    """Kruskal's algorithm over the rooms. Then `loops` more for each room, between those that have no door yet."""
    plan, rooms, regions = draft.plan, draft.plan.rooms(), draft.plan.regions()
    joined, spare = (
        UnionFind(),
        round(loops * len(np.unique(rooms[(plan.use >= FIRST_ROOM) & (plan.door < 0) & ~draft.wishes.kept]))),
    )
    linked = {
        frozenset((rooms[step(cell, side, -plan.blocks)], rooms[step(cell, side)]))
        for cell in cells_of((plan.door >= 0) & ~plan.entrances())
        for side in [int(plan.door[cell])]
        if plan.holds(step(cell, side, -1))
    }
    places = _places_for_doors(draft, rooms)
    luck = draft.noise("order")[0]
    order = {
        pair: luck[places[pair][0][0]] - 0.4 * sum(plan.use.flat[room] == CORRIDOR for room in pair) for pair in places
    }
    for pair in sorted(places, key=order.__getitem__):
        first, second = (joined.find(regions.flat[room]) for room in pair)
        if first == second and (spare <= 0 or pair in linked):
            continue
        if place := next((place for place in places[pair] if _is_clear(draft, *place)), None):
            _open(draft, *place)
            spare -= not joined.join(first, second)


def _places_for_doors(draft: Draft, rooms: Ints) -> dict[frozenset[int], list[tuple[Cell, int]]]:
    """For each two rooms that touch, the best first: those are away from corners, and from the ends of the wall."""
    plan, found = draft.plan, list[tuple[float, Cell, int, int, int]]()
    plain = np.where(plan.floor & (plan.door < 0) & ~draft.wishes.unsettled, rooms, -1)
    for side in range(4):
        back, front = beside(plain, side + 2, 1, -1), beside(plain, side, 1, -1)
        fits = _suits_door(draft, plain, side) & (front >= 0) & (front != back) & draft.wishes.may[DOORWAY]
        along = sum(beside(each, side + flank, 1, -1) == each for each in (back, front) for flank in (1, 3))
        costs = (1.5 * draft.noise("door")[side] - along)[fits].tolist()
        found += zip(costs, cells_of(fits), [side] * len(costs), back[fits].tolist(), front[fits].tolist(), strict=True)
    places: dict[frozenset[int], list[tuple[Cell, int]]] = {}
    for _, cell, side, *pair in sorted(found):
        places.setdefault(frozenset(pair), []).append((cell, side))
    return places


def _suits_door(draft: Draft, rooms: Ints, side: int) -> Bools:
    back, use = beside(rooms, side + 2, 1, -1), draft.plan.use
    suits: Bools = back == rooms
    if draft.plan.blocks:
        suits = (use + beside(use, side + 1) + beside(use, side + 3) == OUTSIDE) & ~(
            draft.barred & draft.wishes.room_for_floor
        )
    suits &= back >= 0
    return suits


def _is_clear(draft: Draft, cell: Cell, side: int) -> bool:
    """Of the doors that have been added since the places were found."""
    plan = draft.plan
    near = [(step(cell, each), each) for each in range(4) if plan.holds(step(cell, each))]
    if plan.blocks:
        return not plan.use[cell] and not any(plan.use[other] for other, each in near if (each - side) % 2)
    in_line = (
        plan.door[other] >= 0 and 0 in ((each - side) % 2, (each - plan.door[other]) % 2) for other, each in near
    )
    return plan.door[cell] < 0 and not any(in_line)


def _open(draft: Draft, cell: Cell, side: int, is_entrance: bool = False) -> None:
    use = draft.plan.use
    use[cell] = use[step(cell, side, -1)]
    if is_entrance or not use[cell] == use[step(cell, side)] == CORRIDOR:
        draft.add_door(cell, side, is_entrance)


def _dig(draft: Draft, regions: Ints, number: int) -> bool:
    """The cheapest corridor from one region to any other, by Dijkstra's algorithm."""
    plan = draft.plan
    plain = plan.floor & (plan.door < 0)
    hanging = np.roll(plan.use == OUTSIDE, 1, axis=2) & (np.arange(plan.use.shape[2]) > 0)
    costs = 1 + 3 * draft.wishes.void + 6 * hanging + (8 * grown(plan.floor) if plan.blocks else 0)
    free = (plan.use == OUTSIDE) & ~draft.barred & draft.wishes.may[CORRIDOR]
    touching = [beside(plain & (regions != number), side) for side in range(4)]
    waiting: list[tuple[float, Cell, int, Cell]] = [
        (float(costs[cell]), cell, side, cell)
        for side in range(4)
        for cell in cells_of(free & beside(plain & (regions == number), side + 2))
    ]
    waiting.sort()
    before: dict[Cell, Cell] = {}
    while waiting:
        cost, cell, heading, last = heappop(waiting)
        if cell in before:
            continue
        before[cell] = last
        if any(each[cell] for each in touching):
            while not plan.use[cell]:
                plan.use[cell], cell = CORRIDOR, before[cell]
            return True
        for side in range(4):
            if plan.holds(other := step(cell, side)) and free[other] and other not in before:
                heappush(waiting, (cost + costs[other] + 0.7 * (side != heading), other, side, cell))
    return False


def add_entrance(draft: Draft) -> None:
    """On the lowest storey, with nothing in front of it. The end of a corridor is best, and towards -Y."""
    plan = draft.plan
    if plan.entrances().any() or not plan.floor.any():
        return
    plain, found = (
        np.where(plan.floor & (plan.door < 0) & ~draft.wishes.unsettled, plan.rooms(), -1),
        list[tuple[float, Cell, int]](),
    )
    lowest = np.arange(plain.shape[2]) == plan.floor.any(axis=(0, 1)).argmax()
    for side in range(4):
        built = plan.use > 0
        built |= (beside(built, side + 1) | beside(built, side + 3)) & plan.blocks
        blocked = np.any([beside(built, side, count) for count in range(1, max(plain.shape))] or [built], axis=0)
        fits = _suits_door(draft, plain, side) & ~blocked & lowest & draft.wishes.may[ENTRANCE]
        behind = beside(plain, side + 2, 1, -1)
        along = sum(beside(behind, side + flank, 1, -1) == behind for flank in (1, 3))
        likes = np.where(beside(plan.use, side + 2) == CORRIDOR, 3 - along, along) + 2 * (side == 2)
        found += zip((draft.noise("door")[side] - likes)[fits], cells_of(fits), [side] * fits.sum(), strict=True)
    if place := next(((cell, side) for _, cell, side in sorted(found) if _is_clear(draft, cell, side)), None):
        _open(draft, *place, is_entrance=True)


def tidy_up(draft: Draft) -> None:
    """Takes away the corridors that lead nowhere, and any room that cannot be reached."""
    plan = draft.plan
    regions, loose = plan.regions(), ~draft.needed & draft.wishes.may[OUTSIDE]
    if (regions >= 0).any():
        lost = (regions != np.bincount(regions[regions >= 0]).argmax()) & ~np.isin(regions, regions[draft.wishes.floor])
        plan.use[lost], plan.door[lost] = OUTSIDE, -1
        plan.stairs = [each for each in plan.stairs if not lost[each.first]]
    while (ends := (plan.use == CORRIDOR) & loose & ((plan.ways() != WALL).sum(axis=0) < 2)).any():
        plan.use[ends] = OUTSIDE


def frame_openings(draft: Draft) -> None:
    """Where walls are blocks, a corridor that runs straight into a room gets a door."""
    plan = draft.plan
    for side in range(4) if plan.blocks else ():
        flanks = beside(plan.use, side + 1) + beside(plan.use, side + 3)
        ends = (plan.use == CORRIDOR) & (beside(plan.use, side + 2) >= FIRST_ROOM) & beside(plan.floor, side)
        doors = plan.door >= 0
        for cell in cells_of(ends & (flanks == OUTSIDE) & ~grown(doors) & draft.wishes.may[DOORWAY]):
            if all(stairs.foot != cell != stairs.head for stairs in plan.stairs):
                plan.use[cell] = plan.use[step(cell, side, -1)]
                draft.add_door(cell, side)
