"""Each constraint's promise, checked in the plainest way. It shares no code with the engine."""

from __future__ import annotations

from itertools import combinations, product

import numpy as np

from .reference import STEPS, Case, stepped


class Map:
    """A `Case`'s cells, and `held[place]` for each. `opens(axis, a, b)` may narrow the steps."""

    def __init__(self, case: Case):
        self.case, self.cells = case, case.cells
        self.seams = [[(a, b) for a, b in pairs.T.tolist() if a != b] for pairs in case.seams]

    def links(self, held, chosen, opens=None):
        return [
            (a, b)
            for axis, pairs in enumerate(self.seams)
            for a, b in pairs
            if held[a] in chosen and held[b] in chosen and (opens is None or opens(axis, held[a], held[b]))
        ]

    def places(self, held, chosen):
        return {place for place, tile in enumerate(held) if tile in chosen}

    def connected(self, held, chosen, places=None, opens=None):
        walked = self.places(held, chosen)
        places = walked if places is None else places
        return places <= walked and places <= reached(self.links(held, chosen, opens), sorted(places)[:1])

    def steps(self, held, chosen, start, goal):
        """Along the shortest route, which must exist."""
        links, found, count = self.links(held, chosen), {start}, 0
        while goal not in found:
            found, count = found.union(*(link for link in links if found.intersection(link))), count + 1
        return count

    def tree(self, held, chosen, opens=None):
        count = len(self.places(held, chosen))
        return self.connected(held, chosen, None, opens) and len(self.links(held, chosen, opens)) == max(count - 1, 0)

    def loops(self, held, chosen, places=None, opens=None):
        """By Menger's theorem: no one cell or link, taken away, parts two places."""
        links, walked = self.links(held, chosen, opens), self.places(held, chosen)
        places = walked if places is None else places
        return (
            self.connected(held, chosen, places, opens)
            and all(
                places - {gone} <= reached([link for link in links if gone not in link], sorted(places - {gone})[:1])
                for gone in walked
            )
            and all(places <= reached(links[:n] + links[n + 1 :], sorted(places)[:1]) for n in range(len(links)))
        )

    def supported(self, held, chosen):
        axis, solid = 2 if self.case.shape[2] > 1 else 1, self.places(held, chosen)
        lowest = {}
        for place, cell in enumerate(self.cells):
            lowest.setdefault(cell[:axis] + cell[axis + 1 :], place)
        return solid <= reached(self.links(held, chosen), solid & set(lowest.values()))

    def longest_run(self, held, chosen, axis):
        onward, longest = dict(self.seams[axis]), 0
        for place in self.places(held, chosen):
            row = []
            while place is not None and place not in row and held[place] in chosen:
                row.append(place)
                place = onward.get(place)
            longest = max(longest, len(row))
        return longest

    def near(self, distance):
        """The pairs of places that are less than that far apart, walking straight over any mask."""
        case, pairs = self.case, []
        steps = [tuple(sign * by for by in step) for step in STEPS[case.cell] for sign in (1, -1)]
        for place, cell in enumerate(self.cells):
            ball = {cell}
            for _ in range(distance - 1):
                ball |= {stepped(case.cell, each, step) for each in ball for step in steps}
            axes = list(zip(case.shape, case.periodic, strict=True))
            ball = {tuple(at % n if wraps else at for at, (n, wraps) in zip(c, axes, strict=True)) for c in ball}
            pairs += [(place, other) for other, each in enumerate(self.cells) if each in ball and other != place]
        return pairs

    def answers(self):
        """Every grid that the rules and candidates allow."""
        case = self.case
        grids = np.array(list(product(*map(np.flatnonzero, case.offered()))), dtype=int)
        for table, (here, there) in zip(case.allowed, case.seams, strict=True) if len(grids) else ():
            grids = grids[table[grids[:, here], grids[:, there]].all(axis=1)]
        return grids.tolist()


def reached(links, starts):
    beside = {}
    for a, b in links:
        beside.setdefault(a, []).append(b)
        beside.setdefault(b, []).append(a)
    found, waiting = set(starts), list(starts)
    while waiting:
        more = set(beside.get(waiting.pop(), ())) - found
        found |= more
        waiting += more
    return found


def least_gap(cells):
    return min(sum(abs(a - b) for a, b in zip(*pair, strict=True)) for pair in combinations(cells, 2))
