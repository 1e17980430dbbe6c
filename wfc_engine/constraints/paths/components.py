"""Connected components, by flood fill and union-find: all at once, or only those that one change has made."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable

import numpy as np

from ...base.arrays import Ints
from ...base.work import Work

Links = Callable[[int], list[int]]


def flood(count: int, links: Ints) -> Work[Ints]:
    """For each of `count` nodes, the least node that `links[2, n]` join it to."""
    roots, (first, second) = np.arange(count), links[:2]
    while (apart := first != second).any():
        low, high = np.minimum(first, second)[apart], np.maximum(first, second)[apart]
        # Each root hooks on to a lesser one; which, where there are several, makes no difference in the end.
        roots[high] = low
        while ((higher := roots[roots]) != roots).any():
            roots = higher
            yield
        first, second = roots[low], roots[high]
        yield
    return roots


class UnionFind(dict[int, int]):
    """Sets of numbers that only ever merge. A number that has no entry stands for its set."""

    def find(self, number: int) -> int:
        root = number
        while root in self:
            root = self[root]
        while number != root:
            self[number], number = root, self[number]
        return root

    def join(self, first: int, second: int) -> bool:
        """False if they were one set already."""
        first, second = self.find(first), self.find(second)
        if first != second:
            self[second] = first
        return first != second


def pieces(links: Links, ends: Iterable[int], limit: int, ground: int) -> tuple[list[list[int]], int]:
    """Floods from all `ends` in turn, until one flood is left or `limit` cells are seen.

    Returns the regions that were flooded whole, and how many floods were still going. So the cost is that of the
    smaller pieces, however large the largest is.
    """
    owners, merged = {end: end for end in ends}, UnionFind()
    floods = {end: deque([end]) for end in owners}
    closed = []
    while len(floods) > 1 and len(owners) < limit:
        for name, waiting in list(floods.items()):
            if name not in floods or len(floods) == 1:
                continue
            if not waiting and (ground not in owners or merged.find(owners[ground]) != name):
                closed.append(name)
                del floods[name]
            for other in links(waiting.popleft()) if waiting else ():
                if other not in owners:
                    owners[other] = name
                    waiting.append(other)
                elif owners[other] != name and (met := merged.find(owners[other])) != name:
                    merged[met] = name
                    waiting += floods.pop(met)
    return [[cell for cell, owner in owners.items() if merged.find(owner) == name] for name in closed], len(floods)
