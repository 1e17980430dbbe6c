"""The way through a landscape: from each of its terraces, over ramps, bridges and ladders, to a goal at the top."""

from __future__ import annotations

from collections import defaultdict
from itertools import pairwise

import numpy as np

from ...base.arrays import Bools, Floats
from ...base.chance import chance
from .columns import beside
from .links import reach
from .parts import STEPS
from .structure import Structure

Place = tuple[int, int]
_SMALLEST = 6
"""In columns: a smaller terrace is a ledge, which the trail does not seek out."""


class Course:
    def __init__(self, structure: Structure) -> None:
        self._structure, columns = structure, structure.columns
        self.levels = structure.levels + structure.ramped * structure.setter.storey * 0.6
        """`[x, y]`: how high one walks, on ramps and bridges too."""
        self._draws = chance(structure.seed, "course", columns.places)
        middles = self._middles()
        self.goal = max(middles, key=lambda place: (columns.heights[place], place[1]))
        onward = self._onward()
        trail: set[Place] = set()
        for place in middles:
            while place in onward and place != self.goal and place not in trail:
                trail.add(place)
                place = onward[place]
        self.trail = sorted(trail)
        self.traps = self._traps()

    def _best_of_each_terrace(self, where: Bools, merit: Floats) -> list[Place]:
        places = np.argwhere(where)[np.argsort(-merit[where], kind="stable")]
        first = np.unique(self._structure.columns.terraces[tuple(places.T)], return_index=True)[1]
        return [(x, y) for x, y in places[first].tolist()]

    def _middles(self) -> list[Place]:
        columns = self._structure.columns
        land = (columns.heights > 0) & ~self._structure.ramped
        broad = land & (columns.areas >= min(_SMALLEST, columns.areas[land].max()))
        inner = (columns.around == columns.heights[..., None]).all(axis=2)
        return self._best_of_each_terrace(broad, 5 * inner + beside(inner, False).sum(axis=2) + self._draws)

    def _onward(self) -> dict[Place, Place]:
        """For each column from which the goal can be reached, the next on the shortest way."""
        ways, onward, queue = self._ways(), {self.goal: self.goal}, [self.goal]
        for place in queue:
            for other in ways[place]:
                if other not in onward:
                    onward[other] = place
                    queue.append(other)
        return onward

    def _ways(self) -> dict[Place, list[Place]]:
        """The columns that one can step to from each."""
        structure, ways = self._structure, defaultdict(list)
        floors = np.where(structure.ramped, 0, structure.columns.heights)[..., None]
        for x, y, side in np.argwhere((floors > 0) & (beside(floors[..., 0], 0) == floors)).tolist():
            ways[x, y].append((x + int(STEPS[side, 0]), y + int(STEPS[side, 1])))
        for link in structure.links:
            line = [(link.x + x, link.y + y) for x, y in np.outer(reach(link), STEPS[link.side]).tolist()]
            for one, other in pairwise(line):
                ways[one].append(other)
                ways[other].append(one)
            for place in line[1:-1] if link.kind == "bridge" else ():
                self.levels[place] = self.levels[line[0]]
        return ways

    def _traps(self) -> list[Place]:
        """One beside the trail on each broad terrace, and never in the way of a link."""
        structure, columns = self._structure, self._structure.columns
        walked = np.zeros(columns.heights.shape, np.bool_)
        for place in (*self.trail, self.goal):
            walked[place] = True
        free = (columns.heights > 0) & (columns.areas >= _SMALLEST) & (structure.cut_from >= columns.heights)
        free &= beside(walked, False).any(axis=2) & ~walked & ~structure.linked
        return self._best_of_each_terrace(free, self._draws)
