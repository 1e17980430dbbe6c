"""The kind of level and its options, made from the fields that the engine declares."""

from __future__ import annotations

from dataclasses import Field, fields
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, PointerProperty, StringProperty

from wfc_engine.interface import LEVELS, DressingOptions

LEVEL_ITEMS = [(kind, label, text, number) for number, (kind, (_, label, text)) in enumerate(LEVELS.items())]
OPTIONS = {kind.lower(): level.Options for kind, (level, _, _) in LEVELS.items() if fields(level.Options)}
OPTIONS["dressing"] = DressingOptions


def options_of(level: Any, name: str) -> Any:
    """One group of `obj.wfc.level`, as the engine takes it. None for a kind that has no options."""
    if name not in OPTIONS:
        return None
    return OPTIONS[name](**{each.name: getattr(getattr(level, name), each.name) for each in fields(OPTIONS[name])})


def _property(option: Field[Any]) -> Any:
    default: Any = option.default
    about, (least, most) = option.metadata, option.metadata["range"]
    told = {"name": about["label"], "description": about["text"], "default": default}
    if about["choices"]:
        choices = enumerate(about["choices"].items())
        return EnumProperty(
            items=[(word, word.replace("_", " ").title(), text, n) for n, (word, text) in choices], **told
        )
    if isinstance(default, bool | str):
        return (BoolProperty if isinstance(default, bool) else StringProperty)(**told)
    if isinstance(default, int):
        return IntProperty(min=least, max=most, **told)
    return FloatProperty(min=least, max=most, subtype="FACTOR", **told)


def _group(name: str, properties: dict[str, Any]) -> Any:
    return type(f"WFC{name.title()}Settings", (bpy.types.PropertyGroup,), {"__annotations__": properties})


_GROUPS = {
    name: _group(name, {each.name: _property(each) for each in fields(options)}) for name, options in OPTIONS.items()
}
LevelSettings = _group(
    "level",
    {"kind": EnumProperty(name="Level", description="What kind of level is made", items=LEVEL_ITEMS)}
    | {
        name: PointerProperty(name=name.title(), description=f"The options of {name}", type=group)
        for name, group in _GROUPS.items()
    },
)
CLASSES = (*_GROUPS.values(), LevelSettings)
