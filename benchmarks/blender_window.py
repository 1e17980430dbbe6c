"""Times a live step together with its redraw, in a real window. Run by `tools/dev.py bench blender_window`."""

from __future__ import annotations

import importlib
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from tools import sandbox

ops: Any = bpy.ops
context: Any = bpy.context
overlay_seconds: list[float] = []


def measure(title: str, step: bool) -> None:
    """The add-on's share is the step, Blender's evaluation of it, and the overlay's own drawing calls."""
    whole, ours = [], []
    for _ in range(60):
        start = time.perf_counter()
        if step:
            ops.wfc.step()
            context.view_layer.update()
        stepped, overlay_seconds[:] = time.perf_counter(), []
        ops.wm.redraw_timer(type="DRAW", iterations=1)
        whole.append(1000 * (time.perf_counter() - start))
        ours.append(1000 * (stepped - start + sum(overlay_seconds)))
    print(f"{title:44}{statistics.median(whole):9.1f}{statistics.median(ours):12.1f}", flush=True)


def time_the_overlay(module: Any) -> None:
    def timed(draw: Callable[..., None]) -> Callable[..., None]:
        def run(*arguments: object) -> None:
            start = time.perf_counter()
            draw(*arguments)
            overlay_seconds.append(time.perf_counter() - start)

        return run

    module.draw_marks, module.draw_text = timed(module.draw_marks), timed(module.draw_text)


def main() -> None:
    time_the_overlay(importlib.import_module(f"{sandbox.install()}.ui.live.overlay"))
    context.preferences.system.viewport_aa = "OFF"
    window = context.window_manager.windows[0]
    area = next(area for area in window.screen.areas if area.type == "VIEW_3D")
    region = next(region for region in area.regions if region.type == "WINDOW")
    bpy.data.batch_remove(list(bpy.data.objects))
    with context.temp_override(window=window, area=area, region=region):
        print(f"Blender {bpy.app.version_string}, viewport {region.width} x {region.height}")
        print(f"{'median ms':44}{'in all':>9}{'the add-on':>12}")
        measure("redraw of an empty scene", step=False)
        ops.wfc.add_example(kit="LADDER")
        settings = context.view_layer.objects.active.wfc
        settings.size = (32, 32, 1)
        view = area.spaces.active.region_3d
        view.view_location, view.view_distance = (15.5 * settings.cell_size[0],) * 2 + (0,), 50 * settings.cell_size[0]
        for settings.show_entropy in (False, True):
            ops.wfc.restart()
            measure(f"step and redraw on 32 x 32{', with numbers' * settings.show_entropy}", step=True)
    sandbox.leave(0)


context.preferences.view.show_splash = False
bpy.app.timers.register(main, first_interval=1.0)
