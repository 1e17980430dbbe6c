"""The edge-height method: of a side's outline, only what is seen from above."""

from __future__ import annotations

import numpy as np

from ...base.arrays import Floats, Ints
from ..measure.cell_plan import FLUSH
from .profile import Profile, runs

_COLUMNS = 64
_MOST_STEPS = 512


def skyline(outline: Profile, half_side: float, grounded: bool = False) -> Profile:
    """`grounded` looks past whatever hangs in the air above something else, such as an awning or a branch."""
    ends = np.unique(outline.lines.real.clip(-half_side, half_side).round(5))
    steps = np.union1d(ends[:: 1 + len(ends) // _MOST_STEPS], np.linspace(-half_side, half_side, _COLUMNS + 1))
    seen = _seen(outline, (steps[:-1] + steps[1:]) / 2, grounded)[0]
    first, last = (index[seen[index] >= 0] for index in runs(seen))
    start, end = outline.lines.real[seen[first]].T
    # Right to left, so that the solid is below however the faces are wound.
    found = outline.parts(
        seen[first], (steps[last + 1] - start) / (end - start), (steps[first] - start) / (end - start)
    )
    # A wall that is not quite upright shows as a sliver, but so does each step of a finely cut curve.
    widths = np.abs(np.diff(found.lines.real)[:, 0])
    return found.only(widths > (FLUSH if widths[widths <= FLUSH].sum() < 0.05 else FLUSH / 100))


def columns(profile: Profile, half_side: float) -> tuple[Floats, Ints]:
    """The ground's height and paint at even steps. Both are far below zero where there is none."""
    seen, heights = _seen(profile, half_side * ((2 * np.arange(_COLUMNS) + 1) / _COLUMNS - 1), grounded=False)
    return heights, np.append(profile.paints, -1000)[seen]


def _seen(outline: Profile, across: Floats, grounded: bool) -> tuple[Ints, Floats]:
    """For each place along the side, the number of the line that is met from above, or -1, and its height."""
    if not len(outline):
        return np.full(len(across), -1), np.full(len(across), -1000.0)
    start, step = outline.lines[:, 0], outline.lines[:, 1] - outline.lines[:, 0]
    share = (across[:, None] - start.real) / np.where(np.abs(step.real) < 1e-9, np.nan, step.real)
    met = (share >= 0) & (share <= 1)
    heights, faces_up = np.where(met, start.imag + share * step.imag, -1000.0), step.real < 0
    # Of two faces at one height the upward one is met first, so that stacked boxes leave no gap.
    order = np.argsort(-(heights + FLUSH * faces_up), axis=1, kind="stable")
    rows, pick = np.arange(len(across)), np.zeros(len(across), np.intp)
    if grounded:
        entering = np.where(met, np.where(faces_up, 1, -1), 0)[rows[:, None], order]
        from_air = (entering == 1) & (entering.cumsum(axis=1) <= 1)
        pick = (from_air * np.arange(len(outline))).max(axis=1)
    line = order[rows, pick]
    return np.where(met[rows, line], line, -1), heights[rows, line]
