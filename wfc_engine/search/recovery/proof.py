"""If a small part of the grid has no answer even with nothing around it, the whole has none."""

from __future__ import annotations

from collections import defaultdict

from ...base.work import Work
from ..wave import CONSISTENT, Wave

_MOST_CELLS = 400


def cannot_fill(start: Wave, slots: list[int], tries: int) -> Work[bool]:
    """True only when plain backtracking over `slots` runs out of options within `tries` contradictions."""
    if len(slots) > _MOST_CELLS:
        return False
    cells = defaultdict(int, {slot: start.cells[slot] for slot in slots})
    wave = start.over(cells)
    trail: list[tuple[list[int], list[int], bool]] = []
    rejected: tuple[int, int] | None = None
    while tries:
        if rejected:
            slot, options = rejected[0], cells[rejected[0]] & ~rejected[1]
        else:
            undecided = [(count, slot) for slot in slots if (count := cells[slot].bit_count()) > 1]
            if not undecided:
                return False
            slot = min(undecided)[1]
            options = cells[slot] & -cells[slot]
        changed, before = [slot], [cells[slot]]
        trail.append((changed, before, rejected is None))
        cells[slot], rejected = options, None
        if (yield from wave.propagate(changed, before)) != CONSISTENT:
            tries -= 1
            while rejected is None:
                if not trail:
                    return True
                changed, before, was_choice = trail.pop()
                rejected = (changed[0], cells[changed[0]]) if was_choice else None
                yield from wave.undo(changed, before)
        yield
    return False
