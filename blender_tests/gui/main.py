"""Run inside Blender's window by `tools/dev.py click`. Arguments after -- pick stories by name."""

import importlib
import sys
import traceback
from pathlib import Path

import bpy

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from blender_tests.gui import stories
from blender_tests.gui.window import Window
from tools import sandbox


class Watchful:
    """Blender only prints what goes wrong in a panel or an overlay."""

    def __init__(self, stream):
        self.stream, self.alarmed = stream, False

    def write(self, text):
        self.alarmed |= "Traceback" in text
        return self.stream.write(text)

    def flush(self):
        self.stream.flush()


def play():
    yield 1.0
    module, window, wanted = sandbox.install(), Window(), sys.argv[sys.argv.index("--") + 1 :]
    if "film_" not in wanted:
        # Smooth edges are slow without a graphics card, and only the manual's pictures need them.
        bpy.context.preferences.system.viewport_aa = "OFF"
        bpy.context.preferences.system.use_overlay_smooth_wire = False
    yield from window.key("ESC")
    yield from window.open_tab()
    failed = passed = 0
    files = sorted(Path(__file__).parent.glob("*stories.py"))
    everything = {
        k: v for file in files for k, v in vars(importlib.import_module(f"blender_tests.gui.{file.stem}")).items()
    }
    for name, story in everything.items():
        if name.startswith(("story_", "film_")) and any(word in name for word in wanted or ["story_"]):
            sys.stderr.alarmed = False
            try:
                yield from stories.clean_slate(window)
                yield from story(window, lambda name="": importlib.import_module(f"{module}.{name}".rstrip(".")))
                assert not sys.stderr.alarmed, "an error was printed"
                passed += 1
            except Exception:
                failed += 1
                print(f"FAILED {name}\n{traceback.format_exc()}", flush=True)
                yield from window.screenshot(f"failed_{name}")
    print(f"window: {passed} passed, {failed} failed")
    sandbox.leave(int(failed > 0 or not passed))


def beat(script=play()):  # noqa: B008
    try:
        return next(script)
    except Exception:
        traceback.print_exc()
        sandbox.leave(1)


sys.stderr = Watchful(sys.stderr)
bpy.context.preferences.view.show_splash = bpy.context.preferences.view.show_tooltips = False
bpy.context.preferences.view.smooth_view = 0
bpy.app.timers.register(beat, persistent=True)
