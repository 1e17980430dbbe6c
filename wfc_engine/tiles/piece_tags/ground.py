"""What a ground tile is made of, and what lies beneath it."""

from __future__ import annotations

from .values import Readers, one_of

PLAIN = ("grass", "snow", "sand", "dirt", "stone", "pavement")
"""Open ground, with nothing running through it."""
TERRAINS = (*PLAIN, "road", "track", "river", "water", "coast", "bridge", "slope", "cliff")
READERS: Readers = {"wfc_terrain": one_of(TERRAINS)}
