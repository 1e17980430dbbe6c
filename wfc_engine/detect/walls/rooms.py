"""Kits of separate floors and walls."""

from __future__ import annotations

from collections import Counter

from ...base.errors import InputError
from ...grid.cell_shape import SQUARE
from ...levels.rooms.level import LACKS
from ...tiles.tags import read_tags
from ..detection import Detection, Request
from ..measure.cell_plan import KitCell, find_plan
from ..measure.pieces import Piece
from ..tagging import Written
from . import vocabulary as words
from .furniture import find_rooms, share_out, tag_furniture
from .module import FLAT, Module, find_module, size_of
from .structure import Structure, weigh_accents
from .vocabulary import says

_TILE_TAGS = ("wfc_sides", "wfc_top", "wfc_bottom", "wfc_geomorph", "wfc_neighbors")
_AMONG_BLOCKS = {"level.rooms.room_size": 5, "level.rooms.corridors": 0.07}
"""Where each wall takes a cell, small rooms would be more wall than floor."""


def evidence(request: Request) -> float:
    """Walls that are not tiles, floors that fit them, and no pitched roofs or landscape."""
    pieces = [piece for piece in request.pieces if len(piece.surface)]
    module = find_module(pieces)
    if module is None or not module.floors or any(tag in piece.own for piece in pieces for tag in _TILE_TAGS):
        return 0.0
    roofs = sum(says(piece.name, ["roof"]) and size_of(piece)[2] > FLAT * size_of(piece)[0] for piece in pieces)
    if roofs >= 3 or sum(says(piece.name, words.OUTDOORS) for piece in pieces) > max(2, 0.1 * len(pieces)):
        return 0.3
    # Pieces that fill a cell from above are tiles, unless they are the walls themselves.
    tiles = sum(
        min(size_of(piece)[1] / module.length, size_of(piece)[2] / module.height / 0.5) > 0.97 for piece in pieces
    )
    if tiles > (0.5 if module.blocks else 0.25) * len(pieces):
        return 0.3
    if module.is_named and any(says(piece.name, words.FLOOR) for piece in pieces):
        return 0.85
    return 0.65 if module.walls >= 2 and not module.blocks and _has_doorway(pieces, module) else 0.3


def detect(request: Request) -> Detection:
    pieces = [piece for piece in request.pieces if len(piece.surface)]
    module = _module(pieces, request.cell)
    structure, verdicts = Structure(pieces, module), {}
    for piece in pieces:
        role = read_tags(piece.name, piece.own, SQUARE).piece.get("role")
        verdict = None if role == "prop" else structure.verdict(piece)
        verdict = tag_furniture(piece, module) if verdict is None else verdict
        if role and (isinstance(verdict, str) or verdict["wfc_role"] != role):
            verdict = {"wfc_role": role, **({"wfc_stands": "against", "wfc_density": 0} if role == "prop" else {})}
        verdicts[piece] = verdict
    found: dict[Piece, Written] = {piece: tags for piece, tags in verdicts.items() if not isinstance(tags, str)}
    weigh_accents(found)
    props = {piece: tags for piece, tags in found.items() if tags["wfc_role"] == "prop"}
    find_rooms(props)
    share_out(props)
    aside = {piece.name: why for piece, why in verdicts.items() if isinstance(why, str)}
    aside |= {piece.name: "A helper: it has no faces" for piece in request.pieces if not len(piece.surface)}
    roles = Counter(tags["wfc_role"] for tags in found.values())
    return Detection(
        cell=KitCell(SQUARE, (module.length, module.length, module.height)),
        method="outline",
        tags={
            piece.name: {tag: value for tag, value in tags.items() if tag not in piece.own}
            for piece, tags in found.items()
        },
        labels=set(),
        aside=aside,
        origins={},
        notes=[text for role, text in LACKS.items() if not roles[role] and role != "ceiling"],
        level="ROOMS",
        settings=_AMONG_BLOCKS if module.blocks else {},
    )


def _module(pieces: list[Piece], kept: KitCell | None) -> Module:
    if not pieces:
        raise InputError("There is no mesh to measure. Import a kit first.")
    module = find_module(pieces)
    if kept:
        return Module(kept.size[0], kept.size[2], bool(module and module.blocks), 0, 0, not module or module.is_named)
    floors = [piece for piece in pieces if says(piece.name, words.FLOOR)] or pieces
    width = 0 if module else find_plan([piece.surface for piece in floors]).size[0]
    return module or Module(width, width, False, 0, 0, True)


def _has_doorway(pieces: list[Piece], module: Module) -> bool:
    walls = [
        piece
        for piece in pieces
        if abs(size_of(piece)[0] / module.length - 1) < 0.01 and size_of(piece)[1] < 0.4 * module.length
    ]
    return bool(Structure(walls, module).openings)
