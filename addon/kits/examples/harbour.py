"""A harbour town on an irregular grid. Nothing is built unless it is sculpted, and then a house brings its own quay."""

from __future__ import annotations

import math
from collections.abc import Iterator
from random import Random

from wfc_engine import Border
from wfc_engine.base.arrays import Cell, Floats

from .kit import Example, Model, Paint, Piece
from .landmarks import lighthouse, ship
from .scenery import LINEN, ROCK, SAND, SHADOW, TERRACOTTA, TIMBER, WOOD, oak
from .shapes import around, block, both_sides, box, drum, join, lathe, moved, paint, placed
from .terraces import LAGOON

_HEIGHT, _WATER = 1.5, 0.7
_WALLS = {"White": "f5eedd", "Yellow": "f0c04f", "Red": "d2644d", "Blue": "6fa5c9", "Rose": "eda793"}
_SLATE = paint("Slate", "50647d")
_RARELY = 1e-5


def example() -> Example:
    water = block(2, 2, (0, _WATER), LAGOON)
    quay = join(block(2, 2, (0, _HEIGHT - 0.15), ROCK), block(2, 2, (_HEIGHT - 0.15, _HEIGHT), SAND))
    lamp = moved(join(drum(0.03, (0, 0.8), 5, SHADOW), drum(0.08, (0.8, 0.98), 4, LINEN)), 0.7, 0.7)
    pieces = [
        _piece("Air", None, "air|paving", "air", 1),
        _piece("Water", water, "ground", "air", 1),
        _piece("Mooring", join(water, moved(ship(), z=_WATER)), "ground", "air", 0.06, symmetry="F"),
        _piece("Quay", quay, "ground", "paving", _RARELY),
        _piece("Tree", placed(oak(), 0, 0, size=1.5), "paving", "air", 0.14),
        _piece("Lamp", lamp, "paving", "air", 0.05, symmetry="F"),
        _piece("Lighthouse", placed(lighthouse(), 0, 0, 0.3, size=1.7), "paving", "air", 0.008),
    ]
    for name, colour in _WALLS.items():
        wall, above = paint(f"{name} Wall", colour), name.lower()
        pieces += [
            _piece(f"{name} Door", _storey(wall, door=True), "paving", above, _RARELY),
            _piece(f"{name} Storey", _storey(wall, door=False), above, above, _RARELY),
        ]
    roofed = "|".join(_WALLS).lower()
    chimney = join(box((0.35, 0.6), (0.3, 0.55), (0.2, 1.05), LINEN), box((0.4, 0.55), (0.35, 0.5), (1, 1.12), SHADOW))
    pieces += [
        _piece("Roof", _roof(TERRACOTTA, 0.85), roofed, "air", 1),
        _piece("Chimney Roof", join(_roof(TERRACOTTA, 0.85), chimney), roofed, "air", 1, symmetry="F"),
        _piece("Slate Roof", _roof(_SLATE, 1.3), roofed, "air", 0.4),
    ]
    settings = {"size": (1, 1, 7), "cell_size": (2.0, 2.0, _HEIGHT), "seed": 2}
    sides = {"-z": Border(socket="ground"), "+z": Border(socket="air")}
    return Example("Harbor Town", pieces, settings, sides, surface=("IRREGULAR", 5), sculpted=_town)


def _piece(name: str, model: Model | None, below: str, above: str, weight: float, symmetry: str = "X") -> Piece:
    tags = {"sides": "any", "bottom": below, "top": above, "symmetry": symmetry}
    return Piece(name, {"wfc_weight": weight, **{f"wfc_{tag}": value for tag, value in tags.items()}}, model)


def _storey(wall: Paint, door: bool) -> Model:
    window = join(
        box((0.26, 0.7), (-1.03, -1), (0.45, 1.15), LINEN), box((0.32, 0.64), (-1.04, -1), (0.52, 1.09), SHADOW)
    )
    entrance = join(
        box((-0.72, -0.18), (-1.03, -1), (0, 1.12), TIMBER), box((-0.66, -0.24), (-1.04, -1), (0, 1.06), WOOD)
    )
    return join(block(2, 2, (0, _HEIGHT), wall), around(join(window, entrance) if door else both_sides(window), 4))


def _roof(tiles: Paint, rise: float) -> Model:
    return lathe([(1, 0), (1.09, 0.02), (1.09, 0.1), (0.5, 0.55 * rise), (0, rise)], 4, [LINEN, LINEN, tiles, tiles])


def _town(centres: Floats) -> Iterator[Cell]:
    """A crescent of quays round a harbour, with houses that rise towards the back."""
    random = Random(3).random
    for face, (x, y, _) in enumerate(centres.tolist()):
        inland = min(16.5 - math.hypot(x, y - 1), math.hypot(x - 3, y + 9) - 9)
        street = abs(x + 0.35 * y + 1) < 1.2 or abs(math.hypot(x - 3, y + 9) - 17) < 1
        storeys = 0 if inland < 1.9 or street else 1 + int(random() ** 2 * inland / 1.6 + random())
        yield from ((face, 0, layer) for layer in range(min(storeys, 4) + 1) if inland > 0)
