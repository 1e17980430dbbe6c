"""The operators of the Geomorphs panel."""

from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty, StringProperty
from bpy.types import Event, Object, UILayout

from wfc_engine import InputError

from ..generating import reports
from ..generating.reports import Report
from ..generator.objects import select_only
from ..generator.settings import settings_of
from ..host.types import Context, Operator, Panel, button, path_property
from ..kits.geomorphs import library, sealing, starters
from .base import GeneratorOperator, GeneratorSubPanel, InObjectMode, Status, paragraph


class _Reporting(GeneratorOperator):
    def show(self, generator: Object, report: Report) -> None:
        reports.post(generator, report)
        for finding in report.findings:
            self.say("WARNING", finding.text)
        self.say("INFO", report.summary)


class WFC_OT_import_library(InObjectMode, _Reporting, Operator):
    bl_idname = "wfc.import_library"
    bl_label = "Import Library"
    bl_description = "Import a folder whose sub-folders are named by code, such as 0111, and hold models or pictures"

    directory: path_property("Folder", "The folder that holds the sub-folders", "DIR_PATH")

    def invoke(self, context: Context, event: Event) -> Status:
        manager: Any = context.window_manager
        manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def act(self, context: Context, generator: Object) -> None:
        if not self.directory:
            raise InputError("Choose the library's folder.")
        context.view_layer.update()
        try:
            self.show(generator, library.import_library(context.scene, generator, bpy.path.abspath(self.directory)))
        finally:
            if generator.name in context.view_layer.objects:
                select_only(context, generator)  # Blender's importers select what they bring


class WFC_OT_coverage(_Reporting, Operator):
    bl_idname = "wfc.coverage"
    bl_label = "Coverage"
    bl_description = "List the kinds of geomorph that the library lacks, those that matter most first"
    bl_options: set[Any] = set()

    def act(self, context: Context, generator: Object) -> None:
        self.show(generator, starters.report_coverage(context.scene, generator))


class WFC_OT_add_starter_set(InObjectMode, _Reporting, Operator):
    bl_idname = "wfc.add_starter_set"
    bl_label = "Add Starter Set"
    bl_description = "Add a tile of rooms and corridors for every kind of geomorph, built to the generator's cell size"

    base: EnumProperty(
        name="Base",
        description="How many ports a side has",
        items=[
            ("2", "Base 2", "6 tiles. A side has both of its ports open, or neither"),
            ("4", "Base 4", "43 tiles, with two ports a side"),
            ("8", "Base 8", "570 tiles, with three ports a side"),
            ("32", "Base 32", "Five ports a side. The tiles are made of the side digits that you list"),
        ],
    )
    sides: StringProperty(
        name="Side Digits",
        description="Build only from these sides, such as '4 A'. Base 32 needs some; in the others, empty means all",
        options={"SKIP_SAVE"},
    )

    def invoke(self, context: Context, event: Event) -> Status:
        manager: Any = context.window_manager
        return set(manager.invoke_props_dialog(self))

    def act(self, context: Context, generator: Object) -> None:
        context.view_layer.update()
        self.show(generator, starters.add_starter_set(context.scene, generator, int(self.base), self.sides))


class WFC_OT_fill_gaps(InObjectMode, _Reporting, Operator):
    bl_idname = "wfc.fill_gaps"
    bl_label = "Fill Gaps"
    bl_description = "Add a starter tile, at a low weight, for each kind of geomorph that the library lacks"

    every_side: BoolProperty(
        name="Every Side",
        description="Also add kinds with side digits that no tile uses yet. Base 32 never does",
        default=True,
        options={"SKIP_SAVE"},
    )

    def act(self, context: Context, generator: Object) -> None:
        context.view_layer.update()
        self.show(generator, starters.fill_gaps(context.scene, generator, self.every_side))


class WFC_OT_add_entrance(GeneratorOperator, Operator):
    bl_idname = "wfc.add_entrance"
    bl_label = "Add Entrance"
    bl_description = "Open the sealed border at one cell"

    side: EnumProperty(
        name="Side",
        description="The side of the map",
        items=[("AUTO", "Auto", "A side with the fewest entrances", 4), *sealing.SIDE_ITEMS],
        default="AUTO",
        options={"SKIP_SAVE"},
    )
    at: IntProperty(
        name="Cell",
        description="The cell's X or Y along that side. -1 is the middle",
        default=-1,
        min=-1,
        options={"SKIP_SAVE"},
    )

    def act(self, context: Context, generator: Object) -> None:
        side = "" if self.side == "AUTO" else self.side
        sealing.add_entrance(generator, side, None if self.at < 0 else self.at)


class WFC_OT_remove_entrance(GeneratorOperator, Operator):
    bl_idname = "wfc.remove_entrance"
    bl_label = "Remove Entrance"
    bl_description = "Close this entrance"
    bl_options: set[Any] = {"UNDO", "INTERNAL"}

    index: IntProperty(name="Index", description="The entrance's place in the list, counted from 0", min=0)

    def act(self, context: Context, generator: Object) -> None:
        entrances = settings_of(generator).entrances
        if self.index >= len(entrances):
            raise InputError(f"There is no entrance {self.index}: the generator has {len(entrances)}.")
        entrances.remove(self.index)


class WFC_PT_geomorphs(GeneratorSubPanel, Panel):
    bl_label = "Geomorphs"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_for(self, context: Context, layout: UILayout, generator: Object) -> None:
        settings = settings_of(generator)
        if settings.cell != "SQUARE":
            paragraph(context, layout, "Geomorphs need square cells.", "INFO")
            return
        layout.prop(settings, "geomorph_base")
        column = layout.column(align=True)
        column.operator("wfc.import_library", icon="FILE_FOLDER")
        column.operator("wfc.add_starter_set", icon="ADD")
        row = column.row(align=True)
        row.operator("wfc.coverage")
        row.operator("wfc.fill_gaps")
        _draw_entrances(layout, generator)


def _draw_entrances(layout: UILayout, generator: Object) -> None:
    settings, column = settings_of(generator), layout.column()
    column.use_property_split = False
    column.prop(settings, "sealed")
    column = column.column()
    column.active = settings.sealed
    for index, entrance in enumerate(settings.entrances):
        box = column.box().column(align=True)
        row = box.row(align=True)
        row.prop(entrance, "side", text="")
        row.prop(entrance, "at")
        button(row, "wfc.remove_entrance", text="", icon="X").index = index
        if settings_of(generator).size[2] > 1 or entrance.layer:
            box.prop(entrance, "layer")
        box.prop(entrance, "digit")
    column.operator("wfc.add_entrance", icon="ADD")


CLASSES = (
    WFC_OT_import_library,
    WFC_OT_coverage,
    WFC_OT_add_starter_set,
    WFC_OT_fill_gaps,
    WFC_OT_add_entrance,
    WFC_OT_remove_entrance,
)
