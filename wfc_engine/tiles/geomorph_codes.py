"""Edge codes as people type and store them: `0111`, `a0a0`, the number 101, or the bits `10 00 00 00`."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real

from ..base.errors import InputError

DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUV"
BITS_A_SIDE = {2: 1, 4: 2, 8: 3, 32: 5}
"""For each base."""

_BASE_OF_WIDTH = {width: base for base, width in BITS_A_SIDE.items()}
_SEPARATORS = re.compile(r"[\s,;_/|-]+")
_NUMBER = re.compile(r"([0-9]{1,4})(?:\.0+)?")
_COPY_SUFFIX = re.compile(r"\.[0-9]{3}$")


@dataclass(frozen=True)
class TypedCode:
    """A code whose base is not settled yet."""

    digits: tuple[int, ...]
    bits_base: int = 0
    """The base that its bits were typed out in, if they were."""

    @property
    def least_base(self) -> int:
        return self.bits_base or least_base(self.digits)

    def digits_in(self, base: int, fitting: int = 0) -> tuple[int, ...]:
        """`fitting` is the base to advise, where other codes need a larger one than this does."""
        if self.bits_base == 4 and base == 2 and set(self.digits) <= {0, 3}:
            return tuple(digit // 3 for digit in self.digits)
        if self.bits_base not in (0, base):
            width = BITS_A_SIDE[self.bits_base]
            typed = " ".join(f"{digit:0{width}b}" for digit in self.digits)
            raise InputError(
                f"'{typed}' has {width} bits a side, which is base {self.bits_base}, but the base is {base}. "
                f"Use base {self.bits_base} for every code, or type {BITS_A_SIDE[base]} a side."
            )
        if max(self.digits) >= base:
            raise InputError(
                f"The digit {DIGITS[max(self.digits)]} in '{spelled(self.digits)}' is too large for base {base}. "
                f"Use base {max(fitting, self.least_base)}."
            )
        return self.digits


def read_base(base: object) -> int:
    if not isinstance(base, Real) or base not in (0, *BITS_A_SIDE):
        raise InputError(f"A geomorph base is 2, 4, 8 or 32, or 0 for the least that fits, not {base!r}.")
    return int(float(base))


def least_base(digits: Iterable[int]) -> int:
    largest = max(digits)
    return next(base for base in BITS_A_SIDE if largest < base)


def spelled(digits: Iterable[int]) -> str:
    return "".join([DIGITS[digit] for digit in digits])


def reversed_digit(digit: int, base: int) -> int:
    """The same ports, read from the other end: the side that joins this one, and also its mirror image."""
    return int(f"{digit:0{BITS_A_SIDE[base]}b}"[::-1], 2)


def read_code(code: object) -> TypedCode:
    readable = isinstance(code, str | Real) and not isinstance(code, bool)
    text = unicodedata.normalize("NFKC", str(code)).strip().upper() if readable else ""
    # A spreadsheet keeps leading zeros behind an apostrophe; a number has lost them.
    text = text.strip("'\"")
    if number := _NUMBER.fullmatch(text):
        text = number[1].zfill(4)
    groups = _SEPARATORS.split(text)
    if len(groups) == 1 and len(text) % 4 == 0:
        width = len(text) // 4
        groups = [text[side * width : (side + 1) * width] for side in range(4)]
    widths, used = {len(group) for group in groups}, set("".join(groups))
    if len(groups) == 4 and widths == {1} and used <= set(DIGITS):
        return TypedCode(tuple(map(DIGITS.index, groups)))
    if len(groups) == 4 and len(widths) == 1 and widths <= _BASE_OF_WIDTH.keys() and used <= {"0", "1"}:
        return TypedCode(tuple(int(group, 2) for group in groups), _BASE_OF_WIDTH[widths.pop()])
    raise InputError(
        f"{code!r} is not a geomorph code. Give four digits (0-9, A-V), clockwise from +Y, as in 0303, "
        "or four groups of 2, 3 or 5 bits, as in 00 11 00 11."
    )


def read_side_digits(text: str, base: int) -> list[int]:
    """Side digits such as `0 A 4`, or typed-out bits such as `01010 00100`."""
    digits = []
    for word in _SEPARATORS.split(str(text).strip().upper()):
        if len(word) == BITS_A_SIDE[base] and set(word) <= {"0", "1"}:
            digits.append(int(word, 2))
        elif set(word) <= set(DIGITS[:base]):
            digits += map(DIGITS.index, word)
        else:
            raise InputError(f"'{word}' is not a side in base {base}. Use digits from 0 to {DIGITS[base - 1]}.")
    return digits


def code_in_name(name: str, base: int = 0) -> str | None:
    """The code that a folder or a collection is named by, if it is. Blender's `.001` makes no difference."""
    text = _COPY_SUFFIX.sub("", name.strip())
    try:
        read_code(text)
    except InputError:
        return None
    # 'Cave' and 'old2' are codes in base 32, but are far more likely to be words.
    wordlike = base != 32 and sum(letter.isalpha() for letter in text) > 2 and set(text.upper()) - set("A0123456789")
    return None if len(text) < 4 or "." in text or wordlike else text
