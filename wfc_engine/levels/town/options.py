"""A town's sliders."""

from __future__ import annotations

from dataclasses import dataclass

from ...pieces.options import option


@dataclass(frozen=True)
class TownOptions:
    spread: float = option(0.8, "Spread", "How much of the grid has streets. The rest is countryside")
    block_size: int = option(4, "Block Size", "About how many cells lie between one street and the next", 2, 12)
    buildings: float = option(0.75, "Buildings", "The share of the cells beside a road that are built on")
    height: float = option(0.5, "Height", "From the kit's lowest buildings to its tallest. The centre is taller")
    parks: float = option(0.2, "Parks", "The share of the blocks that are parks and squares")
    lamps: float = option(0.34, "Lamps", "The share of straight road that has a lamp")
