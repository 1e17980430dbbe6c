"""The generator's panel."""

from bpy.types import Object, UILayout

from wfc_engine.interface import is_tile

from ..generating import reports
from ..generating.live import runs
from ..generator import stored
from ..generator.cell_space import space_of
from ..generator.objects import current_generator, generators_in
from ..generator.settings import BORDERS, settings_of
from ..host.libraries import MAKE_LOCAL, why_not_local
from ..host.types import Context, Panel, button
from ..kits.lay_out import is_piled
from ..placing.standing import hand_edit_warning
from ..reading.misfits import misfits
from ..reading.source import has_colours
from ..reading.tiles import tagged_objects
from .base import GeneratorSubPanel, SidebarPanel, axis_toggles, paragraph
from .detect import draw_detect
from .level import draw_level
from .lists import list_field
from .report_panel import draw_report


class WFC_PT_generator(SidebarPanel, Panel):
    bl_label = "Generator"

    def draw(self, context: Context) -> None:
        layout, generator = self.layout, current_generator(context)
        if generator is None:
            _draw_welcome(context, layout)
            return
        row = layout.row(align=True)
        row.prop(generator, "name", text="", icon="MOD_BUILD")
        row.operator("wfc.add_generator", text="", icon="ADD")
        row.operator_menu_enum("wfc.add_example", "kit", text="", icon="ASSET_MANAGER")
        if why := why_not_local(generator):
            paragraph(context, layout.box(), f"This generator is {why}. {MAKE_LOCAL}", "LINKED")
        settings = settings_of(generator)
        for name in ("source",) if has_colours(generator) else ("source", "tiles"):
            split = layout.split(factor=0.27)
            split.label(text=name.title())
            split.prop(settings, name, text="")
        pieces = tagged_objects(context.scene, generator)
        tiles = [obj for obj, tags in pieces.items() if is_tile(tags)]
        if settings.source == "TAGS":
            draw_detect(context, layout, generator, bool(pieces))
            if pieces:
                draw_level(layout, generator, len(tiles) < len(pieces))
        _draw_buttons(layout, generator)
        if is_piled(pieces):
            paragraph(context, layout.box(), "The kit lies in a pile. Lay Out Kit moves it clear of the grid.", "INFO")
        for warning in misfits(tiles, space_of(generator)):
            paragraph(context, layout.box(), warning, "ERROR")
        if warning := hand_edit_warning(generator):
            paragraph(context, layout.box(), warning, "INFO")
        if stored.is_partial(generator) and not runs.peek(generator):
            paragraph(context, layout.box(), "The grid shown is partial.", "ERROR")
        draw_report(context, layout, generator)


def _draw_welcome(context: Context, layout: UILayout) -> None:
    generators = generators_in(context.scene)
    if generators:
        layout.label(text="Pick a generator:")
        column = layout.column(align=True)
        for generator in generators:
            button(column, "wfc.select", text=generator.name, icon="MOD_BUILD", translate=False).name = generator.name
        layout.separator()
    else:
        paragraph(context, layout, "New here? Add an example, then press Generate.", "INFO")
    layout.operator_menu_enum("wfc.add_example", "kit", icon="ASSET_MANAGER")
    if not generators:
        paragraph(context, layout, "For your own kit: import it, add a generator, and press Detect.")
    layout.operator("wfc.add_generator", icon="ADD")


def _draw_buttons(layout: UILayout, generator: Object) -> None:
    column = layout.column(align=True)
    main = column.row()
    main.scale_y = 1.6
    if generator.name in reports.progress:
        main.operator("wfc.generate", text=f"{reports.progress[generator.name]:.0%}  (Esc cancels)", depress=True)
    else:
        main.operator("wfc.generate", icon="PLAY")
    row = column.row(align=True)
    row.operator("wfc.new_seed", icon="FILE_REFRESH")
    row.operator("wfc.clear", icon="TRASH")
    row = layout.row(align=True)
    row.operator("wfc.check", icon="CHECKMARK")
    if not has_colours(generator):
        row.operator("wfc.lay_out_kit")


class WFC_PT_grid(GeneratorSubPanel, Panel):
    bl_label = "Grid"

    def draw_for(self, context: Context, layout: UILayout, generator: Object) -> None:
        settings = settings_of(generator)
        rows = layout.column(align=True)
        rows.use_property_split = False
        for name, label in (("size", "Size"), ("cell_size", "Cell Size"))[bool(settings.surface) :]:
            rows.label(text=label)
            rows.row(align=True).prop(settings, name, text="")
        column = layout.column()
        column.prop(settings, "cell")
        column.prop(settings, "origin")
        if settings.surface is None:
            axis_toggles(column, settings, "periodic", "Wrap")
        column.prop(settings, "turns_menu")
        column.prop(settings, "mirror")


class WFC_PT_solving(GeneratorSubPanel, Panel):
    bl_label = "Solving"

    def draw_for(self, context: Context, layout: UILayout, generator: Object) -> None:
        column = layout.column()
        for name in ("seed", "order", "time_limit"):
            column.prop(settings_of(generator), name)


class WFC_PT_borders(GeneratorSubPanel, Panel):
    bl_label = "Borders"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_for(self, context: Context, layout: UILayout, generator: Object) -> None:
        settings = settings_of(generator)
        for side, (name, label) in BORDERS.items():
            border, column = getattr(settings, name), layout.column(align=True)
            column.active = not settings.periodic["xyz".index(side[1])]
            column.prop(border, "mode", text=label)
            if border.mode == "TILES":
                list_field(column, border, "tiles", text=" ")
            elif border.mode != "FREE":
                column.prop(border, border.mode.lower(), text=" ")
