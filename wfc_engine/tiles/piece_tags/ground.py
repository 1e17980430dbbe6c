"""What a ground tile is made of, and what lies beneath it."""

from __future__ import annotations

import re

from ...base.errors import InputError
from ...problem.sockets import socket_words
from .values import Readers, flag, number, one_of

PLAIN = ("grass", "snow", "sand", "dirt", "stone", "pavement")
"""Open ground, with nothing running through it."""
SCENERY = ("forest", "rocks", "village")
"""Open ground, with trees, rocks or buildings as part of the tile."""
TERRAINS = (*PLAIN, "road", "track", "river", "water", "coast", "bridge", "slope", "cliff", *SCENERY)
_RAISED = re.compile(r"(.+)\+(-?\d*\.?\d+(?:e[-+]?\d+)?)")


def raised_label(name: str, height: float) -> str:
    """`road+0.2` is a road that lies 0.2 higher than `road` does."""
    return f"{name}+{height:.4g}" if height else name


def split_label(label: str) -> tuple[str, float]:
    found = _RAISED.fullmatch(label)
    return (found[1], float(found[2])) if found else (label, 0.0)


def _point(text: str) -> tuple[float, ...]:
    """A comma is a decimal one, unless a space follows it or there are no spaces."""
    words = re.split(r"[,;]?\s+|;" if " " in text.strip() else "[,;]", text.strip("()[] "))
    if len(point := tuple(map(number(), words))) != 3:
        raise InputError(f"'{text}' is not a point. Give x, y and z, as in '0.5 0.5 0'.")
    return point


READERS: Readers = {
    "wfc_terrain": one_of(TERRAINS),
    "wfc_seat": _point,
    "wfc_under": lambda text: tuple(socket_words(text)),
    "wfc_filler": flag,
}
