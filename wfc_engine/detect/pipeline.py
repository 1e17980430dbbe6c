"""Detect, from start to finish."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..base.arrays import Floats
from ..base.errors import InputError, listing
from ..geometry.surface import Paint
from ..problem.sockets import AIR, Socket
from ..tiles.spans import ONE_CELL, outer_faces
from ..tiles.tags import Tags, read_tags
from ..tiles.tileset import TileSet
from .detection import Detection
from .labels import label_faces
from .measure.cell_height import stacks, with_height
from .measure.cell_plan import FLUSH, KitCell, find_plan
from .measure.pieces import Piece, Seat, seat_in_height, seat_in_plan
from .non_tiles import cut_off_pieces, sift
from .profiles.bevels import look_behind_bevels
from .profiles.decoration import clear_heights, clear_outlines, has_headroom
from .profiles.faces import Face, Kinds, faces_of, pieces_of
from .profiles.materials import paint_by_colour, relax_paints
from .tagging import Tile, named_by, tag_tiles
from .weights import weigh


def detect_kit(
    pieces: Sequence[Piece],
    palette: Sequence[Paint],
    method: str = "auto",
    compare: str = "auto",
    cell: KitCell | None = None,
    geomorph_base: int = 0,
) -> Detection:
    """`method` is `outline` or `height`, and `compare` is `shape`, `materials` or `colors`. A `cell` is kept."""
    pieces = sorted(pieces, key=lambda piece: piece.name)
    cell, seats = _seat(pieces, method, cell)
    users = _compile({p.name: p.own for p in pieces}, cell, geomorph_base, seats)
    for piece in pieces:
        seats[piece] = _as_the_user_says(piece, seats[piece], cell, users.tags[piece.name])
    named = named_by(users)
    wanted = {piece for piece in pieces if piece.own or piece.name in named}
    aside = {piece: seat.problem for piece, seat in seats.items() if seat.problem and piece not in wanted}
    faces = faces_of({piece: seat for piece, seat in seats.items() if piece not in aside}, cell)
    method = _choose_method(faces, cell) if method == "auto" else method
    palette = _read_profiles(faces, palette, method, compare)
    aside |= sift(faces, cell, wanted)
    faces = [face for face in faces if face.piece not in aside]
    if not any(len(face.surface) for face in faces):
        examples = listing((f"'{piece.name}' ({why.lower()})" for piece, why in aside.items()), most=3)
        raise InputError(f"No piece can be a tile: {examples}. Turn on Keep Cell, and set the cell by hand.")
    kinds = Kinds(faces)
    tiles = _label(kinds, palette, users)
    cut_off = cut_off_pieces(kinds)
    tags = tag_tiles(tiles, users, weigh(kinds, cut_off))
    moves = {tile.piece.name: _origin_move(seats[tile.piece], cell) for tile in tiles if len(tile.surface)}
    origins = {name: move for name, move in moves.items() if move.any()}
    labels = {label.name for tile in tiles for socket in tile.sockets for label in socket} - {"air"}
    reasons = {piece.name: why for piece, why in aside.items()}
    notes = _notes(cut_off, origins)
    if cell.flat and len(labels) == 1 < len(tags) and len(palette) == 1 and compare != "colors":
        notes.append("All sides look alike. If roads are only painted on, set Compare to Texture Colors.")
    return Detection(cell, method, tags, labels, reasons, origins, notes)


def _seat(pieces: Sequence[Piece], method: str, given: KitCell | None) -> tuple[KitCell, dict[Piece, Seat]]:
    solid = [piece for piece in pieces if len(piece.surface)]
    if not solid:
        raise InputError("There is no mesh to measure. Import a kit first.")
    cell = given or find_plan([piece.surface for piece in solid])
    seats = {piece: seat_in_plan(piece.surface, cell) for piece in pieces}
    fitting = [piece.surface.about(seats[piece].middle, cell.unit) for piece in solid if not seats[piece].problem]
    if given:
        cell = replace(cell, flat=method == "height" or (method == "auto" and not (fitting and stacks(cell, fitting))))
    elif fitting and method != "height":
        cell = with_height(cell, fitting)
    return cell, {piece: seat_in_height(seat, piece.surface, cell) for piece, seat in seats.items()}


def _compile(own: Mapping[str, Mapping[str, Any]], cell: KitCell, base: int, seats: Mapping[Piece, Seat]) -> TileSet:
    """The user's tags alone, so that a fault in them is reported before anything is written."""
    # Sockets that were edited on a big tile can be read only with the span that Detect gave it.
    spans = {p.name: {"wfc_span": p.earlier["wfc_span"]} for p in seats if "wfc_span" in p.earlier and _has_sockets(p)}
    return TileSet(
        {name: {**spans.get(name, {}), **tags} for name, tags in own.items()}, 1, False, cell.shape.name, base
    )


