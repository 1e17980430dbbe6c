"""What the user sets."""

from __future__ import annotations

from dataclasses import dataclass

from ...pieces.options import option

_DOORS = {
    "OPEN": "Doors stand open, so that every room can be walked into",
    "SHUT": "Doors are shut, for a game that opens them",
    "NONE": "Doorways have no doors",
}


@dataclass(frozen=True)
class RoomsOptions:
    room_size: int = option(4, "Room Size", "The cells along the side of a usual room", 2, 16)
    corridors: float = option(0.18, "Corridors", "The share of the floor that is corridor", 0, 0.4)
    loops: float = option(0.25, "Loops", "Further doors for each room. At 0, no door is there without need")
    ceilings: bool = option(False, "Ceilings", "Close every room from above")
    doors: str = option("OPEN", "Doors", "How the doors stand", choices=_DOORS)
    codes: str = option("", "Geomorphs", "Geomorph codes to draw the plan from, such as 0011 0101 0111. Blank: none")
