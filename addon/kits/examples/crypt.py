"""Separate floors, walls and furniture, modelled as such kits are: no piece is a tile, and origins lie anywhere."""

from __future__ import annotations

from itertools import product

from . import crypt_furniture
from .crypt_furniture import IRON, WOOD
from .kit import Example, Model, Paint, Piece, Tags
from .shapes import block, both_sides, box, extruded, join, lathe, moved, paint, panel, prism, turned

_CELL = 3.0
_STONE, _COPING, _BRICK = (
    paint("Crypt Stone", "8d93a3"),
    paint("Crypt Coping", "555a6b"),
    paint("Crypt Brick", "a9afbd"),
)
_PLASTER, _MOSS = paint("Crypt Plaster", "d8c8a4"), paint("Crypt Moss", "5f9a4c")
_FLAGS, _PLANKS = (
    [paint(f"Crypt Flag {n}", each) for n, each in enumerate(("a39a8c", "988f82", "ada596"))],
    paint("Crypt Plank", "a8703f"),
)
_EARTH = paint("Crypt Earth", "7d6650")
_COURSES = [(0.3, (0, 0.3), _COPING), (0.2, (0.3, 2.7), _STONE), (0.3, (2.7, 3), _COPING)]
"""A wall from the ground up: half its thickness, the heights, and the paint."""


def example() -> Example:
    pieces = [*_walls(), *_floors(), *crypt_furniture.pieces()]
    settings = {"size": (14, 14, 1), "cell_size": (_CELL,) * 3, "level.kind": "ROOMS"}
    return Example("Crypt", pieces, settings)


def _stretch(start: float, end: float, face: Paint = _STONE) -> Model:
    return join(*(box((start, end), (-half, half), z, face if each is _STONE else each) for half, z, each in _COURSES))


def _bricks(*places: tuple[float, float]) -> Model:
    return join(*(box((x - 0.2, x + 0.2), (-0.23, 0.23), (z, z + 0.18), _BRICK) for x, z in places))


def _junction(*turns: int) -> Model:
    """A post, and an arm half a cell long for each turn."""
    return join(block(0.7, 0.7, (0, 3), _COPING), *(turned(_stretch(0.35, 1.5), 90 * turn) for turn in turns))


def _holed(half: float, sill: float, lintel: float, face: Paint) -> Model:
    sides = both_sides(_stretch(half, 1.5, face))
    over = [box((-half, half), (-0.2, 0.2), (lintel, 2.7), face), block(2 * half, 0.6, (2.7, 3), _COPING)]
    under = [block(2 * half, 0.6, (0, 0.3), _COPING), block(2 * half, 0.4, (0.3, sill), face)] if sill else []
    haunch = panel([(half, lintel - 0.35), (half, lintel), (half - 0.35, lintel)], (-0.2, 0.2), face)
    return join(sides, *over, *under, both_sides(haunch))


def _walls() -> list[Piece]:
    wall, timber = {"wfc_role": "wall"}, {"wfc_family": "timber"}
    plain = join(_stretch(-1.5, 1.5), _bricks((-0.9, 0.7), (0.8, 2.1), (1, 0.9)))
    beams = both_sides(box((1.15, 1.35), (-0.26, 0.26), (0.3, 2.7), WOOD))
    bars = join(*(moved(block(0.06, 0.06, (1.1, 2.2), IRON), x) for x in (-0.3, 0, 0.3)))
    moss = join(*(box((x, x + 0.5), (-0.22, 0.22), (0.3, z), _MOSS) for x, z in ((-1, 1.1), (-0.5, 0.7), (0.6, 0.9))))
    door = join(
        box((0, 1.5), (-0.05, 0.05), (0.06, 2.15), WOOD),
        *(box((0.02, 1.3), (-0.07, 0.07), (z, z + 0.12), IRON) for z in (0.5, 1.6)),
    )
    steps = [(y, z) for n in range(10) for y, z in ((0.3 * n - 3, 0.3 * n), (0.3 * n - 3, 0.3 * n + 0.3))]
    profile = [(0.4, 0), (0.4, 0.35), (0.27, 0.5), (0.27, 2.5), (0.4, 2.65), (0.4, 3)]
    return [
        Piece("Wall", wall, plain),
        Piece("Wall Mossy", wall | {"wfc_weight": 0.2}, join(plain, moss)),
        Piece("Wall Half", wall, _stretch(0, 1.5)),
        Piece("Wall Corner", wall, _junction(1, 2)),
        Piece("Wall T", wall, _junction(0, 1, 2)),
        Piece("Wall Crossing", wall, _junction(0, 1, 2, 3)),
        Piece("Wall Window", {"wfc_role": "window"}, join(_holed(0.55, 1.1, 2.2, _STONE), bars)),
        Piece("Wall Doorway", {"wfc_role": "doorway"}, _holed(0.75, 0, 2.2, _STONE)),
        Piece(
            "Wall Timber", wall | timber | {"wfc_weight": 0.6}, turned(join(_stretch(-1.5, 1.5, _PLASTER), beams), 90)
        ),
        Piece("Wall Timber Half", wall | timber, _stretch(0, 1.5, _PLASTER)),
        Piece("Wall Timber Doorway", {"wfc_role": "doorway"} | timber, join(_holed(0.75, 0, 2.2, _PLASTER), beams)),
        Piece("Door", {"wfc_role": "door"}, door),
        Piece("Pillar", {"wfc_role": "pillar"}, lathe(profile, 8, [_COPING, _COPING, _STONE, _COPING, _COPING])),
        Piece("Stairs", {"wfc_role": "stairs"}, extruded([*steps, (0, 3), (0, 0)], (-1.3, 1.3), _FLAGS[0])),
    ]


def _floors() -> list[Piece]:
    """Their origins are at a corner."""

    def flags(count: int) -> Model:
        places = product(range(count), repeat=2)
        stones = (
            moved(block(0.7, 0.7, (0.03, 0.05), _FLAGS[(x + y * y + x * y) % 3]), 0.75 * x + 0.375, 0.75 * y + 0.375)
            for x, y in places
        )
        return join(box((0, 0.75 * count), (0, 0.75 * count), (-0.1, 0.03), _COPING), *stones)

    def floor(family: str, rooms: str = "", weight: float = 1) -> Tags:
        said: Tags = {"wfc_role": "floor", "wfc_weight": weight, "wfc_family": family, "wfc_rooms": rooms}
        return {tag: value for tag, value in said.items() if value}

    moss = prism([(0.2, 0.5), (0.7, 0.2), (1.2, 0.6), (1, 1.2), (0.4, 1.1)], (0.03, 0.06), _MOSS)
    boards = (box((0.5 * n + 0.015, 0.5 * n + 0.485), (0, 3), (0.03, 0.05), _PLANKS) for n in range(6))
    return [
        Piece("Floor", floor(""), flags(4)),
        Piece("Floor Small", floor(""), flags(2)),
        Piece("Floor Small Mossy", floor("", weight=0.2), join(flags(2), moss)),
        Piece(
            "Floor Wood",
            floor("wood", "dining, quarters, workshop"),
            join(box((0, 3), (0, 3), (-0.1, 0.03), WOOD), *boards),
        ),
        Piece("Floor Dirt", floor("dirt", "store, ruin"), box((0, 3), (0, 3), (-0.1, 0.05), _EARTH)),
    ]
