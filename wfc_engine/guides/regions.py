"""A flat map of wishes, from noise or from a picture, as a guide."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..base.arrays import Bools, Floats, Ints
from ..problem.requirements import Guide
from ..solver.wishes import innermost
from .wish import Palette, Wish


def map_guide(
    name: str, palette: Palette, plan: Ints, wishes: Sequence[Wish], layer: float = 0, strength: float = 1
) -> Guide:
    """`plan[x, y]` is a place in `wishes`, or -1. Each lies in the layer nearest to `layer` that can hold it."""
    labels = np.full(palette.grid.shape, -1)
    for label, wish in enumerate(wishes):
        labels[plan == label, palette.layer_for(wish, layer)] = label
    return _loosened(name, palette, labels, wishes, strength)


def patches_guide(
    name: str, palette: Palette, patches: Bools, wish: Wish, layer: float = 0, strength: float = 1
) -> Guide:
    """The wish in `patches[x, y]`, and anything else outside them. An edge, such as a shore, may lie on either side."""
    labels = np.full(palette.grid.shape, -1)
    labels[:, :, palette.layer_for(wish, layer)] = ~patches
    outside = Wish(anything_else(wish.likes), wish.ends)
    return _loosened(name, palette, labels, [wish, outside], strength)


def anything_else(likes: Floats) -> Floats:
    return np.where(likes > 0, 0.6 * (likes < likes.max()), 1)


def _loosened(name: str, palette: Palette, labels: Ints, wishes: Sequence[Wish], strength: float) -> Guide:
    """A weak guide holds only the middle of each region."""
    if strength < 1:
        labels = np.where(innermost(labels, palette.grid, strength), labels, -1)
    return Guide(name, labels, np.array([wish.likes for wish in wishes]))
