"""Saves what the user has changed in a kit, and applies it to another import of that kit."""

from __future__ import annotations

import json
import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from bpy.types import Object, PropertyGroup, Scene

from wfc_engine import InputError
from wfc_engine.base.errors import did_you_mean
from wfc_engine.interface import (
    TAGS_THAT_NAME_TILES,
    KitFile,
    Paint,
    Surface,
    blamed_on,
    read_kit,
    read_text,
    renamed_in_tag,
    require_writable,
    tag_name,
    whole,
)

from ..editing.renames import rename_in_settings
from ..generator.settings import settings_of
from ..host.libraries import require_local
from ..reading.surfaces import read_surfaces
from ..tags.detect_record import own_tags
from ..tags.properties import set_tag
from .catalogue import catalogue
from .detect.candidates import Candidates
from .detect.run import Found, detect
from .files import as_property, set_tile_settings, tile_set_file

_GROUPS = ("detect", "level")
_SINGLE = ("cell_size", "origin")


def save_kit(scene: Scene, generator: Object, path: Path) -> int:
    """Returns how many pieces have tags of the user's."""
    pieces = [entry.obj for entry in catalogue(scene, generator)]
    if not pieces:
        raise InputError("There is no kit to save. Press Detect, or select some meshes and press Tag Selected.")
    tags = {obj.name: own for obj in pieces if (own := own_tags(obj))}
    settings = {path: _plain(getattr(owner, name)) for path, owner, name in _settings(settings_of(generator))}
    saved = KitFile(tile_set_file(generator, tags), settings, _shapes(scene, pieces), bool(Found.of(generator).summary))
    read_kit(saved.text())  # a file that could not be read back is not written
    require_writable(path)
    with whole(path) as draft:
        draft.write_text(saved.text(), encoding="utf-8")
    return len(tags)


def apply_kit(scene: Scene, generator: Object, path: Path) -> list[str]:
    """Returns the corrected pieces that this import lacks. A file that is refused changes nothing."""
    for view_layer in scene.view_layers:
        view_layer.update()
    candidates = Candidates(scene, generator)
    with blamed_on(path):
        saved = read_kit(read_text(path))
        marks = dict.fromkeys(saved.tile_set.tiles, "") | {name: str(mark) for name, mark in saved.shapes.items()}
        pieces = {obj.name: obj for obj in (*candidates.pieces, *candidates.helpers)}
        pieces |= {obj.name: obj for obj in candidates.pool if obj.name in marks}
        names = _paired(marks, _shapes(scene, list(pieces.values())))
        if not names:
            raise InputError("None of its pieces is in this kit. Import the kit that it was saved from.")
        require_local(*(pieces[names[name]] for name in saved.tile_set.tiles if name in names))
        _set(generator, saved.settings)
    set_tile_settings(generator, saved.tile_set)
    rename_in_settings(generator, names.get)
    if saved.detect:
        detect(scene, generator)  # as the user did, so that a corrected socket has one to differ from
    for name, tags in saved.tile_set.tiles.items():
        for key, value in tags.items() if name in names else ():
            if tag := tag_name(key):
                text = renamed_in_tag(tag, str(value), names.get) if tag in TAGS_THAT_NAME_TILES else value
                set_tag(pieces[names[name]], tag, as_property(text))
    if saved.detect and saved.tile_set.tiles:
        detect(scene, generator)
    _set(generator, saved.settings)
    return [name for name in saved.tile_set.tiles if name not in names]


def _paired(saved: Mapping[str, str], present: Mapping[str, str]) -> dict[str, str]:
    """For each saved name, this import's. Blender numbers names as they come, so the shape is asked first."""

    def stem(name: str) -> str:
        return re.sub(r"\.\d{3,}$", "", name)

    likenesses: list[Callable[[str, str], Hashable]] = [
        lambda name, mark: (name, mark),
        lambda name, mark: (stem(name), mark),
        lambda name, _: name,
        lambda name, _: stem(name),
        lambda name, mark: mark or name,
    ]
    names: dict[str, str] = {}
    for likeness in likenesses:
        free, taken = defaultdict(list), set(names.values())
        for name in sorted(present.keys() - taken):
            free[likeness(name, present[name])].append(name)
        for name in sorted(saved.keys() - names.keys()):
            if alike := free[likeness(name, saved[name])]:
                names[name] = alike.pop(0)
    return names


def _shapes(scene: Scene, pieces: list[Object]) -> dict[str, str]:
    surfaces, palette = read_surfaces(scene, pieces)
    return {obj.name: _mark(surface, palette) for obj, surface in surfaces.items()}


def _mark(surface: Surface, palette: list[Paint]) -> str:
    """The same wherever the origin lies, and in whatever order the faces come."""
    if not len(surface) or not np.isfinite(surface.triangles).all():
        return ""
    size = np.ptp(surface.box, axis=0)
    middles = (surface.triangles.mean(axis=1) - surface.box[0]) / (size.max() or 1)
    parts = sorted(
        (palette[number].name, *np.rint(997 * middles[surface.paints == number].mean(axis=0)).tolist())
        for number in np.unique(surface.paints)
    )
    return f"{len(surface)}-{zlib.crc32(repr(parts).encode(errors='replace')):08x}"


def _settings(group: Any, prefix: str = "") -> Iterator[tuple[str, Any, str]]:
    """The path, the owner and the name of each setting that belongs with a kit."""
    for field in (field for field in group.bl_rna.properties if field.is_runtime and not field.is_hidden):
        name = field.identifier
        if isinstance(getattr(group, name), PropertyGroup) and (prefix or name in _GROUPS):
            yield from _settings(getattr(group, name), f"{prefix}{name}.")
        elif field.type not in ("POINTER", "COLLECTION") and ((prefix and name != "name") or name in _SINGLE):
            yield prefix + name, group, name


def _set(generator: Object, values: Mapping[str, Any]) -> None:
    """All of them or none."""
    known = {path: (owner, name) for path, owner, name in _settings(settings_of(generator))}
    before = {path: _plain(getattr(*known[path])) for path in known}
    for path, value in values.items():
        try:
            is_quoted = isinstance(value, str) and not isinstance(before[path], str)
            setattr(*known[path], json.loads(value.lower()) if is_quoted else value)
        except (KeyError, TypeError, ValueError, OverflowError):
            for each, old in before.items():
                setattr(*known[each], old)
            mend = f"Write a value such as {before[path]!r}." if path in known else did_you_mean(path, known).strip()
            raise InputError(f"The setting '{path}' cannot be {value!r}. {mend or 'Delete it.'}") from None


def _plain(value: Any) -> Any:
    return value if isinstance(value, str | int | float) else list(value)
