"""Where a prop or a building may stand, and how often."""

from __future__ import annotations

from ...base.text import folded
from .values import Readers, between, name_list, number, one_of

SPOTS = ("anywhere", "middle", "side", "run", "lane")
FACINGS = ("any", "grid", "toward", "away", "along")
READERS: Readers = {
    "wfc_density": number(0, 16),
    "wfc_clump": number(0, 1),
    "wfc_patch": folded,
    "wfc_on": name_list,
    "wfc_beside": name_list,
    "wfc_spot": one_of(SPOTS),
    "wfc_facing": one_of(FACINGS),
    "wfc_count": between(number(0, whole=True)),
    "wfc_turn": number(0, 180),
    "wfc_scale": between(number(0.01, 100)),
    "wfc_offset": number(0, 1),
    "wfc_lift": number(),
}
