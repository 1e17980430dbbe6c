"""The box of cells that a big tile covers, and the order in which its tags list its outer faces."""

from __future__ import annotations

import math
import re
from functools import lru_cache
from typing import NamedTuple

from ..base.arrays import Cell
from ..base.errors import InputError
from ..base.limits import MAX_VARIANTS, require_at_most
from ..base.text import folded
from ..grid.cell_shape import CellShape
from ..rotation.group import Rotation, turned_faces

CellFace = tuple[Cell, int]
"""A cell of a tile, counted from its origin's, and one face of that cell."""

ORIGIN: Cell = (0, 0, 0)
_LENGTH = re.compile(r"0*([1-9][0-9]{0,17})(?:\.0*)?")


class Span(NamedTuple):
    x: int = 1
    y: int = 1
    z: int = 1

    def __str__(self) -> str:
        return f"{self.x} x {self.y} x {self.z}"

    def cells(self) -> list[Cell]:
        """x runs fastest, then y."""
        return [(x, y, z) for z in range(self.z) for y in range(self.y) for x in range(self.x)]

    def turned(self, rotation: Rotation) -> Span:
        return Span(self.y, self.x, self.z) if rotation.degrees % 180 else self

    def moved(self, cell: Cell, rotation: Rotation) -> Cell:
        """Where a cell ends up in the turned box. Both are counted from their box's least corner."""
        # Doubled, so that the centre of the box, which stays put, is a whole number.
        u, v = 2 * cell[0] - (self.x - 1), 2 * cell[1] - (self.y - 1)
        u = -u if rotation.mirror else u
        for _ in range(rotation.degrees // 90):
            u, v = v, -u
        box = self.turned(rotation)
        return (u + box.x - 1) // 2, (v + box.y - 1) // 2, cell[2]

    def ring(self, shape: CellShape) -> int:
        """The number of side faces in one layer."""
        return shape.sides + 2 * (self.x + self.y - 2)


ONE_CELL = Span()


@lru_cache(maxsize=256)
def outer_faces(span: Span, shape: CellShape) -> tuple[CellFace, ...]:
    """In the order of the tags: `wfc_sides`, then `wfc_top`, then `wfc_bottom`."""
    xs, ys = range(span.x), range(span.y)
    edges = [
        [(x, ys[-1]) for x in xs],
        [(xs[-1], y) for y in reversed(ys)],
        [(x, 0) for x in reversed(xs)],
        [(0, y) for y in ys],
    ]
    ring = list(enumerate(edges if shape.sides == 4 else [[(0, 0)]] * shape.sides))
    sides = [((x, y, z), face) for z in range(span.z) for face, edge in ring for x, y in edge]
    ends = [((x, y, z), face) for z, face in ((span.z - 1, shape.top), (0, shape.bottom)) for y in ys for x in xs]
    return (*sides, *ends)


def face_sources(span: Span, shape: CellShape, rotation: Rotation) -> list[int]:
    """For each outer face of the turned tile, its place among those of the tile as it was."""
    faces = turned_faces(rotation, shape)
    before = {(span.moved(cell, rotation), faces[face]): n for n, (cell, face) in enumerate(outer_faces(span, shape))}
    return [before[each] for each in outer_faces(span.turned(rotation), shape)]


def read_span(text: str, shape: CellShape) -> Span:
    lengths = [_LENGTH.fullmatch(word) for word in re.split(r"[\s,;x\u00d7*]+", folded(text).strip("()[] "))]
    if len(lengths) not in (2, 3) or not all(lengths):
        raise InputError(f"'{text}' is not a span. Give the cells along x, y and z, each 1 or more, as in '2 1 1'.")
    span = Span(*(int(length[1]) for length in lengths if length))
    require_at_most(math.prod(span), MAX_VARIANTS, "cells in one tile", "Use a smaller span, or larger cells.")
    if shape.sides != 4 and span[:2] != (1, 1):
        raise InputError(f"on hexagons a tile can span only upwards, as in '1 1 2', not '{text}'. Cut it into pieces.")
    return span
