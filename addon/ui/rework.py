"""Rerolling a part, growing the grid, filling a shape, and zones."""

from bpy.props import IntProperty, StringProperty
from bpy.types import Object, UILayout

from wfc_engine import InputError, Result, Solver

from ..generating import generation, reroll
from ..generator.settings import settings_of
from ..host.types import Context, Operator, Panel, button
from ..reading.job import Job
from .base import GeneratorOperator, GeneratorSubPanel, InObjectMode, paragraph
from .generate import Solving, with_new_seed
from .lists import list_field


class WFC_OT_reroll(Solving, Operator):
    bl_idname = "wfc.reroll"
    bl_label = "Reroll Selected"
    bl_description = "Solve the selected tiles again, or the cells inside a selected box or closed mesh. All else stays"

    volume: StringProperty(
        name="Volume", description="The name of a box or closed mesh to use, not the selection", options={"SKIP_SAVE"}
    )

    def start(self, context: Context, generator: Object) -> tuple[Job, Solver]:
        if self.volume and self.volume not in context.scene.objects:
            raise InputError(f"The scene has no object '{self.volume}' to reroll inside.")
        context.view_layer.update()
        chosen = [context.scene.objects[self.volume]] if self.volume else list(context.view_layer.objects.selected)
        job = with_new_seed(generation.begin(context.scene, generator))
        kept = reroll.keep_outside(context.scene, generator, job, chosen)
        self._region = kept.cells < 0
        return job, job.solver([kept])

    def finish(self, context: Context, generator: Object, job: Job, result: Result) -> None:
        if (reroll.as_it_stands(context.scene, generator) == result.cells).all():
            self.say("INFO", "The same tiles came up again. A larger part leaves more freedom")
        else:
            super().finish(context, generator, job, result)


class WFC_OT_fill_new_cells(Solving, Operator):
    bl_idname = "wfc.fill_new_cells"
    bl_label = "Fill New Cells"
    bl_description = "After making the grid larger: keep what is there, and solve only the empty cells"

    def start(self, context: Context, generator: Object) -> tuple[Job, Solver]:
        context.view_layer.update()
        job = generation.begin(context.scene, generator)
        kept = reroll.keep_everything(context.scene, generator, job)
        self._region = kept.cells < 0
        return job, job.solver([kept])


class WFC_OT_keep_selected(InObjectMode, GeneratorOperator, Operator):
    bl_idname = "wfc.keep_selected"
    bl_label = "Keep Selected Tiles"
    bl_description = "Anchor the selected tiles of the result as they stand, also if you swapped or turned them by hand"

    def act(self, context: Context, generator: Object) -> None:
        context.view_layer.update()
        count = reroll.keep_as_anchors(context.scene, generator, list(context.view_layer.objects.selected))
        self.say("INFO", f"Anchored {count} tile{'s' * (count > 1)}")


class WFC_OT_add_box(InObjectMode, GeneratorOperator, Operator):
    bl_idname = "wfc.add_box"
    bl_label = "Add Box"
    bl_description = "Add a box to move and scale over the cells that you want to reroll"

    def act(self, context: Context, generator: Object) -> None:
        reroll.add_box(context, generator)


class WFC_OT_add_zone(InObjectMode, GeneratorOperator, Operator):
    bl_idname = "wfc.add_zone"
    bl_label = "Add Zone"
    bl_description = "Add a box in which some tiles are more common, rarer, or kept out"

    def act(self, context: Context, generator: Object) -> None:
        box = settings_of(generator).zones.add().volume = reroll.add_box(context, generator)
        box.name = "WFC Zone"


class WFC_OT_remove_zone(GeneratorOperator, Operator):
    bl_idname = "wfc.remove_zone"
    bl_label = "Remove Zone"
    bl_description = "Remove this zone. Its object stays in the scene"
    bl_options = {"UNDO", "INTERNAL"}

    index: IntProperty(name="Index", description="The zone's place in the list", min=0)

    def act(self, context: Context, generator: Object) -> None:
        settings_of(generator).zones.remove(self.index)


class WFC_PT_rework(GeneratorSubPanel, Panel):
    bl_label = "Reroll a Part"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_for(self, context: Context, layout: UILayout, generator: Object) -> None:
        paragraph(context, layout, "Select tiles of the result, or a box around them.")
        column = layout.column(align=True)
        column.enabled = bool(settings_of(generator).stored_result)
        column.operator("wfc.reroll", icon="FILE_REFRESH")
        column.operator("wfc.add_box", icon="CUBE")
        column.separator()
        column.operator("wfc.fill_new_cells", icon="FULLSCREEN_ENTER")


class WFC_PT_zones(GeneratorSubPanel, Panel):
    bl_label = "Shape and Zones"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_for(self, context: Context, layout: UILayout, generator: Object) -> None:
        settings = settings_of(generator)
        layout.prop(settings, "shape")
        for index, zone in enumerate(settings.zones):
            column = layout.box().column()
            row = column.row(align=True)
            row.prop(zone, "volume", text="")
            button(row, "wfc.remove_zone", text="", icon="X").index = index
            list_field(column, zone, "tiles")
            column.prop(zone, "factor")
        layout.operator("wfc.add_zone", icon="ADD")


CLASSES = (
    WFC_OT_reroll,
    WFC_OT_fill_new_cells,
    WFC_OT_keep_selected,
    WFC_OT_add_box,
    WFC_OT_add_zone,
    WFC_OT_remove_zone,
)
