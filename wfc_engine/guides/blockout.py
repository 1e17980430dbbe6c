"""From grey boxes or a terrain to a mass, and from a mass to the tiles that match it."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..base.arrays import Bools, Floats
from ..base.errors import InputError
from ..base.limits import require_at_most
from ..geometry.inside import inside_surface
from ..geometry.rays import seen_from_above
from ..geometry.surface import Surface
from ..grid.cell_space import CellSpace
from ..problem.requirements import Demand, Guide, Requirement
from .mass import LATTICE, Mass, lattice_columns, lattice_heights

MASS = "the blockout"
"""The name of the guide that a mass becomes."""
MAX_MASS_CELLS = 1_000_000
_STEEPEST_TERRAIN = 0.02
"""The least upward part of a terrain's normals."""


def points_of(space: CellSpace) -> tuple[Floats, Floats]:
    """The whole grid's lattice: `[x, y, i, j, 2]` from above, and the heights `[z, k]`."""
    x, y, z = space.shape
    require_at_most(x * y * z, MAX_MASS_CELLS, "cells for a blockout", "Make the grid smaller.")
    pivots = space.pivots(np.argwhere(np.ones((x, y, 1))))[:, :2].reshape(x, y, 1, 1, 2)
    return pivots + lattice_columns(space), np.arange(z)[:, None] * space.size[2] + lattice_heights(space)


def solid_under(tops: Floats, space: CellSpace) -> Bools:
    """As `Mass.solid`, for a height `[x, y, i, j]` over each column of the lattice."""
    solid: Bools = points_of(space)[1][:, None, None] < tops[:, :, None, :, :, None]
    return solid


def solid_inside(triangles: Floats, space: CellSpace) -> Bools:
    """As `Mass.solid`, for one mesh in the grid's space: what is inside it, or under it if it is a terrain."""
    (x, y, z), (columns, heights) = space.shape, points_of(space)
    if _is_closed(triangles):
        inside = inside_surface(
            triangles, columns.transpose(0, 2, 1, 3, 4).reshape(x * LATTICE, -1, 2), heights.ravel()
        )
        if inside is not None:
            return inside.reshape(x, LATTICE, y, LATTICE, z, LATTICE).transpose(0, 2, 4, 1, 3, 5)
    surface = Surface(triangles, np.zeros(len(triangles), dtype=np.intp))
    upward = surface.normals[:, 2] * np.sign(surface.normals[:, 2].sum())
    is_flat = np.ptp(surface.box[:, 2]) < 1e-4 * space.size[2]
    if is_flat or (upward < _STEEPEST_TERRAIN * np.linalg.norm(surface.normals, axis=1)).any():
        raise InputError(
            "It is not closed, so it has no inside, nor is it a terrain. Fill its holes (Mesh > Clean Up)."
        )
    return solid_under(seen_from_above(surface, columns)[0], space)


def match_mass(mass: Mass, volumes: Bools, given: Sequence[Requirement]) -> list[Guide]:
    """Each cell likes a variant by how much of its volume agrees with the mass there. What was sculpted comes first."""
    wished = mass.known.copy()
    for each in given:
        if isinstance(each, Demand) and each.asks and not each.facing:  # a layer of ground, or an anchor
            wished[each.where if isinstance(each.where, tuple) else np.broadcast_to(each.where, wished.shape)] = False
    parts = [wished] if mass.sculpted is None else [wished & mass.sculpted, wished & ~mass.sculpted]
    return [_matched(mass, volumes, part) for part in parts if part.any()]


def _matched(mass: Mass, volumes: Bools, wished: Bools) -> Guide:
    patterns = mass.solid[wished].reshape(-1, LATTICE**3)
    packed = np.ascontiguousarray(np.packbits(patterns, axis=1)).view(np.uint64).ravel()
    _, firsts, numbers = np.unique(packed, return_index=True, return_inverse=True)
    signs, own = 2.0 * patterns[firsts] - 1, 2.0 * volumes.reshape(len(volumes), -1) - 1
    labels = np.full(wished.shape, -1)
    labels[wished] = numbers
    return Guide(MASS, labels, (1 + signs @ own.T / LATTICE**3) / 2)


def _is_closed(triangles: Floats) -> bool:
    """Whether each edge has an even number of faces. Vertices in one place count as one."""
    places = np.rint(triangles.reshape(-1, 3) / (1e-6 * np.abs(triangles).max() or 1)).astype(np.int64)
    corners = np.unique(places, axis=0, return_inverse=True)[1].reshape(-1, 3)
    ends = np.sort([corners, np.roll(corners, 1, axis=1)], axis=0).reshape(2, -1).astype(np.int64)
    edges = (ends[0] * corners.size + ends[1])[ends[0] != ends[1]]
    return not (np.unique(edges, return_counts=True)[1] % 2).any()
