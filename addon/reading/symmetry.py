"""The symmetry that tiles' meshes really have."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from bpy.types import Object, Scene

from wfc_engine import Rotation
from wfc_engine.interface import cell_shape, mesh_symmetry

from ..generator.cell_space import space_of
from .misfits import span_of
from .surfaces import read_surfaces


def mesh_symmetries(
    scene: Scene, generator: Object, tile_objects: Iterable[Object]
) -> dict[Object, frozenset[Rotation] | None]:
    """The rotations that leave each tile's shape and materials unchanged; None for a tile without a mesh.

    A tile turns about the middle of the cells that it covers.
    """
    space = space_of(generator)
    sides, found = cell_shape(space.cell).sides, dict[Object, frozenset[Rotation] | None]()
    for tile, surface in read_surfaces(scene, list(tile_objects))[0].items():
        middle = (np.array(span_of(tile)) - 1) * space.size / 2 - space.tile_offset
        measurable = len(surface) and np.isfinite(surface.box).all()
        found[tile] = mesh_symmetry(surface.about(middle), sides, space.size[0]) if measurable else None
    return found