def _has_sockets(piece: Piece) -> bool:
    return not {"wfc_sides", "wfc_top", "wfc_bottom", "wfc_geomorph"}.isdisjoint(piece.own)


def _as_the_user_says(piece: Piece, seat: Seat, cell: KitCell, tags: Tags) -> Seat:
    span = tags.span or (ONE_CELL if _has_sockets(piece) else seat.span)
    if span != seat.span or seat.problem:
        return Seat(cell.usual_middle, span, seat.problem)
    if not piece.movable and len(piece.surface) and _origin_move(seat, cell).any():
        return Seat(cell.usual_middle, span, "Its origin is out of place, and cannot be moved")
    return seat


def _origin_move(seat: Seat, cell: KitCell) -> Floats:
    move = seat.middle - cell.usual_middle
    return np.where(np.abs(move) > FLUSH * cell.size[0], move, 0)


def _choose_method(faces: Sequence[Face], cell: KitCell) -> str:
    """Seen from above, a doorway is a wall, so a flat kit with many of them needs outlines too."""
    if cell.flat and len(pieces_of(filter(has_headroom, faces))) < max(2, len(pieces_of(faces)) / 4):
        return "height"
    return "outline"


def _read_profiles(faces: Sequence[Face], palette: Sequence[Paint], method: str, compare: str) -> Sequence[Paint]:
    if faces:
        (clear_heights if method == "height" else clear_outlines)(faces)
    if method == "height":
        look_behind_bevels(faces)
    if compare == "colors":
        return paint_by_colour(faces, palette)
    if compare == "auto":
        relax_paints(faces)
    for face in faces if compare == "shape" else ():
        face.profile = face.profile.unpainted
    return palette


def _label(kinds: Kinds, palette: Sequence[Paint], users: TileSet) -> list[Tile]:
    by_piece: dict[Piece, list[Face]] = {}
    for face in kinds.matches:
        by_piece.setdefault(face.piece, []).append(face)
    own, earlier, stated = dict[Face, Socket](), dict[Face, Socket](), {}
    for piece, faces in by_piece.items():
        stated[piece] = _sockets(users.tags[piece.name], faces[0])
        own |= {face: socket for face, socket in zip(faces, stated[piece], strict=False) if socket}
        earlier |= {face: socket for face, socket in zip(faces, _earlier(faces[0]), strict=False) if socket}
    taken = {label.name for sockets in stated.values() for socket in sockets for label in socket or ()}
    found, tiles = label_faces(kinds, palette, own, earlier, taken), []
    for piece, faces in by_piece.items():
        detected = [*(found[face] for face in faces), *[AIR] * (len(stated[piece]) - len(faces))]
        sockets = tuple(first or second for first, second in zip(stated[piece], detected, strict=True))
        tiles.append(Tile(piece, faces[0].surface, faces[0].cell, faces[0].span, sockets))
    return tiles


def _sockets(tags: Tags, face: Face) -> list[Socket | None]:
    """One for each outer face of the face's tile; None where the tags are silent."""
    area = face.span.x * face.span.y
    counts = (len(outer_faces(face.span, face.cell.shape)) - 2 * area, area, area)
    stated = zip((tags.sides, tags.top, tags.bottom), counts, strict=True)
    return [socket for each, count in stated for socket in (each if each and len(each) == count else [None] * count)]


def _earlier(face: Face) -> list[Socket | None]:
    try:
        return _sockets(read_tags(face.piece.name, face.piece.earlier, face.cell.shape), face)
    except InputError:
        return []  # they were for another kind of cell


def _notes(cut_off: set[str], origins: Mapping[str, Floats]) -> list[str]:
    notes = []
    if origins:
        notes.append(f"Moved the origin of {listing(map(repr, origins), most=3)} into place. Nothing else moved.")
    if cut_off:
        names = listing(map(repr, sorted(cut_off)), most=3)
        notes.append(f"{names} cannot be joined to the rest of the kit, and got a tiny weight.")
    return notes
