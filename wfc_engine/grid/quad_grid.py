"""A mesh of quads as the grid."""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Cell, Floats, Ints, frozen
from ..base.errors import InputError, listing
from .grid import Grid
from .quad_mesh import area_vectors, combed, faults, links


class QuadGrid(Grid):
    """Each face is a column of `layers` cells along its normal. Cell `(face, 0, layer)` is in that face's column.

    `quads` keeps the faces in their order, each begun at the corner that is (-x, -y) to its tile.
    """

    def __init__(self, points: ArrayLike, quads: ArrayLike, layers: int = 1, mask: ArrayLike | None = None) -> None:
        self.points, given = _read_mesh(points, quads)
        super().__init__((len(given), 1, layers), mask=mask)
        for fault, faces in faults(self.points, given).items():
            raise InputError(f"These faces {fault}: {listing(faces.tolist())}. Mend them, or delete them.")
        self.quads = frozen(combed(given))
        self.beyond, self.backs = links(self.quads)

    def __repr__(self) -> str:
        return f"QuadGrid({self.shape[0]:,} faces, layers={self.shape[2]})"

    @property
    def room(self) -> Cell:
        return self.shape[0], self.shape[0], self.shape[2]

    def columns_in_space(self) -> Floats:
        at = (self.centres - self.centres.mean(axis=0)) / self.usual_width
        if np.linalg.norm(facing := self.normals.mean(axis=0)) < 0.1 or abs(facing[2]) >= np.abs(facing).max():
            return np.asarray(at)
        return np.roll(at, 2 - int(np.abs(facing).argmax()), axis=1)

    def reached(self, at: Sequence[Any], face: int) -> list[Any]:
        return super().reached(at, face) if face >= 4 else [self.beyond[at[0], face], at[1], at[2]]

    def neighbour(self, cell: Cell, face: int) -> Cell | None:
        found = super().neighbour(cell, face)
        return found and (int(found[0]), 0, found[2])

    def back(self, cell: Cell, face: int) -> int:
        return super().back(cell, face) if face >= 4 else int(self.backs[cell[0], face])

    def across(self, values: Ints, face: int, outside: int | bool) -> Ints:
        if face >= 4:
            return super().across(values, face, outside)
        found: Ints = values.take(self.beyond[:, face], axis=0)
        found[self.beyond[:, face] < 0] = outside
        return found

    def positions(self, cells: Ints, cell_size: Sequence[float]) -> Floats:
        """Of `cell_size`, only the height counts."""
        face, _, layer = np.reshape(cells, (-1, 3)).astype(np.intp).T
        at: Floats = self.centres[face] + self.normals[self.quads[face]].mean(axis=1) * (layer * cell_size[2])[:, None]
        return at

    @cached_property
    def centres(self) -> Floats:
        return np.asarray(self.points[self.quads].mean(axis=1))

    @cached_property
    def normals(self) -> Floats:
        """`[point, 3]`"""
        sums = np.zeros_like(self.points)
        np.add.at(sums, self.quads, area_vectors(self.points, self.quads)[:, None])
        return np.asarray(sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-300))

    @cached_property
    def usual_width(self) -> float:
        return float(np.sqrt(np.median(np.linalg.norm(area_vectors(self.points, self.quads), axis=1))))

    @cached_property
    def twists(self) -> Ints:
        """`[face, side]`: by how many quarter turns, clockwise, a direction differs in the face beyond."""
        return np.asarray((self.backs - np.arange(4) + 2) % 4)

    @cached_property
    def topology(self) -> int:
        """A checksum, which moving the points does not change."""
        return zlib.crc32(self.quads.astype("<i4").tobytes())

    def faces_near(self, face: int, steps: int) -> list[list[int]]:
        """Ring by ring, from the face itself on."""
        seen, rings, beyond = {face, -1}, [[face]], self._beyond
        while len(rings) <= steps:
            ring = [
                other for other in dict.fromkeys(o for each in rings[-1] for o in beyond[each]) if other not in seen
            ]
            if not ring:
                break
            seen.update(ring)
            rings.append(ring)
        return rings

    def faces_between(self, first: int, last: int, steps: int) -> list[int]:
        """A shortest way, with both its ends. Empty if it takes more steps."""
        way: list[int] = []
        for ring in reversed(self.faces_near(last, steps)):
            way += [face for face in ring if (face in self._beyond[way[-1]] if way else face == first)][:1]
        return way

    @cached_property
    def _beyond(self) -> list[list[int]]:
        listed: list[list[int]] = self.beyond.tolist()
        return listed


def _read_mesh(points: ArrayLike, quads: ArrayLike) -> tuple[Floats, Ints]:
    complaint = "A QuadGrid takes finite points [n, 3], and quads [faces, 4] that are places in them."
    try:
        at, corners = np.array(points, dtype=np.float64), np.array(quads)
    except (TypeError, ValueError):
        raise InputError(complaint) from None
    if at.shape[1:] != (3,) or corners.shape[1:] != (4,) or corners.dtype.kind not in "iu" or not corners.size:
        raise InputError(complaint)
    if not np.isfinite(at).all() or corners.min() < 0 or corners.max() >= len(at):
        raise InputError(complaint)
    return frozen(at), corners.astype(np.intp)
