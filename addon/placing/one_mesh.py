"""Output as one mesh, or as one for each chunk of the grid."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from wfc_engine import Rules
from wfc_engine.base.arrays import Cell, Ints, tally
from wfc_engine.base.colours import Colour
from wfc_engine.base.limits import MAX_MEMORY, require_at_most
from wfc_engine.interface import ROLES, CellSpace, Placed, Placements, grouped, meeting_points, poses_of, turn_starts

from ..host.meshes.arrays import MeshArrays, joined
from ..host.meshes.tidying import tidied
from .hidden_faces import HiddenFaces
from .stamps import Stamps
from .voxel_mesh import voxel_mesh

_BYTES_PER_CORNER = 200
_MOST_CHUNKS = 10_000
_TOLERANCE = 2e-4
"""As a share of a cell."""


class Merging(NamedTuple):
    weld: bool
    drop_hidden: bool
    chunk_size: int

    def chunks(self, shape: Cell) -> Iterator[tuple[Cell, tuple[slice, ...]]]:
        """Each chunk's place among the others, and its cells."""
        side = self.chunk_size or max(shape)
        x, y, z = (range(-(-length // side)) for length in shape)
        require_at_most(len(x) * len(y) * len(z), _MOST_CHUNKS, "chunks", "Make the Chunk Size larger.")
        for place in product(x, y, z):
            yield place, tuple(slice(at * side, (at + 1) * side) for at in place)


def merged_pieces(
    stamps: Stamps, placed: Placements, rules: Rules, space: CellSpace, cells: Ints, merging: Merging
) -> Iterator[tuple[Cell, MeshArrays]]:
    """A piece belongs whole to the chunk of its cell."""
    shapes = {name: stamps.arrays(name) for name in placed.pieces_used()}
    counts = dict(zip(placed.names, tally(placed.piece, len(placed.names)).tolist(), strict=True))
    require_room(sum(mesh.count("CORNER") * counts[name] for name, mesh in shapes.items()))
    tolerance, at = _TOLERANCE * space.size[0], np.clip(placed.cell, 0, np.array(space.shape) - 1)
    hidden, variants = None, np.full(len(placed), -1)
    if merging.drop_hidden:
        variants, usual = _seated(placed, space, cells[tuple(at.T)])
        shown = np.where(np.isin(cells, list(usual)), -1, cells)
        shown[tuple(at[variants >= 0].T)] = variants[variants >= 0]
        by_variant = {variant: shapes[name].moved(matrix) for variant, (name, matrix, _) in usual.items()}
        hidden = HiddenFaces(by_variant, rules, space, shown, tolerance)
    places = [place for place, _ in merging.chunks(space.shape)]
    chunk = np.ravel_multi_index(
        tuple(at.T // (merging.chunk_size or max(space.shape))), [last + 1 for last in places[-1]]
    )
    for number, rows in grouped(chunk).items():
        copies, seen = [], []
        for variant, alike in grouped(variants[rows]).items():
            some = placed.only(rows[alike])
            for first, end in pairwise(poses_of(some).starts.tolist()):
                copies.append((mesh := shapes[some.names[some.piece[first]]], some.matrix[first:end]))
                if hidden and variant >= 0:
                    seen.append(~hidden.of(variant, some.cell[first:end]).ravel())
                else:
                    seen.append(np.ones((end - first) * mesh.count("FACE"), dtype=np.bool_))
        mesh = in_one(copies)
        if hidden or merging.weld:
            sizes = np.repeat([each.count("POINT") for each, _ in copies], [len(matrices) for _, matrices in copies])
            owners = np.repeat(np.arange(len(sizes)), sizes)
            welds = meeting_points(mesh.points, owners, tolerance) if merging.weld else None
            mesh = tidied(mesh, np.concatenate(seen), welds)
        if len(mesh.points):
            yield places[number], mesh


def merged_voxels(
    colours: Sequence[Colour], space: CellSpace, cells: Ints, merging: Merging
) -> Iterator[tuple[Cell, MeshArrays]]:
    """Straight from the grid, which is far quicker. Voxels are always welded, and have no hidden faces."""
    shown = np.where(np.array([*(colour[3] > 0 for colour in colours), False])[cells], cells, -1)
    for place, window in merging.chunks(space.shape):
        if shown[window].max() >= 0:
            corner = space.bounds()[0] + np.multiply([each.start for each in window], space.size)
            if len((mesh := voxel_mesh(shown, colours, corner, space.size, window)).points):
                yield place, mesh


def in_one(copies: Sequence[tuple[MeshArrays, Ints]]) -> MeshArrays:
    """Each mesh by each of its `[n, 4, 4]` matrices."""
    require_room(sum(mesh.count("CORNER") * len(matrices) for mesh, matrices in copies))
    parts = []
    for mesh, matrices in copies:
        for first, end in pairwise(turn_starts(matrices).tolist()):
            turn = np.eye(4)
            turn[:3, :3] = matrices[first, :3, :3]
            parts.append(mesh.moved(turn).repeated(matrices[first:end, :3, 3]))
    return joined(parts)


def _seated(placed: Placements, space: CellSpace, variants: Ints) -> tuple[Ints, dict[int, Placed]]:
    """The first tile that each variant places, about its pivot; and that variant for each placement like it, or -1."""
    seated, usual = np.full(len(placed), -1), {}
    for variant, rows in grouped(np.where(placed.role == ROLES.index("tile"), variants, -1)).items():
        if variant >= 0:
            matrices = placed.matrix[rows].astype(np.float64)
            matrices[:, :3, 3] -= space.pivots(placed.cell[rows])
            alike = (np.abs(matrices - matrices[0]) < _TOLERANCE * space.size[0]).all(axis=(1, 2))
            seated[rows[alike & (placed.piece[rows] == placed.piece[rows[0]])]] = variant
            usual[variant] = Placed(placed.names[placed.piece[rows[0]]], matrices[0])
    return seated, usual


def require_room(corners: int) -> None:
    size = _BYTES_PER_CORNER * corners
    require_at_most(size >> 20, MAX_MEMORY >> 20, "MB for one mesh", "Use instances, which glTF can hold too.")
