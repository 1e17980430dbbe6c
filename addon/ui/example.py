"""Rules from an example: its operators and its section of the panel."""

from bpy.types import Object, UILayout

from ..editing.edit_tags import Kit
from ..editing.pick_pair import marked_pair
from ..generating import reports
from ..generating.live import runs
from ..generator.objects import current_generator
from ..generator.settings import settings_of
from ..host.types import Context, Operator, Panel
from ..kits.detect.example import learn_from_example, read_sightings
from .base import GeneratorOperator, GeneratorSubPanel, InObjectMode, paragraph
from .rules.operators import RulesOperator
from .rules.state import view_of


class WFC_OT_learn_example(InObjectMode, GeneratorOperator, Operator):
    bl_idname = "wfc.learn_example"
    bl_label = "Learn from Example"
    bl_description = "Tag the kit with the sockets, weights and props that the example shows. Your own tags stay"

    def act(self, context: Context, generator: Object) -> None:
        runs.end(generator.name)
        found = learn_from_example(context.scene, generator)
        reports.post(generator, None)
        for text in (*found.notes, found.summary):
            self.say("INFO", text)


class WFC_OT_forbid_spot(RulesOperator, Operator):
    bl_idname = "wfc.forbid_spot"
    bl_label = "Forbid Spot"
    bl_description = (
        "Forbid the join between the two selected tiles, or the one at the 3D cursor, and those of its kind that the "
        "example does not show. It is written to wfc_never"
    )

    def use(self, context: Context, kit: Kit) -> None:
        pair = marked_pair(kit, context.selected_objects, context.scene.cursor.location)
        seen = read_sightings(context.scene, kit.generator, kit.tiles)
        pairs = seen.kind_of(pair) if seen else [pair]
        near, far = (kit.tiles.poses[each].tile for each in (pair.near, pair.far))
        others = len({frozenset(kit.tiles.poses[n].tile for n in (each.near, each.far)) for each in pairs}) - 1
        holders = kit.forbid_all(pairs)
        alike = f", nor may {others} more pair{'s' * (others > 1)} with the same sockets" if others else ""
        view_of(context).answer = f"{far} may no longer touch {near} in this way{alike}. See Never on {holders[0]}."
        self.say("INFO", view_of(context).answer)


class WFC_PT_example(GeneratorSubPanel, Panel):
    bl_label = "Learn from an Example"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        generator = current_generator(context)
        return generator is not None and settings_of(generator).source == "TAGS"

    def draw_for(self, context: Context, layout: UILayout, generator: Object) -> None:
        choices = settings_of(generator).detect
        layout.prop(choices, "example", text="")
        if choices.example is None:
            paragraph(context, layout, "Pick a collection with the kit's demo scene, or with one that you have built.")
            return
        column = layout.column(heading="Keep Unseen", align=True)
        column.prop(choices, "keep_sides", text="Sides")
        column.prop(choices, "keep_ends", text="Stacking")
        layout.operator("wfc.learn_example", icon="EYEDROPPER")


CLASSES = (WFC_OT_learn_example, WFC_OT_forbid_spot)
