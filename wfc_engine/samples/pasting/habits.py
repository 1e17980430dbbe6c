"""What the samples are like as a whole: their ground, how full each height is, and their larger windows."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from ...base.arrays import Bools, Floats, Ints
from ...grid.grid import Grid
from .coherence import LargerWindows
from .hashing import Hasher
from .library import NO_PATTERN, Library

_COLUMNS_TRIED = 8
_TABLE_BITS = 24


class Habits:
    def __init__(
        self, library: Library, samples: Sequence[Ints], air: int, wraps: Sequence[bool], closed: bool
    ) -> None:
        """`wraps` is the first sample's. With `closed`, results are not to be cut off where that does not wrap."""
        self.library, self.air, self._wraps, self._closed = library, air, wraps, closed
        self.first, self._samples = samples[0], [_without_empty_layers(cells, air) for cells in samples]
        self.lowest = (library.volumes[0].shape[2] + samples[0].shape[2]) // 2 - self._samples[0].shape[2]
        """The height of the first sample's lowest solid cell, as the library has it."""
        self._top = int(np.flatnonzero((samples[0] != air).any(axis=(0, 1))).max(initial=0)) + 1
        self.solids = sum(int(np.count_nonzero(cells != air)) for cells in samples)
        self.ground = self._usual_ground()
        """The tiles of the commonest column that is only ground, from the bottom up."""
        self.kinds = np.unique(
            np.where(library.turned < 0, len(library.patterns), library.turned).min(
                axis=0, initial=len(library.patterns)
            ),
            return_inverse=True,
        )[1].ravel()
        """`[pattern]`: the same for the turns of one."""
        self.larger = LargerWindows(library, self.kinds)

    def start(self, grid: Grid, shift: Sequence[int] = (0, 0)) -> tuple[Ints, bool]:
        """Bare ground; or, with True, the first sample over and over, if it wraps or has no bare ground."""
        library, ground, whole = self.library, self.ground_for(grid.shape[2]), self.first
        bare = np.full(grid.shape, self.air)
        bare[:, :, : len(ground)] = ground
        lengths = zip(grid.shape[:2], whole.shape, grid.periodic, self._wraps, strict=False)
        tiles_well = all(wraps and not (around and length % period) for length, period, around, wraps in lengths)
        all_air = library.find(np.full((1, library.patterns.shape[1]), self.air))[0] != NO_PATTERN
        if (whole < 0).any() or (all_air and not (tiles_well and grid.shape[2] >= self._top)):
            return bare, False
        x, y, z = (np.arange(length) + by for length, by in zip(grid.shape, (*shift, 0), strict=True))
        tiled = whole[np.ix_(x % whole.shape[0], y % whole.shape[1], z % whole.shape[2])]
        return np.where((z < whole.shape[2]) | (not all_air), tiled, self.air), tiles_well

    def edges(self, grid: Grid) -> Bools:
        """`[x, y, z]`: where anything solid is cut off."""
        edges = np.zeros(grid.shape, dtype=np.bool_)
        for axis in range(3) if self._closed else ():
            if not (grid.periodic[axis] or self._wraps[axis]) and grid.shape[axis] > 2:
                np.moveaxis(edges, axis, 0)[[-1] if axis == 2 else [0, -1]] = True
        edges[:, :, : len(self.ground_for(grid.shape[2]))] = False
        return edges

    def ground_for(self, height: int) -> list[int]:
        """Thinned for a lower grid, as far as the patterns allow."""
        scale, least = min(height / self._samples[0].shape[2], 1), self.library.size[2]
        runs = [(tile, len(list(run))) for tile, run in groupby(self.ground)]
        return [tile for tile, count in runs for _ in range(max(round(count * scale), min(count, least)))][:height]

    def fill_by_layer(self, height: int) -> Floats:
        """The share of each layer that is solid. What stands on the ground is squeezed to fit, and never stretched."""
        depth, fills = len(self.ground_for(height)), []
        for cells in self._samples:
            shares = (cells != self.air).mean(axis=(0, 1))
            low, high = shares[: len(self.ground)], shares[len(self.ground) :]
            room = max(height - depth - (height > 1), 0)
            if len(high) > room:
                high = np.array([part.mean() for part in np.array_split(high, room)] if room else [])
            fills.append(
                np.r_[np.full(depth, low.mean() if len(low) else 0), high, np.zeros(height - depth - len(high))]
            )
        fill: Floats = np.mean(fills, axis=0)
        return fill

    def _usual_ground(self) -> list[int]:
        cells, (x, y, z) = self._samples[0], self.library.size
        columns = np.pad(
            np.where(cells < 0, self.library.hole, cells).reshape(-1, cells.shape[2]),
            ((0, 0), (0, z - 1)),
            constant_values=self.air,
        )
        hashes = Hasher((1, 1, columns.shape[1]), self.library.hole + 1).of_rows(columns)
        _, firsts, counts = np.unique(hashes, return_index=True, return_counts=True)
        bare = np.mean(cells[:, :, 0] == self.air) > 0.5
        for column in columns[firsts[np.argsort(-counts, kind="stable")[:_COLUMNS_TRIED]]]:
            depth = int(np.argmax(np.r_[column, self.air] == self.air))
            tiled = np.broadcast_to(column, (x, y, len(column)))
            plain = (self.library.with_hashes(self.library.hasher.of_all(tiled)) != NO_PATTERN).all()
            if plain and not bare and 0 < 2 * depth <= cells.shape[2] + 1 and (column[depth:] == self.air).all():
                return column[:depth].tolist()  # type: ignore[no-any-return]
        return []


def _without_empty_layers(cells: Ints, air: int) -> Ints:
    """Those below the model."""
    return cells[:, :, int((cells != air).any(axis=(0, 1)).argmax()) :]
