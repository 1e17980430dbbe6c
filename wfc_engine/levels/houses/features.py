"""What makes one house unlike the next: sails, a water wheel, or stairs up the outside."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ...base.arrays import Cell, Ints
from .house import House
from .kit import HouseKit
from .site import Column, Site, beside
from .village import GRASS, HOUSE, MILL_STOREYS, ROOM_FOR_SAILS, use_at

_WHEELS, _OUTSIDE_STAIRS = 0.3, 0.6
"""The shares of the houses that have room for them."""
_RACE = "#58a6d8"


class Features(NamedTuple):
    blank: frozenset[tuple[Cell, int]] = frozenset()
    """The bays that are hidden, and so have no window."""
    door: tuple[Cell, int] | None = None
    """On an upper storey."""
    is_windmill: bool = False


def build_features(site: Site, kit: HouseKit, house: House, uses: Ints) -> Features:
    if "sails" in kit.fixtures and (sails := _hang_sails(site, kit, house, uses)):
        return sails
    bays = [
        (column, side)
        for column, side in _double_bays(house, storey=1)
        if all(use_at(uses, beside(each, side)) == GRASS for each in (column, beside(column, side + 1)))
        and use_at(uses, beside(column, side, 2)) != HOUSE
    ]
    if not bays:
        return Features()
    draw, (column, side) = site.draw("feature", *house.key), min(bays, key=_facing_the_front)
    if draw < _WHEELS and "wheel" in kit.fixtures:
        return _hang_wheel(site, kit, column, side)
    if draw > 1 - _OUTSIDE_STAIRS and kit.stairs and kit.floors:
        return _build_stairs(site, kit, column, side)
    return Features()


def _double_bays(house: House, storey: int) -> Iterator[tuple[Column, int]]:
    """The left of two bays side by side, as seen from inside."""
    outer = list(house.outer_sides(storey))
    return ((column, side) for column, side in outer if (beside(column, side + 1), side) in outer)


def _facing_the_front(bay: tuple[Column, int]) -> int:
    """Blender's front view looks from -Y, and its first from there and from +X."""
    return (2, 1, 3, 0).index(bay[1])


def _both(column: Column, side: int, storey: int) -> frozenset[tuple[Cell, int]]:
    return frozenset(((*each, storey), side) for each in (column, beside(column, side + 1)))


def _hang_sails(site: Site, kit: HouseKit, house: House, uses: Ints) -> Features | None:
    """On a square tower that stands well apart, and away from its lower parts."""
    top = max(house.heights.values())
    tower, bays = [column for column, height in house.heights.items() if height == top], _double_bays(house, top - 1)
    reach = range(-ROOM_FOR_SAILS, ROOM_FOR_SAILS + 1)
    near = {(x + i, y + j) for x, y in tower for i in reach for j in reach} - house.heights.keys()
    if top < MILL_STOREYS or len(tower) != 4 or any(use_at(uses, each) == HOUSE for each in near):
        return None
    for column, side in sorted(bays, key=_facing_the_front):
        if not any(beside(beside(column, side), side + 1, n) in house.heights for n in range(-1, 3)):
            sails = site.pick(kit.fixtures["sails"], "sails", *house.key)
            site.hang(sails, (*column, top - 1), side, 0.75 - sails.size[2] / 2, along=0.5)
            return Features(_both(column, side, top - 1) | _both(column, side, top - 2), is_windmill=True)
    return None


def _hang_wheel(site: Site, kit: HouseKit, column: Column, side: int) -> Features:
    wheel = site.pick(kit.fixtures["wheel"], "wheel", *column)
    site.hang(wheel, (*column, 0), side, -0.08 * wheel.size[2], along=0.5)
    site.put(site.slab(_RACE, "prop", 0.01), (*column, 0), side, (0.5, 0.95, 0), (2, 0.9, 1))
    return Features(_both(column, side, 0) | _both(column, side, 1))


def _build_stairs(site: Site, kit: HouseKit, column: Column, side: int) -> Features:
    """Along the first bay, to a landing on posts before a door in the second."""
    stairs, floor = site.pick(kit.stairs, "outside stairs", *column), kit.floors[0]
    width, second = stairs.size[0], beside(column, side + 1)
    foot, landing, middle = (*beside(column, side), 0), (*beside(second, side), 0), (width - 1) / 2
    site.put(stairs, foot, side + 1, (-middle, 0, 0), (1, 1 / stairs.size[1], 1))
    site.put(floor, landing, side, (0, middle, 1 - floor.size[2]), (1 / floor.size[0], width / floor.size[1], 1))
    for post in kit.walls[-1].pillar[-1:]:
        for along in (-0.5 + post.size[0], 0.5 - post.size[0]):
            tall = (1 - floor.size[2]) / post.size[2]
            site.put(post, landing, side, (along, width - 0.5 - post.size[0], 0), (1, 1, tall))
    if fences := kit.fixtures.get("fence"):
        rail = min(fences, key=lambda fence: fence.size[1])
        site.put(rail, landing, side, (0, width - 1, 1))
        site.put(rail, landing, side + 1, (-middle, -0.004, 1), (width - rail.size[1], 1, 0.99))
    return Features(frozenset([((*column, 0), side)]), ((*second, 1), side))
