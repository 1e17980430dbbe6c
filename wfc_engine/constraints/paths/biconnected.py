"""Splits a region into its biconnected components, or blocks: the largest parts that no one cell cuts in two."""

from __future__ import annotations

from typing import NamedTuple

from ...base.work import Work
from .components import Links


class Block(NamedTuple):
    head: int
    """The cell through which the root reaches it."""
    rest: list[int]
    is_bridge: bool
    """A bridge is one link. In any other block, every two cells lie on a loop."""


def blocks(root: int, links: Links) -> Work[list[Block]]:
    """Hopcroft and Tarjan's walk. A block comes after all that hang from it."""
    order, lowest = {root: 0}, {root: 0}
    found: list[Block] = []
    pending: list[int] = []
    path = [(root, iter(links(root)), 0)]
    while path:
        cell, others, first = path[-1]
        for other in others:
            if other not in order:
                order[other] = lowest[other] = len(order)
                onwards = links(other)
                if cell in onwards:
                    onwards.remove(cell)
                path.append((other, iter(onwards), len(pending)))
                pending.append(other)
                if len(order) % 512 == 0:
                    yield
                break
            lowest[cell] = min(lowest[cell], order[other])
        else:
            path.pop()
            head = path[-1][0] if path else root
            lowest[head] = min(lowest[head], lowest[cell])
            if path and lowest[cell] >= order[head]:
                found.append(Block(head, pending[first:], lowest[cell] > order[head]))
                del pending[first:]
    return found
