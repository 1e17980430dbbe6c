"""What a piece shows on one face of its cell. Points on a face are complex numbers, in cell widths."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...base.arrays import Bools, Floats, Ints
from ...geometry.surface import Surface
from ...grid.cell_shape import CellShape
from ...rotation.group import Rotation
from ..measure.cell_plan import FLUSH

Points = NDArray[Any]

UNPAINTED = -1


@dataclass(frozen=True, eq=False)
class Profile:
    """Sides are seen from outside; tops and bottoms both from above."""

    lines: Points
    """`[n, 2]`: from and to, with the solid on the left."""
    paints: Ints
    through: Bools
    """Whether the surface goes on past the face, rather than ending at it."""
    uvs: Points
    """`[n, 2]`: where the ends lie on the texture."""
    capped: bool = False
    """Whether some of the surface lies in the face itself."""

    def __len__(self) -> int:
        return len(self.lines)

    def only(self, chosen: Bools | Ints) -> Profile:
        return Profile(self.lines[chosen], self.paints[chosen], self.through[chosen], self.uvs[chosen], self.capped)

    def parts(self, line: Ints, start: Floats, end: Floats) -> Profile:
        """Stretches of the numbered lines, with 0 and 1 for their ends."""
        whole, shares = self.only(line), np.column_stack([start, end])
        lines, uvs = (ends[:, :1] + np.diff(ends) * shares for ends in (whole.lines, whole.uvs))
        return replace(whole, lines=lines, uvs=uvs)

    def moved(self, rotation: Rotation) -> Profile:
        lines = -self.lines.conj()[:, ::-1] if rotation.mirror else self.lines
        return replace(self, lines=lines * np.exp(-1j * np.radians(rotation.degrees)))

    @cached_property
    def unpainted(self) -> Profile:
        return replace(self, paints=np.full(len(self), UNPAINTED))

    @cached_property
    def key(self) -> bytes:
        """Equal for profiles that are drawn with the very same lines."""
        ends = np.floor(np.column_stack([self.lines.real, self.lines.imag]) / (FLUSH / 2) + 0.377)
        rows = np.column_stack([ends, self.paints])
        return bytes(rows[np.lexsort(rows.T)].tobytes())

    @cached_property
    def lengths(self) -> Floats:
        lengths: Floats = np.abs(self.lines[:, 1] - self.lines[:, 0])
        return lengths

    def along(self, outwards: complex, limit: float) -> Bools:
        """The lines that run along a border."""
        along: Bools = (np.abs((self.lines * outwards.conjugate()).real - limit) <= FLUSH).all(axis=1)
        return along

    def before(self, outwards: complex, limit: float) -> Profile:
        """What lies short of `limit` in a direction."""
        past = (self.lines * outwards.conjugate()).real - limit
        past[np.abs(past) <= FLUSH] = 0
        line = np.flatnonzero((past < 0).any(axis=1))
        first, last = past[line].T
        crossing = first / np.where(first == last, 1, first - last)
        kept = self.parts(line, np.where(first > 0, crossing, 0), np.where(last > 0, crossing, 1))
        return kept.only(kept.lengths > FLUSH / 10)


def polygon(corners: Points) -> Profile:
    """A closed outline, from its corners anticlockwise."""
    lines, count = np.column_stack([corners, np.roll(corners, -1)]), len(corners)
    return Profile(lines, np.full(count, UNPAINTED), np.zeros(count, np.bool_), lines * 0, capped=True)


def face_axes(shape: CellShape, face: int) -> Floats:
    """Columns: across the face, up it, and out of the cell."""
    x, y, z = shape.normal(face)
    return np.array([(1, 0, 0), (0, 1, 0), (0, 0, z)] if z else [(-y, x, 0), (0, 0, 1), (x, y, 0)], dtype=float).T


def cut(surface: Surface, axes: Floats, centre: Floats) -> Profile:
    """Where the surface, coming from inside, meets the plane through `centre`."""
    depths = surface.along(axes[:, 2]) - centre @ axes[:, 2]
    least, most = depths.min(axis=0), depths.max(axis=0)
    capped = bool(((least >= -FLUSH) & (most <= FLUSH)).any())
    meets = np.flatnonzero((least < -FLUSH) & (most >= -FLUSH))
    depths = np.where(np.abs(depths[:, meets]) <= FLUSH, 0, depths[:, meets]).T
    inside = depths < 0
    after = np.roll(inside, -1, axis=1)
    edges = np.column_stack([(inside & ~after).argmax(axis=1), (~inside & after).argmax(axis=1)])
    edges = edges[:, ::-1] if np.linalg.det(axes) > 0 else edges
    rows, following = np.arange(len(meets))[:, None], (edges + 1) % 3
    share = depths[rows, edges] / (depths[rows, edges] - depths[rows, following])

    def at_ends(corners: Points) -> Points:
        return corners[rows, edges] * (1 - share) + corners[rows, following] * share  # type: ignore[no-any-return]

    lines = at_ends((surface.triangles[meets] - centre) @ (axes[:, 0] + 1j * axes[:, 1]))
    corner_uvs = np.zeros((len(meets), 3), complex) if surface.uvs is None else surface.uvs[meets] @ np.array([1, 1j])
    # A little way into the triangle, for its very edge may lie on a neighbouring patch of the texture.
    uvs = 0.997 * at_ends(corner_uvs) + 0.003 * corner_uvs.mean(axis=1, keepdims=True)
    profile = Profile(lines, surface.paints[meets], depths.max(axis=1, initial=0) > 0, uvs, capped)
    return profile.only(profile.lengths > FLUSH / 10)


def runs(*columns: Ints) -> tuple[Ints, Ints]:
    """The first and last index of each stretch in which no column changes."""
    changes = np.flatnonzero(np.any([np.diff(column) != 0 for column in columns], axis=0))
    count = len(columns[0])
    return np.append(0, changes + 1)[:count], np.append(changes, count - 1)[:count]
