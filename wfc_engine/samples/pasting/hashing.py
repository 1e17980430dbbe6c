"""A 64-bit hash of a window, which is linear in its cells, so that a whole sample is hashed an axis at a time."""

from __future__ import annotations

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...base.arrays import Cell, Ints

_SLAB = 1 << 21


class Hasher:
    def __init__(self, size: Cell, tiles: int) -> None:
        odd = np.random.PCG64(0).random_raw(sum(size) + tiles) | np.uint64(1)
        self.size, self._codes = size, odd[sum(size) :]
        self._factors = np.split(odd[: sum(size)], np.cumsum(size[:2]))
        x, y, z = self._factors
        self._weights = (x[:, None, None] * y[:, None] * z).ravel()

    def of_rows(self, windows: Ints) -> Ints:
        """For `[n, cells of a window]`."""
        hashes: Ints = self._codes.take(windows) @ self._weights
        return hashes

    def of_all(self, cells: Ints) -> Ints:
        """`[x, y, z]`: for the window at each corner where one fits."""
        shape = [length - n + 1 for length, n in zip(cells.shape, self.size, strict=True)]
        found, step = np.empty(shape, dtype=np.uint64), max(_SLAB // math.prod(cells.shape[1:]), 1)
        for start in range(0, shape[0], step):
            sums = self._codes.take(cells[start : start + step + self.size[0] - 1])
            for axis, factors in enumerate(self._factors):
                slices = np.moveaxis(sliding_window_view(sums, len(factors), axis=axis), -1, 0)
                sums = slices[0] * factors[0]
                for part, factor in zip(slices[1:], factors[1:], strict=True):
                    sums += part * factor
            found[start : start + step] = sums
        return found
