"""Draws a network of paths for a proposal: it links the places, and is pushed outwards until it is long enough."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from ...base.work import Work
from ..proposal import Proposal
from .carve import find_way
from .network import Network

_LONGEST_PUSH = 7
_TRIES_PER_CELL = 40


class Drawing:
    def __init__(self, network: Network, proposal: Proposal) -> None:
        self._network, self._proposal, self._may = network, proposal, proposal.repairer.may
        shape = network.board.grid.cell_shape
        self._beyond, self._opposite = {face: others for face, _, others in network.steps}, shape.opposite
        self._sides = [face for face in self._beyond if face < shape.sides]
        self._by_touch = not network.has_walls
        self.exits: dict[int, set[int]] = {}
        """Its cells, and the faces by which each is left."""

    def link(self, places: Sequence[int]) -> Work[None]:
        """Each to the nearest cell that has a door to spare, by a way that meanders."""
        prices = (0.05 + self._proposal.noise(5) ** 3).tolist()
        self.exits = {place: set() for place in places[:1]}

        def is_goal(cell: int) -> bool:
            used = self.exits.get(cell)
            return used is not None and any(self._fitting(cell, {*used, face}) for face in self._beyond.keys() - used)

        for place in places[1:]:
            full = {cell for cell in (*self.exits, *places) if not is_goal(cell)}
            search = find_way(self._network, place, is_goal, self._proposal.repairer, full, prices)
            for cell, face, _ in (place not in self.exits and (yield from search)) or ():
                self._join(cell, face)

    def start_loop(self) -> None:
        """The smallest, somewhere near the middle."""
        board, (first, second, *_) = self._network.board, [*self._sides, -1, -1]
        width, depth, _ = board.grid.shape
        faces = [first, second, self._opposite(first), self._opposite(second)]
        for start in (board.number((width // 2, depth // 2, 0)), *board.inside[:: 1 + board.size // 64].tolist()):
            cells = [start]
            for face in faces if second >= 0 else ():
                cells.append(self._beyond[face][cells[-1]])
            if len(set(cells)) == 4 and all(self._fitting(cell, set()) for cell in cells):
                for cell, face in zip(cells, faces, strict=False):
                    self._join(cell, face)
                return

    def lengthen(self, length: int) -> Work[None]:
        """Moves straight runs aside, which adds two cells each time. Paths keep apart for as long as they can."""
        random, cells = self._proposal.repairer.random, list(self.exits)
        for apart in (True, False)[: 2 - self._by_touch]:
            for tries in range(_TRIES_PER_CELL * length if cells else 0):
                if len(self.exits) >= length:
                    return
                cell, aside = cells[int(random() * len(cells))], self._sides[int(random() * len(self._sides))]
                if faces := sorted(self.exits.get(cell, ())):
                    cells += self._push(cell, faces[int(random() * len(faces))], aside, apart)
                if tries % 256 == 0:
                    yield

    def wish(self, closed: bool) -> None:
        """With `closed`, no other path is to branch off."""
        doors = self._network.door_bits
        for cell, faces in self.exits.items():
            self._proposal.wish([cell], self._fitting(cell, faces))
        for cell, faces in self.exits.items() if closed else ():
            for face in self._beyond.keys() - faces:
                self._proposal.wish([cell], ~doors[face])
                other = self._beyond[face][cell]
                if other >= 0 and other not in self.exits and self._proposal.wishes.get(cell, -1) & doors[face]:
                    self._proposal.wish([other], ~doors[self._opposite(face)])

    def _push(self, start: int, along: int, aside: int, apart: bool) -> list[int]:
        """Returns the cells that it added."""
        exits, back, run = self.exits, self._opposite(along), [start, self._beyond[along][start]]
        longest = 2 + self._proposal.repairer.random() ** 0.5 * _LONGEST_PUSH
        while (
            len(run) < longest and exits[run[-1]] == {along, back} and self._may(run[-1]) & ~self._network.walkable_bits
        ):
            run.append(self._beyond[along][run[-1]])
        moved, home = [self._beyond[aside][cell] for cell in run], self._opposite(aside)
        if (
            len(run) < 2 + (apart and len(exits) > 8)
            or len(set(moved)) < len(run)
            or not exits.keys().isdisjoint(moved)
        ):
            return []
        near = (others[cell] for cell in moved for others in self._beyond.values())
        if apart and any(cell in exits and cell not in run for cell in near):
            return []
        changed = {cell: {along, back} for cell in moved} | {moved[0]: {home, along}, moved[-1]: {home, back}}
        changed |= {start: exits[start] - {along} | {aside}, run[-1]: exits[run[-1]] - {back} | {aside}}
        if not all(self._fitting(cell, faces) for cell, faces in changed.items()) or any(
            self._beyond[along][cell] != other for cell, other in pairwise(moved)
        ):
            return []
        for cell in run[1:-1]:
            del exits[cell]
        exits |= changed
        return moved

    def _join(self, cell: int, face: int) -> None:
        for end, side in ((cell, face), (self._beyond[face][cell], self._opposite(face))):
            self.exits[end] = self.exits.get(end, set()) | {side}

    def _fitting(self, cell: int, faces: set[int]) -> int:
        variants = self._may(cell) & self._network.walkable_bits
        for face in faces:
            variants &= self._network.door_bits[face]
        return variants
