"""What the operators and panels share."""

import re
import textwrap
from typing import Any

import bpy
from bpy.props import StringProperty
from bpy.types import Object, UILayout

from wfc_engine import WfcError
from wfc_engine.base.limits import within_memory

from ..editing import renames
from ..generating import reports
from ..generating.live.runs import redraw
from ..generating.reports import Report
from ..generator.objects import current_generator, find_generator
from ..host.types import Context
from ..reading.job import Job

Status = set[Any]

NAVIGATION = {"MIDDLEMOUSE", "WHEELUPMOUSE", "WHEELDOWNMOUSE", "TRACKPADPAN", "TRACKPADZOOM", "MOUSEROTATE"}
NAVIGATION |= {"NDOF_MOTION", "HOME", "NUMPAD_PERIOD", *(f"NUMPAD_{digit}" for digit in range(10))}
"""Events that only move the view, and so may pass a modal operator."""


class InObjectMode:
    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Switch to Object Mode first")  # type: ignore[attr-defined]
        return bool(context.mode == "OBJECT")


class GeneratorOperator:
    """A mix-in. `act` gets the generator, and any `WfcError` becomes a message in Blender and in the panel."""

    bl_options: set[Any] = {"UNDO"}
    _has_begun = False

    generator: StringProperty(
        name="Generator",
        description="The generator's name. Empty: the active one, or the only one",
        options={"SKIP_SAVE", "HIDDEN"},
    )

    def act(self, context: Context, generator: Object) -> Status | None:
        raise NotImplementedError

    def execute(self, context: Context) -> Status:
        return self.guarded(context, self.act)

    def guarded(self, context: Context, action: Any) -> Status:
        generator = None
        try:
            generator = find_generator(context, self.generator, to_edit="UNDO" in self.bl_options)
            if not self._has_begun:
                self._has_begun = True
                renames.follow()
                renames.follow_copies(context.scene, generator)
            with within_memory():
                status: Status = action(context, generator) or {"FINISHED"}
        except WfcError as error:
            if generator:
                reports.post(generator, Report.of(error, self.job_in_hand()))
            self.say("ERROR", str(error))
            status = {"CANCELLED"}
        redraw()
        return status

    def job_in_hand(self) -> Job | None:
        return None

    def say(self, level: str, text: str) -> None:
        self.report({level}, text)  # type: ignore[attr-defined]


class SidebarPanel:
    bl_space_type: Any = "VIEW_3D"
    bl_region_type: Any = "UI"
    bl_category = "WFC"


class GeneratorSubPanel(SidebarPanel):
    """A mix-in for a section of the generator's panel."""

    bl_parent_id = "WFC_PT_generator"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return current_generator(context) is not None

    def draw(self, context: Context) -> None:
        layout: UILayout = self.layout  # type: ignore[attr-defined]
        layout.use_property_split, layout.use_property_decorate = True, False
        if generator := current_generator(context):
            self.draw_for(context, layout, generator)

    def draw_for(self, context: Context, layout: UILayout, generator: Object) -> None:
        raise NotImplementedError


def paragraph(context: Context, layout: UILayout, text: str, icon: Any = "NONE", margin: int = 0) -> None:
    """Blender's labels do not wrap."""
    width = context.region.width / (context.preferences.system.ui_scale or 1) - 50 - margin - 22 * (icon != "NONE")
    column = layout.column(align=True)
    column.scale_y = 0.8
    cells_unbroken = re.sub(r"(?<=\d,) (?=\d)", "\0", text)
    for number, line in enumerate(textwrap.wrap(cells_unbroken, max(12, int(width / 6.1)))):
        column.label(
            text=line.replace("\0", " "), icon=icon if number == 0 or icon == "NONE" else "BLANK1", translate=False
        )


def axis_toggles(layout: UILayout, owner: Any, name: str, label: str) -> None:
    row = layout.row(align=True, heading=label)
    for axis, letter in enumerate("XYZ"):
        row.prop(owner, name, index=axis, text=letter, toggle=True)


def frame_view(context: Context, centre: Any, radius: float, from_top: bool = False) -> None:
    for area in context.screen.areas if context.screen else ():
        space: Any = area.spaces.active
        if isinstance(space, bpy.types.SpaceView3D) and (view := space.region_3d):
            view.view_location, view.view_distance = centre, (2.0 if from_top else 2.7) * radius
            space.clip_end = max(space.clip_end, 10 * radius)
            if from_top:
                view.view_rotation, view.view_perspective = (1, 0, 0, 0), "ORTHO"
            elif view.view_perspective == "CAMERA":
                view.view_perspective = "PERSP"
