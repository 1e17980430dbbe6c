"""Kits for towns."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...base.errors import InputError
from ...base.text import folded
from ...grid.cell_shape import SQUARE
from ...tiles.spans import ONE_CELL
from ..detection import Detection, Request
from ..families import Member, find_families, is_lack
from ..ground.survey import Survey, survey_pieces
from ..measure.cell_plan import KitCell
from ..measure.pieces import Piece
from ..props.sorts import sort_of
from ..tagging import Written
from .fronts import find_fronts
from .road_tiles import BUILDING_WORDS, find_roads
from .tiling import ROAD_WORDS, cell_of, finished, is_hand_tagged, may_be_tile, says, solid_pieces, unowned
from .town_tiles import is_building, town_tiles

_COUNTRY_WORDS = "river coast cliff beach shore"
_JUNCTION_WORDS = "crossroad intersection junction"
_PART_WORDS = "wall roof floor"
_TOWN_SORTS = ("house", "shop", "building", "castle")
_MOST_TO_MEASURE = 60
"""Pieces. A larger kit is not measured just to learn what it is for: its names must tell."""


def evidence(request: Request) -> float:
    pieces = solid_pieces(request)
    roads, buildings, country, parts = (
        sum(says(piece, words) for piece in pieces)
        for words in (ROAD_WORDS, BUILDING_WORDS, _COUNTRY_WORDS, _PART_WORDS)
    )
    if country > 2 or parts > max(buildings, 2) or is_hand_tagged(request):
        return 0.0
    if roads > 2 and buildings > 2:
        return 0.88
    if roads > len(pieces) / 3 and any(says(piece, _JUNCTION_WORDS) for piece in pieces):
        return 0.7
    if not 5 < len(pieces) <= _MOST_TO_MEASURE or (cell := cell_of(request)).shape is not SQUARE:
        return 0.0
    surveys = _ground_of(request, cell)
    found = find_roads(surveys)
    if found is None or len(found.sides) < 0.8 * len(surveys) or not any(sum(w) > 2 for w in found.sides.values()):
        return 0.0
    return 0.8 * (sum(is_building(survey, found.level) for survey in found.sides) > 2)


def detect(request: Request) -> Detection:
    cell = cell_of(request)
    surveys = _ground_of(request, cell)
    roads = find_roads(surveys)
    if roads is None:
        raise InputError(
            "A town needs a straight road that fills its cell, between kerbs or verges, and no piece is one. "
            "Choose another Level, or tag the roads by hand."
        )
    whole, fitting = {survey.piece for survey in surveys}, {survey.piece for survey in roads.sides}
    free = [piece for piece in solid_pieces(request) if piece not in fitting and "wfc_sides" not in piece.own]
    standing = [piece for piece in free if _stands_free(piece, piece in whole, cell, request)]
    aside = {
        piece.name: "Does not meet the town's roads or its level ground"
        for piece in free
        if piece not in standing and may_be_tile(piece) and (piece in whole or _is_stray_ground(piece, cell))
    }
    built = [each.piece for each, ways in roads.sides.items() if not any(ways) and is_building(each, roads.level)]
    fronts = find_fronts({piece.name: piece.surface for piece in (*built, *standing)})
    families, told = find_families([*built, *standing]), {}
    for piece in standing:
        if piece.name in families and is_lack(families[piece.name].family) and not piece.own:
            aside[piece.name] = "Its twin has ground of its own, and is used"
        else:
            told[piece] = _lot_tags(piece, cell, fronts[piece.name], families.get(piece.name))
    found = finished(request, cell, town_tiles(roads, cell, fronts), told, aside)
    notes = [] if fronts else ["The kit has no buildings, so the blocks will be empty. Import some beside it."]
    return replace(found, tags=found.tags | _furniture(found, request, cell), notes=[*notes, *found.notes])


def _ground_of(request: Request, cell: KitCell) -> list[Survey]:
    surveys = survey_pieces([piece for piece in solid_pieces(request) if may_be_tile(piece)], cell, request.palette)
    return [survey for survey in surveys if survey.is_whole and survey.seat.span == ONE_CELL]


def _is_stray_ground(piece: Piece, cell: KitCell) -> bool:
    wide = np.ptp(piece.surface.box, axis=0)[:2].max() > 0.9 * cell.size[0]
    return bool(wide and (says(piece, ROAD_WORDS) or says(piece, _COUNTRY_WORDS)))


def _stands_free(piece: Piece, fills_cell: bool, cell: KitCell, request: Request) -> bool:
    """Whether it is a building with no ground of its own."""
    if "wfc_role" in piece.own:
        return folded(str(piece.own["wfc_role"])) == "building"
    size, sort = np.ptp(piece.surface.box, axis=0) / cell.unit, sort_of(piece, cell.size[0], request.palette)
    if says(piece, BUILDING_WORDS):
        return bool(size.min() > 0.3 and sort in (*_TOWN_SORTS, "scrap", "goods"))
    return bool(size.min() > 0.3 and sort in _TOWN_SORTS and not fills_cell and not says(piece, ROAD_WORDS))


def _lot_tags(piece: Piece, cell: KitCell, front: str, member: Member | None) -> Written:
    """What has a pitched roof has a garden. What would leave most of its lot empty is rare."""
    upwards = piece.surface.normals[:, 2].clip(0)
    pitched = upwards[upwards < 0.97 * np.linalg.norm(piece.surface.normals, axis=1)].sum() > 0.35 * upwards.sum()
    tags: Written = {"wfc_role": "building", "wfc_density": 0, "wfc_front": front}
    tags["wfc_on"] = "grass" if pitched or says(piece, "house home cottage") else "pavement"
    filled = float((np.ptp(piece.surface.box, axis=0) / cell.unit)[:2].prod())
    tags["wfc_weight"] = 1.0 if pitched else round(min(1, max(filled / 0.6, 0.2) ** 3), 2)
    return tags | ({"wfc_family": member.family} if member else {})


def _furniture(found: Detection, request: Request, cell: KitCell) -> dict[str, Written]:
    """New tags for the props that a town has its own use for."""
    props = [
        p for p in request.pieces if p.name in found.tags and {**found.tags[p.name], **p.own}.get("wfc_role") == "prop"
    ]
    sorts = {piece: sort_of(piece, cell.size[0], request.palette) for piece in props}
    tags, plants = {}, list(sorts.values()).count("plant")
    for piece in props:
        own = found.tags[piece.name]
        stands = {"wfc_role": "prop", "wfc_density": 0}
        if says(piece, "trafficlight signal") or (says(piece, "traffic") and says(piece, "light")):
            tags[piece.name] = unowned(piece, stands | {"wfc_feature": "signal", "wfc_front": "-y"})
        elif sorts[piece] == "lamp":
            # One with a single arm is made for a kerb.
            arm = {"wfc_front": own["wfc_front"]} if "wfc_front" in own else {"wfc_weight": 0.05}
            tags[piece.name] = unowned(piece, stands | {"wfc_feature": "light"} | arm)
        elif sorts[piece] == "plant" and "tree" not in sorts.values():  # bushes must make the parks alone
            tags[piece.name] = own | unowned(piece, {"wfc_on": "grass", "wfc_density": round(2.5 / plants, 2)})
    return tags
