"""The pieces of a stacking kit that link its heights, or dress its faces. A word suggests, and the shape decides."""

from __future__ import annotations

import numpy as np

from ..words import words_of
from .forms import Form

_LADDER = {"ladder"}
_BRIDGE = {"bridge", "walkway", "catwalk"}
_RAIL = {"fence", "rail", "railing", "hedge", "balustrade"}
_HANGING = {"banner", "shield", "awning", "tapestry", "poster", "crest"}
_FINIAL = {"flag", "pennant", "vane", "antenna"}
_PICKUP = {"coin", "gem"}
_HAZARD = {"spike", "spikes", "trap"}
_SPOILT = {"broken", "damaged", "ruined"}


def add_on_of(name: str, form: Form, drawn: Form, storey: float) -> str:
    """Its `wfc_stack` or its patch of a course, or nothing. `form` is seated, and `drawn` lies about its origin."""
    words, (low, high) = set(words_of(name)), drawn.surface.box
    thin, long = np.sort(high[:2] - low[:2])
    height = (high[2] - low[2]) / storey
    if words & _LADDER and thin < 0.25 and height > 0.8:
        return "ladder"
    if words & _BRIDGE and thin > 0.7 and 0.95 < long < 1.2 and form.pitched < 0.3 and form.covered.mean() > 0.6:
        return "bridge"
    if words & _RAIL and thin < 0.25 and 0.85 < long < 1.1 and height < 0.7:
        return "rail"
    if words & _PICKUP and long < 0.7:
        return "pickup"
    if words & _HAZARD and long < 0.95 and height < 0.6:
        return "hazard"
    hangs = high[2] < -0.2 * low[2] and height > 0.5
    if thin < 0.4 and long < 1.05 and (words & _HANGING or hangs):
        return "hanging"
    return "finial" if words & _FINIAL and height > 0.3 and long < 0.7 else ""


def add_on_weight(name: str) -> float:
    return 0.2 if _SPOILT.intersection(words_of(name)) else 1.0
