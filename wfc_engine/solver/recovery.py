"""What to do when a cell is left with no option: undo, then repair, then start again.

Undoing alone is complete, but can take for ever over one early mistake. Clearing a box round the trouble mends that at
once, but proves nothing. So each start allows more undoing than the one before, and the search ends with a proof if
there is no answer.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from .problem import Problem
from .proof import cannot_fill
from .wave import SETTLED, Cells, Wave
from .work import Work

_FIRST_PATIENCE = 4
_REPAIRS_BETWEEN_PROOFS = 3

Change = tuple[list[int], list[int]]


class Conflict(NamedTuple):
    """A cell at the moment when it ran out of options."""

    slot: int
    neighbours: tuple[int, ...]
    """The options of each of `Layout.neighbours`."""

    @staticmethod
    def at(slot: int, cells: Cells, problem: Problem) -> Conflict:
        return Conflict(slot, tuple([cells[other] for other in problem.layout.neighbours(slot)]))


class Proved(Exception):
    """There is no answer."""

    def __init__(self, conflict: Conflict) -> None:
        self.conflict = conflict


class StartAgain(Exception):
    pass


@dataclass
class History:
    """What outlives a restart."""

    backtracks: int = 0
    repairs: int = 0
    restarts: int = 0
    conflicts: deque[Conflict] = field(default_factory=lambda: deque(maxlen=512))


class Recovery:
    def __init__(
        self, problem: Problem, wave: Wave, history: History, starts: int, reopen: Callable[[list[int]], None]
    ) -> None:
        self._problem, self._wave, self._history, self._reopen = problem, wave, history, reopen
        self.trail: list[Change] = []
        """The latest choices, each with all that followed from it."""
        self._patience = _FIRST_PATIENCE * 4**starts
        self._forgotten = 0
        self._exhaustive = True
        """Whether all that was ruled out so far was ruled out by proof."""
        self._deepest = self._undone = 0
        self._recent_repairs: deque[tuple[int, int]] = deque(maxlen=16)
        self._cells_to_clear = (problem.layout.grid.cell_count + 2000) << starts

    def forget(self, keep: int | None = None) -> None:
        """Drops choices that are too old to be undone, so that memory does not grow with the grid."""
        excess = len(self.trail) - (self._patience + 1 if keep is None else keep)
        if excess > 0 or keep == 0:
            del self.trail[:excess]
            self._forgotten += excess
            self._exhaustive = False

    def recover(self, emptied: int) -> Work[None]:
        """Leaves the wave settled again, after the last choice on the trail emptied a cell."""
        wave, trail = self._wave, self.trail
        if self._forgotten + len(trail) > self._deepest:
            self._deepest, self._undone = self._forgotten + len(trail), 0
        conflict = self.note(emptied)
        while True:
            changed, before = trail.pop()
            slot, rest = changed[0], before[0] ^ wave.cells[changed[0]]
            wave.undo(changed, before)
            self._reopen(changed)
            self._history.backtracks += 1
            self._undone += 1
            if self._undone > self._patience:
                break
            changed, before = [slot], [wave.cells[slot]]
            wave.cells[slot] = rest
            emptied = yield from wave.settle(changed, before)
            if emptied == SETTLED:
                self._reopen(changed)
                if trail:
                    trail[-1][0].extend(changed)
                    trail[-1][1].extend(before)
                return
            conflict = self.note(emptied)
            wave.undo(changed, before)
            if not trail:
                if self._exhaustive:
                    raise Proved(conflict)
                break
            yield
        yield from self._repair(conflict)

    def note(self, emptied: int) -> Conflict:
        conflict = Conflict.at(emptied, self._wave.cells, self._problem)
        self._history.conflicts.append(conflict)
        return conflict

    def _repair(self, conflict: Conflict) -> Work[None]:
        """Clears a box round the conflict. The box grows each time that the same place fails again."""
        layout = self._problem.layout
        near = (
            count for slot, count in self._recent_repairs if layout.distance(slot, conflict.slot) <= _radius(count) + 1
        )
        failures = max(near, default=0) + 1
        self._recent_repairs.append((conflict.slot, failures))
        if failures % _REPAIRS_BETWEEN_PROOFS == 0:
            size = failures // _REPAIRS_BETWEEN_PROOFS
            if (yield from cannot_fill(self._problem.start, layout.box(conflict.slot, size), tries=200 * size)):
                raise Proved(conflict)
        radius = _radius(failures)
        self._cells_to_clear -= layout.box_size(conflict.slot, radius)
        if self._cells_to_clear < 0 or layout.box_size(conflict.slot, radius) == layout.box_size(0, layout.size):
            raise StartAgain
        self._history.repairs += 1
        self.forget(keep=0)
        self._deepest, self._undone = self._forgotten, 0
        yield from self._clear(conflict.slot, radius)

    def _clear(self, centre: int, radius: int) -> Work[None]:
        layout, cells, start = self._problem.layout, self._wave.cells, self._problem.start.cells
        box = layout.box(centre, radius)
        for first in range(0, len(box), self._wave.stint):
            for slot in box[first : first + self._wave.stint]:
                cells[slot] = start[slot]
            yield
        # The wave was settled before and has only been widened, so this cannot fail.
        rim = [slot for slot in layout.box(centre, radius + 1) if cells[slot] != start[slot]]
        yield from self._wave.settle(rim, [])
        for first in range(0, len(box), self._wave.stint):
            self._reopen(box[first : first + self._wave.stint])
            yield


def _radius(failures: int) -> int:
    return min(1 + failures * (failures + 8) // 12, 256)
