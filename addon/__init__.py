"""WFC Tiles: builds 3D scenes from tiles by Wave Function Collapse."""

import sys
from importlib import import_module, reload
from types import ModuleType

bl_info = {
    "name": "WFC Tiles",
    "description": "Build 3D scenes from tiles by Wave Function Collapse",
    "author": "The WFC Tiles developers",
    "version": (0, 2, 0),
    "blender": (3, 4, 0),
    "location": "3D Viewport > Sidebar > WFC",
    "category": "Add Mesh",
}


def _reload_on_next_use(module: ModuleType) -> None:
    """Whichever module is imported first then loads what it needs, so no order has to be known."""

    def look_up(name: str) -> object:
        if name.startswith("__") and name != "__path__":
            raise AttributeError(name)  # a tool that only glances at every module
        getattr(sys.modules[module.__name__.rpartition(".")[0]], "__path__", None)  # its package comes first
        if vars(module).pop("__getattr__", None):
            reload(module)
        return getattr(module, name)

    kept = {"__name__": module.__name__, "__spec__": module.__spec__, "__getattr__": look_up}
    vars(module).clear()
    vars(module).update(kept)


# Installed over an older copy, Blender runs this file again, but would keep the old copy's other modules.
if "register" in globals():
    for _name, _module in list(sys.modules.items()):
        if _name.startswith(f"{__name__}."):
            _reload_on_next_use(_module)


def register() -> None:
    import_module(".registration", __name__).register()


def unregister() -> None:
    import_module(".registration", __name__).unregister()
