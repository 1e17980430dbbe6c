"""Writes tags. The raw custom properties are the truth, and the tile panel only shows them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from bpy.types import Object

from wfc_engine.interface import is_switched_off, socket_words, tag_name

from ..generator.objects import is_generator, was_made
from ..host.hierarchy import ancestors
from ..host.libraries import is_local, require_local

RawTags = dict[str, Any]


def raw_tags(obj: Object) -> RawTags:
    """The custom properties that are tags, or misspelt ones."""
    tags = {key: _plain(obj[key]) for key in obj.keys() if tag_name(key)}  # noqa: SIM118
    if "wfc_piece" in tags:
        # A node of an exported level, imported again. Its extras do not make it a piece.
        tags = {key: value for key, value in tags.items() if key not in ("wfc_piece", "wfc_cell")}
        return {} if set(tags) == {"wfc_role"} and obj.get("_wfc_detected") is None else tags
    return tags


def _plain(value: Any) -> Any:
    """Arrays and groups become an empty tuple, which can be hashed and which the engine refuses by name."""
    return value if isinstance(value, str | int | float) else ()


def is_tagged(obj: Object) -> bool:
    tags = raw_tags(obj)
    return bool(tags) and not is_switched_off(tags)


def get_tag(obj: Object | None, tag: str, default: Any = "") -> Any:
    found = (value for key, value in raw_tags(obj).items() if tag_name(key) == tag) if obj else iter(())
    return next(found, default)


def set_tag(obj: Object, tag: str, value: str | float | None) -> None:
    """None or no text deletes the tag. The object stays a tile."""
    require_local(obj)
    for key in raw_tags(obj):
        if tag_name(key) == tag:
            del obj[key]
    if value is not None and value != "":
        obj[tag] = value
    elif not raw_tags(obj):
        obj["wfc_tile"] = 1
    obj.update_tag()


def sides_of(obj: Object | None, count: int) -> list[str] | None:
    """One word for each side, or None if the tag cannot be read that way."""
    words = socket_words(str(get_tag(obj, "wfc_sides"))) or ["air"]
    return words * (count // len(words)) if len(words) in (1, count) else None


def set_side(obj: Object, count: int, side: int, text: str) -> None:
    words = sides_of(obj, count) or ["air"] * count
    words[side] = "_".join(socket_words(text)) or "air"
    set_tag(obj, "wfc_sides", " ".join(words))


def tag_objects(objects: Iterable[Object]) -> int:
    """Makes tiles of them, but for those that are part of another. Returns how many are tiles now."""
    chosen = {obj for obj in objects if obj.type not in {"CAMERA", "LIGHT"} and not _is_ours(obj)}
    tiles = [obj for obj in chosen if not any(parent in chosen or is_tagged(parent) for parent in ancestors(obj))]
    untagged = [obj for obj in tiles if not is_tagged(obj)]
    require_local(*untagged)
    for obj in untagged:
        set_tag(obj, "wfc_tile", 1)
    return len(tiles)


def untag_objects(objects: Iterable[Object]) -> None:
    """Their other tags stay, for when they are tagged again."""
    tagged = [obj for obj in objects if is_tagged(obj) and not _is_ours(obj)]
    require_local(*tagged)
    for obj in tagged:
        if list(raw_tags(obj)) == ["wfc_tile"]:
            del obj["wfc_tile"]
        else:
            set_tag(obj, "wfc_tile", 0)


def can_be_tagged(obj: Object) -> bool:
    return is_local(obj) and not _is_ours(obj)


def _is_ours(obj: Object) -> bool:
    return is_generator(obj) or was_made(obj)
