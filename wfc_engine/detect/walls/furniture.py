"""Tells where each prop stands in a room, and in which kinds of room."""

from __future__ import annotations

from ...levels.walls.seats import Seated
from ...levels.walls.wall import measure_wall
from ...tiles.piece_tags.walls import ROOM_USES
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
    if says(piece.name, words.FRIENDS | words.FOES) and height < 1:
        rooms = "store, shrine, ruin, vault" if says(piece.name, words.FOES) else "dining, quarters, workshop"
        return {"wfc_role": "prop", "wfc_density": 0, "wfc_stands": "figure", "wfc_rooms": rooms}
    if says(piece.name, ("barrier", "fence", "railing", "rail")) or (says(piece.name, words.PILLAR) and height < 0.9):
        return "A railing or a part of one"
    if long > 1.3 * max(1, module.length / module.height) or height > 1.05:
        return "Too large for a room"
    stands = _stands(piece.name, long, short, height, foot)
    if not stands:
        return "It is meant to be held, or to hang from a ceiling"
    uses = [
        use for use, found in words.USES.items() if says(piece.name, found - words.SMALL if stands == "hung" else found)
    ]
    uses = ["ruin"] if says(piece.name, ["broken"]) else ["vault"] if says(piece.name, ["gold"]) else uses
    uses = [use for use in uses if use != "shrine" or not says(piece.name, ["decorated"])]
    if stands == "against" and _spans_a_corridor(piece, module):
        stands, uses = "across", []
    if says(piece.name, ("banner", "tapestry", "painting")):
        uses = ["dining", "quarters", "workshop", "shrine", "vault", "corridor"]
    tags = {"wfc_role": "prop", "wfc_density": 0, "wfc_stands": stands}
    return tags | ({"wfc_rooms": ", ".join(uses)} if uses else {})


def _spans_a_corridor(piece: Piece, module: Module) -> bool:
    frame = measure_wall(Seated.of(piece.name, piece.surface))
    fits = module.blocks and frame.stands != "block" and abs(frame.length / module.length - 1) < 0.03
    return fits and frame.is_doorway


def _stands(name: str, long: float, short: float, height: float, foot: float) -> str:
    """Lengths are in storeys. Empty for a thing that is meant to be held, or to hang from a ceiling."""
    is_afloat, is_light = abs(foot) > 0.015, says(name, words.LIGHT)
    if says(name, words.CEILING):
        return ""
    is_flat = short < 0.3 * max(long, height) or says(name, ("shelf", "shelves"))
    if (
        says(name, words.HUNG | words.WALL)
        or foot > 0.3
        or (is_afloat and (is_flat or (is_light and short < 0.7 * long)))
    ):
        return (
            "table"
            if says(name, words.SMALL) and not says(name, words.HUNG) and short > 0.015 and height < 0.11
            else "hung"
        )
    if is_light and is_afloat:
        return ""
    if (
        says(name, words.SMALL)
        and long < 0.28
        and not (long > 0.2 and says(name, ("stack", "pile")) and says(name, ["coin"]))
    ):
        return "table"
    if says(name, words.SEAT) and long < 0.32:
        return "seat"
    if says(name, words.LOOSE | {"coin"}) and height < 0.55 and not says(name, ["stack"]):
        return "loose"
    if says(name, words.MIDDLE) and (long > 0.4 or not says(name, ["table"])):
        return "middle"
    if is_afloat and short < 0.06:
        return "hung"
    is_tiny = long * height < 0.02 and long < 0.25 and not says(name, words.USES["store"] | words.USES["quarters"])
    return "table" if is_tiny else "against"


def find_rooms(found: dict[Piece, Written]) -> None:
    """Furniture that no word places goes, with all that is named like it, to the kind of room that has the least."""
    standing = {piece: tags for piece, tags in found.items() if tags["wfc_stands"] == "against"}
    stocks = {use: sum(use in tags.get("wfc_rooms", "") for tags in standing.values()) for use in ROOM_USES}
    unplaced: dict[str, list[Written]] = {}
    for piece, tags in standing.items():
        if "wfc_rooms" not in tags:
            noun = next(
                (word[:5] for word in words_of(piece.name) if word not in words.PREFIXES and word.isalpha()), piece.name
            )
            unplaced.setdefault(noun, []).append(tags)
    for alike in sorted(unplaced.values(), key=len, reverse=True):
        use = min(stocks, key=stocks.__getitem__)
        stocks[use] += len(alike)
        for tags in alike:
            tags["wfc_rooms"] = use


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
        share = 10 if noun in words.LIGHT else 4 if noun in ("banner", "bed", "chest") else 1
        for tags in alike:
            tags["wfc_weight"] = round(share / len(alike) ** (1 if stands == "hung" else 0.5), 3)
