"""From a few variations to a file."""

import tempfile
from pathlib import Path

import bpy

from ..scenes import glb_document
from .stories import add_example, sections


def story_picking_a_variation_and_exporting_it(window, addon):
    generator = yield from add_example(window, "HEX_ISLAND", output="INSTANCES")
    with sections("Output", "Variations"), tempfile.TemporaryDirectory() as folder:
        yield from window.press("wfc.generate")
        yield from window.press("wfc.variations")
        yield from window.until(lambda: len(generator.children) == 13)
        yield from window.screenshot("variations")
        seed, scene = generator.wfc.seed, window.window.scene
        yield from window.press("wfc.pick_variation")
        yield from window.until(lambda: (generator.wfc.seed, len(generator.children)) == (seed + 1, 1))

        yield from window.press("wfc.export")
        windows = bpy.context.window_manager.windows
        yield from window.until(lambda: len(windows) == 2)
        yield 0.5
        browser = windows[1].screen.areas[0]
        browser.spaces.active.params.directory = folder.encode()
        with bpy.context.temp_override(window=windows[1], area=browser):
            bpy.ops.file.execute()
        yield from window.until(lambda: len(windows) == 1 and list(Path(folder).iterdir()))
        assert len(glb_document(Path(folder) / "Hex_Island.glb")["nodes"]) > 50
        assert (window.window.scene, len(bpy.data.scenes)) == (scene, 1)
