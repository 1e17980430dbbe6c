"""A landscape in the making: the sides of every cell, which always match some tile of the kit."""

from __future__ import annotations

from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...base.arrays import Bools, Floats, Ints
from ...grid.grid import Grid
from ...grid.quad_grid import QuadGrid
from ...problem.sockets import Socket
from .repertoire import Repertoire
from .tiles import Rim, Ring, Side, raised


class Sketch:
    """Cells are numbered as `[x, y]` is flattened. Corner `k` of a cell is where its side `k` starts, clockwise."""

    def __init__(self, grid: Grid, kit: Repertoire) -> None:
        self.kit, self.sides = kit, grid.cell_shape.sides
        inside = grid.inside[:, :, :1]
        self.grid = grid.masked(inside)
        self.inside: Bools = inside.ravel()
        numbers = np.where(inside, np.arange(inside.size).reshape(inside.shape), -1)
        self.beside: Ints = np.column_stack([self.grid.across(numbers, side, -1).ravel() for side in range(self.sides)])
        """`[cell, side]`, and -1 past the edge."""
        self.beside[~self.inside] = -1
        self.has_rows = not isinstance(grid, QuadGrid)
        opposites = np.broadcast_to((np.arange(self.sides) + self.sides // 2) % self.sides, self.beside.shape)
        self.backs: Ints = grid.backs if isinstance(grid, QuadGrid) else opposites
        """`[cell, side]`: the side by which the cell beyond leads back."""
        self.edge: Bools = self.inside & (self.beside < 0).any(axis=1)
        self.is_planet = not (self.has_rows or self.edge.any())
        self.places: Floats = grid.columns_in_space()
        self.corners: Ints = self._number_corners()
        self.rings: list[Ring] = [(Side(kit.ground),) * self.sides] * inside.size
        """Changed only by `put`."""
        self._sorts, self._sort_of = {self.rings[0]: 0}, np.zeros(inside.size, np.intp)
        self.scenery: dict[int, str] = {}
        """The terrain that is wanted on a plain cell, if it is not to be bare."""

    def put(self, cell: int, ring: Ring) -> None:
        self.rings[cell], self._sort_of[cell] = ring, self._sorts.setdefault(ring, len(self._sorts))

    def each(self, measure: Callable[[Ring], float]) -> NDArray[Any]:
        """For every cell, though it is worked out only once for like ones."""
        measured: NDArray[Any] = np.array(list(map(measure, self._sorts)))[self._sort_of]
        return measured

    @property
    def levels(self) -> Floats:
        return self.each(lambda ring: min(side.level for side in ring))

    def plain(self) -> Bools:
        """The cells that hold nothing but level ground."""
        plain: Bools = self.inside & self.each(lambda ring: set(ring) == {Side(self.kit.ground, ring[0].level)})
        return plain

    def having(self, *sockets: Socket) -> Bools:
        return self.each(lambda ring: any(side.socket in sockets for side in ring))

    def with_side(self, face: int, side: Side) -> Bools:
        return self.each(lambda ring: ring[face] == side)

    def grown(self, cells: Bools) -> Bools:
        grown: Bools = cells | np.append(cells, False)[self.beside].any(axis=1)
        return grown

    def steps_from(self, cells: Bools, most: int) -> Ints:
        """How far each cell is from the nearest of those, up to `most`."""
        steps = np.zeros(len(cells), np.intp)
        for _ in range(most):
            steps += ~cells
            cells = self.grown(cells)
        return steps

    def distances_from(self, cell: int) -> Floats:
        distances: Floats = np.hypot.reduce(self.places - self.places[cell], axis=1)
        return distances

    def at_corners(self, values: Floats | Bools) -> Floats:
        """The mean of the cells round each corner."""
        corners = self.corners.ravel()
        mean: Floats = np.bincount(corners, np.repeat(values, self.sides)) / np.bincount(corners)
        return mean

    def patches(self, corners: Bools) -> Ints:
        """For each of those corners a number that it shares with all that a chain of cells joins it to."""
        none = len(corners)
        patch = np.where(corners, np.arange(none), none)
        while True:
            least = np.full(none, none)
            np.minimum.at(least, self.corners, patch[self.corners].min(axis=1, keepdims=True))
            least = np.where(corners, np.append(least, none)[least], none)
            if (least == patch).all():
                return patch
            patch = least

    def enclose(self, rim: Rim, wanted: Floats, level: float = 0) -> Bools:
        """Puts the rim round the corners where `wanted` is above 0, on plain cells of that level. Where the kit has no
        tile for a cell, its least wanted corner is left out, as is a spur with no whole cell in it.
        Returns the corners that are enclosed."""
        flags = product((False, True), repeat=self.sides)
        rings = [raised(rim.ring(each[::-1], self.kit.ground), level) for each in flags]
        possible = np.array([self.kit.has(ring) for ring in rings])
        inside = wanted > 0
        inside[self.corners[self.inside & ~(self.plain() & (self.levels == level))]] = False
        while True:
            whole = self.corners[inside[self.corners].all(axis=1) & self.inside]
            inside &= np.isin(np.arange(len(inside)), whole)
            patterns = (inside[self.corners] @ (1 << np.arange(self.sides))) * self.inside
            wrong = self.corners[~possible[patterns] & (patterns > 0)]
            if not len(wrong):
                break
            inside[wrong[np.arange(len(wrong)), np.where(inside[wrong], wanted[wrong], np.inf).argmin(axis=1)]] = False
        for cell in np.flatnonzero(patterns).tolist():
            self.put(cell, rings[patterns[cell]])
        return inside

    def fill(self, cells: Bools, side: Side) -> None:
        for cell in np.flatnonzero(cells).tolist():
            self.put(cell, (side,) * self.sides)

    def _number_corners(self) -> Ints:
        count, before = self.beside.size, np.zeros(0, np.intp)
        numbers = np.arange(count).reshape(-1, self.sides)
        while not np.array_equal(numbers, before):
            # The side's start is the end of the neighbour's side, and the other way round.
            starts = np.where(self.beside >= 0, numbers[self.beside, (self.backs + 1) % self.sides], count)
            ends = np.where(self.beside >= 0, numbers[self.beside, self.backs], count)
            before, numbers = numbers, np.minimum(numbers, np.minimum(starts, np.roll(ends, 1, axis=1)))
        corners: Ints = np.unique(numbers, return_inverse=True)[1].reshape(-1, self.sides)
        return corners
