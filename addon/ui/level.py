"""The kind of level and its sliders, in the first panel."""

from __future__ import annotations

from dataclasses import fields

from bpy.types import Object, UILayout

from ..generator.settings import settings_of
from ..generator.settings.level import OPTIONS


def draw_level(layout: UILayout, generator: Object, has_props: bool) -> None:
    level = settings_of(generator).level
    split = layout.split(factor=0.27)
    split.label(text="Level")
    split.prop(level, "kind", text="")
    column = layout.column(align=True)
    for name in OPTIONS:
        if name == level.kind.lower() or (name == "dressing" and has_props):
            for option in fields(OPTIONS[name]):
                column.prop(getattr(level, name), option.name)
