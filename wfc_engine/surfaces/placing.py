"""A solved mesh of quads as placements. Each matrix is about its own cell's pivot, in the flat cell of the kit."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from ..base.arrays import Ints
from ..dressing.dress import dress
from ..grid.grid import Grid
from ..levels.level import Level
from ..pieces.placements import Placements, place_variants
from ..tiles.piece_tags.roles import ROLES
from .space import SurfaceSpace

RIGID = [ROLES.index(role) for role in ("prop", "building", "marker")]


def place_in_cells(level: Level, cells: Ints, seed: int) -> Placements:
    tiles = place_variants(cells, replace(level.space, size=(0, 0, 0)), level.pieces_of)
    return Placements.joined([tiles, _dressing(level, cells, seed)])


def stood(space: SurfaceSpace, placed: Placements) -> Placements:
    """In the grid's space, unbent."""
    return (
        replace(placed, matrix=space.stand(placed.cell, placed.matrix.astype(np.float64)).astype(np.float32))
        if len(placed)
        else placed
    )


def _dressing(level: Level, cells: Ints, seed: int) -> Placements:
    """Dressing needs flat ground, so the columns are laid out apart on a plane, and each is dressed alone."""
    if not any(level.pieces.of_role(role) for role in ("prop", "building")):
        return Placements.joined([])
    parts, (count, _, layers) = level.tiles.rules.parts, cells.shape
    pitch, row = 2 * (int(parts.box[:, :2].max()) if parts else 1), math.isqrt(count - 1) + 1
    x, y = np.divmod(np.arange(count), row)
    flat = np.full((pitch * (x[-1] + 1), pitch * row, layers), -1)
    flat[pitch * x, pitch * y] = cells[:, 0]
    grid = Grid(flat.shape, mask=(flat >= 0).any(axis=2))
    props = dress(level.pieces, level.tiles, grid, flat, level.build(grid, flat, seed), seed, level.dressing)
    if not len(props):
        return props
    matrix, (at_x, at_y, z) = props.matrix.copy(), props.cell.T
    matrix[:, :3, 3] -= level.space.pivots(props.cell).astype(np.float32)
    return replace(props, matrix=matrix, cell=np.column_stack([at_x // pitch * row + at_y // pitch, 0 * z, z]))
