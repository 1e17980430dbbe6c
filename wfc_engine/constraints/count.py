"""Count: how many of some tiles there are."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from fractions import Fraction
from itertools import islice
from typing import Any

import numpy as np

from ..base.arrays import Bools, Ints, to_bits
from ..base.errors import InputError
from ..base.work import BATCH, Work
from .arguments import Tiles, leads_of, select, tidied_tiles, tile_words, whole_number
from .board import Board, Change, quick
from .constraint import BuiltIn
from .enforcer import AMOUNTS, ANY, Enforcer, Impossible, Options, Repairer
from .proposal import Proposal
from .volumes import cells_within, read_volume, volume_words

Amount = int | str
"""A number of tiles, or a share of the grid's cells such as `30%`."""
_SHARE = re.compile(r"\s*(\d{1,3}(?:[.,]\d{1,9})?)\s*%\s*")
_SHARE_AT_EDGES = 0.85
_WORTH_A_REGION = 20
"""Fewer than one cell in so many are left to repairs."""
_MARGIN = 1.08
"""A region is wished larger than it must be, since its rim is seldom met."""


@dataclass(frozen=True)
class Count(BuiltIn):
    """There are at `least`, at `most` or `exactly` so many of `tiles`: in the grid, or `within` a part of it.

    That is a box, as two opposite corner cells, or a bool array of the grid's shape.
    """

    tiles: Tiles
    _: KW_ONLY
    least: Amount | None = None
    most: Amount | None = None
    exactly: Amount | None = None
    within: Any = None

    def __post_init__(self) -> None:
        vars(self).update(tiles=tidied_tiles(self.tiles), **{key: _tidied(key, value) for key, value in self._given()})
        vars(self).update(within=read_volume(self.within))
        if not self._given() or (self.exactly is not None and len(self._given()) > 1):
            raise InputError("Count takes 'least', 'most' or both; or else 'exactly'.")
        least, most = self.least, self.most
        if least is not None and most is not None and type(least) is type(most) and _of(least, 1) > _of(most, 1):
            raise InputError(f"{self} can never hold: the least is more than the most. Swap them.")

    def __str__(self) -> str:
        amounts = " and ".join(f"{'at ' * (key != 'exactly')}{key} {value}" for key, value in self._given())
        return f"Count ({tile_words(self.tiles)}: {amounts}{volume_words(self.within)})"

    def _given(self) -> list[tuple[str, Amount]]:
        return [(key, value) for key in ("least", "most", "exactly") if (value := getattr(self, key)) is not None]

    def _enforcers(self, board: Board) -> list[Enforcer]:
        chosen, cells = select(board, self.tiles), cells_within(board, self.within)
        leads = leads_of(board.rules, chosen)
        whole = chosen if board.rules.parts is None else leads[board.rules.parts.lead]
        counters: dict[bytes, Counter] = {}
        for key, amount in self._given():
            counted, number = whole if isinstance(amount, str) else leads, _of(amount, len(cells))
            counter = counters.setdefault(counted.tobytes(), Counter(board, counted, cells))
            if key != "most":
                counter.least = math.ceil(number) if key == "least" else math.floor(number + Fraction(1, 2))
                counter.asks_for = whole & (counter.least > 0)
            if key != "least":
                counter.most = math.floor(number) if key == "most" else counter.least
        return list(counters.values())


