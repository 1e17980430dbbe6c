"""Plain backtracking over some slots, in a fixed order."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ...base.work import BATCH, Work
from ..wave import Wave


def backtrack(
    wave: Wave,
    slots: Sequence[int],
    pick: Callable[[int, int], int],
    propagate: Callable[[list[int], list[int]], Work[bool]],
    go_on: Callable[[], bool],
    approve: Callable[[], Work[bool]] | None = None,
) -> Work[bool | None]:
    """True once all are decided and approved; False if they cannot be; None if `go_on` said no at a contradiction.

    `pick` takes a slot and its options. `propagate` propagates a change, and says whether all is still well.
    """
    cells, at = wave.cells, 0
    trail: list[tuple[int, int, list[int], list[int]]] = []
    while True:
        while at < len(slots) and cells[slots[at]].bit_count() == 1:
            at += 1
            if at % BATCH == 0:
                yield
        if at == len(slots):
            if approve is None or (yield from approve()):
                return True
            well = False
        else:
            changed, before = [slots[at]], [cells[slots[at]]]
            choice = cells[slots[at]] = pick(slots[at], before[0])
            trail.append((at, choice, changed, before))
            well = yield from propagate(changed, before)
        while not well:
            choice = 0
            while not choice:
                if not trail:
                    return False
                at, choice, changed, before = trail.pop()
                yield from wave.undo(changed, before)
            if not go_on():
                return None
            changed, before = [slots[at]], [cells[slots[at]]]
            cells[slots[at]] ^= choice
            trail.append((at, 0, changed, before))
            well = yield from propagate(changed, before)
