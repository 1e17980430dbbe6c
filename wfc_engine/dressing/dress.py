"""Dressing, from start to finish."""

from __future__ import annotations

from dataclasses import dataclass

from ..base.arrays import Ints
from ..grid.grid import Grid
from ..pieces.options import option
from ..pieces.piece_set import PieceSet
from ..pieces.placements import Placements
from ..tiles.tileset import TileSet


@dataclass(frozen=True)
class DressingOptions:
    props: float = option(1.0, "Props", "How many props there are: 1 is as their tags say", 0, 4)


def dress(
    pieces: PieceSet, tiles: TileSet, grid: Grid, cells: Ints, built: Placements, seed: int, options: DressingOptions
) -> Placements:
    """The props and buildings that stand on what is `built`, and clear of what it has put there."""
    return Placements.joined([])
