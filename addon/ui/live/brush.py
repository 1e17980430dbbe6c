"""Anchors: set from a script, or painted in the viewport."""

from contextlib import suppress
from typing import Any

import bpy
import numpy as np
from bpy.props import BoolProperty, IntVectorProperty, StringProperty
from bpy.types import Event, Object, UILayout

from wfc_engine import InputError, WfcError
from wfc_engine.base.arrays import Cell

from ...generating import reports, reroll
from ...generating.anchors import brush_tile, lift_anchors, next_among, next_brush_tile, set_anchors
from ...generating.live import runs
from ...generating.reports import Report
from ...generator.cell_space import grid_space_of
from ...generator.settings import settings_of
from ...host.types import Context, Operator, Panel, the_context
from ...reading.source import has_colours
from ..base import GeneratorOperator, GeneratorSubPanel, InObjectMode, Status, paragraph
from .pointer import cell_under, pointer, shown_layer

_KEYS = "Drag: paint   Ctrl+drag or E: erase   Tab: tile   R: turn   M: mirror   B: ban   Up/Down: layer   Esc: done"
_PIXELS_BETWEEN_DABS = 4


class WFC_OT_anchor(InObjectMode, GeneratorOperator, Operator):
    bl_idname = "wfc.anchor"
    bl_label = "Set Anchor"
    bl_description = "Pin a cell to a tile, ban a tile there, or lift the cell's anchors"

    cell: IntVectorProperty(name="Cell", description="The cell, counted from 0", size=3)
    tile: StringProperty(
        name="Tile", description="Door for any turn, Door!90 for one. Empty lifts the anchor", options={"SKIP_SAVE"}
    )
    ban: BoolProperty(name="Ban", description="Keep the tile out of the cell instead", options={"SKIP_SAVE"})

    def act(self, context: Context, generator: Object) -> None:
        if self.tile.strip():
            set_anchors(context.scene, generator, [(tuple(self.cell), self.tile)], self.ban)
        else:
            lift_anchors(generator, [tuple(self.cell)])
        _spread(self, context, generator)


class WFC_OT_clear_anchors(InObjectMode, GeneratorOperator, Operator):
    bl_idname = "wfc.clear_anchors"
    bl_label = "Clear Anchors"
    bl_description = "Drop all of this generator's anchors"

    def act(self, context: Context, generator: Object) -> None:
        settings_of(generator).anchors.clear()
        _spread(self, context, generator)


def _spread(operator: GeneratorOperator, context: Context, generator: Object) -> None:
    """Shows the anchors' effect in the live view. The anchors stay even if they cannot hold, so it only warns."""
    try:
        run = runs.current(context.scene, generator)
        failure = run and run.failure
    except WfcError as error:
        reports.post(generator, Report.of(failure := error))
    if failure:
        operator.say("WARNING", str(failure))


