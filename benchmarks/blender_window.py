"""Times a live step together with its redraw, in a real window. Run by `tools/dev.py bench blender_window`."""

from __future__ import annotations

import statistics
import sys
import time
from pathlib import Path
from typing import Any

import bpy

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from tools import sandbox

ops: Any = bpy.ops
context: Any = bpy.context


def measure(title: str, step: bool) -> None:
    times = []
    for _ in range(150):
        start = time.perf_counter()
        if step:
            ops.wfc.step()
        ops.wm.redraw_timer(type="DRAW", iterations=1)
        times.append(1000 * (time.perf_counter() - start))
    print(f"{title:44}{statistics.median(times):6.1f} ms", flush=True)


def main() -> None:
    sandbox.install()
    window = context.window_manager.windows[0]
    area = next(area for area in window.screen.areas if area.type == "VIEW_3D")
    region = next(region for region in area.regions if region.type == "WINDOW")
    bpy.data.batch_remove(list(bpy.data.objects))
    with context.temp_override(window=window, area=area, region=region):
        print(f"Blender {bpy.app.version_string}, viewport {region.width} x {region.height}, medians")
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
