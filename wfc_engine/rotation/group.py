"""A rotation, and the groups of them that a tile set may allow."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from numbers import Real

import numpy as np

from ..base.arrays import Floats
from ..base.errors import InputError
from ..grid.cell_shape import CellShape

_SUFFIX = re.compile(r"\s*!?\s*(x?)\s*([-+]?[0-9]{1,4})\s*°?\s*", re.IGNORECASE)


@dataclass(frozen=True, repr=False)
class Rotation:
    """Negates x if `mirror` is set, then turns clockwise as seen from +Z."""

    degrees: int = 0
    mirror: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.degrees, Real) or (self.degrees % 60 and self.degrees % 90):
            raise InputError(f"A turn is a multiple of 90 degrees, or of 60 on hexagons, not {self.degrees!r}.")
        object.__setattr__(self, "degrees", int(self.degrees) % 360)
        object.__setattr__(self, "mirror", bool(self.mirror))

    def __hash__(self) -> int:
        return self.degrees + self.mirror

    def __repr__(self) -> str:
        return f"Rotation({self.degrees}{', mirror=True' * self.mirror})"

    def __str__(self) -> str:
        return f"!{'x' * self.mirror}{self.degrees}"

    def __lt__(self, other: Rotation) -> bool:
        """Plain turns come before mirrored ones, and smaller angles first."""
        return (self.mirror, self.degrees) < (other.mirror, other.degrees)

    @staticmethod
    def parse(text: str) -> Rotation:
        """The rotation that `!90` or `!x180` stands for."""
        match = _SUFFIX.fullmatch(text)
        if not match:
            raise InputError(f"'{text.strip()}' is not a turn. Write !90, !180 or !270, or !x0, !x90... to mirror.")
        return Rotation(int(match[2]), bool(match[1]))

    def then(self, second: Rotation) -> Rotation:
        """This rotation, followed by `second`."""
        carried = -self.degrees if second.mirror else self.degrees
        return _shared((second.degrees + carried) % 360, self.mirror != second.mirror)

    def inverse(self) -> Rotation:
        return self if self.mirror else _shared(-self.degrees % 360, False)

    def matrix(self) -> Floats:
        """The 2 x 2 matrix that moves column vectors (x, y)."""
        angle = math.radians(self.degrees)
        cos, sin, flip = round(math.cos(angle), 15), round(math.sin(angle), 15), -1 if self.mirror else 1
        matrix: Floats = np.array([[cos * flip, sin], [-sin * flip, cos]]) + 0.0  # adding 0 turns -0.0 into 0.0
        return matrix


# Look-ups find a shared instance without comparing fields.
_shared = cache(Rotation)
IDENTITY = _shared(0, False)


def allowed_group(turns: int, mirror: bool) -> tuple[Rotation, ...]:
    """Every rotation of the group, the identity first."""
    if not isinstance(turns, Real) or turns not in (1, 2, 3, 4, 6):
        raise InputError(f"The number of turns is 1, 2 or 4 (on hexagons 1, 2, 3 or 6), not {turns!r}.")
    flips = (False, True) if mirror else (False,)
    return tuple(_shared(degrees, flip) for flip in flips for degrees in range(0, 360, 360 // int(turns)))


def generated_by(rotations: Iterable[Rotation]) -> frozenset[Rotation]:
    """The smallest group that holds all of `rotations`."""
    generators = set(rotations)
    group = {IDENTITY}
    while more := {element.then(generator) for element in group for generator in generators} - group:
        group |= more
    return frozenset(group)


def require_rotation(rotation: object) -> Rotation:
    if not isinstance(rotation, Rotation):
        raise InputError(f"A turn is given as a Rotation, such as Rotation(90), not as {rotation!r}.")
    return rotation


def require_fit(rotation: Rotation, shape: CellShape) -> Rotation:
    step = 360 // shape.sides
    if rotation.degrees % step:
        cells = "Squares" if shape.sides == 4 else "Hexagons"
        raise InputError(f"{cells} turn by multiples of {step} degrees, so {rotation} does not fit.")
    return rotation


@cache
def turned_faces(rotation: Rotation, shape: CellShape) -> tuple[int, ...]:
    """Where each face of a cell ends up."""
    sign = -1 if rotation.mirror else 1
    sides = (shape.side_angles.index((sign * angle + rotation.degrees) % 360) for angle in shape.side_angles)
    return (*sides, shape.top, shape.bottom)
