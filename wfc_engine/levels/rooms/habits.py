"""How each kind of room is furnished."""

from __future__ import annotations

from typing import NamedTuple


class Habit(NamedTuple):
    lined: float
    """The share of its walls that things stand against."""
    heaps: float
    """For each cell, the heaps that are tried in the open."""
    lanes: float = 2.2
    """Between the things that stand in rows."""
    has_pillars: bool = False
    """Even if it is no great hall."""
    clutter: int = 0
    """How many sorts of small thing stand on the floor too."""
    litter: float = 0.6
    """For each cell, the loose things that are tried."""


HABITS = {
    "dining": Habit(0.8, 0.5, lanes=1.05),
    "store": Habit(0.95, 2),
    "quarters": Habit(0.9, 0.3),
    "workshop": Habit(0.9, 1, lanes=1.3),
    "shrine": Habit(0.7, 0, has_pillars=True, clutter=4),
    "ruin": Habit(0.85, 1.5, litter=1.5),
    "vault": Habit(0.9, 2, litter=1.5),
    "corridor": Habit(0.2, 0),
}
GREAT_HALL = 25
"""In cells."""
