"""Long work is a generator that yields every few milliseconds, so that it can be paused, timed or dropped."""

from __future__ import annotations

import gc
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

Outcome = TypeVar("Outcome")
Value = TypeVar("Value")

Work = Generator[None, None, Outcome]

CHUNK = 1 << 17
"""How many cells numpy is given between two yields."""
BATCH = 1 << 13
"""And how many a plain loop is given."""
_SLOW_TO_WALK = 1 << 21


def finish(work: Work[Outcome]) -> Outcome:
    while True:
        try:
            next(work)
        except StopIteration as end:
            outcome: Outcome = end.value
            return outcome


def in_batches(action: Callable[[Sequence[int]], object], items: Sequence[int]) -> Work[None]:
    for start in range(0, len(items), BATCH):
        action(items[start : start + BATCH])
        yield


@contextmanager
def paused_collector(cell_count: int) -> Iterator[None]:
    """The search makes no cycles, but so many small lists that Python would keep walking the whole wave for some."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if cell_count > _SLOW_TO_WALK and not gc.get_freeze_count():
            # This moves the wave to the oldest generation, or the very next collection would walk it.
            gc.freeze()
            gc.unfreeze()
        if was_enabled:
            gc.enable()


class Memo(dict[int, Value]):
    """Remembers a function's values, and forgets them all when it holds `limit`. A hit is one dict look-up."""

    __slots__ = ("_limit", "compute")

    def __init__(self, compute: Callable[[int], Value], limit: int) -> None:
        self.compute, self._limit = compute, limit

    def __missing__(self, key: int) -> Value:
        if len(self) >= self._limit:
            self.clear()
        value = self[key] = self.compute(key)
        return value
