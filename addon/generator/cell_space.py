"""Where cells lie in a generator's own space."""

from __future__ import annotations

from bpy.types import Object

from wfc_engine.base.arrays import Floats
from wfc_engine.interface import CellSpace, transformed

from .settings import settings_of

last_surfaces: dict[str, CellSpace] = {}


def space_of(generator: Object) -> CellSpace:
    """The plain grid, whose cells the tiles are drawn for."""
    settings = settings_of(generator)
    return CellSpace(tuple(settings.size), settings.cell.lower(), tuple(settings.cell_size), settings.origin)


def grid_space_of(generator: Object) -> CellSpace:
    """For drawing and picking, which may not evaluate a mesh: a Surface counts as it was when it was last read."""
    return (settings_of(generator).surface and last_surfaces.get(generator.name)) or space_of(generator)


def world_corners(generator: Object) -> Floats:
    return transformed(generator.matrix_world, grid_space_of(generator).corners())
