"""From grey boxes or a terrain to a mass, and from a mass to the tiles that match it."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from ..base.arrays import Bools, Floats, Ints
from ..base.errors import InputError
from ..base.limits import require_at_most
from ..geometry.inside import inside_at, inside_surface
from ..geometry.rays import seen_from_above
from ..geometry.surface import Surface
from ..grid.cell_space import CellSpace
from ..grid.grid import Grid
from ..grid.surface_space import SurfaceSpace
from ..problem.requirements import Demand, Guide, Requirement
from .mass import LATTICE, Mass, lattice_columns, lattice_heights, spread

MASS = "the blockout"
"""The name of the guide that a mass becomes."""
MAX_MASS_CELLS = 1_000_000
_FINE, _COARSE = 10, 5
"""Steps between a perfect match and none."""
_OPPOSITE = 0.75
"""A variant that is wrong in more of a cell than this is ruled out before any cell on the surface asks for better."""
BUILT, _CLEARED = 0.4, 0.25
"""How far from full, or from empty, a sculpted cell may be: a wall counts as built, and a floor as cleared."""
_STEEPEST_TERRAIN = 0.02
"""The least upward part of a terrain's normals."""


def points_of(space: CellSpace) -> tuple[Floats, Floats]:
    """The whole grid's lattice: `[x, y, i, j, 2]` from above, and the heights `[z, k]`."""
    x, y, z = space.shape
    _require_few_cells(space)
    feet = np.insert(lattice_columns(space).reshape(-1, 2), 2, space.floor, axis=1)
    columns = space.within(np.argwhere(np.ones((x, y, 1))), feet)[..., :2].reshape(x, y, LATTICE, LATTICE, 2)
    return columns, np.arange(z)[:, None] * space.size[2] + lattice_heights(space)


def solid_under(tops: Floats, space: CellSpace) -> Bools:
    """As `Mass.solid`, for a height `[x, y, i, j]` over each column of the lattice."""
    solid: Bools = points_of(space)[1][:, None, None] < tops[:, :, None, :, :, None]
    return solid


def solid_inside(triangles: Floats, space: CellSpace) -> Bools:
    """As `Mass.solid`, for one mesh in the grid's space: what is inside it, or under it if it is a terrain."""
    if isinstance(space, SurfaceSpace):
        points = _bent_lattice(space)
        inside = inside_at(triangles, points) if _is_closed(triangles) else None
        if inside is not None:
            return inside
        return np.asarray(points[..., 2] < seen_from_above(_terrain(triangles, space), points[..., :2])[0])
    (x, y, z), (columns, heights) = space.shape, points_of(space)
    if _is_closed(triangles):
        inside = inside_surface(
            triangles, columns.transpose(0, 2, 1, 3, 4).reshape(x * LATTICE, -1, 2), heights.ravel()
        )
        if inside is not None:
            return inside.reshape(x, LATTICE, y, LATTICE, z, LATTICE).transpose(0, 2, 4, 1, 3, 5)
    return solid_under(seen_from_above(_terrain(triangles, space), columns)[0], space)


def _terrain(triangles: Floats, space: CellSpace) -> Surface:
    surface = Surface(triangles, np.zeros(len(triangles), dtype=np.intp))
    upward = surface.normals[:, 2] * np.sign(surface.normals[:, 2].sum())
    is_flat = np.ptp(surface.box[:, 2]) < 1e-4 * space.size[2]
    if is_flat or (upward < _STEEPEST_TERRAIN * np.linalg.norm(surface.normals, axis=1)).any():
        raise InputError(
            "It is not closed, so it has no inside, nor is it a terrain. Fill its holes (Mesh > Clean Up)."
        )
    return surface


def _bent_lattice(space: SurfaceSpace) -> Floats:
    """`[face, 0, z, i, j, k, 3]`"""
    _require_few_cells(space)
    feet = np.repeat(lattice_columns(space).reshape(-1, 2), LATTICE, axis=0)
    points = np.column_stack([feet, np.tile(lattice_heights(space), LATTICE**2)])
    return space.within(np.argwhere(np.ones(space.shape)), points).reshape(*space.shape, *[LATTICE] * 3, 3)


def _require_few_cells(space: CellSpace) -> None:
    require_at_most(math.prod(space.shape), MAX_MASS_CELLS, "cells for a blockout", "Make the grid smaller.")


def match_mass(mass: Mass, volumes: Bools, grid: Grid, given: Sequence[Requirement]) -> list[Guide]:
    """Each cell likes a variant by how much of its volume agrees with the mass there.

    What was sculpted comes first. Then come the cells that are well inside or outside, so that no wall is bettered at
    the cost of buttresses far out. The surface comes last, the solid side of it first.
    """
    wished, share = mass.known & grid.inside, mass.share
    for each in given:
        if isinstance(each, Demand) and each.asks and not each.facing:  # a layer of ground, or an anchor
            wished &= ~each.flags(grid.shape)
    sculpted = wished & (False if mass.sculpted is None else mass.sculpted)
    surface = spread(share > 0, grid) & spread(share < 1, grid) if (wished & ~sculpted).any() else wished
    labels, shortfalls = _shortfalls(mass.solid[wished], volumes)
    # Rounded up, only a perfect match is the best. Rounded down, the weights decide among near misses.
    strict, loose = 1 - np.ceil(shortfalls * _FINE) / _FINE, 1 - np.floor(shortfalls * _COARSE) / _COARSE
    worst = shortfalls.max(axis=1, keepdims=True)
    ranks = [
        (sculpted & (share > 0), shortfalls <= BUILT * worst),
        (sculpted & (share == 0), shortfalls <= _CLEARED * worst),
        (~sculpted & ~surface, strict),
        (~sculpted & surface, shortfalls <= _OPPOSITE),
        (~sculpted & surface & (share > 0.5), strict),
        (~sculpted & surface & (share <= 0.5), loose),
    ]
    wishes = np.full(grid.shape, -1)
    wishes[wished] = labels
    return [Guide(MASS, np.where(cells, wishes, -1), likes) for cells, likes in ranks if (cells & wished).any()]


def _shortfalls(solid: Bools, volumes: Bools) -> tuple[Ints, Floats]:
    """A label for each cell. And `[label, variant]`: the share of the cell by which it matches worse than the best."""
    patterns = solid.reshape(-1, LATTICE**3)
    packed = np.ascontiguousarray(np.packbits(patterns, axis=1)).view(np.uint64).ravel()
    _, firsts, labels = np.unique(packed, return_index=True, return_inverse=True)
    signs, own = 2.0 * patterns[firsts] - 1, 2.0 * volumes.reshape(len(volumes), -1) - 1
    agreement = signs @ own.T / (2 * LATTICE**3)
    return labels, agreement.max(axis=1, keepdims=True) - agreement


def _is_closed(triangles: Floats) -> bool:
    """Whether each edge has an even number of faces. Vertices in one place count as one."""
    places = np.rint(triangles.reshape(-1, 3) / (1e-6 * np.abs(triangles).max() or 1)).astype(np.int64)
    corners = np.unique(places, axis=0, return_inverse=True)[1].reshape(-1, 3)
    ends = np.sort([corners, np.roll(corners, 1, axis=1)], axis=0).reshape(2, -1).astype(np.int64)
    edges = (ends[0] * corners.size + ends[1])[ends[0] != ends[1]]
    return not (np.unique(edges, return_counts=True)[1] % 2).any()
