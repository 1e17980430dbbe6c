"""Gives the generator the settings that Detect chose, but for those that the user has changed."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from bpy.types import Object

from ...generator.settings import settings_of


def apply_settings(generator: Object, chosen: Mapping[str, Any], earlier: Mapping[str, Any]) -> dict[str, Any]:
    """Takes back what an `earlier` run wrote and this one does not. Returns what Detect has now written."""
    written: dict[str, Any] = {}
    for path in {**earlier, **chosen}:
        parents, name, index = re.findall(r"^(?:(.+)\.)?(\w+)(?:\[(\d)\])?$", path)[0]
        owner: Any = settings_of(generator).path_resolve(parents) if parents else settings_of(generator)
        field = owner.bl_rna.properties[name]
        default = field.default_array[int(index)] if index else field.default
        if owner.path_resolve(path.rpartition(".")[2]) != earlier.get(path, default):
            written |= {path: earlier[path]} if path in earlier else {}
            continue
        if index:
            getattr(owner, name)[int(index)] = chosen.get(path, default)
        else:
            setattr(owner, name, chosen.get(path, default))
        if path in chosen:
            written[path] = owner.path_resolve(path.rpartition(".")[2])
    return written
