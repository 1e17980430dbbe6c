"""Makes a finished grid keep the constraints, by solving small patches of it again."""

from __future__ import annotations

import math
from bisect import bisect
from collections.abc import Iterator, Sequence
from functools import partial

from ...base.arrays import Ints
from ...base.work import BATCH, Work
from ...search.recovery.backtrack import descend
from ...search.recovery.undo_and_repair import History
from ...search.rng import Dice
from ...search.wave import SETTLED, Cells
from ..board import Change
from ..enforcer import MOST_EFFORT, Keeper, Wish
from .constraint_set import Keepers

_EFFORT_TO_HARM = 3
"""From here on, a keeper's gain is sometimes worth an earlier keeper's loss."""


class Mender:
    """The keepers' `Hands`. Between two wishes, the grid is complete and follows the rules."""

    def __init__(self, keepers: Keepers, cells: Cells, dice: Dice, history: History) -> None:
        self._keepers, self._dice, self._history = keepers, dice, history
        self._problem, self._lens, self._board = keepers.problem, keepers.lens, keepers.board
        self._wave = self._problem.start.over(cells)
        self.random, self.copies = dice.random, keepers.copies
        self.may = partial(self._lens.tiles, self._problem.start.cells)
        self.effort = self.work = self._last_gain = 0
        self.trouble: list[int] = []
        """A cell at fault for each keeper that the last pass found wanting."""
        self._judges: Sequence[Keeper] = ()

    def run(self, patience: int) -> Work[bool]:
        """True once every keeper is content. False after `patience` passes that are no better than the best."""
        keepers = self._keepers.all
        yield from self._lens.show(self._wave.cells)
        efforts, costs = [0] * len(keepers), [math.inf] * len(keepers)
        best, stalls = math.inf, 0
        while stalls <= patience:
            self.trouble, total = [], 0
            for number, keeper in enumerate(keepers):
                faults = yield from keeper.survey()
                self.work += 16 + self._board.size // 32
                if keeper.cost:
                    slow = keeper.cost > 0.7 * costs[number]
                    efforts[number] = min(efforts[number] + 1, MOST_EFFORT) if slow else max(efforts[number] - 1, 0)
                    costs[number], total = keeper.cost, total + keeper.cost
                    self.trouble += faults[:1].tolist()
                    self.effort, self._judges, self._last_gain = efforts[number], keepers[: number + 1], self.work
                    self._keepers.note_faults(keeper, faults)
                    yield from keeper.mend(faults, self)
            if not total:
                return True
            best, stalls = min(best, total), 0 if total < best else stalls + 1
        return False

    @property
    def tired(self) -> bool:
        return self.work - self._last_gain > min(2000 << self.effort, 64 * self._board.size)

    def spend(self, work: int) -> None:
        self.work += work

    def shuffled(self, cells: Ints) -> Iterator[int]:
        order = cells[self._dice.shuffled(len(cells), 1)[0]]
        for start in range(0, len(order), BATCH):
            yield from order[start : start + BATCH].tolist()

    def grant(self, wish: Wish, must_gain: bool = True) -> Work[bool]:
        """Opens the cells of the wish, and then ring after ring round them, until the patch has an answer."""
        lens, start, cells = self._lens, self._problem.start.cells, self._wave.cells
        wanted: dict[int, int] = {}
        for cell, variants in wish.items():
            slot = lens.slot_of[cell]
            wanted[slot] = wanted.get(slot, start[slot]) & lens.choices(cell, variants)
        self.work += 1
        yield
        if not all(wanted.values()):
            return False
        old = {slot: cells[slot] for slot in self._problem.with_twins(list(wanted))}
        rim, most, refusals = self._ring(list(old), old), (12 * len(old)) + (48 << self.effort), 0
        while True:
            self.work += len(old) + len(rim)
            if (yield from self._solve_patch(old, rim, wanted, loosen=refusals / (refusals + 2))):
                change = self._show(old)
                if self._approved(change, must_gain):
                    return True
                self._board.swap(change)
                refusals += 1
            for slot, choice in old.items():
                cells[slot] = choice
            if refusals > self.effort // 2 or len(old) >= most or not rim:
                return False
            # A large patch grows by several rings, or the tries would cost the cube of its width.
            for _ in range(1 + len(old) // (4 * len(rim) + 1)):
                old |= {slot: cells[slot] for slot in rim}
                rim = self._ring(rim, old)

    def _ring(self, slots: list[int], patch: dict[int, int]) -> list[int]:
        cells, neighbours = self._wave.cells, self._problem.layout.neighbours
        ring = {other: None for slot in slots for other in neighbours(slot) if other not in patch and cells[other]}
        return self._problem.with_twins(list(ring))

    def _solve_patch(self, old: dict[int, int], rim: list[int], wanted: dict[int, int], loosen: float) -> Work[bool]:
        """A slot keeps its choice where it can, but for the share `loosen` of them."""
        wave, start, picks, random = self._wave, self._problem.start.cells, self._problem.choices.picks, self.random
        for slot in old:
            wave.cells[slot] = wanted.get(slot) or start[slot]
        if (yield from wave.settle([*wanted, *rim], [])) != SETTLED:
            return False

        def pick(slot: int, options: int) -> int:
            if options & old[slot] and not (loosen and random() < loosen):
                return old[slot]
            for cell in self._lens.cells_at(slot):
                for keeper in self._keepers.all:
                    options = options & self._lens.choices(cell, keeper.likes(cell)) or options
            singles, ends = picks[options]
            return singles[bisect(ends, random())]

        def settle(changed: list[int], before: list[int]) -> Work[bool]:
            if len(old) > 256:
                yield
            return (yield from wave.settle(changed, before)) == SETTLED

        contradictions = iter(range(4 + 4 * self.effort, -1, -1))
        # From the rim inwards, so that the change stays near the wish.
        return bool((yield from descend(wave, list(old)[::-1], pick, settle, lambda: next(contradictions) > 0)))

    def _show(self, old: dict[int, int]) -> Change:
        lens, cells, tiles = self._lens, self._wave.cells, self._board.tiles
        change = {}
        for slot, choice in old.items():
            for cell in lens.cells_at(slot) if cells[slot] != choice else ():
                change[cell], tiles[cell] = tiles[cell], lens.tiles(cells, cell).bit_length() - 1
        return change

    def _approved(self, change: Change, must_gain: bool) -> bool:
        *earlier, mending = self._judges
        worse = mending.judge(change, self.effort)
        if worse > -must_gain:
            return False
        may_harm = self.effort >= _EFFORT_TO_HARM and self.random() * 16 < self.effort
        for keeper in earlier:
            if keeper.judge(change, self.effort) > 0 and not may_harm:
                return False
        for keeper in self._judges:
            keeper.accept()
        self._history.repairs += 1
        self._last_gain = self.work
        return True
