"""Counts the larger windows that no sample has. Without that, a result of valid patterns is still ragged.

A larger window is known by the kinds of pattern at its corners, in a way that no turn changes.
"""

from __future__ import annotations

from itertools import product

import numpy as np

from ...base.arrays import Ints
from .canvas import Canvas
from .library import Library

_BITS = 24


class LargerWindows:
    def __init__(self, library: Library, kinds: Ints) -> None:
        codes = np.random.PCG64(1).random_raw(2 * (int(kinds.max()) + 1)).reshape(2, -1) >> np.uint64(64 - _BITS)
        self.codes = np.pad(codes.astype(np.int32)[:, kinds], ((0, 0), (0, 2)))
        """`[lower or upper, pattern]`, and 0 where there is no pattern."""
        self.corners = list(product(*((0, n - 1) if n > 1 else (0,) for n in library.size)))
        self.known = np.zeros(1 << _BITS, dtype=np.bool_)
        for volume in library.volumes:
            if all(length >= 2 * n - 1 for length, n in zip(volume.shape, library.size, strict=True)):
                codes = self.codes[:, library.with_hashes(library.hasher.of_all(volume))]
                x, y, z = np.subtract(codes.shape[1:], library.size) + 1
                sums = sum(codes[int(k > 0), i : i + x, j : j + y, k : k + z] for i, j, k in self.corners)
                self.known[sums & len(self.known) - 1] = True


class Coherence:
    def __init__(self, canvas: Canvas, larger: LargerWindows) -> None:
        self._canvas, self._larger = canvas, larger
        self._steps = [(int(corner[2] > 0), int(canvas.strides @ corner)) for corner in larger.corners]
        self._novel = np.zeros(len(canvas.cells), dtype=np.bool_)
        everything = np.flatnonzero(canvas.exists)
        self._novel[everything] = self._are_novel(everything)
        self._judged = everything[:0], self._novel[:0]

    def more_after(self, windows: Ints) -> int:
        """How many more there are, now that the patterns at those corners have changed."""
        canvas = self._canvas
        for n, stride in zip(canvas.library.size, canvas.strides, strict=True):
            windows = canvas.distinct(canvas.real(np.concatenate([windows, windows - (n - 1) * stride])))
        windows = windows[canvas.exists.take(windows)]
        self._judged = windows, self._are_novel(windows)
        return int(np.count_nonzero(self._judged[1]) - np.count_nonzero(self._novel.take(windows)))

    def accept(self) -> None:
        self._novel[self._judged[0]] = self._judged[1]

    def _are_novel(self, corners: Ints) -> Ints:
        canvas, larger = self._canvas, self._larger
        patterns = [(level, canvas.patterns.take(canvas.real(corners + step))) for level, step in self._steps]
        sums = sum(larger.codes[level].take(each) for level, each in patterns)
        novel: Ints = ~larger.known.take(sums & len(larger.known) - 1) & (patterns[0][1] >= 0) & (patterns[-1][1] >= 0)
        return novel
