"""Learns every small window of the samples."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, cached_property, partial
from numbers import Integral
from typing import Any

import numpy as np

from ..base.arrays import Bools, Cell, Ints, frozen, tally
from ..base.errors import Finding, InputError
from ..base.limits import MAX_VARIANTS
from ..constraints.constraint import Constraint, read_constraints
from ..constraints.search.board_view import Output
from ..grid.grid import Grid
from ..problem.requirements import Demand, Requirement
from ..problem.rules import Labels, Rules
from ..problem.validation import Candidates, read_guides
from ..rotation.tile_rotation import TileRotation
from ..search.setup.prepare import require_solvable_size
from ..solver.solver import Solver
from ..tiles.tileset import TileSet
from .ground import THE_GROUND, heights_in
from .model import SampleModel
from .pasting.habits import Habits
from .pasting.library import Library, holds_pair, no_whole_window
from .pasting.solver import PastingSolver
from .pattern_grid import FramedSolver, Framing
from .patterns import merged, row_numbers, too_many_patterns, turn_windows, windows_of
from .sample import Sample

_LARGEST_WINDOW = 16
_MOST_TO_PROPAGATE_IN_LAYERS = 1500
"""Past so many patterns, buildings in air come quicker and better by pasting."""


class OverlappingModel(SampleModel):
    """Every window of the output occurs in a sample, or in a turned one.

    `n` is the window's size along x, y and z. One number serves every axis on which a sample is more than a cell long.
    A large sample is put together by pasting, which keeps buildings clear of the sides and top unless `cut_off`.
    """

    def __init__(
        self,
        samples: Sample | Sequence[Sample],
        n: int | Sequence[int] = 3,
        rotation: TileRotation | TileSet | None = None,
        *,
        cut_off: bool = False,
    ) -> None:
        super().__init__(samples, rotation)
        if self.tiles.cell_shape.sides != 4:
            raise InputError("The overlapping model is for square cells. On hexagons, use the adjacent model.")
        self.size = self._read_size(n)
        named = [n for n, pose in enumerate(self.tiles.poses) if self.tiles.tags[pose.tile].invisible]
        self._air = next((n for n in named if any((cells == n).any() for cells in self._cells)), None)
        self._cut_off, wraps = bool(cut_off), (sample.periodic for sample in self._samples)
        self._library = Library(
            list(zip(self._cells, wraps, strict=True)), self.size, self._turned, self._air, self._forbidden_pairs()
        )
        self.pattern_count = len(self._library.patterns)
        """With those that standing in air adds."""
        is_a_scene = self._air is not None and not self.map and self._up == 2 and self.size[2] > 1
        self._pastes = self.pattern_count > (_MOST_TO_PROPAGATE_IN_LAYERS if is_a_scene else MAX_VARIANTS)
        if not self._pastes:
            self.pattern_count = len(self.patterns)

    @cached_property
    def _patterns_and_counts(self) -> tuple[Ints, Ints]:
        self._require_few_patterns("for the live view and explanations")
        return self._find_patterns()

    @property
    def patterns(self) -> Ints:
        """`[pattern, x, y, z]`: variants of `tiles`."""
        return frozen(self._patterns_and_counts[0])

    @cached_property
    def rules(self) -> Rules:  # type: ignore[override]
        names = [self.tiles.variants[variant] for variant in self.patterns[:, 0, 0, 0].tolist()]
        rules = Rules(self._overlaps(), self._patterns_and_counts[1])
        return rules.changed(labels=Labels(names, names, self.tiles.cell_shape))

    def solver(self, grid: Grid, seed: int = 0, candidates: Candidates = (), **options: Any) -> Solver:
        def by_propagation() -> Solver:
            given = self._with_buildings(grid, seed, candidates)
            guides = read_guides(candidates, self.tiles.rules, grid)
            return FramedSolver(self.rules, self._framing(grid), seed, self.restate(grid, given)[2], guides, **options)

        if not self._pastes:
            return by_propagation()
        given = self._checked(grid, candidates)
        if needs := _what_needs_propagation(given, options):
            self._require_few_patterns(f"for {needs}")
            return by_propagation()
        assert isinstance(given, list)
        otherwise = by_propagation if self.pattern_count <= MAX_VARIANTS else None
        return PastingSolver(self._habits, self.tiles.rules, grid, seed, given, otherwise, **options)

    def check(self, grid: Grid, candidates: Candidates = (), constraints: Sequence[Constraint] = ()) -> list[Finding]:
        if self._pastes and not constraints:
            self._checked(grid, candidates)
            return list(self._idle_tags())
        self._require_few_patterns("for constraints")
        return super().check(grid, candidates, constraints)

    @cached_property
    def _habits(self) -> Habits:
        air = int(tally(self._cells[0][:, :, -1]).argmax()) if self._air is None else self._air
        closed = self._air is not None and not self.map and self._up == 2 and not self._cut_off
        return Habits(self._library, self._cells, air, self._samples[0].periodic, closed)

    def _require_few_patterns(self, what: str) -> None:
        if self._pastes and self.pattern_count > MAX_VARIANTS:
            raise too_many_patterns(self.pattern_count, limit=MAX_VARIANTS, what=f" {what}")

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
        return Demand(THE_GROUND, below, allowed, asks=False)

    def _output(self, grid: Grid, rules: Rules, inner: Grid) -> Output:
        return self._framing(grid).output()

    def _framing(self, grid: Grid) -> Framing:
        return Framing(self.patterns, grid, self.tiles.rules)

    def _read_size(self, n: Any) -> Cell:
        if isinstance(n, Integral):
            n = [n if any(cells.shape[axis] > 1 for cells in self._cells) else min(int(n), 1) for axis in range(3)]
            n[2] = min(n[2], self._cells[0].shape[2]) if self.map else n[2]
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
        usable = (windows >= 0).all(axis=(1, 2, 3)) & ~holds_pair(windows, self._forbidden_pairs())
        if not usable.any():
            raise no_whole_window(self.size)
        patterns, counts = merged(windows[usable], counts[usable])
        if len(patterns) > MAX_VARIANTS:
            raise too_many_patterns(len(patterns), limit=MAX_VARIANTS)
        return patterns, counts

    def _overlaps(self) -> Bools:
        count = len(self.patterns)
        allowed = np.empty((3, count, count), dtype=np.bool_)
        for axis, table in enumerate(allowed):
            along = np.moveaxis(self.patterns, axis + 1, 1)
            numbers = row_numbers(np.concatenate([along[:, 1:], along[:, :-1]])).astype(np.int16)
            np.equal(numbers[:count, None], numbers[count:], out=table)
        return allowed


def _what_needs_propagation(given: Bools | list[Requirement], options: dict[str, Any]) -> str:
    if constraints := read_constraints(options.get("constraints")):
        return f"a constraint such as {constraints[0]}"
    if (order := str(options.get("order", "")).strip().lower()) in ("entropy", "fewest"):
        return f"the order '{order}'"
    return "" if isinstance(given, list) else "an array of candidates"
