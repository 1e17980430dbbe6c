"""The wave, which is every cell's options, and propagation, which keeps it arc consistent (AC-3 on sets of bits)."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import islice
from operator import itemgetter
from typing import Any, Protocol

from ..base.work import BATCH, CHUNK, Memo, Work
from .setup.choices import Choices
from .setup.layout import Layout
from .setup.quad_layout import QuadLayout
from .setup.support import Support

CONSISTENT = -1
UNFINISHED = -2
"""Any other outcome of propagation is the slot that was left with no option."""

Effects = Memo[list[tuple[int, int]]]
"""From a cell's options to (distance, allowed set), for each neighbour that they narrow."""


class Cells(Protocol):
    """A list of option sets, or something that acts like one."""

    def __getitem__(self, slot: int, /) -> int: ...
    def __setitem__(self, slot: int, options: int, /) -> None: ...


class Overlay(dict[int, int]):
    """Cells that can be changed while those underneath stay as they are."""

    def __init__(self, under: Cells) -> None:
        self.under = under

    def __missing__(self, slot: int) -> int:
        return self.under[slot]


class Wave:
    """A change is two lists: the slots that changed, in order, and what each held before. They undo it too."""

    def __init__(self, cells: Cells, effects: list[Effects], stint: int) -> None:
        self.cells = cells
        self.effects = effects
        self.stint = stint
        """How many changed cells to look at between two yields."""

    def over(self, cells: Cells, effects: list[Effects] | None = None) -> Wave:
        """The same grid, with other contents."""
        return Wave(cells, self.effects if effects is None else effects, self.stint)

    def propagate_some(self, changed: list[int], before: list[int], waiting: Iterable[int]) -> int:
        """The hot loop: narrows the neighbours of up to `stint` cells of `waiting`, which runs along `changed`."""
        cells, effects = self.cells, self.effects
        for slot in islice(waiting, self.stint):
            for offset, allowed in effects[slot][cells[slot]]:
                old = cells[slot + offset]
                new = old & allowed
                if new != old:
                    if not new:
                        return slot + offset
                    offset += slot
                    cells[offset] = new
                    changed.append(offset)
                    before.append(old)
        return CONSISTENT if len(changed) <= self.stint else UNFINISHED

    def propagate(self, changed: list[int], before: list[int], done: int = 0) -> Work[int]:
        """Propagates to the end, from `changed[done]` on. A cell that changed twice in a generation is seen once."""
        pause = done + self.stint
        while generation := changed[done : done + self.stint]:
            done += len(generation)
            if (outcome := self.propagate_some(changed, before, dict.fromkeys(generation))) >= 0:
                return outcome
            if done >= pause:
                pause = done + self.stint
                yield
        return CONSISTENT

    def undo(self, changed: list[int], before: list[int], keep: int = 0) -> Work[None]:
        """Takes back all but the first `keep` of a change, and drops that from its lists."""
        cells = self.cells
        while len(changed) > keep:
            start = max(keep, len(changed) - BATCH)
            for slot, options in zip(reversed(changed[start:]), reversed(before[start:]), strict=True):
                cells[slot] = options
            del changed[start:], before[start:]
            yield


class _FaceEffects:
    """As `Effects`, for one face of a mesh. No two have the same distances, so a memo for each would seldom hit."""

    __slots__ = ("_by_face", "_offsets", "_ways")

    def __init__(self, offsets: list[int], ways: list[int], by_face: Callable[[int], list[int]]) -> None:
        self._offsets, self._ways, self._by_face = offsets, itemgetter(*ways), by_face

    def __getitem__(self, options: int) -> Iterable[tuple[int, int]]:
        return zip(self._offsets, self._ways(self._by_face(options)), strict=False)


def make_wave(layout: Layout, choices: Choices, support: Support) -> Work[Wave]:
    """A wave with no cells yet."""
    everything, by_face, wide = choices.everything, support.by_face, support.wide

    def effects_for(offsets: list[int]) -> Effects:
        faces = list(zip(offsets, support.shifts, strict=False))

        def effects(options: int) -> list[tuple[int, int]]:
            """Most of a tight solve is spent here, where a comprehension's own call would show."""
            found, joined = [], wide[options]
            for offset, shift in faces:
                if (allowed := joined >> shift & everything) != everything:
                    found.append((offset, allowed))
            return found

        return Memo(effects, max(choices.memo_limit // min(len(layout.offsets), 2), 1))

    by_link: list[Any]
    if isinstance(layout, QuadLayout):
        by_link = [_FaceEffects(*link, by_face) for link in zip(layout.offsets, layout.ways_of, strict=True)]
    else:
        by_link = list(map(effects_for, layout.offsets))
        support.memos += by_link
    by_slot: list[Effects] = []
    for start in range(0, layout.size, CHUNK):
        if layout.links is None:
            by_slot += by_link * min(CHUNK, layout.size - start)
        else:
            by_slot += map(by_link.__getitem__, layout.links[start : start + CHUNK].tolist())
        yield
    return Wave([], by_slot, stint=max(2, min(4096, 2**20 // len(choices), 2**28 // support.cost)))
