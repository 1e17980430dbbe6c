"""A fast path for loose rules on large grids: numpy chooses in every cell of a front at once."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ...base.arrays import Ints
from ...base.work import Work
from ..attempt import Attempt
from ..numpy_wave import PackedCells, TooManySets, Undo
from ..orders.fixed import Stage
from ..wave import CONSISTENT

_LEAST_FRONT = 16


def fill_by_fronts(attempt: Attempt, fronts: Iterator[Stage]) -> Work[bool]:
    """False if the rules prove too tight for it. The fronts taken so far are then complete."""
    packed = attempt.use_packed()
    if packed is None:
        return False
    credit = 4.0
    for front in fronts:
        attempt.schedule.reached = front.rank
        parts = [front.slots]
        while parts:
            part = parts.pop()
            try:
                if len(part) < _LEAST_FRONT or credit < 0:
                    yield from attempt.decide_all(part.tolist())
                elif (yield from _decide_many(attempt, packed, part)):
                    credit = min(credit + len(part) / 256, 64)
                else:
                    credit -= 1
                    parts += [part[1::2], part[::2]]
            except TooManySets:
                credit = -1
                parts.append(part)
            yield
        if credit < 0:
            return False
    return True


def _decide_many(attempt: Attempt, packed: PackedCells, front: Ints) -> Work[bool]:
    undo: Undo = []
    try:
        consistent = (yield from packed.decide(front, attempt.rng, undo)) == CONSISTENT
    except TooManySets:
        yield from packed.undo(undo)
        raise
    yield from attempt.accept(map(int, front), partial(packed.undo, undo)) if consistent else packed.undo(undo)
    return consistent
