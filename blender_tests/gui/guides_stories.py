"""Guides and the Sculpt brush, worked with the mouse."""

import bpy
import numpy as np
from mathutils import Euler

from .stories import add_example, sections, shows


def castle(window, **settings):
    generator = yield from add_example(window, "CASTLE", **settings)
    generator.wfc.tiles.hide_viewport = True
    view = window.area.spaces.active.region_3d
    view.view_location, view.view_distance = (16, 12, 1), 33
    view.view_rotation = Euler((0.8, 0, 0.45)).to_quaternion()
    return generator.name


def on_top(window, x, y):
    """The pixel of the highest thing that stands in a column."""
    with window.within():
        graph = bpy.context.evaluated_depsgraph_get()
        return window.pixel_of(bpy.context.scene.ray_cast(graph, (2 * x + 0.1, 2 * y - 0.1, 99), (0, 0, -1))[1])


def dabs(name):
    return [(tuple(dab.cell), dab.mode) for dab in bpy.data.objects[name].wfc.sculpt.dabs]


def story_sculpting_builds_removes_and_undoes(window, addon):
    name = yield from castle(window)
    brush = addon("ui.guides.sculpt").brush

    def result():
        return bpy.data.objects[name].wfc.stored_result

    with sections("Guides"):
        yield from window.press("wfc.sculpt")
        yield from window.until(lambda: brush.generator)
        first = result()
        yield from window.click(*on_top(window, 10, 5))
        yield from window.until(lambda: dabs(name))
        assert dabs(name) == [((10, 5, 1), "ADD")]
        built = result()
        yield from window.click(*on_top(window, 10, 5))
        yield from window.until(lambda: len(dabs(name)) == 2)
        assert dabs(name)[1] == ((10, 5, 2), "ADD")
        assert len({first, built, result()}) == 3
        yield from window.screenshot("sculpt")
        yield from window.key("Z", ctrl=True)
        yield from window.until(lambda: result() == built)
        assert len(dabs(name)) == 1
        yield from window.click(*on_top(window, 10, 5), ctrl=True)
        yield from window.until(lambda: dabs(name) == [((10, 5, 1), "REMOVE")])

        yield from window.move(*on_top(window, 4, 4))
        yield from window.send("LEFTMOUSE", "PRESS")
        yield from window.move(*np.add(window.mouse, (150, 0)))
        yield from window.send("LEFTMOUSE", "RELEASE")
        yield from window.until(lambda: len(dabs(name)) > 3)
        yield from window.screenshot("sculpt_stroke")
        yield from window.key("ESC")
        yield from window.until(lambda: not brush.generator)
        assert len(bpy.data.objects[name].children) > 100  # objects again
        yield from window.key("Z", ctrl=True)
        yield from window.until(lambda: len(dabs(name)) == 1)


def story_auto_update_follows_a_guide_and_marks_what_is_unmet(window, addon):
    generator = yield from add_example(window, "LADDER", size=(14, 10, 1))
    side, reports = generator.wfc.cell_size[0], addon("generating.reports")
    with sections("Guides"):
        with window.within():
            bpy.ops.wfc.add_guide(kind="NOISE")
            bpy.ops.wfc.add_guide(kind="CURVE")
        lakes, line = generator.wfc.guides
        lakes.wish, line.wish = "deep", "forest"
        yield from window.press("wfc.auto_update")
        yield from window.until(lambda: reports.latest(generator))
        first, unmet = generator.wfc.stored_result, reports.latest(generator).unmet
        pixels = yield from window.screenshot("guides")
        assert shows(pixels, window, np.multiply(unmet[0], side), addon("ui.guides.overlay").UNMET[:3])
        line.object.location.y += 2 * side
        yield from window.until(lambda: generator.wfc.stored_result != first)
        yield from window.screenshot("guides_moved")


def film_sculpting(window, addon):
    yield from castle(window)
    window.area.spaces.active.overlay.show_floor = False
    clicks = [(8, 4), (8, 4), (4, 6), (4, 6), (9, 1)]
    with sections("Guides"):
        yield from window.press("wfc.sculpt")
        yield from window.until(lambda: addon("ui.guides.sculpt").brush.generator)
        for frame, (column, ctrl) in enumerate([*((each, False) for each in clicks), ((4, 6), True)]):
            x, y = on_top(window, *column)
            window.mouse = int(x), int(y)
            yield from window.send("MOUSEMOVE", "NOTHING", ctrl=ctrl)
            yield from window.screenshot(f"sculpt_frames/{frame:02}a")
            yield from window.key("LEFTMOUSE", ctrl=ctrl)
            yield from window.screenshot(f"sculpt_frames/{frame:02}b")
        yield from window.key("ESC")
    window.area.spaces.active.overlay.show_floor = True
