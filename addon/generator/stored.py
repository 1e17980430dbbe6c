"""The solved grid, as the .blend keeps it. A later release may solve differently, so a seed alone would not do."""

from __future__ import annotations

import base64
import json
import zlib
from contextlib import suppress
from typing import Any

import numpy as np
from bpy.types import Object

from wfc_engine import Grid, InputError, Rotation, TileSet
from wfc_engine.base.arrays import Cell, Ints, variants_in
from wfc_engine.interface import ORIGIN, ROLES, CellSpace, NewName, Placements, SurfaceSpace, variant_number

from .settings import settings_of

FORMAT_VERSION = 2
_PARTIAL = '"partial": true'
_COLUMNS = {"piece": ("<i4", ()), "matrix": ("<f4", (4, 4)), "role": ("i1", ()), "cell": ("<i4", (3,))}


def store(
    generator: Object,
    kit: TileSet,
    space: CellSpace,
    cells: Ints,
    seed: int,
    partial: bool,
    placed: Placements | None = None,
) -> None:
    """`seed` is that of the last whole solve. `placed` is for an output whose objects do not tell their pieces."""
    settings = settings_of(generator)
    used = variants_in(cells)
    numbers = np.full(len(kit.poses) + 1, -1, dtype="<i4")
    numbers[used] = np.arange(len(used))
    document: dict[str, Any] = {
        "version": FORMAT_VERSION,
        "partial": partial,
        "seed": seed,
        "size": cells.shape,
        "variants": [_entry(kit, variant) for variant in used],
        "cells": _packed(numbers[cells], "<i4"),
    }
    if isinstance(space, SurfaceSpace):
        document["surface"] = space.grid.topology
    if placed is not None:
        columns = {name: _packed(getattr(placed, name), kind) for name, (kind, _) in _COLUMNS.items()}
        document["placements"] = {"names": placed.names, "roles": ROLES, **columns}
    settings.stored_result = json.dumps(document)


def forget(generator: Object) -> None:
    settings_of(generator).stored_result = ""


def is_partial(generator: Object) -> bool:
    return _PARTIAL in settings_of(generator).stored_result[:40]


def rename_tiles(generator: Object, new_name: NewName) -> None:
    with suppress(InputError):
        document = _document(generator)
        variants = [[new_name(tile) or tile, *rest] for tile, *rest in document["variants"]]
        renamed = document | {"variants": variants}
        if placed := document.get("placements"):
            renamed["placements"] = placed | {"names": [new_name(name) or name for name in placed["names"]]}
        if renamed != document:
            settings_of(generator).stored_result = json.dumps(renamed)


def seed_and_size(generator: Object) -> tuple[int, Cell]:
    document = _document(generator)
    return document["seed"], tuple(document["size"])


def load(generator: Object, kit: TileSet, space: CellSpace) -> Ints:
    """`[x, y, z]` in `kit`'s numbers, cut or padded to the space. -1 where there was nothing, or its tile is gone."""
    settings, document, shape = settings_of(generator), _document(generator), space.shape
    on_a_surface = isinstance(space, SurfaceSpace)
    if settings.surface and not on_a_surface:
        raise InputError("That works only on a plain grid, and this generator has a Surface.")
    if document.get("surface") != (space.grid.topology if isinstance(space, SurfaceSpace) else None):
        raise InputError(
            "The Surface, or the way that its faces meet, has changed since the result was made. Press Generate."
        )
    numbers = [_number(kit, *entry) for entry in document["variants"]]
    saved = _unpacked(document["cells"], "<i4").reshape(document["size"])
    overlap = tuple(slice(min(old, new)) for old, new in zip(saved.shape, shape, strict=True))
    cells = np.full(shape, -1, dtype=np.int32)
    cells[overlap] = np.array([*numbers, -1])[saved[overlap]]
    # A big tile may have been cut by a smaller size, or been given another span.
    parts = None if on_a_surface else kit.rules.parts
    return parts.only_whole(cells, Grid(shape, tuple(settings.periodic))) if parts else cells


def load_placements(generator: Object) -> Placements | None:
    if (saved := _document(generator).get("placements")) is None:
        return None
    piece, matrix, role, cell = (_unpacked(saved[name], kind).reshape(-1, *to) for name, (kind, to) in _COLUMNS.items())
    roles = np.array([ROLES.index(name) for name in saved["roles"]], dtype=np.int8)
    return Placements(tuple(saved["names"]), piece, matrix, roles[role], cell)


def _packed(values: Ints, kind: str) -> str:
    return base64.b64encode(zlib.compress(values.astype(kind, copy=False).tobytes(), 1)).decode()


def _unpacked(text: str, kind: str) -> Ints:
    return np.frombuffer(zlib.decompress(base64.b64decode(text)), kind)


def _document(generator: Object) -> dict[str, Any]:
    if not (text := settings_of(generator).stored_result):
        raise InputError(f"'{generator.name}' has no result yet. Press Generate first.")
    document: dict[str, Any] = json.loads(text)
    if document["version"] > FORMAT_VERSION:
        raise InputError(f"The result of '{generator.name}' was saved by a newer WFC Tiles. Update the add-on.")
    return document


def _entry(kit: TileSet, variant: int) -> list[object]:
    pose, cell = kit.poses[variant], kit.drawn_cells[variant]
    return [pose.tile, str(pose.rotation), *(() if cell == ORIGIN else cell)]


def _number(kit: TileSet, tile: str, turn: str, x: int = 0, y: int = 0, z: int = 0) -> int:
    try:
        return variant_number(kit, tile, Rotation.parse(turn), (x, y, z))
    except InputError:
        return -1
