"""The rules view, in the window."""

from contextlib import contextmanager

import bpy
import numpy as np

from ..scenes import add_generator, add_object, boxes_mesh, data_blocks
from .stories import add_example, clean_slate, opened, replaced


@contextmanager
def only_panels(addon, *labels):
    """A script cannot fold a panel, so the others are taken away."""
    classes = addon("registration")._CLASSES
    panels = [cls for cls in classes if issubclass(cls, bpy.types.Panel)]
    others = [cls for cls in panels if cls.bl_label not in labels or hasattr(cls, "bl_parent_id")]
    with replaced(panels, [opened(cls) for cls in panels if cls not in others]):
        yield
    bpy.context.window_manager.wfc_rules.show_sockets = False


def look_at(window, point, distance):
    view = window.area.spaces.active.region_3d
    view.view_location, view.view_distance = point, distance
    yield 0.2


def select(window, name):
    with window.within():
        bpy.ops.wfc.select(name=name)
        bpy.ops.ed.undo_push()


def story_rules_are_seen_painted_and_forbidden(window, addon):
    hall = boxes_mesh("Hall", ((-0.9, -0.9, 0), (2.9, 0.9, 1.2)), ((-0.9, -0.9, 1.2), (0.9, 0.9, 1.9)))
    add_object("Hall", hall, wfc_span="2 1 1", wfc_sides="wall wall door wall door wall", wfc_top="roof air")
    hut = boxes_mesh("Hut", ((-0.9, -0.5, 0), (0.9, 0.5, 1.2)))
    add_object("Hut", hut, wfc_sides="wall", wfc_symmetry="X").location = (-4, 0, 0)
    with window.within():
        add_generator(size=(3, 3, 2)).location = (0, 14, 0)
    select(window, "Hut")
    view, objects, door = bpy.context.window_manager.wfc_rules, bpy.data.objects, (2, -1, 1)
    yield from look_at(window, (0.5, 0, 1), 15)
    with only_panels(addon, "Tile"):
        yield from window.until(lambda: addon("ui.rules.mesh_check")._measured, 10)
        yield from window.screenshot("false_letter")
    select(window, "Hall")
    with only_panels(addon, "Rules"):
        plain = yield from window.screenshot("sockets_big")
        view.show_sockets, view.socket = True, "gate"
        shown = yield from window.screenshot("sockets_big")
        assert (np.abs(shown - plain)[:, : window.region("UI").x].max(axis=2) > 0.2).sum() > 5000

        yield from window.press("wfc.paint_socket")
        yield from window.click(*window.pixel_of(door))
        assert objects["Hall"]["wfc_sides"] == "wall wall door gate door wall"
        yield from window.click(*window.pixel_of((-4.5, -1, 0.4)), ctrl=True)
        assert view.socket == "wall"
        yield from window.key("ESC")
        yield from window.key("Z", ctrl=True)
        yield from window.until(lambda: bpy.data.objects["Hall"]["wfc_sides"].split()[3] == "wall", 10)

        before = data_blocks()
        with window.within():
            bpy.ops.wfc.show_fits("INVOKE_DEFAULT")
        yield from window.click(*window.pixel_of(door))
        yield from window.until(lambda: bpy.data.collections, 10)
        yield from window.screenshot("fits_big")
        count = len(bpy.data.objects)
        bpy.context.window_manager.wfc_rules.row = 1
        with window.within():
            bpy.ops.wfc.forbid_pair("INVOKE_DEFAULT")
        assert "Hall" in bpy.data.objects["Hall"]["wfc_never"]
        assert len(bpy.data.objects) < count
        with window.within():
            bpy.ops.wfc.clear_layout("INVOKE_DEFAULT")
        assert data_blocks() == before


def film_rules(window, addon):
    for kit, name in (("CASTLE", "sockets"), ("HEX_ISLAND", "sockets_hexagons")):
        yield from clean_slate(window)
        generator = yield from add_example(window, kit)
        tiles = generator.wfc.tiles.all_objects
        varied = [tile for tile in tiles if len(set(tile.get("wfc_sides", "").split())) > 1 and tile.type == "MESH"]
        tile = min(varied, key=lambda tile: (">" not in tile["wfc_sides"], tile.location.y - tile.location.x))
        select(window, tile.name)
        with only_panels(addon, "Rules", "Tile"):
            bpy.context.window_manager.wfc_rules.show_sockets = True
            yield from look_at(window, tile.location, 6 * generator.wfc.cell_size[0])
            yield from window.screenshot(name)
            bpy.context.window_manager.wfc_rules.show_sockets = False
            with window.within():
                bpy.ops.wfc.show_variants()
            yield from window.screenshot(name.replace("sockets", "variants"))
            with window.within():
                bpy.ops.wfc.show_fits(face="+x" if kit == "CASTLE" else "2")
        with only_panels(addon, "Rules"):
            yield from window.screenshot(name.replace("sockets", "fits"))
