"""What stands and hangs in the crypt's rooms. All of it faces -Y."""

from __future__ import annotations

from itertools import product

from .kit import Model, Paint, Piece
from .shapes import around, block, both_sides, box, drum, extruded, join, lathe, moved, paint, panel, placed

WOOD, IRON = paint("Crypt Wood", "6e4526"), paint("Crypt Iron", "33363f", roughness=0.5)
_PINE, _GOLD = paint("Crypt Pine", "c08a50"), paint("Crypt Gold", "ffc62e", roughness=0.3)
_RED, _BLUE, _LINEN = paint("Crypt Red", "b8323a"), paint("Crypt Blue", "34609f"), paint("Crypt Linen", "efe6d2")
_FLAME, _GLASS, _ROCK = (
    paint("Crypt Flame", "ff9a1f"),
    paint("Crypt Glass", "3fa070", 0.2),
    paint("Crypt Rock", "777c8a"),
)


def pieces() -> list[Piece]:
    barrel = lathe(
        [(0.33, 0), (0.4, 0.25), (0.41, 0.33), (0.41, 0.67), (0.4, 0.75), (0.33, 1)], 10, [_PINE, IRON] * 2 + [_PINE]
    )
    crate = join(block(0.8, 0.8, (0, 0.8), _PINE), around(box((0.32, 0.43), (0.32, 0.43), (0, 0.82), WOOD), 4))
    lid = extruded([(-0.35, 0.5), (-0.2, 0.72), (0.2, 0.72), (0.35, 0.5)], (-0.55, 0.55), _RED)
    chest = join(block(1.1, 0.7, (0, 0.5), WOOD), lid, box((-0.1, 0.1), (-0.39, -0.3), (0.35, 0.58), _GOLD))
    heap = lathe([(0.5, 0), (0.3, 0.25), (0.05, 0.42)], 7, _GOLD)
    bed = [block(1.1, 2.1, (0, 0.35), WOOD), box((-0.5, 0.5), (-1, 0.5), (0.35, 0.52), _BLUE)]
    bed += [box((-0.4, 0.4), (0.55, 0.95), (0.35, 0.56), _LINEN), box((-0.55, 0.55), (1.05, 1.15), (0, 1), WOOD)]
    boards = [block(1.3, 0.5, (z, z + 0.06), _PINE) for z in (0.1, 0.85, 1.6)]
    shelves = join(*boards, both_sides(box((0.65, 0.72), (-0.25, 0.25), (0, 1.9), WOOD)))
    chair = join(_table(0.5, 0.5, 0.45), box((-0.25, 0.25), (0.19, 0.25), (0.45, 1), WOOD))
    tomb = join(
        block(2.2, 1.1, (0, 0.2), _ROCK), block(1.9, 0.8, (0.2, 0.75), _LINEN), block(2.1, 1, (0.75, 0.9), _ROCK)
    )
    stone = lathe([(0.3, 0), (0.34, 0.15), (0.15, 0.36)], 5, _ROCK)
    rubble = join(
        placed(stone, 0, 0, size=1.5), placed(stone, 0.55, 0.25, turn=20), placed(stone, -0.3, -0.5, size=0.7)
    )
    flame = lathe([(0.02, 0), (0.09, 0.1), (0.01, 0.32)], 5, _FLAME)
    torch = join(
        moved(join(drum(0.04, (-0.35, 0.1), 6, WOOD), moved(flame, z=0.1)), y=-0.2),
        box((-0.06, 0.06), (-0.2, 0), (-0.1, -0.04), IRON),
    )
    candle = join(drum(0.06, (0, 0.25), 6, _LINEN), placed(flame, 0, 0, 0.25, 0.5))
    brazier = join(lathe([(0.25, 0), (0.07, 0.2), (0.07, 0.7), (0.33, 0.95)], 8, IRON), placed(flame, 0, 0, 0.9, 2))
    return [
        _prop("Barrel", barrel, "against", "store, dining, ruin, corridor"),
        _prop("Crate", crate, "against", "store, workshop"),
        _prop("Crates", join(crate, moved(crate, 0.9), placed(crate, 0.45, 0, 0.82, 0.85, 15)), "against", "store"),
        _prop("Chest", chest, "against", "vault, quarters"),
        _prop("Gold", heap, "against", "vault"),
        _prop("Gold Chest", join(block(1.1, 0.7, (0, 0.5), WOOD), placed(heap, 0, 0, 0.5, 0.65)), "against", "vault"),
        _prop("Bed", join(*bed), "against", "quarters", 3),
        _prop("Bookcase", shelves, "against", "workshop, dining, store"),
        _prop("Brazier", brazier, "against", "shrine"),
        _prop("Table", _table(2.2, 1.1, 0.8), "middle", "dining, workshop"),
        _prop("Tomb", tomb, "middle", "shrine, ruin"),
        _prop("Chair", chair, "seat", "dining, workshop"),
        _prop("Rubble", rubble, "loose", "ruin"),
        _prop(
            "Bottle",
            lathe([(0.09, 0), (0.09, 0.2), (0.03, 0.27), (0.03, 0.38)], 6, _GLASS),
            "table",
            "dining, workshop, store",
        ),
        _prop("Plate", lathe([(0.1, 0), (0.19, 0.05)], 8, _LINEN), "table", "dining"),
        _prop("Candle", candle, "table", "shrine, dining, quarters, workshop"),
        _prop("Torch", torch, "hung", "", 6),
        _prop("Banner Red", _banner(_RED), "hung", "dining, vault"),
        _prop("Banner Blue", _banner(_BLUE), "hung", "shrine, quarters"),
    ]


def _prop(name: str, model: Model, stands: str, rooms: str, weight: float = 1) -> Piece:
    tags: dict[str, str | float] = {"wfc_role": "prop", "wfc_density": 0, "wfc_stands": stands, "wfc_weight": weight}
    return Piece(name, tags | ({"wfc_rooms": rooms} if rooms else {}), model)


def _table(width: float, depth: float, height: float) -> Model:
    corners = product((0.07 - width / 2, width / 2 - 0.07), (0.07 - depth / 2, depth / 2 - 0.07))
    legs = (moved(block(0.09, 0.09, (0, height - 0.07), WOOD), x, y) for x, y in corners)
    return join(*legs, block(width, depth, (height - 0.07, height), _PINE))


def _banner(cloth: Paint) -> Model:
    """Modelled where it hangs on a wall that stands at the origin."""
    outline = [(-0.45, 2.5), (-0.45, 1.1), (0, 0.8), (0.45, 1.1), (0.45, 2.5)]
    badge = panel([(0, 1.5), (0.2, 1.8), (0, 2.1), (-0.2, 1.8)], (-0.3, -0.28), _GOLD)
    return join(panel(outline, (-0.28, -0.25), cloth), badge, box((-0.55, 0.55), (-0.31, -0.24), (2.5, 2.57), WOOD))
