"""A castle."""

from __future__ import annotations

from wfc_engine import Border

from .kit import Example, Piece
from .scenery import GRASS, ROCK, TERRACOTTA
from .shapes import block, drum, lathe


def example() -> Example:
    pieces = [
        Piece("Air", {"wfc_symmetry": "X", "wfc_weight": 8.0}),
        Piece("Ground", {"wfc_symmetry": "X", "wfc_weight": 0.0}, block(2, 2, (1.5, 2), GRASS)),
        Piece("Tower", {"wfc_top": "tower", "wfc_bottom": "tower|air"}, drum(0.8, (0, 2), 12, ROCK)),
        Piece("Roof", {"wfc_bottom": "tower"}, lathe([(0.8, 0), (0, 1.8)], 12, TERRACOTTA)),
    ]
    borders = {"-z": Border(tiles="Ground"), "+z": Border(socket="air")}
    return Example("Castle", pieces, {"size": (16, 16, 8), "cell_size": (2.0, 2.0, 2.0)}, borders)
