"""What is asked of particular cells, before any rule is applied."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..base.arrays import Bools, Cell, Floats, Ints
from .sockets import Socket

Where = Cell | Bools
"""One cell, or flags that broadcast to the grid's shape."""


@dataclass(frozen=True, eq=False)
class Demand:
    """The cells `where` may hold only the variants `allowed`. An explanation calls it by `name`."""

    name: str
    where: Where
    allowed: Bools
    asks: bool = True
    """Whether it calls for those variants, and so lets in the ones whose weight is 0. A ban does not."""
    facing: tuple[int, Socket] | None = None
    """For a socket border: the face that it is on, and the socket that the outside presents."""

    def flags(self, shape: tuple[int, ...]) -> Bools:
        """`where` as an array, also if it is one cell."""
        flags = np.zeros(shape, dtype=np.bool_)
        flags[self.where if isinstance(self.where, tuple) else np.broadcast_to(self.where, shape)] = True
        return flags


@dataclass(frozen=True, eq=False)
class Zone:
    """In the cells `where`, each variant's weight is multiplied by its factor. A factor of 0 keeps it out.

    Factors that differ more than tenfold also steer, as a guide does.
    """

    name: str
    where: Bools
    factors: Floats


@dataclass(frozen=True, eq=False)
class Kept:
    """`cells[x, y, z]` stay as they are, but for those that hold -1."""

    name: str
    cells: Ints


@dataclass(frozen=True, eq=False)
class Rerolled(Kept):
    """It also knows what the other cells held, which gives a large sample's method an answer to start from."""

    was: Ints


@dataclass(frozen=True, eq=False)
class Guide:
    """A wish for each cell, met as far as the rules allow. An earlier guide outranks a later one."""

    name: str
    labels: Ints
    """`[x, y, z]`: the number of the cell's wish, or -1 for none."""
    likes: Bools | Floats
    """`[label, variant]`: how well the variant meets that wish, as a flag or from 0 to 1."""

    @property
    def meets(self) -> Bools:
        """`[label, variant]`: whether the variant is liked more than half as much as the wish's favourite."""
        flags: Bools = self.likes > self.likes.max(axis=1, keepdims=True) / 2
        return flags

    def invites(self, weights: Floats) -> Bools:
        """`[label, variant]`: a wish lets in variants of weight 0 if no other meets it."""
        meets = self.meets
        flags: Bools = meets & ~(meets & (weights > 0)).any(axis=1, keepdims=True)
        return flags

    def unmet(self, cells: Ints) -> Bools:
        """`[x, y, z]`: the decided cells whose variant does not meet their wish."""
        flags: Bools = (self.labels >= 0) & (cells >= 0) & ~self.meets[self.labels, cells]
        return flags


Requirement = Demand | Zone | Kept | Guide


def covers(requirement: Requirement, cell: Cell) -> bool:
    """For a requirement whose flags have been broadcast to the grid's shape."""
    if isinstance(requirement, Kept):
        return bool(requirement.cells[cell] >= 0)
    if isinstance(requirement, Guide):
        return bool(requirement.labels[cell] >= 0)
    where = requirement.where
    return where == cell if isinstance(where, tuple) else bool(where[cell])
