"""Everything that is worked out once, before the first choice."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...base.arrays import Bools, Ints, to_bits
from ...base.errors import InputError
from ...base.limits import MAX_MEMORY, require_at_most
from ...base.work import CHUNK, Work, in_batches
from ...grid.grid import Grid
from ...grid.quad_grid import QuadGrid
from ...problem.requirements import Requirement
from ...problem.rules import Rules
from ..numpy_wave import OUTSIDE, PackedCells, SetTable, TooManySets
from ..wave import CONSISTENT, Wave, make_wave
from .choices import Choices
from .domains import Domains
from .layout import Layout
from .quad_layout import QuadLayout
from .support import Support

_WORTH_PACKING = 1024


@dataclass
class Looseness:
    known: bool = False
    reach: int | None = None
    scatters: bool = False


@dataclass
class Problem:
    rules: Rules
    layout: Layout
    domains: Domains
    choices: Choices
    support: Support
    start: Wave
    """What the candidates and the rules leave of each cell. Only `give_way` changes it."""
    emptied: int = CONSISTENT
    """The slot that they leave with nothing, if any."""
    symmetry_links: dict[int, list[int]] = field(default_factory=dict)
    """The slots that a symmetry ties each slot to."""
    give_way: Callable[[int, int], Work[None]] | None = None
    """Where `start` holds wishes: widens it round a slot at which the search has failed so many times."""
    looseness: Looseness = field(default_factory=Looseness)
    columns: dict[tuple[int, int], Any] = field(default_factory=dict)
    """The fast path's tables, which serve every attempt."""

    def with_symmetric(self, slots: list[int]) -> list[int]:
        if not self.symmetry_links:
            return slots
        found, seen = slots.copy(), set(slots)
        for slot in found:
            for linked in self.symmetry_links.get(slot, ()):
                if linked not in seen:
                    seen.add(linked)
                    found.append(linked)
        return found


def require_solvable_size(rules: Rules, grid: Grid) -> None:
    shape, axes = grid.cell_shape, len(rules.table)
    flat = grid.shape[2] == 1 and not grid.periodic[2]
    if axes != len(shape.axis_faces) and not (flat and axes == len(shape.axis_faces) - 1):
        raise InputError(
            f"The rules have {axes} axes, and a grid of '{grid.cell}' cells needs {len(shape.axis_faces)}. "
            "Give the tile set and the grid the same kind of cell."
        )
    if rules.cell_shape not in (None, shape):
        raise InputError(
            f"The rules are not for the grid's '{grid.cell}' cells. Give the tile set and the grid the same."
        )
    estimate = grid.cell_count * (64 + rules.table.shape[1] // 7)
    require_at_most(estimate >> 20, MAX_MEMORY >> 20, "MB of memory", "Use a smaller grid, or fewer variants.")


def prepare(
    rules: Rules,
    grid: Grid,
    candidates: Bools | Sequence[Requirement],
    merge: bool,
    lifted: Sequence[Requirement] = (),
    apart: Ints | None = None,
) -> Work[Problem]:
    """Variants are merged only if they follow the same rules, or with `apart`, if they have the same number in that."""
    layout = QuadLayout(grid) if isinstance(grid, QuadGrid) else Layout(grid)
    merge = merge and len(layout.ways) == len(layout.faces)  # variants of one kind may turn into different kinds
    domains = Domains(rules, layout)
    yield from domains.fill(candidates, lifted)
    choices = Choices(rules, domains)
    yield from choices.build(merge, apart)
    support = Support(choices, len(layout.ways))
    yield from support.build(rules, choices, layout)
    problem = Problem(rules, layout, domains, choices, support, (yield from make_wave(layout, choices, support)))
    problem.emptied = yield from _first_wave(problem)
    return problem


def _first_wave(problem: Problem) -> Work[int]:
    layout, set_table = problem.layout, SetTable(problem.choices, problem.support)
    own_neighbour = _fit_beside_themselves(problem)
    found: list[int] = []
    yield from in_batches(
        lambda sets: found.extend(set_table.number(offered & own_neighbour) for offered in sets),
        problem.choices.by_domain,
    )
    by_domain = np.array(found)
    packed = PackedCells(layout, set_table, np.empty(layout.size, dtype=np.int32))
    problem.start.cells = packed
    barren = CONSISTENT
    for start in range(0, layout.size, CHUNK):
        domains = problem.domains.numbers[start : start + CHUNK]
        numbers = packed.numbers[start : start + CHUNK] = by_domain.take(domains)
        if barren == CONSISTENT and (empty := (numbers == OUTSIDE) & (domains > 0)).any():
            barren = start + int(empty.argmax())
        yield
    if barren != CONSISTENT:
        return barren
    if layout.size >= _WORTH_PACKING and not isinstance(layout, QuadLayout):
        try:
            return (yield from _propagate_packed(packed))
        except TooManySets:
            pass
    cells = problem.start.cells = yield from packed.unpack()
    for start in range(0, layout.size, CHUNK):
        slots = [slot for slot, options in enumerate(cells[start : start + CHUNK], start) if options]
        if (emptied := (yield from problem.start.propagate(slots, []))) != CONSISTENT:
            return emptied
        yield
    return CONSISTENT


def _propagate_packed(packed: PackedCells) -> Work[int]:
    for start in range(0, len(packed.numbers), 8 * CHUNK):
        packed.set_table.require_room()
        slots = (packed.numbers[start : start + 8 * CHUNK] != OUTSIDE).nonzero()[0] + start
        if (emptied := (yield from packed.propagate(slots))) != CONSISTENT:
            return emptied
    return CONSISTENT


def _fit_beside_themselves(problem: Problem) -> int:
    """On an axis of length 1 that wraps, each cell is its own neighbour. Propagation alone would not see that."""
    layout, choices = problem.layout, problem.choices
    fits = choices.everything
    for face, offsets in zip(layout.faces, zip(*layout.offsets, strict=True), strict=True):
        if not any(offsets):
            fits &= to_bits(problem.rules.across(layout.grid.cell_shape, face).diagonal()[choices.kinds])
    return fits
