"""What a level has built, as seen from above: how high each pixel is, and what lies there."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..base.arrays import Bools, Floats, Ints
from ..base.limits import require_at_most
from ..base.text import folded
from ..geometry.surface import Surface
from ..grid.grid import Grid
from ..pieces.piece_set import PieceSet
from ..pieces.placements import Placements
from ..tiles.piece_tags.ground import PLAIN
from ..tiles.piece_tags.roles import ROLES
from .stamps import CHANNELS, Stamp, parts_of, stamp_of
from .words import JUNCTION, LAND, SOIL, VERGE, named_in

_GROUND_ROLES = ("tile", "floor", "overlay")
_UNSEEN_ROLES = ("collider", "lod", "marker")
_PASSAGES = ("stairs", "doorway", "door")
_PASSAGE = 0.45
"""In cells: the room that is left round those."""
_PIXELS_ACROSS = {128**2: 16, 256**2: 8, 512**2: 4}
"""For a cell, by the most columns that a grid may have. Each keeps the map near four million pixels."""
_MARGIN = 2
"""In cells, round the grid."""
_BOX_TOP = Surface(
    np.array([[(-0.5, -0.5, 1), (0.5, -0.5, 1), (0.5, 0.5, 1)], [(-0.5, -0.5, 1), (0.5, 0.5, 1), (-0.5, 0.5, 1)]]),
    np.full(2, -1),
)


class HeightMap:
    """Its arrays are flat, and `pixels` gives places in them. Every cell's pivot lies on a corner of a pixel."""

    def __init__(self, pieces: PieceSet, grid: Grid, built: Placements) -> None:
        columns, self.space = grid.shape[0] * grid.shape[1], replace(pieces.space, shape=grid.shape)
        require_at_most(columns, max(_PIXELS_ACROSS), "cells to dress", "Set Props and Buildings to 0.")
        self._across = across = next(count for most, count in _PIXELS_ACROSS.items() if columns <= most)
        strides = self.space.pivots(np.array([[2, 2, 0]]))[0, :2] / 2
        self.unit = float(min(self.space.size[:2]) if grid.cell == "square" else self.space.size[0])
        self.pitch: Floats = strides / across
        self._corner, self._shape = -_MARGIN * strides, (np.array(grid.shape[:2]) + 2 * _MARGIN) * across
        self.top, self.peak = np.full((2, self._shape.prod()), -np.inf, np.float32)
        """At the pixel's middle, and the highest anywhere in it."""
        self.label, self.layer = np.zeros((2, len(self.top)), np.int32)
        """A place in `words`, and the z of the cell that the pixel's piece belongs to."""
        self.words: list[set[str]] = [set()]
        """For each label, the words that name it. The first is for the void."""
        self.families = [""]
        self.passages = np.zeros(len(self.top), np.bool_)
        """The pixels round stairs, doors and bridges, through which people must pass."""
        self._draw(pieces, built)

    def pixels(self, points: Floats) -> Ints:
        """For `points[..., 2]`. Those beyond the map fall on its rim."""
        x, y = (self._along(points[..., axis], axis) for axis in (0, 1))
        x *= self._shape[1]
        return np.asarray(x + y)

    def named(self, listed: Sequence[str]) -> Bools:
        """For each label, whether the list names it."""
        named = named_in(listed, set().union(*self.words))
        return np.array([not named.isdisjoint(words) for words in self.words])

    def _along(self, places: Floats, axis: int) -> Ints:
        steps = np.asarray(places - self._corner[axis])
        steps /= self.pitch[axis]
        return np.asarray(steps.clip(0.0, self._shape[axis] - 1.0, out=steps), np.intp)

    def _draw(self, pieces: PieceSet, built: Placements) -> None:
        ground_paints, tops, peaks = _ground_paints(pieces), [], []
        for rows, stamp, corners in self._stamps(pieces, built):
            name, role = built.names[built.piece[rows[0]]], ROLES[built.role[rows[0]]]
            terrain, labels = terrain_of(pieces, name), np.full(len(stamp.heights), len(self.words))
            own, lifts = {folded(name)}, built.matrix[rows, 2, 3:]
            if role in _GROUND_ROLES:
                labels += parts_of(stamp, terrain, ground_paints, self.unit, self._across)
                own |= {JUNCTION} if terrain == "road" and _ways(pieces, name) not in (0, 2) else set()
                self.words += [own | _ground_words(role, terrain), own | {VERGE}, own]
            else:
                self.words.append(own | {role})
            family = pieces.tags[name].piece.get("family", "") if name in pieces.tags else ""
            self.families += [family] * (len(self.words) - len(self.families))
            # What lies on the ground may be no higher than the ground.
            heights = stamp.heights + lifts + 1e-4 * self.unit * (role != "tile" or terrain in CHANNELS)
            tops.append(np.broadcast_arrays(self._flat(corners, stamp.pixels), heights, labels, built.cell[rows, 2:]))
            if (role in _PASSAGES or terrain == "bridge") and len(stamp.touched):
                margin = round(_PASSAGE * self._across)
                low, high = stamp.touched.min(axis=0) - margin, stamp.touched.max(axis=0) + margin
                self.passages[self._flat(corners, np.argwhere(np.ones(high - low + 1)) + low)] = True
            peaks.append((self._flat(corners, stamp.touched), stamp.peaks + lifts))
        _keep_highest(tops, self.top, self.label, self.layer)
        _keep_highest(peaks, self.peak)
        np.maximum(self.peak, self.top, out=self.peak)

    def _stamps(self, pieces: PieceSet, built: Placements) -> Iterator[tuple[Ints, Stamp, Ints]]:
        """Each set of rows that differ only by whole pixels and in height, with their stamp and where it goes."""
        matrices = built.matrix[:, :3].astype(np.float64)
        matrices[:, :2, 3] -= self._corner
        matrices[:, :2] /= self.pitch[:, None]
        corners = np.rint(matrices[:, :2, 3] + 0.01).astype(np.intp)
        matrices[:, :2, 3], matrices[:, 2, 3] = (matrices[:, :2, 3] - corners).round(2), 0
        alike: dict[tuple[int, int, tuple[float, ...]], list[int]] = {}
        flat = map(tuple, matrices.reshape(-1, 12).round(5).tolist())
        for row, key in enumerate(zip(built.piece.tolist(), built.role.tolist(), flat, strict=True)):
            alike.setdefault(key, []).append(row)
        for (piece, role, matrix), rows in alike.items():
            name = built.names[piece]
            surface = pieces.surfaces.get(name, _BOX_TOP if name.startswith("#") else None)
            if surface and ROLES[role] not in _UNSEEN_ROLES:
                yield np.array(rows), stamp_of(surface, matrix), corners[rows]

    def _flat(self, corners: Ints, pixels: Ints) -> Ints:
        x, y = ((corners[:, axis, None] + pixels[:, axis]).clip(1, self._shape[axis] - 2) for axis in (0, 1))
        return np.asarray(x * self._shape[1] + y)


