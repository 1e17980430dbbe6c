"""The enforcer for constraints that are repaired by taking tiles away."""

from __future__ import annotations

import numpy as np

from ..base.arrays import Bools, Ints, to_bits
from ..base.work import Work
from .board import Board, Change
from .enforcer import ANY, Enforcer, Repairer
from .proposal import Proposal

_STINT = 128


class Thinner(Enforcer):
    """For a constraint that only the tiles `unwanted` can break, each by what stands near it."""

    guesses = True

    def __init__(self, board: Board, kinds: Ints, unwanted: Bools) -> None:
        super().__init__(board, kinds)
        self.unwanted, self.unwanted_bits = np.append(unwanted, False), to_bits(unwanted)

    def trouble(self, cell: int) -> int:
        """In how many breaches the cell takes part."""
        raise NotImplementedError

    def survey(self) -> Work[Ints]:
        suspects, faults = np.flatnonzero(self.unwanted[self.board.array]), list[int]()
        for start in range(0, len(suspects), _STINT):
            faults += filter(self.trouble, suspects[start : start + _STINT].tolist())
            yield
        self.cost = len(faults)
        return np.array(faults, dtype=np.intp)

    def repair(self, faults: Ints, repairer: Repairer) -> Work[None]:
        for count, cell in enumerate(repairer.shuffled(faults), 1):
            if repairer.tired:
                return
            if self.trouble(cell):
                unlike = to_bits(self.kinds != self.kinds[self.board.tiles[cell]])
                yield from repairer.try_patch({cell: unlike}, must_gain=repairer.random() * 4 >= repairer.effort)
            if count % _STINT == 0:
                yield

    def propose_plainest(self, proposal: Proposal) -> Work[None]:
        if not proposal.least_of(self.unwanted_bits):
            proposal.wish_everywhere(~self.unwanted_bits)
        yield

    def judge(self, change: Change, effort: int) -> int:
        moved = [cell for cell, old in change.items() if self.kinds[old] != self.kinds[self.board.tiles[cell]]]
        after = sum(map(self.trouble, moved))
        self.board.swap(change)
        before = sum(map(self.trouble, moved))
        self.board.swap(change)
        return after - before

    def likes(self, cell: int) -> int:
        return ANY if self.unwanted[self.board.tiles[cell]] else ~self.unwanted_bits
