"""The shape of one cell: its faces, and which way each of them looks."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

from ..base.arrays import Cell
from ..base.errors import InputError, did_you_mean


@dataclass(frozen=True)
class CellShape:
    """Faces are numbered: the sides clockwise, then the top, then the bottom."""

    name: str
    side_names: tuple[str, ...]
    side_angles: tuple[int, ...]
    """Degrees clockwise from +Y."""
    axis_sides: tuple[int, ...]
    """The side that each horizontal axis of `Rules.allowed` steps through."""
    side_steps: tuple[tuple[tuple[int, int], ...], ...]
    """The (x, y) step through each side: from an even column or row, then from an odd one."""
    turn_counts: tuple[int, ...]
    staggered_axis: int | None = None
    """Cells with an odd coordinate on this axis sit half a cell further along the other."""

    @cached_property
    def sides(self) -> int:
        return len(self.side_names)

    @property
    def top(self) -> int:
        return self.sides

    @property
    def bottom(self) -> int:
        return self.sides + 1

    @cached_property
    def face_names(self) -> tuple[str, ...]:
        return (*self.side_names, "+z", "-z")

    @cached_property
    def faces(self) -> range:
        return range(self.sides + 2)

    @cached_property
    def axis_faces(self) -> tuple[int, ...]:
        return (*self.axis_sides, self.top)

    def opposite(self, face: int) -> int:
        if face >= self.sides:
            return self.top + self.bottom - face
        return (face + self.sides // 2) % self.sides

    def axis_of(self, face: int) -> tuple[int, bool]:
        """The axis of `Rules.allowed` that runs through a face, and whether the face looks along it."""
        forward = face in self.axis_faces
        return self.axis_faces.index(face if forward else self.opposite(face)), forward

    def step(self, face: int, odd: bool = False) -> Cell:
        if face >= self.sides:
            return (0, 0, 1 if face == self.top else -1)
        return (*self.side_steps[odd][face], 0)

    def normal(self, face: int) -> tuple[float, float, float]:
        if face >= self.sides:
            return (0.0, 0.0, 1.0 if face == self.top else -1.0)
        angle = math.radians(self.side_angles[face])
        return (round(math.sin(angle), 15), round(math.cos(angle), 15), 0.0)


SQUARE = CellShape(
    "square",
    side_names=("+y", "+x", "-y", "-x"),
    side_angles=(0, 90, 180, 270),
    axis_sides=(1, 0),
    side_steps=(((0, 1), (1, 0), (0, -1), (-1, 0)),) * 2,
    turn_counts=(1, 2, 4),
)
HEX_FLAT = CellShape(
    "hex_flat",
    side_names=tuple("123456"),
    side_angles=(0, 60, 120, 180, 240, 300),
    axis_sides=(0, 1, 2),
    side_steps=(
        ((0, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0)),
        ((0, 1), (1, 1), (1, 0), (0, -1), (-1, 0), (-1, 1)),
    ),
    turn_counts=(1, 2, 3, 6),
    staggered_axis=0,
)
HEX_POINTY = CellShape(
    "hex_pointy",
    side_names=tuple("123456"),
    side_angles=(30, 90, 150, 210, 270, 330),
    axis_sides=(0, 1, 2),
    side_steps=(
        ((0, 1), (1, 0), (0, -1), (-1, -1), (-1, 0), (-1, 1)),
        ((1, 1), (1, 0), (1, -1), (0, -1), (-1, 0), (0, 1)),
    ),
    turn_counts=(1, 2, 3, 6),
    staggered_axis=1,
)
_SHAPES = {shape.name: shape for shape in (SQUARE, HEX_FLAT, HEX_POINTY)}


def cell_shape(name: str) -> CellShape:
    key = str(name).strip().lower()
    if key not in _SHAPES:
        raise InputError(f"A cell is 'square', 'hex_flat' or 'hex_pointy', not {name!r}.{did_you_mean(key, _SHAPES)}")
    return _SHAPES[key]
