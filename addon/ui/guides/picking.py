"""The cell that a Sculpt click would change."""

from __future__ import annotations

from typing import Any

import numpy as np
from bpy.types import Object

from wfc_engine.base.arrays import Bools, Cell, Floats
from wfc_engine.interface import CellSpace

from ...generating.guides.sculpting import built_cells
from ...generator.cell_space import space_of
from ...generator.objects import was_made
from ...host.types import Context
from ..live.pointer import point_on_level, ray_under

_OFF_THE_SURFACE = {"ADD": 0.55, "REMOVE": -0.3}
"""In cells. So a click on a floor builds in the floor's own cell, and one on a low roof removes the storey under it."""
_JUST_INSIDE = -0.02
_MOST_IN_THE_WAY = 32


def cell_hit(context: Context, generator: Object, region: Any, pixel: Any, mode: str) -> tuple[Cell | None, Floats]:
    """Where the mouse meets the result, or else the grid's floor. And that point, in the grid's space."""
    space, to_grid = space_of(generator), generator.matrix_world.inverted_safe()
    start, direction = ray_under(region, region.data, pixel)
    for _ in range(_MOST_IN_THE_WAY):
        found, point, normal, _, obj, _ = context.scene.ray_cast(context.evaluated_depsgraph_get(), start, direction)
        if not found:
            break
        if obj and was_made(obj.original):
            facing = np.array((generator.matrix_world.to_3x3().transposed() @ normal).normalized())
            facing *= -np.sign(normal.dot(direction))
            # A slope counts as its main direction, or a click would slide off to a diagonal cell.
            outwards = (0, 0, np.sign(facing[2])) if abs(facing[2]) > 0.5 else facing * (1, 1, 0)
            at = np.array(to_grid @ point)
            step = _OFF_THE_SURFACE.get(mode, _JUST_INSIDE) * np.multiply(outwards, space.size)
            cell, built = _cell_at(space, at + step), built_cells(generator)
            if cell and built is not None and built.shape == space.shape and mode in _OFF_THE_SURFACE:
                cell = _by_storeys(space, at + _JUST_INSIDE * np.multiply(outwards, space.size), cell, built, mode)
            return cell, at
        start = point + direction * 1e-3 * space.size[0]
    at = point_on_level(generator, region, region.data, pixel, space.floor)
    return _cell_at(space, at + np.array([0, 0, space.size[2] / 2])), at


def cell_on_level(generator: Object, region: Any, pixel: Any, height: float, layer: int) -> Cell | None:
    """A drag keeps to the layer that it began on, or it would climb up what it has just built."""
    space = space_of(generator)
    x, y, _ = point_on_level(generator, region, region.data, pixel, height)
    return _cell_at(space, np.array([x, y, space.floor + (layer + 0.5) * space.size[2]]))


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
    cell = space.nearest(point - (0, 0, space.floor + space.size[2] / 2))
    return cell if space.holds(cell) else None
