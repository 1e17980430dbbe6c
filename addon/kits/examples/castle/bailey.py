"""The village inside the walls."""

from __future__ import annotations

from ..kit import Model, Paint, Piece
from ..scenery import (
    AUTUMN,
    EARTH,
    LEAF,
    LINEN,
    PLASTER,
    ROCK,
    SHADOW,
    STRAW,
    TERRACOTTA,
    TIMBER,
    WATER,
    WOOD,
    boulder,
    bush,
    cottage,
    gable_roof,
    haystack,
    lump,
    oak,
    pine,
    tuft,
)
from ..shapes import around, block, both_sides, box, drum, extruded, join, lathe, moved, placed, turned
from .parts import BRICK, CRIMSON, LAWN, PAVING, lawn, paved, road, tile

_PATH = 0.5


def pieces() -> list[Piece]:
    def plot(name: str, weight: float, *props: Model, sides: str = "yard") -> Piece:
        """Two alike never touch, which keeps the village varied."""
        paths = [_path(90 * side) for side, socket in enumerate(sides.split()) if socket == "path"]
        return tile(name, weight, "F", join(lawn(), *paths, moved(join(*props), z=LAWN)), sides, never=name)

    on_path = "yard yard path yard"
    junction = drum(_PATH / 2 + 0.08, (LAWN - 0.05, LAWN + 0.026), 8, PAVING)
    square = drum(0.8, (-0.05, 0.026), 8, PAVING)
    street = join(lawn(), road((-1, 1)), _cobbles())
    crossing = join(street, both_sides(turned(paved(_PATH, (0.45, 1)), 90)))
    tufts = [placed(tuft(), x, y) for x, y in [(-0.5, 0.4), (0.3, -0.5), (0.6, 0.55)]]
    return [
        tile("Lawn", 0.7, "F", join(lawn(), moved(join(*tufts), z=LAWN)), "yard"),
        tile("Road", 0.3, "I", street, "road yard road yard"),
        tile("Crossing", 0.6, "I", crossing, "road path road path", never="Crossing"),
        tile("Path", 0.6, "I", join(lawn(), paved(_PATH, (-1, 1))), "path yard path yard"),
        tile(
            "Path Bend", 0.3, "L", join(lawn(), _path(0), _path(90), junction), "path path yard yard", never="Path Bend"
        ),
        tile(
            "Path Fork",
            0.3,
            "T",
            join(lawn(), *map(_path, (90, 180, 270)), junction),
            "yard path path path",
            never="Path Fork",
        ),
        plot("Oak", 0.7, placed(oak(), 0.1, 0.1, size=1.4), placed(bush(), -0.6, -0.55)),
        plot("Orchard", 0.35, placed(oak(AUTUMN), -0.3, 0.3, size=1.2), placed(oak(), 0.45, -0.4, size=0.9, turn=70)),
        plot(
            "Pines",
            0.45,
            placed(pine(), -0.3, 0.3, size=1.28),
            placed(pine(), 0.45, -0.2),
            placed(boulder(), -0.3, -0.5),
        ),
        plot("Garden", 0.4, _garden()),
        plot(
            "Hay",
            0.2,
            placed(haystack(), -0.3, 0.25, size=1.7),
            placed(haystack(), 0.4, -0.1, size=1.3),
            _barrels(-0.3, -0.6),
        ),
        plot("Cottage", 1.8, placed(cottage(), 0, 0.15, size=1.12), _barrels(0.55, -0.6), sides=on_path),
        plot(
            "Thatched Cottage",
            0.6,
            placed(cottage(STRAW), 0, 0.1, size=1.05),
            placed(bush(), -0.6, -0.6),
            sides=on_path,
        ),
        plot("Well", 0.2, square, _well(), sides="path yard path yard"),
        plot("Market", 0.3, square, placed(_stall(CRIMSON), 0, 0.2), _barrels(0.4, -0.45), sides=on_path),
        tile("Hall End", 0.5, "E", join(lawn(), moved(_hall_end(), z=LAWN)), "yard barn yard yard"),
        tile(
            "Hall", 0.25, "I", join(lawn(), moved(_hall(-1, (-0.5, 0.5)), z=LAWN)), "yard barn yard barn", never="Hall"
        ),
    ]


def _path(turn: float) -> Model:
    """From near the middle to +Y. It stops short, so that two never overlap."""
    return turned(paved(_PATH, (_PATH / 2, 1)), turn)


