"""Installs a freshly built zip in a Blender that keeps nothing: the `bpy` wheel, or the executable that runs this."""

from __future__ import annotations

import os
import shutil
import sys
import tempfile
from pathlib import Path
from typing import NoReturn

import build_addon

_HOME = "WFC_SANDBOX"


def environment(home: Path) -> dict[str, str]:
    """Variables that keep Blender out of the user's own profile."""
    (home / "blender").mkdir(parents=True, exist_ok=True)
    return {_HOME: str(home), "HOME": str(home), "BLENDER_USER_RESOURCES": str(home / "blender")}


def install() -> str:
    """Returns the add-on's module name. With the wheel, call it before anything imports `bpy`."""
    if _HOME not in os.environ or (os.environ.pop("PYTEST_XDIST_WORKER", "") and "bpy" not in sys.modules):
        if "bpy" in sys.modules:
            raise RuntimeError("Blender has already read the user's profile. Start it with sandbox.environment().")
        os.environ.update(environment(Path(tempfile.mkdtemp(prefix="wfc-sandbox-"))))
    import bpy

    archive = str(build_addon.build(Path(os.environ[_HOME])))
    if bpy.app.version >= (4, 2):
        bpy.ops.extensions.package_install_files(filepath=archive, repo="user_default", enable_on_install=True)
        module = f"bl_ext.user_default.{build_addon.PACKAGE}"
    else:
        bpy.ops.preferences.addon_install(filepath=archive)
        bpy.ops.preferences.addon_enable(module=(module := build_addon.PACKAGE))
    bpy.ops.wm.save_userpref()
    return module


def leave(status: int) -> NoReturn:
    """The wheels can crash or hang as Python shuts down, which would lose the status."""
    sys.stdout.flush()
    sys.stderr.flush()
    home = Path(os.environ.get(_HOME, ""))
    if home.name.startswith("wfc-sandbox-"):
        shutil.rmtree(home, ignore_errors=True)
    os._exit(status)
