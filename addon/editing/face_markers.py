"""Each outer face of each tile, where the tile stands, with its socket and that socket's colour."""

from __future__ import annotations

import colorsys
import zlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from bpy.types import Object, Scene

from wfc_engine import InputError, TileSet
from wfc_engine.base.arrays import Floats, Ints
from wfc_engine.interface import (
    AIR,
    ORIGIN,
    CellFace,
    CellSpace,
    Socket,
    Span,
    cell_shape,
    drawn_sockets,
    quoted,
    socket_text,
    tag_name,
)

from ..generator.cell_space import space_of
from ..generator.settings import settings_of
from ..reading.tiles import read_tiles, tagged_objects

CORNERS = 6
"""Of every patch. One with four has its last repeated."""

_AIR_COLOUR = (0.3, 0.32, 0.35)
_HUES = (0.0, 0.07, 0.14, 0.24, 0.38, 0.48, 0.57, 0.66, 0.77, 0.88)
_SHADES = ((0.58, 1.0), (0.9, 0.62), (0.25, 1.0))
_FLAT_HEIGHT = 0.2
"""Of a cell's width."""


@dataclass(frozen=True, eq=False)
class Patches:
    """One row for each face. Points are about the origin of its tile."""

    tiles: list[str]
    tile_of: Ints
    addresses: list[tuple[str, str]]
    """The tile and the face, as the operators take them."""
    labels: list[str]
    colours: Floats
    corners: Floats
    centres: Floats
    normals: Floats
    width: float
    flat: bool
    """Whether only the sides count. They are then a low rim, which hides nothing."""


def read_patches(scene: Scene, generator: Object) -> tuple[Patches, list[Object]]:
    """With the object for each of `tiles`. Nothing here can fail: if the kit is wrong, the readable tiles are shown."""
    space, settings = space_of(generator), settings_of(generator)
    one_layer = space.shape[2] == 1 and not settings.periodic[2]
    try:
        kit, objects = read_tiles(scene, generator)
        kits: tuple[TileSet, ...] = (kit,)
    except InputError:
        tagged = tagged_objects(scene, generator)
        objects = {tile.name: tile for tile in tagged}
        kits = _each_alone(tuple((tile.name, tuple(tags.items())) for tile, tags in tagged.items()), space.cell)
    patches = _patches(kits, space, one_layer)
    return patches, [objects[tile] for tile in patches.tiles]


def socket_colours(names: Iterable[str]) -> dict[str, tuple[float, float, float]]:
    """A name keeps its hue while others come and go, unless one of those wants the same."""
    found, taken = {"air": _AIR_COLOUR}, set[int]()
    for name in sorted(set(names) - {"air"}):
        wish, shade = zlib.crc32(name.encode(errors="replace")), len(taken) // len(_HUES)
        hues = ((wish + 3 * step) % len(_HUES) for step in range(len(_HUES)))
        hue = next(hue for hue in hues if shade * len(_HUES) + hue not in taken)
        taken.add(shade * len(_HUES) + hue)
        found[name] = colorsys.hsv_to_rgb(_HUES[hue], *_SHADES[shade % len(_SHADES)])
    return found


@lru_cache(maxsize=4)
def _each_alone(tiles: tuple[tuple[str, tuple[tuple[str, Any], ...]], ...], cell: str) -> tuple[TileSet, ...]:
    kits, own = [], {"wfc_sides", "wfc_top", "wfc_bottom", "wfc_span", "wfc_geomorph"}
    for name, tags in tiles:
        with suppress(InputError):
            kits.append(TileSet({name: {key: value for key, value in tags if tag_name(key) in own}}, 1, cell=cell))
    return tuple(kits)


@lru_cache(maxsize=8)
def _patches(kits: tuple[TileSet, ...], space: CellSpace, one_layer: bool) -> Patches:
    shape = cell_shape(space.cell)
    tiles = {tile: kit for kit in kits for tile in kit.tags}
    faces: list[tuple[int, str, CellFace, Socket]] = [
        (number, _part_name(tile, kit.spans[tile], place), place, socket)
        for number, (tile, kit) in enumerate(tiles.items())
        for place, socket in drawn_sockets(kit, tile).items()
    ]
    outlines = [space.face_corners(face) for face in shape.faces]
    flat = one_layer and all(
        socket == AIR and cell[2] == 0 for *_, (cell, face), socket in faces if face >= shape.sides
    )
    if flat:
        faces = [each for each in faces if each[2][1] < shape.sides]
        for outline in outlines:
            outline[:, 2] = outline[:, 2].clip(max=space.floor + _FLAT_HEIGHT * space.size[0])
    numbers = np.array([face for *_, (_, face), _ in faces], dtype=np.intp)
    pivots = space.pivots(np.array([cell for *_, (cell, _), _ in faces])) - space.tile_offset
    padded = np.array([outline[np.minimum(np.arange(CORNERS), len(outline) - 1)] for outline in outlines])
    names = [min(label.name for label in socket) for *_, socket in faces]
    colours = socket_colours(names)
    return Patches(
        tiles=list(tiles),
        tile_of=np.array([number for number, *_ in faces], dtype=np.intp),
        addresses=[(part, shape.face_names[face]) for _, part, (_, face), _ in faces],
        labels=[socket_text(socket) for *_, socket in faces],
        colours=np.array([colours[name] for name in names]).reshape(-1, 3),
        corners=padded[numbers] + pivots[:, None],
        centres=np.array([outline.mean(axis=0) for outline in outlines])[numbers] + pivots,
        normals=np.array([shape.normal(face) for face in shape.faces])[numbers],
        width=space.size[0],
        flat=flat,
    )


def _part_name(tile: str, span: Span, place: CellFace) -> str:
    x, y, z = place[0]
    return quoted(tile) + ("" if place[0] == ORIGIN else f" (part {1 + x + span.x * (y + span.y * z)})")
