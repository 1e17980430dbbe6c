"""A road net, as the sides of each cell that a road leaves by, and how it is mended."""

from __future__ import annotations

import heapq
from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from ...base.arrays import Bools, Ints
from ...grid.grid import Grid
from ...grid.quad_grid import QuadGrid
from ..street_tiles import Spot, spots

_TURN_COST = 2.0
_CROWDING_COST = 4.0
"""In cells of length: what a new road pays to bend, and to run close beside another."""


class Net:
    def __init__(self, grid: Grid) -> None:
        self.grid, self.sides = grid, range(grid.cell_shape.sides)
        self.ways: Ints = np.zeros(grid.shape[:2], np.int64)
        """`[x, y]`: a bit for each side that is road."""
        self.open: Ints = np.full(grid.shape[:2], 2 ** len(self.sides) - 1)
        """`[x, y]`: a bit for each side that may be."""
        self.fixed: Ints = np.zeros_like(self.ways)
        """`[x, y]`: a bit for each side that must be."""

    def beyond(self, spot: Spot, side: int) -> Spot | None:
        cell = self.grid.neighbour((*spot, 0), side)
        return cell and cell[:2]

    def across(self, values: Ints, side: int, outside: int = 0) -> Ints:
        return self.grid.across(np.broadcast_to(values[..., None], self.grid.shape), side, outside)[..., 0]

    def beside(self, flags: Bools) -> Ints:
        """`[x, y]`: a bit for each side across which the cell is flagged."""
        return sum((self.across(flags, side).astype(np.int64) << side for side in self.sides), 0 * self.ways)

    def answered(self, bits: Ints, outside: int = 0) -> Ints:
        """`[x, y]`: a bit for each side across which the cell has its bit for this one."""
        grid, answers = self.grid, 0 * bits
        for side in self.sides:
            back = grid.backs[:, side, None] if isinstance(grid, QuadGrid) else grid.cell_shape.opposite(side)
            answers |= (self.across(bits, side, -outside) >> back & 1) << side
        return answers

    def back(self, spot: Spot, side: int) -> int:
        return self.grid.back((*spot, 0), side)

    def lay(self, line: Iterable[Spot]) -> None:
        """Along cells that follow one another. They may run off the grid."""
        shape, (width, depth, _) = self.grid.cell_shape, self.grid.shape
        for first, second in pairwise(line):
            for (x, y), (to_x, to_y) in ((first, second), (second, first)):
                if 0 <= x < width and 0 <= y < depth:
                    odd = bool((x, y)[shape.staggered_axis or 0] % 2)
                    steps = [shape.step(side, odd)[:2] for side in self.sides]
                    self.ways[x, y] |= 1 << steps.index((to_x - x, to_y - y))

    def link(self, spot: Spot, side: int) -> None:
        self.ways[spot] |= 1 << side
        if other := self.beyond(spot, side):
            self.ways[other] |= 1 << self.back(spot, side)

    def has(self, spot: Spot, side: int) -> bool:
        return bool(self.ways[spot] >> side & 1)

    def linked(self, spot: Spot) -> Iterator[Spot]:
        return filter(None, (self.beyond(spot, side) for side in self.sides if self.has(spot, side)))

    def ends(self) -> Bools:
        """`[x, y]`: where a road stops."""
        ends: Bools = (self.ways > 0) & (self.ways & (self.ways - 1) == 0)
        return ends

    def prune(self, kept: Bools) -> None:
        """Takes away each road that leads nowhere, as far back as a junction or a cell that is `kept`."""
        while (loose := self.ends() & ~kept & (self.fixed == 0)).any():
            self.ways[loose] = 0
            self.ways &= self.answered(self.ways, outside=1)

    def parts(self) -> list[set[Spot]]:
        """The roads that hang together, the largest first."""
        left, found = dict.fromkeys(spots(self.ways > 0)), []
        while left:
            part = [left.popitem()[0]]
            for spot in part:
                for other in self.linked(spot):
                    if other in left:
                        del left[other]
                        part.append(other)
            found.append(set(part))
        return sorted(found, key=len, reverse=True)

    def reach(self, starts: set[Spot], goals: Bools, may_leave: bool = False) -> bool:
        """Lays the best new road from one of `starts` to one of `goals`, or off the grid. False if there is none."""
        roads, near = self.ways > 0, self.beside(self.ways > 0)
        opposite = self.grid.cell_shape.opposite
        queue: list[tuple[float, Spot, int, Spot]] = [(0.0, spot, -1, spot) for spot in sorted(starts)]
        came: dict[Spot, tuple[Spot, int]] = {}
        while queue:
            cost, spot, heading, last = heapq.heappop(queue)
            if spot in came:
                continue
            came[spot] = last, heading
            if heading >= 0 and (spot[0] < 0 or goals[spot]):
                while heading >= 0:
                    self.link(last, heading)
                    last, heading = came[last]
                return True
            ahead = opposite(self.back(last, heading)) if heading >= 0 else heading
            for side in self.sides:
                other, back = self.beyond(spot, side), self.back(spot, side)
                if not (self.open[spot] & ~self.ways[spot]) >> side & 1:
                    continue
                if other is None and may_leave and self.grid.inside[(*spot, 0)]:
                    heapq.heappush(queue, (cost + 1, (-1, -1), side, spot))
                elif other and (goals[other] or not roads[other]):
                    flanks = near[other] & ~(1 << back | 1 << opposite(back))
                    extra = _TURN_COST * (0 <= ahead != side) + _CROWDING_COST * bool(flanks and not roads[other])
                    heapq.heappush(queue, (cost + 1 + extra, other, side, spot))
        return False

    def join(self) -> None:
        """Makes one net. A part that cannot be reached is taken away."""
        stranded: set[Spot] = set()
        while len(parts := [part for part in self.parts() if part.isdisjoint(stranded)]) > 1:
            others = self.ways > 0
            others[tuple(zip(*parts[-1], *stranded, strict=True))] = False
            if not self.reach(parts[-1], others):
                stranded |= parts[-1]
                if not any(self.fixed[spot] for spot in parts[-1]):
                    self.ways[tuple(zip(*parts[-1], strict=True))] = 0
