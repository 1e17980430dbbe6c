"""How a floor, a wall or a piece of furniture stands in a room."""

from __future__ import annotations

from .values import Readers, name_list, one_of

ROOM_USES = ("dining", "store", "quarters", "workshop", "shrine", "ruin", "vault")
"""Seven are enough for each room to differ from all its neighbours."""
STANDS = ("against", "middle", "seat", "table", "hung", "loose", "across", "figure")
TRIMS = ("side", "corner", "inner", "end")


def _uses(text: str) -> tuple[str, ...]:
    return tuple(map(one_of((*ROOM_USES, "corridor")), name_list(text.replace(" ", ","))))


READERS: Readers = {"wfc_stands": one_of(STANDS), "wfc_rooms": _uses, "wfc_trim": one_of(TRIMS)}
