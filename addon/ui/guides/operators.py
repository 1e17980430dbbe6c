"""Adding and removing guides, and solving again after an edit."""

from typing import Any

from bpy.props import EnumProperty, IntProperty, StringProperty
from bpy.types import Object

from wfc_engine import InputError, Solver

from ...generating.guides.adding import add_guide, guess_wishes
from ...generating.guides.updating import begin_update
from ...generator.settings import settings_of
from ...generator.settings.guides import GUIDE_KINDS
from ...host.types import Context, Operator
from ...reading.job import Job
from ..base import GeneratorOperator, InObjectMode
from ..generate import Solving


class WFC_OT_add_guide(InObjectMode, GeneratorOperator, Operator):
    bl_idname = "wfc.add_guide"
    bl_label = "Add Guide"
    bl_description = "Make the selected objects guides, or add a new one to move and edit"

    kind: EnumProperty(name="Kind", description="What sort of sketch it is", items=GUIDE_KINDS)
    filepath: StringProperty(
        name="File", description="For an Image: the picture. Empty: a clear one to paint on", options={"SKIP_SAVE"}
    )

    def act(self, context: Context, generator: Object) -> None:
        add_guide(context, generator, self.kind, self.filepath)


class _OnOneGuide(GeneratorOperator):
    index: IntProperty(name="Index", description="The guide's place in the list", min=0)

    def guide(self, generator: Object) -> Any:
        guides = settings_of(generator).guides
        if self.index >= len(guides):
            raise InputError(f"There is no guide {self.index}: '{generator.name}' has {len(guides)}, counted from 0.")
        return guides[self.index]


class WFC_OT_remove_guide(_OnOneGuide, Operator):
    bl_idname = "wfc.remove_guide"
    bl_label = "Remove Guide"
    bl_description = "Remove this guide. Its object stays in the scene"

    def act(self, context: Context, generator: Object) -> None:
        self.guide(generator)
        settings_of(generator).guides.remove(self.index)
        generator.update_tag()


class WFC_OT_guess_colors(InObjectMode, _OnOneGuide, Operator):
    bl_idname = "wfc.guess_colors"
    bl_label = "Guess Colors"
    bl_description = "List the picture's colors, and give each new one the tiles that look most like it from above"

    def act(self, context: Context, generator: Object) -> None:
        guess_wishes(context.scene, generator, self.guide(generator))
        generator.update_tag()


class WFC_OT_update(Solving, Operator):
    bl_idname = "wfc.update"
    bl_label = "Update"
    bl_description = "Solve again with the guides and settings as they are now, keeping what still fits"

    def start(self, context: Context, generator: Object) -> tuple[Job, Solver]:
        context.view_layer.update()
        return begin_update(context.scene, generator)


class WFC_OT_clear_sculpt(GeneratorOperator, Operator):
    bl_idname = "wfc.clear_sculpt"
    bl_label = "Clear Sculpting"
    bl_description = "Forget all that was sculpted. The result stays until it is solved again"

    def act(self, context: Context, generator: Object) -> None:
        settings_of(generator).sculpt.dabs.clear()
        generator.update_tag()


CLASSES = (WFC_OT_add_guide, WFC_OT_remove_guide, WFC_OT_guess_colors, WFC_OT_update, WFC_OT_clear_sculpt)
