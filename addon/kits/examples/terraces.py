"""Each corner of a tile is sea, lowland or highland, and a socket names its two ends."""

from __future__ import annotations

import math
from collections.abc import Sequence

from .kit import Model, Paint, Piece, Tags
from .scenery import (
    GRASS,
    MEADOW,
    ROCK,
    SAND,
)
from .shapes import (
    Pair,
    drum,
    join,
    loft,
    paint,
    placed,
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


def terrain_tile(
    sides: int,
    name: str,
    weight: float,
    level: int,
    corners: int,
    *props: Model,
    symmetric: bool = False,
    alone: bool = False,
) -> Piece:
    """That many corners in a row are at `level`, and the rest one lower. Props are drawn with the high part at +Y."""
    first, turn = -(corners // 2), 360 // sides
    levels = [level - ((corner - first) % sides >= corners) for corner in range(sides)]
    terrain = [drum(1, (0, _SEA), sides, OCEAN)]
    terrain += [
        _terrace(sides, contours, first, corners if step == level else sides)
        for step, contours in enumerate((_BEACH, _CLIFF)[:level], 1)
    ]
    # An odd number of corners is centred on a corner, not on a side.
    dressing = placed(join(*props), 0, 0, (_SEA, _LOW, _HIGH)[level], turn=turn / 2 * (corners % 2))
    sockets = " ".join(_SOCKETS[levels[side - 1], levels[side]] for side in range(sides))
    unchanged_by = ["!x0", f"!{turn}"] if corners == sides else [f"!x{turn * (corners % 2)}"]
    symmetry: Tags = {"wfc_becomes": "; ".join(f"{each}: {name}" for each in unchanged_by)} if symmetric else {}
    spacing: Tags = {"wfc_never": name} if alone else {}
    return Piece(name, {"wfc_sides": sockets, "wfc_weight": weight, **symmetry, **spacing}, join(*terrain, dressing))


def _terrace(sides: int, contours: Sequence[_Contour], first: int, corners: int) -> Model:
    rings = [[(x, y, z) for x, y in _outline(sides, first, corners, reach)] for reach, z, _ in contours]
    return loft(rings, lambda band, _: contours[band][2])


def _outline(sides: int, first: int, corners: int, reach: float) -> list[Pair]:
    """Round the high corners, then back across the tile in a curve that meets both sides squarely."""
    last, turn = first + corners - 1, 360 / sides
    points = [_corner(sides, number) for number in range(first, last + 1)]
    if corners < sides:
        leaves = points[-1] + (_corner(sides, last + 1) - points[-1]) * reach
        enters = points[0] + (_corner(sides, first - 1) - points[0]) * reach
        handle = abs(leaves - enters) * 0.38
        controls = (
            leaves,
            leaves - _towards(turn * last + turn) * handle,
            enters - _towards(turn * first) * handle,
            enters,
        )
        points += [
            sum(math.comb(3, n) * along**n * (1 - along) ** (3 - n) * point for n, point in enumerate(controls))
            for along in (step / 5 for step in range(6))
        ]
    return [(point.real, point.imag) for point in points]


def _corner(sides: int, number: int) -> complex:
    return _towards(360 / sides * (number + 0.5)) / math.cos(math.pi / sides)


def _towards(degrees: float) -> complex:
    """Clockwise from +Y."""
    return complex(math.sin(math.radians(degrees)), math.cos(math.radians(degrees)))
