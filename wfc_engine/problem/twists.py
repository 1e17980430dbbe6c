"""The rules across a side at which two cells disagree on which way is +Y."""

from __future__ import annotations

import numpy as np

from ..base.arrays import Bools, Ints
from ..base.errors import InputError
from ..grid.cell_shape import SQUARE
from ..rotation.group import Rotation
from .rules import Rules


def across_twist(rules: Rules, side: int, twist: int, variants: Ints) -> Bools:
    """`[a, b]` for some `variants`: b may sit across that side of a, where directions differ by `twist` quarter turns.

    Each is turned into the other's frame. Where a tile lacks that turn, the other's view alone counts.
    """
    back, kind_of = (side + 2 + twist) % 4, rules.kind_of
    (theirs, ours), own = (_turned(rules, turn)[variants] for turn in (-twist, twist)), kind_of[variants]
    forth = rules.across(SQUARE, side)[np.ix_(own, kind_of[theirs])]
    home = rules.across(SQUARE, back)[np.ix_(own, kind_of[ours])].T
    allowed: Bools = (forth | (theirs < 0)) & (home | (ours < 0)[:, None]) & ((theirs >= 0) | (ours >= 0)[:, None])
    return allowed


def _turned(rules: Rules, quarters: int) -> Ints:
    kit = rules.labels.tile_set if rules.labels else None
    if kit is None or Rotation(90) not in kit.rotation.group:
        if all(np.array_equal(rules.across(SQUARE, 0), rules.across(SQUARE, side)) for side in (1, 2, 3)):
            return np.arange(len(rules))  # no side differs from another
        raise InputError(
            "The faces of this mesh do not all run one way, so its tiles must turn by quarters. "
            "Use a tile set, with Turns set to Quarters."
        )
    return kit.turned(Rotation(90 * quarters % 360))
