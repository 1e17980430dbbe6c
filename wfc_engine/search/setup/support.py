"""What a set of choices allows in each of its neighbours."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from operator import getitem, or_
from typing import Any

import numpy as np

from ...base.arrays import Ints, to_bits, to_flags
from ...base.work import Memo, Work
from ...problem.rules import Rules, number_distinct
from ...problem.twists import across_twist
from .choices import Choices
from .layout import Layout

# Byte tables grow with the square of the number of choices: 30 MB at this many.
_MOST_FOR_BYTE_TABLES = 1024


class Support:
    """`wide[options]` holds the allowed set for every face, side by side in one int; `shifts` says where."""

    def __init__(self, choices: Choices, face_count: int) -> None:
        self.everything = choices.everything
        self._count = len(choices)
        self._bytes = (self._count + 7) // 8
        self.shifts = [8 * self._bytes * face for face in range(face_count)]
        self.wide: Memo[int] = Memo(lambda _: 0, choices.memo_limit)
        self.cost = 1
        """The most bytes that a new entry of `wide` has to join."""
        self.memos: list[Memo[Any]] = [Memo(self._by_face, choices.memo_limit), choices.picks, self.wide]
        """All that is remembered about sets."""
        self.by_face: Callable[[int], list[int]] = self.memos[0].__getitem__

    def build(self, rules: Rules, choices: Choices, layout: Layout) -> Work[None]:
        rows = np.empty((self._count, len(layout.ways), self._bytes), dtype=np.uint8)
        for number, (face, twist) in enumerate(layout.ways):
            if twist:
                twisted = across_twist(rules, face, twist, np.array([variants[0] for variants in choices.variants]))
                rows[:, number] = np.packbits(twisted, axis=1, bitorder="little")
                continue
            across = rules.across(layout.grid.cell_shape, face)
            for start in range(0, self._count, 512):
                block = across[choices.kinds[start : start + 512]].take(choices.kinds, axis=1)
                rows[start : start + 512, number] = np.packbits(block, axis=1, bitorder="little")
                yield
        if self._count <= _MOST_FOR_BYTE_TABLES:
            self.wide.compute = _by_bytes([int.from_bytes(row, "little") for row in map(bytes, rows)])
            self.cost += rows.size // 8
            return
        faces = []
        for face_rows in rows.transpose(1, 0, 2):
            numbers, firsts = number_distinct(map(bytes, face_rows))
            faces.append((numbers, face_rows[firsts]))
            self.cost += len(firsts) * self._bytes
            yield
        if all(_are_disjoint(distinct) for _, distinct in faces):
            self.wide.compute, self.cost = _by_classes(faces, self._count), 8 * self._count * len(faces) + 1
        else:
            self.wide.compute = _by_distinct_rows(rows, faces)

    def forget(self) -> None:
        """Dropping the memos is far cheaper than having Python's collector walk them."""
        for memo in self.memos:
            memo.clear()

    def _by_face(self, options: int) -> list[int]:
        wide, everything = self.wide[options], self.everything
        return [wide >> shift & everything for shift in self.shifts]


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


def _are_disjoint(rows: Ints) -> bool:
    joined = np.bitwise_or.reduce(rows)
    return (
        int.from_bytes(rows.tobytes(), "little").bit_count() == int.from_bytes(joined.tobytes(), "little").bit_count()
    )


def _by_classes(faces: list[tuple[Ints, Ints]], count: int) -> Callable[[int], int]:
    """With patterns, or plain sockets, a choice is in one distinct row of each face: it is allowed if that is used."""
    starts = np.cumsum([0, *(len(distinct) for _, distinct in faces)]).tolist()
    offers = np.array([numbers + start for (numbers, _), start in zip(faces, starts, strict=False)]).T.copy()
    needs = np.full((len(faces), 8 * faces[0][1].shape[1]), starts[-1])
    for face, (_, distinct) in enumerate(faces):
        rows, places = distinct.nonzero()
        entries, bits = np.unpackbits(distinct[rows, places][:, None], axis=1, bitorder="little").nonzero()
        needs[face, 8 * places[entries] + bits] = rows[entries] + starts[face]

    def wide(options: int) -> int:
        used = np.zeros(starts[-1] + 1, dtype=np.bool_)
        used[offers.compress(to_flags(options, count), axis=0)] = True
        return to_bits(used.take(needs))

    return wide
