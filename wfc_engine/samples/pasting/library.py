"""Every pattern of the samples in every turn, and some of the places where each occurs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...base.arrays import Bools, Cell, Ints
from ...base.chance import chance
from ...base.errors import InputError
from ...rotation.group import Rotation
from ..patterns import MAX_PATTERNS, too_many_patterns, turn_windows
from .hashing import Hasher

NO_PATTERN = -1
_PLACES_KEPT = 12
"""Of a pattern's places, this many and some more as it gets commoner. Air alone would have millions."""


class Pose(NamedTuple):
    """One sample in one turn, as a view of `Library.cells`."""

    start: int
    strides: Cell
    shape: Cell
    wraps: tuple[bool, ...]
    turn: int


class Library:
    def __init__(
        self,
        samples: Sequence[tuple[Ints, Sequence[bool]]],
        size: Cell,
        turned: Mapping[Rotation, Ints],
        air: int | None,
        forbidden: Bools | None = None,
    ) -> None:
        """A sample is its cells and its wrapping. With `air`, it stands in that."""
        self.size, self.hole = size, len(next(iter(turned.values()))) - 1
        kind = np.uint8 if self.hole < 256 else np.uint16
        self.turns = np.array([np.where(table < 0, self.hole, table) for table in turned.values()], dtype=kind)
        """`[turn, tile]`. The last tile is a hole, which no pattern holds."""
        self.rotations, self.hasher = list(turned), Hasher(size, self.hole + 1)
        self.poses: list[Pose] = []
        volumes = [self._standing(cells, wraps, air).astype(kind) for cells, wraps in samples]
        self.volumes = volumes
        self.cells = np.concatenate([volume.ravel() for volume in volumes])
        found, starts = [], np.cumsum([0, *(volume.size for volume in volumes)]).tolist()
        for volume, (_, wraps), start in zip(volumes, samples, starts, strict=False):
            found += self._survey(volume, wraps, start)
        if not found:
            raise no_whole_window(size)
        windows, counts, firsts, places = (np.concatenate(parts) for parts in zip(*found, strict=True))
        usable = (windows != self.hole).all(axis=1) & ~holds_pair(windows.reshape(-1, *size), forbidden, self.hole)
        if not usable.any():
            raise no_whole_window(size)
        self._hashes, chosen, numbers = np.unique(
            self.hasher.of_rows(windows[usable]), return_index=True, return_inverse=True
        )
        if len(chosen) > MAX_PATTERNS:
            raise too_many_patterns(len(chosen))
        bits = len(chosen).bit_length() + 4
        self._shift, self._buckets = np.uint64(64 - bits), np.zeros(1 << bits, dtype=np.int32)
        buckets = (self._hashes >> self._shift).view(np.int64)
        self._buckets[buckets] = np.arange(len(chosen))
        self._buckets[buckets[1:][buckets[1:] == buckets[:-1]]] = -1  # shared by several, which are then searched
        self.patterns = windows[usable][chosen]
        """`[pattern, cell of the window]`"""
        self.counts = np.bincount(numbers, counts[usable]) / len(turned)
        """How often each occurs in a sample, on average over the turns."""
        self.turned = np.array(
            [self.find(table.take(self._moved(turn))) for turn, table in zip(turned, self.turns, strict=True)]
        )
        """`[turn, pattern]`"""
        by_window = np.full(len(windows), NO_PATTERN)
        by_window[usable] = numbers
        owners = np.repeat(by_window, firsts)
        order = np.argsort(owners, kind="stable")[np.count_nonzero(owners < 0) :]
        self.places = places[order]
        """`[n, 4]`: a pose, and a window's corner in it; in the order of their patterns."""
        self.first_place = owners[order].searchsorted(np.arange(len(self.patterns) + 1))

    def find(self, windows: Ints) -> Ints:
        """The pattern that each of `[n, cell of the window]` is, or `NO_PATTERN`."""
        return self.with_hashes(self.hasher.of_rows(windows))

    def with_hashes(self, hashes: Ints) -> Ints:
        places = self._buckets.take((hashes >> self._shift).view(np.int64))
        if len(shared := np.flatnonzero(places < 0)):
            places.flat[shared] = self._hashes.searchsorted(hashes.flat[shared])
        return np.where(self._hashes.take(places, mode="clip") == hashes, places, NO_PATTERN)

    def _moved(self, turn: Rotation) -> Ints:
        """The patterns turned, if they keep their size by that."""
        windows = self.patterns.reshape(-1, *self.size)
        keeps_size = self.size[0] == self.size[1] or not turn.degrees % 180
        return (turn_windows(windows, turn) if keeps_size else np.full_like(windows, self.hole)).reshape(
            len(windows), -1
        )

    def _standing(self, cells: Ints, wraps: Sequence[bool], air: int | None) -> Ints:
        cells = np.where(cells < 0, self.hole, cells)
        reach = max(self.size[:2]) - 1, max(self.size[:2]) - 1, self.size[2] - 1
        margins = [(0, 0) if air is None or around else (by, by) for by, around in zip(reach, wraps, strict=True)]
        return np.pad(cells, margins, constant_values=air or 0)

    def _survey(self, volume: Ints, wraps: Sequence[bool], start: int) -> list[tuple[Ints, Ints, Ints, Ints]]:
        """For each turn: its distinct windows, their counts, how many places of each are kept, and those."""
        found, (x, y, z), surveys = [], self.size, {}
        for number, turn in enumerate(self.rotations):
            size = (y, x, z) if turn.degrees % 180 else self.size
            if size not in surveys:
                surveys[size] = _distinct_windows(volume, wraps, Hasher(size, self.hole + 1))
            if (survey := surveys[size]) is None:
                continue
            windows, counts, kept, corners = survey
            view = turn_windows(volume[None], turn)[0]
            signs = np.sign(view.strides)
            axes = [1, 0, 2] if turn.degrees % 180 else [0, 1, 2]
            strides = np.array(volume.strides)[axes] // volume.itemsize * signs
            origin = start - int(np.dot(np.minimum(strides, 0), np.array(view.shape) - 1))
            corners = np.where(signs < 0, np.subtract(view.shape, self.size) - corners[:, axes], corners[:, axes])
            places = np.column_stack([np.full(len(corners), len(self.poses)), corners]).astype(np.int32)
            self.poses.append(Pose(origin, tuple(strides), view.shape, tuple(wraps[axis] for axis in axes), number))
            found.append(
                (self.turns[number].take(turn_windows(windows, turn)).reshape(len(windows), -1), counts, kept, places)
            )
        return found


