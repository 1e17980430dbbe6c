"""Sets any of a generator's settings from text, for `--set`."""

from __future__ import annotations

import re
from argparse import ArgumentTypeError
from typing import Any

import bpy
from bpy.types import Object

from wfc_engine import InputError
from wfc_engine.base.errors import did_you_mean, listing
from wfc_engine.interface import values

from . import settings_of

_DATA = {"Collection": "collections", "Object": "objects", "Image": "images"}
_COMPONENTS = {"x": 0, "y": 1, "z": 2, "0": 0, "1": 1, "2": 2}


def override(generator: Object, name: str, text: str) -> None:
    """`name` is a path below `obj.wfc`, such as `mirror`, `size.z`, `border_top.mode` or `zones[0].factor`."""
    try:
        _set(settings_of(generator), re.findall(r"[^.\[\]\s]+", name) or [name], text)
    except ArgumentTypeError as error:
        raise InputError(f"--set {name}: {error}") from None


def _set(owner: Any, path: list[str], text: str) -> None:
    name, *rest = path
    fields = _fields(owner)
    if name not in fields:
        hint = did_you_mean(name, fields) or f" The settings are {listing(fields, most=50)}."
        raise ArgumentTypeError(f"there is no setting '{name}'.{hint}")
    field, value = fields[name], getattr(owner, name)
    if field.type == "COLLECTION":
        if len(rest) < 2 or rest[0] not in map(str, range(len(value) + 1)):
            raise ArgumentTypeError(f"name a part of an entry, as in {name}[0].PART. Entry {len(value)} is a new one.")
        _set(value.add() if int(rest[0]) == len(value) else value[int(rest[0])], rest[1:], text)
    elif isinstance(value, bpy.types.PropertyGroup):
        if not rest:
            raise ArgumentTypeError(f"name one of its parts, which are {listing(_fields(value), most=50)}.")
        _set(value, rest, text)
    elif getattr(field, "is_array", False) and len(rest) == 1 and rest[0] in _COMPONENTS:
        value[_COMPONENTS[rest[0]]] = _read(field, text)
    elif rest:
        raise ArgumentTypeError(f"'{name}' has no part '{rest[0]}'.")
    elif getattr(field, "is_array", False):
        read = values.axes(text) if field.type == "BOOLEAN" else [_read(field, part) for part in values.three(text)]
        setattr(owner, name, read)
    else:
        _assign(owner, name, _read(field, text))


def _fields(group: Any) -> dict[str, Any]:
    own = (each for each in group.bl_rna.properties if each.is_runtime and not each.is_hidden)
    return {each.identifier: each for each in own if each.identifier != "name"}


def _assign(owner: Any, name: str, value: object) -> None:
    setattr(owner, name, value)
    if name in ("tiles", "socket") and hasattr(owner, "socket") and hasattr(owner, "mode"):
        owner.mode = name.upper()  # or the border would stay free, and the value have no effect


def _read(field: Any, text: str) -> object:
    """Blender would clamp a number out of range without a word."""
    match field.type:
        case "BOOLEAN":
            return values.flag(text)
        case "INT":
            return values.whole_number(text, field.hard_min, field.hard_max)
        case "FLOAT":
            return values.number(text, field.hard_min, field.hard_max)
        case "ENUM":
            return _item(field, text)
        case "POINTER":
            return _data_block(field.fixed_type.identifier, text)
    return text


def _item(field: Any, text: str) -> str:
    word = "_".join(text.upper().replace("-", " ").split()) if text.strip()[:1] != "-" else text.strip().upper()
    for item in field.enum_items:
        if word == item.identifier or text.strip().lower() == item.name.lower():
            return str(item.identifier)
    raise ArgumentTypeError(f"'{text}' is not {listing(field.enum_items.keys(), most=12, last='or')}")


def _data_block(kind: str, name: str) -> object:
    blocks = getattr(bpy.data, _DATA[kind])
    if name and name not in blocks:
        raise ArgumentTypeError(f"there is no {kind.lower()} '{name}'.{did_you_mean(name, blocks.keys())}")
    return blocks[name] if name else None
