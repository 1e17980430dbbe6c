"""Corner cases. A cell's code has one bit for each of its corners that is solid, in the order of `wfc_corners`."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import cache

import numpy as np

from ...base.arrays import Bools, Ints
from ...base.errors import Finding
from ...rotation.group import Rotation, allowed_group
from ...tiles.piece_tags.blocks import CORNERS


def code_of(flags: Sequence[bool] | Bools) -> int:
    return sum(bool(flag) << bit for bit, flag in enumerate(flags))


def _read(text: str) -> int:
    return code_of([digit == "1" for digit in text.replace(" ", "")])


AIR, SOLID = 0, 255
_BITS = 1 << np.arange(len(CORNERS))
FLOOR, EDGE, WALL, FOOT = map(_read, ("1111 0000", "1100 0000", "1100 1100", "1111 1100"))
"""The last three are solid towards +Y."""
_NEEDED = {
    "1111 0000": "a floor",
    "1100 0000": "the edge of a top",
    "1000 0000": "the outer corner of a top",
    "1110 0000": "the inner corner of a top",
    "1100 1100": "a wall",
    "1000 1000": "the outer corner of a wall",
    "1110 1110": "the inner corner of a wall",
    "1111 1100": "the foot of a wall",
    "1111 1000": "the foot of an outer corner",
    "1111 1110": "the foot of an inner corner",
    "1100 1000": "a wall that rises from the edge of a top",
    "1110 1100": "a top that ends against a wall",
    "1110 0100": "a corner that rises from the inner corner of a top",
    "1110 1000": "a corner that rises beside the inner corner of a top",
    "1010 0000": "two tops that meet at a corner",
    "1010 1010": "two walls that meet at a corner",
    "0000 1111": "a ceiling",
}
"""The cases that everyday shapes call for, the commonest first."""
BOX_CASES = [
    _read(flags)
    for flags in ("1111 0000", "1100 0000", "1000 0000", "1100 1100", "1000 1000", "1111 1100", "1111 1000")
]
"""All that a box on a floor needs."""


@cache
def turned_code(code: int, rotation: Rotation) -> int:
    moved = np.rint((np.array(CORNERS)[:, :2] - 0.5) @ rotation.matrix().T + 0.5).astype(int).tolist()
    return sum((code >> bit & 1) << CORNERS.index((x, y, CORNERS[bit][2])) for bit, (x, y) in enumerate(moved))


@cache
def codes_in_turns(code: int, mirror: bool = False) -> frozenset[int]:
    return frozenset(turned_code(code, rotation) for rotation in allowed_group(4, mirror))


def codes_of(corners: Bools) -> Ints:
    """`[x, y, z]`, from flags `[x + 1, y + 1, z + 1]`."""
    x, y, z = np.array(corners.shape) - 1
    codes: Ints = np.zeros((x, y, z), np.intp)
    for bit, (i, j, k) in enumerate(CORNERS):
        codes |= corners[i : i + x, j : j + y, k : k + z].astype(np.intp) << bit
    return codes


def missing_cases(codes: Collection[int]) -> list[Finding]:
    """One for each everyday case that is not among `codes`, in some turn or other."""
    return [
        Finding("missing corner case", f"No piece is {what} (wfc_corners {flags}), so that shape is avoided.")
        for flags, what in _NEEDED.items()
        if not codes_in_turns(_read(flags)) <= set(codes)
    ]


def avoiding(corners: Bools, codes: Collection[int], numbers: Ints | None = None) -> Bools:
    """With corners cleared until every cell's case is among `codes`. As few go as each cell allows, the upper first.

    `numbers[..., 8]` are each cell's corners, where the cells are not those of a box.
    """
    worth = [code.bit_count() + (code & FLOOR).bit_count() / 2 for code in range(256)]
    kept = np.array([max((c for c in {AIR, *codes} if c & ~code == 0), key=worth.__getitem__) for code in range(256)])
    if numbers is None:
        each, (x, y, z) = np.arange(corners.size).reshape(corners.shape), np.array(corners.shape) - 1
        numbers = np.stack([each[i : i + x, j : j + y, k : k + z] for i, j, k in CORNERS], axis=-1)
    corners = corners.copy()
    while (lost := (found := codes_at(corners, numbers)) & ~kept[found]).any():
        corners.flat[numbers[lost[..., None] & _BITS > 0]] = False
    return corners


def codes_at(corners: Bools, numbers: Ints) -> Ints:
    return np.asarray(corners.ravel()[numbers] @ _BITS)
