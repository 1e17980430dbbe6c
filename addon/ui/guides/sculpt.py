"""Sculpt: one cell from a script, or a brush in the viewport."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import bpy
import numpy as np
from bpy.props import EnumProperty, IntVectorProperty, StringProperty
from bpy.types import Event, Object

from wfc_engine import WfcError
from wfc_engine.base.arrays import Cell

from ...generating import generation, reports, reroll
from ...generating.anchors import next_among
from ...generating.guides import auto_update
from ...generating.guides.sculpting import sculpt, show_quickly
from ...generating.guides.updating import read_with_result_seed
from ...generating.live import runs
from ...generating.reports import Report
from ...generator.settings import settings_of
from ...generator.settings.guides import SCULPT_MODES, WISH
from ...host.types import Context, Operator, the_context
from ...placing.ownership import has_instances, output_of
from ..base import GeneratorOperator, InObjectMode, Status
from ..live.brush import pixels_between, put_brush_down, viewport_under
from .picking import cell_hit, cell_on_level

_KEYS = "Click or drag: sculpt   Ctrl: the opposite   Tab: mode   Ctrl+Z: undo a stroke   Esc: done"
_STEADY_HAND = 6
"""Pixels that a click may slip without becoming a drag."""
_OPPOSITE = {"ADD": "REMOVE", "REMOVE": "ADD", "PAINT": "ERASE", "ERASE": "PAINT"}


@dataclass
class Brush:
    generator: str = ""
    """The name of the one that it is on."""
    cell: Cell | None = None
    mode: str = "ADD"
    """What a click would do now."""


brush = Brush()


@dataclass
class _Stroke:
    mode: str
    height: float
    layer: int
    pixel: tuple[int, int]
    cells: set[Cell]


class WFC_OT_sculpt(InObjectMode, GeneratorOperator, Operator):
    bl_idname = "wfc.sculpt"
    bl_label = "Sculpt"
    bl_description = "Click on the result to build, and Ctrl+click to remove. The tiles follow at once"

    cell: IntVectorProperty(name="Cell", description="The cell, counted from 0", size=3)
    mode: EnumProperty(name="Mode", description="What is done there", items=SCULPT_MODES, options={"SKIP_SAVE"})
    wish: StringProperty(name="Wish", description=f"To paint: {WISH}", options={"SKIP_SAVE"})

    def act(self, context: Context, generator: Object) -> None:
        job, result = sculpt(context.scene, generator, [tuple(self.cell)], self.mode, self.wish)
        only_instances = has_instances(generator) and len(output_of(generator)) == 1
        (show_quickly if only_instances else generation.finish)(context.scene, generator, job, result)

    def invoke(self, context: Context, event: Event) -> Status:
        if brush.generator:
            brush.generator = ""
            return {"CANCELLED"}
        return self.guarded(context, self._begin if context.area and context.area.type == "VIEW_3D" else self.act)

    def modal(self, context: Context, event: Event) -> Status:
        generator = context.scene.objects.get(self.generator)
        leaving = event.type in {"ESC", "RIGHTMOUSE", "RET"} and event.value == "PRESS"
        if (
            leaving
            or generator is None
            or brush.generator != self.generator
            or context.mode != "OBJECT"
            or not context.area
        ):
            self._end_stroke()
            if generator and context.mode == "OBJECT":
                _place_for_good(context, generator)
            self.cancel(context)
            return {"CANCELLED"}  # each stroke was an undo step of its own
        region = viewport_under(context, event)
        used = self._handle(context, generator, event, region)
        return {"RUNNING_MODAL" if used else "PASS_THROUGH"}

    def cancel(self, context: Context) -> None:
        put_sculpt_down()
        runs.redraw()

    def _begin(self, context: Context, generator: Object) -> Status:
        put_brush_down()
        self._stroke: _Stroke | None = None
        settings_of(generator).sculpt.has_begun = True
        # With no dab, this only reads the kit, so that the first click is as quick as the rest.
        show_quickly(context.scene, generator, *sculpt(context.scene, generator, [], "ERASE"))
        bpy.ops.ed.undo_push(message="Sculpt")
        self.generator = brush.generator = generator.name
        auto_update.resting.add(generator.name)
        context.window.cursor_modal_set("PAINT_CROSS")
        context.workspace.status_text_set(_KEYS)
        context.window_manager.modal_handler_add(self)  # type: ignore[arg-type]
        return {"RUNNING_MODAL"}

    def _handle(self, context: Context, generator: Object, event: Event, region: Any) -> bool:
        settings, clicked = settings_of(generator).sculpt, event.type == "LEFTMOUSE" and not event.alt
        if clicked and event.value == "RELEASE" and self._stroke:
            self._end_stroke()
            return True
        if region is None:
            brush.cell = None
            return False
        tabbed = event.type == "TAB" and event.value == "PRESS" and not event.ctrl
        if tabbed:
            settings.brush_mode = next_among(list(_OPPOSITE), settings.brush_mode, -1 if event.shift else 1)
        if not (clicked or tabbed or event.type in {"MOUSEMOVE", "LEFT_CTRL", "RIGHT_CTRL"}):
            return self._stroke is not None
        pixel = (event.mouse_x - region.x, event.mouse_y - region.y)
        if self._stroke:
            self._drag(context, generator, region, pixel, self._stroke)
        else:
            brush.mode = _OPPOSITE[settings.brush_mode] if event.ctrl else settings.brush_mode
            brush.cell, point = cell_hit(context, generator, region, pixel, brush.mode)
            if clicked and event.value == "PRESS" and brush.cell:
                self._stroke = _Stroke(brush.mode, point[2], brush.cell[2], pixel, {brush.cell})
                self._dab(context, generator, [brush.cell], brush.mode)
        runs.redraw()
        return clicked or tabbed

    def _drag(self, context: Context, generator: Object, region: Any, pixel: tuple[int, int], stroke: _Stroke) -> None:
        if len(stroke.cells) == 1 and np.abs(np.subtract(pixel, stroke.pixel)).max() < _STEADY_HAND:
            return
        path = pixels_between(stroke.pixel, pixel)
        under = [cell_on_level(generator, region, each, stroke.height, stroke.layer) for each in path]
        fresh = [cell for cell in dict.fromkeys(under) if cell and cell not in stroke.cells]
        stroke.pixel, brush.cell = pixel, under[-1]
        stroke.cells.update(fresh)
        if fresh:
            self._dab(context, generator, fresh, stroke.mode)

    def _dab(self, context: Context, generator: Object, cells: list[Cell], mode: str) -> None:
        try:
            outcome = sculpt(context.scene, generator, cells, mode, settings_of(generator).sculpt.brush_wish)
            show_quickly(context.scene, generator, *outcome)
        except WfcError as error:
            reports.post(generator, Report.of(error))
            self.say("WARNING", str(error))

    def _end_stroke(self) -> None:
        if self._stroke:
            self._stroke = None
            bpy.ops.ed.undo_push(message="Sculpt")


def put_sculpt_down() -> None:
    if auto_update.resting:
        for window in the_context().window_manager.windows:
            window.cursor_modal_restore()
        put_brush_down()
    brush.generator, brush.cell = "", None
    auto_update.resting.clear()


def _place_for_good(context: Context, generator: Object) -> None:
    """In the generator's own Output. The brush shows instances."""
    with suppress(WfcError):
        job = read_with_result_seed(context.scene, generator)
        generation.show(context.scene, generator, job, reroll.as_it_stands(context.scene, generator))
        if report := reports.latest(generator):
            reports.post(generator, replace(report, summary=f"{job.grid.cell_count:,} cells"))


CLASSES = (WFC_OT_sculpt,)
