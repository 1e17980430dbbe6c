"""The grid as slabs, each of which is swept in a direction of its own."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ...base.work import CHUNK
from ..rng import Rng
from ..setup.layout import Layout
from .fixed import Schedule, Stage, joined

_LEAST_THICKNESS = 4
_WIDEST_GAP = 20
"""Where an axis wraps, a gap is left and then closed along its length, like a zip. Two fronts that meet head on
would have to agree everywhere at once."""


class Slab(NamedTuple):
    axis: int
    """The one along which it is swept: 0 or 1."""
    rows: range
    """Coordinates on that axis, in the order of the sweep."""
    span: range
    """And on the other, ascending."""
    first_rank: int

    def first(self, count: int) -> Slab:
        return self._replace(rows=self.rows[:count])

    def after(self, count: int) -> Slab:
        return self._replace(rows=self.rows[count:], first_rank=self.first_rank + count)


class Slabs(Schedule):
    def __init__(self, layout: Layout, rng: Rng | None = None, thick: bool = False) -> None:
        """With an `rng`, a rectangle grows from one spot, by each side in turn. Without, it is one sweep along y."""
        super().__init__(layout)
        self.all: list[Slab] = []
        self.grown = rng is not None
        x, y, _ = layout.grid.shape
        wraps = layout.grid.periodic
        width, depth = (n - wraps[axis] * min(n // 2, _WIDEST_GAP) for axis, n in enumerate((x, y)))
        if rng:
            self._grow([width, depth], rng, thick)
        else:
            self._add(1, range(depth), range(width))
        self._add(1, range(depth), range(width, x))
        self._add(0, range(x), range(depth, y))

    def rank(self, slot: int) -> float:
        cell = self.layout.cell(slot)
        for axis, rows, span, first_rank in self.all:
            if cell[axis] in rows and cell[1 - axis] in span:
                return first_rank + rows.index(cell[axis]) + cell[2] / self.layout.grid.shape[2]
        raise AssertionError

    def stages(self, slab: Slab) -> Iterator[Stage]:
        """One upright slice after another, each from its bottom row up. One too large to undo at once is cut up."""
        strides, height = self.layout.strides, self.layout.grid.shape[2]
        line = np.arange(slab.span.start, slab.span.stop) * strides[1 - slab.axis]
        plane = (np.arange(height)[:, None] * strides[2] + line).ravel()
        for rank, row in enumerate(slab.rows, slab.first_rank):
            for start in range(0, len(plane), CHUNK):
                slots = plane[start : start + CHUNK] + row * strides[slab.axis]
                yield Stage(slots, rank + (start + len(slots) - 1) // len(line) / height)

    def all_stages(self) -> Iterator[Stage]:
        """Slabs of one row make one stage for each time round, so that the next stage lies just ahead everywhere."""
        ring: dict[tuple[int, int], Slab] = {}
        for slab in self.all:
            side = slab.axis, slab.rows.step
            if ring and (side in ring or len(slab.rows) > 1):
                yield from self._joined(ring.values())
                ring = {}
            if len(slab.rows) > 1:
                yield from self.stages(slab)
            else:
                ring[side] = slab
        yield from self._joined(ring.values())

    def _joined(self, slabs: Iterable[Slab]) -> Iterator[Stage]:
        stages = [stage for slab in slabs for stage in self.stages(slab)]
        yield from joined(iter(stages), 4) if len(stages) <= 4 else stages

    def _grow(self, lengths: list[int], rng: Rng, thick: bool) -> None:
        low = [int(length * (0.25 + rng.random() / 2)) for length in lengths]
        high, side = low.copy(), int(4 * rng.random())
        across, half = 1 - side % 2, _LEAST_THICKNESS // 2 if thick else 1
        low[across], high[across] = max(low[across] - half, 0), min(high[across] + half, lengths[across])
        turn = 1 if rng.random() < 0.5 else 3
        while any(low) or high != lengths:
            axis, span = side % 2, range(low[1 - side % 2], high[1 - side % 2])
            open_across = len(span) < lengths[1 - axis]
            thickness = lengths[axis] if not open_across else max(_LEAST_THICKNESS, len(span) // 2) if thick else 1
            if side < 2:
                rows = range(high[axis], min(high[axis] + thickness, lengths[axis]))
                high[axis] = rows.stop
            else:
                rows = range(low[axis] - 1, max(low[axis] - thickness, 0) - 1, -1)
                low[axis] = rows.stop + 1
            self._add(axis, rows, span)
            side = (side + turn) % 4

    def _add(self, axis: int, rows: range, span: range) -> None:
        if rows and span:
            self.all.append(Slab(axis, rows, span, self.all[-1].first_rank + len(self.all[-1].rows) if self.all else 0))
