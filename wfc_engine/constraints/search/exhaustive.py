"""Tries everything that the enforcers cannot rule out. It is slow, but given time it ends in an answer or a proof."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Sequence
from functools import partial

from ...base.work import BATCH, Work
from ...search.recovery.backtrack import depth_first
from ...search.recovery.undo_and_repair import History
from ...search.rng import Rng
from ...search.wave import CONSISTENT, Cells
from ..count import require_counts_to_agree
from ..enforcer import Impossible
from .constraint_set import ConstraintSet


class Exhaustive:
    """The enforcers' `Options`."""

    def __init__(self, enforcers: ConstraintSet, cells: list[int]) -> None:
        self._enforcers, self._view, self._problem = enforcers, enforcers.view, enforcers.problem
        self.cells = cells
        self._wave = self._problem.start.over(cells)
        self.of, self.copies = partial(self._view.tiles, cells), enforcers.copies
        self.keeps_copies_alike = enforcers.keeps_copies_alike
        self._changed: list[int] = []
        self._before: list[int] = []
        self._work = 0
        self.reason = ""
        """Why the latest options were impossible, if an enforcer said."""

    def narrow(self, cell: int, variants: int) -> None:
        self._narrow_slot(self._view.slot_of[cell], self._view.choices(cell, variants))

    def prune_start(self) -> Work[bool]:
        """Strikes out what can be before any choice. False if that proves that there is no answer."""
        enforcers = self._enforcers
        try:
            require_counts_to_agree(enforcers.all)
            for slot, choices in enforcers.self_symmetric.items():
                self._narrow_slot(slot, choices)
            for enforcer in enforcers.all:
                for cells, variants in enforcer.restrict():
                    for start in range(0, len(cells), BATCH):
                        for cell in cells[start : start + BATCH].tolist():
                            self.narrow(cell, variants)
                        yield
        except Impossible as why:
            self.reason = str(why)
            return False
        return (
            yield from self._propagate(
                [*self._changed, *self._problem.symmetry_links], [], enforcers.board.inside.tolist()
            )
        )

    def search(self, rng: Rng, history: History, budget: int, first: Sequence[int] = ()) -> Work[bool | None]:
        """As `depth_first`. It works outwards from the cells `first`, where a proof is most likely to lie."""
        picks, enough = self._problem.choices.picks, self._work + budget

        def pick(_: int, options: int) -> int:
            singles, ends = picks[options]
            return singles[bisect(ends, rng.random())]

        def propagate(changed: list[int], before: list[int]) -> Work[bool]:
            # Past the budget every choice fails, which soon has `go_on` asked.
            return self._work <= enough and (yield from self._propagate(changed, before))

        def go_on() -> bool:
            history.backtracks += 1
            return self._work <= enough

        slots = yield from outwards(self._enforcers, self.cells, [self._view.slot_of[cell] for cell in first[:1]])
        found = yield from depth_first(self._wave, slots, pick, propagate, go_on, self._approve)
        return None if found is False and self._work > enough else found

    def _narrow_slot(self, slot: int, choices: int) -> None:
        old = self.cells[slot]
        if not old & choices:
            raise Impossible(f"No tile is left for cell {self._problem.layout.cell(slot)}.")
        if old & ~choices:
            self.cells[slot] = old & choices
            self._changed.append(slot)
            self._before.append(old)

    def _propagate(self, changed: list[int], before: list[int], cells: list[int] | None = None) -> Work[bool]:
        """Propagates and prunes by turns, until neither has anything to add."""
        self._changed, self._before, done = changed, before, 0
        while done < len(changed) or cells:
            yield
            fresh, was = changed[done:], list[int]()
            emptied, known = (yield from self._wave.propagate(fresh, was)), len(changed) - done
            changed += fresh[known:]
            before += was
            self._work += 4 + len(fresh)
            if emptied != CONSISTENT:
                self.reason = f"No tile is left for cell {self._problem.layout.cell(emptied)}."
                return False
            done = len(changed)
            cells = cells or [cell for slot in dict.fromkeys(fresh) for cell in self._view.cells_at(slot)]
            try:
                for enforcer in self._enforcers.all:
                    self._work += self._enforcers.board.size // 4 if enforcer.sees_all else len(cells)
                    yield from enforcer.prune(self, cells)
            except Impossible as why:
                self.reason = str(why)
                return False
            cells = None
        return True

    def _approve(self) -> Work[bool]:
        yield from self._view.show(self.cells)
        self._work += 16 + self._enforcers.board.size // 32
        return (yield from self._enforcers.first_broken()) is None


def outwards(enforcers: ConstraintSet, cells: Cells, first: list[int]) -> Work[list[int]]:
    """Every slot that has options, each next to an earlier one where it can be."""
    layout, order, seen = enforcers.problem.layout, list[int](), set[int]()
    for rows in (first, *layout.rows()):
        for seed in rows:
            found = [seed] if cells[seed] and seed not in seen else []
            seen.update(found)
            for count, slot in enumerate(found, 1):
                for other in layout.neighbours(slot):
                    if other not in seen and cells[other]:
                        seen.add(other)
                        found.append(other)
                if count % 1024 == 0:
                    yield
            order += found
        yield
    return order
