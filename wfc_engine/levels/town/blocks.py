"""Proposes a town's shape: two main roads that cross, and streets that cut the quarters into blocks."""

from __future__ import annotations

from collections import deque
from typing import NamedTuple

import numpy as np

from ...base.arrays import Floats
from ...base.chance import chance, choose
from ..street_tiles import Spot
from .net import Net

_LEAST_PITCH = 3
"""From one street to the next, with two rows of buildings back to back between them."""
_BY_GAP = {0: 5.0, 1: 0.0, 2: 0.5}
"""How a new street likes to end that many cells from a junction. Junctions side by side would be a slab of tarmac."""


class Block(NamedTuple):
    """The cells of the streets round it."""

    low: Spot
    high: Spot

    @property
    def within(self) -> tuple[slice, slice]:
        return slice(max(self.low[0] + 1, 0), self.high[0]), slice(max(self.low[1] + 1, 0), self.high[1])

    @property
    def area(self) -> int:
        return (self.high[0] - self.low[0] - 1) * (self.high[1] - self.low[1] - 1)

    @property
    def key(self) -> tuple[int, ...]:
        return *self.low, *self.high

    def line(self, axis: int, at: int) -> list[Spot]:
        """The cells across it at that x or y."""
        along = range(self.low[1 - axis], self.high[1 - axis] + 1)
        return [(other, at) if axis else (at, other) for other in along]

    def halves(self, axis: int, at: int) -> tuple[Block, Block]:
        first, *_, last = self.line(axis, at)
        return Block(self.low, last), Block(first, self.high)


class Junctions(NamedTuple):
    """The kinds of road tile that a kit has."""

    bends: bool
    forks: bool
    crossroads: bool


def lay_streets(net: Net, seed: int, size: int, spread: float, central: Floats, has: Junctions) -> list[Block]:
    """Returns the blocks, which are those that are most `central[x, y]`, and cover `spread` of the room."""
    width, depth, _ = net.grid.shape
    # With no bend, the outermost streets are left off the grid.
    inset = 1 if has.bends and (has.forks or not has.crossroads) and min(width, depth) > 8 else -1
    whole, beyond = Block((inset, inset), (width - 1 - inset, depth - 1 - inset)), Block((-1, -1), (width, depth))
    blocks, junctions = [whole], set[Spot]()
    for axis in (0, 1) if has.crossroads else (0,) * (has.forks or inset < 0):
        length = net.grid.shape[axis]
        if axis == 0 or length >= 2 * _LEAST_PITCH:
            at = int((length - 1) / 2 + (chance(seed, "main road", [axis]) - 0.5) * max(length - 8, 0) / 3 + 0.5)
            net.lay((beyond if has.crossroads else whole).line(axis, at))
            junctions |= {block.line(axis, at)[end] for block in blocks for end in (0, -1)}
            blocks = [half for block in blocks for half in block.halves(axis, at)]
    blocks = [block for block in blocks if central[block.within].size]
    if has.forks:
        blocks = _cut_up(blocks, junctions, seed, size, central, has.crossroads)
    blocks.sort(key=lambda block: -central[block.within].mean())
    before = np.cumsum([0, *(central[block.within].size for block in blocks)])
    blocks = blocks[: max(1, int((before[:-1] < spread * before[-1]).sum())) if inset > 0 else None]
    for block in blocks:
        for axis in (0, 1):
            net.lay(block.line(axis, block.low[axis]))
            net.lay(block.line(axis, block.high[axis]))
    return blocks


def most_cells(size: int, draw: float, central: float) -> float:
    """In one block. They are smaller in the centre."""
    return size * size * (0.45 + 0.5 * draw) * (1.25 - 0.5 * central)


def _cut_up(
    blocks: list[Block], junctions: set[Spot], seed: int, size: int, central: Floats, crossroads: bool
) -> list[Block]:
    left, done = deque(blocks), []
    while left:
        block = left.popleft()
        room, where = chance(seed, "block", [(*block.key, draw) for draw in (0, 1)])
        lengths = [high - low - 1 for low, high in zip(block.low, block.high, strict=True)]
        most = most_cells(size, room, central[block.within].mean())
        cuts = [
            (axis, at)
            for axis in (0, 1)
            for at in range(block.low[axis] + _LEAST_PITCH, block.high[axis] - _LEAST_PITCH + 1)
            if block.area > most or lengths[axis] > 2 * size
        ]
        likes = [lengths[axis] ** 3 * _liking(block, axis, at, junctions, crossroads) for axis, at in cuts]
        if (cut := int(choose(where, [*likes, 0]))) < 0:
            done.append(block)
            continue
        line = block.line(*cuts[cut])
        junctions |= {line[0], line[-1]}
        left += block.halves(*cuts[cut])
    return done


def _liking(block: Block, axis: int, at: int, junctions: set[Spot], crossroads: bool) -> float:
    liking, line = 1.0, block.line(axis, at)
    for x, y in (line[0], line[-1]):
        for gap, factor in _BY_GAP.items():
            if not junctions.isdisjoint((x + step * (1 - axis), y + step * axis) for step in (-gap, gap)):
                liking *= factor * bool(gap or crossroads)
    return liking
