"""Orders that follow the wave: always a cell of least entropy, or with fewest options."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from heapq import heappop, heappush
from operator import getitem

from ...base.work import BATCH, Memo, Work, in_batches
from ..rng import Rng
from ..setup.choices import Choices

PAUSE = -1
"""Stands in for a slot when finding the next one takes a while."""


class Ranking:
    """Cells wait in one bucket for each level. A cell that has moved on is dropped when it is drawn."""

    def __init__(self, cells: list[int], levels: Memo[int], rng: Rng) -> None:
        self._cells, self._levels, self._random = cells, levels, rng.random
        self._buckets: dict[int, list[int]] = defaultdict(list)
        self._heap: list[int] = []

    def fill(self) -> Work[None]:
        return in_batches(self.notice, range(len(self._cells)))

    def notice(self, changed: Iterable[int]) -> None:
        cells, levels, buckets = self._cells, self._levels, self._buckets
        for slot in changed:
            level = levels[cells[slot]]
            if level:
                bucket = buckets[level]
                if not bucket:
                    heappush(self._heap, level)
                bucket.append(slot)

    def __iter__(self) -> Iterator[int]:
        cells, levels, buckets, heap, random = self._cells, self._levels, self._buckets, self._heap, self._random
        stale = 0
        while heap:
            level = heap[0]
            bucket = buckets[level]
            place = int(random() * len(bucket))
            slot = bucket[place]
            bucket[place] = bucket[-1]
            del bucket[-1]
            current = levels[cells[slot]] == level
            stale = 0 if current else stale + 1
            if stale > 32:
                bucket[-BATCH:] = [each for each in bucket[-BATCH:] if levels[cells[each]] == level]
                stale = 0
            if not bucket:
                del buckets[heappop(heap)]
            if current:
                yield slot
            elif not stale:
                yield PAUSE


def option_counts(choices: Choices) -> Memo[int]:
    """A level for each set of options, 0 once decided."""
    count = _adder([len(variants) for variants in choices.variants])
    return Memo(lambda options: count(options) if options & (options - 1) else 0, choices.memo_limit)


def entropies(choices: Choices) -> Memo[int]:
    # Both sums ride in one int.
    split = 80
    add = _adder([term << split | weight for term, weight in zip(choices.entropy_terms, choices.weights, strict=True)])

    def level(options: int) -> int:
        if not options & (options - 1):
            return 0
        terms, total = divmod(add(options), 1 << split)
        # Rounded, so that equal entropies tie whatever the last bits of a platform's logarithm are.
        return max(1, round((math.log(total) - terms / total) * 2**32))

    return Memo(level, choices.memo_limit)


def _adder(values: list[int]) -> Callable[[int], int]:
    """Sums `values` over a set: by counting bits where the distinct values are few, else a byte at a time."""
    holders: dict[int, int] = defaultdict(int)
    for number, value in enumerate(values):
        holders[value] |= 1 << number
    length = (len(values) + 7) // 8
    if 2 * len(holders) <= length or len(holders) == 1:
        return lambda options: sum([value * (options & bits).bit_count() for value, bits in holders.items()])
    tables = []
    for start in range(0, len(values), 8):
        table = [0]
        for value in values[start : start + 8]:
            table += [entry + value for entry in table]
        tables.append(table)
    return lambda options: sum(filter(None, map(getitem, tables, options.to_bytes(length, "little"))))
