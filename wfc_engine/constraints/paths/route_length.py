"""RouteLength: the places are linked, but by no short route."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...base.arrays import Bools, Ints
from ...base.errors import InputError
from ...base.work import Work
from ...grid.quad_grid import QuadGrid
from ..arguments import whole_number
from ..board import Board, Change
from ..enforcer import ANY, LAST, Enforcer, Repairer
from ..proposal import Proposal
from .base import Linking, PathEnforcer
from .carve import find_way, request_for
from .drawing import Drawing
from .join_regions import Joiner
from .network import Network
from .routes import nearest_two

_LONGEST_DETOUR = 8


@dataclass(frozen=True, kw_only=True)
class RouteLength(Linking):
    """The places lie in one region, and the shortest route between any two has at `least` so many steps."""

    title = "Route Length"

    least: int

    def __post_init__(self) -> None:
        super().__post_init__()
        vars(self).update(least=whole_number(self.least, "RouteLength's 'least'", least=1))
        if self.between is None and len(self.cells) < 2:
            raise InputError("RouteLength needs its two places. Name tiles in 'between', or give two 'cells'.")

    def _words(self) -> list[str]:
        return [*super()._words(), f"at least {self.least} steps"]

    def _enforcers(self, board: Board) -> list[Enforcer]:
        places = self._places(board)
        return [_Linker(*places), _Lengthener(*places, self.least)]


class _Linker(Joiner):
    """It leaves proposals to the lengthener, since its own route would be a short one."""

    def propose(self, proposal: Proposal) -> Work[None]:
        yield from ()

    propose_plainest = propose


class _Lengthener(PathEnforcer):
    """Blocks the route that is too short, after opening a detour. The cost is the number of steps that it lacks."""

    stage = LAST

    def __init__(self, network: Network, places: Bools | None, pinned: list[int], least: int) -> None:
        super().__init__(network, places, pinned)
        self._least, self._route, self._judged = least, list[int](), list[int]()
        self._looked_at = 0

    def survey(self) -> Work[Ints]:
        self._route = self._shortest()
        self.cost = self._lack(self._route)
        yield
        return np.array(self._route, dtype=np.intp)

    def repair(self, faults: Ints, repairer: Repairer) -> Work[None]:
        network, random = self.network, repairer.random
        while (route := self._route) and not repairer.tired:
            repairer.spend(8 + self._looked_at // 8)
            at = int(random() * (len(route) - 1))
            face = next(face for face, _, others in network.steps if others[route[at]] == route[at + 1])
            request = {route[at]: ~network.door_bits[face] & (self.place_bits if at == 0 else ANY)}
            if random() < 0.2:  # a place that is not pinned can move instead
                end = route[-int(random() < 0.5)]
                spot = int(self.board.inside[int(random() * len(self.board.inside))])
                if end not in self.pinned and spot != end:
                    yield from repairer.try_patch({end: ~self.place_bits, spot: self.alike(end)})
            elif not (yield from repairer.try_patch(request, must_gain=False)):
                first = max(at - 1 - int(random() * _LONGEST_DETOUR), 0)
                last = route[min(at + 1 + int(random() * _LONGEST_DETOUR), len(route) - 1)]
                way = yield from find_way(network, route[first], last.__eq__, repairer, set(route) - {last})
                for cell, variants in request_for(network, way or []).items():
                    request[cell] = request.get(cell, ANY) & variants
                yield from repairer.try_patch(request, must_gain=False)

    def alike(self, cell: int) -> int:
        """The variants of the tile that the cell holds."""
        rules, held = self.board.rules, self.board.tiles[cell]
        return sum(
            1 << variant for variant in np.flatnonzero(self.places).tolist() if rules.tile(variant) == rules.tile(held)
        )

    def propose(self, proposal: Proposal) -> Work[None]:
        ends, drawing = self.ends(proposal), Drawing(self.network, proposal)
        if len(ends) == 2 and not isinstance(self.board.grid, QuadGrid):
            for end in ends:
                proposal.wish([end], self.alike(end) if self.places[self.board.tiles[end]] else ANY)
            yield from drawing.link(ends)
            yield from drawing.lengthen(self._least + 1 + self._least // 16)
            drawing.wish(closed=True)

    def judge(self, change: Change, effort: int) -> int:
        moved = any(self.kind_of[old] != self.kind_of[self.board.tiles[cell]] for cell, old in change.items())
        self._judged = self._shortest() if moved else self._route
        return self._lack(self._judged) - self._lack(self._route)

    def accept(self) -> None:
        self._route = self._judged

    def _lack(self, route: list[int]) -> int:
        return self._least + 1 - len(route) if route else 0

    def _shortest(self) -> list[int]:
        route, self._looked_at = nearest_two(self.network, np.flatnonzero(self.all_places()).tolist(), self._least)
        return route
