"""The Geomorphs section of the generator's panel."""

from bpy.types import Object, UILayout

from ..hints import Context, Panel, button
from ..settings import settings_of
from ..ui.base import GeneratorSubPanel, paragraph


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


CLASSES = (WFC_PT_geomorphs,)
