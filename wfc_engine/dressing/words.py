"""The words that `wfc_on` and `wfc_beside` may hold, besides terrains, roles and the names of pieces."""

from __future__ import annotations

import fnmatch
from collections.abc import Collection, Iterable

from ..base.text import folded

LAND = "land"
"""Any open ground."""
SOIL = "soil"
"""Open ground that is not paved."""
VERGE = "verge"
"""The part of a road's or a river's tile that is not the road or the river."""
EDGE = "edge"
"""Where the ground ends, or drops."""
JUNCTION = "junction"
"""A road's tile at which it forks or ends."""
WORDS = (LAND, SOIL, VERGE, EDGE, JUNCTION)


def named_in(listed: Iterable[str], words: Collection[str]) -> set[str]:
    """Those of the folded `words` that a list names."""
    found = set()
    for name in map(folded, listed):
        if name in words:
            found.add(name)
        elif "*" in name:
            found.update(fnmatch.filter(words, name.replace("[", "[[]").replace("?", "[?]")))
    return found
