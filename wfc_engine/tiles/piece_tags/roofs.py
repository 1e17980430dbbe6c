"""What a piece is to a house and its roof."""

from __future__ import annotations

from .values import Readers, one_of

ROOF_FORMS = ("slope", "hip", "valley", "ridge", "ridge_end", "point", "flat", "verge", "gable", "dormer")
FIXTURES = ("chimney", "sails", "wheel", "hanging", "fence", "gate", "centrepiece", "stall", "road", "paving", "ground")
READERS: Readers = {"wfc_roof": one_of(ROOF_FORMS), "wfc_fixture": one_of(FIXTURES)}
