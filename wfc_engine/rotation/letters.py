"""The symmetry letters of square tiles. Each letter has the symmetry that it names."""

from __future__ import annotations

from ..base.errors import InputError
from .group import Rotation

LETTERS: dict[str, tuple[Rotation, ...]] = {
    "F": (),
    "N": (Rotation(180),),
    "cyclic": (Rotation(90),),
    "T": (Rotation(0, True),),
    "E": (Rotation(180, True),),
    "L": (Rotation(90, True),),
    "Q": (Rotation(270, True),),
    "I": (Rotation(0, True), Rotation(180)),
    "\\": (Rotation(90, True), Rotation(180)),
    "X": (Rotation(0, True), Rotation(90)),
}
"""Rotations that leave a tile unchanged; the rest of its symmetry follows from them."""

_SPELLINGS = {letter.lower(): letter for letter in LETTERS} | {"none": "F", "full": "X"}


def read_letter(text: str) -> str:
    letter = _SPELLINGS.get(str(text).strip().lower())
    if letter is None:
        raise InputError(f"'{text}' is not a symmetry. Use one of {', '.join(LETTERS)}.")
    return letter


def hexagon_letter_error(tile: str) -> InputError:
    return InputError(
        f"Symmetry letters are for squares. On hexagons, point wfc_becomes at the tile itself: '!60: {tile}' if every "
        f"turn leaves it unchanged, '!x0: {tile}' if mirroring does."
    )
