"""The cell that the mouse is over, and what the brush is doing."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from bpy.types import Object, Region, RegionView3D
from bpy_extras import view3d_utils

from wfc_engine.base.arrays import Cell

from ...generator.cell_space import space_of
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
    space, layer, to_grid = space_of(generator), shown_layer(generator), generator.matrix_world.inverted_safe()
    start = np.array(to_grid @ view3d_utils.region_2d_to_origin_3d(region, view, pixel), dtype=np.float64)
    direction = np.array(to_grid.to_3x3() @ view3d_utils.region_2d_to_vector_3d(region, view, pixel))
    if abs(direction[2]) < 1e-6:
        return None
    distance = (layer * space.size[2] + space.floor - start[2]) / direction[2]
    cell = space.nearest(start + distance * direction - (0, 0, space.floor))
    return cell if space.holds(cell) and (distance > 0 or not view.is_perspective) else None