def holds_pair(windows: Ints, forbidden: Bools | None, hole: int = -1) -> Bools:
    """`[n]`: whether two neighbours in a window are a pair of `forbidden[axis, a, b]`."""
    found = np.zeros(len(windows), dtype=np.bool_)
    for axis, pairs in enumerate(() if forbidden is None else forbidden):
        along = np.moveaxis(np.where(windows == hole, 0, windows), axis + 1, 1)
        found |= pairs[along[:, :-1], along[:, 1:]].any(axis=(1, 2, 3))
    return found


def no_whole_window(size: Cell) -> InputError:
    return InputError(
        f"No sample has a whole window of {' x '.join(map(str, size))} cells. Use smaller patterns, or a larger sample."
    )


def _distinct_windows(volume: Ints, wraps: Sequence[bool], hasher: Hasher) -> tuple[Ints, Ints, Ints, Ints] | None:
    cells = np.pad(volume, [(0, (n - 1) * around) for n, around in zip(hasher.size, wraps, strict=True)], mode="wrap")
    if any(length < n for length, n in zip(cells.shape, hasher.size, strict=True)):
        return None
    hashes = hasher.of_all(cells)
    flat = hashes.ravel()
    # Most windows equal the one below, so each such run is sorted as one.
    starts = np.flatnonzero(np.r_[True, flat[1:] != flat[:-1]])
    if len(starts) > 4 * MAX_PATTERNS and len(glimpse := np.unique(flat[starts[: 2 * MAX_PATTERNS]])) > MAX_PATTERNS:
        raise too_many_patterns(len(glimpse), exact=False)
    lengths = np.diff(starts, append=len(flat))
    _, firsts, numbers = np.unique(flat[starts], return_index=True, return_inverse=True)
    if len(firsts) > MAX_PATTERNS:
        raise too_many_patterns(len(firsts), exact=False)
    counts = np.bincount(numbers, lengths)
    draws = chance(0, "places", starts[:, None])
    keep = draws * counts[numbers] < lengths * (_PLACES_KEPT + 4 * np.sqrt(counts[numbers]))
    keep[firsts] = True
    kept = np.flatnonzero(keep)[np.argsort(numbers[keep], kind="stable")]
    places = starts[kept] + (chance(0, "along", starts[kept, None]) * lengths[kept]).astype(np.intp)
    windows = sliding_window_view(cells, hasher.size)[np.unravel_index(starts[firsts], hashes.shape)]
    return windows, counts, np.bincount(numbers[keep]), np.column_stack(np.unravel_index(places, hashes.shape))
