"""The grid as one flat row of slots, in which a neighbour is a fixed distance away."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import product

import numpy as np

from ...base.arrays import Cell, Ints
from ...grid.grid import Grid


class Layout:
    """x runs fastest, then z, then y.

    An axis that does not wrap ends in a spare slot that holds no options, so borders need no test: a step off the
    low end lands on the spare before it, or at a negative index, which is in the last slab of spares. Only wrapping
    and hexagons make the distances differ between cells, and cells with the same distances share a *link* number.
    """

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        shape = grid.cell_shape
        moves = [length > 1 or wraps for length, wraps in zip(grid.shape, grid.periodic, strict=True)]
        self.faces = [
            face for face in shape.faces if any(_stays_in(shape.step(face, odd), moves) for odd in (False, True))
        ]
        """The faces across which there can be a neighbour."""
        self.ways = [(face, 0) for face in self.faces]
        """Each face, and each twist that a neighbour across it may have. Support is worked out for all of them."""
        stagger = shape.staggered_axis is not None
        x, y, z = (
            length + (not wraps and (length > 1 or (stagger and axis < 2)))
            for axis, (length, wraps) in enumerate(zip(grid.shape, grid.periodic, strict=True))
        )
        self._padded = (y, z, x)
        self.strides = (1, x * z, x)
        self.size = x * y * z
        samples = [self._samples(axis) for axis in range(3)]
        self.offsets = [[self._offset(cell, face) for face in self.faces] for cell in product(*samples)]
        """`[link][n]`: the distance to the neighbour across `faces[n]`."""
        self.links = None if len(self.offsets) == 1 else self._number_links(samples)

    def view(self, slots: Ints) -> Ints:
        """The cells of a flat array, as `[x, y, z]`."""
        x, y, z = self.grid.shape
        return slots.reshape(self._padded).transpose(2, 0, 1)[:x, :y, :z]

    def slot(self, cell: Cell) -> int:
        return cell[0] + cell[1] * self.strides[1] + cell[2] * self.strides[2]

    def cell(self, slot: int) -> Cell:
        y, rest = divmod(slot % self.size, self.strides[1])
        z, x = divmod(rest, self.strides[2])
        return x, y, z

    def neighbours(self, slot: int) -> list[int]:
        """One slot for each of `faces`. Those outside the grid hold no options."""
        return [(slot + offset) % self.size for offset in self.offsets[0 if self.links is None else self.links[slot]]]

    def way(self, slot: int, face: int) -> int:
        return self.faces.index(face)

    def rows(self) -> Iterator[range]:
        """The runs of cells along x, in the order of their slots."""
        x, y, z = self.grid.shape
        starts = (j * self.strides[1] + k * self.strides[2] for j in range(y) for k in range(z))
        return (range(start, start + x) for start in starts)

    def box(self, centre: int, radius: int) -> list[int]:
        """The slots within `radius` of a cell along every axis."""
        slots = [0]
        for span, length, stride in zip(self._spans(centre, radius), self.grid.shape, self.strides, strict=True):
            slots = [slot + at % length * stride for at in span for slot in slots]
        return slots

    def box_size(self, centre: int, radius: int) -> int:
        return math.prod(map(len, self._spans(centre, radius)))

    def distance(self, first: int, second: int) -> int:
        """Along the axis on which two cells are furthest apart."""
        gaps = (abs(a - b) for a, b in zip(self.cell(first), self.cell(second), strict=True))
        axes = zip(gaps, self.grid.shape, self.grid.periodic, strict=True)
        return max(min(gap, length - gap) if wraps else gap for gap, length, wraps in axes)

    def _spans(self, centre: int, radius: int) -> Iterator[range]:
        for at, length, wraps in zip(self.cell(centre), self.grid.shape, self.grid.periodic, strict=True):
            low, high = at - radius, at + radius + 1
            yield range(low, min(high, low + length)) if wraps else range(max(low, 0), min(high, length))

    def _samples(self, axis: int) -> list[int]:
        """One coordinate for each way in which a cell can be linked along an axis."""
        length = self.grid.shape[axis]
        if self.grid.periodic[axis]:
            staggered = axis == self.grid.cell_shape.staggered_axis
            return sorted({0, min(1, length - 1), min(1 + staggered, length - 1), length - 1})
        return [0, 1] if axis == self.grid.cell_shape.staggered_axis else [0]

    def _offset(self, cell: tuple[int, ...], face: int) -> int:
        x, y, z = (end - start for start, end in zip(cell, self.grid.reached(cell, face), strict=True))
        return self.slot((x, y, z))

    def _number_links(self, samples: list[list[int]]) -> Ints:
        numbers: Ints = np.zeros((1, 1, 1), dtype=np.uint8)
        for axis, sampled in enumerate(samples):
            along = np.zeros(self.grid.shape[axis] if len(sampled) > 1 else 1, dtype=np.uint8)
            along[1:] = 1
            if axis == self.grid.cell_shape.staggered_axis:
                along[2::2] = 2 if self.grid.periodic[axis] else 0
            if self.grid.periodic[axis]:
                along[-1] = len(sampled) - 1
            numbers = numbers * np.uint8(len(sampled)) + along.reshape([-1 if a == axis else 1 for a in (1, 2, 0)])
        links = np.zeros(self.size, dtype=np.uint8)
        self.view(links)[...] = numbers.transpose(2, 0, 1)
        return links


def _stays_in(step: Cell, moves: list[bool]) -> bool:
    return all(free or not by for by, free in zip(step, moves, strict=True))
