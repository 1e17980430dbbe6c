"""An island on hexagons. Each corner of a tile is sea, lowland or highland, and a side's socket names its two ends."""

from __future__ import annotations

import math
from collections.abc import Sequence

from wfc_engine import Border

from .kit import Example, Model, Paint, Piece, Tags
from .scenery import (
    AUTUMN,
    EARTH,
    GRASS,
    LINEN,
    MEADOW,
    ROCK,
    SAND,
    SHADOW,
    STRAW,
    TERRACOTTA,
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
    Pair,
    around,
    both_sides,
    box,
    drum,
    extruded,
    join,
    lathe,
    loft,
    moved,
    paint,
    panel,
    placed,
    scaled,
    tipped,
    turned,
)

OCEAN = paint("Ocean", "2483bd", roughness=0.35)
LAGOON = paint("Lagoon", "55c6d6", roughness=0.35)

_SEA, _LOW, _HIGH = 0.4, 0.7, 1.3
_SOCKETS = {
    (0, 0): "sea",
    (0, 1): "coast>",
    (1, 0): "coast<",
    (1, 1): "land",
    (1, 2): "cliff>",
    (2, 1): "cliff<",
    (2, 2): "hill",
}

_Contour = tuple[float, float, Paint]
"""How far along a side it reaches from the higher corner, its height, and the paint from there up."""
_BEACH = [
    (0.88, _SEA, LAGOON),
    (0.87, 0.41, LAGOON),
    (0.66, 0.42, SAND),
    (0.55, 0.54, SAND),
    (0.36, 0.58, GRASS),
    (0.32, _LOW, GRASS),
]
_CLIFF = [(0.7, _LOW, ROCK), (0.62, 0.95, ROCK), (0.56, 0.98, ROCK), (0.52, 1.2, MEADOW), (0.48, _HIGH, MEADOW)]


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
        _tile("Ship", 0.1, 0, 6, _ship(), alone=True),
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
        _tile("Lighthouse", 0.12, 1, 3, moved(_lighthouse(), y=0.55), alone=True),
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
        _tile("Windmill", 0.3, 1, 6, _windmill(), placed(haystack(), 0.6, 0.2), alone=True),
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
    peak = lathe([(0.72, -0.02), (0.45, 0.75), (0.27, 1.15), (0, 1.8)], 5, [ROCK, ROCK, LINEN])
    foothill = lathe([(0.36, -0.02), (0.2, 0.45), (0, 0.75)], 5, ROCK)
    return [
        _tile(
            "Mountain", 5, 2, 6, peak, placed(foothill, 0.48, -0.25, turn=20), placed(foothill, -0.5, -0.2, size=0.8)
        ),
        _tile("Pinewood", 1.5, 2, 6, placed(boulder(), 0.5, -0.5)),
    ]


def _props() -> list[Piece]:
    """No tile holds these. Dressing stands them on the tiles that they name."""

    def prop(name: str, model: Model, on: str, density: float, role: str = "prop", **more: str | float) -> Piece:
        tags = {"role": role, "on": on, "density": density, **more}
        return Piece(name, {f"wfc_{tag}": value for tag, value in tags.items()}, model)

    return [
        prop("Cottage", placed(cottage(), 0, 0, size=0.58), "Village", 3, "building", spot="anywhere"),
        prop("Thatched Cottage", placed(cottage(STRAW), 0, 0, size=0.5), "Village", 2, "building", spot="anywhere"),
        prop("Oak", oak(), "Wood", 5, scale="0.7 to 1.15"),
        prop("Autumn Oak", oak(AUTUMN), "Wood", 0.6, scale="0.8 to 1.15"),
        prop("Pine", pine(), "Pinewood", 9, scale="0.6 to 1"),
        prop("Haystack", haystack(), "Meadow, Village", 1, beside="building, Field"),
        prop("Bush", bush(), "Meadow, Village, Wood", 0.8, clump=0.4, scale="0.8 to 1.3"),
    ]


