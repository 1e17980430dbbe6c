"""Detect's operators and panel."""

from bpy.props import StringProperty
from bpy.types import Object, UILayout

from wfc_engine.base.errors import listing

from ..generating import reports
from ..generating.live import runs
from ..generator.objects import current_generator
from ..generator.settings import settings_of
from ..host.types import Context, Operator, Panel, button
from ..kits.detect import run
from ..kits.detect.run import Found
from .base import GeneratorOperator, GeneratorSubPanel, InObjectMode, paragraph

_FIRST_NOTES = 2
"""So many stand under the button, and the rest in the Detect section."""


class _Detecting(InObjectMode, GeneratorOperator):
    def find(self, context: Context, generator: Object) -> Found:
        raise NotImplementedError

    def act(self, context: Context, generator: Object) -> None:
        runs.end(generator.name)
        found = self.find(context, generator)
        reports.post(generator, None)
        aside = (
            f"Set aside {listing(map(repr, names), len(names))}. {why}" for why, names in found.by_reason().items()
        )
        # The status bar shows the last message.
        for text in (*aside, *reversed(found.notes)):
            self.say("INFO", text)
        self.say("INFO", found.summary + (f" {len(found.aside)} set aside." if found.aside else ""))


class WFC_OT_detect(_Detecting, Operator):
    bl_idname = "wfc.detect"
    bl_label = "Detect"
    bl_description = "Find what the kit is for and what each piece is, and set up a level. Your own tags stay"

    def find(self, context: Context, generator: Object) -> Found:
        return run.detect(context.scene, generator)


class WFC_OT_take_in(_Detecting, Operator):
    bl_idname = "wfc.take_in"
    bl_label = "Take In"
    bl_description = "Use this piece anyway, and find its tags"
    bl_options = {"UNDO", "INTERNAL"}

    name: StringProperty(name="Name", description="The piece's name")

    def find(self, context: Context, generator: Object) -> Found:
        return run.take_in(context.scene, generator, self.name)


class WFC_OT_add_air(_Detecting, Operator):
    bl_idname = "wfc.add_air"
    bl_label = "Add Air Tile"
    bl_description = "Add an Empty as the tile that leaves a cell empty"
    bl_options = {"UNDO", "INTERNAL"}

    def find(self, context: Context, generator: Object) -> Found:
        return run.add_air(context.scene, generator)


def draw_detect(context: Context, layout: UILayout, generator: Object, has_tiles: bool) -> None:
    """The button, and what it last found. It is the large one until there are tiles."""
    row, found = layout.row(), Found.of(generator)
    row.scale_y = 1 if has_tiles else 1.6
    row.operator("wfc.detect", icon="VIEWZOOM")
    if not has_tiles:
        paragraph(context, layout.box(), "No tiles yet. Import a kit and press Detect, or tag meshes below.", "INFO")
    elif found.summary:
        box = layout.box()
        paragraph(context, box, found.summary)
        for note in found.notes[:_FIRST_NOTES]:
            paragraph(context, box, note, "INFO", margin=10)
        if rest := _the_rest(found):
            paragraph(context, box, f"{rest}: see Detect, below.")
        if found.lacks_air:
            paragraph(context, box, "No tile leaves a cell empty.")
            box.operator("wfc.add_air", icon="ADD")


def _the_rest(found: Found) -> str:
    notes = len(found.notes[_FIRST_NOTES:])
    counts = {f"more note{'s' * (notes > 1)}": notes, "set aside": len(found.aside)}
    return listing(f"{count} {what}" for what, count in counts.items() if count)


class WFC_PT_detect(GeneratorSubPanel, Panel):
    bl_label = "Detect"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        generator = current_generator(context)
        return generator is not None and settings_of(generator).source == "TAGS"

    def draw_for(self, context: Context, layout: UILayout, generator: Object) -> None:
        column, found = layout.column(), Found.of(generator)
        for name in ("level", "method", "compare", "keep_cell"):
            column.prop(settings_of(generator).detect, name)
        for note in found.notes[_FIRST_NOTES:]:
            paragraph(context, layout.box(), note, "INFO")
        if found.aside:
            layout.label(text="Set aside")
        for why, names in found.by_reason().items():
            box = layout.box().column(align=True)
            paragraph(context, box, f"{why} ({len(names)})")
            for name in names:
                row = box.row(align=True)
                button(row, "wfc.select", text=name, translate=False).name = name
                button(row, "wfc.take_in", text="", icon="ADD").name = name


CLASSES = (WFC_OT_detect, WFC_OT_take_in, WFC_OT_add_air)
