"""A generator's tiles, opened to have their tags changed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from bpy.types import Object, Scene

from wfc_engine import InputError, TileSet
from wfc_engine.interface import (
    SQUARE,
    Edits,
    Names,
    Pair,
    cell_shape,
    never_entries,
    painted,
    read_face,
    read_one_socket,
    read_tags,
    read_variant,
    renamed,
    renamer,
    socket_text,
)

from ..generator.objects import generators_in, was_made
from ..generator.settings import BORDERS, settings_of
from ..host.libraries import require_local
from ..reading.tiles import read_tiles, tagged_objects
from ..tags.properties import get_tag, is_tagged, raw_tags, set_tag
from .learned_pairs import never_with


class Kit:
    """It holds objects, so it must not outlive an operator. Each change is made whole or not at all."""

    def __init__(self, scene: Scene, generator: Object) -> None:
        if settings_of(generator).source != "TAGS":
            raise InputError(f"'{generator.name}' learns its rules from samples. Use View Learned Pairs instead.")
        self.scene, self.generator = scene, generator
        self.tiles: TileSet
        self.tiles, self.objects = read_tiles(scene, generator)

    def face_of(self, tile: str, face: str) -> tuple[int, int]:
        """The numbers of a variant and a face that are given by name."""
        number = read_face(face, self.tiles.cell_shape)
        return read_variant(self.tiles, tile, number)[0], number

    def paint(self, tile: str, face: str, socket: str) -> None:
        self._edit(painted(self.tiles, *self.face_of(tile, face), socket))

    def rename(self, old: str, new: str) -> int:
        """Everywhere, borders included. Returns the number of tiles changed."""
        shape, edits = self.tiles.cell_shape, renamed(self.tiles, old, new, self.tiles.tags)
        self._edit(edits)
        for side, (setting, _) in BORDERS.items():
            border = getattr(settings_of(self.generator), setting)
            with suppress(InputError):
                before = read_one_socket(border.socket, shape, vertical="z" in side)
                if (after := renamer(old, new, shape)(before)) != before:
                    border.socket = socket_text(after)
        return len(edits)

    def split(self, old: str, new: str, tiles: Iterable[Object]) -> int:
        edits = renamed(self.tiles, old, new, [tile.name for tile in tiles])
        self._edit(edits)
        return len(edits)

    def forbid(self, pair: Pair, any_turn: bool = False) -> list[str]:
        """Returns the tiles whose `wfc_never` it is written to."""
        return self.forbid_all([pair], any_turn)

    def forbid_all(self, pairs: Iterable[Pair], any_turn: bool = False) -> list[str]:
        lists: dict[str, str] = {}
        for tile, face, other in (entry for pair in pairs for entry in never_entries(self.tiles, pair, any_turn)):
            before = lists.get(tile) or str(get_tag(self.objects[tile], "wfc_never"))
            lists[tile] = never_with(before, face, str(other), self.tiles.cell_shape)
        self._edit({tile: {"wfc_never": text} for tile, text in lists.items()})
        return list(lists)

    def _edit(self, edits: Edits) -> None:
        changes = {self.objects[tile]: tags for tile, tags in edits.items()}
        _write(changes, partial(read_tiles, self.scene, self.generator))
        self.tiles, self.objects = read_tiles(self.scene, self.generator)


def generator_with(scene: Scene, tile: Object | None) -> Object | None:
    """The first generator that builds with a tile."""
    if tile is None or was_made(tile):
        return None
    return next((each for each in generators_in(scene) if tile in tagged_objects(scene, each)), None)


def chosen_tiles(scene: Scene, generator: Object | None, names: str, selected: Iterable[Object]) -> list[Object]:
    """Those in a list of names, or with no names the selected ones."""
    tiles = tagged_objects(scene, generator) if generator else filter(is_tagged, scene.objects)
    by_name = {tile.name: tile for tile in tiles}
    if names.strip():
        return [by_name[mention.tile] for mention in Names(by_name, SQUARE).read(names)]
    chosen = [obj for obj in selected if by_name.get(obj.name) == obj]
    if not chosen:
        raise InputError("Select some tiles of the kit first.")
    return chosen


def apply_tag(scene: Scene, generator: Object | None, tiles: list[Object], tag: str, text: str) -> None:
    """It may mend a kit that is wrong, but does not break one that is sound."""
    shape = cell_shape(settings_of(generator).cell) if generator else SQUARE
    sound = None
    with suppress(InputError):
        sound = generator if generator and read_tiles(scene, generator) else None

    def check() -> None:
        for tile in tiles:
            needed = {key: value for key, value in raw_tags(tile).items() if key in (tag, "wfc_span")}
            read_tags(tile.name, needed, shape)
        if sound:
            read_tiles(scene, sound)

    value: Any = text.strip()
    if tag == "wfc_weight":
        value = read_tags(tiles[0].name, {tag: text}, shape).weight
    _write({tile: {tag: value} for tile in tiles}, check)


def _write(changes: Mapping[Object, Mapping[str, Any]], check: Callable[[], object]) -> None:
    require_local(*changes)
    before = {tile: raw_tags(tile) for tile in changes}
    for tile, tags in changes.items():
        for tag, value in tags.items():
            if value != "" or before[tile]:
                set_tag(tile, tag, value)
    try:
        check()
    except InputError as error:
        for tile, tags in before.items():
            for key in raw_tags(tile).keys() - tags.keys():
                del tile[key]
            for key, value in tags.items() - raw_tags(tile).items():
                tile[key] = value
        raise InputError(f"Nothing was changed, since this would follow. {error}") from None
