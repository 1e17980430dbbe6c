"""The regions and routes that are on show. They are not saved, and are found again whenever the result changes."""

from __future__ import annotations

import colorsys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import bpy
import gpu
import numpy as np
from bpy.app.handlers import persistent
from bpy.types import Object, Scene

from wfc_engine import WfcError
from wfc_engine.base.arrays import Cell, Ints
from wfc_engine.interface import CellSpace

from ...generating import routes
from ...generating.live.fingerprint import values_of
from ...generating.live.runs import redraw
from ...generator.cell_space import grid_space_of
from ...generator.objects import generators_in
from ...generator.settings import settings_of
from ...host.types import the_context
from .. import drawing
from ..grid_overlay import drawn_by
from ..live.pointer import shown_layer

_MOST_CELLS_TO_COLOUR = 100_000
# Green, and then the other hues by the golden ratio, so that regions with near numbers differ most.
_HUES = [0.33, *((0.5 + 0.66 * (n * 0.618 % 1)) % 1 for n in range(55))]
_COLOURS = np.array([(*colorsys.hsv_to_rgb(hue, 0.9, 1 - n % 3 / 8), 0.5) for n, hue in enumerate(_HUES)])


@dataclass
class Shown:
    wants_regions: bool = False
    wants_route: bool = False
    regions: Ints | None = None
    route: list[Cell] = field(default_factory=list)
    complaint: str = ""
    picked: Cell | None = None
    """The start of a route whose goal is still to be clicked."""
    found_for: object = None


_shown: dict[str, Shown] = {}


def shown_for(generator: Object) -> Shown:
    return _shown.setdefault(generator.name, Shown())


def find_again(scene: Scene, generator: Object) -> None:
    shown = shown_for(generator)
    shown.regions, shown.route, shown.complaint, shown.found_for = None, [], "", _all_that_counts(generator)
    try:
        if shown.wants_regions or shown.wants_route:
            terrain = routes.read_terrain(scene, generator)
            shown.regions = terrain.regions() if shown.wants_regions else None
            shown.route = routes.route_of(generator, terrain) if shown.wants_route else []
    except WfcError as error:
        shown.complaint = str(error)


@contextmanager
def hooks() -> Iterator[None]:
    bpy.app.handlers.load_pre.append(_forget)
    try:
        with drawn_by(_draw):
            yield
    finally:
        bpy.app.handlers.load_pre.remove(_forget)
        _forget()


@persistent  # type: ignore[untyped-decorator]
def _forget(*_: Any) -> None:
    _shown.clear()
    if bpy.app.timers.is_registered(_catch_up):
        bpy.app.timers.unregister(_catch_up)


def _all_that_counts(generator: Object) -> object:
    settings = settings_of(generator)
    groups = [values_of(each) for each in (settings.paths, *settings.constraints)]
    return settings.stored_result, *settings.size, *settings.periodic, settings.cell, groups


def _on_show(scene: Scene) -> list[tuple[Object, Shown]]:
    found = [(each, _shown[each.name]) for each in (generators_in(scene) if _shown else ()) if each.name in _shown]
    return [(each, shown) for each, shown in found if shown.wants_regions or shown.wants_route or shown.picked]


def _catch_up() -> None:
    """Reading the scene may change it, which drawing must not."""
    scene = the_context().scene
    for generator, _ in _on_show(scene):
        find_again(scene, generator)
    redraw()


def _draw() -> None:
    context = the_context()
    for generator, shown in _on_show(context.scene) if context.space_data.overlay.show_overlays else ():
        if shown.found_for != _all_that_counts(generator):
            if not bpy.app.timers.is_registered(_catch_up):
                bpy.app.timers.register(_catch_up)
        elif generator.visible_get():
            with gpu.matrix.push_pop():  # type: ignore[attr-defined]
                gpu.matrix.multiply_matrix(generator.matrix_world)
                gpu.state.blend_set("ALPHA")
                gpu.state.depth_test_set("NONE")
                _draw_regions(generator, shown.regions)
                _draw_route(grid_space_of(generator), [shown.picked] if shown.picked else shown.route)
                gpu.state.blend_set("NONE")


def _draw_regions(generator: Object, regions: Ints | None) -> None:
    if regions is None:
        return
    cells = np.argwhere(regions.transpose(2, 0, 1) >= 0)[:, (1, 2, 0)]
    if settings_of(generator).paths.one_layer or len(cells) > _MOST_CELLS_TO_COLOUR:
        cells = cells[cells[:, 2] == shown_layer(generator)]
    numbers = regions[tuple(cells.T)]
    # Only the largest region is ever green.
    drawing.fills(
        grid_space_of(generator), cells, _COLOURS[np.where(numbers, 1 + (numbers - 1) % (len(_COLOURS) - 1), 0)]
    )


def _draw_route(space: CellSpace, route: list[Cell]) -> None:
    if route:
        ends = np.concatenate([np.stack([each[:-1], each[1:]], axis=1) for each in routes.strokes(space, route)])
        drawing.lines(ends.reshape(-1, 3), (0, 0, 0, 0.9), 9)
        drawing.lines(ends.reshape(-1, 3), routes.ROUTE_COLOUR, 5)
        drawing.frames(space, np.array([route[0], route[-1]]), routes.ROUTE_COLOUR, 3)
