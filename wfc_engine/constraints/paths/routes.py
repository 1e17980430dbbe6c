"""The regions of a finished grid, and the shortest route between two of its cells."""

from __future__ import annotations

from heapq import heappop, heappush

import numpy as np

from ...base.arrays import Cell, Ints
from ...base.work import finish
from ...grid.grid import Grid
from .components import flood
from .network import Network


def numbered_regions(network: Network) -> Ints:
    """`[x, y, z]`: each cell's region, from 0 for the largest; -1 where it is not walkable."""
    board = network.board
    walkable, numbers = network.walkable[board.array[:-1]], np.full(board.size, -1)
    roots = finish(flood(board.size, network.all_links()))
    _, regions, sizes = np.unique(roots[walkable], return_inverse=True, return_counts=True)
    numbers[walkable] = (-sizes).argsort(kind="stable").argsort()[regions]
    return numbers.reshape(board.grid.shape)


def shortest_route(network: Network, start: int, goal: int) -> list[Cell] | None:
    """By A*. Both ends are in it."""
    board, came_from = network.board, {}
    target = board.cell(goal)
    # Of two equal hopes the longer walk goes first, which spares most of an open field.
    waiting = [(0, 0, start, -1)] if network.walkable[board.array[start]] else []
    while waiting and goal not in came_from:
        _, less_steps, cell, before = heappop(waiting)
        if cell not in came_from:
            came_from[cell] = before
            for other in network.links(cell):
                hope = 1 - less_steps + _fewest_steps(board.grid, board.cell(other), target)
                heappush(waiting, (hope, less_steps - 1, other, cell))
    if goal not in came_from:
        return None
    route = [goal]
    while route[-1] != start:
        route.append(came_from[route[-1]])
    return list(map(board.cell, reversed(route)))


def _fewest_steps(grid: Grid, first: Cell, second: Cell) -> int:
    axes = zip(first, second, grid.shape, grid.periodic, strict=True)
    x, y, z = (min(abs(a - b), length - abs(a - b)) if wraps else abs(a - b) for a, b, length, wraps in axes)
    return z + (x + y if grid.cell == "square" else max(x, y))


def nearest_two(network: Network, places: list[int], limit: int) -> tuple[list[int], int]:
    """The shortest route between any two places, if it has fewer steps than `limit`; and how many cells were seen."""
    ring = places.copy()
    came, source, steps = dict.fromkeys(ring, -1), {cell: cell for cell in ring}, dict.fromkeys(ring, 0)
    meeting: tuple[int, ...] = ()
    for cell in ring:  # floods from all of them meet halfway
        if 2 * steps[cell] >= limit:
            break
        for other in network.links(cell):
            if other not in came:
                came[other], source[other], steps[other] = cell, source[cell], steps[cell] + 1
                ring.append(other)
            elif source[other] != source[cell] and (length := steps[cell] + steps[other] + 1) < limit:
                limit, meeting = length, (cell, other)
    halves = [[end] for end in meeting]
    for half in halves:
        while came[half[-1]] >= 0:
            half.append(came[half[-1]])
    return [*halves[0][::-1], *halves[1]] if halves else [], len(ring)