def terrain_of(pieces: PieceSet, name: str) -> str:
    """A tile with no `wfc_terrain` is a road or water if one of its sockets is called so."""
    tags = pieces.tags.get(name)
    if tags is None:
        return ""
    sockets = {label.name for socket in tags.sides or () for label in socket}
    return str(tags.piece.get("terrain") or next((word for word in CHANNELS if word in sockets), ""))


def _ground_words(role: str, terrain: str) -> set[str]:
    if terrain in PLAIN or not (terrain or role == "overlay"):
        return {role, terrain, LAND} | (set() if terrain == "pavement" else {SOIL})
    return {role, terrain}


def _ways(pieces: PieceSet, name: str) -> int:
    """Through how many sides a road leaves a tile."""
    return sum(any("road" in label.name for label in socket) for socket in pieces.tags[name].sides or ())


def _ground_paints(pieces: PieceSet) -> list[int]:
    plain = (each for name, each in pieces.surfaces.items() if len(each) and terrain_of(pieces, name) in PLAIN)
    return [int(np.bincount(each.paints, each.normals[:, 2].clip(0)).argmax()) for each in plain]


def _keep_highest(samples: Sequence[Sequence[Floats | Ints]], *maps: Floats | Ints) -> None:
    """Each sample is pixels, heights and further values, which go into `maps` in that order."""
    if samples:
        pixels, *values = (np.concatenate([part.ravel() for part in parts]) for parts in zip(*samples, strict=True))
        highest = np.full(len(maps[0]), -np.inf)
        np.maximum.at(highest, pixels, values[0])
        # Of several writes to one place, the last stays.
        kept = np.flatnonzero(values[0] == highest[pixels])
        for target, value in zip(maps, values, strict=True):
            np.put(target, pixels[kept], value[kept])
