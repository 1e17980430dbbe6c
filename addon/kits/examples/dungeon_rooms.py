"""The two rooms that every dungeon has once. Lengths are in the squares of a starter tile, 20 to a side."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import product

from wfc_engine.interface import Finish

from .kit import Model, Paint
from .shapes import block, both_sides, box, join, lathe, moved, paint, prism

CODE = "0030"
"""Both ports of the -Y side are open."""
Paints = Mapping[Finish, Paint]

_FLOOR, _ROCK, _WALL = 0.4, 1.1, 1.4
_GRASS, _MOSS = paint("Dungeon Grass", "58b947"), paint("Dungeon Moss", "479a3c")
_VELVET, _VELVET_DARK = paint("Dungeon Velvet", "6b2fa0"), paint("Dungeon Velvet Dark", "5a2688")
_STEPS = [paint(f"Dungeon Step {n}", grey * 3) for n, grey in enumerate(("55", "c8", "70", "dc", "8a", "f0"), 1)]
_GEMS = [paint("Dungeon Ruby", "ff2848", roughness=0.2), paint("Dungeon Emerald", "19e08c", roughness=0.2)]


def entrance(paints: Paints) -> Model:
    """A wide stair comes down from the daylight, between two rows of torches."""
    marble, iron, flame = (paints[each] for each in (Finish.MARBLE, Finish.IRON, Finish.FLAME))
    steps = [box((-3.5, 3.5), (1.3 * n - 1, 6.8), (_FLOOR, 0.6 + 0.2 * n), each) for n, each in enumerate(_STEPS)]
    landing = box((-3.5, 3.5), (6.8, 8), (_FLOOR, 1.8), marble)
    torch = lathe([(0.35, _FLOOR), (0.15, 0.9), (0.55, 1.2), (0.4, 1.25), (0.02, 2)], 6, [iron, iron, flame, flame])
    side = [box((3.5, 4.5), (-1.4, 8), (_FLOOR, 1.9), marble), *(moved(torch, 6.2, y) for y in (-1, 2.5, 6))]
    arrow = [(0, -7.2), (2.8, -4.4), (1.1, -4.4), (1.1, -2), (-1.1, -2), (-1.1, -4.4), (-2.8, -4.4)]
    inlay = prism(arrow, (_FLOOR, _FLOOR + 0.06), _STEPS[-1])
    return join(_hall(paints, _GRASS, _MOSS), *steps, landing, both_sides(join(*side)), inlay)


def treasure_room(paints: Paints) -> Model:
    """A great open chest, among heaps of gold."""
    gold, wood, iron = (paints[each] for each in (Finish.GOLD, Finish.WOOD, Finish.IRON))

    def heap(x: float, y: float, radius: float, floor: float = _FLOOR, height: float = 1.1) -> Model:
        return moved(lathe([(radius, 0), (0.55 * radius, 0.6 * height), (0.1, height)], 7, gold), x, y, floor)

    chest = [
        block(7, 4.4, (_FLOOR, 1.3), wood),
        block(6, 3.4, (1.3, 1.36), gold),
        box((-3.5, 3.5), (2.3, 5), (1.2, 1.7), wood),
        both_sides(join(box((1.9, 2.6), (2.2, 5.1), (1.1, 1.76), iron), heap(1.4, 0, 1.5, 1.3, 0.7))),
        box((-0.6, 0.6), (-2.45, -2.1), (0.7, 1.4), iron),
    ]
    heaps = [heap(*each) for each in ((-5.9, 5.6, 2), (5.8, 5.7, 2), (-6.1, 1, 1.5), (6, 0.4, 1.7), (0, -5.4, 1.6))]
    spots = ((-2.6, -3.4), (2.4, -6.6), (3.2, -3), (-6.6, -2.4), (6.7, -3.1), (-2.3, -6.4), (-4.7, -3.6), (0.8, -2.9))
    coins = [moved(lathe([(0.5, _FLOOR), (0.5, 0.6)], 8, gold), x, y) for x, y in spots]
    gems = [
        moved(lathe([(0.25, 0), (0.65, 0.3), (0.3, 0.6)], 6, _GEMS[n % 2]), x, y, z)
        for n, (x, y, z) in enumerate(((0, 0.6, 1.4), (-5.9, 5.6, 1.35), (6, 0.4, 1.35), (0, -5.4, 1.35)))
    ]
    return join(_hall(paints, _VELVET, _VELVET_DARK), moved(join(*chest), y=1), *heaps, *coins, *gems)


def _hall(paints: Paints, light: Paint, dark: Paint) -> Model:
    rock, coping = paints[Finish.ROCK], paints[Finish.COPING]
    squares = [
        box((x, x + 2), (y, y + 2), (0, _FLOOR), dark if (x + y) % 4 else light)
        for x, y in product(range(-8, 8, 2), repeat=2)
    ]
    outside = [((9, 10), (-10, 10)), ((0, 9), (9, 10)), ((7, 9), (-10, -9)), ((0, 3), (-10, -9))]
    walls = [((8, 9), (-9, 9)), ((0, 8), (8, 9)), ((7, 8), (-9, -8)), ((0, 3), (-9, -8))]
    walls += [((3, 4), (-10, -8)), ((6, 7), (-10, -8))]
    half = [box(x, y, (0, _ROCK), rock) for x, y in outside] + [box(x, y, (0, _WALL), coping) for x, y in walls]
    port = box((4, 6), (-10, -8), (0, _FLOOR), paints[Finish.CORRIDOR])
    return join(*squares, both_sides(join(*half, port)))
