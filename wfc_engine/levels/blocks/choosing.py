"""Picks the part that suits each place best: a front for the open air, a rim for a drop, a door for the street."""

from __future__ import annotations

import zlib
from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ...base.arrays import Floats, Ints
from ...base.chance import chance
from .parts import CUT, Part

NEVER = 100.0


class Sight(IntEnum):
    """What a side looks at. The last four are for pitched roofs and ramps."""

    WALL = 0
    """Something that goes on higher."""
    LEVEL = 1
    """The same top."""
    AIR = 2
    STREET = 3
    YARD = 4
    DOOR = 5
    """Ground from which there must be a way in."""
    STAIRS = 6
    EAVES = 7
    """A drop, across the ridge."""
    RIDGE = 8
    """More roof, across the ridge."""
    GABLE = 9
    """A drop, along the ridge."""
    ALONG = 10
    """More roof, along the ridge."""


_SIDE_COSTS = {
    "any": (0, 0, 2, 2, 2, 9, 9, 3, 0, 0, 0),
    "front": (0.3, 0.3, 0, 0, 0, 5, 9, 3, 3, 3, 3),
    "door": (0.6, 0.6, 9, 0, 0, 0, 9, 3, 3, 3, 3),
    "rim": (0.5, 4, 0, 0, 0, 9, 9, 3, 3, 3, 3),
    "open": (9, 9, 1.9, 1.9, 0, 9, 9, 3, 3, 3, 3),
    "stairs": (NEVER,) * 6 + (0,) + (NEVER,) * 4,
    "eave": (3, 3, 0, 0, 0, 9, 9, 0, 3, 0, 3),
    "ridge": (0, 0, 3, 3, 3, 9, 9, 3, 0, 3, 3),
    "gable": (0, 0, 0, 0, 0, 9, 9, 3, 3, 0, 0),
}
"""By `wfc_faces`, against each `Sight`. A gap of 1 or more is never overcome by chance."""
_PINWHEEL = 0.01
"""At a corner, a front looks to the next side clockwise that is not open, so each side of a tower gets windows."""


class Spots(NamedTuple):
    """Places that are each to get one part."""

    sights: Ints
    """`[n, side]`"""
    cuts: Floats
    """`[n, corner]`: the outline that is wanted."""
    family: Ints
    keys: Ints
    """`[n, k]`: spots with equal keys have the same taste, as the storeys of one building do."""

    def only(self, rows: Ints) -> Spots:
        return Spots(*(each[rows] for each in self))


class Chooser:
    def __init__(self, parts: Sequence[Part], families: Sequence[str]) -> None:
        self.parts, self.families = parts, families
        self.stacks = np.array([part.stack for part in parts])
        self.cuts = np.array([part.cuts for part in parts]).reshape(-1, 4)
        self.decks = np.array([part.deck for part in parts])
        self._families = np.array([families.index(part.family) if part.family in families else -1 for part in parts])
        self._weights = np.array([part.weight for part in parts])
        self._pieces = np.array([zlib.crc32(part.name.encode()) for part in parts])
        self._costs = np.array([_side_costs(part) for part in parts]).reshape(-1, 4, len(Sight))
        self._fronts = np.array([np.isin(part.faces, ("front", "door")) for part in parts]).reshape(-1, 4)

    def choose(self, spots: Spots, stacks: Mapping[str, float], seed: int) -> tuple[Ints, Floats]:
        """For each spot, a place in `parts`, or -1; and how badly it suits. `stacks` has each kind's cost."""
        able = np.flatnonzero(np.isin(self.stacks, list(stacks)) & (self._weights > 0))
        if not len(able) or not len(spots.sights):
            return np.full(len(spots.sights), -1), np.full(len(spots.sights), NEVER)
        costs = self._costs[able][:, np.arange(4), spots.sights].sum(axis=2).T
        costs += [stacks[stack] for stack in self.stacks[able]]
        costs += NEVER * (np.abs(self.cuts[able] - spots.cuts[:, None]).max(axis=2) > CUT)
        costs += 10 * ((self._families[able] >= 0) & (self._families[able] != spots.family[:, None]))
        keys = np.zeros((*costs.shape, spots.keys.shape[1] + 1), np.int64)
        keys[..., :-1], keys[..., -1] = spots.keys[:, None], self._pieces[able]
        # The greatest of such powers falls to each piece in proportion to its weight.
        taste = chance(seed, "part", keys) ** (1 / self._weights[able])
        keys[..., -1] = able
        turn = _PINWHEEL * ((np.roll(spots.sights, -1, axis=1) <= Sight.LEVEL) @ self._fronts[able].T.astype(float))
        best = (costs - 0.9 * taste - turn - 1e-4 * chance(seed, "turn", keys)).argmin(axis=1)
        cost = costs[np.arange(len(best)), best]
        return np.where(cost < NEVER, able[best], -1), cost


def _side_costs(part: Part) -> Floats:
    costs = np.array([_SIDE_COSTS[face] for face in part.faces], dtype=np.float64)
    faces = np.array(part.faces)
    if part.stack == "band":
        costs[faces == "any"] = 0
        costs[faces == "front", : Sight.AIR] = 3
    if part.stack == "top":
        # A door in a wall that can be walked on is a gate, which leads right through.
        costs[faces == "door", : Sight.DOOR] = NEVER
    return costs
