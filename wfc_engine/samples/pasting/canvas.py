"""The result while it is worked on: its cells, the pattern of each window, and one change that can be taken back."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...base.arrays import Bools, Ints
from ...base.errors import WfcError
from ...base.work import CHUNK, finish
from ...constraints.paths.components import flood
from ...grid.grid import Grid
from .library import NO_PATTERN, Library

Source = Callable[[Ints], Ints]
"""From cells to the tiles that are pasted there."""
NO_WINDOW = -2
_WORK_OF_A_ROUND = 500


class Change(NamedTuple):
    cells: Ints
    windows: Ints
    """The corners of those whose pattern changed."""


class Canvas:
    """Arrays are flat, with a margin all round. Where the grid wraps, `real` leads from the margin to its cell."""

    def __init__(self, library: Library, grid: Grid, start: Ints, held: Bools, air: int, ground: list[int]) -> None:
        """The cells `held` never change."""
        self.library, self.grid, self.air = library, grid, air
        size = library.size
        self.margin = np.maximum(np.array(size) - 1, 1)
        self.shape = tuple(np.array(grid.shape) + 2 * self.margin)
        self.strides = np.array([self.shape[1] * self.shape[2], self.shape[2], 1])
        numbers = np.arange(np.prod(self.shape)).reshape(self.shape)
        self.inner = tuple(slice(by, -by) for by in self.margin)
        self.at = np.indices(self.shape, dtype=np.int16).reshape(3, -1) - self.margin[:, None].astype(np.int16)
        """`[axis, cell]`"""
        self.places = self.at + self.margin[:, None].astype(np.int16)
        self._real = None
        if any(grid.periodic):
            axes = zip(self.shape, self.margin, grid.shape, grid.periodic, strict=True)
            self._real = numbers[
                np.ix_(*((np.arange(n) - by) % length + by if wraps else np.arange(n) for n, by, length, wraps in axes))
            ].ravel()
        self.cells, self.free = self.padded(start.astype(library.cells.dtype), air), self.padded(~held, False)
        beyond = self.cells.reshape(self.shape)[:, :, self.margin[2] :][:, :, : len(ground)]
        beyond[~np.pad(np.ones(grid.shape[:2], dtype=np.bool_), [(by, by) for by in self.margin[:2]])] = ground
        self.exists = self.padded(np.ones(grid.shape, dtype=np.bool_), False)
        self._steps = [np.arange(n) * stride for n, stride in zip(size, self.strides, strict=True) if n > 1]
        self._window = np.dot(self.strides, np.indices(size).reshape(3, -1))
        self._marks = np.zeros(len(self.cells), dtype=np.int32)
        fits = [
            length if wraps else max(length - n + 1, 0)
            for length, n, wraps in zip(grid.shape, size, grid.periodic, strict=True)
        ]
        whole = self.cells[self.real(numbers)][
            tuple(slice(by, by + count + n - 1) for by, count, n in zip(self.margin, fits, size, strict=True))
        ]
        patterns = np.full(grid.shape, NO_WINDOW, dtype=np.int32)
        if all(fits):
            patterns[: fits[0], : fits[1], : fits[2]] = library.with_hashes(library.hasher.of_all(whole))
        self.patterns = self.padded(patterns, NO_WINDOW)
        """At each window's least corner."""
        self.old_cells, self.old_patterns = self.cells.copy(), self.patterns.copy()
        self.work = 0
        self.fence: Bools | None = None
        """Healing fails once it puts anything solid there."""
        self._pasted: list[Ints] = []
        self._looked_at: list[Ints] = []
        self._grounded = self.padded(held | (grid.inside & (grid.inside.cumsum(axis=2) == 1)), False)
        self._grounded[self.at[2] == 0] = True

    def padded(self, values: Ints, outside: int) -> Ints:
        return np.pad(values, [(by, by) for by in self.margin], constant_values=outside).ravel()

    def view(self, values: Ints) -> Ints:
        return values.reshape(self.shape)[self.inner]

    def real(self, cells: Ints) -> Ints:
        return cells if self._real is None else self._real.take(cells)

    def numbers(self, at: Ints) -> Ints:
        """From `[..., 3]` coordinates, wrapped where the grid wraps, and else kept within the margin."""
        inside = np.where(self.grid.periodic, at % self.grid.shape, at.clip(-1, self.grid.shape))
        numbers: Ints = (inside + self.margin) @ self.strides
        return numbers

    def heal(self, front: Ints, source: Source, most: int) -> bool:
        """Each window over `front` that is no longer a pattern is overwritten, and so on. False past `most` cells."""
        while len(front):
            corners = self._around(front, -1)
            corners = corners[self.patterns.take(corners) != NO_WINDOW]
            self._looked_at.append(corners)
            self.work += _WORK_OF_A_ROUND + len(corners)
            found = self.patterns[corners] = self.library.find(self.windows(corners))
            broken = corners[(found == NO_PATTERN) & (self.old_patterns.take(corners) != NO_PATTERN)]
            front = self.write(self._around(broken, 1), source) if len(broken) else broken
            crosses = self.fence is not None and (self.cells[front[self.fence[front]]] != self.air).any()
            if (most := most - len(front)) < 0 or crosses:
                return False
        return True

    def windows(self, corners: Ints) -> Ints:
        return self.cells.take(self.real(corners[:, None] + self._window))

    def change(self) -> Change:
        cells, corners = (
            self.distinct(np.concatenate([*each, []]).astype(np.intp)) for each in (self._pasted, self._looked_at)
        )
        self._pasted, self._looked_at = [cells], [corners]
        return Change(
            cells[self.cells[cells] != self.old_cells[cells]],
            corners[self.patterns[corners] != self.old_patterns[corners]],
        )

    def settle(self, keep: bool) -> None:
        for lists, new, old in (
            (self._pasted, self.cells, self.old_cells),
            (self._looked_at, self.patterns, self.old_patterns),
        ):
            for places in lists:
                (old if keep else new)[places] = (new if keep else old)[places]
            lists.clear()

    def require_only_patterns(self) -> None:
        """Compares every window with its pattern cell by cell, since two hashes could agree by chance."""
        corners = np.flatnonzero(self.patterns != NO_WINDOW)
        for part in np.array_split(corners, 1 + len(corners) // CHUNK):
            if (self.windows(part) != self.library.patterns[self.patterns[part]]).any():
                raise WfcError(
                    "A window of the result is in no sample. This is a fault in the engine: please report it."
                )

    def floating(self, least: int) -> Ints:
        """The solid cells that touch nothing which stands on the ground, not even by a corner.

        A part of fewer than `least` cells is debris, and does not count as standing.
        """
        solid = (self.cells != self.air) & self.exists
        edges = np.flatnonzero(solid[1:] != solid[:-1]) + 1
        starts, stops = edges[::2], edges[1::2]  # of the upright runs
        steps = np.array([self.strides @ (x, y, z) for x in (-1, 0, 1) for y in (-1, 0, 1) for z in (-1, 0) if x or y])
        beside = self.real(starts[:, None] + steps)
        runs, _ = touching = solid.take(beside).nonzero()
        on_ground = np.flatnonzero(self._grounded[starts] | ~self.free[stops - 1])
        roots = finish(flood(len(starts), np.array([runs, starts.searchsorted(beside[touching], "right") - 1])))
        stands = np.bincount(roots, stops - starts, len(starts)) >= least
        stands[roots[~self.free[starts] | ~self.free[stops - 1]]] = True  # what is kept may hold anything up
        loose = ~(stands & (np.bincount(roots[on_ground], minlength=len(starts)) > 0))[roots]
        lengths = (stops - starts)[loose]
        cells: Ints = np.repeat(stops[loose] - lengths.cumsum(), lengths) + np.arange(lengths.sum())
        return cells

    def write(self, cells: Ints, source: Source) -> Ints:
        cells = cells[self.free.take(cells)]
        tiles = source(cells)
        differs = tiles != self.cells.take(cells)
        pasted: Ints = cells[differs]
        self._pasted.append(pasted)
        self.cells[pasted] = tiles[differs]
        return pasted

    def _around(self, cells: Ints, sign: int) -> Ints:
        """The cells of the windows at those corners; or, with -1, the corners of the windows over those cells."""
        for steps in self._steps:
            cells = self.distinct(self.real((cells[:, None] + sign * steps).ravel()))
        return cells

    def distinct(self, cells: Ints) -> Ints:
        order = np.arange(len(cells), dtype=np.int32)
        self._marks[cells] = order
        found: Ints = cells.compress(self._marks.take(cells) == order)
        return found