def _cobbles() -> Model:
    spots = [(0.22, 0.75), (0.1, 0.42), (0.28, 0.15)]
    cobble = block(0.16, 0.12, (LAWN, LAWN + 0.035), BRICK)
    return around(both_sides(join(*(moved(cobble, x, y) for x, y in spots))), 2)


def _barrels(x: float, y: float) -> Model:
    barrel = lathe([(0.085, -0.02), (0.11, 0.1), (0.11, 0.15), (0.085, 0.26)], 8, [WOOD, TIMBER, WOOD])
    return join(moved(barrel, x, y), placed(block(0.18, 0.18, (-0.02, 0.18), WOOD), x + 0.24, y + 0.03, turn=20))


def _garden() -> Model:
    ridge = extruded([(-0.15, 0), (-0.07, 0.08), (0.07, 0.08), (0.15, 0)], (-0.62, 0.62), EARTH)
    crops = [
        placed(lump(colour), x, y, 0.07, 0.1, 200 * x)
        for y, colour in ((-0.42, LEAF), (0, AUTUMN), (0.42, LEAF))
        for x in (-0.45, -0.15, 0.15, 0.45)
    ]
    posts = [moved(block(0.05, 0.05, (-0.02, 0.28), WOOD), x, 0.8) for x in (-0.8, -0.4, 0, 0.4)]
    fence = around(join(*posts, box((-0.79, 0.79), (0.79, 0.81), (0.16, 0.22), WOOD)), 4)
    return join(block(1.45, 1.4, (-0.02, 0.02), EARTH), *(moved(ridge, y=y) for y in (-0.42, 0, 0.42)), *crops, fence)


def _well() -> Model:
    shaft = lathe([(0.3, 0), (0.3, 0.3), (0.21, 0.3), (0.21, 0.2), (0, 0.2)], 8, [ROCK, BRICK, ROCK, WATER])
    posts = both_sides(box((0.23, 0.28), (-0.025, 0.025), (0.25, 0.88), TIMBER))
    windlass = box((-0.33, 0.33), (-0.02, 0.02), (0.52, 0.56), WOOD)
    return join(shaft, posts, windlass, gable_roof(0.74, 0.62, 0.64, 0.24, TERRACOTTA, 2))


def _stall(stripe: Paint) -> Model:
    awning = [(-0.42, 0.58), (-0.42, 0.68), (0, 0.9), (0.42, 0.68), (0.42, 0.58), (0.4, 0.65), (0, 0.86), (-0.4, 0.65)]
    stripes = [extruded(awning, (0.16 * n - 0.56, 0.16 * n - 0.4), (stripe, LINEN)[n % 2]) for n in range(7)]
    poles = around(both_sides(moved(block(0.04, 0.04, (0, 0.71), TIMBER), 0.5, 0.32)), 2)
    wares = [placed(lump(colour), x, -0.22, 0.3, 0.09) for x, colour in ((-0.3, AUTUMN), (0, LEAF), (0.3, CRIMSON))]
    return join(*stripes, poles, box((-0.47, 0.47), (-0.36, -0.08), (0, 0.3), WOOD), *wares)


def _hall(start: float, bays: tuple[float, ...]) -> Model:
    """A length of a long house, from `start` to the cell's +X side."""
    upper = [(-0.58, 0.42), (0.58, 0.42), (0.58, 0.85), (0, 1.4), (-0.58, 0.85)]
    window = box((-0.11, 0.11), (-0.59, 0.59), (0.53, 0.72), SHADOW)
    studs = both_sides(box((0.27, 0.33), (-0.595, 0.595), (0.45, 0.82), TIMBER))
    overhang = start if start == -1 else start - 0.12
    roof = moved(gable_roof(1 - overhang, 1.44, 0.73, 0.7, TERRACOTTA, 4), (1 + overhang) / 2)
    return join(
        box((start, 1), (-0.54, 0.54), (-0.03, 0.4), BRICK),
        box((start, 1), (-0.61, 0.61), (0.4, 0.46), TIMBER),
        extruded([(y, max(z, 0.46)) for y, z in upper], (start, 1), PLASTER),
        roof,
        *(moved(join(window, studs), x) for x in bays),
    )


def _hall_end() -> Model:
    return join(
        _hall(-0.65, (-0.22, 0.55)),
        box((-0.68, -0.6), (-0.16, 0.16), (-0.02, 0.55), WOOD),
        box((-0.665, -0.6), (-0.09, 0.09), (0.85, 1.08), SHADOW),
        box((-0.675, -0.6), (-0.57, 0.57), (0.72, 0.78), TIMBER),
    )
