"""Chooses the tiles that follow a lap, by dynamic programming over its cells."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import product

import numpy as np

from ...base.arrays import Bools
from ...base.chance import chance, choose
from ..street_tiles import Spot
from .kit import TrackKit
from .moves import STEPS, Laid, Move, is_free, plus

_HEADINGS = {step: heading for heading, step in enumerate(STEPS)}
_LONGEST = 14
"""Cells of the lap that one move may stand for."""
_CHICANE_GAP = 12
"""Cells of the lap from one chicane to the next, at least. At the most there are half as many as that allows."""

Choice = tuple[int, int, Move, float]
"""The first cell of the lap that a move covers, the first that it does not, the move and its merit."""


class Lap:
    """A closed line of cells. The first `open_cells` are to be fitted; the rest are the main straight, or lead on."""

    def __init__(self, kit: TrackKit, cells: list[Spot], open_cells: int, free: Bools, seed: int) -> None:
        self._kit, self._cells, self._open, self._free, self._seed = kit, cells, open_cells, free, seed
        self._headings = [_HEADINGS.get(plus(spot, cells[n - 1], -1), -1) for n, spot in enumerate(cells)]
        self._number = {each: n for n, each in enumerate(zip(cells, self._headings, strict=True))}
        self._number[cells[open_cells % len(cells)], self._headings[open_cells % len(cells)]] = open_cells
        self._visits = defaultdict[Spot, list[int]](list)
        for n, spot in enumerate(cells):
            self._visits[spot].append(n)

    def fit(self, chicanes: float) -> Laid | None:
        """The variant in each cell, or None if the kit cannot follow the lap."""
        choices = self._thinned(list(self._choices()), chicanes)
        while (chosen := self._best(choices)) is not None:
            laid: Laid = {}
            for choice in chosen:
                cells = choice[2].at(self._cells[choice[0]])
                if not laid.keys().isdisjoint(cells):  # two wide bends want the same corner
                    choices.remove(choice)
                    break
                laid |= cells
            else:
                return laid
        return None

    def _best(self, choices: list[Choice]) -> list[Choice] | None:
        best: dict[tuple[int, str], tuple[float, list[Choice]]] = {(0, self._kit.level): (0, [])}
        for choice in choices:
            start, end, move, merit = choice
            if before := best.get((start, move.entries[0][1])):
                state = end, move.exits[0][1]
                if state not in best or best[state][0] < before[0] + merit:
                    best[state] = before[0] + merit, [*before[1], choice]
        return best.get((self._open, self._kit.level), (0, None))[1]

    def _choices(self) -> Iterator[Choice]:
        """In the lap's order. Of the moves that do the same, each cell is offered one, by weight."""
        kit, alike = self._kit, defaultdict[tuple[object, ...], list[Move]](list)
        for move in (*kit.moves, *kit.chicanes):
            if move.is_simple and not move.feature:
                alike[move.heading, move.turn, move.entries, move.exits, move.is_straight, move.forks].append(move)
        draws = chance(self._seed, "lap", np.moveaxis(np.indices((self._open, len(alike), 2)), 0, -1))
        picks = [choose(draws[:, n, 0], [move.weight for move in moves]) for n, moves in enumerate(alike.values())]
        for start in range(self._open):
            if len(self._visits[self._cells[start]]) > 1:
                yield from self._crossing(start) if kit.can_bridge else ()
                continue
            for n, moves in enumerate(alike.values()):
                move = moves[picks[n][start]]
                if move.heading == self._headings[start] and (end := self._end_of(move, start)):
                    yield start, end, move, self._merit(move, draws[start, n, 1])

    def _thinned(self, choices: list[Choice], chicanes: float) -> list[Choice]:
        """With only a few of the chicanes, in the middle of straights, and no more than one island."""
        sites = [each for each in choices if each[2].is_chicane and self._has_room(each[2], *each[:2])]
        sites.sort(key=lambda each: -each[3] - min(self._straight_room(each[0]), self._straight_room(each[1] - 1), 2))
        kept: list[Choice] = []
        for site in sites:
            others = [
                other for other in kept if abs(site[0] - other[0]) < _CHICANE_GAP or site[2].forks & other[2].forks
            ]
            if not others and len(kept) < chicanes * self._open / _CHICANE_GAP / 2:
                kept.append(site)
        return [each for each in choices if not each[2].is_chicane or each in kept]

    def _merit(self, move: Move, luck: float) -> float:
        """Wide bends beat tight ones, most of the time. A bridge comes down as soon as it can."""
        raised = 0.6 * len(move.cells) * (move.exits[0][1] != self._kit.level)
        if move.is_straight:
            return 0.3 * luck * (move.ahead - 1) - raised
        if move.turn:
            return min(move.ahead, 1) * 2 + move.ahead * (2 * luck - 0.3) - raised
        return 2.2 + luck - 0.1 * move.forks if move.is_chicane else 3 + 3 * luck

    def _end_of(self, move: Move, start: int) -> int | None:
        spot = self._cells[start]
        end = self._number.get((plus(spot, move.exits[0][0]), (move.heading + move.turn) % 4), -1)
        if not start < end <= min(start + _LONGEST, self._open):
            return None
        cells = move.at(spot)
        own = all(start <= n < end for cell in cells for n in self._visits.get(cell, ()))
        return end if own and all(is_free(self._free, cell) for cell in cells) else None

    def _has_room(self, move: Move, start: int, end: int) -> bool:
        """Whether a cell of grass is left between it and the rest of the lap."""
        near = {plus(spot, (x, y)) for spot in move.at(self._cells[start]) for x, y in product((-1, 0, 1), repeat=2)}
        return all(start - 1 <= n <= end for spot in near for n in self._visits.get(spot, ()))

    def _crossing(self, start: int) -> Iterator[Choice]:
        """Of the two passes, the one with the longer straight goes over."""
        kit, heading = self._kit, self._headings[start]
        over = max(self._visits[self._cells[start]], key=self._straight_room) == start
        label, cells = (kit.high, {(0, 0): kit.crossing(heading)}) if over else (kit.level, {})
        yield start, start + 1, Move(heading, cells, (((0, 0), label),), ((STEPS[heading], label),), 0, 1), 0

    def _straight_room(self, number: int) -> int:
        headings, room = self._headings, 0
        while headings[number - room] == headings[(number + room + 1) % len(headings)] == headings[number]:
            room += 1
        return room
