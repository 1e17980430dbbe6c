"""Kits for race tracks."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

import numpy as np

from ...base.errors import InputError
from ...grid.cell_shape import SQUARE
from ...tiles.spans import ONE_CELL
from ..detection import Detection, Request
from ..ground.survey import survey_pieces
from ..measure.cell_plan import KitCell, tidy
from ..measure.pieces import Piece
from .tiling import ROAD_WORDS, VERGE, Ground, finished, is_hand_tagged, may_be_tile, roads_or_all, says, solid_pieces
from .town_tiles import ground_tags
from .track_pieces import Surveyor
from .track_tiles import TrackTiles
from .trackside import trackside_tags

_RACING_WORDS = "race racing racer pit grandstand finish checker checkered chequered podium kart chicane"
_WOODED = 0.55
"""Of the trees that a landscape would have: a circuit must be seen."""
_STEP = 0.08
"""Of a cell: open ground is no further than this above or below the track."""


def evidence(request: Request) -> float:
    pieces = solid_pieces(request)
    if is_hand_tagged(request):
        return 0.0
    roads = [piece for piece in pieces if says(piece, ROAD_WORDS)]
    has_start = any(says(piece, "start finish") for piece in roads)
    racing = sum(says(piece, _RACING_WORDS) for piece in pieces)
    return 0.92 if len(roads) > 2 and (racing > 2 or (racing and has_start)) else 0.0


def detect(request: Request) -> Detection:
    cell, pieces = _cell(request), solid_pieces(request)
    unit = cell.size[0]
    surveyor = Surveyor([piece for piece in pieces if may_be_tile(piece)], unit, request.palette)
    plain = surveyor.plain_straight() if cell.shape is SQUARE else None
    if plain is None:
        raise InputError(
            "A race track needs a straight that is one square cell wide, between kerbs or verges, and no piece is "
            "one. Choose another Level, or tag the track by hand."
        )
    track = TrackTiles(surveyor, *plain, unit, VERGE)
    rest = [piece for piece in pieces if piece not in track.tiles and piece.name not in track.aside]
    grounds = _grounds([piece for piece in rest if may_be_tile(piece)], request, cell, plain[1].height)
    told = trackside_tags([piece for piece in rest if piece not in grounds and "wfc_sides" not in piece.own], unit)
    found = finished(request, cell, track.tiles | grounds, told, track.aside)
    woods = [tags for tags in found.tags.values() if tags.get("wfc_patch") == "woods" and "wfc_density" in tags]
    for tags in woods:
        tags["wfc_density"] = round(_WOODED * tags["wfc_density"], 3)
    return replace(found, settings=found.settings | {"mirror": True})


def _cell(request: Request) -> KitCell:
    """As wide as a straight. Origins go to the first cell's middle, unless most are at its corner."""
    if request.cell:
        return replace(request.cell, flat=True)
    sizes = [np.ptp(piece.surface.box, axis=0) for piece in roads_or_all(request)]
    widths = Counter(tidy(size[:2].min()) for size in sizes if size[:2].min() > size[2])
    width = min((each for each in widths if widths[each] > max(widths.values()) / 2), default=1.0)
    lows = np.array([piece.surface.box[0, :2] for piece in solid_pieces(request) if may_be_tile(piece)]) / width
    middles = np.abs(lows + 0.5).max(axis=1) < 0.01
    at_corner = (np.abs(lows).max(axis=1) < 0.01).sum() > middles.sum()
    return KitCell(SQUARE, (width,) * 3, (width / 2, width / 2) if at_corner else (0.0, 0.0))


def _grounds(pieces: list[Piece], request: Request, cell: KitCell, level: float) -> dict[Piece, Ground]:
    """The tiles of open ground, with or without trees."""
    found = {}
    for survey in survey_pieces(pieces, replace(cell, middle=None), request.palette):
        flush = np.abs(survey.sides.heights - level) < _STEP
        if survey.is_whole and survey.seat.span == ONE_CELL and flush.mean() > 0.7:
            tags = ground_tags(survey, float(np.median(survey.sides.heights[flush])), {})
            found[survey.piece] = Ground(survey.seat, [VERGE] * 4, 1.0, tags)
    green = [piece for piece, ground in found.items() if ground.tags["wfc_terrain"] != "pavement"]
    if green and all("wfc_feature" in found[piece].tags for piece in green):  # the barest must serve as open ground
        del found[min(green, key=lambda piece: len(piece.surface))].tags["wfc_feature"]
    return found
