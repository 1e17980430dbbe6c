"""Names the constraints, and the anchors and borders, that together leave no answer."""

from __future__ import annotations

from collections.abc import Sequence

from ..base.arrays import Bools
from ..base.errors import Finding, Unsatisfiable, listing
from ..base.work import Work
from ..constraints.constraint import Constraint
from ..constraints.search.constraint_set import ConstraintSet
from ..constraints.search.exhaustive import Exhaustive
from ..problem.requirements import Demand, Requirement
from ..search.recovery.undo_and_repair import History
from ..search.rng import Rng
from ..search.setup.prepare import Problem
from ..search.wave import CONSISTENT
from .clash import try_out
from .unsatisfiable import explain

_BUDGET = 20_000
_MOST_CELLS_TO_SEARCH = 4096
_MOST_CELLS_IN_ALL_TRIALS = 2**18
_LEAST_TRIAL = 2**12


def refutation(constraints: Sequence[Constraint], demands: Sequence[Requirement], reason: str) -> Unsatisfiable:
    names, others = list(dict.fromkeys(map(str, constraints))), list(dict.fromkeys(each.name for each in demands))
    verdict = {1: "cannot hold", 2: "cannot both hold"}.get(len(names), "cannot all hold")
    beside = f"together with {listing(others)}" if others else "with these tiles on this grid"
    cell = next((each.where for each in demands if isinstance(each, Demand) and isinstance(each.where, tuple)), None)
    advice = f"Loosen or remove {'one of them' if len(names) + len(others) > 1 else 'it'}, or add tiles that help."
    findings = [Finding("constraint", reason)] if reason else []
    error = Unsatisfiable(
        f"There is no answer: {listing(names)} {verdict} {beside}.", [*findings, Finding("clash", advice, cell=cell)]
    )
    error.cell, error.clash = cell, (*names, *others)
    return error


def explain_refuted(
    enforcers: ConstraintSet, plain: Problem, candidates: Bools | list[Requirement], reason: str
) -> Work[Unsatisfiable]:
    """Drops each constraint, and then each demand, without which a short search still finds a proof."""
    rules, grid = plain.rules, plain.layout.grid
    searches = grid.cell_count <= _MOST_CELLS_TO_SEARCH
    if searches and (conflict := (yield from try_out(plain)).conflict):
        return (yield from explain(plain, conflict, candidates))
    given = candidates if isinstance(candidates, list) else (yield from plain.domains.as_demands())
    trials = _MOST_CELLS_IN_ALL_TRIALS // max(grid.cell_count, _LEAST_TRIAL)

    def is_refuted(constraints: list[Constraint], demands: list[Requirement]) -> Work[bool]:
        nonlocal reason, trials
        if (trials := trials - 1) < 0:
            return False
        fewer, names = enforcers.only(constraints), {each.name for each in demands}
        lifted = [each for each in given if each.name not in names]
        problem = yield from fewer.prepare(rules, grid, demands if lifted else candidates, True, lifted)
        search = Exhaustive(fewer, (yield from fewer.start()))
        if problem.emptied == CONSISTENT and not (yield from search.prune_start()):
            reason = search.reason
        elif searches and (yield from search.search(Rng(0), History(), _BUDGET)) is False:
            reason = ""
        else:
            return False
        return True

    constraints, demands = list(enforcers.constraints), given
    for suspect in enforcers.constraints:
        rest = [each for each in constraints if each is not suspect]
        if rest and (yield from is_refuted(rest, demands)):
            constraints = rest
    groups = [list(dict.fromkeys(each.name for each in given))] if given else []
    while groups:
        group = groups.pop()
        others = [each for each in demands if each.name not in group]
        if (yield from is_refuted(constraints, others)):
            demands = others
        elif len(group) > 1 and trials > 0:
            groups += [group[: len(group) // 2], group[len(group) // 2 :]]
    return refutation(constraints, demands, reason)
