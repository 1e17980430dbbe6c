"""Every test here runs on real Blender, with the add-on installed from a freshly built zip."""

import atexit
import importlib

import pytest

from tools import sandbox

MODULE = sandbox.install()

import bpy  # noqa: E402  (only now may the wheel start, with its throw-away profile)


def pytest_sessionfinish(exitstatus):
    if not bpy.app.binary_path:
        atexit.register(sandbox.leave, int(exitstatus))


@pytest.fixture(autouse=True)
def empty_scene():
    bpy.ops.wm.read_homefile(use_empty=True)


@pytest.fixture
def addon():
    """`addon("generator.stored")` is that module of the installed add-on, and `addon()` its package."""
    return lambda name="": importlib.import_module(f"{MODULE}.{name}".rstrip("."))
