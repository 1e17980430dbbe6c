"""An enforcer is one constraint at work on one board. Sets of variants are the bits of an int.

The solver fills the grid by the rules alone, and the enforcers then *repair* it by local search. That is fast, but
proves nothing. So where it stalls, they *prune* the options of a search that tries everything.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Protocol

import numpy as np

from ..base.arrays import Bools, Ints
from ..base.work import Work
from .board import Board, Change

if TYPE_CHECKING:
    from .proposal import Proposal

ANY = -1
"""The set of all variants."""
LOCAL, REGIONS, AMOUNTS, ROUTES, LAST = range(5)
"""The stages of repair. An enforcer may spoil the work of later ones, and must spare that of earlier ones."""
MOST_EFFORT = 6

PatchRequest = dict[int, int]
"""Cells, and the variants that each should hold one of."""


class Impossible(Exception):
    """No grid within the present options keeps the constraint. The argument, if any, says why."""


class Repairer(Protocol):
    """What an enforcer repairs with."""

    effort: int
    """From 0 to `MOST_EFFORT`. It rises while the enforcer gets on slowly."""
    random: Callable[[], float]

    @property
    def tired(self) -> bool:
        """Whether so much has failed that it is time for a new survey."""

    def may(self, cell: int) -> int:
        """The variants that the cell could ever hold."""

    def copies(self, cell: int) -> int:
        """How many cells a symmetry changes along with this one, itself included."""

    def shuffled(self, cells: Ints) -> Iterator[int]: ...

    def spend(self, work: int) -> None:
        """Counts cells that the enforcer looked at."""

    def try_patch(self, request: PatchRequest, must_gain: bool = True) -> Work[bool]:
        """Changes as little as it can to meet the request, and keeps that if the enforcers judge it good."""


class Options(Protocol):
    """What an enforcer prunes."""

    def of(self, cell: int) -> int:
        """0 for the cell -1."""

    def narrow(self, cell: int, variants: int) -> None:
        """Raises `Impossible` if nothing is left."""

    def copies(self, cell: int) -> int:
        """As in `Repairer`."""

    def keeps_copies_alike(self, variants: int) -> bool:
        """Whether there is a symmetry, and a cell holds one of these just when all its copies do."""


class Enforcer:
    stage = LOCAL
    sees_all = False
    """Whether `prune` looks at every cell, whichever changed."""
    guesses = False
    """Whether `judge` may pass a change that does harm."""

    def __init__(self, board: Board, kinds: Ints) -> None:
        self.board = board
        self.kinds = kinds
        """`[variant]`: equal for the variants that are all the same to this enforcer."""
        self.asks_for: Bools = np.zeros(len(board.rules), dtype=np.bool_)
        """Variants to let in even if their weight is 0."""
        self.cost = 0
        """How far from right the last survey found the board. 0 is right."""

    def restrict(self) -> Iterable[tuple[Ints, int]]:
        """Cells that can hold only some variants, whatever the others hold."""
        return ()

    def survey(self) -> Work[Ints]:
        """Judges the whole board afresh: sets `cost`, and returns the cells at fault."""
        raise NotImplementedError

    def repair(self, faults: Ints, repairer: Repairer) -> Work[None]:
        """One pass over what the survey found."""
        yield

    def propose(self, proposal: Proposal) -> Work[None]:
        """Wishes for what repairs are slow to form, such as a large region or a long path."""
        yield from ()

    def propose_plainest(self, proposal: Proposal) -> Work[None]:
        """Wishes for a grid that keeps the constraint by holding next to nothing."""
        yield from ()

    def judge(self, change: Change, effort: int) -> int:
        """By how much the change, which is on the board, raises the cost. It may be a guess; the survey is not."""
        return 0

    def accept(self) -> None:
        """The change that was judged last is there to stay."""

    def likes(self, cell: int) -> int:
        """If the cell has to change, the variants that would most likely do no harm."""
        return ANY

    def prune(self, options: Options, changed: Sequence[int]) -> Work[None]:
        """Strikes out only options that are in no answer."""
        yield from ()
