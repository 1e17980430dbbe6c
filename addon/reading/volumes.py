"""Which cells lie inside an object."""

from __future__ import annotations

import numpy as np
from bpy.types import Object, Scene

from wfc_engine import InputError
from wfc_engine.base.arrays import Bools
from wfc_engine.interface import SurfaceSpace, inside_at, inside_surface, transformed

from ..generator.cell_space import grid_space_of
from .evaluation import evaluated, triangles_of


def cells_inside(scene: Scene, generator: Object, volume: Object) -> Bools:
    """`[x, y, z]`: whether a cell's centre is inside a closed mesh, or the cube or sphere that an Empty shows."""
    space = grid_space_of(generator)
    x, y, z = space.shape
    columns = space.centres(np.indices((x, y, 1)).reshape(3, -1).T).reshape(x, y, 3)
    heights = columns[0, 0, 2] + np.arange(z) * space.size[2]
    bent = space.centres(np.argwhere(np.ones(space.shape))) if isinstance(space, SurfaceSpace) else None
    with evaluated(scene, [generator, volume]) as depsgraph:
        solid = volume.evaluated_get(depsgraph)
        matrix = generator.evaluated_get(depsgraph).matrix_world.inverted_safe() @ solid.matrix_world
        if volume.type == "EMPTY":
            to_local, size = np.array(matrix.inverted_safe()), volume.empty_display_size
            floor = transformed(to_local, columns.reshape(-1, 3)).reshape(x, y, 3)
            norm = 2 if volume.empty_display_type == "SPHERE" else np.inf
            if bent is not None:
                return np.reshape(np.linalg.norm(transformed(to_local, bent), norm, axis=1) <= size, space.shape)
            rises = (heights - heights[0])[:, None] * to_local[:3, 2]
            return np.stack([np.linalg.norm(floor + rise, norm, axis=2) <= size for rise in rises], axis=2)
        if volume.type != "MESH":
            raise InputError(f"'{volume.name}' has no inside. Use a closed mesh, or a cube or sphere Empty.")
        triangles = transformed(matrix, triangles_of(solid.data)[0])
    inside = inside_surface(triangles, columns[:, :, :2], heights) if bent is None else inside_at(triangles, bent)
    if inside is None:
        raise InputError(f"'{volume.name}' is not closed, so it has no inside. Fill its holes (Mesh > Clean Up).")
    return inside.reshape(space.shape)
