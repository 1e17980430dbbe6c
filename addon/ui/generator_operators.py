"""The operators that finish at once."""

import sys

import numpy as np
from bpy.props import EnumProperty
from bpy.types import Object

from .. import cli
from ..generating import generation, reports
from ..generating.live import runs
from ..generator.cell_space import world_corners
from ..generator.objects import add_generator
from ..host.types import Context, Operator
from ..kits import lay_out
from ..kits.examples import EXAMPLES
from .base import GeneratorOperator, InObjectMode, Status, frame_view


class WFC_OT_add_generator(InObjectMode, Operator):
    bl_idname = "wfc.add_generator"
    bl_label = "Add Generator"
    bl_description = "Add a generator at the 3D cursor: an Empty that holds a grid's settings and its result"
    bl_options = {"UNDO"}

    def execute(self, context: Context) -> Status:
        reports.post(add_generator(context), None)  # a deleted one may have had the same name
        return {"FINISHED"}


class WFC_OT_add_example(InObjectMode, Operator):
    bl_idname = "wfc.add_example"
    bl_label = "Add Example"
    bl_description = "Add a ready-made kit of tiles, and a generator that is set up for it"
    bl_options = {"UNDO"}

    kit: EnumProperty(
        name="Kit",
        description="The example to add",
        items=[(key, label, tooltip) for key, (label, tooltip, _) in EXAMPLES.items()],
    )

    def execute(self, context: Context) -> Status:
        generator, example = lay_out.add_example(context, self.kit)
        reports.post(generator, None)
        corners = world_corners(generator)
        radius = float(np.linalg.norm(np.ptp(corners, axis=0))) / 2
        frame_view(context, corners.mean(axis=0), radius, example.top_view)
        return {"FINISHED"}


class WFC_OT_clear(InObjectMode, GeneratorOperator, Operator):
    bl_idname = "wfc.clear"
    bl_label = "Clear"
    bl_description = "Remove this generator's result. Your own objects stay"

    def act(self, context: Context, generator: Object) -> None:
        runs.end(generator.name)
        generation.clear(generator)


class WFC_OT_check(GeneratorOperator, Operator):
    bl_idname = "wfc.check"
    bl_label = "Check"
    bl_description = "List sockets with no partner, tiles that can never appear, and other likely mistakes"
    bl_options = set()

    def act(self, context: Context, generator: Object) -> None:
        report = generation.check_tiles(context.scene, generator)
        for finding in report.findings:
            self.say("WARNING", finding.text)
        self.say("INFO", report.summary)


class WFC_OT_lay_out_kit(GeneratorOperator, Operator):
    bl_idname = "wfc.lay_out_kit"
    bl_label = "Lay Out Kit"
    bl_description = "Spread every piece out in rows beside the grid. Where a piece stands has no effect on the result"

    def act(self, context: Context, generator: Object) -> None:
        context.view_layer.update()
        self.say("INFO", f"Laid out {lay_out.lay_out(context.scene, generator)} pieces")


class WFC_OT_show_partial(InObjectMode, GeneratorOperator, Operator):
    bl_idname = "wfc.show_partial"
    bl_label = "Show Partial Grid"
    bl_description = "Place the cells that were decided when time ran out, in place of the last result"

    def act(self, context: Context, generator: Object) -> None:
        generation.show_partial(context.scene, generator)


class WFC_OT_cli(Operator):
    bl_idname = "wfc.cli"
    bl_label = "Run WFC Command Line"
    bl_description = "Run the arguments after -- on Blender's command line, and exit Blender"
    bl_options = {"INTERNAL"}

    def execute(self, context: Context) -> Status:
        cli.leave_blender(cli.main(sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else []))


CLASSES = (
    WFC_OT_add_generator,
    WFC_OT_add_example,
    WFC_OT_clear,
    WFC_OT_check,
    WFC_OT_lay_out_kit,
    WFC_OT_show_partial,
    WFC_OT_cli,
)
