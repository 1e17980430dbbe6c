"""Step, Auto and Restart, and their panel."""

from collections.abc import Iterator
from contextlib import contextmanager

from bpy.types import Event, Object, UILayout

from ...generating.live import runs
from ...generating.live.run import Run
from ...generator.objects import current_generator
from ...generator.settings import settings_of
from ...host.types import Context, Operator, Panel, the_context
from ..base import GeneratorOperator, GeneratorSubPanel, InObjectMode, Status
from .pointer import cell_under, pointer


class WFC_OT_step(InObjectMode, GeneratorOperator, Operator):
    bl_idname = "wfc.step"
    bl_label = "Step"
    bl_description = "Decide the cell in the yellow frame, and spread what follows from that"

    def act(self, context: Context, generator: Object) -> None:
        run = runs.current(context.scene, generator) or runs.start(context.scene, generator)
        run.playing = False
        runs.animate()
        if run.finished:
            self.say("INFO", "Every cell is decided. Press Restart to watch again")
        else:
            run.step(context.scene, generator)


class WFC_OT_auto(InObjectMode, GeneratorOperator, Operator):
    bl_idname = "wfc.auto"
    bl_label = "Auto"
    bl_description = "Keep stepping until every cell is decided. Press again to pause"

    def act(self, context: Context, generator: Object) -> None:
        _unfinished_run(context, generator).finish(context.scene, generator, settings_of(generator).time_limit)

    def invoke(self, context: Context, event: Event) -> Status:
        return self.guarded(context, self._toggle)

    def _toggle(self, context: Context, generator: Object) -> None:
        run = _unfinished_run(context, generator)
        if run.failure:
            raise run.failure
        run.playing = not run.playing
        runs.animate()


def _unfinished_run(context: Context, generator: Object) -> Run:
    run = runs.current(context.scene, generator)
    return run if run and not run.finished else runs.start(context.scene, generator)


class WFC_OT_restart(InObjectMode, GeneratorOperator, Operator):
    bl_idname = "wfc.restart"
    bl_label = "Restart"
    bl_description = "Begin again from a clean grid. The anchors stay"

    def act(self, context: Context, generator: Object) -> None:
        if failure := runs.start(context.scene, generator).failure:
            raise failure


class WFC_OT_hover(Operator):
    bl_idname = "wfc.hover"
    bl_label = "Point at a Cell"
    bl_description = "Follow the mouse, to list what the cell under it may still be"
    bl_options = {"INTERNAL"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        return runs.any_run() and context.region_data is not None

    def invoke(self, context: Context, event: Event) -> Status:
        generator, pixel = current_generator(context), (event.mouse_region_x, event.mouse_region_y)
        cell = cell_under(generator, context.region, context.region_data, pixel) if generator else None
        if cell != pointer.cell:
            pointer.cell, pointer.pixel = cell, pixel
            context.region.tag_redraw()
        return {"PASS_THROUGH"}


@contextmanager
def following_the_mouse() -> Iterator[None]:
    """A key binding does this with no modal operator, which would hold up auto-save."""
    config = the_context().window_manager.keyconfigs.addon
    keymap = config.keymaps.new("3D View", space_type="VIEW_3D") if config else None
    item = keymap.keymap_items.new("wfc.hover", "MOUSEMOVE", "ANY", any=True) if keymap else None
    try:
        yield
    finally:
        if keymap and item:
            keymap.keymap_items.remove(item)


class WFC_PT_live(GeneratorSubPanel, Panel):
    bl_label = "Live View"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_for(self, context: Context, layout: UILayout, generator: Object) -> None:
        settings, run = settings_of(generator), runs.peek(generator)
        row = layout.row(align=True)
        row.scale_y = 1.3
        row.operator("wfc.step")
        playing = bool(run and run.playing)
        row.operator("wfc.auto", text="Pause" if playing else "Auto", depress=playing)
        row.operator("wfc.restart")
        column = layout.column()
        column.prop(settings, "delay")
        column.prop(settings, "show_entropy")
        if settings.size[2] > 1:
            column.prop(settings, "layer_slider")
        column.use_property_split = False
        column.label(text="On Contradiction")
        column.row().prop(settings, "on_contradiction", expand=True)
        if run:
            counters = layout.box().column(align=True)
            for name, figure in (
                ("Steps", f"{run.steps:,}"),
                ("Decided", f"{int((run.decided >= 0).sum()):,} / {run.job.grid.cell_count:,}"),
                ("Backtracks", f"{run.backtracks:,}"),
                ("Restarts", f"{run.restarts:,}"),
            ):
                line = counters.row()
                line.scale_y = 0.85
                line.label(text=name)
                line.label(text=figure)


CLASSES = (WFC_OT_step, WFC_OT_auto, WFC_OT_restart, WFC_OT_hover)
