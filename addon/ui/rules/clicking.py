"""The operators that work on one face. Without a face in their arguments, they wait for a click on one."""

import bpy
from bpy.types import Event

from ...editing import previews
from ...editing.edit_tags import Kit
from ...generating.live.runs import redraw
from ...host.types import Context, Operator
from ..base import Status
from ..live.brush import viewport_under
from .operators import RulesOperator, active_name, face_argument, look_at, text_argument, tile_argument
from .picking import sights
from .state import pointer, view_of


class _OnAFace(RulesOperator):
    bl_label: str
    hint: str

    tile: tile_argument()
    face: face_argument()

    def clicked(self, context: Context, event: Event, label: str) -> Status:
        raise NotImplementedError

    def invoke(self, context: Context, event: Event) -> Status:
        if self.face or context.area is None or context.area.type != "VIEW_3D":
            return self.execute(context)
        again = pointer.tool == self.bl_label
        self.cancel(context)
        if again:
            return {"CANCELLED"}
        pointer.tool = self.bl_label
        context.window.cursor_modal_set("EYEDROPPER")
        context.workspace.status_text_set(self.hint)
        context.window_manager.modal_handler_add(self)  # type: ignore[arg-type]
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> Status:
        if pointer.tool != self.bl_label:
            return {"CANCELLED", "PASS_THROUGH"}
        leaving = event.type in {"ESC", "RIGHTMOUSE"} and event.value == "PRESS"
        if leaving or context.mode != "OBJECT" or context.area is None:
            self.cancel(context)
            return {"CANCELLED"}
        clicked = event.type == "LEFTMOUSE" and event.value == "PRESS" and not event.alt
        if not (clicked or event.type == "MOUSEMOVE"):
            return {"PASS_THROUGH"}
        before, label = pointer.over, self._point(context, event)
        if pointer.over != before:
            redraw()
        return self.clicked(context, event, label) if clicked and pointer.over else {"PASS_THROUGH"}

    def cancel(self, context: Context) -> None:
        pointer.put_down()
        redraw()

    def _point(self, context: Context, event: Event) -> str:
        """Takes the face under the mouse as the arguments, and returns its label."""
        pointer.over, region = None, viewport_under(context, event)
        for sight in sights(context, region) if region else ():
            face = sight.face_at((event.mouse_x - region.x, event.mouse_y - region.y))
            if face is not None:
                self.generator = sight.generator.name
                self.tile, self.face = pointer.over = sight.patches.addresses[face]
                return sight.patches.labels[face]
        return ""


class WFC_OT_paint_socket(_OnAFace, Operator):
    bl_idname = "wfc.paint_socket"
    bl_label = "Paint Socket"
    bl_description = "Click faces of the tiles to give them the socket. Ctrl+click picks up a face's socket"
    hint = "Click a face: paint   Ctrl+click: pick up its socket   Esc: done"

    socket: text_argument("Socket", "Such as road, wall> or stair!90. Empty: the one in the panel")

    def use(self, context: Context, kit: Kit) -> None:
        kit.paint(self.tile or active_name(context), self.face, self.socket or view_of(context).socket)

    def clicked(self, context: Context, event: Event, label: str) -> Status:
        if event.ctrl or not (self.socket or view_of(context).socket.strip()):
            view_of(context).socket, self.socket = label, ""
            redraw()
        elif "FINISHED" in self.execute(context):
            bpy.ops.ed.undo_push(message=self.bl_label)
        return {"RUNNING_MODAL"}


class WFC_OT_show_fits(_OnAFace, Operator):
    bl_idname = "wfc.show_fits"
    bl_label = "What Fits Here?"
    bl_description = "Click a face of a tile to lay out every neighbor that may touch it"
    hint = "Click a face of a tile   Esc: cancel"

    def use(self, context: Context, kit: Kit) -> None:
        look_at(context, previews.show_fits(kit, self.tile or active_name(context), self.face))

    def clicked(self, context: Context, event: Event, label: str) -> Status:
        self.cancel(context)
        return self.execute(context)


CLASSES = (WFC_OT_paint_socket, WFC_OT_show_fits)
