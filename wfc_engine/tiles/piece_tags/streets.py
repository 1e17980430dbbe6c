"""What a piece is to a town or a race track."""

from __future__ import annotations

from ...base.errors import InputError
from ...base.text import folded
from .values import Readers, number, one_of

FRONTS = {"+y": 0, "+x": 90, "-y": 180, "-x": 270}
"""In degrees clockwise from +Y."""
_ALIASES = {"y": "+y", "x": "+x", "north": "+y", "east": "+x", "south": "-y", "west": "-x"}

TOWN_FEATURES = ("lamps", "crossing", "trees", "monument", "signal")
TRACK_FEATURES = (
    *("start", "grid", "pit_entry", "pit_lane", "pit_stop", "span", "kerb", "run_off", "wall"),
    *("stand", "garage", "office", "aerial", "tent", "gantry"),
    *("barrier", "fence", "billboard", "flag", "light", "tower", "cone", "car"),
)


def read_front(text: str) -> float:
    """Degrees clockwise from +Y, from a side such as `-y` or from a number."""
    word = folded(text).replace("\u2212", "-").replace("\u2013", "-").replace(" ", "")
    if (side := _ALIASES.get(word, word)) in FRONTS:
        return FRONTS[side]
    try:
        return number()(word.removesuffix("\u00b0")) % 360
    except InputError:
        raise InputError(f"'{text}' is not a side. Use +y, +x, -y or -x, or degrees clockwise from +Y.") from None


def _read_feature(text: str) -> str:
    return one_of((*TOWN_FEATURES, *TRACK_FEATURES))(text.replace(" ", "_").replace("-", "_"))


READERS: Readers = {"wfc_front": read_front, "wfc_feature": _read_feature}
