"""Which cells exist, and which of them touch."""

from __future__ import annotations

import copy
import math
import operator
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Bools, Cell, Floats, Ints, frozen
from ..base.errors import InputError
from ..base.limits import MAX_CELLS, require_at_most
from .cell_shape import cell_shape


class Grid:
    """A box of cells, indexed `[x, y, z]`. Each axis may wrap, and `mask` leaves out the cells where it is False."""

    def __init__(
        self,
        shape: Sequence[int],
        periodic: Sequence[bool] | bool = (False, False, False),
        mask: ArrayLike | None = None,
        cell: str = "square",
    ) -> None:
        self.shape = _read_shape(shape)
        self.periodic = _read_periodic(periodic)
        self.mask = None if mask is None else _read_mask(mask, self.shape)
        self.cell_shape = cell_shape(cell)
        self.cell = self.cell_shape.name
        axis = self.cell_shape.staggered_axis
        if axis is not None and self.periodic[axis] and self.shape[axis] % 2:
            raise InputError(
                f"Hexagons wrap along {'xy'[axis]} only when that size is even, and it is {self.shape[axis]}. "
                "Add one cell, or turn that wrapping off."
            )

    def __repr__(self) -> str:
        return f"Grid({self.shape}, periodic={self.periodic}, cell={self.cell!r})"

    def __contains__(self, cell: Sequence[int]) -> bool:
        in_box = all(0 <= at < length for at, length in zip(cell, self.shape, strict=True))
        return in_box and (self.mask is None or bool(self.mask[tuple(cell)]))

    @property
    def inside(self) -> Bools:
        """`[x, y, z]`: whether the cell exists."""
        return np.broadcast_to(True, self.shape) if self.mask is None else self.mask

    @cached_property
    def cell_count(self) -> int:
        return math.prod(self.shape) if self.mask is None else int(np.count_nonzero(self.mask))

    @property
    def room(self) -> Cell:
        """The largest big tile that could fit."""
        return self.shape

    def back(self, cell: Cell, face: int) -> int:
        """The face by which the neighbour across that face leads back."""
        return self.cell_shape.opposite(face)

    def columns_in_space(self) -> Floats:
        """`[x * y, k]`: where each column lies, in cell widths. The first two axes are those along the ground."""
        return self.positions(np.argwhere(np.ones((*self.shape[:2], 1))), (1, 1, 1))[:, :2]

    def masked(self, mask: ArrayLike) -> Grid:
        """The same, with only those cells. The mask may have fewer layers."""
        grid, flags = copy.copy(self), np.asarray(mask)
        grid.shape = (*self.shape[:2], flags.shape[2])
        grid.mask = _read_mask(flags, grid.shape)
        vars(grid).pop("cell_count", None)
        return grid

    def reached(self, at: Sequence[Any], face: int) -> list[Any]:
        """The x, y and z across a face, of one cell or of arrays of them: wrapped, but not kept inside the box.

        Every other way to a neighbour is derived from this one.
        """
        shape = self.cell_shape
        axes = zip(at, shape.step(face), shape.step(face, odd=True), self.shape, self.periodic, strict=True)
        found = []
        for start, even, odd, length, wraps in axes:
            end = start + (even if even == odd else even + (odd - even) * (at[shape.staggered_axis or 0] % 2))
            found.append(end % length if wraps else end)
        return found

    def neighbour(self, cell: Cell, face: int) -> Cell | None:
        """The cell across a face, or None at a border."""
        x, y, z = self.reached(cell, face)
        return (x, y, z) if (x, y, z) in self else None

    def across(self, values: Ints, face: int, outside: int | bool) -> Ints:
        """`[x, y, z]`: for each cell, what `values` holds across that face; `outside` past the edge of the box."""
        reached = self.reached(np.indices(self.shape, sparse=True), face)
        if self.cell_shape.staggered_axis is None:  # one axis moves, and taking along it is much the quickest
            axis = self.cell_shape.axis_of(face)[0]
            found: Ints = values.take(reached[axis].ravel(), axis, mode="clip")
        else:
            found = values[tuple(to.clip(0, length - 1) for to, length in zip(reached, self.shape, strict=True))]
        for to, length in zip(reached, self.shape, strict=True):
            if (leaves := (to < 0) | (to >= length)).any():
                found[np.broadcast_to(leaves, self.shape)] = outside
        return found

    def exposed(self, face: int) -> Bools:
        """`[x, y, z]`: the cells that have no neighbour across that face."""
        exposed: Bools = self.inside & ~self.across(self.inside, face, False)
        return exposed

    def positions(self, cells: Ints, cell_size: Sequence[float]) -> Floats:
        """`[n, 3]`: the pivots of `cells[n, 3]`. On hexagons `cell_size[0]` is the distance across flats."""
        at: Floats = np.array(cells, dtype=np.float64).reshape(-1, 3)
        stagger = self.cell_shape.staggered_axis
        if stagger is None:
            at *= cell_size
            return at
        at[:, 1 - stagger] += at[:, stagger] % 2 / 2
        at[:, stagger] *= math.sqrt(3) / 2
        at *= (cell_size[0], cell_size[0], cell_size[2])
        return at


def _read_shape(shape: Sequence[int]) -> Cell:
    try:
        lengths = [operator.index(length) for length in shape]
    except TypeError:
        lengths = []
    if len(lengths) not in (2, 3) or min(lengths) < 1:
        raise InputError(f"A grid's size is three whole numbers of 1 or more, such as (10, 10, 1), not {shape!r}.")
    require_at_most(math.prod(lengths), MAX_CELLS, "cells", "Make the grid smaller.")
    x, y, z = (*lengths, 1)[:3]
    return x, y, z


def _read_periodic(periodic: Sequence[bool] | bool) -> tuple[bool, bool, bool]:
    try:
        flags = np.asarray(periodic)
    except ValueError:
        flags = np.empty(0)
    if flags.dtype.kind not in "biu" or flags.shape not in ((), (2,), (3,)):
        raise InputError(f"'periodic' is True or False for each of x, y and z, not {periodic!r}.")
    x, y, z = (*flags.tolist(), False)[:3] if flags.ndim else (flags,) * 3
    return bool(x), bool(y), bool(z)


def _read_mask(mask: ArrayLike, shape: Cell) -> Bools:
    try:
        flags = np.array(mask, dtype=np.bool_)
        # A flat mask is a plan view, and holds for every layer.
        return np.broadcast_to(frozen(flags[:, :, None] if flags.ndim == 2 else flags), shape)
    except (TypeError, ValueError):
        raise InputError(f"The mask must be a bool array of the grid's shape, {shape}.") from None
