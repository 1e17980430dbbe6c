"""Modifying in blocks, without end.

A world starts as a background that repeats. Each pass then solves it again in blocks, with a held gap between them, so
a block depends only on four of the pass before. The passes are shifted, and each solves the gaps of the last.
"""

from __future__ import annotations

import hashlib
import math
import operator
import threading
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import product
from typing import Any

import numpy as np

from ..base.arrays import Bools, Ints, frozen
from ..base.errors import InputError
from ..base.limits import MAX_CELLS, require_at_most
from ..constraints.constraint import Constraint, read_constraints
from ..grid.grid import Grid
from ..problem.rules import Rules
from ..search.rng import Rng
from ..search.setup.prepare import require_solvable_size
from .asks import Asks
from .background import find_background, tiled
from .blocks import Blocks
from .pitch import blocks_for, choose_pitch

Pair = tuple[int, int]

NEEDS_DASK = "That needs Dask. Install it with: pip install 'wfc-engine[dask]'"
FURTHEST = 2**40
_MOST_LAYERS = 256
_SHIFTS = ((0, 0), (1, 1), (1, 0), (0, 1))
"""Of each pass, the last first, in half blocks."""
_REMEMBERED_CELLS = 2**23
_SPLITS = 2
_BLOCKS_IN_A_CHUNK = 12


