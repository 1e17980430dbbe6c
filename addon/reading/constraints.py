"""Between a generator's list of constraints and the engine's, by way of the form that a JSON tile set has."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any

from bpy.types import Object, Scene

from wfc_engine import Constraint, InputError
from wfc_engine.base.limits import is_whole_number
from wfc_engine.interface import TYPES, entry_of, read_entry

from ..generator.settings import settings_of
from .volumes import cells_inside

_FIELDS = {"stairs": "stair_tiles", "between": "between_tiles", "others": "other_tiles", "within": "box"}
_OWN_FIELDS = {"LONGEST_RUN": {"most": "run"}, "ROUTE_LENGTH": {"least": "steps"}}


def fields_of(kind: str) -> dict[str, str]:
    """For each argument of a kind of constraint, the setting that holds it. Count's `exactly` and a mirror have two."""
    renamed = _FIELDS | _OWN_FIELDS.get(kind, {})
    names = (field.name for field in fields(TYPES[kind.lower()]))
    return {name: renamed.get(name, name) for name in names if name not in ("exactly", "mirror")}


def get_constraints(generator: Object, scene: Scene | None = None) -> list[Constraint]:
    """Those that are enabled. Without a scene, those that count within one of its objects are left out."""
    found = []
    for number, stored in enumerate(settings_of(generator).constraints, 1):
        try:
            if stored.enabled and not (stored.kind == "COUNT" and stored.volume):
                found.append(constraint_from(stored))
            elif stored.enabled and scene:
                count: Any = constraint_from(stored)
                found.append(replace(count, within=cells_inside(scene, generator, stored.volume)))
        except InputError as error:
            raise InputError(f"Constraint {number}: {error}") from None
    return found


def constraint_from(stored: Any) -> Constraint:
    entry = {name: getattr(stored, field) for name, field in fields_of(stored.kind).items()}
    if "cells" in entry:
        entry["cells"] = _cells_in(stored.cells)
    if stored.kind == "HEIGHT_RANGE" and stored.highest < 0:
        del entry["highest"]
    if stored.kind == "SYMMETRY":
        entry["mirror"] = "x" * stored.mirror_x + "y" * stored.mirror_y
        if not entry["mirror"] and stored.turn == "0":
            raise InputError("Symmetry needs a Mirror or a Turn. Choose one, or remove it.")
    elif not (stored.tiles.strip() or entry.get("sockets", "").strip()):
        raise InputError("It names no tiles. Fill in its Tiles, or remove it.")
    if stored.kind == "COUNT":
        if not (stored.least + stored.most).strip():
            raise InputError("Count needs an amount. Fill in At Least or At Most; or both alike, for exactly so many.")
        if stored.least.split() == stored.most.split():
            entry = {"tiles": stored.tiles, "exactly": stored.least}
        entry["within"] = _cells_in(stored.box) or ""
    return read_entry({"type": stored.kind} | {name: value for name, value in entry.items() if str(value).strip()})


def set_constraints(generator: Object, constraints: Sequence[Constraint]) -> None:
    settings = settings_of(generator)
    settings.constraints.clear()
    settings.active_constraint = 0
    for entry in map(entry_of, constraints):
        stored = settings.constraints.add()
        stored.kind = entry["type"].upper()
        if "exactly" in entry:
            entry["least"] = entry["most"] = entry["exactly"]
        for name in ("cells", "within"):
            entry[name] = ", ".join(" ".join(map(str, cell)) for cell in entry.get(name, ()))
        entry["turn"] = math.gcd(entry.get("turn", 0), 360) % 360
        stored.mirror_x, stored.mirror_y = (axis in entry.get("mirror", "") for axis in "xy")
        for name, field in fields_of(stored.kind).items():
            if name in entry:
                setattr(stored, field, type(getattr(stored, field))(entry[name]))


def _cells_in(text: str) -> list[list[int]]:
    words = re.sub(r"[,;()\[\]]", " ", text).split()
    if len(words) % 3 or not all(map(is_whole_number, words)):
        raise InputError(f"Cells are three whole numbers each, as in 0 0 0, 9 4 0, and not '{text}'.")
    return [list(map(int, words[at : at + 3])) for at in range(0, len(words), 3)]
