"""All that a generator asks of the engine, as plain data. It holds no reference into the scene."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np
from bpy.types import Object, Scene

from wfc_engine import (
    Demand,
    Grid,
    InputError,
    QuadGrid,
    Solver,
    TileSet,
    Zone,
    anchor,
    borders,
)
from wfc_engine.base.arrays import Cell
from wfc_engine.base.colours import Colour
from wfc_engine.interface import CellSpace, Requirement, Task, quoted

from ..generator.settings import get_borders, settings_of
from . import geomorphs
from .constraints import get_constraints
from .guides.sketches import palette_of, read_guides
from .quad_grid import grid_of, material_limits, read_space, read_surface
from .source import Source, read_source
from .volumes import cells_inside


@dataclass(frozen=True)
class Job:
    """The engine's task, with how to solve it and where its result goes."""

    task: Task
    space: CellSpace
    seed: int
    order: str
    time_limit: float | None
    on_contradiction: str
    colours: list[Colour] | None
    libraries: dict[str, str | None]
    """For each piece that is an object, the file that it is linked from."""
    endless: bool = False

    @property
    def kit(self) -> TileSet:
        return self.task.tiles

    @property
    def grid(self) -> Grid:
        return self.task.grid

    def solver(self, extra: Sequence[Requirement] = ()) -> Solver:
        if self.endless:
            raise InputError("That needs a grid with sides, and this generator is endless. Turn Endless off.")
        return self.task.solver(
            self.seed, extra, order=self.order, time_limit=self.time_limit, on_contradiction=self.on_contradiction
        )

    def objects(self) -> dict[str, Object]:
        """The tiles, looked up afresh, since an undo may have come between reading and placing."""
        everything: Any = bpy.data.objects
        try:
            return {name: everything[name, library] for name, library in self.libraries.items()}
        except KeyError:
            raise InputError("A tile was renamed or deleted since the solve began. Generate again.") from None


def read_job(scene: Scene, generator: Object) -> Job:
    settings = settings_of(generator)
    mesh = read_surface(scene, generator) if settings.surface else None
    space = read_space(scene, generator, mesh)
    grid = grid_of(generator, space)
    source = read_source(scene, generator)
    kit = source.kit
    if settings.shape:
        grid = grid.masked(cells_inside(scene, generator, settings.shape))
        if not grid.cell_count:
            raise InputError(
                f"No cell's centre lies inside the Fill Shape '{settings.shape.name}'. Move or enlarge it."
            )
    requirements: list[Requirement] = [
        *borders(kit, grid, get_borders(generator)),
        *geomorphs.sealed_border(generator, kit, grid),
        *(source.model.ground(grid) if source.model and settings.ground else ()),
        *anchors_of(generator, source, grid.__contains__),
        *(material_limits(mesh, kit, grid) if mesh and isinstance(grid, QuadGrid) else ()),
    ]
    guides, mass = read_guides(scene, generator, source, palette_of(source, grid, requirements))
    requirements += [*guides, *_zones(scene, generator, kit)]
    task = Task(kit, source.model, grid, requirements, get_constraints(generator, scene), source.level, mass)
    return job_for(generator, source, task, space)


def job_for(generator: Object, source: Source, task: Task, space: CellSpace) -> Job:
    settings, objects = settings_of(generator), source.objects
    _require_room_to_turn(source.kit, space)
    return Job(
        task=task,
        endless=settings.endless.enabled,
        space=space,
        seed=settings.seed,
        order=settings.order,
        time_limit=settings.time_limit or None,
        on_contradiction=settings.on_contradiction,
        colours=source.colours,
        libraries={name: tile.library.filepath if tile.library else None for name, tile in objects.items()},
    )


def _require_room_to_turn(kit: TileSet, space: CellSpace) -> None:
    width, depth, _ = space.size
    turned = any(variant.rotation.degrees % 180 for variant in kit.poses)
    if turned and space.cell == "square" and not np.isclose(width, depth, rtol=1e-4):
        raise InputError(
            f"Quarter turns need a cell as wide as it is deep, and this one is {width:g} x {depth:g}. "
            "Make the Cell Size's X and Y equal, or set Turns to Half or None."
        )


def anchors_of(generator: Object, source: Source, is_inside: Callable[[Cell], bool]) -> Iterator[Demand]:
    """An anchor outside the grid rests until the grid grows to hold it again."""
    for each in settings_of(generator).anchors:
        cell = tuple(each.cell)
        if not is_inside(cell):
            continue
        if not each.color and (each.tile is None or source.objects.get(each.tile.name) != each.tile):
            subject = f"'{each.tile.name}', which is no longer a tile" if each.tile else "a tile that was deleted"
            raise InputError(f"The anchor at {cell} names {subject}. Erase that anchor, or press Clear Anchors.")
        yield anchor(source.kit, cell, quoted(each.color or each.tile.name) + each.turn, each.ban)


def _zones(scene: Scene, generator: Object, kit: TileSet) -> Iterator[Zone]:
    for number, zone in enumerate(settings_of(generator).zones, 1):
        if zone.volume is None or not zone.tiles.strip():
            raise InputError(f"Zone {number} needs a volume and some tiles. Fill them in, or remove the zone.")
        try:
            chosen = kit.select(zone.tiles)
        except InputError as error:
            raise InputError(f"The zone '{zone.volume.name}': {error}") from None
        inside = cells_inside(scene, generator, zone.volume)
        yield Zone(f"the zone '{zone.volume.name}'", inside, np.where(chosen, zone.factor, 1.0))
