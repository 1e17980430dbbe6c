"""Chronological backtracking: after a contradiction, undo the latest choice and strike it out."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ...base.work import BATCH, Work
from ..wave import Wave

Trail = list[tuple[list[int], list[int]]]
"""The choices so far. Each is a change to the wave: its own slot first, and then all that followed from it."""
Propagate = Callable[[list[int], list[int]], Work[bool]]
"""Follows a change up, adding to its lists, and says whether the wave is still consistent."""


def backtrack(
    wave: Wave, trail: Trail, propagate: Propagate, go_on: Callable[[list[int]], Work[bool]]
) -> Work[bool | None]:
    """True once the wave is consistent again; False if no choice is left to undo; None if `go_on` said no.

    `go_on` is asked after each undo, with the slots that it gave back.
    """
    cells = wave.cells
    while trail:
        changed, before = trail.pop()
        slot, rest, undone = changed[0], before[0] ^ cells[changed[0]], changed.copy()
        yield from wave.undo(changed, before)
        if not (yield from go_on(undone)):
            return None
        changed, before, cells[slot] = [slot], [cells[slot]], rest
        if (yield from propagate(changed, before)):
            if trail:  # the ban follows from the choice before, and is undone with it
                trail[-1][0].extend(changed)
                trail[-1][1].extend(before)
            return True
        yield from wave.undo(changed, before)
    return False


def depth_first(
    wave: Wave,
    slots: Sequence[int],
    pick: Callable[[int, int], int],
    propagate: Propagate,
    go_on: Callable[[], bool],
    approve: Callable[[], Work[bool]] | None = None,
    fewest_first: bool = False,
) -> Work[bool | None]:
    """Decides `slots`, in their order or the fewest options first. `pick` takes a slot and its options.

    True once all are decided and approved; False if they cannot be; None if `go_on` said no at a contradiction.
    """
    cells, at, trail, places = wave.cells, 0, Trail(), list[int]()

    def step_back(_: list[int]) -> Work[bool]:
        nonlocal at
        at = places.pop()
        yield from ()
        return go_on()

    while True:
        while at < len(slots) and cells[slots[at]].bit_count() <= 1:
            at += 1
            if at % BATCH == 0:
                yield
        if at < len(slots):
            counts = ((count, slot) for slot in slots if (count := cells[slot].bit_count()) > 1)
            slot = min(counts)[1] if fewest_first else slots[at]
            trail.append(([slot], [cells[slot]]))
            places.append(at)
            cells[slot] = pick(slot, cells[slot])
            if (yield from propagate(*trail[-1])):
                continue
        elif approve is None or (yield from approve()):
            return True
        if not (outcome := (yield from backtrack(wave, trail, propagate, step_back))):
            return outcome
