"""Tells where each prop stands in a room, and in which kinds of room."""

from __future__ import annotations

from ...levels.walls.seats import Seated
from ...levels.walls.wall import measure_wall
from ..measure.pieces import Piece
from ..tagging import Written
from ..words import words_of
from . import vocabulary as words
from .module import Module, size_of
from .vocabulary import says


def tag_furniture(piece: Piece, module: Module) -> Written | str:
    """Its tags, or why it is set aside."""
    long, short, height = size_of(piece) / module.height
    foot = piece.surface.box[0, 2] / module.height
    if says(piece.name, words.NOT_SCENERY):
        return "A character, which is no part of the scenery"
    if says(piece.name, ("barrier", "fence", "railing", "rail")) or (says(piece.name, words.PILLAR) and height < 0.9):
        return "A railing or a part of one"
    if long > 1.3 * max(1, module.length / module.height) or height > 1.05:
        return "Too large for a room"
    stands = _stands(piece.name, long, short, height, foot)
    if not stands:
        return "It neither stands on the floor nor hangs on a wall"
    uses = [use for use, found in words.USES.items() if says(piece.name, found)]
    uses = ["ruin"] if says(piece.name, ["broken"]) else ["vault"] if says(piece.name, ["gold"]) else uses
    uses = [use for use in uses if use != "shrine" or not says(piece.name, ["decorated"])]
    if stands == "against" and _spans_a_corridor(piece, module):
        stands, uses = "across", []
    if says(piece.name, ("banner", "tapestry", "painting")):
        uses = ["dining", "quarters", "shrine", "vault"]
    elif stands == "against" and not uses:
        uses = [use for use in words.USES if use != "corridor"]
    tags = {"wfc_role": "prop", "wfc_density": 0, "wfc_stands": stands}
    return tags | ({"wfc_rooms": ", ".join(uses)} if uses else {})


def _spans_a_corridor(piece: Piece, module: Module) -> bool:
    frame = measure_wall(Seated.of(piece.name, piece.surface))
    fits = module.blocks and frame.stands != "block" and abs(frame.length / module.length - 1) < 0.03
    return fits and frame.is_doorway


def _stands(name: str, long: float, short: float, height: float, foot: float) -> str:
    """Lengths are in storeys."""
    is_afloat = abs(foot) > 0.015
    if says(name, words.HUNG) or (is_afloat and (short < 0.3 * max(long, height) or says(name, ("shelf", "shelves")))):
        return (
            "table"
            if says(name, words.SMALL) and not says(name, words.HUNG) and short > 0.015 and height < 0.11
            else "hung"
        )
    if (
        says(name, words.SMALL)
        and long < 0.28
        and not says(name, ["stack"] if long > 0.2 and says(name, ["coin"]) else [])
    ):
        return "table"
    if is_afloat and not says(name, words.LOOSE):
        return "hung" if short < 0.06 and not says(name, words.LIGHT) else ""
    if says(name, words.SEAT):
        return "seat"
    if says(name, words.LOOSE | {"coin"}) and height < 0.55 and not says(name, ["stack"]):
        return "loose"
    if says(name, words.MIDDLE) and (long > 0.4 or not says(name, ["table"])):
        return "middle"
    return "table" if max(long, height) < 0.12 else "against"


def share_out(found: dict[Piece, Written]) -> None:
    """Forty banners that differ in colour are to be no commoner than one torch."""
    sorts: dict[tuple[object, str], list[Written]] = {}
    for piece, tags in found.items():
        known = (
            words.HUNG | words.LIGHT | words.SEAT | words.MIDDLE | words.SMALL | frozenset().union(*words.USES.values())
        )
        noun = next((word for word in words_of(piece.name) if word in known), piece.name)
        sorts.setdefault((tags["wfc_stands"], noun), []).append(tags)
    for (stands, noun), alike in sorts.items():
        share = 10 if noun in words.LIGHT else 3 if noun in ("banner", "bed", "chest") else 1
        for tags in alike:
            tags["wfc_weight"] = round(share / len(alike) ** (1 if stands == "hung" else 0.5), 3)