class Counter(Enforcer):
    """Adds or takes away tiles at cells that are drawn at random from the whole grid."""

    stage = AMOUNTS
    sees_all = True

    def __init__(self, board: Board, counted: Bools, cells: Ints) -> None:
        super().__init__(board, counted)
        self.cells, within = cells, np.zeros(board.size + 1, dtype=np.bool_)
        within[cells] = True
        self._within, self._whole_grid = quick(within), len(cells) == len(board.inside)
        self.least, self.most, self.bits = 0, board.size, to_bits(counted)
        self._counted = np.append(counted, False)
        self._count = self._judged = 0

    def restrict(self) -> Iterable[tuple[Ints, int]]:
        return [(self.cells, ~self.bits)] if self.most == 0 else []

    def survey(self) -> Work[Ints]:
        inside = self.cells
        holds = self._counted[self.board.array[inside]]
        self._count = int(np.count_nonzero(holds))
        self.cost = self._miss(self._count)
        yield
        faults: Ints = inside[holds if self._count > self.most else ~holds | holds.all()]
        return faults if self.cost else faults[:0]

    def repair(self, faults: Ints, repairer: Repairer) -> Work[None]:
        if repairer.effort:
            # Where lone cells are hard to change, a region's edge is easier.
            holds = self._counted[self.board.array] == (self._count < self.least)
            holds[-1] = False
            at_edge = np.logical_or.reduce(
                [holds[others[faults]] for others in self.board.beyond.values()], initial=False
            )
            faults = faults[at_edge] if at_edge.any() and repairer.random() < _SHARE_AT_EDGES else faults
        for count, cell in enumerate(repairer.shuffled(faults), 1):
            if not self._miss(self._count) or repairer.tired:
                return
            wanted = self.bits if self._count < self.least else ~self.bits
            room = self.most - self._count if self._count < self.least else self._count - self.least
            fits = repairer.copies(cell) <= room or repairer.random() * 64 < repairer.effort
            if fits and not wanted >> self.board.tiles[cell] & 1 and repairer.may(cell) & wanted:
                yield from repairer.try_patch({cell: wanted}, must_gain=repairer.random() * 16 >= repairer.effort)
            if count % 1024 == 0:
                yield

    def propose(self, proposal: Proposal) -> Work[None]:
        """Blobs, as far as can be from what is wished already."""
        size = len(self.cells)
        for variants, least in ((self.bits, self.least), (~self.bits, size - self.most)):
            same, other = proposal.wished_for(variants), proposal.wished_for(~variants)
            lacking = min(math.ceil(least * _MARGIN), (least + size) // 2) - int(same[self.cells].sum())
            if least * _WORTH_A_REGION >= size and same[self.cells].sum() < least:
                room = proposal.steps_from(other, 2 * proposal.scale) + 2 * proposal.noise(proposal.scale)
                free = self.cells[~(same | other)[self.cells]]
                fitting = (
                    cell
                    for cell in free[np.argsort(-room[free], kind="stable")].tolist()
                    if proposal.repairer.may(cell) & variants
                )
                proposal.wish(islice(fitting, lacking), variants)
                yield

    def judge(self, change: Change, effort: int) -> int:
        bits, tiles, within = self.bits, self.board.tiles, self._within
        gains = ((bits >> tiles[cell] & 1) - (bits >> old & 1) for cell, old in change.items() if within[cell])
        self._judged = self._count + sum(gains)
        return self._miss(self._judged) - self._miss(self._count)

    def accept(self) -> None:
        self._count = self._judged

    def likes(self, cell: int) -> int:
        if not self._within[cell]:
            return ANY
        return self.bits if self.bits >> self.board.tiles[cell] & 1 else ~self.bits

    def prune(self, options: Options, changed: Sequence[int]) -> Work[None]:
        sure, unsure, bits, of = 0, [], self.bits, options.of
        group = 0 if self._whole_grid and options.keeps_copies_alike(bits) else 1
        for start in range(0, len(self.cells), BATCH):
            possible = [cell for cell in self.cells[start : start + BATCH].tolist() if of(cell) & bits]
            group = group if group == 1 else math.gcd(group, *map(options.copies, possible))
            unsure += (more := [cell for cell in possible if of(cell) & ~bits])
            sure += len(possible) - len(more)
            yield
        if sure > self.most:
            raise Impossible(f"There have to be at least {sure:,}.")
        if sure + len(unsure) < self.least:
            raise Impossible(f"There is room for no more than {sure + len(unsure):,}.")
        if self.least > self.most:
            raise Impossible("No whole number lies between the least and the most.")
        if sure == self.most or sure + len(unsure) == self.least:
            for cell in unsure:
                options.narrow(cell, ~bits if sure == self.most else bits)
        elif group and self.most // group * group < self.least:
            raise Impossible(f"The symmetry makes these tiles come {group} at a time.")

    def _miss(self, count: int) -> int:
        return max(self.least - count, count - self.most, 0)


def require_counts_to_agree(enforcers: Iterable[Enforcer]) -> None:
    """A search would take for ever to see that two counts cannot both hold, and a sum shows it at once."""
    counters = sorted((each for each in enforcers if isinstance(each, Counter)), key=lambda each: -each.least)
    for outer in counters:
        for bits, room in ((outer.bits, outer.most), (~outer.bits, len(outer.cells) - outer.least)):
            for inner in counters:
                if inner is not outer and not inner.bits & ~bits and np.isin(inner.cells, outer.cells).all():
                    bits, room = bits & ~inner.bits, room - inner.least
                    if room < 0:
                        raise Impossible("The counts do not add up.")


def _tidied(key: str, amount: object) -> Amount:
    share = _SHARE.fullmatch(amount) if isinstance(amount, str) else None
    if share and Fraction(text := share[1].replace(",", ".")) <= 100:
        return f"{text}%"
    try:
        return whole_number(amount, key)
    except InputError:
        raise InputError(f"Count's '{key}' is a whole number, or a share such as '30%', not {amount!r}.") from None


def _of(amount: Amount, cells: int) -> Fraction:
    return Fraction(amount[:-1]) * cells / 100 if isinstance(amount, str) else Fraction(amount)
