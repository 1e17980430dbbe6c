"""Track tiles as the ways in which a car gets from one cell to another."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...base.arrays import Bools
from ...grid.cell_shape import SQUARE
from ...problem.sockets import socket_text
from ...tiles.tileset import TileSet
from ..street_tiles import Spot, front_of

STEPS = SQUARE.side_steps[0]
"""For each heading, which is the number of the side that a car leaves by."""
_BESIDE_THE_PITS = ("pit_lane", "pit_stop")
"""The features whose front is to the garages. Any other track's is the way that cars go."""

Laid = dict[Spot, int]
"""The variant in each cell that has track."""
End = tuple[Spot, str]
"""A cell that a car enters, and the socket that it enters by."""


def plus(spot: Spot, step: Spot, times: int = 1) -> Spot:
    return spot[0] + times * step[0], spot[1] + times * step[1]


def is_free(free: Bools, spot: Spot) -> bool:
    return 0 <= spot[0] < free.shape[0] and 0 <= spot[1] < free.shape[1] and bool(free[spot])


@dataclass(frozen=True, eq=False)
class Move:
    """One tile or two. Its cells are counted from the first of its `entries`."""

    heading: int
    cells: Laid
    entries: tuple[End, ...]
    exits: tuple[End, ...]
    """The cells beyond it."""
    turn: int
    """In quarters, clockwise: 0, 1 or 3."""
    weight: float
    feature: str = ""
    front: int = -1
    forks: bool = False
    """Whether it parts round an island."""

    @cached_property
    def ahead(self) -> int:
        return int(np.dot(self.exits[0][0], STEPS[self.heading]))

    @cached_property
    def aside(self) -> tuple[int, ...]:
        """How far to the right each exit is."""
        return tuple(sorted(int(np.dot(spot, STEPS[(self.heading + 1) % 4])) for spot, _ in self.exits))

    @cached_property
    def is_straight(self) -> bool:
        return not self.turn and self.aside == (0,) and len(self.cells) == self.ahead

    @property
    def is_chicane(self) -> bool:
        return not self.turn and self.aside == (0,) and len(self.cells) > self.ahead

    @property
    def is_simple(self) -> bool:
        return len(self.entries) == len(self.exits) == 1

    def at(self, spot: Spot) -> Laid:
        return {plus(spot, offset): variant for offset, variant in self.cells.items()}

    def then(self, other: Move) -> Move | None:
        """Both, if the other takes up all of this one's exits."""
        start = self.exits[0][0]
        if tuple((plus(start, spot), label) for spot, label in other.entries) != self.exits:
            return None
        exits = tuple((plus(start, spot), label) for spot, label in other.exits)
        # Track that lies between two cells has two ends as well, but they touch.
        forks = max(self.aside) - min(self.aside) > 1
        weight = self.weight * other.weight
        return Move(self.heading, self.cells | other.at(start), self.entries, exits, 0, weight, forks=forks)


def moves_of(tiles: TileSet, labels: set[str]) -> list[Move]:
    """Each tile in each pose, driven in each direction that it allows. `labels` are the sockets that are track."""
    parts, tiles_cells = tiles.rules.parts, defaultdict[int, dict[Spot, int]](dict)
    for variant in range(len(tiles.poses)):
        x, y, _ = parts.place[variant].tolist() if parts else (0, 0, 0)
        tiles_cells[int(parts.lead[variant]) if parts else variant][x, y] = variant
    return [move for lead, cells in tiles_cells.items() for move in _driven(tiles, labels, lead, cells)]


def chicanes_of(moves: list[Move], level: str) -> list[Move]:
    """The pairs of tiles that leave the line and come back to it, or to the next. `level` is the usual socket."""
    swerves = [move for move in moves if not (move.turn or move.feature or move.is_straight)]
    firsts = [move for move in swerves if move.entries == (((0, 0), level),) and len(move.exits) > 1]
    pairs = (first.then(second) for first in firsts for second in swerves if second.heading == first.heading)
    return [pair for pair in pairs if pair and pair.is_simple and pair.exits[0][1] == level]


def ends_of(tiles: TileSet, labels: set[str], variant: int) -> Iterator[tuple[int, str]]:
    """Each side of a variant that track leaves its tile by, and the socket there."""
    for side, socket in enumerate(tiles.labels.sockets[variant][:4] if tiles.labels.sockets else ()):
        if any(label.name in labels for label in socket):
            yield side, socket_text(socket)


def _driven(tiles: TileSet, labels: set[str], lead: int, cells: Laid) -> Iterator[Move]:
    ends = defaultdict[int, list[End]](list)
    for spot, variant in sorted(cells.items()):
        for side, label in ends_of(tiles, labels, variant):
            ends[side].append((spot, label))
    feature, front = tiles.tags[tiles.poses[lead].tile].piece.get("feature", ""), front_of(tiles, lead)
    weight = float(tiles.rules.weights[list(cells.values())].sum())
    for entry, out in (tuple(ends), tuple(ends)[::-1]) if len(ends) == 2 and weight else ():
        heading, origin = SQUARE.opposite(entry), ends[entry][0][0]
        if front in (-1, heading) or feature in _BESIDE_THE_PITS:
            yield Move(
                heading,
                {plus(spot, origin, -1): variant for spot, variant in cells.items()},
                tuple((plus(spot, origin, -1), label) for spot, label in ends[entry]),
                tuple((plus(plus(spot, STEPS[out]), origin, -1), label) for spot, label in ends[out]),
                (out - heading) % 4,
                weight,
                feature,
                front,
            )
