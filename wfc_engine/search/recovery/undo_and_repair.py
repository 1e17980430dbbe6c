"""What to do when a cell is left with no option: undo, then repair, then start again.

Undoing alone is complete, but can take for ever over one early mistake. Clearing a box round the trouble cures that at
once, but proves nothing. An attempt's `Allowance` says how much of each it may do.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ...base.work import Work, in_batches
from ..setup.prepare import Problem
from ..wave import CONSISTENT, Cells, Wave
from .backtrack import Trail, backtrack
from .patch import Patch
from .proof import cannot_fill

_REPAIRS_BETWEEN_PROOFS = 3
_LARGEST_BOX = 2**18


class Allowance(NamedTuple):
    patience: int
    """How many choices may be undone without getting any further than before."""
    cells_to_clear: int = 0
    """How many cells all its repairs together may clear."""
    gentle: bool = False
    """Whether a box grows slowly. That suits the orders that wander, and close in new holes inside a large box."""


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
        self,
        problem: Problem,
        wave: Wave,
        history: History,
        allowance: Allowance,
        reopen: Callable[[Sequence[int]], None],
    ) -> None:
        self._problem, self._wave, self._history, self._reopen = problem, wave, history, reopen
        self.trail: Trail = []
        """The latest choices, each with all that followed from it."""
        self._patience, self._cells_to_clear, self._gentle = allowance
        self._forgotten = 0
        self._exhaustive = True
        """Whether all that was ruled out so far was ruled out by proof."""
        self._deepest = self._undone = 0
        self._recent_repairs: deque[tuple[int, int]] = deque(maxlen=16)

    def forget(self, keep: int | None = None) -> None:
        """Drops choices that are too old to be undone, so that memory does not grow with the grid."""
        excess = len(self.trail) - (self._patience + 1 if keep is None else keep)
        if excess > 0 or keep == 0:
            del self.trail[:excess]
            self._forgotten += excess
            self._exhaustive = False

    def recover(self, emptied: int) -> Work[None]:
        """Leaves the wave arc consistent again, after the last choice on the trail emptied a cell."""
        if (depth := self._forgotten + len(self.trail)) > self._deepest:
            self._deepest, self._undone = depth, 0
        self._note(emptied)
        if not self._patience:
            raise StartAgain
        outcome = yield from backtrack(self._wave, self.trail, self._propagate, self._go_on)
        if outcome is False and self._exhaustive:
            raise Proved(self._history.conflicts[-1])
        if not outcome:
            yield from self._repair(self._history.conflicts[-1])

    def _go_on(self, undone: list[int]) -> Work[bool]:
        yield from in_batches(self._reopen, undone)
        self._history.backtracks += 1
        self._undone += 1
        return self._undone <= self._patience

    def _propagate(self, changed: list[int], before: list[int]) -> Work[bool]:
        if (emptied := (yield from self._wave.propagate(changed, before))) == CONSISTENT:
            yield from in_batches(self._reopen, changed)
        else:
            self._note(emptied)
        return emptied == CONSISTENT

    def _note(self, emptied: int) -> None:
        self._history.conflicts.append(Conflict.at(emptied, self._wave.cells, self._problem))

    def _repair(self, conflict: Conflict) -> Work[None]:
        """Clears a box round the conflict. The box grows each time that the same place fails again."""
        layout = self._problem.layout
        near = (
            count
            for slot, count in self._recent_repairs
            if layout.distance(slot, conflict.slot) <= self._radius(count) + 1
        )
        failures = max(near, default=0) + 1
        self._recent_repairs.append((conflict.slot, failures))
        if self._problem.give_way:
            yield from self._problem.give_way(conflict.slot, failures)
        elif failures % _REPAIRS_BETWEEN_PROOFS == 0:
            size = failures // _REPAIRS_BETWEEN_PROOFS
            if (yield from cannot_fill(self._problem.start, layout.box(conflict.slot, size), tries=200 * size)):
                raise Proved(conflict)
        radius = self._radius(failures)
        cleared = layout.box_size(conflict.slot, radius)
        self._cells_to_clear -= cleared
        if self._cells_to_clear < 0 or cleared >= min(layout.box_size(0, layout.size), _LARGEST_BOX):
            raise StartAgain
        self._history.repairs += 1
        yield from self.clear(self._problem.with_symmetric(layout.box(conflict.slot, radius)))

    def clear(self, box: list[int]) -> Work[Patch]:
        """Opens those cells, to be decided again in the attempt's own order."""
        self.forget(keep=0)
        self._deepest, self._undone = self._forgotten, 0
        patch = Patch(self._problem, self._wave)
        yield from patch.take_in(box)
        yield from patch.open({})  # the wave was consistent and is only widened, so this cannot fail
        yield from in_batches(self._reopen, list(patch.before))
        return patch

    def _radius(self, failures: int) -> int:
        return 1 + (failures // 2 if self._gentle else failures * (failures + 8) // 12)
