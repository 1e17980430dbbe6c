"""A part of the wave that is opened to be solved again, while the cells round it hold."""

from __future__ import annotations

from collections.abc import Mapping

from ...base.work import Work
from ..setup.prepare import Problem
from ..wave import CONSISTENT, Wave

_HALO = 8
"""The undecided cells round a patch are opened with it, since it may have narrowed them: this many for each of its."""


class Patch:
    def __init__(self, problem: Problem, wave: Wave) -> None:
        self._problem, self._wave = problem, wave
        self.before: dict[int, int] = {}
        """Its slots, and what each held."""
        self.rim: list[int] = []

    def take_in(self, slots: list[int]) -> Work[None]:
        """Its first slots, or its rim."""
        problem, cells, before = self._problem, self._wave.cells, self.before
        neighbours, start, rim = problem.layout.neighbours, problem.start.cells, dict[int, None]()
        before |= {slot: cells[slot] for slot in slots}
        taken = slots.copy()
        for count, slot in enumerate(taken, 1):
            for other in neighbours(slot):
                if other not in before and other not in rim and (options := cells[other]):
                    if options & (options - 1) and options != start[other] and len(taken) < _HALO * len(slots):
                        before[other] = options
                        taken.append(other)
                    else:
                        rim[other] = None
            if count % 1024 == 0:
                yield
        self.rim = problem.with_symmetric(list(rim))

    def open(self, wanted: Mapping[int, int]) -> Work[bool]:
        """Gives each slot its first options, or those `wanted` of it. False if the rim leaves one with none."""
        cells, start = self._wave.cells, self._problem.start.cells
        for slot in self.before:
            cells[slot] = wanted.get(slot) or start[slot]
        return (yield from self._wave.propagate([*wanted, *self.rim], [])) == CONSISTENT

    def restore(self) -> None:
        cells = self._wave.cells
        for slot, options in self.before.items():
            cells[slot] = options
