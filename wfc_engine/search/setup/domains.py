"""Each cell's initial domain: what it may hold before any rule is applied. Cells that are alike share one."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ...base.arrays import Bools, Cell, Floats, Ints, to_bits, to_flags
from ...base.work import CHUNK, Work
from ...grid.grid import Grid
from ...problem.requirements import Demand, Kept, Requirement, Zone
from ...problem.rules import Rules
from .layout import Layout

_MOST_TO_NAME = 256
_MOST_NAMED_SINGLY = 15


class Domain(NamedTuple):
    """Sets of variants, and of zones, as bits."""

    allowed: int
    asked: int = 0
    zones: int = 0


class Domains:
    """`numbers[slot]` is a cell's place in `all`. Number 0 is for slots outside the grid."""

    def __init__(self, rules: Rules, layout: Layout) -> None:
        self._rules, self._layout = rules, layout
        self._weighted = to_bits(rules.weights > 0)
        self.all = [Domain(0), Domain((1 << len(rules)) - 1)]
        self._numbers = {self.all[1]: 1}
        self._zones: list[Zone] = []
        self.numbers = np.zeros(layout.size, dtype=np.int32)
        self._cells = layout.view(self.numbers)

    def options(self, domain: Domain) -> int:
        """A variant of weight 0 is an option only where it is asked for."""
        return domain.allowed & (self._weighted | domain.asked)

    def weights(self, zones: int) -> Floats:
        weights: Floats = self._rules.weights / self._rules.weights.max()
        for number, zone in enumerate(self._zones):
            if zones >> number & 1:
                weights = weights * (zone.factors / (zone.factors.max() or 1))
        return weights

    def fill(self, candidates: Bools | Sequence[Requirement], lifted: Sequence[Requirement] = ()) -> Work[None]:
        """`lifted` requirements forbid nothing, but still let in the variants of weight 0 that they ask for."""
        inside = self._layout.grid.inside
        for part in slabs(self._layout.grid):
            self._cells[part] = inside[part]
            yield
        if isinstance(candidates, np.ndarray):
            yield from self._read_array(candidates)
            return
        for requirement in candidates:
            yield from self._impose(requirement, binding=True)
        for requirement in lifted if not self._rules.weights.all() else ():
            yield from self._impose(requirement, binding=False)

    def _number(self, domain: Domain) -> int:
        if domain not in self._numbers:
            self._numbers[domain] = len(self.all)
            self.all.append(domain)
        return self._numbers[domain]

    def _read_array(self, candidates: Bools) -> Work[None]:
        packed_size = (len(self._rules) + 7) // 8
        numbers = np.empty(candidates.shape[:3], dtype=np.int32)
        for part in _parts(numbers.shape, max(1, min(CHUNK // 8, 8 * CHUNK // packed_size))):
            rows = np.packbits(candidates[part], axis=-1, bitorder="little").reshape(-1, packed_size)
            starts = np.flatnonzero(np.r_[True, (rows[1:] != rows[:-1]).any(axis=1)])
            found = [self._number(self._bare(int.from_bytes(row, "little"))) for row in map(bytes, rows[starts])]
            numbers[part] = np.repeat(found, np.diff(starts, append=len(rows))).reshape(numbers[part].shape)
            yield
        everywhere = np.broadcast_to(numbers, self._cells.shape)
        for part in slabs(self._layout.grid):
            self._cells[part] *= everywhere[part]
            yield

    def _bare(self, allowed: int) -> Domain:
        """An array of candidates asks for variants of weight 0 by leaving a cell no other."""
        return Domain(allowed, 0 if allowed & self._weighted else allowed)

    def _impose(self, requirement: Requirement, binding: bool) -> Work[None]:
        def narrowed(old: Domain, bits: int, asks: bool, zone: int = 0) -> Domain:
            asked = old.asked | (bits & ~self._weighted if asks else 0)
            return Domain(old.allowed & bits if binding else old.allowed, asked, old.zones | zone)

        if isinstance(requirement, Kept):
            yield from self._change(requirement.cells, lambda old, variant: narrowed(old, 1 << variant, True))
        elif isinstance(requirement, Zone):
            zone, bits = 1 << len(self._zones), to_bits(requirement.factors > 0)
            self._zones.append(requirement)
            yield from self._change(requirement.where, lambda old, _: narrowed(old, bits, False, zone))
        elif isinstance(requirement, Demand):
            bits, asks = to_bits(requirement.allowed), requirement.asks
            if not isinstance(requirement.where, tuple):
                yield from self._change(requirement.where, lambda old, _: narrowed(old, bits, asks))
            elif number := self._cells[requirement.where]:
                self._cells[requirement.where] = self._number(narrowed(self.all[number], bits, asks))
                yield

    def _change(self, where: Bools | Ints, change: Callable[[Domain, int], Domain]) -> Work[None]:
        """`where` holds flags, or variants and -1. `change` is called once for each distinct domain and variant."""
        span = len(self._rules)
        for part in slabs(self._layout.grid):
            cells, here = self._cells[part], where[part]
            chosen = (here if here.dtype == np.bool_ else here >= 0) & (cells > 0)
            keys = cells[chosen].astype(np.int64) * span + (0 if here.dtype == np.bool_ else here[chosen])
            distinct, back = np.unique(keys.astype(np.int64, copy=False), return_inverse=True)
            found = [self._number(change(self.all[key // span], key % span)) for key in distinct.tolist()]
            cells[chosen] = np.array(found, dtype=np.int32)[back]
            yield

    def as_demands(self) -> Work[list[Requirement]]:
        """Demands that say what an array of candidates said, so that an explanation can name them."""
        demands: list[Requirement] = []
        for number, domain in enumerate(self.all[2:] if len(self.all) <= _MOST_TO_NAME else (), 2):
            where, allowed = np.empty(self._cells.shape, dtype=np.bool_), to_flags(domain.allowed, len(self._rules))
            cells: list[Cell] = []
            for part in slabs(self._layout.grid):
                here = where[part] = self._cells[part] == number
                if len(cells) <= _MOST_NAMED_SINGLY:
                    found = np.argwhere(here)[: _MOST_NAMED_SINGLY + 1] + [span.start for span in part]
                    cells += map(tuple, found.tolist())
                yield
            asks = bool(domain.asked)
            if len(cells) <= _MOST_NAMED_SINGLY:
                demands += [Demand(f"the candidate list at {cell}", cell, allowed, asks) for cell in cells]
            else:
                demands.append(Demand(f"the candidate list of the cells like {cells[0]}", where, allowed, asks))
        return demands


def slabs(grid: Grid) -> list[tuple[slice, ...]]:
    return _parts(grid.shape, CHUNK)


def _parts(shape: tuple[int, ...], most: int) -> list[tuple[slice, ...]]:
    """Boxes of at most `most` cells that tile `shape`, long along x as the layout is."""
    dx = min(shape[0], most)
    dz = min(shape[2], most // dx)
    dy = most // (dx * dz)
    return [
        (slice(x, x + dx), slice(y, y + dy), slice(z, z + dz))
        for y in range(0, shape[1], dy)
        for z in range(0, shape[2], dz)
        for x in range(0, shape[0], dx)
    ]
