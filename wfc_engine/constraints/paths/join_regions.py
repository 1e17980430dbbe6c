"""The enforcer that joins regions: for Connected, and for the other constraints on paths."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ...base.arrays import Ints
from ...base.work import Work
from ...grid.quad_grid import QuadGrid
from ..board import Change, quick
from ..enforcer import MOST_EFFORT, REGIONS, ROUTES, Options, Repairer
from ..proposal import Proposal
from .base import PathEnforcer
from .carve import find_way, request_for, stretches
from .components import UnionFind, flood, pieces
from .drawing import Drawing
from .prune import PathPruner

_TRIES = 3
_MOST_ENDS = 64
_ENOUGH_BY_ITSELF = 0.6
_EFFORT_TO_ERASE = 3


@dataclass
class Verdict:
    """What a change does to the regions."""

    moved: list[int] = field(default_factory=list)
    """The cells whose doors changed."""
    merged: UnionFind = field(default_factory=UnionFind)
    places: dict[int, int] = field(default_factory=dict)
    """How many each region that it touches then holds, pieces that break off included."""
    broken_off: list[tuple[int, list[int]]] = field(default_factory=list)
    more_regions: int = 0
    more_links: int = 0
    more_cells: int = 0


class Joiner(PathEnforcer):
    """Carves from each stray region to the nearest other. The cost is the number of regions with places, less one."""

    likes_loops = True

    @property
    def stage(self) -> int:  # type: ignore[override]
        return REGIONS if self.all_are_places else ROUTES

    def survey(self) -> Work[Ints]:
        network, board = self.network, self.board
        roots = yield from flood(board.size + 1, network.all_links())
        walkable, places = network.walkable[board.array], self.all_places()
        walkable[-1] = places[-1] = network.on_ground is not None
        # A region is known by a number: at first its least cell, and later one that no cell has.
        self._labels = quick(np.where(walkable, roots, -1))
        self._unions, self._unused = UnionFind(), board.size + 1
        regions, counts = np.unique(roots[places], return_counts=True)
        self._places: dict[int, int] = dict(zip(regions.tolist(), counts.tolist(), strict=True))
        self._main = int(roots[-1] if places[-1] or not len(regions) else regions[counts.argmax()])
        self.cost, self._place_count = max(len(regions) - 1, 0), int(counts.sum())
        return np.flatnonzero(places & (roots != self._main))

    def repair(self, faults: Ints, repairer: Repairer) -> Work[None]:
        seen = set()
        for count, cell in enumerate(repairer.shuffled(faults)):
            if repairer.tired:
                return
            if self._labels[cell] not in seen and self._is_stray(cell):
                seen.add(self._labels[cell])
                yield from self._join(cell, repairer)
            if count % 1024 == 0:
                yield

    def propose(self, proposal: Proposal) -> Work[None]:
        network, ends = self.network, self.ends(proposal)
        least, drawing = proposal.least_of(network.walkable_bits), Drawing(network, proposal)
        if network.can_fork and self.all_are_places:
            yield from self._propose_bridges(proposal, least) if self.likes_loops else ()
        elif isinstance(self.board.grid, QuadGrid):  # a drawing's lines go by rows and columns
            return
        elif 1 < len(ends) <= _MOST_ENDS:
            yield from drawing.link(ends)
        elif least and not network.can_fork and not ends:
            drawing.start_loop()
        yield from drawing.lengthen(0 if network.can_fork else least)
        drawing.wish(closed=not network.can_fork)
        proposal.end_rank()
        if drawing.exits and self.all_are_places and not network.can_fork:
            proposal.wish_everywhere(~network.walkable_bits)

    def propose_plainest(self, proposal: Proposal) -> Work[None]:
        """Nothing to walk on but what links the places; or, if the rules have no such ground, nothing else."""
        walkable, ends = self.network.walkable_bits, self.ends(proposal)
        much = 2 * proposal.least_of(walkable) > len(self.board.inside)
        usual = 2 * np.count_nonzero(self.network.walkable[self.board.array]) > len(self.board.inside)
        if proposal.uniform & walkable and (much or usual or not proposal.uniform & ~walkable) and self.likes_loops:
            proposal.wish_everywhere(proposal.uniform & walkable)
            return
        if len(ends) <= _MOST_ENDS and not isinstance(self.board.grid, QuadGrid):
            drawing = Drawing(self.network, proposal)
            yield from drawing.link(ends)
            drawing.wish(closed=False)
        proposal.end_rank()
        proposal.wish_everywhere(~walkable)

    def _propose_bridges(self, proposal: Proposal, least: int) -> Work[None]:
        """Ways from every stray region to another at once, for rules under which no small patch can open one.

        If the main region is enough by itself, the others are wished away instead.
        """
        network, repairer, seen = self.network, proposal.repairer, UnionFind()
        strays, places = (yield from self.survey()), np.flatnonzero(self.all_places())
        if len(strays) and len(places) - len(strays) >= (least or _ENOUGH_BY_ITSELF * len(places)):
            proposal.wish(np.setdiff1d(places, strays).tolist(), network.walkable_bits)
            proposal.wish_everywhere(~network.walkable_bits)
            return
        for cell in repairer.shuffled(strays):
            own = seen.find(self._region(cell))

            def is_goal(other: int, own: int = own) -> bool:
                return self.is_place(other) and seen.find(self._region(other)) != own

            if own != seen.find(self._main) and len(seen) < _MOST_ENDS:
                way = yield from find_way(network, cell, is_goal, repairer)
                seen.join(self._region(way[-1][2]) if way else self._main, own)
                for step, variants in request_for(network, way or []).items():
                    proposal.wish([step], variants)
        proposal.wish(places.tolist() if len(strays) else (), network.walkable_bits)

    def judge(self, change: Change, effort: int) -> int:
        self._verdict = self._foresee(change, limit=128 << effort)
        return self._verdict.more_regions

    def accept(self) -> None:
        verdict, labels, tiles = self._verdict, self._labels, self.board.tiles
        names = {key: key if key >= 0 else self._new_label() for key in verdict.places}
        for cell in verdict.moved:
            labels[cell] = names.get(~cell, labels[cell]) if self.kind_of[tiles[cell]] else -1
        for key, places in verdict.places.items():
            self._places[names[key]] = places
            if key in verdict.merged:
                self._unions[names[key]] = names[verdict.merged.find(key)]
        for key, piece in verdict.broken_off:
            label = self._new_label()
            self._places[label] = sum(map(self.is_place, piece))
            self._places[names[key]] -= self._places[label]
            for cell in piece:
                labels[cell] = label

    def prune(self, options: Options, changed: Sequence[int]) -> Work[None]:
        return PathPruner(self, options).require_linked()

    def _region(self, cell: int) -> int:
        """A cell that is in none is known by its complement."""
        label: int = self._labels[cell]
        return self._unions.find(label) if label >= 0 else ~cell

    def _new_label(self) -> int:
        self._unused += 1
        return self._unused

    def _is_stray(self, cell: int) -> bool:
        return self.is_place(cell) and self._region(cell) != self._unions.find(self._main)

    def _join(self, cell: int, repairer: Repairer) -> Work[None]:
        network = self.network
        for _ in range(_TRIES + repairer.effort):
            own = self._region(cell)

            def is_goal(other: int, own: int = own) -> bool:
                return (region := self._region(other)) != own and self._places.get(region, 0) > 0

            way = yield from find_way(network, cell, is_goal, repairer)
            if way is None:
                break
            # Only what lies past the region's last cell is needed.
            way = way[max(at for at, step in enumerate(way) if self._region(step[0]) == own) :]
            for stretch in stretches(network, way):
                last = self.all_are_places and stretch[-1] == way[-1] and repairer.random() * 8 >= repairer.effort
                if (
                    not (yield from repairer.try_patch(request_for(network, stretch), must_gain=last))
                    and self.all_are_places
                ):
                    break
            if not self.is_place(cell) or self._region(cell) == self._region(way[-1][2]):
                return
        size = self._places.get(self._region(cell), 0)
        # Erasing is the last resort, and starts with the smallest regions, or it would empty the map.
        small = 8 + self._place_count * 8 ** (repairer.effort - MOST_EFFORT) * repairer.random() ** 2
        if way is None or (repairer.effort >= _EFFORT_TO_ERASE and size <= small):
            yield from self._erase(cell, repairer)

    def _erase(self, cell: int, repairer: Repairer) -> Work[None]:
        region, seen = [cell], {cell}
        for count, each in enumerate(region, 1):
            region += [other for other in dict.fromkeys(self.network.links(each)) if other not in seen]
            seen.update(region[len(seen) :])
            if count % 1024 == 0:
                yield
        places = [] if self.network.ground in seen else list(filter(self.is_place, region))
        if places and not (yield from repairer.try_patch(dict.fromkeys(places, ~self.place_bits))):
            # With tight rules so large a patch may be too hard, and the region is worn away from its far end.
            for each in reversed(places):
                if self._is_stray(each) and not repairer.tired:
                    yield from repairer.try_patch({each: ~self.place_bits}, must_gain=False)

    def _foresee(self, change: Change, limit: int) -> Verdict:
        board, network, kind_of, tiles = self.board, self.network, self.kind_of, self.board.tiles
        moved = [cell for cell, old in change.items() if kind_of[old] != kind_of[tiles[cell]]]
        if not moved:
            return Verdict()
        board.swap(change)
        old_links, were_places = network.links_of(moved), list(map(self.is_place, moved))
        board.swap(change)
        links = network.links_of(moved)
        gained, lost = sorted(links - old_links), sorted(old_links - links)
        region = {cell: self._region(cell) for cell in {*moved}.union(*(link[:2] for link in gained + lost))}
        places = {key: self._places.get(key, 0) for key in sorted(region.values())}
        verdict = Verdict(moved, places=places, more_links=len(gained) - len(lost))
        verdict.more_regions = -sum(count > 0 for count in places.values())
        for cell, was_place in zip(moved, were_places, strict=True):
            places[region[cell]] += self.is_place(cell) - was_place
            verdict.more_cells += bool(kind_of[tiles[cell]]) - bool(kind_of[change[cell]])
        find = verdict.merged.find
        for cell, other, _ in gained:
            first, second = find(region[cell]), find(region[other])
            if verdict.merged.join(first, second):
                places[first], places[second] = places[first] + places[second], 0
        verdict.more_regions += sum(count > 0 for count in places.values())
        loose_ends = defaultdict(list)
        for end in sorted({end for link in lost for end in link[:2]}):
            if end == network.ground or kind_of[tiles[end]]:
                loose_ends[find(region[end])].append(end)
        for key, ends in loose_ends.items():
            if places[key] > 0:
                closed, going = pieces(network.links, ends, limit, network.ground)
                counts = [sum(map(self.is_place, piece)) for piece in closed]
                verdict.more_regions += sum(map(bool, counts)) + (going if places[key] > sum(counts) else 0) - 1
                verdict.broken_off += [(key, piece) for piece in closed]
        return verdict