def _tile(
    name: str, weight: float, level: int, corners: int, *props: Model, symmetric: bool = False, alone: bool = False
) -> Piece:
    """That many corners in a row are at `level`, and the rest one lower. Props are drawn with the high part at +Y."""
    first = -(corners // 2)
    levels = [level - ((corner - first) % 6 >= corners) for corner in range(6)]
    terrain = [drum(1, (0, _SEA), 6, OCEAN)]
    terrain += [
        _terrace(contours, first, corners if step == level else 6)
        for step, contours in enumerate((_BEACH, _CLIFF)[:level], 1)
    ]
    # An odd number of corners is centred on a corner, not on a side.
    dressing = placed(join(*props), 0, 0, (_SEA, _LOW, _HIGH)[level], turn=30 * (corners % 2))
    sides = " ".join(_SOCKETS[levels[side - 1], levels[side]] for side in range(6))
    unchanged_by = ["!x0", "!60"] if corners == 6 else [f"!x{60 * (corners % 2)}"]
    symmetry: Tags = {"wfc_becomes": "; ".join(f"{turn}: {name}" for turn in unchanged_by)} if symmetric else {}
    spacing: Tags = {"wfc_never": name} if alone else {}
    return Piece(name, {"wfc_sides": sides, "wfc_weight": weight, **symmetry, **spacing}, join(*terrain, dressing))


def _terrace(contours: Sequence[_Contour], first: int, corners: int) -> Model:
    rings = [[(x, y, z) for x, y in _outline(first, corners, reach)] for reach, z, _ in contours]
    return loft(rings, lambda band, _: contours[band][2])


def _outline(first: int, corners: int, reach: float) -> list[Pair]:
    """Round the high corners, then back across the tile in a curve that meets both sides squarely."""
    last = first + corners - 1
    points = [_corner(number) for number in range(first, last + 1)]
    if corners < 6:
        leaves = points[-1] + (_corner(last + 1) - points[-1]) * reach
        enters = points[0] + (_corner(first - 1) - points[0]) * reach
        handle = abs(leaves - enters) * 0.38
        controls = (leaves, leaves - _towards(60 * last + 60) * handle, enters - _towards(60 * first) * handle, enters)
        points += [
            sum(math.comb(3, n) * along**n * (1 - along) ** (3 - n) * point for n, point in enumerate(controls))
            for along in (step / 5 for step in range(6))
        ]
    return [(point.real, point.imag) for point in points]


def _corner(number: int) -> complex:
    return _towards(60 * number + 30) * 2 / math.sqrt(3)


def _towards(degrees: float) -> complex:
    """Clockwise from +Y."""
    return complex(math.sin(math.radians(degrees)), math.cos(math.radians(degrees)))


def _ship() -> Model:
    plan = [(-0.6, -0.17), (0.25, -0.22), (0.72, 0), (0.25, 0.22), (-0.6, 0.17)]
    levels = [(0.72, -0.03), (1, 0.22), (0.88, 0.22), (0.86, 0.17)]
    hull = loft(
        [[(x * size, y * size, z) for x, y in plan] for size, z in levels], lambda band, _: WOOD if band else TIMBER
    )
    sails = [[(0.02, 0.32), (0.02, 1.25), (-0.58, 0.32)], [(0.09, 0.3), (0.09, 1.1), (0.64, 0.22)]]
    mast = moved(drum(0.025, (0.1, 1.35), 5, TIMBER), 0.05)
    return join(hull, mast, *(panel(sail, (-0.008, 0.008), LINEN) for sail in sails))


def _lighthouse() -> Model:
    profile = [(0.3, -0.2), (0.25, 0.3), (0.22, 0.6), (0.19, 0.9), (0.17, 1.15), (0.25, 1.2), (0.25, 1.26)]
    tower = lathe(profile, 8, [LINEN, TERRACOTTA, LINEN, TERRACOTTA, SHADOW, SHADOW])
    return join(tower, drum(0.12, (1.25, 1.45), 8, STRAW), lathe([(0.19, 1.45), (0, 1.66)], 8, TERRACOTTA))


def _windmill() -> Model:
    body = lathe([(0.36, -0.02), (0.25, 0.85), (0.31, 0.85), (0, 1.25)], 8, [LINEN, TERRACOTTA, TERRACOTTA])
    sail = join(
        box((-0.015, 0.015), (0.03, 0.68), (0.39, 0.42), TIMBER), box((0.015, 0.17), (0.16, 0.68), (0.4, 0.41), LINEN)
    )
    sails = tipped(join(turned(around(sail, 4), 35), drum(0.045, (0.1, 0.44), 6, TIMBER)))
    return join(body, moved(sails, z=0.85), box((-0.08, 0.08), (-0.365, -0.2), (0, 0.26), WOOD))
