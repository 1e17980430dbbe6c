"""Reads a generator's pieces, with their shapes where those are needed, as a level of the engine."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from bpy.types import Object, Scene

from wfc_engine.interface import LEVELS, Level, PieceSet, is_tile

from ..generator.cell_space import space_of
from ..generator.settings import settings_of
from ..generator.settings.level import options_of
from ..tags.properties import RawTags
from .forms import form_of
from .surfaces import read_surfaces
from .tiles import read_pieces, read_tiles, with_children

_last_level: dict[Hashable, Level] = {}
_last_shapes: dict[Hashable, dict[str, Any]] = {}


def read_level(scene: Scene, generator: Object, with_shapes: bool = False) -> tuple[Level, dict[str, Object]]:
    """And every piece's object."""
    kind, tagged = settings_of(generator).level.kind, read_pieces(scene, generator)
    if kind == "NONE":
        read_tiles(scene, generator, tagged)  # for the faults that only the scene shows
    raw, objects = {obj.name: tags for obj, tags in tagged.items()}, {obj.name: obj for obj in tagged}
    return level_of(scene, generator, kind, raw, list(tagged), with_shapes), objects


def level_of(
    scene: Scene, generator: Object, kind: str, raw: dict[str, RawTags], pieces: list[Object], with_shapes: bool = False
) -> Level:
    """The last one is kept, since the brush asks for it at every dab."""
    settings, forms = settings_of(generator), None
    if with_shapes or kind != "NONE" or not all(map(is_tile, raw.values())):
        forms = tuple((obj.name, *_forms(parts)) for obj, parts in with_children(pieces).items())
    setting = replace(space_of(generator), shape=(1, 1, 1)), settings.rotations, settings.mirror, settings.geomorph_base
    options = options_of(settings.level, kind.lower()), options_of(settings.level, "dressing")
    key = (repr(raw), forms, setting, kind, options)
    if key not in _last_level:
        shapes = _shapes(scene, pieces, forms) if forms else {}
        level = LEVELS[kind][0](PieceSet(raw, *setting, **shapes), *options)
        _last_level.clear()
        _last_level[key] = level
    return _last_level[key]


def forget_level() -> None:
    """The next is read afresh, whether or not anything seems to have changed."""
    _last_level.clear()
    _last_shapes.clear()


def _forms(parts: list[Object]) -> Iterator[Hashable]:
    """Of a piece, and then of all that hangs from it."""
    for part in parts:
        place = part.matrix_world.to_3x3() if part == parts[0] else part.matrix_local
        faces = len(getattr(part.data, "polygons", ()))
        yield form_of(part), np.array(place).tobytes(), faces, *(slot.name for slot in part.material_slots)


def _shapes(scene: Scene, objects: list[Object], forms: Hashable) -> dict[str, Any]:
    if forms not in _last_shapes:
        surfaces, palette = read_surfaces(scene, objects)
        _last_shapes.clear()
        _last_shapes[forms] = {"surfaces": {obj.name: each for obj, each in surfaces.items()}, "palette": palette}
    return _last_shapes[forms]
