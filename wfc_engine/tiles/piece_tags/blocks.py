"""How a piece stacks."""

from __future__ import annotations

from ...base.errors import InputError
from ...problem.sockets import socket_words
from .values import Readers, one_of

STOREYS = ("base", "storey", "middle", "top")
COVERS = ("cap", "roof")
LINKS = ("stairs", "ramp", "ladder", "bridge")
ADD_ONS = ("rail", "hanging", "finial", "inset")
FACES = ("any", "front", "door", "rim", "open", "stairs", "eave", "ridge", "gable")

CORNERS = tuple((x, y, z) for z in (0, 1) for x, y in ((0, 1), (1, 1), (1, 0), (0, 0)))
"""The order of `wfc_corners`: the lower four and then the upper, each clockwise from the -x end of the +Y side."""
INSIDE = "inside"
"""The socket of a face that lies wholly within the structure."""


def _faces(text: str) -> tuple[str, ...]:
    words = tuple(map(one_of(FACES), socket_words(text)))
    if len(words) not in (1, 4):
        raise InputError(f"'{text}' is {len(words)} words. Give one for all sides, or 4, clockwise: +Y, +X, -Y, -X.")
    return words * (4 // len(words))


def _corners(text: str) -> tuple[bool, ...]:
    digits = "".join(socket_words(text.replace("/", " ")))
    if len(digits) != len(CORNERS) or set(digits) - {"0", "1"}:
        raise InputError(f"'{text}' is not 8 flags. Give 1 or 0 for the lower corners, then the upper: '1111 1100'.")
    return tuple(digit == "1" for digit in digits)


READERS: Readers = {
    "wfc_stack": one_of((*STOREYS, "band", *COVERS, *LINKS, *ADD_ONS)),
    "wfc_faces": _faces,
    "wfc_corners": _corners,
}