class WFC_OT_paint(InObjectMode, GeneratorOperator, Operator):
    bl_idname = "wfc.paint"
    bl_label = "Paint Anchors"
    bl_description = "Click or drag on cells to pin the chosen tile there. The status bar lists the keys"

    def invoke(self, context: Context, event: Event) -> Status:
        if pointer.painting:
            pointer.painting = ""
            return {"CANCELLED"}
        return self.guarded(context, self._begin)

    def act(self, context: Context, generator: Object) -> None:
        raise InputError("The brush needs the viewport. From a script, use wfc.anchor().")

    def modal(self, context: Context, event: Event) -> Status:
        generator = context.scene.objects.get(self.generator)
        leaving = event.type in {"ESC", "RIGHTMOUSE", "RET"} and event.value == "PRESS"
        if generator is None or pointer.painting != self.generator or context.mode != "OBJECT" or context.area is None:
            leaving = True
        elif not leaving:
            region = viewport_under(context, event)
            if region is None and self._last is None:
                pointer.cell = None
                return {"PASS_THROUGH"}
            used = self._press(context, generator, event) or self._move(context, generator, event, region)
            return {"RUNNING_MODAL" if used else "PASS_THROUGH"}
        self.cancel(context)
        return {"CANCELLED"}  # each stroke was an undo step of its own

    def cancel(self, context: Context) -> None:
        put_brush_down()
        runs.redraw()

    def _begin(self, context: Context, generator: Object) -> Status:
        if context.area is None or context.area.type != "VIEW_3D":
            self.act(context, generator)
        _watch(context, generator)
        next_brush_tile(context.scene, generator, 0)
        self.generator = pointer.painting = generator.name
        self._last: Any = None
        self._stroke: set[Cell] = set()
        context.window.cursor_modal_set("PAINT_CROSS")
        context.workspace.status_text_set(_KEYS)
        context.window_manager.modal_handler_add(self)  # type: ignore[arg-type]
        return {"RUNNING_MODAL"}

    def _press(self, context: Context, generator: Object, event: Event) -> bool:
        if event.value != "PRESS" or event.ctrl or event.alt or event.oskey:
            return False
        settings, step = settings_of(generator), -1 if event.shift else 1
        match event.type:
            case "TAB":
                with suppress(WfcError):
                    next_brush_tile(context.scene, generator, step)
            case "R":
                turns = ["ANY", *map(str, range(0, 360, 360 // settings.rotations))]
                settings.brush_turn = next_among(turns, settings.brush_turn, step)
            case "M" if settings.mirror:
                settings.brush_mirror = not settings.brush_mirror
                settings.brush_turn = "0" if settings.brush_turn == "ANY" else settings.brush_turn
            case "B":
                settings.brush_ban = not settings.brush_ban
            case "E":
                pointer.erasing = not pointer.erasing
            case "UP_ARROW" | "PAGE_UP":
                settings.layer_slider = shown_layer(generator) + 1
            case "DOWN_ARROW" | "PAGE_DOWN":
                settings.layer_slider = shown_layer(generator) - 1
            case _:
                return False
        runs.redraw()
        return True

    def _move(self, context: Context, generator: Object, event: Event, region: Any) -> bool:
        clicked = event.type == "LEFTMOUSE" and not event.alt
        if clicked and event.value == "RELEASE" and self._last is not None:
            self._last = None
            bpy.ops.ed.undo_push(message="Paint Anchors")
            return True
        if region is None or not (clicked or event.type == "MOUSEMOVE"):
            return False
        pixel = (event.mouse_x - region.x, event.mouse_y - region.y)
        pointer.cell, pointer.pixel = cell_under(generator, region, region.data, pixel), pixel
        if clicked and event.value == "PRESS":
            self._last, self._stroke = pixel, set()
        if self._last is not None:
            dabs = pixels_between(self._last, pixel)
            under = dict.fromkeys(cell_under(generator, region, region.data, dab) for dab in dabs)
            self._last = pixel
            self._paint(context, generator, [cell for cell in under if cell and cell not in self._stroke], event.ctrl)
        runs.redraw()
        return True

    def _paint(self, context: Context, generator: Object, cells: list[Cell], erase: bool) -> None:
        if not cells:
            return
        self._stroke.update(cells)
        try:
            if erase or pointer.erasing:
                lift_anchors(generator, cells)
                _watch(context, generator)
            else:
                _watch(context, generator)
                wishes = [(cell, brush_tile(generator)) for cell in cells]
                set_anchors(context.scene, generator, wishes, settings_of(generator).brush_ban)
        except WfcError as error:
            reports.post(generator, Report.of(error))
            return
        _spread(self, context, generator)


def pixels_between(start: tuple[int, int], end: tuple[int, int]) -> list[tuple[float, float]]:
    """A quick drag skips many pixels between two events."""
    count = 2 + int(np.abs(np.subtract(end, start)).max()) // _PIXELS_BETWEEN_DABS
    return [(x, y) for x, y in np.linspace(start, end, count).tolist()]


def put_brush_down() -> None:
    if pointer.painting or pointer.cell:
        for window in the_context().window_manager.windows:
            window.cursor_modal_restore()
    if workspace := getattr(the_context(), "workspace", None):
        workspace.status_text_set(None)
    pointer.painting, pointer.cell, pointer.erasing = "", None, False


def _watch(context: Context, generator: Object) -> None:
    """Makes sure of a run to paint on. One that starts here keeps the result that is there."""
    if runs.current(context.scene, generator) is None:
        there = reroll.as_it_stands(context.scene, generator) if settings_of(generator).stored_result else None
        runs.start(context.scene, generator, there)


def viewport_under(context: Context, event: Event) -> Any:
    """The sidebar and the toolbar lie over the viewport, and must still get their clicks."""
    under = [
        region
        for region in context.area.regions
        if 0 <= event.mouse_x - region.x < region.width and 0 <= event.mouse_y - region.y < region.height
    ]
    return under[0] if under and all(region.type == "WINDOW" for region in under) else None


class WFC_PT_anchors(GeneratorSubPanel, Panel):
    bl_label = "Anchors"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_for(self, context: Context, layout: UILayout, generator: Object) -> None:
        settings, painting = settings_of(generator), pointer.painting == generator.name
        row = layout.row()
        row.scale_y = 1.3
        row.operator(
            "wfc.paint", text="Stop Painting" if painting else "Paint Anchors", icon="BRUSH_DATA", depress=painting
        )
        column = layout.column()
        for name in ("brush_color",) if has_colours(generator) else ("brush_tile", "brush_turn"):
            column.prop(settings, name)
        if settings.brush_color and not (settings.brush_tile or has_colours(generator)):
            column.prop(settings, "brush_color", text="Or Name")
        if settings.mirror and settings.brush_turn != "ANY":
            column.prop(settings, "brush_mirror")
        column.prop(settings, "brush_ban")
        if settings.size[2] > 1:
            column.prop(settings, "layer_slider")
        column = layout.column(align=True)
        column.operator("wfc.keep_selected", icon="PINNED")
        row = column.row(align=True)
        row.enabled = bool(settings.anchors)
        row.operator("wfc.clear_anchors", text=f"Clear Anchors ({len(settings.anchors)})", icon="X")
        space = grid_space_of(generator)
        if resting := sum(not space.holds(each.cell) for each in settings.anchors):
            paragraph(context, layout, f"{resting} outside the grid, and at rest until it grows.", "INFO")


CLASSES = (WFC_OT_anchor, WFC_OT_clear_anchors, WFC_OT_paint)
