"""What a user does in the window, and what must then be seen."""

import sys
from contextlib import contextmanager
from itertools import count

import bpy
import numpy as np

from ..scenes import add_generator, add_ladder, data_blocks, placed_points, point_set, set_border

_SERIALS = count()


def clean_slate(window):
    bpy.data.batch_remove([*bpy.data.objects, *bpy.data.collections, *bpy.data.meshes, *bpy.data.node_groups])
    view = window.area.spaces.active.region_3d
    view.view_perspective, view.view_rotation = "PERSP", (0.83, 0.44, 0.16, 0.3)
    yield 0.2


def add_example(window, kit, **settings):
    with window.within():
        bpy.ops.wfc.add_example(kit=kit)
        generator = bpy.context.view_layer.objects.active
        for name, value in settings.items():
            setattr(generator.wfc, name, value)
        bpy.ops.ed.undo_push()
    yield 0.3
    return generator


def opened(panel):
    """A script cannot unfold a panel, so it makes a twin that starts open."""
    parts = {name: vars(panel)[name] for name in ("bl_label", "draw", "draw_for", "poll") if name in vars(panel)}
    return type(f"{panel.__name__}_{next(_SERIALS)}", panel.__bases__, parts)


@contextmanager
def replaced(panels, others):
    for cls in reversed(panels):
        bpy.utils.unregister_class(cls)
    for cls in others:
        bpy.utils.register_class(cls)
    try:
        yield
    finally:
        for cls in others:
            bpy.utils.unregister_class(cls)
        for cls in panels:
            bpy.utils.register_class(cls)


def sidebar_panels():
    """An extension's module has a longer name than a legacy add-on's."""
    return next(module for name, module in sys.modules.items() if name.endswith("wfc_tiles.ui.sidebar")).CLASSES


def sections(*names):
    """Opens these sections right under the generator's buttons, and hides the others."""
    panels = [cls for cls in sidebar_panels() if cls.bl_label not in ("Generator", "Tile")]
    return replaced(panels, [opened({cls.bl_label: cls for cls in panels}[name]) for name in names])


def shows(pixels, window, point, colour, reach=30):
    x, y = map(round, window.pixel_of(point))
    patch = pixels[y - reach : y + reach, x - reach : x + reach]
    return (np.abs(patch - colour).max(axis=2) < 0.2).sum() > 40


def story_generate_is_one_click_and_one_undo(window, addon):
    yield from window.screenshot("empty")
    name = (yield from add_example(window, "CASTLE")).name
    yield from window.screenshot("before_generate")
    before = data_blocks()
    yield from window.press("wfc.generate")
    yield from window.until(lambda: bpy.data.objects[name].children)
    yield from window.screenshot("castle")
    castle = point_set(placed_points(bpy.data.objects[name]))
    assert len(castle) > 1000
    yield from window.key("Z", ctrl=True)
    yield from window.until(lambda: data_blocks() == before)
    yield from window.key("Z", ctrl=True, shift=True)
    yield from window.until(lambda: bpy.data.objects[name].children)
    assert point_set(placed_points(bpy.data.objects[name])) == castle
    with window.within():
        bpy.ops.wfc.select(name="Boat")
    yield from window.screenshot("tile")


def story_a_long_solve_shows_progress_and_esc_cancels(window, addon):
    generator = yield from add_example(window, "LADDER", size=(6, 6, 1))
    yield from window.press("wfc.generate")
    yield from window.until(lambda: generator.children)
    before, progress = data_blocks(), addon("generating.reports").progress
    generator.wfc.size = (2000, 2000, 1)
    yield from window.press("wfc.generate")
    yield from window.until(lambda: progress.get(generator.name, 0) > 0)
    yield from window.screenshot("progress")
    yield from window.key("ESC")
    yield from window.until(lambda: not progress)
    assert data_blocks() == before


