"""Between the output's cells, which hold tiles, and the solver's, which hold patterns.

The solver has a cell for each place where a window fits, at the window's least corner. An output cell is read from the
window whose corner it is; the last few along an axis, from further inside the last window.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from ..base.arrays import Bools, Cell, Ints
from ..base.work import Memo
from ..constraints.search.board_view import Box, Output
from ..grid.grid import Grid
from ..problem.requirements import Demand, Guide, Kept, Requirement, Zone
from ..problem.rules import Rules
from ..problem.validation import Candidates
from ..solver.solver import Result, Solver, Step
from ..solver.wishes import unmet_wishes


class Framing:
    def __init__(self, patterns: Ints, grid: Grid, tile_rules: Rules) -> None:
        self.patterns, self.grid, self._tile_rules = patterns, grid, tile_rules
        axes = zip(grid.shape, patterns.shape[1:], grid.periodic, strict=True)
        self._shape = tuple(length if wraps else max(length - n + 1, 1) for length, n, wraps in axes)
        mask = None
        if grid.mask is not None:
            mask = np.zeros(self._shape, dtype=np.bool_)
            for outer, inner, _ in self.parts():
                mask[inner] |= grid.mask[outer]
        self.corners = Grid(self._shape, grid.periodic, mask, grid.cell)

    def parts(self) -> Iterator[tuple[Box, Box, Ints]]:
        """Boxes of the output, each with the solver's cells that it is read from and the tile each pattern gives."""
        along = [
            [(slice(0, short), slice(0, short), 0)]
            + [(slice(at, at + 1), slice(short - 1, short), at - short + 1) for at in range(short, length)]
            for short, length in zip(self._shape, self.grid.shape, strict=True)
        ]
        for outer, inner, (x, y, z) in (zip(*choice, strict=True) for choice in product(*along)):
            yield outer, inner, self.patterns[:, x, y, z]

    def output(self) -> Output:
        return Output(self._tile_rules, self.grid, list(self.parts()))

    def source(self, cell: Cell) -> tuple[Cell, Ints]:
        """As `parts`, for one cell."""
        x, y, z = (min(at, short - 1) for at, short in zip(cell, self._shape, strict=True))
        return (x, y, z), self.patterns[:, cell[0] - x, cell[1] - y, cell[2] - z]

    def tiles(self, chosen: Ints) -> Ints:
        cells = np.empty(self.grid.shape, dtype=np.int32)
        for outer, inner, tiles in self.parts():
            cells[outer] = np.append(tiles, -1)[chosen[inner]]
        return np.where(self.grid.inside, cells, -1)

    def restate(self, requirements: Sequence[Requirement]) -> list[Requirement]:
        """They have been checked against the output's grid and tiles."""
        return [piece for each in requirements for piece in self._restated(each)]

    def restate_flags(self, allowed: Bools) -> Bools:
        """From `[x, y, z, variant]` to the same for the solver's cells and patterns."""
        allowed = np.broadcast_to(allowed.astype(np.bool_), (*self.grid.shape, allowed.shape[3]))
        flags = np.ones((*self._shape, len(self.patterns)), dtype=np.bool_)
        for outer, inner, tiles in self.parts():
            flags[inner] &= allowed[outer][..., tiles] | ~self.grid.inside[outer][..., None]
        return flags

    def _restated(self, each: Requirement) -> Iterator[Requirement]:
        if isinstance(each, Kept):
            for tile in np.unique(each.cells[each.cells >= 0]):
                yield from self._demands(
                    each.name, each.cells == tile, np.arange(1 + max(tile, self.patterns.max())) == tile
                )
        elif isinstance(each, Zone):
            inside = np.broadcast_to(each.where, self.grid.shape)[next(self.parts())[0]]
            yield Zone(each.name, inside, each.factors[self.patterns[:, 0, 0, 0]])
            if not each.factors.all():
                yield from self._demands(each.name, each.where, each.factors > 0)
        elif isinstance(each, Guide):
            for outer, inner, tiles in self.parts():
                labels = np.full(self._shape, -1)
                labels[inner] = each.labels[outer]
                yield Guide(each.name, labels, each.likes[:, tiles])
        elif not isinstance(each.where, tuple):
            yield from self._demands(each.name, each.where, each.allowed)
        else:
            corner, tiles = self.source(each.where)
            yield Demand(each.name, corner, each.allowed[tiles])

    def _demands(self, name: str, where: Bools, allowed: Bools) -> Iterator[Demand]:
        where = np.broadcast_to(where, self.grid.shape) & self.grid.inside
        for outer, inner, tiles in self.parts():
            if where[outer].any():
                corners = np.zeros(self._shape, dtype=np.bool_)
                corners[inner] = where[outer]
                yield Demand(name, corners, allowed[tiles])


class FramedSolver(Solver):
    """It solves for patterns, and reports tiles."""

    def __init__(
        self, rules: Rules, framing: Framing, seed: int, restated: Candidates, guides: list[Guide], **options: Any
    ) -> None:
        """`restated` is in terms of patterns, and `guides` in terms of tiles."""
        self._framing, self._tile_guides = framing, guides
        super().__init__(rules, framing.corners, seed, restated, **options)

    @property
    def result(self) -> Result | None:
        return self._result

    @result.setter
    def result(self, solved: Result | None) -> None:
        if solved:
            cells = self._framing.tiles(solved.cells)
            solved = replace(solved, cells=cells, unmet=unmet_wishes(self._tile_guides, cells))
        self._result = solved

    def step(self) -> Step | None:
        step = super().step()
        return step and replace(step, variant=int(self._framing.patterns[step.variant, 0, 0, 0]))

    def decided(self) -> Ints:
        """While it is watched, a cell counts as decided once all its patterns agree on the tile."""
        if self._search.journal.upcoming is None:
            return self._framing.tiles(super().decided())
        return np.where(self.option_counts() == 1, self._scan(lowest=True), -1)

    def option_counts(self) -> Ints:
        return self._scan(lowest=False)

    def options(self, cell: Cell) -> list[int]:
        if cell not in self._framing.grid:
            return []
        corner, tiles = self._framing.source(cell)
        return sorted(set(tiles[super().options(corner)].tolist()))

    def _output(self) -> Output:
        return self._framing.output()

    def _scan(self, lowest: bool) -> Ints:
        """For each output cell, how many tiles it may be; or the first of them."""
        problem, wave = self._prepared(), self._wave()
        slots, found = problem.layout.view(np.arange(problem.layout.size)), np.empty(self._framing.grid.shape, np.int32)
        for outer, inner, tiles in self._framing.parts():
            sets = [problem.choices.containing(tiles == tile) for tile in range(int(tiles.max()) + 1)]

            def measure(options: int, sets: list[int] = sets) -> int:
                possible = [tile for tile, patterns in enumerate(sets) if options & patterns]
                return min(possible, default=-1) if lowest else len(possible)

            measured = Memo(measure, problem.choices.memo_limit)
            found[outer] = np.reshape(
                [measured[wave[slot]] for slot in slots[inner].ravel().tolist()], found[outer].shape
            )
        return np.where(self._framing.grid.inside, found, -1 if lowest else 0)
