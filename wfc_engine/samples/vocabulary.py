"""The tiles that samples are made of, as a tile set, so that they are named and turned like any others."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from ..base.arrays import Bools, Ints
from ..base.colours import AIR
from ..base.errors import InputError
from ..rotation.group import IDENTITY, Rotation
from ..rotation.tile_rotation import TileRotation, TileRotationBuilder
from ..tiles.compile import compile_rules
from ..tiles.faces import FaceReader
from ..tiles.names import Mention, quoted
from ..tiles.tileset import TileSet
from .sample import Sample


def tile_set_for(samples: Sequence[Sample], rotation: TileRotation, cell: str | None) -> TileSet:
    """One that turns its tiles just as `rotation` does. With no `cell`, 3 or 6 turns mean flat-topped hexagons."""
    tiles: dict[str, dict[str, object]] = {}
    for name in dict.fromkeys(name for sample in samples for name in sample.names):
        family = rotation.family(_drawn_tile(name, rotation))
        for tile, pose in family.poses.items():
            back = pose.inverse()
            facts = [(back.then(other_pose), other) for other, other_pose in family.poses.items() if other != tile]
            facts += [(back.then(same).then(pose), tile) for same in sorted(family.symmetry - {IDENTITY})]
            tiles[tile] = {
                "wfc_becomes": "; ".join(f"{turn}: {quoted(other)}" for turn, other in facts),
                "wfc_treatment": rotation.treatment(tile),
                "wfc_invisible": tile.casefold() == AIR,
            }
    turns = sum(not each.mirror for each in rotation.group)
    return TileSet(tiles, turns, len(rotation.group) > turns, cell or ("hex_flat" if turns in (3, 6) else "square"))


def with_flips(rotation: TileRotation, samples: Sequence[Sample]) -> TileRotation:
    """A map's tiles are pictures, which turn with it. With no turns, each flip of one is just another tile."""
    if len(rotation.group) == 1:
        return rotation
    for name in (name for sample in samples for name in sample.names if "!" in name):
        if Rotation.parse(name[name.index("!") :]) not in rotation.group:
            raise InputError(f"The map has the flipped tile {name}. Allow every turn and mirrors, or none at all.")
    turns = sum(not each.mirror for each in rotation.group)
    builder = TileRotationBuilder(turns, len(rotation.group) > turns, "generated")
    builder.set_treatment(AIR, "unchanged")
    return builder.build()


def numbered(sample: Sample, tiles: TileSet) -> Ints:
    """The sample's cells as the tile set's variants."""
    known = {name: number for number, name in enumerate(tiles.variants)}
    numbers = [known[name] if name in known else _number(name, tiles) for name in sample.names]
    return np.array([*numbers, -1], dtype=np.int32).take(sample.cells)


def turned_numbers(tiles: TileSet, rotation: Rotation) -> Ints:
    """`[variant]`: what each becomes, or -1 where that is missing. A last entry keeps -1 as it is."""
    known = {name: number for number, name in enumerate(tiles.variants)}
    names = (tiles.rotation.rotate(name, rotation) for name in tiles.variants)
    return np.array([*(-1 if name is None else known[name] for name in names), -1], dtype=np.int32)


def allowed_by_lists(tiles: TileSet) -> Bools:
    """`[axis, a, b]`, by `wfc_neighbors` and `wfc_never` alone."""
    bare = {name: replace(tags, sides=None, top=None, bottom=None) for name, tags in tiles.tags.items()}
    rotation, reader = tiles.rotation, FaceReader(bare, tiles.rotation, tiles.names, tiles.cell_shape)
    families = dict.fromkeys(map(rotation.family, bare))
    faces = [each for family in families for each in reader.read(family, rotation.variants(next(iter(family.poses))))]
    return compile_rules(tiles.poses, faces, [1.0] * len(faces), rotation, tiles.cell_shape).allowed


def _drawn_tile(name: str, rotation: TileRotation) -> str:
    """`wall!90` is a turned wall only if walls can be turned. Otherwise it is just a name."""
    tile, _, suffix = name.rpartition("!")
    with suppress(InputError):
        Rotation.parse(suffix)
        if tile and (rotation.treatment(tile) == "generated" or len(rotation.family(tile).poses) > 1):
            return tile
    return name


def _number(name: str, tiles: TileSet) -> int:
    try:
        mention = tiles.names.read(name)[0]
        return tiles.numbers(Mention(mention.tile, mention.rotation or IDENTITY))[0]
    except InputError as error:
        raise InputError(f"The sample holds '{name}'. {error}") from None
