"""The larger models that the outdoor examples share."""

from __future__ import annotations

from .kit import Model
from .scenery import (
    LINEN,
    ROCK,
    SHADOW,
    STRAW,
    TERRACOTTA,
    TIMBER,
    WOOD,
)
from .shapes import (
    around,
    box,
    drum,
    join,
    lathe,
    loft,
    moved,
    panel,
    placed,
    tipped,
    turned,
)


def ship() -> Model:
    plan = [(-0.6, -0.17), (0.25, -0.22), (0.72, 0), (0.25, 0.22), (-0.6, 0.17)]
    levels = [(0.72, -0.03), (1, 0.22), (0.88, 0.22), (0.86, 0.17)]
    hull = loft(
        [[(x * size, y * size, z) for x, y in plan] for size, z in levels], lambda band, _: WOOD if band else TIMBER
    )
    sails = [[(0.02, 0.32), (0.02, 1.25), (-0.58, 0.32)], [(0.09, 0.3), (0.09, 1.1), (0.64, 0.22)]]
    mast = moved(drum(0.025, (0.1, 1.35), 5, TIMBER), 0.05)
    return join(hull, mast, *(panel(sail, (-0.008, 0.008), LINEN) for sail in sails))


def lighthouse() -> Model:
    profile = [(0.3, -0.2), (0.25, 0.3), (0.22, 0.6), (0.19, 0.9), (0.17, 1.15), (0.25, 1.2), (0.25, 1.26)]
    tower = lathe(profile, 8, [LINEN, TERRACOTTA, LINEN, TERRACOTTA, SHADOW, SHADOW])
    return join(tower, drum(0.12, (1.25, 1.45), 8, STRAW), lathe([(0.19, 1.45), (0, 1.66)], 8, TERRACOTTA))


def windmill() -> Model:
    body = lathe([(0.36, -0.02), (0.25, 0.85), (0.31, 0.85), (0, 1.25)], 8, [LINEN, TERRACOTTA, TERRACOTTA])
    sail = join(
        box((-0.015, 0.015), (0.03, 0.68), (0.39, 0.42), TIMBER), box((0.015, 0.17), (0.16, 0.68), (0.4, 0.41), LINEN)
    )
    sails = tipped(join(turned(around(sail, 4), 35), drum(0.045, (0.1, 0.44), 6, TIMBER)))
    return join(body, moved(sails, z=0.85), box((-0.08, 0.08), (-0.365, -0.2), (0, 0.26), WOOD))


def peaks() -> Model:
    peak = lathe([(0.72, -0.02), (0.45, 0.75), (0.27, 1.15), (0, 1.8)], 5, [ROCK, ROCK, LINEN])
    foothill = lathe([(0.36, -0.02), (0.2, 0.45), (0, 0.75)], 5, ROCK)
    return join(peak, placed(foothill, 0.48, -0.25, turn=20), placed(foothill, -0.5, -0.2, size=0.8))
