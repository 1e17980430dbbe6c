"""Modifying in blocks, the last resort: find the plainest answer first, then decide it again a patch at a time.

Some rules carry a debt any distance, as cliffs carry a height. Where the two ends of a sweep meet, round a grid that
wraps, the debts cannot be settled. A plain answer runs up none, and a patch with an answer all round it always has one.
"""

from __future__ import annotations

import math
from itertools import product

from ...base.work import Memo, Work
from ..attempt import Attempt
from ..orders.slabs import Slabs
from ..setup.prepare import Problem
from .undo_and_repair import Allowance

_RADIUS = 5
_PITCH = 7
"""Patches overlap, so that nothing of the plain answer is left along their edges."""
_ALLOWANCE = Allowance(patience=16)


def modify_in_blocks(attempt: Attempt) -> Work[None]:
    problem, layout = attempt.problem, attempt.problem.layout
    rows = attempt.schedule = Slabs(layout)
    yield from attempt.use_list()
    attempt.picks = plainest_picks(problem)
    yield from attempt.follow(rows.all_stages())
    attempt.picks, rows.reached = problem.choices.picks, math.inf
    x, y, z = (range(min(_PITCH, length) // 2, length + _PITCH // 2, _PITCH) for length in layout.grid.shape)
    last = [length - 1 for length in layout.grid.shape]
    for j, k, i in product(y, z, x):
        centre = layout.slot((min(i, last[0]), min(j, last[1]), min(k, last[2])))
        yield from attempt.reroll(problem.with_symmetric(layout.box(centre, _RADIUS)), _ALLOWANCE)


def plainest_picks(problem: Problem) -> Memo[tuple[list[int], list[float]]]:
    """Always the option that can sit beside itself on most faces; of those, the one that allows most beside it."""
    choices, picks, by_face = problem.choices, problem.choices.picks, problem.support.by_face

    def plainness(single: int) -> int:
        allowed = by_face(single)
        repeats = sum(1 for options in allowed if options & single)
        return repeats << 32 | sum(options.bit_count() for options in allowed)

    ranks = Memo(plainness, len(choices))
    return Memo(lambda options: ([max(picks[options][0], key=ranks.__getitem__)], []), choices.memo_limit)
