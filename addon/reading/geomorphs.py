"""What geomorphs add to the reading of a scene."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from bpy.types import Collection, Object

from wfc_engine import Demand, Entrance, Grid, TileSet
from wfc_engine import sealed_border as seal
from wfc_engine.interface import SQUARE, code_in_name, tag_name

from ..generator.settings import BORDERS, settings_of

TILE_TYPES = {"MESH", "CURVE", "SURFACE", "FONT", "META", "EMPTY"}


def add_codes(tags: dict[Object, dict[str, Any]], root: Collection, base: int) -> None:
    """Gives `wfc_geomorph` to the objects in collections that are named by a code. It must not fail."""
    for collection, code in _coded_collections(root, base):
        for obj in collection.objects:
            if obj in tags and obj.type in TILE_TYPES and not _states_sides(tags[obj]):
                tags[obj]["wfc_geomorph"] = code


def sealed_border(generator: Object, kit: TileSet, grid: Grid) -> list[Demand]:
    """A side that has a border of its own is left to that."""
    settings = settings_of(generator)
    if not settings.sealed or settings.source != "TAGS":
        return []
    free = [side for side in SQUARE.side_names if getattr(settings, BORDERS[side][0]).mode == "FREE"]
    entrances = [Entrance(each.side, each.at, each.layer, each.digit) for each in settings.entrances]
    return seal(kit, grid, entrances, free)


def _coded_collections(collection: Collection, base: int, outer: str | None = None) -> Iterator[tuple[Collection, str]]:
    """Each collection that is named by a code, or lies inside one that is."""
    code = code_in_name(collection.name, base) or outer
    if code:
        yield collection, code
    for child in collection.children:
        yield from _coded_collections(child, base, code)


def _states_sides(tags: dict[str, Any]) -> bool:
    return any(tag_name(key) in ("wfc_geomorph", "wfc_sides") and str(value).strip() for key, value in tags.items())
