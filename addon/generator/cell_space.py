"""Where cells lie in a generator's own space."""

from __future__ import annotations

from bpy.types import Object

from wfc_engine.base.arrays import Floats
from wfc_engine.interface import CellSpace, transformed

from .settings import settings_of


def space_of(generator: Object) -> CellSpace:
    settings = settings_of(generator)
    return CellSpace(tuple(settings.size), settings.cell.lower(), tuple(settings.cell_size), settings.origin)


def world_corners(generator: Object) -> Floats:
    return transformed(generator.matrix_world, space_of(generator).corners())
