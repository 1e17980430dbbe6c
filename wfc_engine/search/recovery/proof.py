"""If a small part of the grid has no answer even with nothing around it, the whole has none."""

from __future__ import annotations

from collections import defaultdict
from itertools import count

from ...base.work import Work
from ..wave import CONSISTENT, Wave
from .backtrack import depth_first

_MOST_CELLS = 400


def cannot_fill(start: Wave, slots: list[int], tries: int) -> Work[bool]:
    """True only when plain backtracking over `slots` runs out of options within `tries` contradictions."""
    if len(slots) > _MOST_CELLS:
        return False
    wave, left = start.over(defaultdict(int, {slot: start.cells[slot] for slot in slots})), count(tries - 1, -1)

    def propagate(changed: list[int], before: list[int]) -> Work[bool]:
        yield
        return (yield from wave.propagate(changed, before)) == CONSISTENT

    search = depth_first(
        wave, slots, lambda _, options: options & -options, propagate, lambda: next(left) > 0, fewest_first=True
    )
    return (yield from search) is False