class World:
    """An endless plane, `height` layers high. Its cells depend on the arguments and the place, and on nothing else.

    `candidates` are flags `[z, variant]`, or a list of top and bottom borders, anchors and `Noise` guides.
    """

    def __init__(
        self,
        rules: Rules,
        height: int = 1,
        seed: int = 0,
        candidates: Any = None,
        constraints: Sequence[Constraint] = (),
        *,
        cell: str | None = None,
    ) -> None:
        if not isinstance(rules, Rules):
            raise InputError("A world takes Rules: for a tile set, its .rules.")
        Rng(seed)
        column = Grid((2, 2, height), cell=cell or (rules.cell_shape.name if rules.cell_shape else "square"))
        require_at_most(height, _MOST_LAYERS, "layers of a world", "Make it lower.")
        require_solvable_size(rules, column)
        self.rules, self.height, self.seed, self.cell = rules, column.shape[2], int(seed), column.cell
        self._asks = asks = Asks(rules, self.height, candidates, read_constraints(constraints))
        self._background = find_background(rules, self.cell, asks, self.seed)
        self._pitch, self._order = choose_pitch(rules, self.cell, asks, self._background)
        # Two passes leave the background where their gaps cross. Unless that is one cell of any tile, it would show.
        self._passes = 4 if asks.anchors or asks.noises or asks.reach > 1 else 2
        self._start_remembering()

    def region(self, corner: Sequence[int], size: Sequence[int]) -> Ints:
        """`[x, y, z]`: the variants of `size` columns from `corner` on."""
        start, lengths = read_region(corner, size)
        require_at_most(math.prod(lengths) * self.height, MAX_CELLS, "cells", "Ask for the region in parts.")
        with self._lock:
            cells = self._after(0, start, lengths)
        self._asks.require_anchors(start, cells)
        return cells

    def to_dask(self, corner: Sequence[int], size: Sequence[int]) -> Any:
        """The same as `region`, as a lazy Dask array of any size."""
        start, lengths = read_region(corner, size)
        try:
            import dask.array
        except ImportError:
            raise InputError(NEEDS_DASK) from None
        side, name = chunk_side(self), f"{fingerprint(self)}-{start}-{lengths}"
        chunks = dask.array.core.normalize_chunks((side, side, self.height), (*lengths, self.height))
        # As a node of the graph, the world is sent to each worker once.
        shared = dask.delayed(self, name=f"world-{fingerprint(self)}", traverse=False)
        empty = np.empty((0, 0, 0), dtype=np.int32)
        return dask.array.map_blocks(_chunk, shared, start, chunks=chunks, meta=empty, name=f"region-{name}")

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("_lock", "_block", "_blocks")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._start_remembering()

    def _start_remembering(self) -> None:
        self._lock = threading.Lock()
        self._block = lru_cache(max(64, _REMEMBERED_CELLS // (self._pitch**2 * self.height)))(self._solve_block)

    @cached_property
    def _blocks(self) -> Blocks:
        return blocks_for(self.rules, self.cell, self._asks, self._pitch, self._order)

    def _after(self, number: int, corner: Pair, size: Pair) -> Ints:
        """A region as that pass leaves it. The last pass is 0."""
        if number == self._passes:
            return tiled(self._background, corner, size)
        cells = np.empty((*size, self.height), dtype=np.int32)
        spans = (self._spans(*axis) for axis in zip(corner, size, _SHIFTS[number], strict=True))
        for (x, into_x, from_x), (y, into_y, from_y) in product(*spans):
            cells[into_x, into_y] = self._block(number, x, y)[from_x, from_y]
        return cells

    def _spans(self, start: int, length: int, shift: int) -> Iterator[tuple[int, slice, slice]]:
        """For each block along one axis: where it begins, and its share of the region, there and in itself."""
        pitch, end = self._pitch, start + length
        for at in range(start - (start - shift * pitch // 2) % pitch, end, pitch):
            low, high = max(at, start), min(at + pitch, end)
            yield at, slice(low - start, high - start), slice(low - at, high - at)

    def _solve_block(self, number: int, x: int, y: int) -> Ints:
        """It begins with a gap, and is solved between that and the next block's."""
        grid, key = self._blocks.grid, f"{self.seed} {number} {x} {y}"
        cells, guides = self._after(number + 1, (x, y), grid.shape[:2]), self._asks.guides(grid, (x, y), self.seed)
        waiting = [(gap := self._asks.reach, gap, self._pitch - gap, 0)]
        while waiting:
            part = left, front, side, splits = waiting.pop()
            free: Bools = np.zeros(grid.shape, dtype=np.bool_)
            free[left : left + side, front : front + side] = True
            seed = int.from_bytes(hashlib.sha256(f"{key} {part}".encode()).digest()[:8], "little")
            solved = self._blocks.solve(seed, cells, free, guides)
            if solved is not None and self._asks.broken((x, y), solved) <= self._asks.broken((x, y), cells):
                cells = solved
            elif splits < _SPLITS:  # smaller parts are easier, and they overlap
                steps = product((0, side - side * 5 // 8), repeat=2)
                waiting += [(left + dx, front + dy, side * 5 // 8, splits + 1) for dx, dy in steps]
        return frozen(cells[: self._pitch, : self._pitch].astype(np.int32))


def chunk_side(world: World) -> int:
    """Of a part to share out: so large that the blocks which two parts both need are few."""
    fitting = int(math.sqrt(MAX_CELLS / 4 / world.height)) // world._pitch
    return world._pitch * max(1, min(_BLOCKS_IN_A_CHUNK, fitting))


def fingerprint(world: World) -> str:
    """Equal for two worlds that were asked for in the same terms."""
    asks, rules, digest = world._asks, world.rules, hashlib.sha256()
    words = (world.height, world.seed, world.cell, asks.constraints, [each.where for each in asks.anchors])
    noises = [(float(each.size), float(each.share), int(each.layer)) for each in asks.noises]
    digest.update(repr((words, noises, rules.labels and list(rules.labels.names))).encode())
    digest.update(np.packbits(rules.table).tobytes())
    layers = (part for each in asks.by_layer for part in (each.where, each.allowed, each.asks))
    for array in (rules.kind_of, rules.weights, *layers, *(guide.likes for guide in asks.wishes())):
        digest.update(np.asarray(array, dtype="<f8").tobytes())
    return digest.hexdigest()[:32]


def read_region(corner: Sequence[int], size: Sequence[int]) -> tuple[Pair, Pair]:
    try:
        x, y = map(operator.index, corner)
        width, depth = map(operator.index, size)
    except (TypeError, ValueError):
        raise InputError(f"A region is a corner (x, y) and a size (width, depth), not {corner!r}, {size!r}.") from None
    if min(width, depth) < 1:
        raise InputError(f"A region's width and depth are 1 or more, not {width} and {depth}.")
    require_at_most(max(abs(x), abs(y), x + width, y + depth), FURTHEST, "cells from the origin", "Move it nearer.")
    return (x, y), (width, depth)


def _chunk(world: World, corner: Pair, block_info: Any = None) -> Ints:
    (left, right), (front, back), _ = block_info[None]["array-location"]
    return world.region((corner[0] + left, corner[1] + front), (right - left, back - front))
