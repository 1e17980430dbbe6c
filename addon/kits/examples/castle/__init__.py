"""A moated castle.

Local rules give it a plan. Only a bank can face the outside, and only a wall can face the moat, so one wall closes
round the bailey. The keep's core outweighs everything, so it is placed first; its door needs a road, the road a gate,
and the gate a bridge. The bank allows one bridge, so there is one core.
"""

from __future__ import annotations

from wfc_engine import Border

from ..kit import Example, Piece
from ..scenery import EARTH, ROCK
from ..shapes import lathe
from . import bailey, keep, moat, towers, walls
from .parts import tile


def example() -> Example:
    ground = lathe([(1, 1.3), (1, 1.65), (1, 2)], 4, [ROCK, EARTH])
    pieces = [
        Piece("Air", {"wfc_symmetry": "X", "wfc_weight": 100.0}),
        # Ground spreads to every border, where it would have to lie on one of these two: so it is only at the bottom.
        tile("Ground", 1, "X", ground, "earth", top="earth", bottom="air", never="-z: Air, Bank Corner"),
        *moat.pieces(),
        *walls.pieces(),
        *towers.pieces(),
        *keep.pieces(),
        *bailey.pieces(),
    ]
    # These two sockets are named as Detect names them, so the borders still hold when it has tagged the kit.
    borders = {
        "-z": Border(tiles="Ground"),
        "+z": Border(socket="air"),
        **dict.fromkeys(("-x", "+x", "-y", "+y"), Border(socket="air|earth|long_grass")),
    }
    return Example("Castle", pieces, {"size": (14, 14, 7), "cell_size": (2.0, 2.0, 2.0), "seed": 6}, borders)
