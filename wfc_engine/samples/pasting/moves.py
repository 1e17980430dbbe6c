"""Proposes what to paste where. Many alignments are tried on a few cells, and the best one is pasted."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...base.arrays import Ints
from ...search.rng import Rng
from .canvas import Canvas, Source
from .energy import ORIGINS, Energy
from .sources import ITSELF, Alignments, Sources

ERASED = 0
_PROBES, _LOOKS, _FAR, _WIDEST_CROP = 96, 192, 32, 64
_AT_A_FAULT, _ANYWHERE, _ERASING, _BEYOND_A_PLANE, _SLID, _FROM_ITSELF, _ON_OUR_GROUND = (
    0.5,
    0.2,
    0.2,
    0.25,
    0.15,
    0.35,
    0.7,
)
"""How often a move is of each sort."""
_COST_OF_A_SEAM, _COST_OF_AN_EDGE = 3, 18


class Move(NamedTuple):
    cells: Ints
    rim: Ints
    """Those at which there can be a seam."""
    source: Source
    origin: int
    """Equal for the moves that paste the same copy of a sample."""


class Moves:
    def __init__(self, canvas: Canvas, energy: Energy, rng: Rng) -> None:
        self._canvas, self._energy, self._sources = canvas, energy, Sources(canvas, rng)
        self._random, self._below = rng.random, rng.below
        self._free, self._floor = np.flatnonzero(canvas.free), canvas.cells[: canvas.shape[2]].copy()
        self._shape, self._wraps = np.array(canvas.grid.shape), np.array(canvas.grid.periodic)
        self._size, self._copies = np.array(canvas.library.size), dict[int, tuple[int, ...]]()
        self._window = np.indices(canvas.library.size).reshape(3, -1).T
        self._solid = np.arange(canvas.library.hole + 1) != canvas.air

    def draw(self, faults: Ints, largest: float) -> Move | None:
        canvas, random, at, liked = self._canvas, self._random, None, None
        if len(faults) and random() < _AT_A_FAULT:
            fault = int(faults[int(random() * len(faults))])
            at, liked = canvas.at[:, fault].astype(np.intp), self._energy.liked_at(fault)
        elif random() < _ANYWHERE:
            at, liked = canvas.at[:, self._free[int(random() * len(self._free))]].astype(np.intp), self._solid
        if at is not None and liked is None and random() < _ERASING:
            return self._erasure(at, largest)
        if at is not None and liked is not None and random() < 0.6:
            found = self._sources.with_tile(liked, at, self._energy.lift if random() < 0.6 else None)
            return found and self._best(found, at, *self._box(at, largest))
        return self._lined_up_near(at, largest)

    def crop(self) -> Move | None:
        """Some part of a sample as it stands."""
        centre = np.where(self._shape > _WIDEST_CROP, self._below(self._shape, 3), self._shape // 2)
        reach = np.array([_WIDEST_CROP // 2, _WIDEST_CROP // 2, self._shape[2]])
        box = self._within(centre - reach, centre + reach + 1)
        return self._best(self._sources.standing(centre, self._energy.lift), centre, *box, seam=0)

    def centring(self) -> Move | None:
        """The whole result, shifted so that what is built stands in the middle."""
        built = self._canvas.view(self._canvas.cells)[:, :, self._energy.ground + 2 :] != self._canvas.air
        if not built.any():
            return None
        spans = [np.flatnonzero(built.any(axis=(1 - axis, 2))) for axis in range(2)]
        shift = [(span[0] + span[-1] + 1 - length) // 2 for span, length in zip(spans, self._shape, strict=False)]
        shifted = self._sources.itself(np.zeros(1, dtype=np.intp), np.array([[*shift, 0]]))
        move = self._best(shifted, self._shape // 2, 0 * self._shape, self._shape)
        return move and move._replace(origin=1 + int(self._energy.totals.origins[1:].argmax()))

    def _lined_up_near(self, fault: Ints | None, largest: float) -> Move | None:
        """What mends a fault differs there, so it is lined up on a window some way off."""
        canvas, random = self._canvas, self._random
        corner = self._rare_window(fault, int(3 + random() * largest))
        (low, high), axis, chance = self._box(corner + self._size // 2, largest), int(random() * 3), random()
        if fault is not None or random() < _BEYOND_A_PLANE:
            upwards, middle = axis == 2 or random() < 0.5, corner if fault is None else fault
            if fault is not None:
                to_edge = np.minimum(fault, self._shape - 1 - fault) + np.array([0, 0, fault[2] == 0])
                axis = int(to_edge.argmin() if to_edge.min() == 0 else abs(fault - corner).argmax())
                upwards = fault[axis] > corner[axis]
            reach = 2 + int(random() * largest * 2)
            low, high = np.minimum(low, middle - reach), np.maximum(high, middle + reach + 1)
            low[axis], high[axis] = (
                (corner[axis] + 1, high[axis] + _FAR) if upwards else (low[axis] - _FAR, corner[axis] + 2)
            )
            low, high = self._within(low, high)
        if chance < _SLID and (copy := self._copies.get(self._energy.origin_of(canvas.numbers(corner + self._window)))):
            return self._best(self._sources.slid(copy, corner, axis), corner, low, high)
        if chance > 1 - _FROM_ITSELF or (pattern := int(canvas.patterns[canvas.numbers(corner)])) < 0:
            return self._best(self._sources.stretched_or_folded(low, high, axis), corner, low, high)
        return self._best(self._sources.with_pattern(pattern, corner), corner, low, high)

    def _erasure(self, at: Ints, largest: float) -> Move:
        """Healing then wears a building down to where the sample has such a face."""
        reach = np.full(3, 1 + int(self._random() * largest))
        reach[np.minimum(at, self._shape - 1 - at).argmin()] = int(3 * self._random())
        cells, heights = self._cells_in(*self._within(at - reach, at + reach + 1)), self._canvas.places[2]
        spared = self._floor != self._canvas.air if self._random() < 0.7 else np.zeros(len(self._floor), dtype=np.bool_)

        def bare(cells: Ints) -> Ints:
            layers = heights.take(cells)
            return np.where(spared.take(layers), self._canvas.old_cells.take(cells), self._floor.take(layers))

        return Move(cells, cells, bare, ERASED)

    def _best(
        self, found: Alignments, centre: Ints, low: Ints, high: Ints, seam: float = _COST_OF_A_SEAM
    ) -> Move | None:
        """The one that agrees best with what lies round the box, and does most good inside it."""
        if (high <= low).any():
            return None
        canvas, inner, outer = self._canvas, slice(_PROBES), slice(_PROBES, None)
        probes, axes = low + self._below(high - low, 3 * _PROBES, 3), self._below(3, 3 * _PROBES)
        on_a_side = np.r_[1 : _PROBES // 3, _PROBES : 3 * _PROBES]
        axes, outside = axes[on_a_side], on_a_side >= _PROBES
        probes[on_a_side, axes] = np.where(self._below(2, len(axes)), low[axes] - outside, high[axes] - 1 + outside)
        probes[0] = centre
        cells, tiles = canvas.numbers(probes), found.read(probes.T, canvas.library.turns)
        differs = tiles != canvas.cells[cells]
        if not (useful := differs.any(axis=1)).any():
            return None
        seams = (differs[:, outer] & canvas.exists[cells[outer]]).mean(axis=1)
        seams += 4 * (differs[:, inner] & ~canvas.free[cells[inner]]).mean(axis=1)
        gains = self._energy.gains(cells[inner], tiles[:, inner], _COST_OF_AN_EDGE if seam else 2)
        if not seam:  # a crop replaces all, and is to be about as full as it should
            gains = -abs(self._energy.excess(cells[inner], tiles[:, inner]))[:, None] * 8 + gains.clip(None, 0)
        scores = gains.mean(axis=1) + 0.1 * gains[:, 0] - seam * seams + self._below(1000, len(tiles)) * 1e-4
        return self._move(found.only(int(np.where(useful, scores.round(9), -np.inf).argmax())), centre, low, high)

    def _move(self, chosen: Alignments, centre: Ints, low: Ints, high: Ints) -> Move:
        canvas, floor = self._canvas, self._floor if self._random() < _ON_OUR_GROUND else None
        x, y, z = (chosen.offsets(self._unwrapped(axis, centre), axis)[0] for axis in range(3))
        x, turned = x + chosen.starts[0], canvas.library.turns[chosen.turns[0]]

        def source(cells: Ints) -> Ints:
            i, j, k = (each.take(cells) for each in canvas.places)
            tiles: Ints = turned.take(chosen.cells.take(x.take(i) + y.take(j) + z.take(k)))
            return tiles if floor is None else np.where(tiles == canvas.air, floor.take(k), tiles)

        copy = (int(chosen.poses[0]), *chosen.shifts[0].tolist())
        key = int(self._random() * 2**30) if copy[0] == ITSELF else sum(part * 1009**n for n, part in enumerate(copy))
        origin = 2 + key % (ORIGINS - 2)
        if copy[0] != ITSELF:
            self._copies[origin] = copy
        return Move(self._cells_in(low, high), self._rim(low, high), source, origin)

    def _rare_window(self, near: Ints | None, reach: int) -> Ints:
        if near is None:
            at = self._canvas.at[:, self._free[self._below(len(self._free), _LOOKS)]].T.astype(np.intp)
        else:
            at = near - self._size // 2 + self._below(2 * reach + 1, _LOOKS, 3) - reach
        at = np.where(self._wraps, at, np.minimum(np.maximum(at, 0), np.maximum(self._shape - self._size, 0)))
        ends = self._energy.rarity(self._canvas.numbers(at)).cumsum()
        corner: Ints = at[min(int(ends.searchsorted(self._random() * ends[-1])), _LOOKS - 1)]
        return corner

    def _box(self, centre: Ints, largest: float) -> tuple[Ints, Ints]:
        random = self._random
        scale = 2 + (largest - 2) * random() ** 2
        reach = np.array([int(scale * (0.3 + random()) * (4 if random() < 0.15 else 1)) for _ in range(6)])
        return self._within(centre - reach[:3], centre + reach[3:] + 1)

    def _within(self, low: Ints, high: Ints) -> tuple[Ints, Ints]:
        excess = np.maximum(high - low - self._shape, 0)
        return (
            np.where(self._wraps, low + excess // 2, np.maximum(low, 0)),
            np.where(self._wraps, high - (excess + 1) // 2, np.minimum(high, self._shape)),
        )

    def _cells_in(self, low: Ints, high: Ints) -> Ints:
        axes = zip(low, high, self._shape, self._canvas.margin, self._canvas.strides, strict=True)
        x, y, z = ((np.arange(start, stop) % length + margin) * stride for start, stop, length, margin, stride in axes)
        cells: Ints = (x[:, None, None] + y[:, None] + z).ravel()
        return cells

    def _rim(self, low: Ints, high: Ints) -> Ints:
        """The box's outermost cells, but for those at the grid's border."""
        sides = [np.empty(0, dtype=np.intp)]
        for axis, along in enumerate(np.eye(3, dtype=np.bool_)):
            if low[axis] > 0 or self._wraps[axis]:
                sides.append(self._cells_in(low, np.where(along, low + 1, high)))
            if high[axis] < self._shape[axis] or self._wraps[axis]:
                sides.append(self._cells_in(np.where(along, high - 1, low), high))
        return np.concatenate(sides)

    def _unwrapped(self, axis: int, centre: Ints) -> Ints:
        """The canvas's coordinates along an axis. Where it wraps, each is the one nearest the centre."""
        along, length = np.arange(self._canvas.shape[axis]) - self._canvas.margin[axis], self._shape[axis]
        first = centre[axis] - length // 2
        unwrapped: Ints = (along - first) % length + first if self._wraps[axis] else along
        return unwrapped
