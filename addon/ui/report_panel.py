"""Shows what the last Generate or Check had to say. A click selects the tile, or frames the cell."""

import numpy as np
from bpy.props import IntVectorProperty, StringProperty
from bpy.types import Object, UILayout

from wfc_engine import GaveUp
from wfc_engine.interface import transformed

from ..generating import reports
from ..generating.live import runs
from ..generator.cell_space import grid_space_of
from ..generator.objects import select_only
from ..generator.settings import settings_of
from ..host.types import Context, Operator, button
from .base import GeneratorOperator, InObjectMode, Status, frame_view, paragraph

_MOST_FINDINGS = 12


def draw_report(context: Context, layout: UILayout, generator: Object) -> None:
    report = reports.latest(generator)
    if report is None or report.error is None:
        # Always one line, so that the buttons below stay under the mouse from one click to the next.
        line = layout.row()
        line.active = False
        line.label(text=report.summary if report else _status(generator))
    if report is None:
        return
    # The panel shows misfits all the time.
    findings = [finding for finding in report.findings if finding.kind != "misfit"]
    if not (findings or report.error):
        return
    box = layout.box()
    if report.error:
        head = box.column()
        head.alert = True
        paragraph(context, head, report.summary, "CANCEL")
    for finding in findings[:_MOST_FINDINGS]:
        row = box.row()
        paragraph(context, row, finding.text, margin=26 if finding.cell or finding.tile else 0)
        if finding.cell or finding.tile:
            buttons = row.column(align=True)
            if finding.cell:
                button(buttons, "wfc.frame_cell", text="", icon="VIEWZOOM").cell = finding.cell
            if finding.tile:
                button(buttons, "wfc.select", text="", icon="RESTRICT_SELECT_OFF").name = finding.tile
    if len(findings) > _MOST_FINDINGS:
        paragraph(context, box, f"And {len(findings) - _MOST_FINDINGS} more, listed in the Info editor.")
    if isinstance(report.error, GaveUp):
        box.operator("wfc.show_partial", icon="HIDE_OFF")


def _status(generator: Object) -> str:
    if runs.peek(generator):
        return "In the live view"
    return "Generated" if settings_of(generator).stored_result else "Not generated yet"


class WFC_OT_select(InObjectMode, Operator):
    bl_idname = "wfc.select"
    bl_label = "Select"
    bl_description = "Select this object"
    bl_options = {"UNDO", "INTERNAL"}

    name: StringProperty(name="Name", description="The object's name")

    def execute(self, context: Context) -> Status:
        obj = context.view_layer.objects.get(self.name)
        if obj is None:
            self.report({"ERROR"}, f"'{self.name}' is not in this view layer. Enable its collection in the Outliner.")
            return {"CANCELLED"}
        select_only(context, obj)
        return {"FINISHED"}


class WFC_OT_frame_cell(GeneratorOperator, Operator):
    bl_idname = "wfc.frame_cell"
    bl_label = "Frame Cell"
    bl_description = "Move the view to this cell"
    bl_options = {"INTERNAL"}

    cell: IntVectorProperty(name="Cell", description="The cell to look at", size=3)

    def act(self, context: Context, generator: Object) -> None:
        space = grid_space_of(generator)
        centre = transformed(generator.matrix_world, space.centres(np.array([self.cell])))[0]
        frame_view(context, centre, 3 * max(space.size) * generator.matrix_world.median_scale)


CLASSES = (WFC_OT_select, WFC_OT_frame_cell)
