"""The rules view's operators that finish at once."""

from typing import Any

import numpy as np
from bpy.props import EnumProperty, StringProperty
from bpy.types import Event, Object

from wfc_engine import InputError
from wfc_engine.base.arrays import Floats
from wfc_engine.interface import TAG_NAMES, Pair, face_word, is_allowed, meaning, quoted, why

from ...editing import previews
from ...editing.edit_tags import Kit, apply_tag, chosen_tiles
from ...editing.pick_pair import named_pair, selected_pair
from ...generating.live.runs import redraw
from ...generator.objects import find_generator
from ...host.types import Context, Operator
from ...kits.detect.example import read_sightings
from ...tags.properties import get_tag
from ..base import GeneratorOperator, InObjectMode, Status, frame_view
from . import mesh_check
from .state import generator_in_view, known_sockets, view_of


def text_argument(name: str, description: str, **more: Any) -> Any:
    return StringProperty(name=name, description=description, options={"SKIP_SAVE"}, **more)


def face_argument() -> Any:
    return text_argument("Face", "+x, -x, +y, -y, +z or -z. On hexagons the sides are 1 to 6")


def tile_argument() -> Any:
    return text_argument("Tile", "Such as Door, Door!90 or Hall (part 2). Empty: the selection")


def tiles_argument() -> Any:
    return text_argument("Tiles", "Names with commas between. Empty: the selected tiles")


class RulesOperator(InObjectMode, GeneratorOperator):
    """A mix-in. A refusal here says nothing about the generator's result, so it stays out of that panel."""

    def execute(self, context: Context) -> Status:
        try:
            context.view_layer.update()
            meant = None if self.generator else generator_in_view(context)
            self.work(context, meant.name if meant else self.generator)
        except InputError as error:
            self.say("ERROR", str(error))
            return {"CANCELLED"}
        redraw()
        return {"FINISHED"}

    def work(self, context: Context, generator: str) -> None:
        self.use(context, Kit(context.scene, find_generator(context, generator)))

    def use(self, context: Context, kit: Kit) -> None:
        raise NotImplementedError


def active_name(context: Context) -> str:
    active = context.view_layer.objects.active
    if active is None:
        raise InputError("Select a tile first, or name one.")
    return quoted(active.name)


def look_at(context: Context, bounds: Floats) -> None:
    view_of(context).answer = ""
    frame_view(context, bounds.mean(axis=0), float(np.linalg.norm(bounds[1] - bounds[0])) / 2)


def _count(tiles: int) -> str:
    return f"{tiles} tile{'s' * (tiles != 1)}"


class _Renaming(RulesOperator):
    old: text_argument("Socket", "The label to replace. 'wall' keeps each face's < or >", search=known_sockets)
    new: text_argument("New Name", "Its new label. One that is in use merges the two", search=known_sockets)

    def invoke(self, context: Context, event: Event) -> Status:
        self.old = self.old or view_of(context).socket
        return context.window_manager.invoke_props_dialog(self)  # type: ignore[arg-type]

    def draw(self, context: Context) -> None:
        for name in ("old", "new"):
            self.layout.prop(self, name)  # type: ignore[attr-defined]


class WFC_OT_rename_socket(_Renaming, Operator):
    bl_idname = "wfc.rename_socket"
    bl_label = "Rename or Merge Socket"
    bl_description = "Rename a socket on every tile and border. Give it the name of another to merge the two"

    def use(self, context: Context, kit: Kit) -> None:
        self.say("INFO", f"Changed {_count(kit.rename(self.old, self.new))}")


class WFC_OT_split_socket(_Renaming, Operator):
    bl_idname = "wfc.split_socket"
    bl_label = "Split Socket"
    bl_description = "Rename a socket on the selected tiles only, so that they no longer join the others there"

    tiles: tiles_argument()

    def use(self, context: Context, kit: Kit) -> None:
        chosen = chosen_tiles(context.scene, kit.generator, self.tiles, context.selected_objects)
        self.say("INFO", f"Changed {_count(kit.split(self.old, self.new, chosen))}")


