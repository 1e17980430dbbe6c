"""The pieces of a house kit that are neither walls nor roofs, and yet have a place of their own in a village."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...geometry.rays import seen_from_above
from ...levels.houses.panels import panel_of
from ..measure.cell_plan import KitCell
from ..measure.pieces import Piece
from ..words import words_of

_FENCES = frozenset(["fence", "hedge", "railing"])
_FLOORS, _ROADS = frozenset(["floor", "planks", "boards"]), frozenset(["road", "path", "street", "cobble"])
_PAVING = frozenset(["curb", "kerb", "pavement", "sidewalk", "paving"])
_POSTS, _STAIRS = frozenset(["pillar", "post", "column"]), frozenset(["stairs", "stair", "staircase"])
STRUCTURAL = frozenset(
    ["wall", "roof", "overhang", "poles", "fountain", "chimney", "blade", "watermill", "balcony", "banner"]
)
STRUCTURAL |= _FENCES | _FLOORS | _ROADS | _POSTS | _STAIRS
"""A piece with one of these words is part of something, and is never strewn about as a prop."""
_SPOTS = np.outer(np.arange(100), (0.7549, 0.5698)) % 1
"""Evenly spread, but on no lattice that boards could line up with."""


def tag_fixtures(pieces: Sequence[Piece], cell: KitCell) -> dict[Piece, dict[str, Any]]:
    return {piece: tags for piece in pieces if (tags := _tags(piece, cell))}


def _tags(piece: Piece, cell: KitCell) -> dict[str, Any]:
    words, size = set(words_of(piece.name)), np.ptp(piece.surface.box, axis=0) / cell.size
    narrow, broad, height = size[:2].min(), size[:2].max(), size[2]
    if abs(size[:2] - 1).max() < 0.05 and height < 0.3 and _is_level(piece, cell):
        for use, names in (("paving", _PAVING), ("road", _ROADS), ("ground", {"grass", "ground"})):
            if words & names:
                return {
                    "wfc_role": "floor",
                    "wfc_fixture": use,
                    "wfc_terrain": {"paving": "pavement", "ground": "grass"}.get(use, use),
                }
        return {"wfc_role": "floor"} if words & _FLOORS else {}
    if words & _POSTS and broad < 0.35 and abs(height - 1) < 0.1:
        return {"wfc_role": "pillar"}
    if words & _STAIRS and abs(broad - 1) < 0.1 and narrow < 0.8 and abs(height - 1) < 0.1:
        return {"wfc_role": "stairs"}
    if "door" in words and "wall" not in words and narrow < 0.25 < broad < 0.9:
        return {"wfc_role": "door"}
    suits = {
        "gate" if "gate" in words else "fence": words & _FENCES
        and "broken" not in words
        and panel_of(piece.surface, cell.size[0]),
        "chimney": "chimney" in words and broad < 0.6,
        "sails": words & {"windmill", "sails"} and narrow < 0.3 * broad,
        "wheel": (words & {"watermill", "waterwheel"} or {"water", "wheel"} <= words) and narrow < 1 < broad < 2.1,
        "hanging": words & {"banner", "sign", "shield"} and narrow < 0.15 and height < 1,
        "centrepiece": words & {"fountain", "well", "statue"} and abs(broad - 1) > 0.05 and narrow > 0.8 * broad,
        "stall": words & {"stall", "market"} and broad < 1.2 and height > 0.8,
    }
    return next(({"wfc_role": "prop", "wfc_fixture": use, "wfc_density": 0} for use, fits in suits.items() if fits), {})


def _is_level(piece: Piece, cell: KitCell) -> bool:
    """But for the joints between boards or stones."""
    low, high = piece.surface.box
    heights = seen_from_above(piece.surface, low[:2] + _SPOTS * (high - low)[:2])[0]
    return bool(np.mean(heights > high[2] - 0.01 * cell.size[0]) > 0.85)
