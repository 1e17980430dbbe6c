"""From an example to a level, with the mouse."""

import bpy

from ..test_example import lawns
from .stories import sections


def story_learning_from_an_example(window, addon):
    with window.within():
        name = lawns()[0].name
        addon("ui.base").frame_view(bpy.context, (26, 9, 0), 24)
    with sections("Learn from an Example"):
        yield from window.press("wfc.learn_example")
        yield from window.until(lambda: "wfc_on" in bpy.data.objects["tree"])
        yield from window.screenshot("learn_example")
    yield from window.press("wfc.generate")
    yield from window.until(lambda: bpy.data.objects[name].children)
