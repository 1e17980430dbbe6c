"""What the detectors of towns and of tracks both do: find the cell, write tags, and hand on the props."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...base.errors import listing
from ...problem.sockets import AIR, Label
from ...tiles.tags import is_tile
from ...tiles.tileset import TileSet
from ..detection import Detection, Request
from ..measure.cell_plan import FLUSH, KitCell, find_plan
from ..measure.pieces import Piece, Seat
from ..props.tagging import tag_props
from ..tagging import Tile, Written, tag_tiles
from ..words import words_of

ROAD_WORDS = frozenset(["road", "roads", "street", "track"])
VERGE = "verge"
"""The socket of every side that is no road, so that grass and paving may lie anywhere."""


class Ground(NamedTuple):
    """A piece that is to be a tile."""

    seat: Seat
    sides: Sequence[str]
    weight: float
    tags: Written


def says(piece: Piece, words: str | Collection[str]) -> bool:
    """Whether its name has one of the words, or its plural."""
    wanted = words.split() if isinstance(words, str) else words
    return any(word in wanted or word.removesuffix("s") in wanted for word in words_of(piece.name))


def solid_pieces(request: Request) -> list[Piece]:
    return [piece for piece in request.pieces if len(piece.surface)]


def roads_or_all(request: Request) -> list[Piece]:
    """Roads tell the cell best, where their names give them away."""
    roads = [piece for piece in solid_pieces(request) if says(piece, ROAD_WORDS)]
    return roads if len(roads) > 2 else solid_pieces(request)


def cell_of(request: Request) -> KitCell:
    return replace(request.cell or find_plan([piece.surface for piece in roads_or_all(request)]), flat=True)


def may_be_tile(piece: Piece) -> bool:
    return is_tile(piece.own)


def is_hand_tagged(request: Request) -> bool:
    """Whether the user has given most pieces their sockets, and so has a plan of their own."""
    return sum("wfc_sides" in piece.own for piece in request.pieces) > len(request.pieces) / 2


def unowned(piece: Piece, tags: Written) -> Written:
    return {tag: value for tag, value in tags.items() if tag not in piece.own}


def finished(
    request: Request, cell: KitCell, tiles: Mapping[Piece, Ground], told: Mapping[Piece, Written], aside: dict[str, str]
) -> Detection:
    """`told` are the tags of the pieces that the level stands itself. The rest are left to dressing."""
    tiles, origins = dict(tiles), {}
    for piece, ground in list(tiles.items()):
        move = ground.seat.middle - cell.usual_middle
        if (move := np.where(np.abs(move) > FLUSH * cell.size[0], move, 0)).any():
            if piece.movable:
                origins[piece.name] = move
            else:
                aside[piece.name] = "Its origin is out of place, and cannot be moved"
                del tiles[piece]
    tags = _tile_tags(tiles, cell, request.geomorph_base)
    rest = [piece for piece in request.pieces if piece not in tiles and piece.name not in aside]
    tags |= {piece.name: {} for piece in rest if "wfc_sides" in piece.own and may_be_tile(piece)}
    terrains = {"grass", *(ground.tags["wfc_terrain"] for ground in tiles.values())}
    rest = [piece for piece in rest if piece.name not in tags and piece not in told]
    props = tag_props(rest, cell, request.palette, request.level, terrains)
    tags |= props.tags
    tags |= {piece.name: unowned(piece, own) for piece, own in told.items()}
    aside |= {name: why for name, why in props.aside.items() if name not in tags}
    notes = [f"Moved the origin of {listing(map(repr, origins), most=3)} into place. Nothing else moved."] * bool(
        origins
    )
    labels = {label for ground in tiles.values() for label in ground.sides}
    return Detection(cell, "height", tags, labels, aside, origins, notes, request.level, {"size[2]": 1})


def _tile_tags(tiles: Mapping[Piece, Ground], cell: KitCell, base: int) -> dict[str, Written]:
    spans = {piece: {"wfc_span": str(ground.seat.span)} for piece, ground in tiles.items() if "wfc_sides" in piece.own}
    users = TileSet({p.name: {**spans.get(p, {}), **p.own} for p in tiles}, 1, False, cell.shape.name, base)
    found = []
    for piece, (seat, sides, _, _) in tiles.items():
        own = users.tags[piece.name].sides or ()
        sockets = own if len(own) == len(sides) else tuple(frozenset([Label(label)]) for label in sides)
        ends = (AIR,) * (2 * seat.span.x * seat.span.y)
        found.append(Tile(piece, piece.surface.about(seat.middle, cell.unit), cell, seat.span, (*sockets, *ends)))
    tags = tag_tiles(found, users, {piece: ground.weight for piece, ground in tiles.items()})
    for piece, ground in tiles.items():
        tags[piece.name] |= unowned(piece, ground.tags)
    return tags
