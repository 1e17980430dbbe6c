"""Output as one mesh, or as one for each chunk of the grid."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from wfc_engine import Rules
from wfc_engine.base.arrays import Cell, Floats, Ints, tally
from wfc_engine.base.limits import MAX_MEMORY, require_at_most
from wfc_engine.geometry.welding import meeting_points
from wfc_engine.grid.cell_space import CellSpace

from ..host.meshes.arrays import MeshArrays, joined
from ..host.meshes.tidying import tidied
from .hidden_faces import HiddenFaces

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


def merged_tiles(
    shapes: Mapping[int, MeshArrays], rules: Rules, space: CellSpace, cells: Ints, merging: Merging
) -> Iterator[tuple[Cell, MeshArrays]]:
    """`shapes` holds the mesh of each variant that places one. A tile belongs whole to the chunk of its cell."""
    counts = tally(cells, len(rules)).tolist()
    _require_room(sum(mesh.count("CORNER") * counts[variant] for variant, mesh in shapes.items()))
    tolerance = _TOLERANCE * space.size[0]
    hidden = HiddenFaces(shapes, rules, space, cells, tolerance) if merging.drop_hidden else None
    for place, window in merging.chunks(space.shape):
        corner, block = [each.start for each in window], cells[window]
        found = {n: np.argwhere(block == n) + corner for n in np.unique(block).tolist() if n in shapes}
        if not found:
            continue
        mesh = in_one([(shapes[variant], space.pivots(at)) for variant, at in found.items()])
        if hidden or merging.weld:
            faces = np.ones(mesh.count("FACE"), dtype=np.bool_)
            if hidden:
                faces = ~np.concatenate([hidden.of(variant, at).ravel() for variant, at in found.items()])
            sizes = np.repeat([shapes[variant].count("POINT") for variant in found], list(map(len, found.values())))
            owners = np.repeat(np.arange(len(sizes)), sizes)
            mesh = tidied(mesh, faces, meeting_points(mesh.points, owners, tolerance) if merging.weld else None)
        if len(mesh.points):
            yield place, mesh


def in_one(copies: Sequence[tuple[MeshArrays, Floats]]) -> MeshArrays:
    """Each mesh at each of its `[n, 3]` offsets."""
    _require_room(sum(mesh.count("CORNER") * len(offsets) for mesh, offsets in copies))
    return joined([mesh.repeated(offsets) for mesh, offsets in copies])


def _require_room(corners: int) -> None:
    size = _BYTES_PER_CORNER * corners
    require_at_most(size >> 20, MAX_MEMORY >> 20, "MB for one mesh", "Use instances, which glTF can hold too.")