def story_a_failure_is_explained_and_a_click_frames_the_cell(window, addon):
    add_ladder()
    with window.within():
        generator = add_generator(size=(4, 4, 1))
    set_border(generator, "x_min", tiles="deep")
    set_border(generator, "x_max", tiles="forest")
    yield from window.press("wfc.check")
    yield from window.press("wfc.frame_cell")
    x, y, z = addon("generating.reports").latest(generator).findings[0].cell
    np.testing.assert_allclose(window.area.spaces.active.region_3d.view_location, (2 * x, 2 * y, 2 * z + 1))
    yield from window.screenshot("check")


def story_step_auto_restart_and_entropy(window, addon):
    generator = yield from add_example(window, "LADDER")
    runs, side = addon("generating.live.runs"), generator.wfc.cell_size[0]
    with sections("Live View"):
        for steps in range(1, 8):
            yield from window.press("wfc.step")
            yield from window.until(lambda steps=steps: runs.any_run() and runs.peek(generator).steps == steps, 10)
        run = runs.peek(generator)
        yield runs.AFTERGLOW
        plain = yield from window.screenshot("step")
        assert shows(plain, window, np.multiply(run.next_cell, side), (1, 0.9, 0.15))
        yield from window.press("wfc.show_entropy")
        yield from window.move(*window.pixel_of(np.multiply(run.next_cell, side)))
        assert addon("ui.live.pointer").pointer.cell == run.next_cell
        numbered = yield from window.screenshot("entropy")
        x = window.region("UI").x
        assert (np.abs(numbered - plain)[:, :x].max(axis=2) > 0.3).sum() > 3000

        yield from window.press("wfc.auto")
        yield from window.until(lambda: run.steps > 20)
        view = window.area.spaces.active.region_3d
        distance = view.view_distance
        yield from window.move(400, 500)
        yield from window.send("WHEELDOWNMOUSE", "PRESS")
        assert (run.playing, view.view_distance > distance) == (True, True)
        yield from window.send("WHEELUPMOUSE", "PRESS")
        yield from window.press("wfc.auto")
        paused = run.steps
        yield 0.5
        assert (run.playing, run.steps) == (False, paused)
        generator.wfc.delay = 0
        yield from window.press("wfc.auto")
        yield from window.until(lambda: run.finished)
        watched = {(tuple(obj.location), obj.data.name) for obj in generator.children}
        yield from window.screenshot("auto_done")
        yield from window.press("wfc.generate")
        yield from window.until(lambda: not runs.any_run())
        assert {(tuple(obj.location), obj.data.name) for obj in generator.children} == watched

        yield from window.press("wfc.restart")
        assert (runs.peek(generator).steps, len(placed_points(generator))) == (0, 0)
        generator.wfc.delay = 0.05
        yield from window.press("wfc.auto")
        yield from window.until(lambda: runs.peek(generator).steps > 3)
        yield from window.key("Z", ctrl=True)
        yield from window.until(lambda: not runs.any_run())
        assert not bpy.app.timers.is_registered(runs._tick)


def story_painting_anchors(window, addon):
    generator = yield from add_example(window, "LADDER", size=(12, 12, 1), show_entropy=True)
    name, runs, side = generator.name, addon("generating.live.runs"), generator.wfc.cell_size[0]
    view = window.area.spaces.active.region_3d
    view.view_location, view.view_distance = (7.5 * side, 5.5 * side, 0), 15 * side

    def at(x, y):
        return window.pixel_of((x * side, y * side, 0))

    def anchors():
        return {(*each.cell[:2], each.tile.name) for each in bpy.data.objects[name].wfc.anchors}

    with sections("Live View", "Anchors"):
        yield from window.press("wfc.paint")
        yield from window.click(*at(3, 5))
        yield from window.key("TAB")
        yield from window.click(*at(4, 5))
        assert anchors() == {(3, 5, "deep"), (4, 5, "forest")}
        yield from window.move(*at(8, 2))
        clash = yield from window.screenshot("clash")
        assert shows(clash, window, np.multiply(runs.peek(generator).emptied, side), (1, 0.2, 0.15))
        yield from window.click(*at(4, 5), ctrl=True)
        assert (anchors(), runs.peek(generator).failure) == ({(3, 5, "deep")}, None)

        yield from window.move(*at(8, 3))
        yield from window.send("LEFTMOUSE", "PRESS")
        yield from window.move(*at(8, 7))
        yield from window.send("LEFTMOUSE", "RELEASE")
        assert anchors() == {(3, 5, "deep"), *((8, y, "forest") for y in range(3, 8))}
        yield from window.move(*at(5, 5))
        yield from window.screenshot("brush")
        yield from window.key("Z", ctrl=True)
        yield from window.until(lambda: len(anchors()) == 1)
        bpy.data.objects[name].wfc.rotations, bpy.data.objects[name].wfc.mirror = 4, True
        for key in "RRMB":
            yield from window.key(key)
        yield from window.click(*at(0, 0))
        last = bpy.data.objects[name].wfc.anchors[-1]
        assert (last.turn, last.ban) == ("!x90", True)
        yield from window.key("ESC")
        assert not addon("ui.live.pointer").pointer.painting


