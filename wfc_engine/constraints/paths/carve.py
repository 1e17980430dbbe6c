"""Carves a path through a finished grid: finds a way that could be opened, and has local search open it."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator, Sequence
from heapq import heappop, heappush

from ...base.work import Work
from ..enforcer import ANY, PatchRequest, Repairer
from .network import Network

Way = list[tuple[int, int, int]]
"""Steps, each as a cell, the face that it is left by, and the next cell. A step on to the ground has the face -1."""

_CARVING = 3.0
"""What a new step costs at the least, where one that is there costs 1."""
_LONGEST_REQUEST = 8


def find_way(
    network: Network,
    start: int,
    is_goal: Callable[[int], bool],
    repairer: Repairer,
    avoid: Container[int] = (),
    prices: Sequence[float] | None = None,
) -> Work[Way | None]:
    """A cheap way to the nearest goal. Chance comes into the costs, so that the next try finds another.

    With `prices` for entering each cell, what the board holds makes no difference.
    """
    may, random, door_bits = repairer.may, repairer.random, network.door_bits
    came: dict[int, tuple[int, int, int]] = {}
    waiting = [(0.0, start, -1, -1, ANY)]
    chance = 2 + 4 * repairer.effort
    while waiting:
        cost, cell, before, left_by, entered = heappop(waiting)
        if cell in came:
            continue
        came[cell] = (before, left_by, cell)
        if cell != start and is_goal(cell):
            repairer.spend(len(came) // 4)
            way = [came[cell]]
            while way[-1][0] != start:
                way.append(came[way[-1][0]])
            return way[::-1]
        variants, linked = may(cell) & entered, network.links(cell)
        for face, back, others in network.steps:
            other = others[cell]
            if other not in came and other not in avoid and variants & door_bits[face] and may(other) & door_bits[back]:
                price = prices[other] if prices else 1.0 if other in linked else _CARVING + chance * random()
                heappush(waiting, (cost + price, other, cell, face, door_bits[back]))
        if network.on_ground is not None and network.on_ground[cell] and variants & network.walkable_bits:
            heappush(waiting, (cost, network.ground, cell, -1, ANY))
        if len(came) % 256 == 0:
            yield
    repairer.spend(len(came) // 4)
    return None


def stretches(network: Network, way: Way) -> Iterator[Way]:
    """The runs of steps that are not open, each found only once those before it have been dealt with."""
    run: Way = []
    for step in way:
        cell, _, other = step
        is_open = other in network.links(cell)
        if not is_open:
            run.append(step)
        if run and (is_open or len(run) == _LONGEST_REQUEST or step is way[-1]):
            yield run
            run = []


def request_for(network: Network, way: Way) -> PatchRequest:
    request: PatchRequest = {}
    for cell, face, other in way:
        request[cell] = request.get(cell, ANY) & (network.walkable_bits if face < 0 else network.door_bits[face])
        if face >= 0:
            back = network.board.grid.back(network.board.cell(cell), face)
            request[other] = request.get(other, ANY) & network.door_bits[back]
    return request
