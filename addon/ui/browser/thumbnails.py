"""The pieces' pictures. A panel may not evaluate objects, so it asks for a picture, and a timer makes it."""

from collections.abc import Iterable
from functools import cache
from itertools import islice
from typing import Any

import bpy
import bpy.utils.previews
import numpy as np
from bpy.types import Object, UILayout

from wfc_engine.interface import thumbnail

from ...generating.live.runs import redraw
from ...host.types import the_context
from ...reading.surfaces import read_surfaces
from .state import picked

_SIZE = 96
_AT_ONCE = 12
"""Between two redraws, so that the window stays alive."""

_asked: dict[str, str] = {}
"""For each picture that is waited for, its object's name."""


def draw_thumbnail(layout: UILayout, obj: Object, scale: float) -> None:
    if (key := _ask(obj)) in _asked and not bpy.app.timers.is_registered(_make_some):
        bpy.app.timers.register(_make_some)
    layout.template_icon(0 if key in _asked else _pictures()[key].icon_id, scale=scale)


def make_thumbnails(objects: Iterable[Object]) -> None:
    """At once, for a dialog, which no timer can have drawn again."""
    for obj in objects:
        _ask(obj)
    _make_some(len(_asked))


def forget(*_: object) -> None:
    """The pictures and the picks, which are of the file that is open."""
    if bpy.app.timers.is_registered(_make_some):
        bpy.app.timers.unregister(_make_some)
    _asked.clear()
    picked.clear()
    bpy.utils.previews.remove(_pictures())
    _pictures.cache_clear()


def _ask(obj: Object) -> str:
    # A name may pass to another object, and a mesh may be modelled on.
    key = f"{obj.name} {obj.data and obj.data.name} {obj.dimensions[:]}"
    if key not in _pictures():
        _pictures().new(key).image_size = (_SIZE, _SIZE)
        _asked[key] = obj.name
    return key


def _make_some(count: int = _AT_ONCE) -> float | None:
    names = {key: _asked.pop(key) for key in list(islice(_asked, count))}
    objects = {key: bpy.data.objects[name] for key, name in names.items() if name in bpy.data.objects}
    surfaces, palette = read_surfaces(the_context().scene, list(objects.values()), colours=True)
    for key, obj in objects.items():
        pixels = thumbnail(surfaces[obj], palette, _SIZE)
        _pictures()[key].image_pixels_float.foreach_set(pixels.astype(np.float32).ravel())
    redraw()
    return 0.02 if _asked else None


@cache
def _pictures() -> Any:
    return bpy.utils.previews.new()
