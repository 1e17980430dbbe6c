"""What each cell may hold at the start. Cells with the same options and weights share a palette."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints, to_bits, to_flags
from ..demands import Demand, Kept, Requirement, Zone
from ..errors import InputError
from ..grid import Grid
from ..rules import Rules
from .layout import Layout
from .work import CHUNK, Work


class Palette(NamedTuple):
    """Sets of variants, and of zones, as bits."""

    allowed: int
    asked: int = 0
    zones: int = 0


class Palettes:
    """`numbers[slot]` is a cell's place in `all`. Number 0 is for slots outside the grid."""

    def __init__(self, rules: Rules, layout: Layout) -> None:
        self._rules, self._layout = rules, layout
        self._weighted = to_bits(rules.weights > 0)
        self.all = [Palette(0), Palette((1 << len(rules)) - 1)]
        self._numbers = {self.all[1]: 1}
        self._zones: list[Zone] = []
        self.numbers = np.zeros(layout.size, dtype=np.int32)
        self._cells = layout.view(self.numbers)

    def options(self, palette: Palette) -> int:
        """A variant of weight 0 is an option only where it is asked for."""
        return palette.allowed & (self._weighted | palette.asked)

    def weights(self, zones: int) -> Floats:
        weights = self._rules.weights / self._rules.weights.max()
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

    def _number(self, palette: Palette) -> int:
        if palette not in self._numbers:
            self._numbers[palette] = len(self.all)
            self.all.append(palette)
        return self._numbers[palette]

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

    def _bare(self, allowed: int) -> Palette:
        """An array of candidates asks for variants of weight 0 by leaving a cell no other."""
        return Palette(allowed, 0 if allowed & self._weighted else allowed)

    def _impose(self, requirement: Requirement, binding: bool) -> Work[None]:
        def narrowed(old: Palette, bits: int, asks: bool, zone: int = 0) -> Palette:
            asked = old.asked | (bits & ~self._weighted if asks else 0)
            return Palette(old.allowed & bits if binding else old.allowed, asked, old.zones | zone)

        if isinstance(requirement, Kept):
            kept = requirement.cells
            yield from self._change(kept >= 0, kept, lambda old, variant: narrowed(old, 1 << variant, True))
        elif isinstance(requirement, Zone):
            zone, bits = 1 << len(self._zones), to_bits(requirement.factors > 0)
            self._zones.append(requirement)
            yield from self._change(requirement.where, None, lambda old, _: narrowed(old, bits, False, zone))
        else:
            bits, asks = to_bits(requirement.allowed), requirement.asks
            if not isinstance(requirement.where, tuple):
                yield from self._change(requirement.where, None, lambda old, _: narrowed(old, bits, asks))
            elif number := self._cells[requirement.where]:
                self._cells[requirement.where] = self._number(narrowed(self.all[number], bits, asks))
                yield

    def _change(self, where: Bools, detail: Ints | None, change: Callable[[Palette, int], Palette]) -> Work[None]:
        """Calls `change` once for each distinct pair of a palette and a detail among the cells `where`."""
        where, span = np.broadcast_to(where, self._cells.shape), len(self._rules)
        for part in slabs(self._layout.grid):
            cells = self._cells[part]
            chosen = where[part] & (cells > 0)
            keys = cells[chosen].astype(np.int64) * span + (0 if detail is None else detail[part][chosen])
            distinct, back = np.unique(keys, return_inverse=True)
            found = [self._number(change(self.all[key // span], key % span)) for key in distinct.tolist()]
            cells[chosen] = np.array(found, dtype=np.int32)[back]
            yield

    def as_demands(self, most_single: int = 256) -> Work[list[Requirement]]:
        """Demands that say what an array of candidates said, so that an explanation can name them."""
        demands: list[Requirement] = []
        for number, palette in enumerate(self.all[2:most_single], 2):
            where, allowed = self._cells == number, to_flags(palette.allowed, len(self._rules))
            cells = [(x, y, z) for x, y, z in np.argwhere(where)[:most_single].tolist()]
            asks = bool(palette.asked)
            if len(cells) < 16:
                demands += [Demand(f"the candidates at {cell}", cell, allowed, asks) for cell in cells]
            else:
                demands.append(Demand(f"the candidates at {cells[0]} and the cells like it", where, allowed, asks))
            yield
        return demands if len(self.all) <= most_single else []


def read_candidates(candidates: Any, rules: Rules, grid: Grid) -> Bools | list[Requirement]:
    """Checks the argument. An array comes back with four axes, those that only repeat cut to length 1."""
    if candidates is None:
        return []
    if isinstance(candidates, list | tuple) and all(isinstance(each, Demand | Zone | Kept) for each in candidates):
        return [_checked(each, rules, grid) for each in candidates]
    full = (*grid.shape, len(rules))
    try:
        flags = np.asarray(candidates)
        if flags.dtype.kind not in "biu":
            raise InputError(f"'candidates' must hold True and False, not {flags.dtype}.")
        flags = np.broadcast_to(flags, full)
    except InputError:
        raise
    except ValueError:
        raise InputError(f"'candidates' must be a bool array that broadcasts to (x, y, z, variants): {full}.") from None
    return flags[tuple(slice(None if stride else 1) for stride in flags.strides[:3])]


def _checked(requirement: Requirement, rules: Rules, grid: Grid) -> Requirement:
    if isinstance(requirement, Kept):
        fits = requirement.cells.shape == grid.shape and requirement.cells.max() < len(rules)
    else:
        values = requirement.factors if isinstance(requirement, Zone) else requirement.allowed
        fits = values.shape == (len(rules),)
        if not isinstance(requirement.where, tuple):
            lengths = zip(requirement.where.shape[::-1], grid.shape[::-1], strict=False)
            fits = fits and all(length in (1, full) for length, full in lengths)
        elif requirement.where not in grid:
            raise InputError(f"The grid has no cell for {requirement.name}: its size is {grid.shape}.")
    if not fits:
        raise InputError(f"The grid or the rules are not those that {requirement.name} was made for.")
    return requirement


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
