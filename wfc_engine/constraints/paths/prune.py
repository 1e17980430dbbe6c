"""Path pruning: strikes out the options that the network which a grid could still become has no use for."""

from __future__ import annotations

from ...base.work import BATCH, Work
from ..enforcer import Impossible, Options
from .base import PathEnforcer
from .biconnected import blocks


class PathPruner:
    def __init__(self, enforcer: PathEnforcer, options: Options) -> None:
        self._enforcer, self._network, self._options = enforcer, enforcer.network, options

    def links(self, cell: int) -> list[int]:
        """As `Network.links`, for every step that is still possible."""
        network, of = self._network, self._options.of
        if network.on_ground is not None and cell == network.ground:
            return [each for each in network.on_ground.nonzero()[0].tolist() if of(each) & network.walkable_bits]
        own, doors = of(cell), network.door_bits
        found = [
            other
            for face, back, others in network.steps
            if own & doors[face] and of(other := others[cell]) & doors[back]
        ]
        if network.on_ground is not None and network.on_ground[cell] and own & network.walkable_bits:
            found.append(network.ground)
        return found

    def sure_places(self) -> Work[list[int]]:
        enforcer, of = self._enforcer, self._options.of
        found, others = sorted(enforcer.pinned), ~enforcer.place_bits
        for start in range(0, len(enforcer.board.inside), BATCH):
            cells = enforcer.board.inside[start : start + BATCH].tolist()
            found += [cell for cell in cells if not of(cell) & others and cell not in enforcer.pinned]
            yield
        return found

    def require_linked(self) -> Work[None]:
        """No place may be cut off, and a cell or step that every way between two places takes must be open."""
        network, board = self._network, self._enforcer.board
        sure = yield from self.sure_places()
        if not sure and network.on_ground is None:
            return
        root = sure[0] if network.on_ground is None else network.ground
        found = yield from blocks(root, self.links)
        reached = {root}.union(*(block.rest for block in found))
        for cell in sure:
            if cell not in reached:
                goal = "the ground" if root == network.ground else board.cell(root)
                raise Impossible(f"No path can link {board.cell(cell)} with {goal}.")
        yield from self.keep_places_within(reached)
        needed = set(sure)
        for count, (head, rest, is_bridge) in enumerate(found, 1):
            if head != network.ground and not needed.isdisjoint(rest):
                needed.add(head)
                self._options.narrow(head, network.walkable_bits)
                if is_bridge:
                    self._open(head, rest[0])
            if count % BATCH == 0:
                yield

    def keep_places_within(self, cells: set[int]) -> Work[None]:
        inside = self._enforcer.board.inside
        for start in range(0, len(inside), BATCH):
            for cell in inside[start : start + BATCH].tolist():
                if cell not in cells:
                    self._options.narrow(cell, ~self._enforcer.place_bits)
            yield

    def _open(self, cell: int, other: int) -> None:
        options, doors = self._options, self._network.door_bits
        for face, back, others in self._network.steps:
            if others[cell] == other and options.of(cell) & doors[face] and options.of(other) & doors[back]:
                options.narrow(cell, doors[face])
                options.narrow(other, doors[back])
