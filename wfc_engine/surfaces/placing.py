"""A solved mesh of quads as placements. Each matrix is about its own cell's pivot, in the flat cell of the kit."""

from __future__ import annotations

from dataclasses import replace
from itertools import product

import numpy as np

from ..base.arrays import Ints
from ..grid.atlas import Atlas, atlas_of
from ..grid.quad_grid import QuadGrid
from ..grid.surface_space import SurfaceSpace
from ..levels.level import Level
from ..pieces.placements import Placements
from ..rotation.group import Rotation
from ..tiles.piece_tags.roles import ROLES

RIGID = [ROLES.index(role) for role in ("prop", "building", "marker")]


def place_on(mesh: QuadGrid, level: Level, cells: Ints, seed: int) -> Placements:
    """The level builds and dresses the mesh's atlas, and what it puts on the ghosts is left out."""
    atlas = atlas_of(mesh)
    flat = atlas.laid_flat(cells, -1)
    for twist in (
        np.unique(atlas.twists[atlas.twists > 0]).tolist() if Rotation(90) in level.tiles.rotation.group else ()
    ):
        turned = np.append(level.tiles.turned(Rotation(360 - 90 * twist)), -1)
        flat[atlas.twists == twist] = turned[flat[atlas.twists == twist]]
    placed = level.place(atlas, flat, seed)
    at, matrix = _over_a_face(atlas, placed.cell), placed.matrix.copy()
    matrix[:, :3, 3] = (matrix[:, :3, 3] - level.space.pivots(at)).round(4)  # so that like pieces are seen to be
    x, y, z = at.T
    return replace(placed, matrix=matrix, cell=np.column_stack([atlas.faces[x, y], 0 * z, z])).only(atlas.own[x, y])


def stood(space: SurfaceSpace, placed: Placements) -> Placements:
    """In the grid's space, unbent."""
    return (
        replace(placed, matrix=space.stand(placed.cell, placed.matrix.astype(np.float64)).astype(np.float32))
        if len(placed)
        else placed
    )


def _over_a_face(atlas: Atlas, cells: Ints) -> Ints:
    """An outer wall may belong to a cell just beyond the edge."""
    last = np.subtract(atlas.shape, 1)
    found: Ints = cells.clip(0, last)
    for step in product((0, -1, 1), (0, -1, 1), (0,)):
        astray = atlas.faces[tuple(found.T[:2])] < 0
        found[astray] = (cells[astray] + step).clip(0, last)
    return found
