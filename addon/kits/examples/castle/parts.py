"""What the castle's tiles are made of. A cell spans -1 to 1 and is 2 high; a wall is drawn along x, facing -Y."""

from __future__ import annotations

import math
from collections.abc import Sequence

from ..kit import Model, Paint, Piece
from ..scenery import EARTH, GRASS, SHADOW, TIMBER, WATER
from ..shapes import (
    Paints,
    Pair,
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
    pick,
    scaled,
    turned,
)

STONE = paint("Stone", "d3c9b6")
TRIM = paint("Pale Stone", "e9e2d1")
BRICK = paint("Weathered Stone", "b8ad9b")
PLINTH = paint("Dark Stone", "968f86")
PAVING = paint("Paving", "c4ae88")
SLATE = paint("Slate", "3f64a3", roughness=0.55)
CRIMSON = paint("Crimson", "c9302f")
GOLD = paint("Gold", "f2c03d", roughness=0.4)

WATERLINE = 0.15
LAWN = 0.45
FOOTING = 0.3
"""Where masonry starts, under the lawn."""
WALK = 0.25
"""The height of the wall-walk in the cell above a wall."""


def tile(
    name: str,
    weight: float,
    symmetry: str,
    model: Model,
    sides: str = "air",
    top: str = "air",
    bottom: str = "earth",
    **more: str,
) -> Piece:
    tags = {"sides": sides, "top": top, "bottom": bottom, "symmetry": symmetry, **more}
    return Piece(name, {"wfc_weight": weight, **{f"wfc_{tag}": value for tag, value in tags.items()}}, model)


def straight(profile: Sequence[Pair], paints: Paints) -> Model:
    return extruded(profile, (-1, 1), paints)


def outer_corner(profile: Sequence[Pair], paints: Paints) -> Model:
    """Arms to +X and +Y, with the profile's +y between them."""
    rings = [[(1.0, y, z) for y, z in profile], [(y, y, z) for y, z in profile], [(y, 1.0, z) for y, z in profile]]
    return loft(rings, lambda _, edge: pick(paints, edge))


def inner_corner(profile: Sequence[Pair], paints: Paints) -> Model:
    return outer_corner([(-y, z) for y, z in profile], paints)


def both_arms(model: Model) -> Model:
    """What is drawn on a corner's +X arm, and its reflection on the +Y arm."""
    return join(model, turned(scaled(model, x=-1), 90))


def pool() -> Model:
    """Every tile on the ground stands on this, so their undersides and lower edges all agree."""
    return lathe([(1, 0), (1, WATERLINE), (0, WATERLINE)], 4, [EARTH, WATER])


def lawn() -> Model:
    return join(pool(), drum(1, (WATERLINE, LAWN), 4, GRASS))


def paved(width: float, y: Pair) -> Model:
    return box((-width / 2, width / 2), y, (LAWN - 0.05, LAWN + 0.02), PAVING)


def road(y: Pair) -> Model:
    return paved(0.9, y)


def parapet(face: float) -> tuple[list[Pair], list[Paint]]:
    """From the foot of the wall's face, over the breastwork, down to the walk."""
    outline = [(0, 0), (0, 0.18), (-0.12, 0.18), (-0.12, 0.5), (0.06, 0.5), (0.06, WALK)]
    return [(face + y, z) for y, z in outline], [STONE, STONE, TRIM, TRIM, TRIM, BRICK]


def merlons(face: float, centres: Sequence[float] = (-0.75, -0.25, 0.25, 0.75)) -> Model:
    """With the corbels that carry them."""
    merlon = box((-0.15, 0.15), (face - 0.12, face + 0.06), (0.5, 0.76), TRIM)
    corbel = extruded(
        [(face + 0.02, 0.01), (face - 0.1, 0.11), (face - 0.1, 0.19), (face + 0.02, 0.19)], (-0.06, 0.06), BRICK
    )
    return join(*(moved(join(merlon, corbel), x) for x in centres))


def stones(face: float, places: Sequence[Pair], width: float = 0.26) -> Model:
    """Blocks that stand a little proud of a wall facing -Y, at each (x, z) and its mirror image."""
    blocks = [
        box((x - width / 2, x + width / 2), (face - 0.02, face + 0.02), (z, z + 0.12), TRIM if n % 3 == 2 else BRICK)
        for n, (x, z) in enumerate(places)
    ]
    return both_sides(join(*blocks))


def arch(width: float, sill: float, height: float) -> list[Pair]:
    """An (x, z) outline, from the foot at +x over to the foot at -x."""
    radius = width / 2
    turns = [math.pi * step / 6 for step in range(7)]
    curve = [(radius * math.cos(turn), sill + height - radius + radius * math.sin(turn)) for turn in turns]
    return [(radius, sill), *curve, (-radius, sill)]


def opening(face: float, sill: float, width: float, height: float, filling: Paint = SHADOW) -> Model:
    """A framed window or door in a wall facing -Y."""
    return join(
        panel(arch(width + 0.12, sill - 0.05, height + 0.11), (face - 0.03, face + 0.02), TRIM),
        panel(arch(width, sill, height), (face - 0.04, face + 0.01), filling),
    )


def banner(face: float, top: float, length: float = 0.7) -> Model:
    hem, middle = top - length, top - length * 0.42
    cloth = [(-0.16, top), (-0.16, hem), (0, hem + 0.13), (0.16, hem), (0.16, top)]
    badge = [(0, middle + 0.12), (-0.09, middle), (0, middle - 0.12), (0.09, middle)]
    return join(
        panel(cloth, (face - 0.045, face + 0.01), CRIMSON),
        panel(badge, (face - 0.055, face), GOLD),
        box((-0.21, 0.21), (face - 0.065, face + 0.015), (top - 0.02, top + 0.03), TIMBER),
    )


def flag(foot: float, top: float) -> Model:
    folds = [(0.0, 0.0, 0.13), (0.2, 0.05, 0.11), (0.42, -0.04, 0.07), (0.68, 0.03, 0.01)]
    middle = top - 0.2
    cloth = [
        [(x, y + dy, middle + dz * half) for dy, dz in ((-0.008, -1), (0.008, -1), (0.008, 1), (-0.008, 1))]
        for x, y, half in folds
    ]
    knob = lathe([(0, top - 0.07), (0.04, top - 0.03), (0, top + 0.02)], 4, GOLD)
    return join(drum(0.018, (foot, top - 0.04), 4, TIMBER), loft(cloth, lambda *_: CRIMSON), knob)
