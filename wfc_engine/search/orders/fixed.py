"""Orders that are fixed before the first choice."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import islice, pairwise, product
from typing import NamedTuple

import numpy as np

from ...base.arrays import Ints
from ...base.work import CHUNK
from ..rng import Rng
from ..setup.layout import Layout


class Stage(NamedTuple):
    slots: Ints
    rank: float
    """Once it is done, no cell of a higher rank has had its turn."""


class Schedule:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.reached = 0.0
        """The rank of the stage being decided."""

    def rank(self, slot: int) -> float:
        """Cells that are opened again are decided in this order."""
        raise NotImplementedError

    def fronts(self) -> Iterator[Stage]:
        """Stages in which no two cells touch."""
        raise NotImplementedError

    def _lines(self) -> tuple[int, list[Ints], Ints]:
        """The grid as lines along its longest axis: that axis, and the coordinates and slot where each line starts."""
        shape = list(self.layout.grid.shape)
        axis = shape.index(max(shape))
        shape[axis] = 1
        coordinates = list(np.indices(shape).reshape(3, -1))
        return axis, coordinates, np.dot(self.layout.strides, coordinates)


class Diagonals(Schedule):
    """The sweep, by fronts."""

    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        # On hexagons the cells of a plain diagonal touch, so the fronts lie flatter.
        stagger = layout.grid.cell_shape.staggered_axis
        self._pitch = (1, 1, 1) if stagger is None else ((1, 2, 1), (2, 1, 1))[stagger]

    def rank(self, slot: int) -> float:
        return sum(at * pitch for at, pitch in zip(self.layout.cell(slot), self._pitch, strict=True))

    def fronts(self) -> Iterator[Stage]:
        axis, coordinates, starts = self._lines()
        heights = np.dot(self._pitch, coordinates)
        order = heights.argsort(kind="stable")
        heights, starts = heights[order], starts[order]
        pitch, stride = self._pitch[axis], self.layout.strides[axis]
        span = (self.layout.grid.shape[axis] - 1) * pitch
        levels = np.arange(span + heights[-1] + 1)
        for level, low, high in zip(
            levels.tolist(), heights.searchsorted(levels - span), heights.searchsorted(levels, "right"), strict=True
        ):
            along = level - heights[low:high]
            if pitch == 1:
                yield Stage(starts[low:high] + along * stride, level)
            else:
                yield Stage((starts[low:high] + along // pitch * stride)[along % pitch == 0], level)


class Rings(Schedule):
    """Growth from the middle outwards. No direction is favoured, and no hole is ever closed in."""

    # Thinner than the least step outwards, so that every cell has a neighbour in a later ring.
    _THICKNESS = 0.7

    def __init__(self, layout: Layout, rng: Rng) -> None:
        super().__init__(layout)
        self._rng = rng
        x, y, _ = layout.grid.shape
        self._centre = (x * (0.25 + rng.random() / 2), y * (0.25 + rng.random() / 2), 0.0)

    def rank(self, slot: int) -> float:
        x, y, z = (at - middle for at, middle in zip(self.layout.cell(slot), self._centre, strict=True))
        return math.sqrt(x * x + y * y + z * z) / self._THICKNESS

    def fronts(self) -> Iterator[Stage]:
        axis, coordinates, starts = self._lines()
        length, middle = self.layout.grid.shape[axis], self._centre[axis]
        aside = sum((coordinates[other] - self._centre[other]) ** 2 for other in range(3) if other != axis)
        parity = np.sum(coordinates, axis=0)
        low = high = np.full(len(starts), math.ceil(middle))
        ring, rings = 0, max(1, min(CHUNK // (2 * len(starts)), 8192))
        while (low > 0).any() or (high < length).any():
            # The rings come a band at a time: on each line, what lies between the last band's ends and this one's.
            reach = np.sqrt(np.maximum(((ring + rings) * self._THICKNESS) ** 2 - aside, 0))
            ends = [np.clip(np.ceil(middle + side * reach), 0, length).astype(np.intp) for side in (-1, 1)]
            lines, along = _spans(np.r_[ends[0], high], np.r_[low, ends[1]])
            lines %= len(starts)
            radii = np.sqrt((along - middle) ** 2 + np.take(aside, lines)) / self._THICKNESS
            inner = np.clip(radii.astype(np.intp) - ring, 0, rings - 1)
            first = self._rng.draws(rings) & 1
            keys = (2 * inner + ((along + parity[lines] + first[inner]) & 1)).astype(np.uint16)
            order = keys.argsort(kind="stable")
            slots, keys = (starts[lines] + along * self.layout.strides[axis])[order], keys[order]
            cuts = np.flatnonzero(np.diff(keys.astype(np.int32), prepend=-1, append=-1)).tolist()
            for start, stop in pairwise(cuts):
                yield Stage(slots[start:stop], ring + int(keys[start]) // 2 + 1.001)
            (low, high), ring = ends, ring + rings


class Scatter(Schedule):
    """A random order, for rules so loose that a hole can always be filled.

    The grid is cut into blocks, coloured like a chequerboard on each axis. A front takes one random cell from every
    block of one colour, so its cells lie more than a block apart, out of each other's reach.
    """

    _SHUFFLES = 128
    _FIRST_PASSES = 4

    def __init__(self, layout: Layout, rng: Rng, reach: int) -> None:
        super().__init__(layout)
        self._rng = rng
        self._block = [min(max(reach, 3), length) for length in layout.grid.shape]
        self.front_count = math.prod(min(2 * max(reach, 3), length) for length in layout.grid.shape)

    def rank(self, slot: int) -> float:
        return -self._rng.random()

    def fronts(self) -> Iterator[Stage]:
        shape, block, rng = self.layout.grid.shape, self._block, self._rng
        within = np.indices(block).reshape(3, -1)
        volume = within.shape[1]
        shuffles = rng.shuffled(volume, self._SHUFFLES).T.copy()
        colours = []
        for origins in self._blocks_by_colour():
            room = [(axis, shape[axis] - at) for axis, at in enumerate(origins) if shape[axis] % block[axis]]
            # Each block has a shuffle, and shifts it, so that every place in a block is as likely to come first.
            draws = [rng.draws(len(origins[0])) % n for n in (self._SHUFFLES, volume, self._FIRST_PASSES)]
            shuffle, shift, lots = (draw.astype(np.int16) for draw in draws)
            colours.append((np.dot(self.layout.strides, origins), room, shuffle, shift, lots))
            yield Stage(np.empty(0, dtype=np.intp), 0)
        offsets = np.dot(self.layout.strides, within)
        for turn, places in enumerate(shuffles):
            # The first choices are the freest. If one colour had them all, its blocks would show as a lattice.
            passes = max(self._FIRST_PASSES >> turn, 1)
            for lot, order in enumerate(rng.shuffled(len(colours), passes).tolist()):
                for corners, room, shuffle, shift, lots in map(colours.__getitem__, order):
                    place = (places.take(shuffle) + shift) % volume
                    front = corners + offsets.take(place)
                    tests = [within[axis].take(place) < left for axis, left in room]
                    tests += [lots % passes == lot] if passes > 1 else []
                    yield Stage(front[np.logical_and.reduce(tests)] if tests else front, 0)

    def _blocks_by_colour(self) -> Iterator[list[Ints]]:
        """The least x, y and z of the blocks of one colour after another. Very many come in several parts."""
        for colour in product((0, 1), repeat=3):
            axes = zip(colour, self._block, self.layout.grid.shape, strict=True)
            spans = [range(odd * side, length, 2 * side) for odd, side, length in axes]
            count = math.prod(map(len, spans))
            for start in range(0, count, CHUNK):
                rows, x = np.divmod(np.arange(start, min(start + CHUNK, count)), len(spans[0]))
                y, z = np.divmod(rows, len(spans[2]))
                yield [span.start + span.step * at for span, at in zip(spans, (x, y, z), strict=True)]


def joined(fronts: Iterator[Stage], count: int) -> Iterator[Stage]:
    while group := list(islice(fronts, count)):
        yield Stage(np.concatenate([front.slots for front in group]), group[-1].rank)


def _spans(starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
    """Every number in each range, and which range it is from."""
    lengths = stops - starts
    owners = np.repeat(np.arange(len(starts)), lengths)
    return owners, np.arange(len(owners)) + (stops - lengths.cumsum())[owners]
