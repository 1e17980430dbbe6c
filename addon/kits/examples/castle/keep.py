"""The keep: a rectangle of sides, corners and middles, in storeys, with a turret on each corner."""

from __future__ import annotations

from ..kit import Model, Paint, Piece
from ..scenery import TIMBER, WOOD
from ..shapes import both_sides, box, drum, join, lathe, moved, panel
from .parts import (
    BRICK,
    FOOTING,
    GOLD,
    LAWN,
    PLINTH,
    SLATE,
    STONE,
    TRIM,
    WALK,
    banner,
    both_arms,
    lawn,
    merlons,
    opening,
    outer_corner,
    parapet,
    road,
    stones,
    straight,
    tile,
)
from .towers import donjon, tower_foot, tower_storey

_FACE = -0.3
_RIDGE = 1.4
_BASE = [(-0.49, FOOTING), (-0.47, 0.6), (_FACE - 0.03, 1.0), (_FACE, 1.02), (_FACE, 2), (1, 2), (1, FOOTING)]
_BASE_PAINTS = [PLINTH, PLINTH, TRIM, STONE, WOOD, STONE, STONE]
_STOREY = [
    (_FACE, 0),
    (_FACE, 0.04),
    (_FACE - 0.05, 0.06),
    (_FACE - 0.05, 0.13),
    (_FACE, 0.16),
    (_FACE, 2),
    (1, 2),
    (1, 0),
]
_STOREY_PAINTS = [STONE, TRIM, TRIM, TRIM, STONE, STONE, STONE, STONE]


def pieces() -> list[Piece]:
    return [*_ground_floor(), *_storeys(), *_roofs()]


def _ground_floor() -> list[Piece]:
    wall = join(lawn(), straight(_BASE, _BASE_PAINTS), stones(_FACE, [(0.7, 1.2), (0.55, 1.7)]))
    corner = join(lawn(), outer_corner(_BASE, _BASE_PAINTS), tower_foot())
    core, wing = (join(lawn(), _room(FOOTING, walls, WOOD)) for walls in (BRICK, STONE))
    slit = opening(_FACE, 1.25, 0.11, 0.45)
    # A wall backs on the core or a wing, and a wing touches the core: so these weights cannot start a second keep.
    backing = "+y: Keep Core, Keep Wing"
    return [
        tile("Keep Core", 50_000, "T", core, "hall hall entry hall", "core", treatment="missing"),
        tile("Keep Wing", 500, "T", wing, "hall", "floor", neighbors="-y: Keep Core"),
        tile("Keep Wall", 1000, "T", join(wall, slit), "hall keep> yard keep<", "keep!0", neighbors=backing),
        tile("Keep Door", 1000, "T", join(wall, _porch()), "entry keep> road keep<", "keep!0", neighbors=backing),
        tile("Keep Corner", 1000, "L", corner, "keep< keep> yard yard", "quoin!0", never="Keep Corner"),
    ]


def _storeys() -> list[Piece]:
    windows = both_sides(moved(opening(_FACE, 0.75, 0.24, 0.7), 0.55))
    wall = join(straight(_STOREY, _STOREY_PAINTS), windows, stones(_FACE, [(0.8, 0.35), (0.3, 1.7)]))
    corner = join(outer_corner(_STOREY, _STOREY_PAINTS), tower_storey())
    chamber, room = (_room(0, walls, STONE) for walls in (BRICK, STONE))
    glazed, hung = join(wall, opening(_FACE, 0.75, 0.24, 0.7)), join(wall, banner(_FACE, 1.6, 1.15))
    along, round_corner = "room storey> air storey<", "storey< storey> air air"
    return [
        # The first storey far outweighs the roof, so the keep stands above the walls wherever the grid is high enough.
        tile("Storey Wall", 100, "T", glazed, along, "upper!0", "keep!0"),
        tile("Storey Banner", 100, "T", hung, along, "upper!0", "keep!0"),
        tile("Storey Corner", 200, "L", corner, round_corner, "upper_quoin!0", "quoin!0"),
        tile("Storey Room", 200, "X", room, "room", "loft", "floor"),
        tile("Great Chamber", 200, "X", chamber, "room", "crown", "core"),
        tile("Upper Wall", 0.15, "T", wall, along, "upper!0", "upper!0"),
        tile("Upper Corner", 0.15, "L", corner, round_corner, "upper_quoin!0", "upper_quoin!0"),
        tile("Upper Room", 0.15, "X", room, "room", "loft", "loft"),
        tile("Upper Chamber", 0.15, "X", chamber, "room", "crown", "crown"),
    ]


