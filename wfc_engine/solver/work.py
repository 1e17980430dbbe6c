"""Long work is a generator that yields every few milliseconds, so that it can be paused, timed or dropped."""

from __future__ import annotations

import gc
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from typing import TypeVar

Outcome = TypeVar("Outcome")
Value = TypeVar("Value")

Work = Generator[None, None, Outcome]

CHUNK = 1 << 17
"""How many cells numpy is given between two yields."""


def finish(work: Work[Outcome]) -> Outcome:
    while True:
        try:
            next(work)
        except StopIteration as end:
            outcome: Outcome = end.value
            return outcome


@contextmanager
def paused_collector() -> Iterator[None]:
    """The search makes no cycles, but so many small lists that Python would keep walking the whole wave for some."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class Memo(dict[int, Value]):
    """Remembers a function's values, and forgets them all when it holds `limit`. A hit is one dict look-up."""

    def __init__(self, compute: Callable[[int], Value], limit: int) -> None:
        self._compute, self._limit = compute, limit

    def __missing__(self, key: int) -> Value:
        if len(self) >= self._limit:
            self.clear()
        value = self[key] = self._compute(key)
        return value
