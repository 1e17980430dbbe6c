"""A closed piece as it looks from above and from each side. It asks nothing of normals, which are often flipped."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...base.arrays import Bools, Floats, Ints
from ...geometry.rays import first_hits
from ...geometry.surface import Surface, matrix_of
from ...levels.blocks.parts import LEVEL
from ...rotation.group import Rotation
from ..measure.cell_plan import tidy

_ACROSS = (np.arange(20) + 0.5) / 20 - 0.5
_UP = (np.arange(16) + 0.5) / 16
_PLAN = np.stack(np.meshgrid(_ACROSS, _ACROSS, indexing="ij"), axis=-1)


@dataclass(frozen=True, eq=False)
class Form:
    surface: Surface
    """About the middle of its cell's floor, in cell widths."""

    @cached_property
    def height(self) -> float:
        return float(self.surface.box[1, 2])

    @cached_property
    def overhang(self) -> float:
        return float(np.abs(self.surface.box[:, :2]).max() - 0.5)

    @cached_property
    def _above(self) -> tuple[Floats, Ints]:
        return first_hits(self.surface, _PLAN, 2, 1)

    @property
    def tops(self) -> Floats:
        """`[x, y]`: the height of what is seen from above, or -inf."""
        return self._above[0]

    @cached_property
    def covered(self) -> Bools:
        return np.isfinite(self.tops)

    @cached_property
    def flat(self) -> bool:
        """Whether another piece can stand on it."""
        level = self.tops > self.height - LEVEL
        return bool(level[self.covered].mean() > 0.8 or level[4:-4, 4:-4].all())

    @cached_property
    def pitched(self) -> float:
        """The share of its top that slopes."""
        normals = self.surface.normals[self._above[1][self.covered]]
        return float((np.abs(normals[:, 2]) < 0.98 * np.linalg.norm(normals, axis=1)).mean())

    @cached_property
    def top_paint(self) -> int:
        return int(np.bincount(self.surface.paints[self._above[1][self.covered]]).argmax())

    @cached_property
    def _sides(self) -> list[tuple[Floats, Ints]]:
        points = np.stack(np.meshgrid(_ACROSS, _UP * self.height, indexing="ij"), axis=-1)
        turned = (self.surface.triangles @ matrix_of(Rotation(-90 * side)) for side in range(4))
        return [first_hits(replace(self.surface, triangles=each), points, 1, 1) for each in turned]

    def depths(self, side: int) -> Floats:
        """`[across, up]`: how far behind the cell's face the piece lies. 1 where one sees through."""
        return np.minimum(0.5 - self._sides[side][0], 1)

    def paints(self, side: int) -> Ints:
        """`[across, up]`, with -1 where one sees through."""
        return np.append(self.surface.paints, -1)[self._sides[side][1]]

    def edge(self, side: int, rows: int) -> Floats:
        """The greatest height within some rows of a side, all along it."""
        highest: Floats = np.rot90(self.tops, side)[:, -rows:].max(axis=1)
        return highest

    @cached_property
    def treads(self) -> Floats:
        """The heights of its level faces, ascending."""
        normals, areas = self.surface.normals, np.linalg.norm(self.surface.normals, axis=1)
        level = np.abs(normals[:, 2]) > 0.99 * areas
        steps = np.rint(self.surface.triangles[level, 0, 2] / LEVEL)
        seen = np.isin(steps, np.rint(self.tops[self.covered] / LEVEL))
        heights: Floats = np.unique(steps[seen]) * LEVEL
        return heights

    def climbs(self, rise: float) -> bool:
        """Whether it has a flight of steps that gains most of `rise`."""
        breaks = np.flatnonzero(np.diff(self.treads) > 0.2 * rise)
        return any(len(run) > 4 and np.ptp(run) > 0.6 * rise for run in np.split(self.treads, breaks + 1))


def common_width(surfaces: Sequence[Surface]) -> float:
    """That of the commonest square foot, where each counts by its width. 0 if no piece stands on a square."""
    votes: dict[float, float] = {}
    for surface in surfaces:
        points, (low, high) = surface.triangles.reshape(-1, 3), surface.box[:, 2]
        x, y = np.ptp(points[points[:, 2] <= low + 0.02 * (high - low), :2], axis=0)
        if x > 0 and abs(x - y) < 0.02 * x and high - low > 0.1 * x:
            width = next((known for known in votes if abs(known - x) < 0.02 * x), tidy(x))
            votes[width] = votes.get(width, 0) + 1
    return max(votes, key=lambda width: (votes[width] * width**0.5, width), default=0.0)


def common_height(forms: Sequence[Form]) -> float:
    """In widths: that of the most blocks with a flat top, leaving out slabs. 0 if there are none."""
    heights = [form.height for form in forms if form.height > 0.3 and form.flat]
    votes = Counter(round(height / LEVEL) for height in heights)
    step = max(votes, key=lambda step: (votes[step], step), default=None)
    return next((height for height in heights if round(height / LEVEL) == step), 0.0)


def fills_cell(form: Form) -> bool:
    """Whether it is as broad as its cell, from its foot up: a block, half of one, or a ring."""
    points = form.surface.triangles.reshape(-1, 3)
    foot = np.sort(np.ptp(points[points[:, 2] <= max(form.surface.box[0, 2], 0) + 0.1 * form.height, :2], axis=0))
    if form.overhang > 0.25 or foot[1] < 0.85 or foot[0] < 0.2 or form.height < LEVEL:
        return False
    ring = (form.covered == np.rot90(form.covered)).mean() > 0.95 and form.covered[len(_ACROSS) // 2].any()
    return bool(form.covered.mean() >= (0.2 if ring else 0.45))
