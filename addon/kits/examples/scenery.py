"""Paints and small props that the outdoor examples share. Each prop stands at the origin, sunk in a little."""

from __future__ import annotations

from .kit import Model, Paint
from .shapes import around, block, both_sides, box, drum, extruded, join, lathe, moved, paint, placed, scaled, tipped

GRASS = paint("Grass", "7fb447")
MEADOW = paint("Long Grass", "659c3a")
LEAF = paint("Leaves", "5a9e35")
AUTUMN = paint("Autumn Leaves", "e39a2d")
NEEDLES = paint("Needles", "2c7148")
EARTH = paint("Earth", "87603f")
SAND = paint("Sand", "e6cf94")
ROCK = paint("Rock", "8e9096")
WATER = paint("Water", "37a3c7", roughness=0.25)
WOOD = paint("Wood", "a06e3e")
TIMBER = paint("Timber", "573823")
PLASTER = paint("Plaster", "f3e7cc")
TERRACOTTA = paint("Terracotta", "c9553a")
STRAW = paint("Straw", "e2b74e")
LINEN = paint("Linen", "f7f4ea")
SHADOW = paint("Shadow", "23242f")


def pine() -> Model:
    tiers = [(0.34, 0.2), (0.17, 0.52), (0.27, 0.5), (0.11, 0.8), (0.19, 0.78), (0, 1.2)]
    return join(drum(0.055, (-0.05, 0.25), 5, TIMBER), lathe(tiers, 7, NEEDLES))


def oak(leaves: Paint = LEAF) -> Model:
    return join(
        lathe([(0.1, -0.05), (0.06, 0.15), (0.05, 0.6)], 5, TIMBER),
        placed(lump(leaves), 0, 0, 0.52, size=0.36),
        placed(lump(leaves), 0.22, -0.1, 0.4, size=0.23, turn=20),
        placed(lump(leaves), -0.2, 0.12, 0.44, size=0.24, turn=50),
    )


def lump(paints: Paint) -> Model:
    """A rough ball of radius 1: a bush, a boulder or a tree's crown."""
    ball = lathe([(0.5, -0.85), (0.95, -0.25), (0.88, 0.42), (0.4, 0.88)], 6, paints)
    return moved(tipped(ball, 14), z=0.5)


def boulder() -> Model:
    return scaled(lump(ROCK), 0.2, 0.16, 0.13)


def bush() -> Model:
    return join(placed(lump(LEAF), 0, 0, size=0.17), placed(lump(LEAF), 0.17, 0.06, size=0.11, turn=25))


def tuft() -> Model:
    return around(moved(tipped(lathe([(0.025, -0.03), (0, 0.16)], 3, MEADOW), 18), y=-0.03), 3)


def haystack() -> Model:
    return lathe([(0.17, -0.02), (0.2, 0.14), (0.13, 0.3), (0, 0.4)], 7, STRAW)


def gable_roof(length: float, depth: float, eaves: float, rise: float, paints: Paint, courses: int = 3) -> Model:
    """Overlapping courses of tiles, with the ridge along x."""
    slope = []
    for course in range(courses):
        low, high = course / courses, (course + 1) / courses
        slope += [
            (depth / 2 * (low - 1), eaves + rise * low + 0.09),
            (depth / 2 * (high - 1), eaves + rise * high + 0.05),
        ]
    near = [(-depth / 2, eaves), *slope]
    outline = [*near, *((-y, z) for y, z in reversed(near[:-1])), (0, eaves + rise - 0.03)]
    ridge = block(length, 0.08, (eaves + rise + 0.05, eaves + rise + 0.095), paints)
    return join(extruded(outline, (-length / 2, length / 2), paints), ridge)


def cottage(roof: Paint = TERRACOTTA) -> Model:
    """Half-timbered, with its door towards -Y."""
    walls = [(-0.42, -0.03), (0.42, -0.03), (0.42, 0.62), (0, 1.08), (-0.42, 0.62)]
    post = box((0.53, 0.615), (-0.435, -0.35), (0, 0.6), TIMBER)
    return join(
        extruded(walls, (-0.6, 0.6), PLASTER),
        block(1.25, 0.89, (-0.04, 0.09), ROCK),
        block(1.24, 0.88, (0.52, 0.58), TIMBER),
        around(both_sides(post), 2),
        both_sides(box((0.59, 0.612), (-0.025, 0.025), (0.55, 1.03), TIMBER)),
        both_sides(box((0.25, 0.42), (-0.43, 0.43), (0.25, 0.43), SHADOW)),
        box((-0.61, 0.61), (-0.1, 0.1), (0.25, 0.43), SHADOW),
        box((-0.11, 0.11), (-0.455, -0.4), (0, 0.45), WOOD),
        gable_roof(1.38, 1.06, 0.5, 0.58, roof),
        box((0.25, 0.42), (0.1, 0.27), (0.7, 1.3), ROCK),
        box((0.29, 0.38), (0.14, 0.23), (1.29, 1.36), SHADOW),
    )
