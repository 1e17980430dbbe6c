"""Narrows the first wave to what is wished, and widens it again where the search gets stuck."""

from __future__ import annotations

from collections.abc import Container, Iterable
from dataclasses import replace
from itertools import count

from ...base.work import BATCH, Work
from ..numpy_wave import PackedCells
from ..setup.prepare import Problem
from ..wave import CONSISTENT, Cells, Wave

Wishes = dict[int, int]
"""From a slot to the choices that it would like to hold one of. The surest come first."""

_FAILURES_BEFORE_GIVING_WAY = 2
"""A first failure is most often the search's own bad luck."""


class WishedProblem:
    """`problem` is the plain one with the wishes that stand. Its first wave is arc consistent, like any other."""

    def __init__(self, plain: Problem) -> None:
        self.plain, self._layout = plain, plain.layout
        self._wave = plain.start.over([])
        self.problem = replace(plain, start=self._wave, give_way=self.give_way)
        self.standing: list[Wishes] = []
        """For each guide, the wishes that are imposed."""
        self.withdrawn: list[Wishes] = []
        """And those that were, until the search got stuck near them."""

    def impose(self, guides: Iterable[Iterable[Wishes]]) -> Work[None]:
        """Each guide comes as rounds of wishes."""
        cells = yield from as_list(self.plain.start.cells)
        for rounds in guides:
            standing: Wishes = {}
            for wishes in rounds:
                cells = yield from self._impose_round(cells, wishes)
                standing |= {slot: choices for slot, choices in wishes.items() if not cells[slot] & ~choices}
            self.standing.append(standing)
            self.withdrawn.append({})
        self._wave.cells = cells

    def give_way(self, stuck: int, failures: int) -> Work[None]:
        """Withdraws wishes round a slot. The more failures there, the wider the box and the higher the ranks."""
        if failures < _FAILURES_BEFORE_GIVING_WAY:
            return
        radius, cells, plain = failures // 2, self._wave.cells, self.plain.start.cells
        near = self.plain.with_symmetric(self._layout.box(stuck, radius))
        ranks = [rank for rank, standing in enumerate(self.standing) if not standing.keys().isdisjoint(near)]
        for rank in ranks[-radius:]:
            standing = self.standing[rank]
            self.withdrawn[rank] |= {slot: standing.pop(slot) for slot in near if slot in standing}
        # What followed from those wishes is taken back only nearby. Further off it does no harm, or is met again later.
        box = self.plain.with_symmetric(self._layout.box(stuck, 2 * radius + 1))
        for slot in box:
            cells[slot] = plain[slot]
            for standing in self.standing:
                cells[slot] &= standing.get(slot, -1)
        reached = dict.fromkeys(other for slot in box for other in (slot, *self._layout.neighbours(slot)))
        yield from self._wave.propagate([slot for slot in reached if cells[slot]], [])

    def _impose_round(self, before: list[int], wishes: Wishes) -> Work[list[int]]:
        """All at once is far quicker than one by one, so only the wishes near a clash are put off and tried singly."""
        put_off: set[int] = set()
        for tries in count():
            cells = before.copy()
            wave = self._wave.over(cells)
            due = (slot for slot in wishes if slot not in put_off)
            changed = [slot for slot in due if 0 != cells[slot] & wishes[slot] != cells[slot]]
            for slot in changed:
                cells[slot] &= wishes[slot]
            imposed = set(changed)
            clashes = yield from _propagate_past_clashes(wave, changed)
            if not clashes:
                break
            put_off |= self._nearest(clashes, imposed, before, reach=1 << tries // 2) or imposed
        for slot in filter(put_off.__contains__, wishes):
            if 0 != cells[slot] & wishes[slot] != cells[slot]:
                changed, old = [slot], [cells[slot]]
                cells[slot] &= wishes[slot]
                if (yield from wave.propagate(changed, old)) != CONSISTENT:
                    yield from wave.undo(changed, old)
        return cells

    def _nearest(self, clashes: list[int], suspects: Container[int], cells: Cells, reach: int) -> set[int]:
        """The suspects within `reach` steps of a clash, or further off if there are none."""
        seen, ring, found = set(clashes), set(clashes), set(filter(suspects.__contains__, clashes))
        while ring and (reach > 0 or not found):
            ring = {other for slot in ring for other in self._layout.neighbours(slot) if cells[other]} - seen
            seen |= ring
            found.update(filter(suspects.__contains__, ring))
            reach -= 1
        return found


def as_list(cells: Cells) -> Work[list[int]]:
    """Not a copy, if they are a list already."""
    if isinstance(cells, PackedCells):
        return (yield from cells.unpack())
    assert isinstance(cells, list)
    return cells


def _propagate_past_clashes(wave: Wave, changed: list[int]) -> Work[list[int]]:
    """As `Wave.propagate`, but a cell that is emptied just drops out, so one pass finds every clash. Returns those."""
    cells, effects, clashes, stint = wave.cells, wave.effects, list[int](), min(wave.stint, BATCH)
    for done, slot in enumerate(changed):
        for offset, allowed in effects[slot][cells[slot]] if cells[slot] else ():
            old = cells[slot + offset]
            if (new := old & allowed) != old:
                cells[slot + offset] = new
                (changed if new else clashes).append(slot + offset)
        if done % stint == 0:
            yield
    return clashes
