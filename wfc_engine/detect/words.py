"""The words in a piece's name, however its author joined them."""

from __future__ import annotations

import re
from functools import lru_cache

_SUFFIX = re.compile(r"(\.(\d{3,}|gltf|glb|fbx|obj))+$", re.IGNORECASE)
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")


@lru_cache(maxsize=4096)
def words_of(name: str) -> tuple[str, ...]:
    """`SM_roadCornerLarge2.001` gives sm, road, corner, large and 2."""
    return tuple(word.lower() for word in _WORD.findall(_SUFFIX.sub("", name)))
