"""Every kind of level, by the name that the settings give it."""

from __future__ import annotations

from .blocks.level import Blocks
from .houses.level import Houses
from .land.level import Land
from .level import Level
from .rooms.level import Rooms
from .town.level import Town
from .track.level import Track

LEVELS: dict[str, tuple[type[Level], str, str]] = {
    "NONE": (Level, "Tiles Only", "The tiles as their sockets allow, with no plan of a level"),
    "LAND": (Land, "Land", "A landscape: coasts, lakes, rivers, and roads that link the buildings"),
    "TOWN": (Town, "Town", "One road net round blocks, with buildings that face the street"),
    "TRACK": (Track, "Track", "One closed circuit with one start"),
    "ROOMS": (Rooms, "Rooms", "Rooms and corridors that can be walked through"),
    "HOUSES": (Houses, "Houses", "Houses with doors, windows and closed roofs"),
    "BLOCKS": (Blocks, "Blocks", "A structure of several heights, from pieces that stack"),
}
"""Each with its label and its description. A kind is stored by its place, so add new ones at the end."""
