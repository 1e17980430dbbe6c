"""Which cells can be walked on, and which steps between them."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from ...base.arrays import Bools, Ints, to_bits
from ...grid.quad_grid import QuadGrid
from ..board import Board, quick

Link = tuple[int, int, int]
"""The lesser cell, the greater, and the face of the lesser that lies between them."""


class Network:
    """`doors[face, variant]` is a way out of a `walkable` variant. A step needs a door on both sides."""

    def __init__(self, board: Board, walkable: Bools, doors: Bools, on_ground: Bools | None = None) -> None:
        self.board, shape = board, board.grid.cell_shape
        self.walkable, self.doors = np.append(walkable, False), np.pad(doors & walkable, ((0, 0), (0, 1)))
        self.kinds: Ints = (1 << np.arange(len(doors))) @ self.doors + (self.walkable << np.int64(len(doors)))
        """`[variant]`: a bit for each door, and one for being walkable."""
        self.walkable_bits, self.door_bits = to_bits(self.walkable), list(map(to_bits, self.doors))
        self.steps = [(face, back, quick(others)) for face, back, others in board.steps()]
        ways_out = self.doors[list(board.beyond)][:, self.walkable].sum(axis=0)
        self.can_fork = bool((ways_out > 2).any())
        self.has_walls = bool((self.doors[: shape.sides] != self.walkable).any())
        """Whether two walkable cells can stand side by side with no step between them."""
        self.ground = board.size
        """One more node, linked to each walkable cell that is `on_ground`. No link leads out of it."""
        self.on_ground = None if on_ground is None else np.append(on_ground, False)
        self._kind_of: list[int] = self.kinds.tolist()
        self._tests = [(1 << face, 1 << back, others) for face, back, others in self.steps]

    def links(self, cell: int) -> list[int]:
        """The cells that are one step away."""
        kinds, tiles = self._kind_of, self.board.tiles
        own = kinds[tiles[cell]]
        found = [
            other for out, back, others in self._tests if own & out and kinds[tiles[(other := others[cell])]] & back
        ]
        if self.on_ground is not None and own and self.on_ground[cell]:
            found.append(self.ground)
        return found

    def links_of(self, cells: Iterable[int]) -> set[Link]:
        kinds, tiles = self._kind_of, self.board.tiles
        found = set()
        for cell in cells:
            own = kinds[tiles[cell]]
            for face, back, others in self.steps if own else ():
                if own >> face & 1 and kinds[tiles[(other := others[cell])]] >> back & 1:
                    found.add((cell, other, face) if cell < other else (other, cell, back))
            if self.on_ground is not None and own and self.on_ground[cell]:
                found.add((cell, self.ground, -1))
        return found

    def all_links(self) -> Ints:
        """`[3, n]`: every link once, as a cell, the next, and the face of the first. The ground's face is -1."""
        board, shape = self.board, self.board.grid.cell_shape
        found = [np.empty((3, 0), dtype=np.intp)]
        on_a_mesh = isinstance(board.grid, QuadGrid)
        steps = (
            self.steps if on_a_mesh else [step for face in shape.axis_faces for step in self.steps if step[0] == face]
        )
        for face, back, beyond in steps:
            others, entered = np.asarray(beyond), self.doors[back][board.array]
            cells = np.flatnonzero(self.doors[face][board.array] & entered[others])
            cells = cells[cells < others[cells]] if on_a_mesh else cells
            found.append(np.array([cells, others[cells], np.full_like(cells, face)]))
        if self.on_ground is not None:
            cells = np.flatnonzero(self.walkable[board.array] & self.on_ground)
            found.append(np.array([cells, np.full_like(cells, self.ground), np.full_like(cells, -1)]))
        return np.concatenate(found, axis=1)
