"""The cell that the mouse is over, and what the brush is doing."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from bpy.types import Object, Region, RegionView3D
from bpy_extras import view3d_utils
from mathutils.bvhtree import BVHTree

from wfc_engine.base.arrays import Cell, Floats
from wfc_engine.interface import SurfaceSpace

from ...generator.cell_space import grid_space_of
from ...generator.settings import settings_of


@dataclass
class Pointer:
    cell: Cell | None = None
    pixel: tuple[int, int] = (0, 0)
    painting: str = ""
    """The name of the generator that the brush is on."""
    erasing: bool = False


pointer = Pointer()


def shown_layer(generator: Object) -> int:
    settings = settings_of(generator)
    return int(min(settings.layer, settings.size[2] - 1))


def cell_under(generator: Object, region: Region, view: RegionView3D, pixel: tuple[float, float]) -> Cell | None:
    """Where the mouse meets the floor of the layer that is shown."""
    space = grid_space_of(generator)
    if isinstance(space, SurfaceSpace):
        return cell_over_face(generator, space, *ray_under(region, view, pixel), shown_layer(generator))
    point = point_on_level(generator, region, view, pixel, shown_layer(generator) * space.size[2] + space.floor)
    cell = space.nearest(point - (0, 0, space.floor)) if np.isfinite(point).all() else None
    return cell if cell and space.holds(cell) else None


def cell_over_face(generator: Object, space: SurfaceSpace, start: Any, direction: Any, layer: int) -> Cell | None:
    """Where a ray in the world meets the floor of that layer."""
    grid, to_grid = space.grid, generator.matrix_world.inverted_safe()
    floor = BVHTree.FromPolygons((grid.points + grid.normals * layer * space.size[2]).tolist(), grid.quads.tolist())
    face = floor.ray_cast(to_grid @ start, to_grid.to_3x3() @ direction)[2]
    return None if face is None else (face, 0, layer)


def point_on_level(
    generator: Object, region: Region, view: RegionView3D, pixel: tuple[float, float], height: float
) -> Floats:
    """Where the mouse meets that height, in the grid's space. NaN if it does not."""
    to_grid, (origin, forwards) = generator.matrix_world.inverted_safe(), ray_under(region, view, pixel)
    start, direction = np.array(to_grid @ origin, dtype=np.float64), np.array(to_grid.to_3x3() @ forwards)
    distance = (height - start[2]) / direction[2] if abs(direction[2]) >= 1e-6 else np.nan
    point: Floats = start + (distance if distance > 0 or not view.is_perspective else np.nan) * direction
    return point


def ray_under(region: Region, view: RegionView3D, pixel: tuple[float, float]) -> tuple[Any, Any]:
    """Its start and its direction, in the world."""
    start = view3d_utils.region_2d_to_origin_3d(region, view, pixel)
    return start, view3d_utils.region_2d_to_vector_3d(region, view, pixel)
