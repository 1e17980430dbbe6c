"""From meshes with no tags to a town, with the mouse."""

import bpy

from wfc_engine.tests.box_kits import TOWN_SIDES, box

from ..scenes import add_generator
from ..test_detecting import add_piece, add_town, all_tags
from .stories import sections

_COLOURS = [(0.2, 0.5, 0.12, 1), (0.12, 0.12, 0.14, 1), (0.1, 0.4, 0.8, 1), (0.05, 0.3, 0.08, 1)]


def story_detect_tags_a_kit_and_takes_in_a_prop(window, addon):
    with window.within():
        pieces = [*add_town().values(), add_piece("pebble", box((0, 0.2), (0, 0.2), (0, 0.2)))]
        for number, piece in enumerate(pieces):
            piece.location = (1.5 * (number % 5), -2 - 1.5 * (number // 5), 0)
            for material, colour in zip(piece.data.materials, _COLOURS, strict=True):
                material.diffuse_color = colour
        name = add_generator().name
        addon("ui.base").frame_view(bpy.context, (6, 3, 0), 8)
        bpy.ops.ed.undo_push()
    yield from window.screenshot("detect_before")
    yield from window.press("wfc.detect")
    yield from window.until(all_tags)
    assert set(all_tags()) == set(TOWN_SIDES)
    yield from window.key("Z", ctrl=True)
    yield from window.until(lambda: not all_tags(), seconds=10)
    yield from window.press("wfc.detect")
    yield from window.until(all_tags)
    yield from window.press("wfc.generate")
    yield from window.until(lambda: bpy.data.objects[name].children)
    with sections("Detect"):
        yield from window.screenshot("detect")
        yield from window.press("wfc.take_in")
        yield from window.until(lambda: "pebble" in all_tags(), seconds=10)
