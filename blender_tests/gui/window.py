"""A real Blender window, worked with simulated mouse and keys. Each action is a generator of delays."""

import time
from pathlib import Path

import bpy
import numpy as np
from bpy_extras.view3d_utils import location_3d_to_region_2d
from mathutils import Vector

SCREENSHOTS = Path(__file__).resolve().parents[2] / "dist/screenshots"
BEAT = 0.05


class Window:
    def __init__(self):
        self.mouse = (5, 5)
        self._found = {}

    # Looked up each time, since an undo or a load replaces them.
    @property
    def window(self):
        return bpy.context.window_manager.windows[0]

    @property
    def area(self):
        return next(area for area in self.window.screen.areas if area.type == "VIEW_3D")

    def region(self, kind):
        return next(region for region in self.area.regions if region.type == kind)

    def within(self, kind="WINDOW"):
        return bpy.context.temp_override(window=self.window, area=self.area, region=self.region(kind))

    def move(self, x, y):
        self.mouse = (int(x), int(y))
        yield from self.send("MOUSEMOVE", "NOTHING")

    def send(self, kind, value, **modifiers):
        self.window.event_simulate(kind, value, x=self.mouse[0], y=self.mouse[1], **modifiers)
        yield BEAT

    def key(self, kind, **modifiers):
        yield from self.send(kind, "PRESS", **modifiers)
        yield from self.send(kind, "RELEASE", **modifiers)

    def click(self, x, y, **modifiers):
        yield from self.move(x - 1, y)
        yield from self.move(x, y)
        yield from self.key("LEFTMOUSE", **modifiers)

    def until(self, condition, seconds=90):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, "waited in vain"
            yield BEAT

    def open_tab(self):
        self.area.spaces.active.show_region_ui = True
        yield 0.5
        sidebar = self.region("UI")
        for down in range(160, 320, 20):
            yield from self.click(sidebar.x + sidebar.width - 11, sidebar.y + sidebar.height - down)
            if (yield from self._scan("wfc.add_generator", depth=220)):
                return
        raise AssertionError("there is no WFC tab")

    def press(self, control):
        """Clicks the button of an operator such as `wfc.step`, or of a setting such as `wfc.show_entropy`."""
        if control in self._found:
            x, y = self._found[control]
            for wiggle in (2, 1, 0):
                yield from self.move(x + wiggle, y)
        if self._hovered() != control:
            assert (yield from self._scan(control)), f"the panel has no {control}"
        yield from self.click(*self.mouse)

    def pixel_of(self, point):
        region = self.region("WINDOW")
        x, y = location_3d_to_region_2d(region, self.area.spaces.active.region_3d, Vector(point))
        return region.x + x, region.y + y

    def screenshot(self, name):
        """Returns the pixels as `[y, x, rgb]`, from the bottom."""
        self.area.tag_redraw()
        yield 0.15
        path = SCREENSHOTS / f"{name}.png"
        path.parent.mkdir(parents=True, exist_ok=True)
        with self.within():
            bpy.ops.screen.screenshot(filepath=str(path))
        image = bpy.data.images.load(str(path))
        pixels = np.empty((image.size[1], image.size[0], 4), np.float32)
        image.pixels.foreach_get(pixels.ravel())
        bpy.data.images.remove(image)
        return pixels[..., :3]

    def _scan(self, control, depth=2000):
        """Blender does not say where its buttons are, so the mouse goes looking."""
        sidebar = self.region("UI")
        for down in range(36, min(depth, sidebar.height), 18):
            for across in (0.2, 0.47, 0.78, 0.81):
                self.mouse = (int(sidebar.x + across * sidebar.width), sidebar.y + sidebar.height - down)
                self.window.event_simulate("MOUSEMOVE", "NOTHING", x=self.mouse[0], y=self.mouse[1])
                yield 0.001
                yield 0.001
                self._found[self._hovered()] = self.mouse
                if self._hovered() == control:
                    return True
        return False

    def _hovered(self):
        with self.within("UI"):
            for copy in (bpy.ops.ui.copy_python_command_button, bpy.ops.ui.copy_data_path_button):
                if copy.poll():
                    copy()
                    return bpy.context.window_manager.clipboard.removeprefix("bpy.ops.").partition("(")[0]
        return None
