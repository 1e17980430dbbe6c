"""Reads the wave out as arrays."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from operator import or_

import numpy as np

from ..base.arrays import Bools, Ints
from ..base.work import CHUNK, Memo, Work
from ..grid.quad_grid import QuadGrid
from ..problem.twists import across_twist
from .numpy_wave import PackedCells
from .rng import Rng
from .setup.domains import slabs
from .setup.prepare import Problem
from .wave import Cells, Overlay


def decided_variants(problem: Problem, cells: Cells, rng: Rng) -> Work[Ints]:
    """`[x, y, z]`: each cell's variant, and -1 where there is none yet."""
    chosen = yield from _measure(problem, cells, lambda bits: bits.bit_length() - 1 if bits.bit_count() == 1 else -1)
    for start in range(0, len(chosen), CHUNK):
        slots = (chosen[start : start + CHUNK] >= 0).nonzero()[0] + start
        chosen[slots] = problem.choices.pick_variants(chosen.take(slots), slots, rng)
        yield
    return (yield from _as_grid(problem, chosen))


def option_counts(problem: Problem, cells: Cells) -> Work[Ints]:
    """`[x, y, z]`: how many variants each cell may still be. A decided cell counts 1."""
    choices = problem.choices

    def count(options: int) -> int:
        return len(choices.variants_in(options)) if options & (options - 1) else options.bit_count()

    return (yield from _as_grid(problem, (yield from _measure(problem, cells, count))))


def without_broken_seams(cells: Ints, problem: Problem) -> Ints:
    """Caught while a choice propagates, two decided cells may not yet know that they clash. Both are left out."""
    rules, grid = problem.rules, problem.layout.grid
    kinds = np.where(cells < 0, -1, rules.kind_of.astype(np.int32).take(cells))
    for face in problem.layout.faces:
        others = grid.across(kinds, face, -1)
        fits = rules.across(grid.cell_shape, face)[kinds, others]
        if isinstance(grid, QuadGrid) and face < 4:
            for twist in set(grid.twists[:, face].tolist()) - {0}:
                table, rows = across_twist(rules, face, twist, np.arange(len(rules))), grid.twists[:, face] == twist
                fits[rows] = table[cells, grid.across(cells, face, -1)][rows]
        cells[(others >= 0) & ~fits] = -1
    return cells


def options_anywhere(problem: Problem, where: Bools) -> int:
    """The choices that the first wave leaves in at least one of the cells `where`."""
    cells, slots = problem.start.cells, problem.layout.view(np.arange(problem.layout.size))[where]
    if isinstance(cells, PackedCells):
        slots = slots[np.unique(cells.numbers[slots], return_index=True)[1]]
    return reduce(or_, {cells[slot] for slot in slots.tolist()}, 0)


def _measure(problem: Problem, cells: Cells, measure: Callable[[int], int]) -> Work[Ints]:
    if isinstance(cells, Overlay):
        values: Ints = yield from _measure(problem, cells.under, measure)
        values[list(cells)] = list(map(measure, cells.values()))
        return values
    values = np.empty(problem.layout.size, dtype=np.int32)
    remembered = Memo(measure, problem.choices.memo_limit).__getitem__
    for start in range(0, len(values), CHUNK):
        part = slice(start, start + CHUNK)
        if isinstance(cells, PackedCells):
            values[part] = np.array(list(map(remembered, cells.set_table.sets))).take(cells.numbers[part])
        else:
            assert isinstance(cells, list)
            values[part] = np.fromiter(map(remembered, cells[part]), np.int32)
        yield
    return values


def _as_grid(problem: Problem, values: Ints) -> Work[Ints]:
    cells = np.empty(problem.layout.grid.shape, dtype=np.int32)
    view = problem.layout.view(values)
    for part in slabs(problem.layout.grid):
        cells[part] = view[part]
        yield
    return cells
