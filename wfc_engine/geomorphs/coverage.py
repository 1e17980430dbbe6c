"""Which kinds of tile a library lacks, and which of those matter most."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.errors import Finding, InputError
from ..grid.cell_shape import SQUARE
from ..tiles.geomorph import Geomorph
from ..tiles.geomorph_codes import DIGITS
from ..tiles.tileset import TileSet
from . import kinds

_OPPOSITE = [2, 3, 0, 1]
_NEXT = [1, 2, 3, 0]
# Roughly the share of sides that face the border of a small sealed map.
_BORDER_SHARE = 0.1


def coverage(kit: TileSet, most: int = 8) -> list[Finding]:
    """A summary; then what a sealed map cannot do without; then the `most` missing kinds that matter most."""
    library = _Library(kit)
    gaps = library.gaps(every_side=False)
    mirror = any(move.mirror for move in library.group)
    total = Geomorph.count(library.base, mirror, len(library.group) // (1 + mirror))
    covered = library.covered_count()
    summary = f"The library has {covered:,} of the {total:,} kinds in base {library.base}."
    findings = [Finding("coverage", summary), *library.blockers()]
    for geomorph, share in zip(kinds.from_numbers(gaps.numbers[:most], library.base), gaps.shares, strict=False):
        often = f"about 1 cell in {1 / share:,.0f}" if share < 0.5 else "most cells"
        findings.append(Finding("missing", f"Missing {geomorph} ({geomorph.kind}): it would suit {often}."))
    if (rest := len(gaps.numbers) - most) > 0:
        findings.append(Finding("missing_rare", f"{_more_kinds(rest)} would be called for less often."))
    if unused := total - covered - len(gaps.numbers):
        text = f"{_more_kinds(unused)} would add variety only: no tile has the sides for them."
        findings.append(Finding("missing_unused", text))
    return findings


def missing_codes(kit: TileSet, every_side: bool = True) -> list[Geomorph]:
    """A canonical code for each kind that the library lacks, those that matter most first.

    Without `every_side`, and always in base 32, they are only those made of sides that the library uses.
    """
    library = _Library(kit)
    every_side = every_side and library.base < 32
    kinds.require_few_codes(library.sides)
    return kinds.from_numbers(library.gaps(every_side).numbers, library.base)


@dataclass(frozen=True)
class _Gaps:
    numbers: Ints
    """Canonical codes, the most wanted first."""
    shares: Floats
    """How often neighbours, picked by weight with no look ahead, would call for each."""


class _Library:
    """The codes that a tile set can place, in every pose that it has."""

    def __init__(self, kit: TileSet) -> None:
        if not kit.geomorphs:
            raise InputError("No tile has a geomorph code. Tag some with wfc_geomorph, such as 0111.")
        self.base = kit.geomorph_base
        self.group = kit.rotation.group
        codes, self._tiles, weights = [], [], []
        for variant, weight in zip(kit.poses, kit.rules.weights.tolist(), strict=True):
            poses = kit.rotation.family(variant.tile).poses
            coded = next(filter(kit.geomorphs.__contains__, poses), None)
            if coded and weight:
                move = poses[coded].inverse().then(poses[variant.tile]).then(variant.rotation)
                codes.append(kit.geomorphs[coded].rotate(move).digits)
                self._tiles.append(variant.tile)
                weights.append(weight)
        self._codes = np.array(codes, dtype=np.int32).reshape(-1, 4)
        self._weights = np.array(weights) / max(weights, default=1)
        self._present = np.zeros(self.base**4, dtype=np.bool_)
        self._present[kinds.numbers(self._codes, self.base)] = True
        self.sides = kinds.completed(np.unique(self._codes).tolist(), self.base)

    def covered_count(self) -> int:
        """The kinds that are there in every allowed pose."""
        poses = [kinds.numbers(kinds.moved(self._codes, self.base, move), self.base) for move in self.group]
        return len(np.unique(np.min(poses, axis=0)[self._present[np.array(poses)].all(axis=0)]))

    def gaps(self, every_side: bool) -> _Gaps:
        codes = kinds.codes_of(range(self.base) if every_side else self.sides)
        codes = codes[~self._present[kinds.numbers(codes, self.base)]]
        numbers, kind_of = np.unique(kinds.canonical_numbers(codes, self.base, self.group), return_inverse=True)
        shares = np.bincount(kind_of, self._demand()[codes].prod(axis=1), minlength=len(numbers))
        order = np.argsort(-shares.round(12), kind="stable")
        return _Gaps(numbers[order], shares[order].astype(np.float64))

    def blockers(self) -> Iterator[Finding]:
        closed = self._codes == 0
        if not (closed & closed[:, _NEXT]).any(axis=0).all():
            text = "A sealed map needs a tile for each corner, with two closed sides that meet, such as 0011."
            yield Finding("blocks_border", text)
        reverse = kinds.reversed_digits(self.base)
        lonely: dict[int, Finding] = {}
        for side, across in enumerate(_OPPOSITE):
            for index in np.flatnonzero(~np.isin(reverse[self._codes[:, side]], self._codes[:, across])).tolist():
                digit, tile = int(self._codes[index, side]), self._tiles[index]
                if digit and digit not in lonely:
                    text = (
                        f"Nothing joins the side {DIGITS[digit]} of {tile}: that takes a tile with "
                        f"{DIGITS[reverse[digit]]} on its {SQUARE.side_names[across].upper()} side."
                    )
                    lonely[digit] = Finding("no_partner", text, tile=tile)
        yield from lonely.values()

    def _demand(self) -> Floats:
        """For each digit, how often a neighbour or the border calls for it."""
        offered = np.bincount(self._codes.ravel(), self._weights.repeat(4), minlength=self.base)
        demand: Floats = (offered + offered[kinds.reversed_digits(self.base)]) / (2 * offered.sum() or 1)
        demand *= 1 - _BORDER_SHARE
        demand[0] += 1 - demand.sum()
        return demand


def _more_kinds(count: int) -> str:
    return f"{count:,} more missing kind{'s' * (count > 1)}"
