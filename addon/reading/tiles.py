"""Finds a generator's tiles, and reads their tags."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from bpy.types import Object, Scene

from wfc_engine import InputError, TileSet
from wfc_engine.base.colours import AIR
from wfc_engine.base.errors import did_you_mean, tag_error
from wfc_engine.interface import Names, cell_shape, is_switched_off, is_tile, read_tags, tag_name

from ..generator.objects import is_generator, was_made
from ..generator.settings import settings_of
from ..generator.settings.guides import guide_objects
from ..host.hierarchy import ancestors
from ..tags.properties import RawTags, raw_tags
from . import geomorphs
from .copies import arranged_objects, children_by_parent, example_objects, is_loose_part, likenesses, pieces_among
from .parts import is_placed_apart

AIR_TAGS = {"wfc_invisible": 1, "wfc_treatment": "unchanged"}
"""For the tile that stands for an arrangement's gaps, where the kit has none."""


def tagged_objects(scene: Scene, generator: Object) -> dict[Object, RawTags]:
    """The generator's pieces, in the order of their names. Nothing here can fail, so a panel may call it."""
    if settings_of(generator).source not in {"TAGS", "ARRANGED"}:
        return {}
    collection, arranged = settings_of(generator).tiles, set(arranged_objects(generator))
    pool = [obj for obj in (collection.all_objects if collection else scene.objects) if not was_made(obj)]
    in_use = arranged | example_objects(generator) | guide_objects(settings_of(generator))
    found = {obj: raw_tags(obj) for obj in pool if not is_generator(obj) and obj not in in_use}
    geomorphs.add_codes(found, collection or scene.collection, settings_of(generator).geomorph_base)
    for obj in _named_as_replacements(found, settings_of(generator).cell):
        found[obj] = found[obj] or {"wfc_tile": 1}
    tiles = {obj: tags for obj, tags in found.items() if tags and not (is_switched_off(tags) or is_loose_part(tags))}
    tiles |= _standing_for_themselves(pieces_among(arranged), list(tiles))
    roots = [obj for obj in tiles if is_placed_apart(obj) or not any(parent in tiles for parent in ancestors(obj))]
    return {obj: tiles[obj] for obj in sorted(roots, key=lambda obj: obj.name)}


def read_pieces(scene: Scene, generator: Object) -> dict[Object, RawTags]:
    """As `tagged_objects`, but there must be some, and each name must be one piece's."""
    if not (tagged := tagged_objects(scene, generator)):
        raise InputError(
            f"There are no tiles in {_place(generator)}. Press Detect, or select some meshes and press Tag Selected."
        )
    objects = {obj.name: obj for obj in tagged}
    for twin in (obj for obj in tagged if objects[obj.name] != obj):
        raise InputError(f"Two tiles are named '{twin.name}', one of them linked from another file. Rename one.")
    return tagged


def read_tiles(
    scene: Scene, generator: Object, pieces: dict[Object, RawTags] | None = None
) -> tuple[TileSet, dict[str, Object]]:
    """The pieces whose role is `tile`. Pass the `pieces` if they have just been read."""
    settings, place = settings_of(generator), _place(generator)
    tagged = {obj: tags for obj, tags in (pieces or read_pieces(scene, generator)).items() if is_tile(tags)}
    objects = {obj.name: obj for obj in tagged}
    frozen = tuple((obj.name, tuple(tags.items())) for obj, tags in tagged.items())
    if settings.source == "ARRANGED" and air_tile(objects) not in objects:
        frozen += ((AIR, tuple(AIR_TAGS.items())),)
    kit = _compile(frozen, settings.rotations, settings.mirror, settings.cell.lower(), settings.geomorph_base)
    if isinstance(kit, InputError):
        raise kit.with_traceback(None)
    for name, tags in kit.tags.items():
        for _, target in tags.becomes:
            if target not in objects:
                raise tag_error(name, "wfc_becomes", f"{place} has no tile '{target}'.{did_you_mean(target, objects)}")
    return kit, objects


def air_tile(objects: dict[str, Object]) -> str:
    """The tile that a gap in an arrangement stands for: the kit's own air, if it has one."""
    empties = [tile for tile in objects.values() if tile.type == "EMPTY" and not tile.instance_collection]
    return next((tile.name for tile, parts in with_children(empties).items() if len(parts) == 1), AIR)


def with_children(tiles: list[Object]) -> dict[Object, list[Object]]:
    """Each tile and all that hangs from it."""
    children, parts = children_by_parent(), {tile: [tile] for tile in tiles}
    for family in parts.values():
        for part in family:
            family += children.get(part, [])
    return parts


@lru_cache(maxsize=4)
def _compile(
    tiles: tuple[tuple[str, tuple[tuple[str, Any], ...]], ...], rotations: int, mirror: bool, cell: str, base: int
) -> TileSet | InputError:
    """A refusal is returned, so that it is cached too: panels ask at every redraw."""
    try:
        return TileSet({name: dict(tags) for name, tags in tiles}, rotations, mirror, cell, base)
    except InputError as error:
        return error


def _standing_for_themselves(pieces: list[Object], tiles: list[Object]) -> dict[Object, RawTags]:
    """Where arranged pieces are copies of no tagged tile, one of them is the tile: one with tags, if there is one."""
    likeness = likenesses([*tiles, *pieces]) if pieces else {}
    known, found = {likeness[tile] for tile in tiles if pieces}, {}
    for piece in sorted(pieces, key=lambda piece: not raw_tags(piece)):
        if likeness[piece] not in known:
            known.add(likeness[piece])
            found[piece] = raw_tags(piece) or {"wfc_tile": 1}
    return found


def _named_as_replacements(found: dict[Object, RawTags], cell: str) -> Iterator[Object]:
    claims = [{key: value} for tags in found.values() for key, value in tags.items() if tag_name(key) == "wfc_becomes"]
    if not claims:
        return
    by_name = {obj.name: obj for obj in found}
    names = Names(by_name, cell_shape(cell))
    for claim in claims:
        try:
            targets = [names.find(target) for _, target in read_tags("", claim, cell_shape(cell)).becomes]
        except InputError:
            continue  # reported when the tile set is compiled
        yield from (by_name[target] for target in targets if target)


def _place(generator: Object) -> str:
    collection = settings_of(generator).tiles
    return f"the collection '{collection.name}'" if collection else "the scene"
