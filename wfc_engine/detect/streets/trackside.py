"""Tells what stands beside a race track: trims by their shape, and the rest by their names."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...levels.track.site import arc_of
from ..measure.pieces import Piece
from ..tagging import Written
from .fronts import corner_front, find_fronts
from .tiling import says

_WORDS = {
    "gantry": "overhead gantry arch archway",
    "stand": "stand grandstand bleacher tribune",
    "office": "office",
    "garage": "garage pit",
    "aerial": "radar antenna aerial satellite",
    "tent": "tent marquee gazebo",
    "tower": "tower camera marshal",
    "billboard": "billboard advert hoarding",
    "flag": "flag banner",
    "light": "light lamp floodlight",
    "fence": "fence",
    "barrier": "barrier rail guardrail armco",
    "cone": "cone pylon",
    "car": "car kart vehicle truck racer",
}
"""The earlier feature wins, so `overheadLights` is a gantry."""
_BUILDINGS = ("stand", "office", "garage", "tent")
_LOW = 0.15
"""Of a cell: no trim is taller."""


def trackside_tags(pieces: Sequence[Piece], unit: float) -> dict[Piece, Written]:
    """For those that the level stands itself."""
    features = {piece: feature for piece in pieces if (feature := _trim(piece, unit) or _named(piece))}
    fronts = find_fronts({piece.name: piece.surface for piece, each in features.items() if each in _BUILDINGS[:3]})
    usual = max(sorted(set(fronts.values())), key=list(fronts.values()).count, default="-y")
    tags: dict[Piece, Written] = {}
    for piece, feature in features.items():
        role = "building" if feature in _BUILDINGS else "prop" if feature in _WORDS else "overlay"
        tags[piece] = {"wfc_role": role, "wfc_feature": feature, "wfc_density": 0}
        if role == "overlay":
            tags[piece]["wfc_terrain"] = "track"
        elif piece.name in fronts:
            corner = says(piece, "corner round curved")
            tags[piece]["wfc_front"] = corner_front(piece.surface) if corner else fronts[piece.name]
        else:
            tags[piece]["wfc_front"] = _broadside(piece, usual, lengthways=feature == "car")
        if feature == "barrier":  # a row of short blocks is many objects
            tags[piece]["wfc_weight"] = round(min(1, float(np.ptp(piece.surface.box, axis=0).max()) / unit), 2)
    return tags


def _named(piece: Piece) -> str:
    return next((feature for feature, words in _WORDS.items() if says(piece, words)), "")


def _trim(piece: Piece, unit: float) -> str:
    """A low quarter ring lines a bend."""
    width, depth, height = np.ptp(piece.surface.box, axis=0) / unit
    if height > _LOW or width < 0.3 or abs(width - depth) > 0.05:
        return ""
    arc = arc_of(piece.surface.about(0, unit))
    band = arc.outer - arc.inner
    if abs(arc.outer - width) > 0.05 or arc.inner < 0.2 or band > 0.7:
        return ""
    return "wall" if height > band / 2 else "kerb" if band < 0.35 else "run_off"


def _broadside(piece: Piece, usual: str, lengthways: bool) -> str:
    """A long thing shows the track its side, and a car its nose. Otherwise it faces as the kit's buildings do."""
    width, depth, _ = np.ptp(piece.surface.box, axis=0)
    if max(width, depth) < 2 * min(width, depth) and not lengthways:
        return usual
    axis = "y" if (width > depth) != lengthways else "x"
    return usual if axis in usual or says(piece, "light lamp camera") else f"-{axis}"
