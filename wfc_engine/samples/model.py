"""What the two ways of learning have in common."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from ..base.arrays import Bools, Ints
from ..base.colours import Colour, colour_of
from ..base.errors import Finding, InputError, listing
from ..constraints.constraint import Constraint
from ..constraints.search.board_view import Output
from ..explain.check import check_for
from ..grid.cell_shape import cell_shape
from ..grid.grid import Grid
from ..grid.quad_grid import QuadGrid
from ..problem.requirements import Demand, Requirement
from ..problem.rules import Rules
from ..problem.validation import Candidates, read_candidates, read_guides
from ..rotation.tile_rotation import TileRotation
from ..search.rng import Rng
from ..solver.solver import Result, Solver
from ..tiles.tileset import TileSet
from .ground import Ground, building_sites, ground_demands, heights_in, upward_axis
from .sample import Sample
from .vocabulary import allowed_by_lists, numbered, tile_set_for, turned_numbers, with_flips


class SampleModel:
    """Results, anchors and borders are in terms of `tiles`, whatever the model solves for inside."""

    rules: Rules

    def __init__(
        self, samples: Sample | Sequence[Sample], rotation: TileRotation | TileSet | None, cell: str | None = None
    ) -> None:
        listed = list(samples) if isinstance(samples, Iterable) else [samples]
        if not listed or not all(isinstance(sample, Sample) for sample in listed):
            raise InputError("A model learns from a Sample, or from a list of them.")
        if not isinstance(rotation, TileRotation | TileSet | None):
            raise InputError(f"A model turns its samples by a TileRotation or a TileSet, not by {rotation!r}.")
        self._samples: list[Sample] = listed
        self.map = listed[0].map
        """The Tiled map that it learned from, if it did."""
        if self.map:
            _require_same_tile_sets(listed)
            cell, rotation = (
                cell or self.map.cell,
                with_flips(rotation, listed) if isinstance(rotation, TileRotation) else rotation,
            )
        self.tiles = (
            rotation if isinstance(rotation, TileSet) else tile_set_for(listed, rotation or TileRotation(1), cell)
        )
        if cell and cell_shape(cell) != self.tiles.cell_shape:
            raise InputError(
                f"The tile set is for '{self.tiles.cell_shape.name}' cells, not '{cell}'. Leave 'cell' out."
            )
        if self.tiles.rules.parts:
            raise InputError("Samples cannot hold big tiles. Delete wfc_span, or solve the tile set's own rules.")
        self._cells = [numbered(sample, self.tiles) for sample in self._samples]
        self._turned = {turn: turned_numbers(self.tiles, turn) for turn in self.tiles.rotation.group}
        stated = {name: colour for sample in self._samples for name, colour in sample.colours.items()}
        self.colours: list[Colour] = [stated.get(name) or colour_of(name) for name in self.tiles.variants]
        """One for each of `tiles.variants`."""
        self._up = upward_axis(self._cells)

    def solver(self, grid: Grid, seed: int = 0, candidates: Candidates = (), **options: Any) -> Solver:
        """`options` are those of `Solver`."""
        rules, grid, given = self.restate(grid, self._with_buildings(grid, seed, candidates))
        return Solver(rules, grid, seed, given, **options)

    def solve(self, grid: Grid, seed: int = 0, candidates: Candidates = (), **options: Any) -> Result:
        return self.solver(grid, seed, candidates, **options).run()

    def restate(self, grid: Grid, candidates: Candidates) -> tuple[Rules, Grid, Any]:
        """The problem as the solver gets it."""
        raise NotImplementedError

    def check(self, grid: Grid, candidates: Candidates = (), constraints: Sequence[Constraint] = ()) -> list[Finding]:
        """As `check`, with the constraints in terms of `tiles`."""
        rules, inner, given = self.restate(grid, candidates)
        return [*check_for(self._output(grid, rules, inner), rules, inner, given, constraints), *self._idle_tags()]

    def _output(self, grid: Grid, rules: Rules, inner: Grid) -> Output:
        """How the result on `grid` is read from the restated problem."""
        return Output.plain(rules, inner)

    def _checked(self, grid: Grid, candidates: Candidates) -> Bools | list[Requirement]:
        if isinstance(grid, QuadGrid):
            raise InputError("Rules from samples need a plain grid. On a mesh of quads, use a tile set.")
        if not isinstance(grid, Grid):
            raise InputError(f"A model fills a Grid, such as Grid((10, 10, 1)), not {grid!r}.")
        if grid.cell_shape != self.tiles.cell_shape:
            raise InputError(
                f"The samples were learned as '{self.tiles.cell_shape.name}' cells, and the grid has '{grid.cell}'. "
                f"If they are drawn on such cells, learn them with AdjacentModel(..., cell='{grid.cell}')."
            )
        given = read_candidates(candidates, self.tiles.rules, grid)
        return (
            [*given, *self._layers(grid), *read_guides(candidates, self.tiles.rules, grid)]
            if isinstance(given, list)
            else given
        )

    def _layers(self, grid: Grid) -> list[Demand]:
        """A map's layers are not heights: each keeps to its own tiles."""
        if not (self.map and 1 < grid.shape[2] == self._cells[0].shape[2]):
            return []
        own = np.any(
            [
                list(map(self._in_layer, np.moveaxis(cells, 2, 0)))
                for cells in self._cells
                if cells.shape[2] == grid.shape[2]
            ],
            axis=0,
        )
        return [
            Demand(f"the layer '{name}'", heights_in(grid, 2) == z, own[z], asks=False)
            for z, name in enumerate(self.map.layers)
        ]

    def _idle_tags(self) -> Iterator[Finding]:
        """Tags that the user may expect to count, and that do not."""
        seen = {self.tiles.poses[n].tile for cells in self._cells for n in np.flatnonzero(self._with_turns(cells))}
        if weighted := [tile for tile, tags in self.tiles.tags.items() if tile in seen and tags.weight is not None]:
            text = (
                f"wfc_weight does nothing on {listing(weighted)}: a tile is chosen as often as it occurs in the "
                "samples. Change the samples, or add a zone."
            )
            yield Finding("idle_weight", text, tile=weighted[0])

    def ground(self, grid: Grid) -> list[Demand]:
        """The bottom is filled as the samples' is, and what lies only low in them rises no higher than it does there.

        In flat samples, such as a picture seen from the side, the bottom is the -Y row.
        """
        self._checked(grid, None)
        layers = [np.array(list(map(self._in_layer, np.moveaxis(cells, self._up, 0)))) for cells in self._cells]
        return ground_demands(layers, heights_in(grid, self._up))

    def _with_buildings(self, grid: Grid, seed: int, candidates: Any) -> Any:
        """On a ground, air is always the easiest choice. So a guide of the lowest rank wishes for what stands on it."""
        listed = candidates if isinstance(candidates, list | tuple) else ()
        solid = ~np.array(self.tiles.invisible)
        if self._up != 2 or solid.all() or not any(isinstance(each, Ground) for each in listed):
            return candidates
        shares = np.append(solid, False)[self._cells[0]].mean(axis=(0, 1))
        return [*listed, *building_sites(shares, solid, grid, Rng(seed))]

    def _has_a_seam_to_hide(self, given: Bools | list[Requirement]) -> bool:
        """In a sample that wraps upwards the ground lies on the sky, which is not to be learned as a place for it."""
        grounded = isinstance(given, list) and any(isinstance(each, Ground) for each in given)
        return grounded and any(sample.periodic[self._up] for sample in self._samples)

    def _wraps(self, sample: Sample, upwards: bool) -> list[bool]:
        return [wraps and (upwards or axis != self._up) for axis, wraps in enumerate(sample.periodic)]

    def _in_layer(self, layer: Ints) -> Bools:
        return self._with_turns(layer) if self._up == 2 else np.isin(np.arange(len(self.tiles.variants)), layer)

    def _with_turns(self, cells: Ints) -> Bools:
        seen = np.unique(cells)
        return np.isin(np.arange(len(self.tiles.variants)), [turned[seen] for turned in self._turned.values()])

    def _forbidden_pairs(self) -> Bools | None:
        """`[axis, a, b]`: those that the tiles' `wfc_neighbors` and `wfc_never` keep apart, if there are any."""
        listed = any(tags.neighbors or tags.never for tags in self.tiles.tags.values())
        return ~allowed_by_lists(self.tiles) if listed else None


def _require_same_tile_sets(samples: Sequence[Sample]) -> None:
    if len({tuple(sample.map.tile_sets) for sample in samples if sample.map}) > 1:
        raise InputError("The maps use different tile sets, so one number means two tiles. Give them all the same.")
