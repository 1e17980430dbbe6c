"""The plainest possible solver and checker. It shares no code with the engine, only the conventions."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from wfc_engine import Grid, Rules, Solver

CELLS = ("square", "hex_flat", "hex_pointy")
ORDERS = ("auto", "sweep", "entropy", "fewest")

# The step along each axis of `allowed`. On hexagons the staggered coordinate is counted in half cells.
STEPS = {
    "square": [(1, 0, 0), (0, 1, 0), (0, 0, 1)],
    "hex_flat": [(0, 2, 0), (1, 1, 0), (1, -1, 0), (0, 0, 1)],
    "hex_pointy": [(1, 1, 0), (2, 0, 0), (1, -1, 0), (0, 0, 1)],
}


def stepped(kind, cell, step):
    (x, y, z), (dx, dy, dz) = cell, step
    if kind == "hex_flat":
        return x + dx, (2 * y + x % 2 + dy) // 2, z + dz
    if kind == "hex_pointy":
        return (2 * x + y % 2 + dx) // 2, y + dy, z + dz
    return x + dx, y + dy, z + dz


@dataclass
class Case:
    allowed: np.ndarray
    shape: tuple
    periodic: tuple = (False, False, False)
    cell: str = "square"
    mask: np.ndarray | None = None
    candidates: np.ndarray | None = None
    weights: np.ndarray | None = None

    @cached_property
    def rules(self):
        return Rules(self.allowed, self.weights)

    @cached_property
    def grid(self):
        return Grid(self.shape, self.periodic, self.mask, self.cell)

    def solver(self, order="auto", seed=0, **more):
        return Solver(self.rules, self.grid, seed, self.candidates, order=order, **more)

    @cached_property
    def inside(self):
        return np.ones(self.shape, dtype=bool) if self.mask is None else self.mask

    @cached_property
    def cells(self):
        return [cell for cell in product(*map(range, self.shape)) if self.inside[cell]]

    @cached_property
    def seams(self):
        """For each axis, the places in `cells` of every pair that touches along it."""
        places, seams = {cell: place for place, cell in enumerate(self.cells)}, []
        for step in STEPS[self.cell]:
            pairs = []
            for cell, place in places.items():
                axes = zip(stepped(self.cell, cell, step), self.shape, self.periodic, strict=True)
                other = tuple(at % length if wraps else at for at, length, wraps in axes)
                if other in places:
                    pairs.append((place, places[other]))
            seams.append(np.array(pairs, dtype=int).reshape(-1, 2).T)
        return seams

    def offered(self):
        """`[place, variant]`: the options before any rule is applied."""
        given = True if self.candidates is None else self.candidates
        return np.broadcast_to(given, (*self.shape, self.allowed.shape[1]))[self.inside].copy()

    def propagated(self, options):
        """Strikes out unsupported options everywhere, again and again, until there are none."""
        options = options.copy()
        while True:
            count = options.sum()
            for table, (here, there) in zip(self.allowed.astype(np.float32), self.seams, strict=True):
                options[here[here == there]] &= table.diagonal() > 0
                options[there] &= options[here] @ table > 0
                options[here] &= options[there] @ table.T > 0
            if options.sum() == count:
                return options

    def has_answer(self):
        """Tries every variant in every cell, and looks only at the seams with earlier cells."""
        offered, earlier = self.offered(), [[] for _ in self.cells]
        for table, pairs in zip(self.allowed.tolist(), self.seams, strict=True):
            for here, there in pairs.T.tolist():
                earlier[max(here, there)].append((table, here, there))

        def extend(chosen):
            place = len(chosen)
            if place == len(offered):
                return True
            tries = ([*chosen, variant] for variant in np.flatnonzero(offered[place]).tolist())
            return any(
                all(table[more[a]][more[b]] for table, a, b in earlier[place]) and extend(more) for more in tries
            )

        return extend([])

    def seams_fit(self, cells):
        """Whether every two decided cells that touch may do so."""
        held = cells[self.inside]
        return all(
            (table[held[here], held[there]] | (held[here] < 0) | (held[there] < 0)).all()
            for table, (here, there) in zip(self.allowed, self.seams, strict=True)
        )

    def is_answer(self, cells):
        if cells.shape != self.shape or (cells[~self.inside] != -1).any() or (cells[self.inside] < 0).any():
            return False
        return self.offered()[np.arange(len(self.cells)), cells[self.inside]].all() and self.seams_fit(cells)

    def shown_by(self, solver):
        """`[place, variant]`: the options that a solver reports."""
        options = np.zeros((len(self.cells), self.allowed.shape[1]), dtype=bool)
        for row, cell in zip(options, self.cells, strict=True):
            row[solver.options(cell)] = True
        return options
