"""The tiles that the solver gets: each piece as it is, and again on every terrace."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ...pieces.piece_set import PieceSet
from ...problem.sockets import Socket, socket_text
from ...tiles.names import Mention
from ...tiles.piece_tags.ground import raised_label
from ...tiles.spans import ONE_CELL
from ...tiles.tags import tag_name
from ...tiles.tileset import TileSet
from .repertoire import Repertoire
from .tiles import GroundTile, Side

SKY = "sky"
"""The tile that fills the layers above the first."""
_UNPLANNED = 0.01
"""The factor on the weight of a tile that no plan asks for, so that the solver mends a clash with plainer ones."""


class Terraced(TileSet):
    """A piece's name stands for it on any terrace, in anchors, constraints and wishes."""

    def __init__(self, pieces: PieceSet, tiles: Sequence[GroundTile], kit: Repertoire, step: float) -> None:
        self.ground: dict[str, GroundTile] = {tile.piece: tile for tile in tiles}
        self._copies: dict[str, list[str]] = defaultdict(list)
        for tile in kit.stand_ins:
            self._add_copy(tile, "stand-in")
        dry = kit.sockets - {
            *kit.open_water,
            *(each for rim in kit.shores for each in (rim.inner.socket, rim.outwards)),
        }
        for tile in (*tiles, *kit.stand_ins):
            if tile.weight and tile.base >= 0 and all(side.socket in dry for side in kit.planned(tile.ring)):
                for level in sorted(kit.levels):
                    if level > tile.base and max(side.level for side in tile.ring) + level - tile.base in kit.levels:
                        self._add_copy(tile.raised(level - tile.base), f"level {level:g}")
        tags = {name: _tags(tile, kit, step) for name, tile in self.ground.items()}
        for tile in tiles:
            lists = ("wfc_never", "wfc_neighbors")
            tags[tile.piece] |= {key: value for key, value in pieces.raw[tile.piece].items() if tag_name(key) in lists}
        self.sky = self._unused(SKY)
        tags[self.sky] = {"wfc_sides": SKY, "wfc_invisible": 1, "wfc_weight": 0}
        super().__init__(tags, pieces.rotations, pieces.mirror, pieces.space.cell)

    def numbers(self, mention: Mention) -> list[int]:
        names = [mention.tile, *self._copies.get(mention.tile, ())]
        return [number for name in names for number in TileSet.numbers(self, replace(mention, tile=name))]

    def _add_copy(self, tile: GroundTile, how: str) -> None:
        name = self._unused(f"{tile.piece} ({how})")
        self.ground[name] = tile
        self._copies[tile.piece].append(name)

    def _unused(self, name: str) -> str:
        return self._unused(f"{name}+") if name in self.ground else name


def _tags(tile: GroundTile, kit: Repertoire, step: float) -> dict[str, Any]:
    ring = kit.planned(tile.ring)
    planned = kit.sockets.union(kit.paved.sockets if kit.paved else ()).issuperset(side.socket for side in ring)
    tags = {
        "wfc_sides": " ".join(socket_text(_socket(side, kit, step)) for side in ring),
        "wfc_weight": tile.weight
        * (1 if planned and kit.changes.keys().isdisjoint(side.socket for side in ring) else _UNPLANNED),
    }
    return tags | ({} if tile.span == ONE_CELL else {"wfc_span": " ".join(map(str, tile.span))})


def _socket(side: Side, kit: Repertoire, step: float) -> Socket:
    socket, level = side
    socket = kit.changes.get(socket, socket)
    if socket in kit.fields:
        socket = socket.union(kit.ground, *(kit.rivers if socket in kit.open_water else ()))
    if kit.paved and not level and socket in (kit.paved.ground, kit.paved.roads[0]):
        # Paving ends at the grass in a kerb, and its street runs on as a road.
        return socket.union(kit.ground, kit.roads[0] if socket != kit.paved.ground else ())
    if not level or (kit.stepped and socket >= kit.ground):
        return socket
    return frozenset(replace(label, name=raised_label(label.name, level * step)) for label in socket)
