"""Loops: two separate routes link the places."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...base.arrays import Ints
from ...base.work import Work
from ..board import Board, Change
from ..enforcer import ROUTES, Enforcer, Impossible, Options, Repairer
from .base import Linking, PathEnforcer
from .biconnected import blocks
from .carve import Way, find_way, request_for, stretches
from .components import Links
from .join_regions import Joiner
from .prune import PathPruner

_EFFORT_TO_ERASE = 2


class Loops(Linking):
    """Any two places are linked by two routes that share no cell but their ends. The places are as in `Connected`."""

    title = "Loops"

    def _enforcers(self, board: Board) -> list[Enforcer]:
        places = self._places(board)
        return [Joiner(*places), _Looper(*places)]


class _Looper(PathEnforcer):
    """Grows the *core*, the block with most places. Two separate ways from a place to the core bring it in."""

    stage = ROUTES
    guesses = True

    def survey(self) -> Work[Ints]:
        places = np.flatnonzero(self.all_places()).tolist()
        wanted = set(places)
        found = (yield from _rings(places[0], self.network.links)) if places else []
        self._core = max(found, key=lambda ring: len(ring & wanted), default=set())
        if self._core.isdisjoint(wanted):
            self._core = set(places[:1])
        self.cost = len(wanted - self._core)
        return np.array([cell for cell in places if cell not in self._core], dtype=np.intp)

    def repair(self, faults: Ints, repairer: Repairer) -> Work[None]:
        for cell in repairer.shuffled(faults):
            for _ in range(2 + repairer.effort):
                if repairer.tired:
                    return
                if cell in self._core or not self.is_place(cell) or (yield from self._bring_in(cell, repairer)):
                    break
            else:
                if repairer.effort >= _EFFORT_TO_ERASE:
                    yield from repairer.try_patch({cell: ~self.place_bits}, must_gain=False)

    def judge(self, change: Change, effort: int) -> int:
        """It guards the core's links, but less and less: with some tiles, a new loop has to take up old ones."""
        board, core = self.board, self._core
        moved = [cell for cell in change if cell in core]
        board.swap(change)
        before = self.network.links_of(moved)
        board.swap(change)
        lost = sum(cell in core and other in core for cell, other, _ in before - self.network.links_of(moved))
        return max(0, lost - effort // 2)

    def prune(self, options: Options, changed: Sequence[int]) -> Work[None]:
        pruner = PathPruner(self, options)
        sure = yield from pruner.sure_places()
        if len(sure) > 1:
            ring = next((ring for ring in (yield from _rings(sure[0], pruner.links)) if ring >= set(sure)), None)
            if ring is None:
                raise Impossible("There is no room for a second route.")
            yield from pruner.keep_places_within(ring)

    def _bring_in(self, cell: int, repairer: Repairer) -> Work[bool]:
        network, core = self.network, self._core
        first = yield from find_way(network, cell, core.__contains__, repairer)
        if first is None:
            return False
        # The two ways end at different cells of the core, unless it is only one.
        taken = {step[2] for step in (first if len(core) > 1 else first[:-1])}
        detour: Way = []
        if len(first) == 1 == len(core):
            sides = [(cell, face, others[cell]) for face, _, others in network.steps if others[cell] not in (-1, *core)]
            detour, taken = [sides[int(repairer.random() * len(sides))]] if sides else [], {cell}
        second = yield from find_way(network, detour[0][2] if detour else cell, core.__contains__, repairer, taken)
        if second is None:
            return False
        ear = [(other, self.board.back(each, face), each) for each, face, other in reversed(first)] + detour + second
        added = {step[0] for step in ear} - core
        core |= added
        for stretch in stretches(network, ear):
            yield from repairer.try_patch(request_for(network, stretch), must_gain=False)
        if any(stretches(network, ear)):
            core -= added
        return cell in core


def _rings(root: int, links: Links) -> Work[list[set[int]]]:
    """The blocks that are more than one link."""
    return [{head, *rest} for head, rest, is_bridge in (yield from blocks(root, links)) if not is_bridge]
