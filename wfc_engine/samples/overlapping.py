"""Learns every small window of the samples."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, partial
from numbers import Integral
from typing import Any

import numpy as np

from ..base.arrays import Bools, Cell, Ints, frozen
from ..base.errors import InputError
from ..base.limits import MAX_VARIANTS
from ..constraints.search.board_view import Output
from ..grid.grid import Grid
from ..problem.requirements import Demand
from ..problem.rules import Labels, Rules
from ..problem.validation import Candidates, read_guides
from ..rotation.tile_rotation import TileRotation
from ..search.setup.prepare import require_solvable_size
from ..solver.solver import Solver
from ..tiles.tileset import TileSet
from .ground import heights_in
from .model import SampleModel
from .pattern_grid import FramedSolver, Framing
from .patterns import merged, row_numbers, too_many_patterns, turn_windows, windows_of
from .sample import Sample

_LARGEST_WINDOW = 16


class OverlappingModel(SampleModel):
    """Every window of the output occurs in a sample, or in a turned one.

    `n` is the window's size along x, y and z. One number serves every axis on which a sample is more than a cell long.
    """

    def __init__(
        self,
        samples: Sample | Sequence[Sample],
        n: int | Sequence[int] = 3,
        rotation: TileRotation | TileSet | None = None,
    ) -> None:
        super().__init__(samples, rotation)
        if self.tiles.cell_shape.sides != 4:
            raise InputError("The overlapping model is for square cells. On hexagons, use the adjacent model.")
        self.size = self._read_size(n)
        patterns, counts = self._find_patterns()
        self.patterns = frozen(patterns)
        """`[pattern, x, y, z]`: variants of `tiles`."""
        names = [self.tiles.variants[variant] for variant in patterns[:, 0, 0, 0].tolist()]
        self.rules = Rules(self._overlaps(), counts).changed(labels=Labels(names, names, self.tiles.cell_shape))

    def solver(self, grid: Grid, seed: int = 0, candidates: Candidates = (), **options: Any) -> Solver:
        given, guides = self.restate(grid, candidates)[2], read_guides(candidates, self.tiles.rules, grid)
        return FramedSolver(self.rules, self._framing(grid), seed, given, guides, **options)

    def restate(self, grid: Grid, candidates: Candidates) -> tuple[Rules, Grid, Any]:
        given, framing = self._checked(grid, candidates), self._framing(grid)
        require_solvable_size(self.rules, framing.corners)
        if not isinstance(given, list):
            return self.rules, framing.corners, framing.restate_flags(given)
        seam = [self._seam_only_at_the_top(framing.corners)] if self._has_a_seam_to_hide(given) else []
        return self.rules, framing.corners, [*framing.restate(given), *seam]

    def _seam_only_at_the_top(self, corners: Grid) -> Demand:
        """A window that runs from a sample's top into its bottom may stand only where the result does the same."""
        inner, up = self._find_patterns(wrap_upwards=False)[0], self._up
        numbers = row_numbers(np.concatenate([self.patterns, inner]))
        allowed = np.isin(numbers[: len(self.patterns)], numbers[len(self.patterns) :])
        below = heights_in(corners, up) <= corners.shape[up] - (self.size[up] if corners.periodic[up] else 0)
        return Demand("the ground", below, allowed, asks=False)

    def _output(self, grid: Grid, rules: Rules, inner: Grid) -> Output:
        return self._framing(grid).output()

    def _framing(self, grid: Grid) -> Framing:
        return Framing(self.patterns, grid, self.tiles.rules)

    def _read_size(self, n: Any) -> Cell:
        if isinstance(n, Integral):
            n = [n if any(cells.shape[axis] > 1 for cells in self._cells) else min(int(n), 1) for axis in range(3)]
        sizes = np.asarray(n)
        if (
            sizes.shape not in ((2,), (3,))
            or sizes.dtype.kind not in "iu"
            or not 1 <= sizes.min() <= sizes.max() <= _LARGEST_WINDOW
        ):
            raise InputError(f"A pattern is 1 to {_LARGEST_WINDOW} cells along each axis, such as 3, not {n!r}.")
        x, y, z = (*sizes.tolist(), 1)[:3]
        return x, y, z

    def _find_patterns(self, wrap_upwards: bool = True) -> tuple[Ints, Ints]:
        x, y, z = self.size
        found = []
        for sample, cells in zip(self._samples, self._cells, strict=True):
            in_sample = cache(partial(windows_of, cells, self._wraps(sample, wrap_upwards)))
            for turn, turned in self._turned.items():
                windows, counts = in_sample((y, x, z) if turn.degrees % 180 else (x, y, z))
                found.append((turned[turn_windows(windows, turn)], counts))
        windows, counts = (np.concatenate(parts) for parts in zip(*found, strict=True))
        usable = (windows >= 0).all(axis=(1, 2, 3)) & ~self._holds_forbidden_pair(windows)
        if not usable.any():
            raise InputError(
                f"No sample has a whole window of {x} x {y} x {z} cells. Use smaller patterns, or a larger sample."
            )
        patterns, counts = merged(windows[usable], counts[usable])
        if len(patterns) > MAX_VARIANTS:
            raise too_many_patterns(len(patterns))
        return patterns, counts

    def _holds_forbidden_pair(self, windows: Ints) -> Bools:
        found = np.zeros(len(windows), dtype=np.bool_)
        for axis, forbidden in enumerate(() if (pairs := self._forbidden_pairs()) is None else pairs):
            along = np.moveaxis(windows, axis + 1, 1)
            found |= forbidden[along[:, :-1], along[:, 1:]].any(axis=(1, 2, 3))
        return found

    def _overlaps(self) -> Bools:
        count = len(self.patterns)
        allowed = np.empty((3, count, count), dtype=np.bool_)
        for axis, table in enumerate(allowed):
            along = np.moveaxis(self.patterns, axis + 1, 1)
            numbers = row_numbers(np.concatenate([along[:, 1:], along[:, :-1]])).astype(np.int16)
            np.equal(numbers[:count, None], numbers[count:], out=table)
        return allowed
