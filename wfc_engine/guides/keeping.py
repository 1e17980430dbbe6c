"""Solving again after an edit, with as little changed as can be."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..base.arrays import Bools, Floats, Ints
from ..problem.requirements import Guide, Requirement, Zone


def keep_guide(cells: Ints, variants: int) -> Guide:
    """Each cell wishes to stay as it is, but for those that hold -1. It belongs last, so that all else outranks it."""
    held, labels = np.unique(np.append(cells, -1), return_inverse=True)
    return Guide("the last result", labels[:-1].reshape(cells.shape) - 1, held[1:, None] == np.arange(variants))


def outdated(before: Sequence[Requirement], now: Sequence[Requirement], shape: tuple[int, ...]) -> Bools:
    """`[x, y, z]`: the cells whose wish has changed. What stands there still fits, but nobody wants it any more."""
    changed: Bools = ~np.isclose(_digest(before, shape), _digest(now, shape), rtol=0, atol=1e-9)
    return changed


def _digest(requirements: Sequence[Requirement], shape: tuple[int, ...]) -> Floats:
    """For each cell, a number that stands for all that is wished there."""
    digest = np.zeros(shape)
    for each in requirements:
        if isinstance(each, Guide):
            digest += np.append(_mixed(np.asarray(each.likes)), 0)[np.asarray(each.labels, dtype=np.intp)]
        elif isinstance(each, Zone):
            digest += each.where * _mixed(np.log1p(each.factors) - np.log(2))
    return digest


def _mixed(rows: Floats) -> Floats:
    mixed: Floats = rows @ np.sqrt(np.arange(rows.shape[-1]) + np.pi)
    return mixed
