"""What a set of choices allows in each of its neighbours."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from operator import getitem, or_

import numpy as np

from ...base.arrays import Ints, to_flags
from ...base.work import Work
from ...problem.rules import Rules, number_distinct
from .choices import Choices
from .layout import Layout

# Byte tables grow with the square of the number of choices: 30 MB at this many.
_MOST_FOR_BYTE_TABLES = 1024


class Support:
    """`wide(options)` holds the allowed set for every face, side by side in one int; `shifts` says where."""

    def __init__(self, choices: Choices, face_count: int) -> None:
        self.everything = choices.everything
        self._count = len(choices)
        self._bytes = (self._count + 7) // 8
        self.shifts = [8 * self._bytes * face for face in range(face_count)]
        self.wide: Callable[[int], int] = lambda _: 0
        self.cost = 1
        """The most bytes that one call of `wide` has to join."""

    def build(self, rules: Rules, choices: Choices, layout: Layout) -> Work[None]:
        rows = np.empty((self._count, len(layout.faces), self._bytes), dtype=np.uint8)
        for number, face in enumerate(layout.faces):
            across = rules.across(layout.grid.cell_shape, face)
            for start in range(0, self._count, 512):
                block = across[choices.kinds[start : start + 512]].take(choices.kinds, axis=1)
                rows[start : start + 512, number] = np.packbits(block, axis=1, bitorder="little")
                yield
        if self._count <= _MOST_FOR_BYTE_TABLES:
            self.wide = _by_bytes([int.from_bytes(row, "little") for row in map(bytes, rows)])
            self.cost += rows.size // 8
            return
        faces = []
        for face_rows in rows.transpose(1, 0, 2):
            numbers, firsts = number_distinct(map(bytes, face_rows))
            faces.append((numbers, face_rows[firsts]))
            self.cost += len(firsts) * self._bytes
            yield
        self.wide = _by_distinct_rows(rows, faces)

    def by_face(self, options: int) -> list[int]:
        wide = self.wide(options)
        return [wide >> shift & self.everything for shift in self.shifts]


def _by_bytes(rows: list[int]) -> Callable[[int], int]:
    """One table look-up for each byte of the set."""
    tables = []
    for start in range(0, len(rows), 8):
        table = [0]
        for row in rows[start : start + 8]:
            table += [entry | row for entry in table]
        tables.append(table)
    length = len(tables)
    return lambda options: reduce(or_, filter(None, map(getitem, tables, options.to_bytes(length, "little"))), 0)


def _by_distinct_rows(rows: Ints, faces: list[tuple[Ints, Ints]]) -> Callable[[int], int]:
    """Large tile sets have few distinct sockets, so only the distinct rows of each face are joined."""

    def wide(options: int) -> int:
        if options.bit_count() == 1:
            return int.from_bytes(rows[options.bit_length() - 1].tobytes(), "little")
        present, joined = to_flags(options, len(rows)).nonzero()[0], []
        for numbers, distinct in faces:
            used = np.zeros(len(distinct), dtype=np.bool_)
            used[numbers.take(present)] = True
            joined.append(np.bitwise_or.reduce(distinct[used]).tobytes())
        return int.from_bytes(b"".join(joined), "little")

    return wide
