"""The wave as a numpy array, for narrowing thousands of cells at once.

Each distinct set of options gets a number. Narrowing is then a look-up in a table of pairs of numbers, whose entries
are worked out when first met. That pays while the sets are few, as they are for loose rules and at the start.
"""

from __future__ import annotations

from functools import cached_property

import numpy as np

from ..base.arrays import Ints, members
from ..base.work import CHUNK, Work
from .rng import Rng, WeightedTables
from .setup.choices import Choices
from .setup.layout import Layout
from .setup.support import Support
from .wave import CONSISTENT

CAPACITY = 2048
_UNKNOWN, _EMPTIED, OUTSIDE = 0, 1, 2

Undo = list[tuple[Ints, Ints]]


class TooManySets(Exception):
    """The table of pairs cannot hold this problem."""


class SetTable:
    """The numbers of the sets, and the tables over them."""

    def __init__(self, choices: Choices, support: Support) -> None:
        self._choices, self._support = choices, support
        self.sets = [0, 0, 0]
        self._numbers = {0: OUTSIDE}
        self._rows = np.zeros((len(support.shifts), CAPACITY), dtype=np.intp)
        self._narrows = np.full(CAPACITY, -1, dtype=np.int8)
        self._narrows[OUTSIDE] = 0
        self._tables, self._table_of = WeightedTables(), np.full(CAPACITY, -1)

    @cached_property
    def _pairs(self) -> Ints:
        # Small grids never narrow in numpy, and an explanation sets up hundreds of them.
        return np.zeros(CAPACITY * CAPACITY, dtype=np.int16)

    def number(self, options: int) -> int:
        number = self._numbers.get(options)
        if number is None:
            number = self._numbers[options] = len(self.sets)
            self.sets.append(options)
        return number

    def require_room(self) -> None:
        if len(self.sets) > CAPACITY:
            raise TooManySets

    def narrowing(self, numbers: Ints) -> Work[Ints]:
        """The places in `numbers` of the sets that forbid anything at all."""
        narrows = self._narrows.take(numbers)
        if narrows.min() < 0:
            for number in _distinct(numbers[narrows < 0]):
                allowed = self._support.by_face(self.sets[number])
                self._rows[:, number] = [self.number(options) * CAPACITY for options in allowed]
                self._narrows[number] = any(options != self._choices.everything for options in allowed)
                yield
            self.require_room()
            narrows = self._narrows.take(numbers)
        return narrows.nonzero()[0]

    def narrow(self, face: int, sources: Ints, old: Ints) -> tuple[Ints, Ints, bool]:
        """Where `sources` change the sets `old` across a face, what those become, and whether any is emptied."""
        keys = self._rows[face].take(sources)
        keys += old
        new = self._pairs.take(keys)
        changed = (new != old).nonzero()[0]
        new = new.take(changed)
        if not len(changed) or new.min() > _EMPTIED:
            return changed, new, False
        if new.all():
            return changed[new == _EMPTIED], new, True
        for key in _distinct(keys.take(changed)[new == _UNKNOWN]):
            allowed, held = self.sets[key // CAPACITY], self.sets[key % CAPACITY]
            self._pairs[key] = self.number(allowed & held) if allowed & held or not held else _EMPTIED
            self.require_room()
        return self.narrow(face, sources, old)

    def draw(self, numbers: Ints, rng: Rng) -> Work[Ints]:
        """One choice from each set, by weight."""
        tables = self._table_of.take(numbers)
        if tables.min() < 0:
            for number in _distinct(numbers[tables < 0]):
                options = members(self.sets[number])
                singles = [self.number(1 << choice) for choice in options] or [OUTSIDE]
                self._table_of[number] = self._tables.add(singles, [self._choices.weights[c] for c in options] or [1])
                self.require_room()
                yield
            tables = self._table_of.take(numbers)
        return self._tables.draw(tables, rng.draws(len(tables)))


class PackedCells:
    """It also reads and writes as a list of sets, slowly, so that the plain wave can repair a rare contradiction."""

    def __init__(self, layout: Layout, set_table: SetTable, numbers: Ints) -> None:
        self._layout, self.set_table, self.numbers = layout, set_table, numbers
        self._offsets = np.array(layout.offsets, dtype=np.intp).T.copy()

    def __getitem__(self, slot: int) -> int:
        number: int = self.numbers.item(slot)
        return self.set_table.sets[number]

    def __setitem__(self, slot: int, options: int) -> None:
        self.numbers[slot] = self.set_table.number(options)

    def copy(self) -> PackedCells:
        return PackedCells(self._layout, self.set_table, self.numbers.copy())

    def unpack(self) -> Work[list[int]]:
        sets, cells = np.array(self.set_table.sets, dtype=object), []
        for start in range(0, len(self.numbers), CHUNK):
            cells += sets.take(self.numbers[start : start + CHUNK]).tolist()
            yield
        return cells

    def decide(self, front: Ints, rng: Rng, undo: Undo) -> Work[int]:
        """Makes a choice in every cell of `front` at once, and propagates them all."""
        self.set_table.require_room()
        old = self.numbers.take(front)
        new = yield from self.set_table.draw(old, rng)
        changed = (new != old).nonzero()[0]
        front = front.take(changed)
        undo.append((front, old.take(changed)))
        self.numbers[front] = new.take(changed)
        return (yield from self.propagate(front, undo))

    def propagate(self, front: Ints, undo: Undo | None = None) -> Work[int]:
        """As `Wave.propagate`, a whole generation of changes at a time."""
        while len(front):
            written: Undo = []
            for start in range(0, len(front), CHUNK):
                emptied = yield from self._narrow_around(front[start : start + CHUNK], written, undo)
                if emptied != CONSISTENT:
                    return emptied
                yield
            if not written:
                break
            slots, values = (np.concatenate(parts) for parts in zip(*written, strict=True))
            # Every write narrows, so only the last one to a cell still matches: that drops the repeats.
            front = slots[self.numbers.take(slots) == values]
        return CONSISTENT

    def undo(self, undo: Undo) -> Work[None]:
        for slots, numbers in reversed(undo):
            self.numbers[slots] = numbers
            yield

    def _narrow_around(self, front: Ints, written: Undo, undo: Undo | None) -> Work[int]:
        numbers, set_table = self.numbers, self.set_table
        sources = numbers.take(front).astype(np.intp)
        active = yield from set_table.narrowing(sources)
        if not len(active):
            return CONSISTENT
        if len(active) < len(front):
            front, sources = front.take(active), sources.take(active)
        links = None if self._layout.links is None else self._layout.links.take(front)
        for face, offsets in enumerate(self._offsets):
            slots = front + (offsets[0] if links is None else offsets.take(links))
            old = numbers.take(slots)
            changed, new, emptied = set_table.narrow(face, sources, old)
            if emptied:
                return int(slots.take(changed).min())
            if len(changed):
                slots = slots.take(changed)
                numbers[slots] = new
                written.append((slots, new))
                if undo is not None:
                    undo.append((slots, old.take(changed)))
        return CONSISTENT


def _distinct(numbers: Ints) -> list[int]:
    """Long arrays are mostly runs of one value, and dropping those first is far cheaper than sorting."""
    return sorted({int(numbers[0]), *numbers[1:][numbers[1:] != numbers[:-1]].tolist()})
