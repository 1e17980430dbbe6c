"""The regions of a stored result, and a route through it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import bpy
import numpy as np
from bpy.types import Object, Scene

from wfc_engine import Connected, Grid, InputError, TileSet
from wfc_engine.base.arrays import Cell, Floats, Ints
from wfc_engine.interface import PORTS, CellSpace, Rooms, SurfaceSpace, Walker

from ..generator import stored
from ..generator.cell_space import grid_space_of
from ..generator.settings import settings_of
from ..placing.voxel_mesh import flat_material
from ..reading.quad_grid import grid_of, read_space
from ..reading.source import read_source

ROUTE_COLOUR = (0.05, 0.9, 1.0, 1.0)
_PATH_KINDS = ("CONNECTED", "NO_LOOPS", "LOOPS", "SUPPORTED")
_CURVE_MATERIAL = "WFC Route"


@dataclass(frozen=True)
class Terrain:
    """A result, and how it is walked on."""

    kit: TileSet
    grid: Grid
    cells: Ints
    walking: Connected | Walker
    ends: Callable[[], list[Cell]] = list
    """The cells of the level's own start and goal, if it has them."""

    def regions(self) -> Ints:
        return self.walking.regions(self.cells, self.kit.rules, self.grid)

    def route(self, start: Cell, goal: Cell) -> list[Cell]:
        route = self.walking.route(self.cells, self.kit.rules, self.grid, start, goal)
        if route is None:
            for end in (end for end in (start, goal) if self.regions()[end] < 0):
                held = f"'{self.kit.variants[self.cells[end]]}'" if self.cells[end] >= 0 else "nothing"
                raise InputError(f"Cell {end} holds {held}, which is not walked on. Pick another cell.")
            raise InputError(f"No route leads from {start} to {goal}: they lie in different regions.")
        return route


def read_terrain(scene: Scene, generator: Object) -> Terrain:
    settings, space, source = settings_of(generator), read_space(scene, generator), read_source(scene, generator)
    kit, grid = source.kit, grid_of(generator, space)
    cells = stored.load(generator, kit, space)
    stated = [settings.paths, *(each for each in settings.constraints if each.kind in _PATH_KINDS)]
    way = next((each for each in stated if (each.tiles + each.sockets).strip()), None)
    if way is None and isinstance(level := source.level, Rooms):
        if settings.surface:
            raise InputError("The way through rooms is shown only on a plain grid. Clear the Surface.")
        seed = stored.seed_and_size(generator)[0]
        return Terrain(kit, grid, cells, Walker(level.floor_plan(cells)), partial(level.ends, grid, cells, seed))
    if way is None:
        objects, leads = source.objects, kit.rules.parts.lead if kit.rules.parts else range(len(kit.poses))
        air = {name for name, obj in objects.items() if obj.type == "EMPTY" and _is_bare(obj)}
        solid = [not kit.invisible[lead] and kit.poses[lead].tile not in air for lead in leads]
        walking = Connected(sockets=PORTS) if kit.geomorphs else Connected(solid)
        return Terrain(kit, grid, cells, replace(walking, stairs=settings.paths.stair_tiles))
    between = getattr(way, "between_tiles", "")
    return Terrain(kit, grid, cells, Connected(way.tiles, sockets=way.sockets, stairs=way.stair_tiles, between=between))


def route_of(generator: Object, terrain: Terrain) -> list[Cell]:
    paths, kit = settings_of(generator).paths, terrain.kit
    if not paths.end_tiles.strip():
        own = terrain.ends() if tuple(paths.start) == tuple(paths.goal) else []
        return terrain.route(*(own or (tuple(paths.start), tuple(paths.goal))))
    named = kit.names.read(paths.end_tiles)
    if not 1 <= len(named) <= 2:
        raise InputError(f"A route lies between two tiles, and '{paths.end_tiles}' names {len(named)}.")
    ends = []
    for mention, which in ((named[0], 0), (named[-1], -1)):
        found = np.argwhere(np.isin(terrain.cells, kit.numbers(mention)))
        if not len(found):
            raise InputError(f"The result has no '{mention}' for the route to end at. Name another, or pick two cells.")
        ends.append(tuple(found[which].tolist()))
    return terrain.route(*ends)


def strokes(space: CellSpace, route: list[Cell]) -> list[Floats]:
    """The route through the cells' centres, in one piece more for each time that it wraps round the grid."""
    cells = np.array(route)
    jumps = np.flatnonzero((np.abs(np.diff(cells, axis=0)) > 1).any(axis=1) & (not isinstance(space, SurfaceSpace)))
    return np.split(space.centres(cells), jumps + 1)


def add_curve(scene: Scene, generator: Object, route: list[Cell]) -> Object:
    """It is the user's own: Generate and Clear leave it alone."""
    space, curve = grid_space_of(generator), bpy.data.curves.new("WFC Route", "CURVE")
    curve.dimensions, curve.bevel_depth = "3D", 0.04 * space.size[0]
    curve.materials.append(bpy.data.materials.get(_CURVE_MATERIAL) or flat_material(_CURVE_MATERIAL, ROUTE_COLOUR))
    for points in strokes(space, route):
        spline = curve.splines.new("POLY")
        spline.points.add(len(points) - 1)
        spline.points.foreach_set("co", np.column_stack([points, np.ones(len(points))]).ravel().tolist())
    obj = bpy.data.objects.new(curve.name, curve)
    obj.matrix_world = generator.matrix_world
    scene.collection.objects.link(obj)
    return obj


def _is_bare(empty: Object) -> bool:
    return not empty.children and not empty.instance_collection
