"""What an object has besides its mesh that its copies must have too."""

from __future__ import annotations

from typing import Any, cast

from bpy.types import Object

from wfc_engine.interface import tag_name

_USUAL = {
    "color": (1.0, 1.0, 1.0, 1.0),
    "pass_index": 0,
    "lightgroup": "",
    "is_holdout": False,
    "is_shadow_catcher": False,
    **{f"visible_{ray}": True for ray in ("camera", "diffuse", "glossy", "transmission", "volume_scatter", "shadow")},
}

Look = tuple[tuple[str, Any], ...]
"""The settings of an object that change how it renders, where they are not the usual ones."""
USUAL_LOOK: Look = ()


def look_of(obj: Object) -> Look:
    values = {name: getattr(obj, name) for name in _USUAL} | {"color": tuple(cast(Any, obj.color))}
    return tuple((name, value) for name, value in values.items() if value != _USUAL[name])


def set_look(obj: Object, look: Look) -> None:
    for name, value in look:
        setattr(obj, name, value)


def game_properties(obj: Object) -> dict[str, Any]:
    """The user's custom properties as plain data: neither tags, nor what Blender and add-ons keep there."""
    known = obj.bl_rna.properties
    keys = [key for key in obj.keys() if not (key.startswith("_") or key in known or tag_name(key))]  # noqa: SIM118
    return {key: value for key in keys if (value := _plain(obj[key])) is not None}


def _plain(value: Any) -> Any:
    if hasattr(value, "to_dict"):
        return {key: _plain(each) for key, each in value.items()}
    if hasattr(value, "to_list") or isinstance(value, list):
        return [_plain(each) for each in value]
    if isinstance(value, float):
        return value if abs(value) < float("inf") else None
    return value if isinstance(value, str | int) else getattr(value, "name", None)
