"""NoLoops: the paths form a tree."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...base.arrays import Ints
from ...base.work import BATCH, Work
from ...grid.quad_grid import QuadGrid
from ..board import Board, Change
from ..enforcer import Enforcer, Impossible, Options, Repairer
from .base import Walking
from .components import UnionFind
from .join_regions import Joiner

_LONGEST_SEARCH = 1 << 16


class NoLoops(Walking):
    """Between any two cells that hold `tiles` there is exactly one route."""

    title = "No Loops"

    def _enforcers(self, board: Board) -> list[Enforcer]:
        return [_Forester(self._network(board))]


class _Forester(Joiner):
    """Each loop costs as much as a stray region. There are as many loops as links, less cells, plus regions."""

    likes_loops = False

    def survey(self) -> Work[Ints]:
        strays = yield from super().survey()
        self._links = self.network.all_links()
        cells = int(np.count_nonzero(self.network.walkable[self.board.array]))
        self._loops = self._links.shape[1] - cells + len(self._places)
        self.cost += self._loops
        closing = yield from self._closing(range(self._links.shape[1]))
        return np.union1d(strays, self._links[0, closing])

    def repair(self, faults: Ints, repairer: Repairer) -> Work[None]:
        network = self.network
        closing = yield from self._closing(list(repairer.shuffled(np.arange(self._links.shape[1]))))
        for cell, other, face in self._links[:, closing].T.tolist():
            ends = [(cell, face), (other, self.board.back(cell, face))]
            for end, side in ends if repairer.random() < 0.5 else ends[::-1]:
                if other in network.links(cell) and not repairer.tired:
                    strict = repairer.random() * 4 >= repairer.effort
                    yield from repairer.try_patch({end: ~network.door_bits[side]}, must_gain=strict)
        yield from super().repair((yield from super().survey()), repairer)

    def judge(self, change: Change, effort: int) -> int:
        # The last loops of a maze are long, and only a search all round one shows that cutting it splits nothing.
        verdict = self._verdict = self._foresee(change, _LONGEST_SEARCH)
        return 2 * verdict.more_regions + verdict.more_links - verdict.more_cells

    def likes(self, cell: int) -> int:
        """The doors that it has, and no more."""
        own, liked = self.kind_of[self.board.tiles[cell]] >> 1, super().likes(cell)
        for face, _, _ in self.network.steps:
            if not own >> face & 1:
                liked &= ~self.network.door_bits[face]
        return liked

    def prune(self, options: Options, changed: Sequence[int]) -> Work[None]:
        doors, unions = self.network.door_bits, UnionFind()
        grid = self.board.grid
        on_a_mesh = isinstance(grid, QuadGrid)
        steps = [step for step in self.network.steps if on_a_mesh or step[0] in grid.cell_shape.axis_faces]
        for count, cell in enumerate(self.board.inside.tolist(), 1):
            for face, back, others in steps:
                sure = (other := others[cell]) >= cell * on_a_mesh and not (
                    options.of(cell) & ~doors[face] or options.of(other) & ~doors[back]
                )
                if sure and not unions.join(cell, other):
                    raise Impossible(f"A loop through {self.board.cell(cell)} cannot be opened.")
            if count % 1024 == 0:
                yield
        yield from super().prune(options, changed)

    def _closing(self, order: Sequence[int]) -> Work[list[int]]:
        """The links that close a loop, when they are laid in that order."""
        unions, found = UnionFind(), []
        for start in range(0, len(order) if self._loops else 0, BATCH):
            numbers = order[start : start + BATCH]
            ends = self._links[:2, numbers].T.tolist()
            found += [number for number, link in zip(numbers, ends, strict=True) if not unions.join(*link)]
            yield
        return found
