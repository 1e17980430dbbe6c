"""Names for the array types, and sets of small numbers held as the bits of one int."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Ints = NDArray[Any]  # of any integer width
Floats = NDArray[np.float64]
Cell = tuple[int, int, int]


def frozen(array: NDArray[Any]) -> NDArray[Any]:
    array.flags.writeable = False
    return array


def tally(cells: Ints, variants: int = 0) -> Ints:
    """How many cells hold each variant, for at least that many. Those that hold -1 are not counted."""
    return np.bincount(cells.ravel() + 1, minlength=variants + 1)[1:]


def variants_in(cells: Ints) -> list[int]:
    found: list[int] = np.flatnonzero(tally(cells)).tolist()
    return found


def to_bits(flags: Bools) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def to_flags(bits: int, length: int) -> Bools:
    packed = np.frombuffer(bits.to_bytes((length + 7) // 8, "little"), np.uint8)
    return np.unpackbits(packed, count=length, bitorder="little").view(np.bool_)


def members(bits: int) -> list[int]:
    """The numbers in the set, ascending."""
    if bits.bit_count() > 24:
        found: list[int] = to_flags(bits, bits.bit_length()).nonzero()[0].tolist()
        return found
    found = []
    while bits:
        lowest = bits & -bits
        found.append(lowest.bit_length() - 1)
        bits ^= lowest
    return found
