"""The search when there are constraints: fill the grid, and repair it by local search.

Local search never forms a large region or a long path. So where it stalls, the enforcers propose those as wishes for
the next fill; or the plainest answer, which is then varied. Backtracking takes turns with all that.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, count

from ...base.work import Work
from ...search.orders.entropy import PAUSE, Ranking
from ...search.orders.fixed import Rings
from ...search.orders.slabs import Slabs
from ...search.recovery.undo_and_repair import Conflict, Proved
from ...search.rng import Rng
from ...search.setup.prepare import Problem
from ...search.strategy import LEVELS, Search
from ...search.wave import CONSISTENT, Cells
from ...search.wishes.guided_search import GuidedSearch, Wisher
from ...search.wishes.imposing import as_list
from ..proposal import Proposal
from .constraint_set import ConstraintSet
from .exhaustive import Exhaustive
from .local_search import LocalSearch

_PATIENCE = 8
_PATIENCE_WITHIN_WISHES = 2
_GUIDED_ROUNDS = 4
"""Should the constraints be out of reach for so long, they are sought without the guides."""
_SMALL_GRID = 100
_WORK_BEFORE_PLAINEST = 80_000
"""About a second. The plainest answer, and the first that backtracking finds, are emptier than a repaired one."""


class Refuted(Exception):
    """The constraints leave no answer. The argument says why, if that is known."""


class ConstrainedSearch(Search):
    """Local search goes back over decided cells, so a watcher is shown only the answer, a choice at a time."""

    def __init__(
        self,
        enforcers: ConstraintSet,
        order: str,
        rng: Rng,
        restart_at_once: bool = False,
        *,
        guides: Sequence[Wisher] = (),
    ) -> None:
        super().__init__(order, rng, restart_at_once)
        self._enforcers, self._restart_at_once, self._guides = enforcers, restart_at_once, guides

    def run(self, problem: Problem) -> Work[Cells]:
        """Raises `Proved` where the rules alone leave no answer, and else `Refuted`."""
        self.journal.cells = problem.start.cells
        if problem.emptied != CONSISTENT:
            raise Proved(Conflict.at(problem.emptied, problem.start.cells, problem))
        answer = yield from self._find(problem)
        if self.journal.watched:
            yield from self._replay(answer)
        self.journal.cells = answer
        return answer

    def _find(self, plain: Problem) -> Work[Cells]:
        enforcers, rng, history = self._enforcers, self._rng, self.history
        start = yield from enforcers.start()
        root = Exhaustive(enforcers, start.copy())
        if not (yield from root.prune_start()):
            raise Refuted(root.reason)
        if root.cells != start:
            enforcers.start_from(root.cells)
        first: LocalSearch | None = None
        total = 0
        for rounds, tactic in _plan():
            if tactic == "plainest" and total < _WORK_BEFORE_PLAINEST:
                continue
            try:
                search = yield from self._start(tactic, first, rounds)
            except Proved:
                if enforcers.problem is plain:
                    raise
                raise Refuted("") from None
            if search is None:
                continue
            first, begun = search if tactic == "fill" else first, search.work
            if (yield from search.run(_PATIENCE << rounds // 2, _work_allowed(enforcers) << rounds)):
                if tactic == "plainest":
                    yield from search.vary()
                return search.cells
            total += search.work - begun
            small = enforcers.board.size <= _SMALL_GRID
            if not small and (tactic == "proposal" or total < _WORK_BEFORE_PLAINEST):
                continue
            # Each gets about as much work as the other, so neither can hold up what the other would do quickly.
            spent = search.work - begun + 1000
            everything = Exhaustive(enforcers, root.cells.copy())
            found = yield from everything.search(
                rng, history, spent << 2 + rounds if small else spent // 4, search.trouble
            )
            if found:
                return everything.cells
            if found is not None:
                raise Refuted("")
            history.restarts += 1
        raise AssertionError

    def _start(self, tactic: str, first: LocalSearch | None, rounds: int) -> Work[LocalSearch | None]:
        """A filled grid to repair. None if the tactic has nothing to offer."""
        enforcers, proposed = self._enforcers, list[Wisher]()
        if tactic == "resume":
            return first
        if tactic != "fill":
            assert first is not None
            proposal = Proposal(enforcers.board, first, enforcers.least_of, rounds, enforcers.uniform_variants())
            for enforcer in enforcers.all:
                yield from enforcer.propose(proposal) if tactic == "proposal" else enforcer.propose_plainest(proposal)
                proposal.end_rank()
            if not proposal.wishes:
                return None
            proposed.append(lambda _: map(enforcers.view.as_choices, proposal.ranks()))
        guides = self._guides if rounds < _GUIDED_ROUNDS else ()
        search = GuidedSearch(self.order, self._rng, self._restart_at_once, guides=[*proposed, *guides])
        search.history = self.history
        for _ in search.run(problem := enforcers.problem):
            self.journal.cells, self.order = search.journal.cells, search.order
            yield
        assert search.journal.cells is not None
        self.order, cells = search.order, (yield from as_list(search.journal.cells))
        self.journal.cells = cells
        if guides and search.narrowed:
            # Constraints outrank wishes, but the grid is repaired within its wishes first.
            enforcers.problem = search.narrowed
            within = LocalSearch(enforcers, cells, self._rng, self.history)
            yield from within.run(_PATIENCE_WITHIN_WISHES, _work_allowed(enforcers) << rounds)
            enforcers.problem = problem
        return LocalSearch(enforcers, cells, self._rng, self.history)

    def _replay(self, answer: Cells) -> Work[None]:
        problem, journal = self._enforcers.problem, self.journal
        cells = journal.cells = yield from self._enforcers.start()
        wave, ranking = problem.start.over(cells), None
        if self.order in LEVELS:
            ranking = Ranking(cells, LEVELS[self.order](problem.choices), self._rng)
            yield from ranking.fill()
        layout = problem.layout
        stages = Slabs(layout).all_stages() if self.order == "sweep" else Rings(layout, self._rng).fronts()
        for slot in ranking or chain.from_iterable(stage.slots.tolist() for stage in stages):
            if not journal.watched:
                return
            if slot != PAUSE and cells[slot].bit_count() > 1:
                yield from journal.pause_before(slot)
                cells[slot], changed = answer[slot], [slot]
                outcome = yield from wave.propagate(changed, [])
                journal.record(answer[slot], changed, outcome)
                if ranking:
                    ranking.notice(changed)


def _plan() -> Iterator[tuple[int, str]]:
    """What to try next, for as long as all before it failed. Every round may do twice as much."""
    yield from ((0, "fill"), *[(0, "proposal")] * 3, (1, "resume"), (1, "plainest"), (1, "proposal"))
    for rounds in count(2):
        yield from ((rounds, tactic) for tactic in ("fill", "proposal", "proposal", "plainest"))


def _work_allowed(enforcers: ConstraintSet) -> int:
    return 4 * enforcers.board.size + 3000
