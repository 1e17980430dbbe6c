"""Lists the distinct tiles that can be made of some side digits."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from ..base.arrays import Ints
from ..base.errors import InputError
from ..base.limits import MAX_VARIANTS, require_at_most
from ..grid.cell_shape import SQUARE
from ..rotation.group import Rotation, turned_faces
from ..tiles.geomorph import Geomorph, square_group
from ..tiles.geomorph_codes import read_base, read_side_digits, reversed_digit


def starter_codes(base: int, sides: str = "", mirror: bool = True, rotations: int = 4) -> list[Geomorph]:
    """The canonical code of every distinct tile. With `sides`, such as `4 A`, only those made of these digits.

    The closed side, and the side that joins each listed one, are always among them.
    """
    base = read_base(base)
    if not base:
        raise InputError("A starter set needs a base: 2, 4, 8 or 32.")
    listed = read_side_digits(sides, base)
    if base == 32 and not listed:
        raise InputError("Base 32 has a million codes. List the side digits to build from, such as '4 A'.")
    digits = completed(listed or range(base), base)
    require_few_codes(digits)
    codes = codes_of(digits)
    least = np.unique(canonical_numbers(codes, base, square_group(rotations, mirror)))
    return from_numbers(least, base)


def completed(digits: Iterable[int], base: int) -> list[int]:
    """The digits, those that join them, and 0."""
    return sorted({0, *(side for digit in digits for side in (digit, reversed_digit(digit, base)))})


def require_few_codes(digits: Sequence[int]) -> None:
    mend = f"They come from {len(digits)} side digits, counting 0 and mirror images; use at most 10."
    require_at_most(len(digits) ** 4, MAX_VARIANTS, "codes", mend)


def codes_of(digits: Sequence[int]) -> Ints:
    """`[n, 4]`: every code that is made of these digits."""
    picks = np.indices((len(digits),) * 4, dtype=np.uint8).reshape(4, -1).T
    codes: Ints = np.array(digits, dtype=np.int32)[picks]
    return codes


def moved(codes: Ints, base: int, move: Rotation) -> Ints:
    """`Geomorph.rotate`, for `codes[n, 4]`."""
    turned: Ints = codes[:, turned_faces(move.inverse(), SQUARE)[:4]]
    return reversed_digits(base)[turned] if move.mirror else turned


def reversed_digits(base: int) -> Ints:
    return np.array([reversed_digit(digit, base) for digit in range(base)], dtype=np.int32)


def numbers(codes: Ints, base: int) -> Ints:
    """Each of `codes[n, 4]`, read as one number."""
    values: Ints = codes @ base ** np.arange(3, -1, -1, dtype=np.int32)
    return values


def canonical_numbers(codes: Ints, base: int, group: Sequence[Rotation]) -> Ints:
    least: Ints = np.min([numbers(moved(codes, base, move), base) for move in group], axis=0)
    return least


def from_numbers(values: Ints, base: int) -> list[Geomorph]:
    digits = np.transpose(np.unravel_index(values, (base,) * 4))
    return [Geomorph.of_digits(each, base) for each in digits.tolist()]
