"""When a tile is renamed, the tags and settings that name it follow. Nothing is written on the tiles to that end."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

import bpy
from bpy.types import Depsgraph, Object, Scene

from wfc_engine.interface import SQUARE, TAGS_THAT_NAME_TILES, Names, NewName, renamed_in_list, renamed_in_tag, tag_name

from ..generator import stored
from ..generator.objects import is_generator, was_made
from ..generator.settings import settings_of
from ..placing.standing import rename_pieces
from ..tags.properties import raw_tags

_COPY = re.compile(r"(.+)\.\d{3,}", re.DOTALL)

# The one place that holds objects. They are let go before every undo and load.
_watched: dict[str, Object] = {}
_renamed: dict[str, str] = {}
"""Every rename since the file was opened, since a redo brings back the new name without the new tags."""


def follow(*_: object) -> None:
    fresh = _fresh_renames()
    before = Names(_watched, SQUARE)
    for old, new in fresh.items():
        _renamed.update({first: new for first, last in _renamed.items() if last == old} | {old: new})
    tagged = [obj for obj in bpy.data.objects if raw_tags(obj)]
    if _renamed:
        present = {*_watched, *(obj.name for obj in tagged)} - fresh.keys()
        for old in [old for old, new in _renamed.items() if old in present and new in present]:
            del _renamed[old]  # the name has gone to another tile
        gone = Names((old for old, new in _renamed.items() if old not in present and new in bpy.data.objects), SQUARE)

        def new_name(name: str) -> str | None:
            return fresh.get(before.find(name) or "") or _renamed.get(gone.find(name) or "")

        _rewrite(tagged, filter(is_generator, bpy.data.objects), new_name)
    _watched.clear()
    _watch(tagged)


def follow_copies(scene: Scene, generator: Object) -> None:
    """In a second copy of a kit, `Door` has become `Door.001`, while the first kit keeps the name."""
    collection = settings_of(generator).tiles
    kit = {obj.name: obj for obj in (collection.all_objects if collection else scene.objects) if not was_made(obj)}
    stems = {name: match[1] for name in kit if (match := _COPY.fullmatch(name)) and match[1] not in kit}
    counts = Counter(stems.values())
    if copies := {stem: name for name, stem in stems.items() if counts[stem] == 1 and stem in bpy.data.objects}:
        names = Names([*kit, *copies], SQUARE)
        _rewrite(kit.values(), [generator], lambda name: copies.get(names.find(name) or ""))


def rename_in_settings(generator: Object, new_name: NewName) -> None:
    for owner, field in _tile_lists(settings_of(generator)):
        if (changed := renamed_in_list(getattr(owner, field), new_name)) != getattr(owner, field):
            setattr(owner, field, changed)


def notice(_: Scene, depsgraph: Depsgraph) -> None:
    """After every change to the scene, so it looks only at the tiles."""
    if _fresh_renames():
        follow()
    elif depsgraph.id_type_updated("OBJECT"):
        changed = (update.id.original for update in depsgraph.updates if update.id)
        _watch(obj for obj in changed if isinstance(obj, Object) and raw_tags(obj))


def begin() -> None:
    """While an add-on is being enabled, the scenes in the windows are all that it may see."""
    for window in getattr(bpy.context.window_manager, "windows", ()):
        _watched.update({obj.name: obj for obj in window.scene.objects if raw_tags(obj) and not obj.library})


def let_go(*_: object) -> None:
    _watched.clear()


def forget(*_: object) -> None:
    _watched.clear()
    _renamed.clear()


def _fresh_renames() -> dict[str, str]:
    fresh = {}
    for name, obj in _watched.items():
        with suppress(ReferenceError):  # it was deleted
            if obj.name != name:
                fresh[name] = obj.name
    return fresh


def _watch(tagged: Iterable[Object]) -> None:
    def note(name: str) -> None:
        if name in bpy.data.objects:
            _watched[name] = bpy.data.objects[name]

    for obj in tagged:
        if not obj.library:
            _watched[obj.name] = obj
        for key, value in raw_tags(obj).items():
            if tag_name(key) == "wfc_becomes":  # a tile that is named there needs no tags of its own
                renamed_in_tag("wfc_becomes", str(value), note)


def _rewrite(tiles: Iterable[Object], generators: Iterable[Object], new_name: NewName) -> None:
    for tile in (tile for tile in tiles if not tile.library):
        for key, text in raw_tags(tile).items():
            tag = tag_name(key)
            if tag in TAGS_THAT_NAME_TILES and (changed := renamed_in_tag(tag, str(text), new_name)) != str(text):
                tile[key] = changed
    for generator in (each for each in generators if not each.library):
        rename_in_settings(generator, new_name)
        stored.rename_tiles(generator, new_name)
        rename_pieces(generator, new_name)


def _tile_lists(group: Any) -> Iterator[tuple[Any, str]]:
    """Every setting that lists tiles is text whose name ends in `tiles` or `wish`."""
    for field in (field for field in group.bl_rna.properties if field.is_runtime):
        value = getattr(group, field.identifier)
        if field.type == "STRING" and field.identifier.endswith(("tiles", "wish")):
            yield group, field.identifier
        for part in value if field.type == "COLLECTION" else [value] * isinstance(value, bpy.types.PropertyGroup):
            yield from _tile_lists(part)
