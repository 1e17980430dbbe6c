"""The cell that a Sculpt click would change."""

from __future__ import annotations

from typing import Any

import numpy as np
from bpy.types import Object

from wfc_engine.base.arrays import Bools, Cell, Floats
from wfc_engine.interface import CellSpace, SurfaceSpace

from ...generating.guides.sculpting import built_cells
from ...generator.cell_space import grid_space_of
from ...generator.objects import was_made
from ...host.types import Context
from ..live.pointer import cell_over_face, point_on_level, ray_under

_OFF_THE_SURFACE = {"ADD": 0.55, "REMOVE": -0.3}
"""In cells. So a click on a floor builds in the floor's own cell, and one on a low roof removes the storey under it."""
_JUST_INSIDE = -0.02
_MOST_IN_THE_WAY = 32


def cell_hit(context: Context, generator: Object, region: Any, pixel: Any, mode: str) -> tuple[Cell | None, Floats]:
    """Where the mouse meets the result, or else the grid's floor. And that point, in the grid's space."""
    space, to_grid = grid_space_of(generator), generator.matrix_world.inverted_safe()
    start, direction = ray_under(region, region.data, pixel)
    for _ in range(_MOST_IN_THE_WAY):
        found, point, normal, _, obj, _ = context.scene.ray_cast(context.evaluated_depsgraph_get(), start, direction)
        if not found:
            break
        if obj and was_made(obj.original):
            facing = np.array((generator.matrix_world.to_3x3().transposed() @ normal).normalized())
            facing *= -np.sign(normal.dot(direction))
            at = np.array(to_grid @ point)
            outwards = _one_cell_outwards(space, at, facing)
            step = _OFF_THE_SURFACE.get(mode, _JUST_INSIDE) * outwards
            cell, built = _cell_at(space, at + step), built_cells(generator)
            if cell and built is not None and built.shape == space.shape and mode in _OFF_THE_SURFACE:
                cell = _by_storeys(space, at + _JUST_INSIDE * outwards, cell, built, mode)
            return cell, at
        start = point + direction * 1e-3 * space.size[0]
    if isinstance(space, SurfaceSpace):
        return cell_on_level(generator, region, pixel, 0, 0), np.zeros(3)
    at = point_on_level(generator, region, region.data, pixel, space.floor)
    return _cell_at(space, at + np.array([0, 0, space.size[2] / 2])), at


def cell_on_level(generator: Object, region: Any, pixel: Any, height: float, layer: int) -> Cell | None:
    """A drag keeps to the layer that it began on, or it would climb up what it has just built."""
    space = grid_space_of(generator)
    if isinstance(space, SurfaceSpace):
        return cell_over_face(generator, space, *ray_under(region, region.data, pixel), layer)
    x, y, _ = point_on_level(generator, region, region.data, pixel, height)
    return _cell_at(space, np.array([x, y, space.floor + (layer + 0.5) * space.size[2]]))


def _one_cell_outwards(space: CellSpace, at: Floats, facing: Floats) -> Floats:
    """A slope counts as its main direction, or a click would slide off to a diagonal cell."""
    up, across = np.array([0.0, 0.0, 1.0]), np.array(space.size)
    if isinstance(space, SurfaceSpace):
        up, across = space.grid.normals[space.grid.quads[space.cell_at(at)[0], 0]], np.full(3, space.grid.usual_width)
    rise = float(facing @ up)
    return np.asarray(np.sign(rise) * up * space.size[2] if abs(rise) > 0.5 else (facing - rise * up) * across)


def _by_storeys(space: CellSpace, hit: Floats, beyond: Cell, built: Bools, mode: str) -> Cell:
    """A roof or a tree is no storey. So a click on one builds in its place, or removes the storey that it stands on."""
    x, y, z = cell = _cell_at(space, hit) or beyond
    if built[cell]:
        return beyond if mode == "ADD" else cell
    storey = int(np.flatnonzero(built[x, y, :z]).max(initial=-1))
    # The bottom layer is the ground, which stays: a click on what stands there clears that.
    return x, y, storey if mode == "REMOVE" and storey > 0 else storey + 1


def _cell_at(space: CellSpace, point: Floats) -> Cell | None:
    if not np.isfinite(point).all():
        return None
    to_pivot = (0, 0, space.floor + space.size[2] / 2)
    cell = space.cell_at(point) if isinstance(space, SurfaceSpace) else space.nearest(point - to_pivot)
    return cell if space.holds(cell) else None
