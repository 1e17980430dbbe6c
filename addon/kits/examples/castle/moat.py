"""The outer bank, the water, and the bridge."""

from __future__ import annotations

from ..kit import Model, Piece
from ..scenery import AUTUMN, EARTH, GRASS, LEAF, LINEN, MEADOW, SAND, TIMBER, WOOD, boulder, bush, oak, pine, tuft
from ..shapes import both_sides, box, drum, join, loft, moved, placed
from .parts import LAWN, PLINTH, WATERLINE, outer_corner, pool, road, straight, tile

_BANKS = "Bank, Pine Bank, Oak Bank, Verge, Pine Verge"
WATERS = f"{_BANKS}, Moat, Boat"
"""All that a wall may look out on. Without this list two walls could face each other, and split the castle."""

_BROW = [(-1, WATERLINE), (-1, LAWN - 0.2), (-1, LAWN - 0.1), (-0.86, LAWN)]
_BANK = [*_BROW, (0.05, LAWN), (0.16, LAWN - 0.12), (0.38, WATERLINE)]
_BANK_PAINTS = [EARTH, MEADOW, MEADOW, GRASS, GRASS, SAND, EARTH]


def pieces() -> list[Piece]:
    shore = join(pool(), straight(_BANK, _BANK_PAINTS))
    corner = join(pool(), outer_corner(_BANK, _BANK_PAINTS))
    plain = join(shore, placed(tuft(), -0.4, -0.5, LAWN), placed(tuft(), 0.5, -0.2, LAWN))
    rocks = join(placed(boulder(), 0.3, 0.25, 0.2), placed(boulder(), 0.56, 0.36, 0.13, 0.6, 70))
    pines = join(shore, placed(pine(), -0.4, -0.5, LAWN, 1.2), placed(pine(), 0.35, -0.4, LAWN, 0.85, 30))
    oaks = join(shore, rocks, placed(oak(), -0.2, -0.42, LAWN, 1.1), placed(bush(), 0.55, -0.6, LAWN))
    abutment = join(road((-0.86, -0.1)), box((-0.52, 0.52), (-0.15, 0.42), (0.1, LAWN + 0.03), PLINTH), deck(0.1, 1))

    def bank(name: str, weight: float, label: str, model: Model) -> Piece:
        return tile(name, weight, "F", model, f"moat {label}> long_grass {label}<", neighbors="-y: Air")

    def corner_piece(name: str, symmetry: str, sides: str, tree: Model) -> Piece:
        model = join(corner, placed(tree, -0.4, -0.4, LAWN, 1.15), placed(bush(), 0.45, -0.55, LAWN))
        return tile(name, 1, symmetry, model, f"{sides} long_grass long_grass", neighbors="-y: Air; -x: Air")

    return [
        bank("Bank", 2, "bank", plain),
        bank("Pine Bank", 1, "bank", pines),
        bank("Oak Bank", 0.8, "bank", oaks),
        # The bridge turns bank into verge, and only a corner turns it back: so there is no second bridge.
        bank("Verge", 0.02, "verge", join(plain, rocks)),
        bank("Pine Verge", 0.01, "verge", pines),
        corner_piece("Bank Corner", "F", "bank<|verge< bank>|verge>", oak(AUTUMN)),
        tile(
            "Bridge",
            2,
            "F",
            join(shore, abutment),
            "bridge verge> long_grass bank<",
            neighbors="-y: Air",
            treatment="missing",
        ),
        tile("Bridge Span", 1, "T", join(pool(), deck(-1, 1)), "bridge moat bridge moat", neighbors="-y: Bridge"),
        # Open water always touches the bank, so the wall never strays far from it.
        tile("Moat", 3, "F", join(pool(), _lilies()), "moat", neighbors=f"-y: {_BANKS}"),
        tile("Boat", 0.4, "F", join(pool(), placed(_boat(), 0, -0.3, turn=15)), "moat", neighbors=f"-y: {_BANKS}"),
    ]


def deck(start: float, end: float) -> Model:
    """Planks along y."""
    count = round((end - start) / 0.2)
    pitch = (end - start) / count
    plank = box((-0.4, 0.4), (0.012, pitch - 0.012), (LAWN, LAWN + 0.05), WOOD)
    beam = box((0.24, 0.34), (start, end), (LAWN - 0.08, LAWN + 0.01), TIMBER)
    piles = [moved(drum(0.045, (0.1, LAWN + 0.25), 6, TIMBER), 0.43, y) for y in (-0.7, 0, 0.7) if start < y < end]
    return join(both_sides(join(beam, *piles)), *(moved(plank, y=start + pitch * n) for n in range(count)))


def _lilies() -> Model:
    pad = drum(0.13, (-0.02, 0.015), 7, LEAF)
    flower = drum(0.04, (0, 0.06), 5, LINEN)
    spots = [(join(pad, flower), -0.4, -0.6, 1.0), (pad, -0.12, -0.72, 0.7), (pad, -0.2, -0.35, 0.8)]
    return join(*(placed(model, x, y, WATERLINE, size) for model, x, y, size in spots))


def _boat() -> Model:
    plan = [(-0.5, -0.15), (-0.1, -0.23), (0.3, -0.17), (0.6, 0), (0.3, 0.17), (-0.1, 0.23), (-0.5, 0.15)]
    levels = [(0.7, 0.1), (1, 0.34), (0.86, 0.34), (0.68, 0.19)]
    hull = loft(
        [[(x * size, y * size, z) for x, y in plan] for size, z in levels], lambda band, _: (WOOD, LINEN, TIMBER)[band]
    )
    return join(hull, *(box((x, x + 0.1), (-0.17, 0.17), (0.27, 0.3), WOOD) for x in (-0.25, 0.08)))
