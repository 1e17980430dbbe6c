"""Where each piece goes: what stands between a solved plan and every output."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..base.arrays import Bools, Floats, Ints, frozen, tally, variants_in
from ..grid.cell_space import CellSpace
from ..rotation.group import Rotation
from ..tiles.piece_tags.roles import ROLES
from ..tiles.tileset import TileSet


class Placed(NamedTuple):
    """One piece of a variant."""

    piece: str
    matrix: Floats
    """`[4, 4]`: from the piece, about its own origin, to its place about the cell's pivot."""
    role: str = "tile"


@dataclass(frozen=True, eq=False)
class Placements:
    """Each array has a row for every placed piece. A cell may hold several, and a piece need not sit on its cell.

    A name such as `#7fae5a` that is no piece's is a box of that colour, 1 a side, standing on its origin. A name with
    the role `marker` that is no piece's is a bare point.
    """

    names: tuple[str, ...]
    piece: Ints
    """A place in `names`."""
    matrix: NDArray[np.float32]
    """`[n, 4, 4]`: from the piece, about its own origin, to the grid's space."""
    role: Ints
    """A place in `ROLES`."""
    cell: Ints
    """`[n, 3]`: the cell that it belongs to, and is rerolled with."""

    def __len__(self) -> int:
        return len(self.piece)

    def only(self, rows: Bools | Ints) -> Placements:
        return Placements(self.names, self.piece[rows], self.matrix[rows], self.role[rows], self.cell[rows])

    def moved(self, matrix: Floats) -> Placements:
        return Placements(self.names, self.piece, matrix.astype(np.float32) @ self.matrix, self.role, self.cell)

    def pieces_used(self) -> list[str]:
        return [self.names[number] for number in self._used]

    @cached_property
    def _used(self) -> list[int]:
        """Copies of a piece mostly follow one another, so the last of each run is enough."""
        return variants_in(np.append(self.piece[:-1][self.piece[1:] != self.piece[:-1]], self.piece[-1:]))

    def of_pieces(self, pieces: Iterable[str]) -> Placements:
        wanted = set(pieces)
        if wanted.issuperset(self.pieces_used()):
            return self
        return self.only(np.array([name in wanted for name in self.names])[self.piece])

    @staticmethod
    def of(piece: str, role: str, matrices: ArrayLike, cells: ArrayLike) -> Placements:
        """Copies of one piece."""
        at = np.asarray(cells, dtype=np.int32).reshape(-1, 3)
        matrix = np.asarray(matrices, dtype=np.float32).reshape(-1, 4, 4)
        return Placements(
            (piece,), np.zeros(len(at), np.int32), matrix, np.full(len(at), ROLES.index(role), np.int8), at
        )

    @staticmethod
    def joined(parts: Iterable[Placements]) -> Placements:
        parts = [part for part in parts if len(part)]
        if not parts:
            return Placements.of("", "tile", [], [])
        if len(parts) == 1:
            return parts[0]
        numbers = {name: n for n, name in enumerate(dict.fromkeys(name for part in parts for name in part.names))}
        return Placements(
            tuple(numbers),
            np.concatenate([np.array([numbers[name] for name in part.names], np.int32)[part.piece] for part in parts]),
            np.concatenate([part.matrix for part in parts]),
            np.concatenate([part.role for part in parts]),
            np.concatenate([part.cell for part in parts]),
        )


def place_variants(cells: Ints, space: CellSpace, pieces_of: Callable[[int], Sequence[Placed]]) -> Placements:
    """Each variant's pieces, in every cell that holds it."""
    counts, flat = tally(cells), cells.ravel()
    kinds = [(variant, placed) for variant in np.flatnonzero(counts).tolist() for placed in pieces_of(variant)]
    if not kinds:
        return Placements.joined([])
    # A stable sort of 16-bit numbers takes linear time.
    in_order = np.argsort(flat.astype(np.int16) if len(counts) < 2**15 else flat, kind="stable")
    ends = np.cumsum(counts) + len(flat) - counts.sum()
    chosen = np.concatenate([in_order[ends[variant] - counts[variant] : ends[variant]] for variant, _ in kinds])
    at = np.array(np.unravel_index(chosen, cells.shape), dtype=np.int32).T
    copies = counts[[variant for variant, _ in kinds]]
    names = {name: n for n, name in enumerate(dict.fromkeys(placed.piece for _, placed in kinds))}
    matrix = np.repeat(np.array([placed.matrix for _, placed in kinds], np.float32), copies, axis=0)
    matrix[:, :3, 3] += space.pivots(at).astype(np.float32)
    return Placements(
        tuple(names),
        np.repeat(np.array([names[placed.piece] for _, placed in kinds], np.int32), copies),
        matrix,
        np.repeat(np.array([ROLES.index(placed.role) for _, placed in kinds], np.int8), copies),
        at,
    )


@lru_cache(maxsize=256)
def pose_matrix(rotation: Rotation, space: CellSpace) -> Floats:
    """Takes a tile from about its own origin to its place about a cell's pivot."""
    turn, shift = np.eye(4), np.eye(4)
    turn[:2, :2], shift[:3, 3] = rotation.matrix(), space.tile_offset
    return frozen(turn @ shift)


def own_piece(tiles: TileSet, space: CellSpace, variant: int) -> list[Placed]:
    """The drawn tile that a variant is, unless it is invisible."""
    pose = tiles.poses[variant]
    return [] if tiles.invisible[variant] else [Placed(pose.tile, pose_matrix(pose.rotation, space))]