class WFC_OT_apply_tag(RulesOperator, Operator):
    bl_idname = "wfc.apply_tag"
    bl_label = "Apply Tag to Selected"
    bl_description = "Give one tag the same value on all selected tiles"

    tag: EnumProperty(
        name="Tag",
        description="The tag to set",
        items=[(tag, tag.removeprefix("wfc_").title(), f"Set {tag}") for tag in TAG_NAMES],
        default="wfc_weight",
    )
    value: text_argument("Value", "As it is typed in the Tile panel. Empty deletes the tag")
    tiles: tiles_argument()

    def invoke(self, context: Context, event: Event) -> Status:
        self._offered = ""
        self.check(context)
        return context.window_manager.invoke_props_dialog(self)  # type: ignore[arg-type]

    def check(self, context: Context) -> bool:
        """Each tag that is picked starts with the active tile's value."""
        if getattr(self, "_offered", self.tag) == self.tag:
            return False
        self._offered, self.value = self.tag, str(get_tag(context.view_layer.objects.active, self.tag))
        return True

    def draw(self, context: Context) -> None:
        for name in ("tag", "value"):
            self.layout.prop(self, name)  # type: ignore[attr-defined]

    def work(self, context: Context, generator: str) -> None:
        owner: Object | None = find_generator(context, generator) if generator else None
        tiles = chosen_tiles(context.scene, owner, self.tiles, context.selected_objects)
        apply_tag(context.scene, owner, tiles, self.tag, self.value)
        self.say("INFO", f"Changed {_count(len(tiles))}")


class _OnAPair(RulesOperator):
    tile: tile_argument()
    face: face_argument()
    other: text_argument("Other", "The tile across that face, such as Wall or Wall!90")

    def pair(self, context: Context, kit: Kit) -> tuple[Pair, bool]:
        if self.tile or self.face or self.other:
            return named_pair(kit, self.tile, self.face, self.other)
        return selected_pair(kit, context.selected_objects), False

    def answer(self, context: Context, text: str) -> None:
        view_of(context).answer = text
        self.say("INFO", text)


class WFC_OT_forbid_pair(_OnAPair, Operator):
    bl_idname = "wfc.forbid_pair"
    bl_label = "Forbid Pair"
    bl_description = "Keep two tiles from touching in this way, in every turn. It is written to wfc_never"

    def use(self, context: Context, kit: Kit) -> None:
        pair, any_turn = self.pair(context, kit)
        near, far = kit.tiles.poses[pair.near], kit.tiles.poses[pair.far]
        holder, where = kit.forbid(pair, any_turn)[0], face_word(kit.tiles.cell_shape, pair.face)
        previews.drop_forbidden(kit)
        other = far.tile if any_turn else far.name
        self.answer(context, f"{other} may no longer touch {near.name} on its {where}. See Never on {holder}.")


class WFC_OT_explain_pair(_OnAPair, Operator):
    bl_idname = "wfc.explain_pair"
    bl_label = "Why Allowed?"
    bl_description = "Say which sockets and lists let the two selected tiles of the result touch"
    bl_options = set()

    def use(self, context: Context, kit: Kit) -> None:
        pair, seen = self.pair(context, kit)[0], read_sightings(context.scene, kit.generator, kit.tiles)
        origin = f" {seen.origin(pair)}" if seen and (seen.of(pair) or is_allowed(kit.tiles, pair)) else ""
        self.answer(context, why(kit.tiles, pair) + origin)


class WFC_OT_show_variants(RulesOperator, Operator):
    bl_idname = "wfc.show_variants"
    bl_label = "Show Variants"
    bl_description = "Lay out every turned and mirrored copy of the tile, with its name"

    tile: text_argument("Tile", "The tile's name. Empty: the active one")

    def use(self, context: Context, kit: Kit) -> None:
        name = kit.tiles.poses[kit.face_of(self.tile or active_name(context), "+z")[0]].tile
        look_at(context, previews.show_variants(kit, name))
        self.say("INFO", meaning(kit.tiles, name))
        if warning := mesh_check.warning_now(context.scene, kit.generator, kit.tiles, kit.objects[name]):
            self.say("WARNING", warning)


class WFC_OT_clear_layout(InObjectMode, Operator):
    bl_idname = "wfc.clear_layout"
    bl_label = "Remove Lay-out"
    bl_description = "Remove the copies that What Fits Here or Show Variants laid out"
    bl_options = {"UNDO"}

    def execute(self, context: Context) -> Status:
        previews.clear(context.scene)
        view_of(context).answer = ""
        return {"FINISHED"}


CLASSES = (
    WFC_OT_rename_socket,
    WFC_OT_split_socket,
    WFC_OT_apply_tag,
    WFC_OT_forbid_pair,
    WFC_OT_explain_pair,
    WFC_OT_show_variants,
    WFC_OT_clear_layout,
)
