"""The words that `wfc_on` and `wfc_beside` may hold, besides terrains, roles and the names of pieces."""

from __future__ import annotations

from collections.abc import Iterable, Set
from fnmatch import fnmatchcase
from functools import lru_cache

from ..base.text import folded

LAND = "land"
"""Any open ground."""
VERGE = "verge"
"""The part of a road's or a river's tile that is not the road or the river."""
EDGE = "edge"
"""Where the ground ends, or drops."""


def matches(listed: Iterable[str], words: Set[str]) -> bool:
    """Whether a list names any of the folded `words`."""
    return any(
        name in words or ("*" in name and any(fnmatchcase(word, pattern) for word in words))
        for name, pattern in map(_read, listed)
    )


@lru_cache(maxsize=4096)
def _read(name: str) -> tuple[str, str]:
    return folded(name), folded(name).replace("[", "[[]").replace("?", "[?]")
