"""The Guides section."""

from typing import Any

from bpy.types import Object, UILayout

from ...generating import reports
from ...generator.settings import settings_of
from ...generator.settings.guides import GUIDE_KINDS
from ...host.types import Context, Panel, button
from ..base import GeneratorSubPanel
from ..lists import list_field, setting_field
from .sculpt import brush

_ICONS = {kind: icon for kind, _, _, icon, _ in GUIDE_KINDS}
_FIELDS = {"CURVE": ("wish",), "NOISE": ("wish", "share", "region_size", "island")}


class WFC_PT_guides(GeneratorSubPanel, Panel):
    bl_label = "Guides"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_for(self, context: Context, layout: UILayout, generator: Object) -> None:
        settings, report = settings_of(generator), reports.latest(generator)
        _draw_sculpt(layout, settings.sculpt, brush.generator == generator.name)
        buttons = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        for kind, label, _, icon, _ in GUIDE_KINDS:
            button(buttons, "wfc.add_guide", text=label, icon=icon).kind = kind
        for index, guide in enumerate(settings.guides):
            _draw_guide(layout.box().column(), guide, index)
        row = layout.row(align=True)
        row.use_property_split = False
        row.operator("wfc.update", icon="FILE_REFRESH")
        row.prop(settings, "auto_update", text="Auto", toggle=True)
        if report and report.unmet is not None and len(report.unmet):
            count, row = len(report.unmet), layout.row()
            row.use_property_split = False
            row.prop(settings, "show_unmet", text=f"Show {count:,} Unmet Wish{'es' * (count > 1)}")


def _draw_sculpt(layout: UILayout, sculpt: Any, sculpting: bool) -> None:
    row = layout.row(align=True)
    row.scale_y = 1.3
    row.operator(
        "wfc.sculpt", text="Stop Sculpting" if sculpting else "Sculpt", icon="SCULPTMODE_HLT", depress=sculpting
    )
    if sculpt.dabs:
        row.operator("wfc.clear_sculpt", text="", icon="TRASH")
    if sculpting:
        modes = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        modes.use_property_split = False
        modes.prop(sculpt, "brush_mode", expand=True)
        if sculpt.brush_mode == "PAINT":
            list_field(layout, sculpt, "brush_wish")
        layout.separator()


def _draw_guide(column: UILayout, guide: Any, index: int) -> None:
    row = column.row(align=True)
    row.prop(guide, "object", text="", icon=_ICONS[guide.kind])
    button(row, "wfc.remove_guide", text="", icon="X").index = index
    if guide.kind == "IMAGE":
        _draw_image(column, guide, index)
    for name in (*_FIELDS.get(guide.kind, ()), "strength"):
        setting_field(column, guide, name)


def _draw_image(column: UILayout, guide: Any, index: int) -> None:
    if guide.object and guide.object.type == "EMPTY":
        column.template_ID(guide.object, "data", open="image.open")
    column.prop(guide, "is_height_map")
    if not guide.is_height_map:
        for each in guide.colors:
            row = column.split(factor=0.2, align=True)
            row.prop(each, "color", text="")
            list_field(row, each, "wish", text="")
        button(column, "wfc.guess_colors", icon="EYEDROPPER").index = index