def _roofs() -> list[Piece]:
    outline, paints = parapet(_FACE)
    slates = [(0.1, WALK), (0.4, 0.66), (0.38, 0.7), (0.7, 1.05), (0.68, 1.09), (1, _RIDGE)]
    profile, paints = [*outline, *slates, (1, WALK), (1, 0)], [*paints, *[SLATE] * len(slates), STONE, STONE]
    side = join(straight(profile, paints), merlons(_FACE), _dormer())
    corner = join(outer_corner(profile, paints), both_arms(merlons(_FACE, (0.8,))), tower_storey())
    crown, middle = (lathe([(1, 0), (1, WALK), (1, _RIDGE)], 4, [walls, SLATE]) for walls in (BRICK, STONE))
    cap = join(lathe([(0.98, _RIDGE - 0.01), (0, 1.85)], 4, SLATE), lathe([(0.05, 1.8), (0, 1.98)], 4, GOLD))
    return [
        tile("Keep Roof", 1, "T", side, "attic eaves> air eaves<", bottom="keep!0|upper!0"),
        tile("Roof Corner", 1, "L", corner, "eaves< eaves> air air", "turret", "quoin!0|upper_quoin!0"),
        tile("Roof Middle", 1, "X", join(middle, cap), "attic", bottom="floor|loft"),
        tile("Donjon Foot", 2, "X", join(crown, donjon(1)), "attic", "donjon", "core|crown"),
    ]


def _room(foot: float, walls: Paint, ceiling: Paint) -> Model:
    """Nobody sees inside the keep, but its paints tell Detect which rooms belong together."""
    room = drum(1, (foot, 2), 4, walls)
    room.paints = [ceiling if all(room.vertices[corner][2] == 2 for corner in face) else walls for face in room.faces]
    return room


def _porch() -> Model:
    front = [(-0.52, FOOTING), (-0.52, 1.5), (0, 1.82), (0.52, 1.5), (0.52, FOOTING)]
    roof = [(-0.62, 1.42), (-0.62, 1.5), (0, 1.92), (0.62, 1.5), (0.62, 1.42), (0, 1.8)]
    return join(
        panel(front, (-0.62, -0.2), STONE),
        panel(roof, (-0.7, -0.2), SLATE),
        opening(-0.62, LAWN + 0.14, 0.52, 0.82, WOOD),
        box((-0.012, 0.012), (-0.67, -0.6), (LAWN + 0.1, 1.4), TIMBER),
        box((-0.42, 0.42), (-0.9, -0.6), (FOOTING, LAWN + 0.08), TRIM),
        box((-0.36, 0.36), (-0.78, -0.6), (FOOTING + 0.01, LAWN + 0.14), TRIM),
        road((-1, -0.6)),
    )


def _dormer() -> Model:
    front = [(-0.2, 0.3), (-0.2, 0.9), (0, 1.12), (0.2, 0.9), (0.2, 0.3)]
    roof = [(-0.28, 0.8), (-0.28, 0.87), (0, 1.2), (0.28, 0.87), (0.28, 0.8), (0, 1.1)]
    return join(panel(front, (0.2, 0.9), TRIM), panel(roof, (0.14, 0.95), SLATE), opening(0.22, 0.58, 0.15, 0.32))
