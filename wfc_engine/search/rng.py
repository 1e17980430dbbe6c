"""All of the solver's chance. Only generators whose streams Python and numpy promise to keep are used."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from itertools import accumulate
from random import Random

import numpy as np

from ..base.arrays import Ints
from ..base.errors import InputError

DRAW_BITS = 40


class Rng:
    def __init__(self, seed: int) -> None:
        try:
            whole = operator.index(seed)
        except TypeError:
            raise InputError(f"A seed is a whole number, not {seed!r}.") from None
        natural = 2 * whole if whole >= 0 else -2 * whole - 1
        self.random = Random(natural).random
        self._stream = np.random.PCG64(natural)
        self._salt = self._stream.random_raw(1)

    def draws(self, count: int) -> Ints:
        return (self._stream.random_raw(count) >> np.uint64(64 - DRAW_BITS)).view(np.int64)

    def below(self, limits: Ints | int, *shape: int) -> Ints:
        """Whole numbers from 0, in an array of that shape."""
        numbers: Ints = self.draws(math.prod(shape)).reshape(shape) % limits
        return numbers

    def draws_for(self, keys: Ints) -> Ints:
        """Draws that depend on the key and the seed alone, however often they are asked for."""
        mixed = keys.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15) + self._salt
        for shift, multiplier in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
            mixed = (mixed ^ (mixed >> np.uint64(shift))) * np.uint64(multiplier)
        return (mixed >> np.uint64(64 - DRAW_BITS)).view(np.int64)

    def shuffled(self, count: int, times: int) -> Ints:
        """`[times, count]`: permutations."""
        return self.draws(count * times).reshape(times, count).argsort(axis=1, kind="stable")


class WeightedTables:
    """Many weighted draws at once. The tables lie end to end on one number line, so a draw is one sorted search."""

    def __init__(self) -> None:
        self._ends: list[int] = []
        self._values: list[int] = []
        self._count = 0
        self._arrays: tuple[Ints, Ints] | None = None

    def add(self, values: Sequence[int], weights: Sequence[int]) -> int:
        start, total = self._count << DRAW_BITS, sum(weights)
        self._ends += [start + (part << DRAW_BITS) // total for part in accumulate(weights)]
        self._values += values
        self._arrays = None
        self._count += 1
        return self._count - 1

    def draw(self, tables: Ints, draws: Ints) -> Ints:
        if self._arrays is None:
            self._arrays = np.array(self._ends, dtype=np.int64), np.array(self._values, dtype=np.int32)
        ends, values = self._arrays
        places: Ints = ends.searchsorted((tables.astype(np.int64) << DRAW_BITS) + draws, side="right")
        return values.take(places)
