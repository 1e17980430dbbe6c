"""Cuts one storey into rooms and corridors, by binary space partitioning."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

import numpy as np

from ...base.arrays import Bools, Ints
from .masks import patches, wide

HALLWAY = 1
"""The label of every corridor. Rooms count on from it, and 0 is nothing."""
_HALLS, _HALL = 0.22, 1.8
"""How often a part is left whole as a hall, and how many times the usual length that may be."""
Box = tuple[tuple[int, int], tuple[int, int]]
"""Along x and y: the first cell, and the one after the last."""


class Cut(NamedTuple):
    """A wall that must be there, since a door is pinned in it."""

    axis: int
    at: int
    across: int


@dataclass
class Partition:
    seed: int
    room_size: int
    wing: float
    """A part longer than this is split by a corridor."""
    gap: int
    """The cells that a wall takes."""
    ragged: float
    """From 0, where rooms fill the area, to 1, where many are left out or cut back."""
    spine: int = 1
    """The width of the first corridor, if there is room for it."""
    cuts: Sequence[Cut] = ()

    def of(self, area: Bools, needed: Bools, storey: int) -> Ints:
        """`[x, y]`: a label for each cell. A room with a `needed` cell is never left out."""
        labels, parts = np.zeros(area.shape, np.intp), patches(wide(area))
        self._needed, self._count, self._storey = needed, HALLWAY, storey
        for number in np.unique(parts[parts >= 0]):
            xs, ys = np.nonzero(parts == number)
            self._labels = np.zeros_like(labels)
            self._whole = ((int(xs.min()), int(xs.max()) + 1), (int(ys.min()), int(ys.max()) + 1))
            # A box that the user drew is one room, unless it is far too large for one.
            self._split(self._whole, slack=1 if self.ragged else 1.7)
            labels[xs, ys] = self._labels[xs, ys]
        return np.where((labels == HALLWAY) | wide(labels), labels, 0)

    def _dice(self, purpose: str, box: Box) -> Callable[[], float]:
        """Keyed by the box, so that a change to one part of a blockout leaves the others as they were."""
        return Random(f"{self.seed} {purpose} {self._storey} {box}").random

    def _split(self, box: Box, slack: float = 1) -> None:
        lengths, least = [high - low for low, high in box], max(2, round(0.6 * self.room_size))
        for axis, at, across in self.cuts:
            if box[axis][0] + 2 <= at <= box[axis][1] - 2 - self.gap and box[1 - axis][0] <= across < box[1 - axis][1]:
                return self._part(box, axis, at, at + self.gap)
        draw = self._dice("split", box)
        axis = int(lengths[1] * (0.85 + 0.33 * draw()) > lengths[0])
        low, length = box[axis][0], lengths[axis]
        longest = slack * self.room_size * (_HALL if draw() < _HALLS else 0.8 + 0.6 * draw())
        if length < 2 * least + self.gap or length <= longest:
            return self._room(box)
        has_corridor = length > self.wing and length > 2 * (least + self.gap) and lengths[1 - axis] > least
        width = self.spine if box == self._whole and length >= 2 * least + 8 else 1
        taken = width + 2 * self.gap if has_corridor else self.gap
        spare = length - taken - 2 * least
        at = low + least + int((spare + 1) * (draw() + draw()) / 2)
        if has_corridor:
            self._labels[_slices(_with(box, axis, at + self.gap, at + self.gap + width))] = HALLWAY
        return self._part(box, axis, at, at + taken)

    def _part(self, box: Box, axis: int, end: int, start: int) -> None:
        self._split(_with(box, axis, box[axis][0], end))
        self._split(_with(box, axis, start, box[axis][1]))

    def _room(self, box: Box) -> None:
        ragged, draw = 0 if self._needed[_slices(box)].any() else self.ragged, self._dice("room", box)
        outer = [(axis, end) for axis in (0, 1) for end in (0, 1) if box[axis][end] == self._whole[axis][end]]
        if 0 < len(outer) < 3 and draw() < ragged * (0.3 + 0.15 * len(outer)):
            return
        for axis, end in outer:
            low, high = box[axis]
            if high - low > 3 and draw() < ragged:
                box = _with(box, axis, low + 1 - end, high - end)
        self._count += 1
        room = self._labels[_slices(box)]
        room[:] = self._count
        shape = draw() if ragged else 1
        if shape < 0.25 and min(room.shape) >= 5 and not self.gap:
            room[np.ix_([0, -1], [0, -1])] = 0
        elif shape < 0.65 and min(room.shape) >= 4:
            corner = room[:: 1 if draw() < 0.5 else -1, :: 1 if draw() < 0.5 else -1]
            width, depth = (max(2, length // 2 - (draw() < 0.5)) for length in room.shape)
            corner[:width, :depth] = 0
            if draw() < 0.6:
                self._count += 1
                corner[: width - self.gap, : depth - self.gap] = self._count


def _with(box: Box, axis: int, low: int, high: int) -> Box:
    return (box[0], (low, high)) if axis else ((low, high), box[1])


def _slices(box: Box) -> tuple[slice, slice]:
    return slice(*box[0]), slice(*box[1])
