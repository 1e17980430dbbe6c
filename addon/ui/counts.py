"""The Tile Counts section."""

from itertools import islice

from bpy.types import Object, UILayout

from ..generating import counts
from ..generator.settings import settings_of
from ..host.types import Context, Operator, Panel
from .base import GeneratorOperator, GeneratorSubPanel

_MOST_SHOWN = 40


class WFC_OT_count_tiles(GeneratorOperator, Operator):
    bl_idname = "wfc.count_tiles"
    bl_label = "Count Tiles"
    bl_description = "List how many of each tile the result holds"
    bl_options = {"REGISTER"}

    def act(self, context: Context, generator: Object) -> None:
        found = counts.of_result(context.scene, generator)
        self.say("INFO", ", ".join(f"{name}: {count:,}" for name, count in found.items()))


class WFC_PT_counts(GeneratorSubPanel, Panel):
    bl_label = "Tile Counts"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_for(self, context: Context, layout: UILayout, generator: Object) -> None:
        if (found := counts.known(generator)) is None:
            layout.enabled = bool(settings_of(generator).stored_result)
            layout.operator("wfc.count_tiles", icon="LINENUMBERS_ON")
            return
        column, total = layout.column(align=True), sum(found.values())
        for name, count in islice(found.items(), _MOST_SHOWN):
            split = column.split(factor=0.55)
            split.label(text=name, translate=False)
            figures = split.row()
            figures.alignment = "RIGHT"
            figures.label(text=f"{count:,}   {count / total:4.0%}")
        if len(found) > _MOST_SHOWN:
            column.label(text=f"And {len(found) - _MOST_SHOWN} more, in the Info editor")


CLASSES = (WFC_OT_count_tiles,)
