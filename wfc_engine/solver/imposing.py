"""Narrows the wave to what is wished, and passes over the wishes that clash."""

from __future__ import annotations

from collections.abc import Container, Sequence

from ..base.work import Work
from ..search.numpy_wave import PackedCells
from ..search.setup.prepare import Problem
from ..search.wave import CONSISTENT, Wave
from .wishes import Round

_TOLERANCES = (0, 1, 4, 16, 1 << 62)
"""How many other wishes one may rule out, pass by pass. So a stray wish waits for those that it would spoil."""
_SHRINK = 8


def impose(problem: Problem, rounds: Sequence[Round], given_up: Container[int]) -> Work[list[int]]:
    """The first wave, narrowed by every wish that propagation allows, but for those in the slots `given_up`."""
    start = problem.start.cells
    cells = (yield from start.unpack()) if isinstance(start, PackedCells) else list(start)  # type: ignore[call-overload]
    wave = problem.start.over(cells)
    for each in rounds:
        wished = {slot: choices for slot, choices in zip(*each, strict=True) if slot not in given_up}
        waiting = list(wished)
        for tolerance in _TOLERANCES:
            waiting = yield from _one_pass(wave, wished, waiting, tolerance)
    return cells


def _one_pass(wave: Wave, wished: dict[int, int], slots: list[int], tolerance: int) -> Work[list[int]]:
    """Imposes wishes in batches, which grow while all goes well. Returns the slots that must wait."""
    cells, waiting = wave.cells, []
    at, size = 0, 1 if tolerance else len(slots)
    while at < len(slots):
        batch = slots[at : at + size]
        changed = [slot for slot in batch if 0 != cells[slot] & wished[slot] != cells[slot]]
        before = [cells[slot] for slot in changed]
        for slot in changed:
            cells[slot] &= wished[slot]
        fits = (yield from wave.propagate(changed, before)) == CONSISTENT
        if fits and _ruled_out(wave, wished, changed, before) <= tolerance:
            at, size = at + size, 1 if tolerance else 2 * size
            continue
        yield from wave.undo(changed, before)
        if len(batch) > 1:
            size = max(len(batch) // _SHRINK, 1)
        else:
            waiting += batch if fits else []
            at += 1
    return waiting


def _ruled_out(wave: Wave, wished: dict[int, int], changed: list[int], before: list[int]) -> int:
    """How many wishes could be met before a change, and cannot now."""
    cells, wish = wave.cells, wished.get
    return len(
        {
            slot
            for slot, old in zip(changed, before, strict=True)
            if not cells[slot] & wish(slot, -1) and old & wished[slot]
        }
    )
