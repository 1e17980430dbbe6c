"""The houses of a solved plan."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...base.arrays import Bools, Ints
from .site import Column, beside


class House(NamedTuple):
    heights: dict[Column, int]
    """Each of its columns, with its number of storeys."""

    @property
    def key(self) -> Column:
        """Its chance is keyed by this, so that a change to one house leaves the others' looks alone."""
        return min(self.heights)

    def outer_sides(self, storey: int) -> Iterator[tuple[Column, int]]:
        for column, height in self.heights.items():
            for side in range(4) if height > storey else ():
                if self.heights.get(beside(column, side), 0) <= storey:
                    yield column, side


def houses_in(heights: Ints) -> Iterator[House]:
    for columns in patches_in(heights > 0):
        yield House({column: int(heights[column]) for column in columns})


def patches_in(flags: Bools) -> Iterator[list[Column]]:
    """The connected components of a plan view."""
    left = dict.fromkeys((x, y) for x, y in np.argwhere(flags).tolist())
    while left:
        found = [left.popitem()[0]]
        for column in found:
            for other in (beside(column, side) for side in range(4)):
                if other in left:
                    del left[other]
                    found.append(other)
        yield sorted(found)
