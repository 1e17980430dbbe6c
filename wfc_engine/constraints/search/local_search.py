"""Local search: makes a finished grid keep the constraints, by solving small patches of it again."""

from __future__ import annotations

import math
from bisect import bisect
from collections.abc import Iterator, Sequence
from functools import partial

from ...base.arrays import Ints
from ...base.work import BATCH, Work
from ...search.recovery.backtrack import depth_first
from ...search.recovery.patch import Patch
from ...search.recovery.undo_and_repair import History
from ...search.rng import Rng
from ...search.wave import CONSISTENT
from ..board import Change
from ..enforcer import MOST_EFFORT, Enforcer, PatchRequest
from .constraint_set import ConstraintSet

_EFFORT_TO_HARM = 3
"""From here on, an enforcer's gain is sometimes worth an earlier enforcer's loss."""
_WORK_TO_VARY = 8
"""About so many times each cell is solved again."""
_LEAST_WORK_TO_VARY = 20_000
_SHARE_OF_GROWTH = 0.6


class LocalSearch:
    """The enforcers' `Repairer`. Between two requests, the grid is complete and follows the rules."""

    def __init__(self, enforcers: ConstraintSet, cells: list[int], rng: Rng, history: History) -> None:
        self._enforcers, self._rng, self._history = enforcers, rng, history
        self._problem, self._view, self._board = enforcers.problem, enforcers.view, enforcers.board
        self.cells, self._wave = cells, self._problem.start.over(cells)
        self.random, self.copies = rng.random, enforcers.copies
        self.may = partial(self._view.tiles, self._problem.start.cells)
        self.effort = self.work = self._last_gain = self._enough = 0
        self.trouble: list[int] = []
        """A cell at fault for each enforcer that the last pass found wanting."""
        self._judges: Sequence[Enforcer] = ()

    def run(self, patience: int, allowed: int) -> Work[bool]:
        """True once every enforcer is content.

        False after `patience` passes that are no better than the best, or when `allowed` work has not cut a third
        off the faults.
        """
        enforcers = self._enforcers.all
        yield from self._view.show(self._wave.cells)
        efforts, costs = [0] * len(enforcers), [math.inf] * len(enforcers)
        best, milestone, stalls, self._enough = math.inf, math.inf, 0, self.work + allowed
        while stalls <= patience:
            self.trouble, total, overdue = [], 0, self.work > self._enough
            for number, enforcer in enumerate(enforcers):
                faults = yield from enforcer.survey()
                self.work += 16 + self._board.size // 32
                if enforcer.cost:
                    slow = enforcer.cost > 0.7 * costs[number]
                    efforts[number] = min(efforts[number] + 1, MOST_EFFORT) if slow else max(efforts[number] - 1, 0)
                    costs[number], total = enforcer.cost, total + enforcer.cost
                    self.trouble += faults[:1].tolist()
                    self.effort, self._judges, self._last_gain = efforts[number], enforcers[: number + 1], self.work
                    self._enforcers.note_faults(enforcer, faults)
                    yield from enforcer.repair(faults, self)
            if not total:
                return True
            if 3 * total <= 2 * milestone:
                milestone, self._enough = total, self.work + allowed
            elif overdue:
                return False
            best, stalls = min(best, total), 0 if total < best else stalls + 1
        return False

    def vary(self) -> Work[None]:
        """Solves patches of a grid that keeps every constraint again, and takes those that keep them too."""
        enforcers, inside, problem = self._enforcers.all, self._board.inside, self._problem
        guessers = [each for each in enforcers if each.guesses]
        self.effort, self._judges = 0, [each for each in enforcers if not each.guesses]
        enough, grown = self.work + _WORK_TO_VARY * self._board.size + _LEAST_WORK_TO_VARY, list[int]()
        plain = self._board.array.copy()
        while self.work < enough:
            # What has been added is the likeliest place to add more.
            among = grown if grown and self.random() < _SHARE_OF_GROWTH else inside
            centre = self._view.slot_of[among[int(self.random() * len(among))]]
            box = [slot for slot in problem.layout.box(centre, 1 + int(4 * self.random())) if self.cells[slot]]
            patch = Patch(problem, self._wave)
            yield from patch.take_in(problem.with_symmetric(box))
            self.work += len(box)
            if (yield from patch.open({})) and (yield from self._fill(patch.before, loosen=min(2 * self.random(), 1))):
                change = self._show(patch.before)
                if not (change and self._judges) or self._approved(change, must_gain=False):
                    if not (change and guessers) or (yield from self._still_content(guessers)):
                        grown += [cell for cell, old in change.items() if old == plain[cell]]
                        continue
                    self._board.swap(change)
                    yield from self._still_content(enforcers)
                else:
                    self._board.swap(change)
            patch.restore()

    def _still_content(self, enforcers: Sequence[Enforcer]) -> Work[bool]:
        for enforcer in enforcers:
            self.work += self._board.size // 16
            yield from enforcer.survey()
        return not any(enforcer.cost for enforcer in enforcers)

    @property
    def tired(self) -> bool:
        return self.work > min(self._last_gain + min(2000 << self.effort, 64 * self._board.size), self._enough)

    def spend(self, work: int) -> None:
        self.work += work

    def shuffled(self, cells: Ints) -> Iterator[int]:
        order = cells[self._rng.shuffled(len(cells), 1)[0]]
        for start in range(0, len(order), BATCH):
            yield from order[start : start + BATCH].tolist()

    def try_patch(self, request: PatchRequest, must_gain: bool = True) -> Work[bool]:
        """Opens the cells of the request, and then ring after ring round them, until the patch has an answer."""
        start = self._problem.start.cells
        wanted = {slot: choices & start[slot] for slot, choices in self._view.as_choices(request).items()}
        self.work += 1
        yield
        if not all(wanted.values()):
            return False
        patch, refusals = Patch(self._problem, self._wave), 0
        yield from patch.take_in(self._problem.with_symmetric(list(wanted)))
        old, most = patch.before, 12 * len(patch.before) + (48 << self.effort)
        while True:
            self.work += len(old) + len(patch.rim)
            if (yield from patch.open(wanted)) and (yield from self._fill(old, loosen=refusals / (refusals + 2))):
                change = self._show(old)
                if self._approved(change, must_gain):
                    return True
                self._board.swap(change)
                refusals += 1
            patch.restore()
            if refusals > self.effort // 2 or len(old) >= most or not patch.rim:
                return False
            # A large patch grows by several rings, or the tries would cost the cube of its width.
            for _ in range(1 + len(old) // (4 * len(patch.rim) + 1)):
                yield from patch.take_in(patch.rim)

    def _fill(self, old: dict[int, int], loosen: float) -> Work[bool]:
        """A slot keeps its choice where it can, but for the share `loosen` of them."""
        wave, picks, random = self._wave, self._problem.choices.picks, self.random

        def pick(slot: int, options: int) -> int:
            if options & old[slot] and not (loosen and random() < loosen):
                return old[slot]
            for cell in self._view.cells_at(slot) if loosen < 1 else ():
                for enforcer in self._enforcers.all:
                    options = options & self._view.choices(cell, enforcer.likes(cell)) or options
            singles, ends = picks[options]
            return singles[bisect(ends, random())]

        def propagate(changed: list[int], before: list[int]) -> Work[bool]:
            if len(old) > 256:
                yield
            return (yield from wave.propagate(changed, before)) == CONSISTENT

        contradictions = iter(range(4 + 4 * self.effort, -1, -1))
        # From the rim inwards, so that the change stays near the request.
        return bool((yield from depth_first(wave, list(old)[::-1], pick, propagate, lambda: next(contradictions) > 0)))

    def _show(self, old: dict[int, int]) -> Change:
        view, cells, tiles = self._view, self._wave.cells, self._board.tiles
        change = {}
        for slot, choice in old.items():
            for cell in view.cells_at(slot) if cells[slot] != choice else ():
                change[cell], tiles[cell] = tiles[cell], view.tiles(cells, cell).bit_length() - 1
        return change

    def _approved(self, change: Change, must_gain: bool) -> bool:
        *earlier, repairing = self._judges
        worse = repairing.judge(change, self.effort)
        if worse > -must_gain:
            return False
        may_harm = self.effort >= _EFFORT_TO_HARM and self.random() * 16 < self.effort
        for enforcer in earlier:
            if enforcer.judge(change, self.effort) > 0 and not may_harm:
                return False
        for enforcer in self._judges:
            enforcer.accept()
        self._history.repairs += 1
        self._last_gain = self.work
        return True
