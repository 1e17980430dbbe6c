"""The layout of a mesh of quads, on which any side can meet any side."""

from __future__ import annotations

import math

import numpy as np

from ...grid.quad_grid import QuadGrid
from .layout import Layout


class QuadLayout(Layout):
    """Each face of the mesh is a link of its own. A step off an open edge lands on the spare slot of its layer."""

    grid: QuadGrid

    def __init__(self, grid: QuadGrid) -> None:
        (count, _, layers), self.grid = grid.shape, grid
        self.faces = list(range(4 if layers == 1 else 6))
        self._padded = (1, layers + (layers > 1), count + 1)
        self.size, self.strides = math.prod(self._padded), (1, math.prod(self._padded), count + 1)
        upright = np.tile([count + 1, -count - 1][: len(self.faces) - 4], (count, 1)).astype(np.intp)
        sideways = np.where(grid.beyond < 0, count, grid.beyond) - np.arange(count)[:, None]
        self.offsets = np.hstack([sideways, upright]).tolist()
        self.links = np.tile(np.append(np.arange(count), 0), self._padded[1])
        twisted = sorted({(side, twist) for row in grid.twists.tolist() for side, twist in enumerate(row) if twist})
        self.ways = [(face, 0) for face in self.faces] + twisted
        numbers = np.zeros((4, 4), dtype=np.intp)
        for number, (face, twist) in enumerate(self.ways):
            if face < 4:
                numbers[face, twist] = number
        self.ways_of = [[*row, *self.faces[4:]] for row in numbers[np.arange(4), grid.twists].tolist()]
        """`[link][n]`: the place in `ways` of the way across `faces[n]`."""

    def way(self, slot: int, face: int) -> int:
        way: int = self.ways_of[self.cell(slot)[0]][face]
        return way

    def box(self, centre: int, radius: int) -> list[int]:
        # Half as far again, for the faces that touch only at a corner.
        face, _, z = self.cell(centre)
        layers = range(max(z - radius, 0), min(z + radius + 1, self.grid.shape[2]))
        rings = self.grid.faces_near(face, radius + (radius + 1) // 2)
        return [each + layer * self.strides[2] for ring in rings for each in ring for layer in layers]

    def box_size(self, centre: int, radius: int) -> int:
        return math.prod(self.grid.shape) if radius >= self.size else len(self.box(centre, radius))

    def distance(self, first: int, second: int) -> int:
        (a, _, low), (b, _, high), centres = self.cell(first), self.cell(second), self.grid.centres
        return max(round(math.dist(centres[a], centres[b]) / self.grid.usual_width), abs(high - low))
