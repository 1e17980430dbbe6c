"""Floors a house, and links its storeys with stairs."""

from __future__ import annotations

from .house import House
from .kit import HouseKit
from .site import Column, Site, beside


def build_floors(site: Site, kit: HouseKit, house: House) -> None:
    if not kit.floors:
        return
    floor, well = site.pick(kit.floors, "floor", *house.key), None
    for storey in range(max(house.heights.values())):
        columns = {column for column, height in house.heights.items() if height > storey}
        for column in columns - {well}:
            # It ends inside the wall, or its edge would show in the front.
            north, east, south, west = (
                0.75 * kit.thickness * (beside(column, side) not in columns) for side in range(4)
            )
            scale = ((1 - east - west) / floor.size[0], (1 - north - south) / floor.size[1], 1)
            site.put(floor, (*column, storey), 0, ((west - east) / 2, (south - north) / 2, 0), scale)
        well = _put_stairs(site, kit, house, storey, well)


def _put_stairs(site: Site, kit: HouseKit, house: House, storey: int, well: Column | None) -> Column | None:
    """Where there is floor at the top of them, and at the foot too if the house is large enough."""
    upstairs = {column for column, height in house.heights.items() if height > storey + 1}
    places = [
        (column, side) for column in sorted(upstairs - {well}) for side in range(4) if beside(column, side) in upstairs
    ]
    if not (places and kit.stairs):
        return None
    column, side = max(
        places,
        key=lambda place: (
            house.heights.get(beside(place[0], place[1], -1), 0) > storey and beside(place[0], place[1], -1) != well
        ),
    )
    stairs = site.pick(kit.stairs, "stairs", *house.key)
    site.put(stairs, (*column, storey), side, (0, kit.thickness / 2, 0), (1, (1 - kit.thickness) / stairs.size[1], 1))
    return column
