"""Learns which tiles touch."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..base.arrays import Floats, Ints, tally
from ..base.errors import InputError
from ..grid.grid import Grid
from ..problem.rules import Rules, require_few_kinds
from ..rotation.group import turned_faces
from ..rotation.tile_rotation import TileRotation
from ..tiles.tileset import TileSet
from .model import SampleModel
from .sample import Sample


class AdjacentModel(SampleModel):
    """Two tiles may touch as they do somewhere in a sample, and each is chosen as often as it occurs there.

    `rotation` says how the samples are turned. A `TileSet` in its place also brings its lists, and with `add_sockets`
    every pair that its sockets allow.
    """

    def __init__(
        self,
        samples: Sample | Sequence[Sample],
        rotation: TileRotation | TileSet | None = None,
        add_sockets: bool = False,
    ) -> None:
        super().__init__(samples, rotation)
        if add_sockets and not isinstance(rotation, TileSet):
            raise InputError("'add_sockets' needs a TileSet, in place of the rotation.")
        count = len(self.tiles.variants)
        require_few_kinds(count)
        self.pairs: dict[tuple[int, int, int], int] = {}
        """How often variant b lies one step along +axis from a, by (axis, a, b), in the samples and their turns."""
        weights = np.zeros(count + 1)
        for sample, cells in zip(self._samples, self._cells, strict=True):
            self._count_pairs(Grid(cells.shape, sample.periodic, cell=self.tiles.cell_shape.name), cells)
            for turned in self._turned.values():
                np.add.at(weights, turned[:-1], tally(cells, count))
        allowed = np.zeros((len(self.tiles.cell_shape.axis_faces), count, count), dtype=np.bool_)
        allowed[tuple(np.array(list(self.pairs), dtype=np.intp).reshape(-1, 3).T)] = True
        if (forbidden := self._forbidden_pairs()) is not None:
            allowed &= ~forbidden
        if add_sockets:
            allowed |= self.tiles.rules.allowed
        rules = Rules(allowed, self._with_unseen(weights[:-1]) if add_sockets else weights[:-1])
        self.rules = rules.changed(labels=replace(self.tiles.labels, learned=True))

    def _count_pairs(self, grid: Grid, cells: Ints) -> None:
        """Turning the pairs is the same as turning the sample, and works on hexagons too."""
        shape, count = grid.cell_shape, len(self.tiles.variants)
        for face in shape.axis_faces:
            others = grid.across(cells, face, -1)
            whole = (cells >= 0) & (others >= 0)
            keys, times = np.unique(cells[whole].astype(np.int64) * count + others[whole], return_counts=True)
            for turn, turned in self._turned.items():
                axis, forward = shape.axis_of(turned_faces(turn, shape)[face])
                ends = turned[keys // count].tolist(), turned[keys % count].tolist()
                for a, b, seen in zip(*(ends if forward else ends[::-1]), times.tolist(), strict=True):
                    if a >= 0 and b >= 0:
                        self.pairs[axis, a, b] = self.pairs.get((axis, a, b), 0) + seen

    def _with_unseen(self, weights: Floats) -> Floats:
        """A tile that only its sockets let in weighs as if a weight of 1 were the samples' average tile."""
        seen_tiles = {self.tiles.poses[variant].tile for variant in np.flatnonzero(weights)}
        return np.where(weights > 0, weights, self.tiles.rules.weights * weights.sum() / len(seen_tiles))
