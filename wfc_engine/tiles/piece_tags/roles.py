"""What a piece is, and which others it goes with."""

from __future__ import annotations

from ...base.text import folded
from .values import Readers, one_of

ROLES = (
    *("tile", "floor", "wall", "doorway", "door", "window", "pillar", "stairs", "ceiling", "roof"),
    *("overlay", "building", "prop", "collider", "lod", "marker", "part"),
)
READERS: Readers = {"wfc_role": one_of(ROLES), "wfc_family": folded, "wfc_part_of": str}
