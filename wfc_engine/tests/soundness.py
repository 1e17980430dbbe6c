"""Judges a structure by its triangles alone: whether it floats, shows its inside, or has places out of reach."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import product

import numpy as np

from wfc_engine.base.arrays import Bools, Floats
from wfc_engine.geometry.rays import first_hits
from wfc_engine.geometry.surface import Surface
from wfc_engine.pieces.placements import Placements

_TOUCH = 0.03
_PITCH, _STEP = 1 / 8, 0.26
"""In cells: how far apart the walker's footholds are, and the most that it steps up or down."""
_SLAB = np.array([[(-0.5, -0.5, 1), (0.5, -0.5, 1), (0.5, 0.5, 1)], [(-0.5, -0.5, 1), (0.5, 0.5, 1), (-0.5, 0.5, 1)]])


class Structure:
    """Lengths are in cell widths. A name that has no surface is a box of colour, of which the top counts."""

    def __init__(self, placed: Placements, surfaces: Mapping[str, Surface], width: float) -> None:
        self.names, self.meshes = [placed.names[piece] for piece in placed.piece], list[Floats]()
        for name, matrix in zip(self.names, placed.matrix.astype(float), strict=True):
            triangles = surfaces[name].triangles if name in surfaces else _SLAB
            moved = (triangles @ matrix[:3, :3].T + matrix[:3, 3]) / width
            self.meshes.append(moved if np.linalg.det(matrix[:3, :3]) > 0 else moved[:, ::-1])
        self.boxes = np.array([(mesh.min(axis=(0, 1)), mesh.max(axis=(0, 1))) for mesh in self.meshes])
        self.owners = np.repeat(np.arange(len(self.meshes)), [len(mesh) for mesh in self.meshes])
        self.surface = Surface(np.concatenate(self.meshes), self.owners)

    def floating(self) -> list[str]:
        """The pieces that no chain of touching boxes joins to the lowest ones."""
        low, high = self.boxes[:, 0], self.boxes[:, 1]
        touch = ((low[:, None] <= high + _TOUCH) & (high[:, None] >= low - _TOUCH)).all(axis=2)
        held = low[:, 2] < low[:, 2].min() + _TOUCH
        while (more := touch[held].any(axis=0)).sum() > held.sum():
            held = more
        return [self.names[number] for number in np.flatnonzero(~held)]

    def hollow(self) -> float:
        """The share of the rays, from four slants above, that first meet the back of a face."""
        backs = []
        for slant in ((0.6, 0.3), (-0.3, 0.6), (-0.6, -0.3), (0.3, -0.6)):
            triangles = self.surface.triangles.copy()
            triangles[..., :2] -= triangles[..., 2:] * slant
            sheared = Surface(triangles, self.owners)
            met = first_hits(sheared, _lattice(sheared, 1 / 4), 2, 1)[1]
            backs.append(sheared.normals[met[met >= 0], 2] < 0)
        return float(np.concatenate(backs).mean())

    def tops(self, pitch: float = _PITCH) -> tuple[Floats, Floats]:
        """Points `[x, y, 2]` in plan, and the height that is seen at each from above."""
        points = _lattice(self.surface, pitch)
        return points, first_hits(self.surface, points, 2, 1)[0]

    def walked(self, ladders: str = "ladder") -> float:
        """The share of the level tops, half a cell across or more, that lie in the largest part that can be walked."""
        points, heights = self.tops()
        heights = np.where(np.isfinite(heights), heights, np.nan)
        windows = np.lib.stride_tricks.sliding_window_view(np.pad(heights, 2, constant_values=np.nan), (5, 5))
        level: Bools = np.ptp(windows, axis=(2, 3)) < 0.01
        climbed = np.zeros(heights.shape, bool)
        for name, (low, high) in zip(self.names, self.boxes, strict=True):
            if ladders in name.lower():
                climbed |= ((points > low[:2] - 0.25) & (points < high[:2] + 0.25)).all(axis=2) & (heights == heights)
        left, best = set(map(tuple, np.argwhere(~np.isnan(heights)).tolist())), 0
        while left:
            part = [left.pop()]
            for (x, y), (i, j) in ((at, step) for at in part for step in product((-1, 0, 1), repeat=2)):
                to = (x + i, y + j)
                if to in left and (abs(heights[to] - heights[x, y]) <= _STEP or (climbed[to] and climbed[x, y])):
                    left.remove(to)
                    part.append(to)
            best = max(best, int(level[tuple(np.array(part).T)].sum()))
        return best / max(int(level.sum()), 1)


def _lattice(surface: Surface, pitch: float) -> Floats:
    """Off the cells' borders, where a ray could slip between two pieces."""
    xs, ys = (np.arange(np.floor(low) + 0.47 * pitch, high, pitch) for low, high in surface.box.T[:2])
    return np.stack(np.meshgrid(xs, ys, indexing="ij"), axis=-1)
