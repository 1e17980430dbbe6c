"""The Surface section."""

from bpy.props import EnumProperty, IntProperty
from bpy.types import Object, UILayout

from ..generating import surfaces
from ..generator.settings import settings_of
from ..host.types import Context, Operator, Panel
from .base import GeneratorOperator, GeneratorSubPanel, InObjectMode


class WFC_OT_add_grid(InObjectMode, GeneratorOperator, Operator):
    bl_idname = "wfc.add_grid"
    bl_label = "Add Grid"
    bl_description = "Add a mesh of quads, which you can edit, and make it the Surface"
    bl_options = {"REGISTER", "UNDO"}

    kind: EnumProperty(
        name="Kind",
        description="The shape of the mesh",
        items=[
            ("IRREGULAR", "Irregular", "A relaxed grid of crooked streets, as in Townscaper"),
            ("BALL", "Ball", "The same, round a ball"),
            ("STRIP", "Strip", "Along the selected curve"),
        ],
    )
    size: IntProperty(name="Size", description="Rings of faces; or faces across a strip", default=4, min=1, max=48)
    seed: IntProperty(name="Seed", description="Another gives other crooked streets")

    def act(self, context: Context, generator: Object) -> None:
        curve = next((obj for obj in context.view_layer.objects.selected if obj.type == "CURVE"), None)
        surfaces.add_grid(context.scene, generator, self.kind, self.size, self.seed, curve)


class WFC_OT_split_into_quads(InObjectMode, GeneratorOperator, Operator):
    bl_idname = "wfc.split_into_quads"
    bl_label = "Split into Quads"
    bl_description = "Give the Surface a modifier that splits every face, triangles too, into quads"

    def act(self, context: Context, generator: Object) -> None:
        surfaces.split_into_quads(context.scene, generator)


class WFC_OT_select_faults(InObjectMode, GeneratorOperator, Operator):
    bl_idname = "wfc.select_faults"
    bl_label = "Select Faults"
    bl_description = "Select the Surface's faces that are no quads, are flipped, have no area, or are three at an edge"

    def act(self, context: Context, generator: Object) -> None:
        said = surfaces.select_faults(context, generator)
        self.say("WARNING" if said else "INFO", f"{said} Edit Mode shows them." if said else "No face is at fault")


class WFC_OT_bend_again(InObjectMode, GeneratorOperator, Operator):
    bl_idname = "wfc.bend_again"
    bl_label = "Bend Again"
    bl_description = "Fit the result to the Surface as it is now, without solving"

    def act(self, context: Context, generator: Object) -> None:
        surfaces.bend_again(context.scene, generator)


class WFC_PT_surface(GeneratorSubPanel, Panel):
    bl_label = "Surface"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_for(self, context: Context, layout: UILayout, generator: Object) -> None:
        settings = settings_of(generator)
        layout.prop(settings, "surface")
        layout.operator_menu_enum("wfc.add_grid", "kind", icon="MESH_GRID")
        if settings.surface is None:
            return
        column = layout.column()
        column.prop(settings, "size", index=2, text="Layers")
        column.prop(settings, "cuts")
        materials = [slot.material for slot in settings.surface.material_slots if slot.material]
        if materials:
            column.label(text="Tiles on each material:")
        for material in materials:
            column.prop(material, "wfc_tiles", text=material.name, translate=False)
        column = layout.column(align=True)
        for name in ("bend_again", "split_into_quads", "select_faults"):
            column.operator(f"wfc.{name}")


CLASSES = (WFC_OT_add_grid, WFC_OT_split_into_quads, WFC_OT_select_faults, WFC_OT_bend_again)
