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
from wfc_engine.formats.results import variant_number
from wfc_engine.tiles.editing.rename import NewName
from wfc_engine.tiles.spans import ORIGIN

from .settings import settings_of

FORMAT_VERSION = 1
_PARTIAL = '"partial": true'


def store(generator: Object, kit: TileSet, cells: Ints, seed: int, partial: bool) -> None:
    settings = settings_of(generator)
    used = variants_in(cells)
    numbers = np.full(len(kit.poses) + 1, -1, dtype="<i4")
    numbers[used] = np.arange(len(used))
    document = {
        "version": FORMAT_VERSION,
        "partial": partial,
        "seed": seed,
        "size": cells.shape,
        "variants": [_entry(kit, variant) for variant in used],
        "cells": base64.b64encode(zlib.compress(numbers[cells].tobytes(), 1)).decode(),
    }
    settings.stored_result = json.dumps(document)


def forget(generator: Object) -> None:
    settings_of(generator).stored_result = ""


def is_partial(generator: Object) -> bool:
    return _PARTIAL in settings_of(generator).stored_result[:40]


def rename_tiles(generator: Object, new_name: NewName) -> None:
    with suppress(InputError):
        document = _document(generator)
        variants = [[new_name(tile) or tile, *rest] for tile, *rest in document["variants"]]
        if variants != document["variants"]:
            settings_of(generator).stored_result = json.dumps(document | {"variants": variants})


def seed_and_size(generator: Object) -> tuple[int, Cell]:
    document = _document(generator)
    return document["seed"], tuple(document["size"])


def load(generator: Object, kit: TileSet, shape: Cell) -> Ints:
    """`[x, y, z]` in `kit`'s numbers, cut or padded to `shape`. -1 where there was nothing, or its tile is gone."""
    settings, document = settings_of(generator), _document(generator)
    numbers = [_number(kit, *entry) for entry in document["variants"]]
    saved = np.frombuffer(zlib.decompress(base64.b64decode(document["cells"])), "<i4").reshape(document["size"])
    overlap = tuple(slice(min(old, new)) for old, new in zip(saved.shape, shape, strict=True))
    cells = np.full(shape, -1, dtype=np.int32)
    cells[overlap] = np.array([*numbers, -1])[saved[overlap]]
    # A big tile may have been cut by a smaller size, or been given another span.
    return kit.rules.parts.only_whole(cells, Grid(shape, tuple(settings.periodic))) if kit.rules.parts else cells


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
