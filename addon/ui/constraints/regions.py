"""Show Regions and Show Route, and their section of the panel."""

from typing import Any

from bpy.props import BoolProperty, IntVectorProperty
from bpy.types import Event, Object, UILayout

from wfc_engine import InputError

from ...generating import routes
from ...generating.live.runs import redraw
from ...generator.objects import current_generator
from ...generator.settings import settings_of
from ...host.types import Context, Operator, Panel, button
from ..base import NAVIGATION, GeneratorOperator, GeneratorSubPanel, InObjectMode, Status, paragraph
from ..lists import list_field, setting_field
from ..live.pointer import cell_under
from .overlay import Shown, find_again, shown_for


class WFC_OT_show_regions(GeneratorOperator, Operator):
    bl_idname = "wfc.show_regions"
    bl_label = "Show Regions"
    bl_description = "Give each connected region of the result its own color. The largest is green"
    bl_options = set()

    show: BoolProperty(name="Show", description="Off: hide them again", default=True, options={"SKIP_SAVE"})

    def act(self, context: Context, generator: Object) -> None:
        shown = shown_for(generator)
        shown.wants_regions = self.show
        find_again(context.scene, generator)
        if self.show and shown.regions is None:
            shown.wants_regions = False
            raise InputError(shown.complaint)
        if self.show:
            self.say("INFO", _about_regions(shown))


class WFC_OT_show_route(GeneratorOperator, Operator):
    bl_idname = "wfc.show_route"
    bl_label = "Show Route"
    bl_description = "Draw the shortest route between two cells of the result"

    show: BoolProperty(name="Show", description="Off: hide it again", default=True, options={"SKIP_SAVE"})
    start: IntVectorProperty(name="From", description="Its first cell. Unset: as in the panel", options={"SKIP_SAVE"})
    goal: IntVectorProperty(name="To", description="Its last cell. Unset: as in the panel", options={"SKIP_SAVE"})

    def act(self, context: Context, generator: Object) -> None:
        settings, shown, given = settings_of(generator).paths, shown_for(generator), getattr(self, "properties")  # noqa: B009
        for end in filter(given.is_property_set, ("start", "goal")):
            if min(getattr(self, end)) < 0:
                raise InputError(f"The grid has no cell {tuple(getattr(self, end))}. Cells count from 0.")
            setattr(settings, end, getattr(self, end))
            settings.end_tiles = ""
        shown.wants_route = self.show
        find_again(context.scene, generator)
        if self.show and not shown.route:
            shown.wants_route = False
            raise InputError(shown.complaint)
        if self.show:
            self.say("INFO", _about_route(shown))


class WFC_OT_pick_route(GeneratorOperator, Operator):
    bl_idname = "wfc.pick_route"
    bl_label = "Pick Two Cells"
    bl_description = "Click the route's two ends in the viewport, on the layer that is shown"
    bl_options = {"UNDO", "INTERNAL"}

    def act(self, context: Context, generator: Object) -> None:
        raise InputError("Picking needs a 3D viewport. In a script, give wfc.show_route its start and goal.")

    def invoke(self, context: Context, event: Event) -> Status:
        if context.area is None or context.area.type != "VIEW_3D":
            return self.execute(context)
        context.window_manager.modal_handler_add(self)  # type: ignore[arg-type]
        context.area.header_text_set("Click where the route starts, and then where it ends. Esc cancels")
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> Status:
        generator = current_generator(context)
        if generator is None or event.type in {"ESC", "RIGHTMOUSE"}:
            return self._end(context, {"CANCELLED"})
        if event.type != "LEFTMOUSE" or event.value != "PRESS":
            return {"PASS_THROUGH" if event.type in NAVIGATION else "RUNNING_MODAL"}
        region = next(region for region in context.area.regions if region.type == "WINDOW")
        cell = cell_under(generator, region, region.data, (event.mouse_x - region.x, event.mouse_y - region.y))
        shown, settings = shown_for(generator), settings_of(generator).paths
        if cell and shown.picked:
            settings.start, settings.goal, settings.end_tiles, shown.wants_route = shown.picked, cell, "", True
            return self._end(context, {"FINISHED"})
        shown.picked = cell or shown.picked
        redraw()
        return {"RUNNING_MODAL"}

    def _end(self, context: Context, status: Status) -> Status:
        if generator := current_generator(context):
            shown_for(generator).picked = None
        context.area.header_text_set(None)
        redraw()
        return status


class WFC_OT_route_to_curve(InObjectMode, GeneratorOperator, Operator):
    bl_idname = "wfc.route_to_curve"
    bl_label = "Leave as Curve"
    bl_description = "Add the route to the scene as a curve, which stays when you generate again"

    def act(self, context: Context, generator: Object) -> None:
        context.view_layer.update()
        route = routes.route_of(generator, routes.read_terrain(context.scene, generator))
        self.say("INFO", f"Added '{routes.add_curve(context.scene, generator, route).name}'")


class WFC_PT_regions(GeneratorSubPanel, Panel):
    bl_label = "Regions and Routes"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_for(self, context: Context, layout: UILayout, generator: Object) -> None:
        settings, shown = settings_of(generator), shown_for(generator)
        layout.enabled = bool(settings.stored_result)
        column = layout.column(align=True)
        for name in ("tiles", "sockets", "stair_tiles"):
            setting_field(column, settings.paths, name)
        if settings.size[2] > 1:
            layout.prop(settings, "layer_slider")
            layout.prop(settings.paths, "one_layer")
        _toggle(layout, "wfc.show_regions", shown.wants_regions, "COLOR")
        if shown.regions is not None:
            paragraph(context, layout, _about_regions(shown))
        layout.separator()
        list_field(layout, settings.paths, "end_tiles")
        for name, label in () if settings.paths.end_tiles.strip() else (("start", "From"), ("goal", "To")):
            split = layout.split(factor=0.2)
            split.use_property_split = False
            split.label(text=label)
            split.row(align=True).prop(settings.paths, name, text="")
        column = layout.column(align=True)
        column.operator("wfc.pick_route", icon="EYEDROPPER")
        _toggle(column, "wfc.show_route", shown.wants_route, "TRACKING")
        column.operator("wfc.route_to_curve", icon="CURVE_DATA")
        if shown.route:
            paragraph(context, layout, _about_route(shown))
        if shown.complaint and (shown.wants_regions or shown.wants_route):
            paragraph(context, layout.box(), shown.complaint, "ERROR")


def _toggle(layout: UILayout, operator: str, is_on: bool, icon: Any) -> None:
    button(layout, operator, depress=is_on, icon=icon).show = not is_on


def _about_regions(shown: Shown) -> str:
    assert shown.regions is not None
    count, walkable = int(shown.regions.max()) + 1, int((shown.regions >= 0).sum())
    if count < 2:
        return f"One region, of {walkable:,} cell{'s' * (walkable > 1)}" if count else "No cell is walked on"
    return f"{count:,} regions. The largest has {int((shown.regions == 0).sum()):,} of {walkable:,} cells"


def _about_route(shown: Shown) -> str:
    steps = len(shown.route) - 1
    return f"The route takes {steps:,} step{'s' * (steps != 1)}" if steps else "Both ends are one cell. Pick two"


CLASSES = (WFC_OT_show_regions, WFC_OT_show_route, WFC_OT_pick_route, WFC_OT_route_to_curve)
