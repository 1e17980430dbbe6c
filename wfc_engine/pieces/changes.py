"""Which placements give way when a part of a grid is solved again."""

from __future__ import annotations

import zlib

import numpy as np

from ..base.arrays import Bools, Ints
from .placements import Placements

_STEPS = 251
"""To a unit, when matrices are compared. A prime, so that no round number lies between two steps."""


class Changes:
    """Those of the region, and those elsewhere that follow from it, such as a wall that stood against it."""

    def __init__(self, old: Placements, new: Placements, region: Bools, shrunk: bool = False) -> None:
        self._region, self._shrunk = region, shrunk
        (slots, pieces), (new_slots, new_pieces) = _keys(old), _keys(new)
        self._slots = np.append(slots[~np.isin(pieces, new_pieces)], new_slots[~np.isin(new_pieces, pieces)])

    def in_region(self, placed: Placements) -> Bools:
        inside = self._inside(placed)
        found: Bools = inside & self._region[tuple((placed.cell * inside[:, None]).T)]
        return found

    def touch(self, placed: Placements) -> Bools:
        """Also those that a smaller grid has left out."""
        beyond = ~self._inside(placed) & self._shrunk
        return self.in_region(placed) | np.isin(_keys(placed)[0], self._slots) | beyond

    def among(self, placed: Placements, others: Placements) -> Bools:
        """Whether one of the others has the same cell, role and matrix."""
        return np.isin(_keys(placed)[0], _keys(others)[0])

    def _inside(self, placed: Placements) -> Bools:
        inside: Bools = ((placed.cell >= 0) & (placed.cell < self._region.shape)).all(axis=1)
        return inside


def _keys(placed: Placements) -> tuple[Ints, Ints]:
    """A hash of each one's cell, role and matrix; and one with its piece too."""
    steps = np.floor(placed.matrix[:, :3].reshape(-1, 12) * _STEPS + 0.37).astype(np.int64)
    columns = np.column_stack([steps, placed.cell, placed.role]).astype(np.uint64)
    slots = columns @ np.random.default_rng(0).integers(2**63, size=columns.shape[1], dtype=np.uint64)
    names = np.array([zlib.crc32(name.encode(errors="replace")) for name in placed.names], dtype=np.uint64)
    return slots, slots + names[placed.piece]
