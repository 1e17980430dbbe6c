"""A sealed, connected dungeon from geomorphs: the starter tiles of base 4, an entrance and a treasure room."""

from __future__ import annotations

from wfc_engine import Connected, Count, Geomorph, Separation
from wfc_engine.interface import SQUARES, Finish, StarterMesh, starter_codes, starter_mesh

from . import dungeon_rooms
from .kit import Example, Model, Piece, Point, Tags
from .shapes import paint, scaled

_PAINTS = {
    Finish.ROCK: paint("Dungeon Rock", "2a2740", roughness=1.0),
    Finish.WALL: paint("Dungeon Wall", "77707f"),
    Finish.COPING: paint("Dungeon Coping", "8583a3"),
    Finish.CORRIDOR: paint("Dungeon Corridor", "e0b877"),
    Finish.CORRIDOR_DARK: paint("Dungeon Corridor Dark", "d2a866"),
    Finish.ROOM: paint("Dungeon Floor", "ecd9b0"),
    Finish.ROOM_DARK: paint("Dungeon Floor Dark", "dcc596"),
    Finish.CARPET: paint("Dungeon Carpet", "b3303a"),
    Finish.HEM: paint("Dungeon Hem", "7e1f2e"),
    Finish.MARBLE: paint("Dungeon Marble", "cfd3dc"),
    Finish.WATER: paint("Dungeon Water", "27b3c8", roughness=0.3),
    Finish.WOOD: paint("Dungeon Wood", "8f5628"),
    Finish.IRON: paint("Dungeon Iron", "33343c", roughness=0.5),
    Finish.GOLD: paint("Dungeon Gold", "ffc629", roughness=0.4),
    Finish.FLAME: paint("Dungeon Flame", "ff7a14"),
}
_CELL = (4.0, 4.0, 0.4)

KIND_WEIGHTS = {"sealed": 0.05, "cave": 0.05, "corner": 0.4, "tunnel": 0.3, "edge": 1.0, "standard": 1.0}
"""Mostly tiles with three or four open sides, so that a map nearly always hangs together."""
_WINDING = {"sealed": 0.5, "cave": 0.4, "corner": 0.7, "tunnel": 0.5, "edge": 0.6, "standard": 0.15}
"""With a constraint to see to that, there can be more dead ends."""
_ENTRANCE, _TREASURE = "Entrance", "Treasure"


def example() -> Example:
    pieces = [
        Piece(
            f"Dungeon {geomorph}{letter}",
            {"wfc_geomorph": geomorph.code, "wfc_weight": _weight(geomorph)},
            model_of(starter_mesh(geomorph, _CELL, variety)),
        )
        for geomorph in starter_codes(4)
        for variety, letter in enumerate("ab" if any(geomorph.digits) else "a")
    ]
    for name, build in ((_ENTRANCE, dungeon_rooms.entrance), (_TREASURE, dungeon_rooms.treasure_room)):
        tags: Tags = {"wfc_geomorph": dungeon_rooms.CODE, "wfc_weight": 0}
        pieces.append(Piece(name, tags, scaled(build(_PAINTS), *[_CELL[0] / SQUARES] * 3)))
    constraints = [
        Connected(sockets="ports"),
        Count(_ENTRANCE, exactly=1),
        Count(_TREASURE, exactly=1),
        Separation(_TREASURE, 3, others=_ENTRANCE),
    ]
    settings = {"size": (6, 5, 1), "cell_size": _CELL, "rotations": 4, "mirror": True, "geomorph_base": 4, "seed": 1}
    return Example("Dungeon", pieces, settings, constraints=constraints, route=f"{_ENTRANCE}, {_TREASURE}")


def model_of(mesh: StarterMesh, shift: Point = (0, 0, 0)) -> Model:
    return Model(
        list(map(tuple, (mesh.vertices + shift).tolist())),
        list(map(tuple, mesh.quads.tolist())),
        [_PAINTS[surface] for surface in mesh.surfaces.tolist()],
        [False] * len(mesh.quads),
    )


def _weight(geomorph: Geomorph) -> float:
    """Sides with one port are favoured, which leaves rock between the corridors."""
    return round(_WINDING[geomorph.kind] / 1.5 ** geomorph.digits.count(3), 2)
