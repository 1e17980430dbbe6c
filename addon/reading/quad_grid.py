"""A generator's Surface, with its modifiers, as the grid."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Object, Scene

from wfc_engine import Demand, Grid, InputError, QuadGrid, TileSet
from wfc_engine.base.arrays import Floats, Ints
from wfc_engine.base.errors import listing
from wfc_engine.interface import CellSpace, SurfaceSpace, blamed_on, quad_faults, transformed

from ..generator.cell_space import last_surfaces, space_of
from ..generator.settings import settings_of
from .evaluation import evaluated


class SurfaceMesh(NamedTuple):
    points: Floats
    """In the generator's space."""
    quads: Ints
    others: Ints
    """The faces that are no quads."""
    slots: Ints
    materials: list[Any]

    def faults(self) -> dict[str, Ints]:
        return {"are no quads": self.others} if len(self.others) else quad_faults(self.points, self.quads)


def read_surface(scene: Scene, generator: Object) -> SurfaceMesh:
    if (surface := settings_of(generator).surface) is None:
        raise InputError(f"'{generator.name}' has no Surface. Pick a mesh, or press Add Grid.")
    with evaluated(scene, [generator, surface]) as depsgraph:
        solid = surface.evaluated_get(depsgraph)
        mesh: Any = solid.data
        if solid.type != "MESH" or not mesh.polygons:
            raise InputError(f"The Surface '{surface.name}' has no faces. Pick a mesh of quads.")
        matrix = generator.evaluated_get(depsgraph).matrix_world.inverted_safe() @ solid.matrix_world
        points, corners = np.empty((len(mesh.vertices), 3), np.float32), np.empty(len(mesh.loops), np.int32)
        sizes, slots = np.empty((2, len(mesh.polygons)), np.int32)
        mesh.vertices.foreach_get("co", points.ravel())
        mesh.loops.foreach_get("vertex_index", corners)
        mesh.polygons.foreach_get("loop_total", sizes)
        mesh.polygons.foreach_get("material_index", slots)
        materials = [slot.material and slot.material.original for slot in solid.material_slots]
    quads = corners[np.repeat(sizes == 4, sizes)].reshape(-1, 4)[:, :: -1 if matrix.is_negative else 1]
    return SurfaceMesh(
        transformed(matrix, points.astype(np.float64)), quads, np.flatnonzero(sizes != 4), slots, materials
    )


def read_space(scene: Scene, generator: Object, mesh: SurfaceMesh | None = None) -> CellSpace:
    """Where the cells lie: on the Surface, if there is one."""
    settings, flat = settings_of(generator), space_of(generator)
    if settings.surface is None:
        return flat
    mesh = mesh or read_surface(scene, generator)
    with blamed_on(f"The Surface '{settings.surface.name}'"):
        if flat.cell != "square":
            raise InputError("Only square tiles fill quads. Set the grid's Shape to Square, or clear the Surface.")
        if len(mesh.others):
            raise InputError(f"These faces are no quads: {listing(mesh.others.tolist())}. Press Split into Quads.")
        grid = QuadGrid(mesh.points, mesh.quads, flat.shape[2])
    space = last_surfaces[generator.name] = SurfaceSpace(grid.shape, flat.cell, flat.size, flat.origin, grid)
    return space


def grid_of(generator: Object, space: CellSpace) -> Grid:
    if isinstance(space, SurfaceSpace):
        return space.grid
    return Grid(space.shape, tuple(settings_of(generator).periodic), cell=space.cell)


def material_limits(mesh: SurfaceMesh, kit: TileSet, grid: QuadGrid) -> Iterator[Demand]:
    bottom = np.arange(grid.shape[2]) == 0
    for slot, material in enumerate(mesh.materials):
        if material and material.wfc_tiles.strip() and (faces := mesh.slots == slot).any():
            with blamed_on(f"The Surface's material '{material.name}'"):
                yield Demand(
                    f"the material '{material.name}'", faces[:, None, None] & bottom, kit.select(material.wfc_tiles)
                )
