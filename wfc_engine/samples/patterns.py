"""Finds the distinct windows of a sample, and turns them."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..base.arrays import Cell, Ints
from ..base.errors import InputError
from ..base.limits import MAX_VARIANTS
from ..rotation.group import Rotation

MAX_PATTERNS = 1_000_000


def windows_of(cells: Ints, periodic: Sequence[bool], size: Cell) -> tuple[Ints, Ints]:
    """`[n, x, y, z]`: each distinct window that has no hole; and how often it occurs."""
    cells = np.pad(cells, [(0, (n - 1) * wraps) for n, wraps in zip(size, periodic, strict=True)], mode="wrap")
    if any(length < n for length, n in zip(cells.shape, size, strict=True)):
        return np.empty((0, *size), dtype=np.int32), np.empty(0, dtype=np.int64)
    # Windows are numbered as they grow, a slice at a time, so no array is ever larger than the sample.
    numbers = cells + 1
    for axis, n in enumerate(size):
        slices = np.moveaxis(sliding_window_view(numbers, n, axis=axis), -1, 0)
        numbers = slices[0]
        for further in slices[1:]:
            numbers = _paired(numbers, further)
    counts = np.bincount(numbers.ravel())
    places = np.empty(len(counts), dtype=np.intp)
    places[numbers.ravel()] = np.arange(numbers.size)
    found = np.flatnonzero(counts[1:]) + 1
    return sliding_window_view(cells, size)[np.unravel_index(places[found], numbers.shape)], counts[found]


def turn_windows(windows: Ints, rotation: Rotation) -> Ints:
    """Only the places move. What stands in them is for the caller to turn."""
    return np.rot90(windows[:, ::-1] if rotation.mirror else windows, -rotation.degrees // 90, axes=(1, 2))


def merged(windows: Ints, counts: Ints) -> tuple[Ints, Ints]:
    numbers = row_numbers(windows)
    return windows[np.unique(numbers, return_index=True)[1]], np.bincount(numbers, counts)


def row_numbers(rows: Ints) -> Ints:
    """The same number for equal rows. They ascend as the rows do, so that like patterns sit together."""
    if not rows[0].size:
        return np.zeros(len(rows), dtype=np.intp)
    flat = np.ascontiguousarray(rows.reshape(len(rows), -1), dtype=">u4")
    return np.ravel(np.unique(flat.view(f"V{flat[0].nbytes}").ravel(), return_inverse=True)[1])


def too_many_patterns(count: int, exact: bool = True, limit: int = MAX_PATTERNS, what: str = "") -> InputError:
    return InputError(
        f"The samples have {'' if exact else 'at least '}{count:,} distinct patterns, past the limit of "
        f"{limit:,}{what}. Use a smaller pattern size, fewer colours or turns, or a simpler sample."
    )


def _paired(first: Ints, second: Ints) -> Ints:
    """A number for each distinct pair, and 0 where either is 0."""
    span = int(second.max()) + 1
    keys = (first.astype(np.int64) * span + second) * ((first > 0) & (second > 0))
    if (int(first.max()) + 1) * span <= max(4 * keys.size, 2**16):
        present = np.bincount(keys.ravel()) > 0
        present[0] = False
        numbers: Ints = np.cumsum(present, dtype=np.int32)[keys]
    else:
        distinct = np.union1d(keys.ravel()[:: 1 + keys.size // 2**18], [0])
        if len(distinct) <= 4 * MAX_VARIANTS:
            distinct = np.union1d(keys, [0])
        numbers = distinct.searchsorted(keys) if len(distinct) <= 4 * MAX_VARIANTS else np.array(len(distinct) - 1)
    # A part of a window can be more varied than the whole only at edges and holes, and never by this much.
    if numbers.max() >= 4 * MAX_VARIANTS:
        raise too_many_patterns(int(numbers.max()), exact=False, limit=MAX_VARIANTS)
    return numbers
