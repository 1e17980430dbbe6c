"""The plan of each building, as the choice of its parts needs it: which corners are cut, and how its ridge runs."""

from __future__ import annotations

import numpy as np

from ...base.arrays import Bools, Floats, Ints
from ...base.chance import chance
from ...tiles.piece_tags.blocks import COVERS, STOREYS
from .choosing import Chooser, Sight
from .columns import Columns
from .parts import CUT

_SHAPED = (0.4, 0.65)
"""The shares of the buildings, and of the single columns, that have their corners cut or are round."""


def cut_outlines(chooser: Chooser, columns: Columns, grounded: bool, linked: Bools, seed: int) -> tuple[Floats, Ints]:
    """For each column, the cuts at its corners and the layer from which it has them. A cut needs both its sides free.

    A top that is `linked` stays whole, so that a ramp or a bridge meets it.
    """
    heights, cuts = columns.heights, np.zeros((*columns.heights.shape, 4))
    start, best = np.full(heights.shape, heights.max() + 1), np.zeros(heights.shape)
    keys = columns.styles[..., None] if grounded else columns.places
    wanted = chance(seed, "shaped", keys) < np.where(grounded & (columns.areas > 1), *_SHAPED)
    wanted &= ~linked | (grounded & (heights > 1))
    usable = np.array([part.weight > 0 for part in chooser.parts]) & chooser.cuts.any(axis=1)
    for number, outline in enumerate(np.unique(chooser.cuts[usable].round(2), axis=0)):
        stacks = set(chooser.stacks[usable & (np.abs(chooser.cuts - outline).max(axis=1) <= CUT)].tolist())
        if stacks.isdisjoint(STOREYS) or stacks.isdisjoint(("top", *COVERS)):
            continue
        cut = outline > 0
        free = columns.around[..., cut | np.roll(cut, 1)].max(axis=2)
        fits = wanted & (free < heights) & ((free == heights - 1) | (stacks != {"top"}))
        if grounded and not cut.all():
            fits &= (free == 0) | (columns.areas == 1)  # or a ledge would show halfway up a building's corner
        merit = fits * (chance(seed, f"outline {number}", columns.places) + cut.sum())
        better = merit > best
        cuts[better], start[better], best[better] = outline, free[better], merit[better]
    return cuts, start


def roof_sights(columns: Columns, sights: Ints, seed: int) -> Ints:
    """`[x, y, side]`, from those of the last storey. The ridge runs along a building's longer side."""
    terraces = columns.terraces
    low, high = np.full((terraces.size, 2), terraces.size), np.zeros((terraces.size, 2), np.intp)
    np.minimum.at(low, terraces, columns.places)
    np.maximum.at(high, terraces, columns.places)
    x, y = np.moveaxis((high - low)[terraces], -1, 0)
    along_x = x + chance(seed, "ridge", terraces[..., None]) > y + 0.5
    across, more = along_x[..., None] == (np.arange(4) % 2 == 0), sights == Sight.LEVEL
    return np.where(across, np.where(more, Sight.RIDGE, Sight.EAVES), np.where(more, Sight.ALONG, Sight.GABLE))
