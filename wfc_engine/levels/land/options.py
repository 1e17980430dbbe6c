"""The sliders of a landscape."""

from __future__ import annotations

from dataclasses import dataclass

from ...pieces.options import option


@dataclass(frozen=True)
class LandOptions:
    water: float = option(0.4, "Water", "How much is sea and lakes: at 1, about half")
    island: bool = option(False, "Island", "The sea goes all round, rather than along one side")
    hills: float = option(0.5, "Hills", "How much of the land is raised in terraces")
    rivers: float = option(0.5, "Rivers", "How many rivers there are")
    roads: float = option(0.5, "Roads", "How many places there are for roads to link")
    one_route: bool = option(False, "One Route", "A single road winds from one end to another, in place of a net")
    scenery: float = option(0.5, "Scenery", "How much open ground gets the tiles that have woods, rocks or buildings")
    families: str = option(
        "", "Families", "The families of ground to use, with commas between. Each gets a region. Blank: the largest"
    )