def story_stepping_in_layers_and_on_hexagons(window, addon):
    for kit in ("CASTLE", "HEX_ISLAND"):
        yield from clean_slate(window)
        generator = yield from add_example(window, kit, show_entropy=True)
        with sections("Live View", "Anchors"):
            for _ in range(6):
                yield from window.press("wfc.step")
            cell = addon("generating.live.runs").peek(generator).next_cell
            generator.wfc.layer = cell[2]
            space = addon("generator.cell_space").space_of(generator)
            yield from window.press("wfc.paint")
            yield from window.move(*window.pixel_of(space.pivots(np.array([cell]))[0] + (0, 0, space.floor)))
            yield from window.screenshot(f"live_{kit.lower()}")
            yield from window.key("LEFTMOUSE")
            assert [tuple(each.cell) for each in generator.wfc.anchors] == [cell]
            yield from window.key("ESC")


def film_the_animation(window, addon):
    generator = yield from add_example(window, "LADDER", size=(14, 10, 1), show_entropy=True, seed=2)
    side, view = generator.wfc.cell_size[0], window.area.spaces.active.region_3d
    view.view_location, view.view_distance = (8.1 * side, 4.5 * side, 0), 14.5 * side
    generator.wfc.tiles.hide_viewport = True
    with sections("Live View"):
        for frame in range(200):
            for _ in range(1 + frame // 6):
                with window.within():
                    bpy.ops.wfc.step()
            yield 0.3
            yield from window.screenshot(f"frames/{frame:03}")
            if addon("generating.live.runs").peek(generator).finished:
                return
    raise AssertionError("the run never ended")


def story_every_section_draws(window, addon):
    yield from add_example(window, "PIPES")
    with sections("Reroll a Part", "Shape and Zones", "Geomorphs", "Borders", "Files"):
        yield from window.press("wfc.generate")
        yield from window.press("wfc.add_zone")
        assert len(bpy.data.objects["Pipes"].wfc.zones) == 1
        yield from window.screenshot("rework")


def story_learning_from_a_sample(window, addon):
    generator = yield from add_example(window, "VOXEL_TOWN")
    yield from window.press("wfc.generate")
    yield from window.until(lambda: generator.children)
    yield from window.press("wfc.view_pairs")
    yield from window.until(lambda: bpy.context.window_manager.wfc_pairs.rows)
    yield from window.screenshot("samples")


def story_disabling_in_mid_run(window, addon):
    generator = yield from add_example(window, "LADDER", delay=2)
    runs, module = addon("generating.live.runs"), addon().__name__
    with sections("Live View", "Anchors"):
        yield from window.press("wfc.auto")
        yield from window.press("wfc.paint")
        assert runs.peek(generator).playing
    bpy.ops.preferences.addon_disable(module=module)
    yield from window.click(400, 500)
    assert not (runs.any_run() or bpy.app.timers.is_registered(runs._tick))
    bpy.ops.preferences.addon_enable(module=module)
