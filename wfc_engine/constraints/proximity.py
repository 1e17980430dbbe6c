"""Proximity: some tiles have others near them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

import numpy as np

from ..base.arrays import Bools, Ints, to_bits
from ..base.work import Work
from .arguments import Tiles, leads_of, select, tidied_tiles, tile_words, whole_number
from .balls import Balls
from .board import Board, Change
from .constraint import BuiltIn
from .enforcer import ROUTES, Enforcer, Impossible, Options, Repairer
from .removal import Thinner

_SPOTS_WEIGHED = 8
_EFFORT_TO_REMOVE = 2


@dataclass(frozen=True)
class Proximity(BuiltIn):
    """Each of `tiles` has one of `others` at most `distance` steps away; or, without them, another of `tiles`.

    Steps are counted as in `Separation`.
    """

    tiles: Tiles
    distance: int
    _: KW_ONLY
    others: Tiles | None = None

    def __post_init__(self) -> None:
        distance = whole_number(self.distance, "Proximity's distance", least=1)
        vars(self).update(tiles=tidied_tiles(self.tiles), others=tidied_tiles(self.others), distance=distance)

    def __str__(self) -> str:
        others = "another" if self.others is None else tile_words(self.others)
        return f"Proximity ({tile_words(self.tiles)}: within {self.distance} of {others})"

    def _enforcers(self, board: Board) -> list[Enforcer]:
        chosen = select(board, self.tiles)
        needy, wanted = leads_of(board.rules, chosen), chosen if self.others is None else select(board, self.others)
        # Or the parts of one big tile would keep each other company.
        return [
            _Provider(board, needy, leads_of(board.rules, wanted) if (needy & wanted).any() else wanted, self.distance)
        ]


class _Provider(Thinner):
    """Adds a wanted tile where it serves most, and takes a needy one away only if that keeps failing."""

    stage = ROUTES
    guesses = False

    def __init__(self, board: Board, needy: Bools, wanted: Bools, distance: int) -> None:
        super().__init__(board, needy + 2 * wanted, needy)
        self._wanted, self._wanted_bits = np.append(wanted, False), to_bits(wanted)
        self._ball, self.asks_for, self._distance = Balls(board, distance).round, wanted, distance

    def trouble(self, cell: int) -> int:
        if not self.unwanted[self.board.tiles[cell]] or self._may_be_served_unseen(cell):
            return 0
        return int(not self._wanted.take(self.board.array.take(self._ball(cell))).any())

    def repair(self, faults: Ints, repairer: Repairer) -> Work[None]:
        at_fault = np.zeros(self.board.size, dtype=np.bool_)
        at_fault[faults] = True
        for cell in repairer.shuffled(faults):
            if repairer.tired:
                return
            if not self.trouble(cell):
                continue
            free = (spot for spot in repairer.shuffled(self._ball(cell)) if repairer.may(spot) & self._wanted_bits)
            spots = [spot for _, spot in zip(range(_SPOTS_WEIGHED), free, strict=False)]
            spots.sort(key=lambda spot: -int(at_fault[self._ball(spot)].sum()))
            for spot in spots[: 2 + repairer.effort]:
                if (yield from repairer.try_patch({spot: self._wanted_bits})):
                    at_fault[self._ball(spot)] = False
                    break
            else:
                if repairer.effort >= _EFFORT_TO_REMOVE or not spots:
                    yield from repairer.try_patch({cell: ~self.unwanted_bits})

    def judge(self, change: Change, effort: int) -> int:
        kinds, tiles, touched = self.kinds, self.board.tiles, set[int]()
        for cell, old in change.items():
            if kinds[old] != kinds[tiles[cell]]:
                touched.add(cell)
            if self._wanted[old] != self._wanted[tiles[cell]]:
                near = self._ball(cell)
                touched.update(near[self.unwanted[self.board.array[near]]].tolist())
        after = sum(map(self.trouble, touched))
        self.board.swap(change)
        before = sum(map(self.trouble, touched))
        self.board.swap(change)
        return after - before

    def likes(self, cell: int) -> int:
        return self._wanted_bits if self._wanted[self.board.tiles[cell]] else super().likes(cell)

    def prune(self, options: Options, changed: Sequence[int]) -> Work[None]:
        for cell in changed:
            if not options.of(cell) & ~self.unwanted_bits and not self._may_be_served_unseen(cell):
                if not any(options.of(other) & self._wanted_bits for other in self._ball(cell).tolist()):
                    raise Impossible(f"None can stand near enough to {self.board.cell(cell)}.")
                yield

    def _may_be_served_unseen(self, cell: int) -> bool:
        if not self.board.is_window:
            return False
        (x, y, _), (width, depth, _) = self.board.cell(cell), self.board.grid.shape
        return min(x, y, width - 1 - x, depth - 1 - y) < self._distance
