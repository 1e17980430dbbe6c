"""The Kit panel."""

from collections.abc import Sequence
from itertools import groupby

from bpy.types import Object, UILayout

from ...generator.objects import current_generator
from ...generator.settings import settings_of
from ...host.types import Context, Panel, button
from ...kits.catalogue import OFF, Entry, catalogue
from ..base import SidebarPanel, paragraph
from .grid import WIDTH, picture_grid
from .state import picked, state_of


class WFC_PT_kit(SidebarPanel, Panel):
    bl_label = "Kit"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        generator = current_generator(context)
        return generator is not None and settings_of(generator).source == "TAGS"

    def draw(self, context: Context) -> None:
        generator, layout, state = current_generator(context), self.layout, state_of(context)
        entries = catalogue(context.scene, generator) if generator else []
        row = layout.row(align=True)
        row.operator("wfc.save_kit", icon="FILE_TICK")
        row.operator("wfc.apply_kit", icon="FILEBROWSER")
        if not entries:
            paragraph(context, layout, "No pieces yet. Import a kit and press Detect.")
            return
        _draw_families(layout, entries)
        layout.prop(state, "search", text="", icon="VIEWZOOM")
        _draw_changes(layout, sum(entry.obj.name in picked for entry in entries))
        shown = [entry for entry in entries if entry.matches(state.search)]
        if not shown:
            layout.label(text="No piece matches.")
        for group, members in groupby(shown, lambda entry: entry.group):
            _draw_group(context, layout, group, list(members), bool(state.search.strip()) or group == state.group)


def _draw_families(layout: UILayout, entries: Sequence[Entry]) -> None:
    if families := sorted({entry.family for entry in entries} - {""}):
        layout.label(text="Families in use")
        grid = layout.grid_flow(row_major=True, columns=3, even_columns=True, align=True)
        for family in families:
            is_on = any(entry.family == family and entry.group != OFF for entry in entries)
            toggle = button(grid, "wfc.switch_pieces", text=family.title(), depress=is_on, translate=False)
            toggle.family, toggle.on = family, not is_on


def _draw_changes(layout: UILayout, count: int) -> None:
    column = layout.column(align=True)
    column.enabled = count > 0
    row = column.row(align=True)
    row.operator_menu_enum("wfc.set_role", "role", text="Role")
    row.operator("wfc.set_weight", text="Weight")
    row = column.row(align=True)
    for text, on in (("On", True), ("Off", False)):
        button(row, "wfc.switch_pieces", text=text).on = on
    button(column, "wfc.pick_pieces", text=f"{count} picked" if count else "Click pieces to pick them", icon="X")


def _draw_group(context: Context, layout: UILayout, group: str, entries: list[Entry], is_open: bool) -> None:
    row = layout.row(align=True)
    heading = row.row()
    heading.alignment, text = "LEFT", f"{group.capitalize()} ({len(entries)})"
    arrow = "DISCLOSURE_TRI_DOWN" if is_open else "DISCLOSURE_TRI_RIGHT"
    button(heading, "wfc.open_group", text=text, icon=arrow, emboss=False).group = "" if is_open else group
    end = row.row()
    end.alignment = "RIGHT"
    button(end, "wfc.pick_pieces", text="All").group = group
    if is_open:
        for title, members in groupby(entries, lambda entry: entry.reason or entry.family.title()):
            if title:
                paragraph(context, layout, title)
            _draw_pieces(context, layout, [entry.obj for entry in members])


def _draw_pieces(context: Context, layout: UILayout, pieces: list[Object]) -> None:
    columns = max(2, int((context.region.width / (context.preferences.system.ui_scale or 1) - 30) / WIDTH))
    for piece, cell, text in picture_grid(layout, pieces, columns):
        button(cell, "wfc.pick_pieces", text=text, depress=piece.name in picked, translate=False).name = piece.name
