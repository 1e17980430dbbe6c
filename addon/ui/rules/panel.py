"""The Rules panel."""

from typing import Any

from bpy.types import Collection, UILayout, UIList

from ...editing import previews
from ...generator.settings import settings_of
from ...host.types import Context, Panel, button
from ..base import SidebarPanel, paragraph
from .clicking import WFC_OT_paint_socket, WFC_OT_show_fits
from .state import generator_in_view, pointer, view_of


class WFC_UL_fits(UIList):
    def draw_item(  # type: ignore[override]
        self, context: Any, layout: Any, data: Any, item: Any, icon: int, active_data: Any, active_property: str
    ) -> None:
        layout.label(text=item.get(previews.CAPTION, ""), translate=False)
        if pair := previews.pair_shown_by(item):
            forbid = button(layout, "wfc.forbid_pair", text="", icon="CANCEL", emboss=False)
            forbid.tile, forbid.face, forbid.other = pair
            forbid.generator = data[previews.GENERATOR] if data[previews.GENERATOR] in context.scene.objects else ""

    def filter_items(self, context: Any, data: Any, name: str) -> tuple[list[int], list[int]]:  # type: ignore[override]
        """Of each pair, only the neighbour has a caption."""
        captions = (obj.get(previews.CAPTION, "").casefold() for obj in data.objects)
        wanted = self.filter_name.casefold()
        return [self.bitflag_filter_item * bool(caption and wanted in caption) for caption in captions], []


class WFC_PT_rules(SidebarPanel, Panel):
    bl_label = "Rules"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        generator = generator_in_view(context)
        return bool(previews.current(context.scene) or (generator and settings_of(generator).source == "TAGS"))

    def draw(self, context: Context) -> None:
        layout, view = self.layout, view_of(context)
        layout.prop(view, "show_sockets")
        column = layout.column(align=True)
        column.prop(view, "socket", text="", icon="NODE_MATERIAL")
        _tool_button(column, WFC_OT_paint_socket, "Stop Painting", "BRUSH_DATA")
        row = column.row(align=True).split(factor=0.65, align=True)
        row.operator("wfc.rename_socket", text="Rename or Merge")
        row.operator("wfc.split_socket", text="Split")
        column = layout.column(align=True)
        _tool_button(column, WFC_OT_show_fits, "Click a Face...", "VIEWZOOM")
        row = column.row(align=True)
        row.operator("wfc.explain_pair")
        row.operator("wfc.forbid_pair")
        column.operator("wfc.forbid_spot", icon="CURSOR")
        if home := previews.current(context.scene):
            _draw_layout(context, layout.box(), home)
        if view.answer:
            paragraph(context, layout.box(), view.answer, "INFO")


def _tool_button(layout: UILayout, tool: Any, while_in_use: str, icon: Any) -> None:
    in_use = pointer.tool == tool.bl_label
    layout.operator(tool.bl_idname, text=while_in_use if in_use else tool.bl_label, icon=icon, depress=in_use)


def _draw_layout(context: Context, layout: UILayout, home: Collection) -> None:
    paragraph(context, layout, home[previews.TITLE])
    if any(map(previews.pair_shown_by, home.objects)):
        layout.template_list("WFC_UL_fits", "", home, "objects", view_of(context), "row", rows=4)
    layout.operator("wfc.clear_layout", icon="TRASH")


CLASSES = (WFC_UL_fits,)
