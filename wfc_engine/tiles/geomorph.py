"""An edge code: how it turns, which kind it is, and what it joins."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ..base.errors import InputError
from ..grid.cell_shape import SQUARE
from ..rotation.group import Rotation, allowed_group, require_fit, require_rotation, turned_faces
from .geomorph_codes import BITS_A_SIDE, read_base, read_code, reversed_digit, spelled

KINDS = {"0000": "sealed", "0001": "cave", "0011": "corner", "0101": "tunnel", "0111": "edge", "1111": "standard"}


@dataclass(frozen=True, init=False, repr=False, order=True)
class Geomorph:
    """One digit a side, clockwise from +Y. A digit's bits are that side's ports, clockwise, and 1 is open.

    With no `base`, it takes the least that fits.
    """

    digits: tuple[int, ...]
    base: int

    def __init__(self, code: str | int, base: int = 0) -> None:
        typed = read_code(code)
        base = read_base(base) or typed.least_base
        vars(self).update(digits=typed.digits_in(base), base=base)

    @classmethod
    def of_digits(cls, digits: Sequence[int], base: int) -> Geomorph:
        """From digits that are known to fit the base."""
        geomorph = cls.__new__(cls)
        vars(geomorph).update(digits=tuple(digits), base=base)
        return geomorph

    def __repr__(self) -> str:
        return f"Geomorph({self.code!r}, base={self.base})"

    def __str__(self) -> str:
        return self.code

    @property
    def code(self) -> str:
        return spelled(self.digits)

    @property
    def bits(self) -> tuple[str, ...]:
        """Each side's digit, typed out."""
        return tuple([f"{digit:0{BITS_A_SIDE[self.base]}b}" for digit in self.digits])

    @property
    def kind(self) -> str:
        """`sealed`, `cave`, `corner`, `tunnel`, `edge` or `standard`, by which sides have any port open."""
        return KINDS[Geomorph.of_digits([min(digit, 1) for digit in self.digits], 2).canonical()[0].code]

    def rotate(self, rotation: Rotation) -> Geomorph:
        sources = turned_faces(require_fit(require_rotation(rotation), SQUARE).inverse(), SQUARE)[:4]
        digits = [self.digits[source] for source in sources]
        return self.of_digits([reversed_digit(d, self.base) for d in digits] if rotation.mirror else digits, self.base)

    def canonical(self, mirror: bool = True, rotations: int = 4) -> tuple[Geomorph, Rotation]:
        """The least code among the turns and mirrors, and the simplest move that leads to it."""
        return min((self.rotate(move), move) for move in square_group(rotations, mirror))

    def joins(self, other: Geomorph, side: str) -> bool:
        """Whether `other` may lie across this tile's side `+y`, `+x`, `-y` or `-x`."""
        face = read_square_side(side)
        if not isinstance(other, Geomorph) or other.base != self.base:
            raise InputError(f"{self!r} joins only a Geomorph of base {self.base}, not {other!r}.")
        return self.bits[face] == other.bits[SQUARE.opposite(face)][::-1]

    @staticmethod
    def count(base: int, mirror: bool = False, rotations: int = 4) -> int:
        """How many codes are distinct under the turns, and mirrors if allowed. By Burnside's lemma."""
        if not read_base(base):
            raise InputError("Counting needs a base: 2, 4, 8 or 32.")
        group = square_group(rotations, mirror)
        return sum(_codes_unchanged_by(move, read_base(base)) for move in group) // len(group)


def square_group(rotations: int, mirror: bool) -> tuple[Rotation, ...]:
    return tuple(require_fit(move, SQUARE) for move in allowed_group(rotations, mirror))


def read_square_side(side: str) -> int:
    name = str(side).strip().lower()
    if name not in SQUARE.side_names:
        raise InputError(f"{side!r} is not a side of a geomorph. Use +y, +x, -y or -x.")
    return SQUARE.side_names.index(name)


def _codes_unchanged_by(move: Rotation, base: int) -> int:
    """One digit fixes each cycle of sides. A side that is mirrored onto itself must read the same both ways."""
    goes_to, left, count = turned_faces(move, SQUARE), {0, 1, 2, 3}, 1
    palindromes = sum(digit == reversed_digit(digit, base) for digit in range(base))
    while left:
        side = left.pop()
        count *= palindromes if move.mirror and goes_to[side] == side else base
        while (side := goes_to[side]) in left:
            left.remove(side)
    return count
