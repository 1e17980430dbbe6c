"""An island on hexagons."""

from __future__ import annotations

from functools import partial

from wfc_engine import Border

from .kit import Example, Piece, prop
from .landmarks import lighthouse, peaks, ship, windmill
from .scenery import (
    AUTUMN,
    EARTH,
    ROCK,
    STRAW,
    TIMBER,
    WOOD,
    boulder,
    bush,
    cottage,
    haystack,
    oak,
    pine,
    tuft,
)
from .shapes import (
    around,
    both_sides,
    box,
    drum,
    extruded,
    join,
    moved,
    placed,
    scaled,
)
from .terraces import LAGOON, terrain_tile

_tile = partial(terrain_tile, 6)


def example() -> Example:
    pieces = [*_sea(), *_coasts(), *_lowland(), *_cliffs(), *_highland(), *_props()]
    settings = {"size": (17, 15, 1), "cell_size": (2.0, 2.0, 2.0), "cell": "HEX_FLAT", "rotations": 6, "seed": 0}
    open_sea = Border(tiles=", ".join(piece.name for piece in _sea()))
    return Example("Hex Island", pieces, settings, dict.fromkeys(("-x", "+x", "-y", "+y"), open_sea))


def _sea() -> list[Piece]:
    ripple = scaled(drum(1, (-0.02, 0.015), 6, LAGOON), 0.24, 0.035)
    return [
        _tile("Sea", 3.4, 0, 6, symmetric=True),
        _tile("Waves", 1.2, 0, 6, moved(ripple, -0.2, 0.15), moved(ripple, 0.2, -0.1)),
        _tile("Ship", 0.1, 0, 6, ship(), alone=True),
        _tile(
            "Skerry", 0.12, 0, 6, placed(boulder(), 0, 0, size=2), placed(boulder(), 0.45, -0.25, turn=60), alone=True
        ),
    ]


def _coasts() -> list[Piece]:
    jetty = join(
        box((-0.13, 0.13), (-0.85, 0.42), (-0.07, -0.02), WOOD),
        *(both_sides(moved(drum(0.03, (-0.35, 0.06), 5, TIMBER), 0.13, y)) for y in (-0.8, -0.4, 0)),
    )
    return [
        _tile("Point", 0.7, 1, 1, symmetric=True),
        _tile("Headland", 1.3, 1, 2, symmetric=True),
        _tile("Beach", 1.6, 1, 3, both_sides(placed(bush(), 0.25, 0.62)), symmetric=True),
        _tile("Bay", 0.9, 1, 4, placed(oak(), 0.1, 0.5, size=0.8)),
        _tile("Cove", 0.5, 1, 5, placed(oak(), -0.25, 0.45, size=0.9), placed(bush(), 0.4, 0.4)),
        _tile("Harbor", 0.3, 1, 3, jetty, placed(cottage(), 0, 0.65, size=0.42), alone=True),
        _tile("Lighthouse", 0.12, 1, 3, moved(lighthouse(), y=0.55), alone=True),
    ]


def _lowland() -> list[Piece]:
    furrows = [
        extruded(
            [(y - 0.11, 0), (y - 0.07, 0.14), (y + 0.07, 0.14), (y + 0.11, 0)],
            (abs(y) / 2 - 0.8, 0.8 - abs(y) / 2),
            STRAW,
        )
        for y in (-0.56, -0.28, 0, 0.28, 0.56)
    ]
    well = join(drum(0.09, (-0.02, 0.1), 8, ROCK), drum(0.06, (0, 0.105), 8, LAGOON))
    return [
        _tile("Meadow", 1.2, 1, 6, around(moved(tuft(), y=0.5), 3)),
        _tile("Wood", 3, 1, 6, moved(drum(0.07, (-0.02, 0.1), 5, TIMBER), 0.5, -0.5)),
        _tile("Field", 0.9, 1, 6, drum(0.8, (-0.02, 0.02), 6, EARTH), *furrows),
        _tile("Village", 1.4, 1, 6, moved(well, -0.5, -0.5)),
        _tile("Windmill", 0.3, 1, 6, windmill(), placed(haystack(), 0.6, 0.2), alone=True),
    ]


def _cliffs() -> list[Piece]:
    return [
        _tile("Spur", 0.9, 2, 1, symmetric=True),
        _tile("Bluff", 1.2, 2, 2, symmetric=True),
        _tile("Cliff", 1.6, 2, 3, both_sides(placed(pine(), 0.3, 0.52, size=0.55)), symmetric=True),
        _tile("Hollow", 0.9, 2, 4, placed(pine(), 0.3, 0.45, size=0.55), placed(pine(), -0.35, 0.4, size=0.45)),
        _tile("Gorge", 0.4, 2, 5, placed(pine(), 0.3, 0.3, size=0.55), placed(boulder(), -0.35, 0.4)),
    ]


def _highland() -> list[Piece]:
    return [
        _tile("Mountain", 5, 2, 6, peaks()),
        _tile("Pinewood", 1.5, 2, 6, placed(boulder(), 0.5, -0.5)),
    ]


def _props() -> list[Piece]:
    """No tile holds these. Dressing stands them on the tiles that they name."""

    return [
        prop("Cottage", placed(cottage(), 0, 0, size=0.58), "Village", 3, "building", spot="anywhere"),
        prop("Thatched Cottage", placed(cottage(STRAW), 0, 0, size=0.5), "Village", 2, "building", spot="anywhere"),
        prop("Oak", oak(), "Wood", 5, scale="0.7 to 1.15"),
        prop("Autumn Oak", oak(AUTUMN), "Wood", 0.6, scale="0.8 to 1.15"),
        prop("Pine", pine(), "Pinewood", 9, scale="0.6 to 1"),
        prop("Haystack", haystack(), "Meadow, Village", 1, beside="building, Field"),
        prop("Bush", bush(), "Meadow, Village, Wood", 0.8, clump=0.4, scale="0.8 to 1.3"),
    ]
