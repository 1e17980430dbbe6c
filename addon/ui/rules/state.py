"""What the rules view shows. None of it is part of the scene."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from bpy.props import BoolProperty, IntProperty, StringProperty
from bpy.types import Object, PropertyGroup

from wfc_engine import InputError
from wfc_engine.interface import label_names

from ...editing import previews
from ...editing.edit_tags import generator_with
from ...generating.live.runs import redraw
from ...generator.objects import current_generator, select_only
from ...host.types import Context, the_context
from ...reading.tiles import read_tiles
from ..base import frame_view

NAME = "wfc_rules"


@dataclass
class Pointer:
    tool: str = ""
    """The operator that is waiting for a click on a face."""
    over: tuple[str, str] | None = None
    """The tile and the face under the mouse."""

    def put_down(self) -> None:
        if self.tool:
            for window in the_context().window_manager.windows:
                window.cursor_modal_restore()
                window.workspace.status_text_set(None)
        self.tool, self.over = "", None


pointer = Pointer()


def generator_in_view(context: Context) -> Object | None:
    """With several generators, an active tile or a lay-out also says which is meant."""
    generator = current_generator(context) or generator_with(context.scene, context.view_layer.objects.active)
    home = previews.current(context.scene)
    return generator or (context.scene.objects.get(home[previews.GENERATOR]) if home else None)


def known_sockets(_: object, context: Any, __: str) -> list[str]:
    with suppress(InputError):
        if generator := generator_in_view(context):
            return label_names(read_tiles(context.scene, generator)[0])
    return []


def _select_row(view: Any, context: Any) -> None:
    home = previews.current(context.scene)
    if home and 0 <= view.row < len(home.objects) and home.objects[view.row].visible_get():
        select_only(context, obj := home.objects[view.row])
        frame_view(context, obj.location, 2.5 * previews.size_of(obj))


class RulesView(PropertyGroup):
    show_sockets: BoolProperty(
        name="Show Sockets",
        description="Draw each face's socket on the tiles, in a colour and with its label",
        update=lambda _, __: redraw(),
    )
    socket: StringProperty(
        name="Socket", description="The socket to paint, such as road or wall>", search=known_sockets
    )
    answer: StringProperty(name="Answer", description="What was last said about a pair of tiles")
    row: IntProperty(name="Neighbor", description="A tile that fits. Click to look at it", update=_select_row)


def view_of(context: Context) -> RulesView:
    view: RulesView = getattr(context.window_manager, NAME)
    return view
