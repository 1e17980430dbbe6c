"""Laying several seeds side by side, and picking one."""

from dataclasses import replace

import numpy as np
from bpy.props import IntProperty
from bpy.types import Object, UILayout

from wfc_engine import InputError, Result, Solver
from wfc_engine.interface import read_measure, transformed

from ..generating import generation, reports, variations
from ..generating.reports import Report
from ..generator.settings import settings_of
from ..host.types import Context, Operator, Panel, button
from ..placing.ownership import VARIATION
from ..reading.job import Job
from .base import GeneratorOperator, GeneratorSubPanel, InObjectMode, frame_view, paragraph
from .generate import Solving
from .lists import list_field


class WFC_OT_variations(Solving, Operator):
    bl_idname = "wfc.variations"
    bl_label = "Variations"
    bl_description = "Lay the next few seeds side by side, to pick from. The result stays as it is. Esc cancels"

    count: IntProperty(name="Count", description="How many seeds to show", default=6, min=1, max=36)

    def start(self, context: Context, generator: Object) -> tuple[Job, variations.SeedSolver]:
        job = generation.begin(context.scene, generator)
        return job, variations.SeedSolver(job, variations.next_seeds(generator, job, self.count))

    def finish(self, context: Context, generator: Object, job: Job, result: variations.Grids) -> None:
        corners = transformed(generator.matrix_world, variations.show(context.scene, generator, job, result))
        frame_view(context, corners.mean(axis=0), float(np.linalg.norm(corners[1] - corners[0])) / 2.4, from_top=True)
        late = f"; {self.count - len(result)} ran out of time" * (len(result) < self.count)
        reports.post(generator, Report(f"{len(result)} variations{late}"))


class WFC_OT_pick_variation(Solving, Operator):
    bl_idname = "wfc.pick_variation"
    bl_label = "Pick Variation"
    bl_description = "Make this seed the result, and put the variations away"

    seed: IntProperty(name="Seed", description="If not set, that of the active variation", options={"SKIP_SAVE"})

    def start(self, context: Context, generator: Object) -> tuple[Job, Solver]:
        seed = self.seed if self.properties.is_property_set("seed") else _active_seed(context)  # type: ignore[attr-defined]
        if seed is None:
            raise InputError("Click one of the variations first, or give its seed.")
        job = replace(generation.begin(context.scene, generator), seed=seed)
        return job, job.solver()

    def finish(self, context: Context, generator: Object, job: Job, result: Result) -> None:
        super().finish(context, generator, job, result)
        settings_of(generator).seed = job.seed
        variations.dismiss(generator)
        context.view_layer.objects.active = generator


class WFC_OT_best_seed(Solving, Operator):
    bl_idname = "wfc.best_seed"
    bl_label = "Find Best Seed"
    bl_description = "Solve this seed and those after it, and keep the one that scores highest. Esc cancels"

    def start(self, context: Context, generator: Object) -> tuple[Job, variations.SeedSolver]:
        job, best = generation.begin(context.scene, generator), settings_of(generator).best
        seeds = [(job.seed + number) % 2**31 for number in range(best.seeds)]
        return job, variations.SeedSolver(job, seeds, read_measure(f"{best.measure} {best.tiles}", job.task))

    def finish(self, context: Context, generator: Object, job: Job, result: variations.Grids) -> None:
        ((seed, cells),) = result.items()
        super().finish(context, generator, replace(job, seed=seed), Result(cells, job.order.lower(), 0, 0, 0))
        settings_of(generator).seed = seed


class WFC_OT_dismiss_variations(InObjectMode, GeneratorOperator, Operator):
    bl_idname = "wfc.dismiss_variations"
    bl_label = "Dismiss Variations"
    bl_description = "Put the variations away, and keep the result as it is"

    def act(self, context: Context, generator: Object) -> None:
        variations.dismiss(generator)
        reports.post(generator, None)
        context.view_layer.objects.active = generator


class WFC_PT_variations(GeneratorSubPanel, Panel):
    bl_label = "Variations"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_for(self, context: Context, layout: UILayout, generator: Object) -> None:
        seeds, row = variations.seeds_shown(generator), layout.row(align=True)
        row.operator("wfc.variations", text="Show More Seeds" if seeds else "Show Variations", icon="IMGDISPLAY")
        if seeds:
            row.operator("wfc.dismiss_variations", text="", icon="X")
            paragraph(context, layout, "Pick the one to keep:")
            grid = layout.grid_flow(row_major=True, columns=3, even_columns=True, align=True)
            for seed in seeds:
                button(
                    grid, "wfc.pick_variation", text=f"Seed {seed}", depress=seed == _active_seed(context)
                ).seed = seed
        best, column = settings_of(generator).best, layout.column()
        column.separator()
        column.prop(best, "measure")
        if best.measure in ("MOST", "FEWEST"):
            list_field(column, best, "tiles")
        column.prop(best, "seeds")
        column.operator("wfc.best_seed", icon="SOLO_ON")


def _active_seed(context: Context) -> int | None:
    active = context.view_layer.objects.active
    return active.get(VARIATION) if active else None


CLASSES = (WFC_OT_best_seed, WFC_OT_variations, WFC_OT_pick_variation, WFC_OT_dismiss_variations)
