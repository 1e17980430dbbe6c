"""A race track's sliders."""

from __future__ import annotations

from dataclasses import dataclass

from ...pieces.options import option


@dataclass(frozen=True)
class TrackOptions:
    bends: float = option(0.6, "Bends", "From an oval to a circuit that winds through its own infield")
    chicanes: float = option(0.5, "Chicanes", "How often a straight has a chicane or parts round an island")
    bridges: int = option(1, "Bridges", "How often the circuit crosses itself, if the kit and the room allow", 0, 4)
    pit_lane: bool = option(True, "Pit Lane", "A pit lane beside the start, if the kit and the room allow")
    trackside: float = option(0.7, "Trackside", "How much of the circuit has stands, barriers, boards and flags")
