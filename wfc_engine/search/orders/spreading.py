"""The order on a mesh of quads: outwards from one face, ring by ring."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..setup.quad_layout import QuadLayout
from .fixed import Schedule, Stage


class Spreading(Schedule):
    def __init__(self, layout: QuadLayout, first: int) -> None:
        super().__init__(layout)
        count, _, layers = layout.grid.shape
        self._rings: list[list[int]] = []
        self._ranks = [-1] * (count + 1)
        for face in (first, *range(count)):  # the mesh may be in several pieces
            for ring in layout.grid.faces_near(face, count) if self._ranks[face] < 0 else ():
                for each in ring:
                    self._ranks[each] = len(self._rings)
                self._rings.append(ring)
        self._column = np.arange(layers) * layout.strides[2]

    def rank(self, slot: int) -> float:
        return self._ranks[self.layout.cell(slot)[0]]

    def stages(self) -> Iterator[Stage]:
        return (Stage(np.add.outer(ring, self._column).ravel(), rank) for rank, ring in enumerate(self._rings))
