"""Proposes a circuit's shape: a closed line of square corners, improved by simulated annealing.

An outline is a list of coordinates: edge `n` lies at y = `outline[n]` if `n` is even, and at that x if it is odd. Edge
0 is the main straight. It runs towards +x, with the pits on its +y side.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...base.arrays import Bools
from ...base.chance import chance
from ..street_tiles import Spot

_STEPS = 3000
_HOTTEST, _COOLEST = 2.0, 0.15
_MOST_CORNERS = 28
"""A step's cost grows with the square of this."""
_RAMP_ROOM = 3
"""Cells from a crossing to each corner of the edge that passes over it."""
_PIT_DEPTH = 3
"""Cells beside the main straight for the pit lane, the garages and a gap."""

Outline = list[int]
Box = tuple[int, int, int, int]
"""The least and greatest x, and then y."""


@dataclass(frozen=True, eq=False)
class Brief:
    """What is asked of a circuit."""

    free: Bools
    """`[x, y]`: where it may run."""
    wanted: Bools
    """`[x, y]`: where it should."""
    bends: float
    bridges: int
    main: int
    """Cells of the main straight, between its bends."""
    pits: bool
    shortest: int
    """From one corner to the next."""
    jogs: bool
    """Whether it can move one cell sideways without a corner."""

    @cached_property
    def room(self) -> Box:
        """It leaves a margin for run-off, and a wider one for the grandstands, where the grid is large enough."""
        width, depth = self.free.shape
        wanted = np.argwhere(self.wanted)
        margin = (min(width, depth) > 6) + (min(width, depth) > 23)
        margin = int(np.minimum(wanted, np.subtract(self.free.shape, 1) - wanted).min(initial=margin))
        sides = min(margin, max(width - self.main - 2 * self.shortest, 0) // 2)
        return sides, width - 1 - sides, max(margin, 2 * (depth > 9 and margin > 0)), depth - 1 - margin

    @cached_property
    def aims(self) -> tuple[int, float]:
        """The number of corners, and the length."""
        left, right, near, far = self.room
        width, depth = right - left, far - near
        corners = 4 + 2 * round(self.bends * 0.58 * math.sqrt(width * depth) / max(self.shortest - 1, 1) ** 0.5)
        corners = min(corners, 4 + 2 * round(self.bends * (_MOST_CORNERS - 4) / 2) + 4 * bool(self.bends))
        return corners, 2 * (width + depth) * (0.92 + 0.045 * (corners - 4))

    @cached_property
    def _sums(self) -> list[list[list[int]]]:
        """Summed-area tables of the cells that are barred, and of those that are wanted."""
        return [np.pad(flags, (1, 0)).cumsum(0).cumsum(1).tolist() for flags in (~self.free, self.wanted)]

    @cached_property
    def _is_plain(self) -> bool:
        return bool(self.free.all() and not self.wanted.any())

    def cost(self, outline: Outline, most: float = math.inf) -> float:
        """Infinite for one that cannot be built, and perhaps for one that costs more than `most`."""
        count, (left, right, near, far) = len(outline), self.room
        xs, ys = outline[1::2], outline[::2]
        if min(xs) < left or max(xs) > right or min(ys) < near or max(ys) > far:
            return math.inf
        runs = [outline[(n + 1) % count] - outline[n - 1] for n in range(count)]
        if runs[0] < self.main + self.shortest - 1:
            return math.inf
        corners, length = self.aims
        unused = right - left - max(xs) + min(xs) + far - near - max(ys) + min(ys)
        cost = 0.9 * abs(count - corners) + 12 * abs(sum(map(abs, runs)) / max(length, 1) - 1) + 0.5 * unused
        cost += self._cost_of_edges(runs)
        if cost == math.inf or (cost > most and self._is_plain):  # the rest is slow, and can only add to it
            return math.inf
        boxes = _boxes(outline)
        return cost + self._cost_of_meetings(boxes) + (0 if self._is_plain else self._cost_of_place(boxes))

    def _cost_of_edges(self, runs: list[int]) -> float:
        """Short edges leave room only for tight bends, and long ones are dull. A hairpin is worth having."""
        cost, shortest, dull = 0.8 * max(self.main + 3 - runs[0], 0), self.shortest, 0.55 * max(self.free.shape)
        for before, run, after in zip(runs, map(abs, runs[1:]), runs[2:] + runs[:1], strict=False):
            if run > dull:
                cost += 2.2 * self.bends * (run / dull - 1)
            elif run < shortest:
                if not (self.jogs and run and before * after > 0 and min(abs(before), abs(after)) > 2):
                    return math.inf
                cost += 1.0
            elif run < shortest + 3:
                hairpin = before * after < 0 and min(abs(before), abs(after)) > shortest + 1
                cost += 0.8 * (run == shortest) - 1.2 * self.bends * hairpin
        return cost

    def _cost_of_meetings(self, boxes: list[Box]) -> float:
        count, crossings, cost = len(boxes), 0, 0.0
        first, last, y, _ = boxes[0]
        start = (first + last + 1 - self.main) // 2
        for x0, x1, y0, y1 in boxes[2:-1]:
            if x1 >= start and x0 < start + self.main and y1 >= y - 2 and y0 <= y + (_PIT_DEPTH if self.pits else 1):
                return math.inf
        for n, one in enumerate(boxes):
            x0, x1, y0, y1 = one[0] - 2, one[1] + 2, one[2] - 2, one[3] + 2
            for m in range(n + 3, min(count, count + n - 2)):
                other = boxes[m]
                if other[0] > x1 or other[1] < x0 or other[2] > y1 or other[3] < y0:
                    continue
                if other[0] == x1 or other[1] == x0 or other[2] == y1 or other[3] == y0:
                    cost += 0.15
                    continue
                flat, upright = (other, one) if n % 2 else (one, other)
                ends = min(upright[0] - flat[0], flat[1] - upright[0]), min(flat[2] - upright[2], upright[3] - flat[2])
                if (m - n) % 2 == 0 or not n or min(ends) < self.shortest or max(ends) < _RAMP_ROOM + self.shortest - 2:
                    return math.inf
                crossings, cost = crossings + 1, cost + (max(ends) == _RAMP_ROOM)
        return math.inf if crossings > self.bridges else cost + 9 * (self.bridges - crossings)

    def _cost_of_place(self, boxes: list[Box]) -> float:
        barred, met = (
            sum(sums[x1 + 1][y1 + 1] - sums[x0][y1 + 1] - sums[x1 + 1][y0] + sums[x0][y0] for x0, x1, y0, y1 in boxes)
            for sums in self._sums
        )
        return 12 * barred - (3 + 25 / max(self._sums[1][-1][-1], 1)) * met


def propose(brief: Brief, seed: int, attempt: int) -> list[Spot] | None:
    """The cells of a lap, from the corner before the main straight. None if there is no room for one."""
    left, right, near, far = brief.room
    starts = [[near, right, far, left]]
    if brief.bridges:  # a loop is hard to come by in small steps
        middle = min(near + _PIT_DEPTH + 1, far - 2 * _RAMP_ROOM)
        across, inner = (middle + far + 1) // 2, left + (right - left) // 3
        starts.append([near, right, across, inner, middle, (inner + right) // 2, far, left])
    best = outline = min(starts, key=brief.cost)
    least = cost = brief.cost(outline)
    steps, stride = _STEPS, max(4, max(brief.free.shape) // 4)
    draws = chance(seed, f"circuit {attempt}", np.moveaxis(np.indices((steps, 6)), 0, -1)).tolist()
    for step, (luck, *others) in enumerate(draws if cost < math.inf else ()):
        changed = _changed(outline, stride, *others)
        most = cost - _HOTTEST * (_COOLEST / _HOTTEST) ** (step / steps) * math.log(1 - luck)
        if (new := brief.cost(changed, most)) <= most:
            outline, cost = changed, new
            if cost < least:
                best, least = outline, cost
    return _cells(best) if least < math.inf else None


def _changed(outline: Outline, stride: int, kind: float, where: float, *sizes: float) -> Outline:
    """With one edge moved, or with a corner cut, an edge notched, or one of those undone."""
    count, changed = len(outline), list(outline)
    n, (first, second, third) = int(where * count), (round((2 * size - 1) * stride) for size in sizes)
    here, after = outline[n], outline[(n + 1) % count]
    if kind < 0.45:
        changed[n] += (first // 2 or 1) if kind < 0.35 else first
        changed[(n + 2) % count] += (first // 2 or 1) * (kind < 0.08)
    elif kind < 0.65:
        changed[n + 1 : n + 1] = [after + first, here + second]
    elif kind < 0.85:
        start = round(outline[n - 1] + sizes[0] * (after - outline[n - 1]))
        changed[n + 1 : n + 1] = [start, here + second, start + (abs(third) + 2) * (1 if after > start else -1), here]
    elif count > 4 and 0 < n < count - 1:
        del changed[n : n + (4 if kind > 0.95 and n + 4 <= count > 6 else 2)]
    return changed


def _boxes(outline: Outline) -> list[Box]:
    boxes = []
    for n, at in enumerate(outline):
        low, high = outline[n - 1], outline[(n + 1) % len(outline)]
        low, high = (low, high) if low < high else (high, low)
        boxes.append((at, at, low, high) if n % 2 else (low, high, at, at))
    return boxes


def _cells(outline: Outline) -> list[Spot]:
    cells = []
    for n, at in enumerate(outline):
        start, end = outline[n - 1], outline[(n + 1) % len(outline)]
        cells += [(at, along) if n % 2 else (along, at) for along in range(start, end, 1 if end > start else -1)]
    return cells
