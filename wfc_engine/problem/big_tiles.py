"""Big tiles as the solver has them: one variant, a *part*, for each cell of each pose.

The part that holds the drawn tile's origin is the *lead*. It stands for the whole tile, and is the one that is placed.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..base.arrays import Bools, Cell, Ints, tally
from ..grid.grid import Grid


@dataclass(frozen=True, eq=False)
class Parts:
    """Each array has a row for every variant. A tile of one cell is its own lead."""

    lead: Ints
    place: Ints
    """`[variant, 3]`: its cell in the turned tile's box, from the least corner."""
    box: Ints
    """`[variant, 3]`: the size of that box."""

    def siblings(self, variant: int) -> tuple[Ints, Ints]:
        """All parts of the variant's tile in that pose, and `[n, 3]` the steps from the variant to each."""
        parts = np.flatnonzero(self.lead == self.lead[variant])
        return parts, self.place[parts] - self.place[variant]

    def goes_on(self, step: Cell) -> Bools:
        """`[variant]`: whether the cell one step away is the same tile's."""
        reached = self.place + step
        inside: Bools = ((reached >= 0) & (reached < self.box)).all(axis=1)
        return inside

    def only_whole(self, cells: Ints, grid: Grid) -> Ints:
        """`cells`, with -1 in what is left of each big tile that lacks a part."""
        kept = np.where(self.box.prod(axis=1)[cells] > 1, -1, cells)
        for lead in np.intersect1d(self._big_ones_in(cells), self.lead).tolist():
            at, (parts, steps) = np.argwhere(cells == lead), self.siblings(lead)
            for part, step in zip(parts, steps, strict=True):
                reached, exists = stepped(grid, at, step)
                at = at[exists & (cells[tuple(reached.T)] == part)]
            for part, step in zip(parts, steps, strict=True):
                kept[tuple(stepped(grid, at, step)[0].T)] = part
        return kept

    def _big_ones_in(self, cells: Ints) -> list[int]:
        present = tally(cells, len(self.lead)) > 0
        return [int(variant) for variant in np.flatnonzero(present & (self.box.prod(axis=1) > 1))]


def stepped(grid: Grid, cells: Ints, steps: Ints) -> tuple[Ints, Bools]:
    """`[n, 3]`: the cells reached, wrapped into the box; and whether the grid really has each."""
    reached = np.asarray(cells) + steps
    wrapped = reached % grid.shape
    exists = ((reached == wrapped) | grid.periodic).all(axis=1) & grid.inside[tuple(wrapped.T)]
    return wrapped, exists
