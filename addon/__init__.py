"""WFC Tiles: builds 3D scenes from tiles by Wave Function Collapse."""

import sys
from importlib import import_module

bl_info = {
    "name": "WFC Tiles",
    "description": "Build 3D scenes from tiles by Wave Function Collapse",
    "author": "The WFC Tiles developers",
    "version": (0, 1, 0),
    "blender": (3, 4, 0),
    "location": "3D Viewport > Sidebar > WFC",
    "category": "Add Mesh",
}

# Installed over an older copy, Blender runs this file again, but would keep the old copy's other modules.
if "register" in globals():
    for _name in [name for name in sys.modules if name.startswith(f"{__name__}.")]:
        del sys.modules[_name]
        globals().pop(_name.removeprefix(f"{__name__}."), None)


def register() -> None:
    import_module(".registration", __name__).register()


def unregister() -> None:
    import_module(".registration", __name__).unregister()
