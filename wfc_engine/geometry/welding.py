"""Finds the points at which different tiles meet."""

from __future__ import annotations

import numpy as np

from ..base.arrays import Floats, Ints


def meeting_points(points: Floats, owners: Ints, tolerance: float) -> Ints:
    """For each of `points[n, 3]`, the first point that it is one with. Points of one owner alone stay apart."""
    first_of = np.arange(len(points))
    firsts = first_of.copy()
    # Two near points can lie either side of a lattice's wall once for each axis, so one of four lattices joins them.
    for shift in (0.5, 0.25, 0.75, 0.0):
        boxes = np.floor(points[firsts].astype(np.float64) / (4 * tolerance) + shift).astype(np.int64)
        joined = np.arange(len(points))
        joined[firsts] = firsts[first_equal_rows(boxes)]
        first_of = joined[first_of]
        firsts = firsts[joined[firsts] == firsts]
    shared = np.zeros(len(points), dtype=np.bool_)
    shared[first_of[owners != owners[first_of]]] = True
    return np.where(shared[first_of], first_of, np.arange(len(points)))


def first_equal_rows(rows: Ints) -> Ints:
    """For each row, the number of the first one like it."""
    order = np.lexsort(rows.T)
    ranked = rows[order]
    begins = np.ones(len(rows), dtype=np.bool_)
    begins[1:] = (ranked[1:] != ranked[:-1]).any(axis=1)
    firsts = np.empty(len(rows), dtype=np.intp)
    firsts[order] = order[begins][np.cumsum(begins) - 1]
    return firsts
