"""What can be pasted: a sample in some turn, or the result itself, lined up with the canvas in some way."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...base.arrays import Bools, Ints
from ...search.rng import Rng
from .canvas import Canvas

ALIGNMENTS = 32
ITSELF = -1
_LONGEST_STRETCH = 12


class Alignments(NamedTuple):
    """The tile for the cell at `at` is read at `at + shifts` of a view of `cells`. Past its end, the last is read."""

    cells: Ints
    starts: Ints
    strides: Ints
    shapes: Ints
    wraps: Ints
    turns: Ints
    shifts: Ints
    poses: Ints

    def only(self, number: int) -> Alignments:
        return Alignments(self.cells, *(column[number : number + 1] for column in self[1:]))

    def offsets(self, at: Ints, axis: int) -> Ints:
        """`[alignment, n]`: what the coordinates `at` along one axis add to a place in `cells`."""
        along, length, wraps = at + self.shifts[:, axis, None], self.shapes[:, axis, None], self.wraps[:, axis, None]
        inside = np.minimum(np.maximum(along, 0), length - 1)
        offsets: Ints = (np.where(wraps, along % length, inside) if wraps.any() else inside) * self.strides[
            :, axis, None
        ]
        return offsets

    def read(self, at: Ints, turned: Ints) -> Ints:
        """`[alignment, n]`, for `at[3, n]`."""
        places = sum((self.offsets(at[axis], axis) for axis in range(3)), self.starts[:, None])
        tiles: Ints = turned.take(self.cells.take(places) + self.turns[:, None] * turned.shape[1])
        return tiles


class Sources:
    def __init__(self, canvas: Canvas, rng: Rng) -> None:
        self._canvas, self._library, self._rng = canvas, canvas.library, rng
        library = canvas.library
        self._poses = [np.array(column) for column in zip(*library.poses, strict=True)]
        self._corner_tiles = np.repeat(library.patterns[:, 0], np.diff(library.first_place))
        self._flips = np.array([n for n, turn in enumerate(library.rotations) if turn.degrees % 180 == 0])
        self._signs = np.array([(*np.rint(np.diag(turn.matrix())), 1) for turn in library.rotations], dtype=np.intp)

    def with_pattern(self, pattern: int, corner: Ints) -> Alignments:
        first, end = self._library.first_place[pattern : pattern + 2]
        return self._of_places(self._library.places[first + self._rng.below(end - first, ALIGNMENTS)], corner)

    def with_tile(self, liked: Bools, cell: Ints, lift: int | None) -> Alignments | None:
        """Those that put a liked tile there; with `lift`, from about the height at which their ground is ours."""
        numbers = self._rng.below(len(self._corner_tiles), 4096)
        if not len(numbers := numbers[liked[self._corner_tiles[numbers]]]):
            numbers = np.flatnonzero(liked[self._corner_tiles])
        places = self._library.places[numbers]
        misfit = self._rng.below(2, len(places)) + (0 if lift is None else 2 * abs(places[:, 3] - cell[2] - lift))
        return self._of_places(places[np.argsort(misfit, kind="stable")[:ALIGNMENTS]], cell) if len(places) else None

    def standing(self, centre: Ints, lift: int) -> Alignments:
        """Any parts of the samples, with their ground on ours."""
        found = self._of_places(
            self._library.places[self._rng.below(len(self._library.places), 4 * ALIGNMENTS)], centre
        )
        found.shifts[:, 2] = lift
        return found

    def slid(self, copy: tuple[int, ...], corner: Ints, axis: int) -> Alignments:
        """A copy of a sample, which is its pose and its shifts, moved along one axis."""
        places = np.tile(copy, (ALIGNMENTS, 1))
        places[:, 1 + axis] = self._rng.below(self._library.poses[copy[0]].shape[axis], ALIGNMENTS) - corner[axis]
        return self._of_places(places, np.zeros(3, dtype=np.intp))

    def stretched_or_folded(self, low: Ints, high: Ints, axis: int) -> Alignments:
        """The result, shifted along an axis; or flipped about a plane near one of the box's sides."""
        below, count = self._rng.below, ALIGNMENTS
        turns = self._flips[below(len(self._flips), count) * below(2, count)]
        shifts = np.eye(3, dtype=np.intp)[axis] * (below(_LONGEST_STRETCH, count, 1) + 1) * (2 * below(2, count, 1) - 1)
        mirrors = np.where(below(2, count, 3), low, high) * 2 + below(5, count, 3) - 3
        return self.itself(turns, np.where(self._signs[turns] < 0, -mirrors, shifts * (turns == 0)[:, None]))

    def itself(self, turns: Ints, shifts: Ints) -> Alignments:
        """The cell at `at` is read at `at + shifts`, negated on the axes that the turn flips."""
        canvas, signs, count = self._canvas, self._signs[turns], len(turns)
        wraps = np.array(canvas.grid.periodic)
        shape, first = np.where(wraps, canvas.grid.shape, np.add(canvas.grid.shape, 2)), np.where(wraps, 0, -1)
        starts = (canvas.margin + first + (signs < 0) * (shape - 1)) @ canvas.strides
        shifts = shifts + np.where(signs < 0, shape - 1 + first, -first)
        views = signs * canvas.strides, np.tile(shape, (count, 1)), np.tile(wraps, (count, 1))
        return Alignments(canvas.old_cells, starts, *views, turns, shifts, np.full(count, ITSELF))

    def _of_places(self, places: Ints, corner: Ints) -> Alignments:
        starts, strides, shapes, wraps, turns = (column[places[:, 0]] for column in self._poses)
        return Alignments(
            self._library.cells, starts, strides, shapes, wraps, turns, places[:, 1:] - corner, places[:, 0]
        )
