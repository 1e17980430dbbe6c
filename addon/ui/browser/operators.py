"""The Kit panel's buttons."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty
from bpy.types import Event, Object

from wfc_engine.base.errors import listing
from wfc_engine.interface import ROLES

from ...generating import reports
from ...generating.live import runs
from ...generator.objects import generators_in
from ...host.types import Context, Operator
from ...kits import catalogue, corrections
from ...kits.catalogue import Entry
from ..base import GeneratorOperator, InObjectMode, Status
from ..files import JsonFile, NewJsonFile
from ..piece_fields import ROLE_TEXTS
from ..rules.operators import text_argument
from .state import picked, state_of


class WFC_OT_open_group(Operator):
    bl_idname = "wfc.open_group"
    bl_label = "Show Pieces"
    bl_description = "Show or hide the pieces of this group"
    bl_options = {"INTERNAL"}

    group: text_argument("Group", "A role, 'switched off' or 'set aside'. Empty: none")

    def execute(self, context: Context) -> Status:
        state_of(context).group = self.group
        runs.redraw()
        return {"FINISHED"}


class WFC_OT_pick_pieces(GeneratorOperator, Operator):
    bl_idname = "wfc.pick_pieces"
    bl_label = "Pick"
    bl_description = "Pick pieces, to change them all at once"
    bl_options = {"INTERNAL"}

    name: text_argument("Name", "The piece to pick or let go")
    group: text_argument("Group", "The group whose shown pieces are picked or let go. With neither, all are let go")

    @classmethod
    def description(cls, context: Context, properties: Any) -> str:
        if properties.name:
            return f"{properties.name}\nClick to pick it, and to see its tags in the Tile panel"
        return "Pick all of these" if properties.group else "Let go of all"

    def act(self, context: Context, generator: Object) -> None:
        search = state_of(context).search
        shown = (each for each in catalogue.catalogue(context.scene, generator) if each.matches(search))
        names = {each.obj.name for each in shown if self.group == each.group or self.name == each.obj.name}
        if names <= picked:
            picked.difference_update(names or set(picked))
            return
        picked.update(names)
        # Among several generators, this panel would close with the active one.
        if len(generators_in(context.scene)) == 1 and (obj := context.view_layer.objects.get(self.name)):
            context.view_layer.objects.active = obj


class _OnPieces(InObjectMode, GeneratorOperator):
    pieces: text_argument("Pieces", "Names with commas between. Empty: those picked in the Kit panel")
    family: text_argument("Family", "A family, all of whose pieces are meant")

    def change(self, context: Context, generator: Object, entries: list[Entry]) -> None:
        raise NotImplementedError

    def act(self, context: Context, generator: Object) -> None:
        entries = catalogue.catalogue(context.scene, generator)
        if self.pieces.strip() or self.family.strip():
            entries = catalogue.chosen(entries, self.pieces, self.family)
        else:
            entries = catalogue.chosen([each for each in entries if each.obj.name in picked], "*" * bool(picked))
        runs.end(generator.name)
        self.change(context, generator, entries)
        reports.post(generator, None)
        self.say("INFO", f"Changed {listing((each.obj.name for each in entries), most=3)}")


class WFC_OT_switch_pieces(_OnPieces, Operator):
    bl_idname = "wfc.switch_pieces"
    bl_label = "Switch On or Off"
    bl_description = "Use these pieces, or stop using them. Their tags are kept"

    on: BoolProperty(name="On", description="Whether they are used", options={"SKIP_SAVE"})

    def change(self, context: Context, generator: Object, entries: list[Entry]) -> None:
        catalogue.switch(context.scene, generator, entries, self.on)


class WFC_OT_set_role(_OnPieces, Operator):
    bl_idname = "wfc.set_role"
    bl_label = "Set Role"
    bl_description = "Give the picked pieces one role. Detect then measures them for it"

    role: EnumProperty(name="Role", description="What they are for", items=[(r, *ROLE_TEXTS[r]) for r in ROLES])

    def change(self, context: Context, generator: Object, entries: list[Entry]) -> None:
        catalogue.set_role(context.scene, generator, entries, self.role)


class WFC_OT_set_weight(_OnPieces, Operator):
    bl_idname = "wfc.set_weight"
    bl_label = "Set Weight"
    bl_description = "Say how often the picked pieces are used"

    weight: FloatProperty(name="Weight", description="2 is twice as often as 1, and 0 is never", default=1, min=0)

    def invoke(self, context: Context, event: Event) -> Status:
        return context.window_manager.invoke_props_dialog(self, width=180)  # type: ignore[arg-type]

    def draw(self, _: Context) -> None:
        self.layout.prop(self, "weight")  # type: ignore[attr-defined]

    def change(self, context: Context, generator: Object, entries: list[Entry]) -> None:
        catalogue.set_weight(entries, self.weight)


class WFC_OT_save_kit(NewJsonFile, Operator):
    bl_idname = "wfc.save_kit"
    bl_label = "Save Kit"
    bl_description = "Save your corrections and the level's settings, to apply them to another import of this kit"

    def act(self, context: Context, generator: Object) -> None:
        path = self.path()
        self.say("INFO", f"Saved the tags of {corrections.save_kit(context.scene, generator, path)} pieces to {path}")


class WFC_OT_apply_kit(JsonFile, Operator):
    bl_idname = "wfc.apply_kit"
    bl_label = "Apply Kit"
    bl_description = "Detect this import, and give it the corrections and settings that Save Kit wrote"

    def act(self, context: Context, generator: Object) -> None:
        runs.end(generator.name)
        missing = corrections.apply_kit(context.scene, generator, Path(bpy.path.abspath(self.filepath)))
        reports.post(generator, None)
        if missing:
            self.say("WARNING", f"This import has no {listing(missing, last='or')}. The rest is applied.")


CLASSES = (
    WFC_OT_open_group,
    WFC_OT_pick_pieces,
    WFC_OT_switch_pieces,
    WFC_OT_set_role,
    WFC_OT_set_weight,
    WFC_OT_save_kit,
    WFC_OT_apply_kit,
)
