"""What the two ways of learning have in common."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..base.arrays import Bools, Ints
from ..base.colours import Colour, colour_of
from ..base.errors import Finding, InputError
from ..constraints.constraint import Constraint
from ..constraints.search.board_view import Output
from ..explain.check import check_for
from ..grid.grid import Grid
from ..problem.requirements import Demand, Requirement
from ..problem.rules import Rules
from ..rotation.tile_rotation import TileRotation
from ..solver.solver import Result, Solver
from ..tiles.tileset import TileSet
from .sample import Sample
from .vocabulary import allowed_by_lists, numbered, tile_set_for, turned_numbers


class SampleModel:
    """Results, anchors and borders are in terms of `tiles`, whatever the model solves for inside."""

    rules: Rules

    def __init__(self, samples: Sample | Sequence[Sample], rotation: TileRotation | TileSet | None) -> None:
        self._samples = [samples] if isinstance(samples, Sample) else list(samples)
        if not self._samples or not all(isinstance(sample, Sample) for sample in self._samples):
            raise InputError("A model learns from a Sample, or from a list of them.")
        self.tiles = (
            rotation if isinstance(rotation, TileSet) else tile_set_for(self._samples, rotation or TileRotation(1))
        )
        if self.tiles.rules.parts:
            raise InputError("Samples cannot hold big tiles. Delete wfc_span, or solve the tile set's own rules.")
        self._cells = [numbered(sample, self.tiles) for sample in self._samples]
        self._turned = {turn: turned_numbers(self.tiles, turn) for turn in self.tiles.rotation.group}
        stated = {name: colour for sample in self._samples for name, colour in sample.colours.items()}
        self.colours: list[Colour] = [stated.get(name) or colour_of(name) for name in self.tiles.variants]
        """One for each of `tiles.variants`."""

    def solver(self, grid: Grid, seed: int = 0, candidates: Sequence[Requirement] = (), **options: Any) -> Solver:
        """`options` are those of `Solver`."""
        return Solver(self.rules, grid, seed, candidates, **options)

    def solve(self, grid: Grid, seed: int = 0, candidates: Sequence[Requirement] = (), **options: Any) -> Result:
        return self.solver(grid, seed, candidates, **options).run()

    def restate(self, grid: Grid, candidates: Sequence[Requirement]) -> tuple[Rules, Grid, list[Requirement]]:
        """The problem as the solver gets it."""
        return self.rules, grid, list(candidates)

    def check(
        self, grid: Grid, candidates: Sequence[Requirement] = (), constraints: Sequence[Constraint] = ()
    ) -> list[Finding]:
        """As `check`, with the constraints in terms of `tiles`."""
        return check_for(self._output(grid), *self.restate(grid, candidates), constraints)

    def _output(self, grid: Grid) -> Output:
        return Output.plain(self.rules, grid)

    def ground(self, grid: Grid) -> list[Demand]:
        """The bottom is filled as the samples' is, and what lies only low in them rises no higher than it does there.

        In flat samples, such as a picture seen from the side, the bottom is the -Y row.
        """
        axis = 2 if any(cells.shape[2] > 1 for cells in self._cells) else 1
        highest = np.full(len(self.tiles.variants), -1)
        at_bottom, aloft = np.zeros((2, len(highest)), dtype=np.bool_)
        for cells in self._cells:
            for height, layer in enumerate(np.moveaxis(cells, axis, 0)):
                present = self._with_turns(layer) if axis == 2 else np.isin(np.arange(len(highest)), layer)
                highest[present] = np.maximum(highest[present], height)
                at_bottom |= present & (height == 0)
                aloft |= present & (2 * height >= cells.shape[axis])
        heights = np.arange(grid.shape[axis]).reshape([-1 if each == axis else 1 for each in range(3)])
        low = at_bottom & ~aloft
        return [Demand("the ground", heights == 0, at_bottom)] + [
            Demand("the ground", heights > top, ~(low & (highest == top)), asks=False)
            for top in np.unique(highest[low])
        ]

    def _with_turns(self, cells: Ints) -> Bools:
        seen = np.unique(cells)
        return np.isin(np.arange(len(self.tiles.variants)), [turned[seen] for turned in self._turned.values()])

    def _forbidden_pairs(self) -> Bools | None:
        """`[axis, a, b]`: those that the tiles' `wfc_neighbors` and `wfc_never` keep apart, if there are any."""
        listed = any(tags.neighbors or tags.never for tags in self.tiles.tags.values())
        return ~allowed_by_lists(self.tiles) if listed else None
