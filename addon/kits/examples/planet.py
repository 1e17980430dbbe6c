"""A small planet: the island's terrain, on squares that are bent round a ball."""

from __future__ import annotations

from functools import partial

from .kit import Example, prop
from .landmarks import lighthouse, peaks, ship, windmill
from .scenery import AUTUMN, STRAW, boulder, cottage, oak, pine
from .shapes import placed
from .terraces import terrain_tile

_tile = partial(terrain_tile, 4)


def example() -> Example:
    tiles = [
        _tile("Sea", 3, 0, 4, symmetric=True),
        _tile("Shipping Lane", 0.1, 0, 4, alone=True),
        _tile("Point", 0.3, 1, 1, symmetric=True),
        _tile("Beach", 0.6, 1, 2, symmetric=True),
        _tile("Bay", 0.3, 1, 3, symmetric=True),
        _tile("Islet", 0.02, 1, 4, alone=True, symmetric=True),
        _tile("Meadow", 1.2, 1, 4, symmetric=True),
        _tile("Wood", 3, 1, 4, symmetric=True),
        _tile("Village", 2, 1, 4, symmetric=True),
        _tile("Spur", 0.8, 2, 1, symmetric=True),
        _tile("Cliff", 1.2, 2, 2, symmetric=True),
        _tile("Hollow", 0.8, 2, 3, symmetric=True),
        _tile("Mountain", 6, 2, 4, placed(peaks(), 0, 0, size=1.25)),
        _tile("Pinewood", 8, 2, 4, symmetric=True),
    ]
    props = [
        prop("Ship", placed(ship(), 0, 0, size=1.1), "Shipping Lane", 1, "building"),
        prop("Lighthouse", placed(lighthouse(), 0, 0, 0.2, size=1.3), "Islet", 1, "building"),
        prop("Windmill", placed(windmill(), 0, 0, size=1.2), "Meadow", 0.15, "building"),
        prop("Cottage", placed(cottage(), 0, 0, size=0.75), "Village", 1.4, "building", spot="anywhere"),
        prop("Thatched Cottage", placed(cottage(STRAW), 0, 0, size=0.65), "Village", 0.8, "building", spot="anywhere"),
        prop("Oak", oak(), "Wood", 3.5, scale="0.9 to 1.4"),
        prop("Autumn Oak", oak(AUTUMN), "Wood, Meadow", 0.4, scale="0.9 to 1.3"),
        prop("Pine", pine(), "Pinewood, Hollow", 4, scale="0.8 to 1.3"),
        prop("Boulder", boulder(), "Meadow, Cliff", 0.4, scale="0.8 to 1.6"),
    ]
    oceans = {"wish": "Sea, Shipping Lane", "region_size": 3, "share": 0.3}
    hills = {"wish": "Mountain, Pinewood", "region_size": 1.6, "share": 0.22}
    settings = {"cell_size": (2.0, 2.0, 2.0), "cuts": 1, "seed": 1}
    return Example("Planet", [*tiles, *props], settings, surface=("BALL", 3), noises=[oceans, hills])
