"""What Detect found, in a sentence."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from wfc_engine.base.errors import listing
from wfc_engine.base.text import folded
from wfc_engine.interface import LEVELS, ROLES, SQUARE, Detection

_METHODS = {"outline": "outline", "height": "edge height"}
_NOUNS = {"stairs": "staircase", "lod": "LOD"}


def summarise(detection: Detection, pieces: Iterable[Mapping[str, Any]]) -> str:
    """`pieces` are the tags of all that are in use."""
    cell, counts = detection.cell, Counter(folded(str(tags.get("wfc_role", "tile"))) for tags in pieces)
    if cell.shape is SQUARE:
        size = " x ".join(f"{length:g}" for length in cell.size[: 2 if cell.flat else 3])
    else:
        size = f"hexagons {cell.size[0]:g} across"
    roles = {role: _counted(counts[role], _NOUNS.get(role, role)) for role in ROLES if counts[role]}
    if detection.level != "NONE":
        cells = f"cells of {size}" if cell.shape is SQUARE else size
        return f"{LEVELS[detection.level][1]}, on {cells}, from {listing(roles.values(), len(ROLES))}."
    tiles = _counted(counts["tile"], "flat tile" if cell.flat else "stacking tile")
    others = listing((text for role, text in roles.items() if role != "tile"), len(ROLES))
    sockets = f"{_counted(len(detection.labels), 'socket')} by {_METHODS[detection.method]}"
    return f"{tiles}, {size}, with {sockets}." + f" Also {others}." * bool(others)


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
