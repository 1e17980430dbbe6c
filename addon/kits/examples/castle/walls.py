"""The curtain wall: one layer of masonry, and one of battlements that must face the same way."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ..kit import Model, Piece
from ..scenery import EARTH, GRASS, SHADOW, TIMBER, WOOD, boulder, bush
from ..shapes import Paints, Pair, both_sides, box, extruded, join, lathe, moved, panel, placed, scaled, turned
from .moat import WATERS, deck
from .parts import (
    BRICK,
    FOOTING,
    LAWN,
    PLINTH,
    SLATE,
    STONE,
    TRIM,
    WALK,
    WATERLINE,
    arch,
    banner,
    both_arms,
    inner_corner,
    merlons,
    opening,
    outer_corner,
    parapet,
    pool,
    road,
    stones,
    straight,
    tile,
)
from .towers import RADIUS, small_spire, tower_foot, tower_storey

_Sweep = Callable[[Sequence[Pair], Paints], Model]

_FACE, _BACK = -0.45, 0.35
_WALL = [(-0.64, 0.1), (-0.62, 0.6), (_FACE - 0.03, 1.0), (_FACE, 1.02), (_FACE, 2), (_BACK, 2), (_BACK, FOOTING)]
_WALL_PAINTS = [PLINTH, PLINTH, TRIM, STONE, STONE, STONE, STONE]
_SHORE = [(-0.84, WATERLINE), (-0.74, LAWN - 0.1), (-0.66, LAWN), (1, LAWN), (1, WATERLINE)]
_SHORE_PAINTS = [EARTH, GRASS, GRASS, GRASS, EARTH]
_TOWERS = "Wall Tower, Corner Tower, Corner, Gate"
_STAIR_WIDTH = (_BACK, 0.82)


def pieces() -> list[Piece]:
    return [*_masonry_pieces(), *_battlement_pieces()]


def _masonry_pieces() -> list[Piece]:
    blocks = stones(_FACE, [(0.62, 1.2), (0.78, 1.34), (0.36, 1.72)])
    inner_blocks = turned(stones(-_BACK, [(0.7, 0.8), (0.3, 1.5), (0.45, 1.36)]), 180)
    wall = join(_masonry(straight), blocks, inner_blocks)
    slit = opening(_FACE, 1.25, 0.09, 0.42)
    corner = join(_masonry(outer_corner), both_arms(placed(boulder(), -0.68, -0.77, 0.2)))
    along, round_corner = "yard wall> moat wall<", "wall< wall> moat moat"
    outlook, corner_outlook = f"-y: {WATERS}", f"-y: {WATERS}; -x: {WATERS}"
    return [
        tile("Wall", 3, "T", join(wall, slit), along, "wall!0", neighbors=outlook),
        tile(
            "Banner Wall",
            1,
            "T",
            join(wall, banner(_FACE, 1.9, 0.8)),
            along,
            "wall!0",
            neighbors=outlook,
            never="Banner Wall",
        ),
        tile("Stairs", 0.9, "F", join(wall, slit, _stairs()), along, "stair!0", neighbors=outlook, never="Stairs"),
        tile("Wall Tower", 1.3, "T", join(wall, tower_foot()), along, "bastion!0", neighbors=outlook, never=_TOWERS),
        tile("Gate", 1, "T", _gate(), "road wall> bridge wall<", "gate!0"),
        tile("Corner", 0.001, "L", corner, round_corner, "corner!0", neighbors=corner_outlook, never=_TOWERS),
        tile(
            "Corner Tower",
            2,
            "L",
            join(corner, tower_foot()),
            round_corner,
            "angle!0",
            neighbors=corner_outlook,
            never=_TOWERS,
        ),
        tile(
            "Inner Corner",
            4,
            "L",
            join(_masonry(inner_corner), both_arms(placed(bush(), 0.2, -0.62, LAWN))),
            "wall> wall< yard yard",
            "nook!0",
            never="Inner Corner",
        ),
    ]


def _battlement_pieces() -> list[Piece]:
    """Either layer may be decided first, so these weigh against air about as the masonry does against the village."""
    walk = join(_walk(straight), merlons(_FACE))
    door = turned(opening(-RADIUS, WALK + 0.02, 0.24, 0.55, WOOD), -90)
    post = box((_FACE - 0.12, _FACE + 0.14), (_FACE - 0.12, _FACE + 0.14), (0.5, 0.76), TRIM)
    corner = join(_walk(outer_corner), both_arms(merlons(_FACE, (-0.05, 0.35, 0.75))), post)
    nook = join(_walk(inner_corner), both_arms(scaled(merlons(_FACE, (0.75,)), y=-1)))
    corner_tower = join(_walk(outer_corner), tower_storey(), both_arms(join(door, merlons(_FACE, (0.75,)))))
    landing = box((0.55, 0.95), _STAIR_WIDTH, (0, WALK - 0.01), TRIM)
    along, round_corner = "air walk> air walk<", "walk< walk> air air"
    return [
        tile("Battlement", 40, "T", walk, along, bottom="wall!0"),
        tile("Stair Head", 9, "F", join(walk, landing), along, bottom="stair!0"),
        tile("Tower Battlement", 13, "T", join(walk, tower_storey(), both_sides(door)), along, "tower", "bastion!0"),
        tile("Gatehouse", 10, "T", _gatehouse(), along, bottom="gate!0"),
        tile("Corner Battlement", 0.01, "L", corner, round_corner, bottom="corner!0"),
        tile("Corner Tower Battlement", 40, "L", corner_tower, round_corner, "tower", "angle!0"),
        tile("Inner Battlement", 40, "L", nook, "walk> walk< air air", bottom="nook!0"),
    ]


def _masonry(sweep: _Sweep) -> Model:
    return join(pool(), sweep(_SHORE, _SHORE_PAINTS), sweep(_WALL, _WALL_PAINTS))


def _walk(sweep: _Sweep) -> Model:
    outline, paints = parapet(_FACE)
    lip = [(_BACK + 0.05, WALK), (_BACK + 0.05, WALK - 0.1), (_BACK, WALK - 0.1), (_BACK, 0)]
    return sweep([*outline, *lip], [*paints, TRIM, TRIM, STONE, STONE])


def _stairs() -> Model:
    steps, start, end = 8, -0.92, 0.55
    run, rise = (end - start) / steps, (2 - LAWN) / (steps + 0.3)
    treads = [(start + run * (step + ahead), LAWN + rise * (step + 1)) for step in range(steps) for ahead in (0, 1)]
    outline = [(start, FOOTING), *treads, (end, 2), (0.95, 2), (0.95, FOOTING)]
    return panel(outline, _STAIR_WIDTH, [BRICK, *[TRIM, BRICK] * steps, STONE, STONE, STONE])


def _gate() -> Model:
    front = [(-0.8, FOOTING), (-0.8, 2), (0.8, 2), (0.8, FOOTING), *arch(0.76, FOOTING, 1.3)]
    turret = lathe([(0.36, 0.1), (0.35, 0.6), (0.28, 1), (0.28, 2)], 8, [PLINTH, PLINTH, STONE])
    voussoirs = [*arch(0.96, LAWN, 1.26)[::-1], *arch(0.72, LAWN, 1.13)]
    bars = [box((x - 0.015, x + 0.015), (-0.42, -0.39), (1.1, 1.65), SHADOW) for x in (0.07, 0.21, 0.34)]
    rails = [box((-0.4, 0.4), (-0.43, -0.38), (z, z + 0.03), SHADOW) for z in (1.2, 1.36)]
    chain = extruded([(-0.95, 0.49), (-0.92, 0.49), (-0.53, 1.8), (-0.56, 1.8)], (0.3, 0.32), TIMBER)
    return join(
        pool(),
        straight(_SHORE, _SHORE_PAINTS),
        both_sides(join(extruded(_WALL, (0.7, 1), _WALL_PAINTS), moved(turret, 0.63, -0.55), chain, *bars)),
        panel(front, (-0.56, 0.56), STONE),
        panel(voussoirs, (-0.6, 0.6), TRIM),
        *rails,
        deck(-1, -0.5),
        road((-0.5, 1)),
    )


def _gatehouse() -> Model:
    turret = join(
        lathe([(0.28, 0), (0.28, 0.75), (0.32, 0.85), (0.32, 1.12)], 8, [STONE, BRICK, TRIM]),
        opening(-0.28, 0.3, 0.07, 0.3),
        small_spire(0.36, (1.12, 1.95)),
    )
    roof = extruded([(-0.64, 0.95), (0, 1.6), (0.64, 0.95)], (-0.88, 0.88), SLATE)
    side = join(
        _stub(),
        moved(turret, 0.63, -0.55),
        turned(opening(-0.8, WALK + 0.02, 0.24, 0.55, WOOD), -90),
        moved(turned(opening(-0.56, 0.35, 0.14, 0.35), 180), 0.35),
    )
    return join(
        box((-0.8, 0.8), (-0.56, 0.56), (0, 0.96), STONE),
        both_sides(side),
        roof,
        banner(-0.56, 0.85, 0.78),
    )


def _stub() -> Model:
    return _walk(lambda profile, paints: extruded(profile, (0.7, 1), paints))
