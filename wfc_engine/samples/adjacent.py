"""Learns which tiles touch."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from ..base.arrays import Floats, Ints, tally
from ..base.errors import Finding, InputError, listing
from ..grid.grid import Grid
from ..problem.requirements import Demand
from ..problem.rules import Rules, require_few_kinds
from ..problem.validation import Candidates
from ..rotation.group import Rotation, turned_faces
from ..rotation.tile_rotation import TileRotation
from ..tiles.tileset import TileSet
from .ground import Ground, heights_in
from .model import SampleModel
from .sample import Sample

PairCounts = dict[tuple[int, int, int], int]


def count_pairs(samples: Iterable[tuple[Grid, Ints]], turns: Mapping[Rotation, Ints]) -> PairCounts:
    """`turns` says what each variant becomes. Turning the pairs is turning the sample, and works on hexagons too."""
    pairs: PairCounts = {}
    for grid, cells in samples:
        shape, count = grid.cell_shape, int(cells.max()) + 1
        for face in shape.axis_faces:
            others = grid.across(cells, face, -1)
            whole = (cells >= 0) & (others >= 0)
            keys, times = np.unique(cells[whole].astype(np.int64) * count + others[whole], return_counts=True)
            for turn, turned in turns.items():
                axis, forward = shape.axis_of(turned_faces(turn, shape)[face])
                ends = turned[keys // count].tolist(), turned[keys % count].tolist()
                for a, b, seen in zip(*(ends if forward else ends[::-1]), times.tolist(), strict=True):
                    if a >= 0 and b >= 0:
                        pairs[axis, a, b] = pairs.get((axis, a, b), 0) + seen
    return pairs


class AdjacentModel(SampleModel):
    """Two tiles may touch as they do somewhere in a sample, and each is chosen as often as it occurs there.

    `rotation` says how the samples are turned. A `TileSet` in its place also brings its lists, and with `add_sockets`
    every pair that its sockets allow. `cell` is the kind of cell that the samples are drawn on.
    """

    def __init__(
        self,
        samples: Sample | Sequence[Sample],
        rotation: TileRotation | TileSet | None = None,
        add_sockets: bool = False,
        cell: str | None = None,
    ) -> None:
        super().__init__(samples, rotation, cell)
        if add_sockets and not isinstance(rotation, TileSet):
            raise InputError("'add_sockets' needs a TileSet, in place of the rotation.")
        self._add_sockets = add_sockets
        require_few_kinds(len(self.tiles.variants))
        self.pairs = self._count_pairs(wrap_upwards=True)
        """How often variant b lies one step along +axis from a, by (axis, a, b), in the samples and their turns."""
        self.rules = self._rules_for(self.pairs)

    def restate(self, grid: Grid, candidates: Candidates) -> tuple[Rules, Grid, Any]:
        given = self._checked(grid, candidates)
        if not self._has_a_seam_to_hide(given):
            return self.rules, grid, given
        rules = self._rules_for(self._count_pairs(wrap_upwards=False))
        if not grid.periodic[self._up]:
            return rules, grid, given
        # Rules hold everywhere alike, so the result's own seam is left open, with a top that fits below any ground.
        shape, bottom = grid.cell_shape, np.all([each.allowed for each in given if isinstance(each, Ground)], axis=0)
        upwards = [face for face in shape.faces if shape.normal(face)[self._up] > 0]
        fits = np.all([self.rules.across(shape, face)[:, self.rules.kind_of[bottom]] for face in upwards], axis=(0, 2))
        top = Demand("the ground", heights_in(grid, self._up) == grid.shape[self._up] - 1, fits[self.rules.kind_of])
        if not top.allowed.any():
            return self.rules, grid, given
        periodic = [wraps and axis != self._up for axis, wraps in enumerate(grid.periodic)]
        return rules, Grid(grid.shape, periodic, grid.mask, grid.cell), [*given, top]

    def _count_pairs(self, wrap_upwards: bool) -> PairCounts:
        grids = (
            Grid(each.cells.shape, self._wraps(each, wrap_upwards), cell=self.tiles.cell_shape.name)
            for each in self._samples
        )
        return count_pairs(zip(grids, self._cells, strict=True), self._turned)

    def _rules_for(self, pairs: PairCounts) -> Rules:
        count = len(self.tiles.variants)
        weights = np.zeros(count + 1)
        for cells, turned in product(self._cells, self._turned.values()):
            np.add.at(weights, turned[:-1], tally(cells, count))
        allowed = np.zeros((len(self.tiles.cell_shape.axis_faces), count, count), dtype=np.bool_)
        allowed[tuple(np.array(list(pairs), dtype=np.intp).reshape(-1, 3).T)] = True
        if (forbidden := self._forbidden_pairs()) is not None:
            allowed &= ~forbidden
        if self._add_sockets:
            # Two tiles with no tags would both offer air on every face, and so join in every way.
            bare = np.isin([pose.tile for pose in self.tiles.poses], self._without_sockets())
            allowed |= self.tiles.rules.allowed & ~np.outer(bare, bare)
        rules = Rules(allowed, self._with_unseen(weights[:-1]) if self._add_sockets else weights[:-1])
        return rules.changed(labels=replace(self.tiles.labels, learned=True))

    def _without_sockets(self) -> list[str]:
        tags = self.tiles.tags
        stating = {tile for tile, each in tags.items() if each.sides or each.top or each.bottom or each.neighbors}
        return [tile for tile in tags if stating.isdisjoint(self.tiles.rotation.family(tile).poses)]

    def _idle_tags(self) -> Iterator[Finding]:
        yield from super()._idle_tags()
        bare = [tile for tile in self._without_sockets() if not self.tiles.tags[tile].invisible]
        if self._add_sockets and len(bare) > 1:  # a single one is the kit's air
            text = f"Add Sockets adds no pairs among {listing(bare)}, for want of sockets. Tag them, or turn it off."
            yield Finding("no_sockets", text, tile=bare[0])

    def _with_unseen(self, weights: Floats) -> Floats:
        """A tile that only its sockets let in weighs as if a weight of 1 were the samples' average tile."""
        seen_tiles = {self.tiles.poses[variant].tile for variant in np.flatnonzero(weights)}
        return np.where(weights > 0, weights, self.tiles.rules.weights * weights.sum() / len(seen_tiles))
