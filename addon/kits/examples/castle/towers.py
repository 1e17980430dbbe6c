"""Round towers for the walls and the keep's corners, and the square donjon."""

from __future__ import annotations

from ..kit import Model, Piece
from ..scenery import WOOD
from ..shapes import Pair, around, both_sides, box, drum, join, lathe, moved, turned
from .parts import BRICK, GOLD, PLINTH, SLATE, STONE, TRIM, banner, flag, lawn, merlons, opening, stones, tile

RADIUS = 0.78
_DONJON = 0.74


def pieces() -> list[Piece]:
    def upper(name: str, weight: float, symmetry: str, model: Model, bottom: str, top: str = "air") -> Piece:
        return tile(name, weight, symmetry, model, top=top, bottom=bottom)

    round_cone = join(_gallery(0.5), _cone(0.96, (0.5, 1.62), 0.02, 12, 3), _finial(1.56))
    round_spire = join(_gallery(0.8), _windows(0.86), _cone(0.97, (0.8, 2), 0.34, 12, 3))
    square_cone = join(_donjon_crown(), _cone(0.66, (0.45, 1.65), 0.02, 4, 3), _finial(1.58))
    square_spire = join(_donjon_crown(), drum(0.6, (0.2, 1), 4, STONE), _cone(0.74, (1, 2), 0.36, 4, 2))
    watchtower = join(
        lawn(),
        tower_foot(),
        opening(-0.92, 0.47, 0.3, 0.6, WOOD),
        box((-0.24, 0.24), (-0.91, -0.6), (0.4, 1.16), PLINTH),
    )
    return [
        tile(
            "Watchtower",
            0.05,
            "T",
            watchtower,
            "yard",
            top="tower",
            never="Watchtower, Wall Tower, Corner Tower, Keep Corner",
        ),
        upper("Tower", 0.1, "X", tower_storey(), "tower", "turret"),
        upper("Tower Top", 0.7, "X", _crenels(), "tower"),
        upper("Tower Roof", 0.8, "X", round_cone, "tower|turret"),
        upper("Spire", 8, "X", round_spire, "turret", "spire"),
        upper("Spire Tip", 1, "F", join(_cone(0.34, (0, 0.85), 0.02, 12, 2), flag(0.7, 1.5)), "spire"),
        upper("Donjon", 50, "X", join(donjon(0), around(banner(-_DONJON, 1.75, 1.2), 4)), "donjon", "belfry"),
        upper("Donjon Roof", 0.05, "X", square_cone, "donjon|belfry"),
        upper("Donjon Spire", 2, "X", square_spire, "donjon|belfry", "pinnacle"),
        upper("Donjon Tip", 1, "F", join(_cone(0.36, (0, 1.05), 0.02, 4, 2), flag(0.9, 1.9)), "pinnacle"),
    ]


def tower_foot() -> Model:
    profile = [(0.94, 0.1), (0.92, 0.6), (RADIUS + 0.03, 1.0), (RADIUS, 1.02), (RADIUS, 2)]
    return join(lathe(profile, 12, [PLINTH, PLINTH, TRIM, STONE]), _round_stones(1.23, 1.68))


def tower_storey() -> Model:
    body = join(drum(RADIUS, (0, 2), 12, STONE), drum(RADIUS + 0.04, (0.04, 0.14), 12, TRIM))
    return join(body, _round_stones(0.54, 1.55), around(opening(-RADIUS, 1.15, 0.13, 0.45), 4))


def donjon(foot: float) -> Model:
    quoins = stones(-_DONJON, [(0.6, z) for z in (0.35, 0.85, 1.35, 1.8) if z > foot])
    return join(drum(_DONJON, (foot, 2), 4, STONE), around(quoins, 4))


def small_spire(radius: float, z: Pair) -> Model:
    return _cone(radius, z, 0.0, 8, 2)


def _round_stones(low: float, high: float) -> Model:
    on_a_flat = join(
        box((-0.17, 0.07), (-RADIUS - 0.02, -RADIUS + 0.02), (low, low + 0.12), BRICK),
        box((-0.04, 0.18), (-RADIUS - 0.02, -RADIUS + 0.02), (high, high + 0.12), BRICK),
    )
    return around(both_sides(turned(on_a_flat, 30)), 4)


def _gallery(top: float) -> Model:
    """The tower's head, corbelled out."""
    profile = [(RADIUS, 0), (RADIUS, 0.08), (0.86, 0.24), (0.86, top + 0.02)]
    return lathe(profile, 12, [STONE, BRICK, TRIM])


def _windows(radius: float) -> Model:
    return around(opening(-radius + 0.02, 0.4, 0.13, 0.25), 12)


def _crenels() -> Model:
    profile = [(RADIUS, 0), (RADIUS, 0.22), (0.92, 0.22), (0.92, 0.58), (0.75, 0.58), (0.75, 0.36), (0, 0.36)]
    merlon = box((-0.14, 0.14), (-0.92, -0.75), (0.58, 0.84), TRIM)
    corbel = box((-0.06, 0.06), (-0.89, -0.7), (0.06, 0.23), BRICK)
    return join(lathe(profile, 12, [STONE, STONE, TRIM, TRIM, TRIM, WOOD]), around(join(merlon, corbel), 12))


def _cone(radius: float, z: Pair, top_radius: float, sides: int, courses: int) -> Model:
    """Slates in overlapping courses."""
    profile = []
    for course in range(courses):
        for share, lip in ((course / courses, 0.035 if course else 0.0), ((course + 1) / courses, 0.0)):
            # Slightly hollow, like a witch's hat.
            inwards = share * (1.25 - 0.25 * share)
            profile.append((radius + (top_radius - radius) * inwards + lip, z[0] + (z[1] - z[0]) * share))
    return lathe(profile, sides, SLATE)


def _finial(foot: float) -> Model:
    return lathe([(0.03, foot), (0.03, foot + 0.1), (0.07, foot + 0.16), (0, foot + 0.36)], 4, GOLD)


def _donjon_crown() -> Model:
    profile = [(_DONJON, 0), (_DONJON, 0.18), (_DONJON + 0.12, 0.18), (_DONJON + 0.12, 0.5)]
    turret = join(lathe([(0.04, 0.02), (0.2, 0.25), (0.2, 0.85)], 8, [BRICK, TRIM]), small_spire(0.25, (0.85, 1.45)))
    corners = around(moved(turret, 0.72, 0.72), 4)
    return join(lathe(profile, 4, [STONE, STONE, TRIM]), around(merlons(-_DONJON, (-0.22, 0.22)), 4), corners)
