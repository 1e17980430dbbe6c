"""A mesh of quads, cut into charts that lie flat. All that needs rows and columns works on these."""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np

from ..base.arrays import Bools, Ints
from .cell_shape import SQUARE
from .grid import Grid
from .quad_grid import QuadGrid

_STEPS = [SQUARE.step(side)[:2] for side in range(SQUARE.sides)]
_NOTHING = (-1, 0)

Chart = dict[tuple[int, int], tuple[int, int]]
"""At each spot a face, and the twist from the chart to it."""


class Atlas(Grid):
    """Each face has one column of its `own`. Round a chart lie ghosts of the faces beyond, so that all see their four
    neighbours."""

    def __init__(self, mesh: QuadGrid) -> None:
        charts, homes = _unfolded(mesh)
        spots = [np.array(list(chart)) for chart in charts]
        shifts = _packed(spots)
        at = np.concatenate([each + shift for each, shift in zip(spots, shifts, strict=True)])
        self.mesh, self.homes = mesh, homes[:, 1:] + shifts[homes[:, 0]]
        """`[face, 2]`"""
        self.faces, self.twists = np.full(at.max(axis=0) + 1, -1), np.zeros(at.max(axis=0) + 1, np.intp)
        self.faces[tuple(at.T)], self.twists[tuple(at.T)] = np.array([e for each in charts for e in each.values()]).T
        self.own: Bools = np.zeros(self.faces.shape, np.bool_)
        self.own[tuple(self.homes.T)] = True
        self.is_whole = len(charts) == 1 and len(at) == len(homes)
        """Whether the mesh lies flat with no cut."""
        inside = self.laid_flat(mesh.inside, False)
        super().__init__(inside.shape, mask=None if inside.all() else inside)

    def laid_flat(self, values: Ints, outside: int) -> Ints:
        flat: Ints = np.broadcast_to(values, self.mesh.shape + values.shape[3:])[self.faces, 0]
        flat[self.faces < 0] = outside
        return flat

    def on_mesh(self, values: Ints) -> Ints:
        return np.asarray(np.broadcast_to(values, self.shape)[tuple(self.homes.T)][:, None])


atlas_of = lru_cache(maxsize=2)(Atlas)


def _unfolded(mesh: QuadGrid) -> tuple[list[Chart], Ints]:
    """The charts, and for each face its chart and its spot. A face joins one if it agrees with all round that spot."""
    around = np.stack([mesh.beyond, mesh.twists], axis=2).tolist()
    charts, homes = list[Chart](), dict[int, tuple[int, int, int]]()
    for first in (face for face in range(len(around)) if face not in homes):
        chart, waiting = {(0, 0): (first, 0)}, [(0, 0)]
        for x, y in waiting:
            face, twist = chart[x, y]
            if twist or face < 0 or face in homes:
                continue
            beside = {(x + i, y + j): tuple(other) for (i, j), other in zip(_STEPS, around[face], strict=True)}
            if all(chart.get(spot, other) == other for spot, other in beside.items()):
                waiting += [spot for spot in beside if spot not in chart]
                chart |= beside
                homes[face] = len(charts), x, y
        charts.append({spot: held for spot, held in chart.items() if held != _NOTHING})
    return charts, np.array([homes[face] for face in range(len(around))])


def _packed(charts: list[Ints]) -> Ints:
    """`[chart, 2]`: shifts that lay them on shelves, a column apart."""
    shifts: Ints = -np.array([spots.min(axis=0) for spots in charts])
    sizes = np.array([spots.max(axis=0) for spots in charts]) + shifts + 2
    width, x, y, top = math.sqrt(sizes.prod(axis=1).sum()), 0, 0, 0
    for chart in np.argsort(-sizes[:, 1], kind="stable"):
        if x >= width:
            x, y = 0, top
        shifts[chart] += x, y
        x, top = x + sizes[chart, 0], max(top, y + sizes[chart, 1])
    return shifts
