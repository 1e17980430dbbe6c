"""Kits for towns."""

from __future__ import annotations

from collections import Counter, defaultdict

import numpy as np

from ...base.errors import InputError
from ...grid.cell_shape import SQUARE
from ...tiles.spans import ONE_CELL
from ...tiles.tags import read_tags
from ..detection import Detection, Request
from ..families import PLAIN_FAMILY, find_families, is_lack
from ..ground.covers import COVERS, GRASS, STONE, TARMAC, WOOD
from ..ground.survey import Survey, survey_pieces
from ..measure.cell_plan import KitCell
from ..measure.pieces import Piece
from ..tagging import Written
from .fronts import find_fronts
from .road_tiles import STANDS, Roads, find_roads
from .tiling import ROAD_WORDS, Ground, cell_of, finished, may_be_tile, says, solid_pieces

_BUILDING_WORDS = "building house home shop store office skyscraper apartment garage factory church hotel school"
_COUNTRY_WORDS = "river coast cliff beach shore"
_JUNCTION_WORDS = "crossroad intersection junction"
_PART_WORDS = "wall roof floor"
_MOST_TO_MEASURE = 60
"""Pieces. A larger kit is not measured just to learn what it is for: its names must tell."""
_RARE = 0.04
"""The weight of a second look for the same road, so that a street keeps to one."""


def evidence(request: Request) -> float:
    pieces = solid_pieces(request)
    roads, buildings, country, parts = (
        sum(says(piece, words) for piece in pieces)
        for words in (ROAD_WORDS, _BUILDING_WORDS, _COUNTRY_WORDS, _PART_WORDS)
    )
    if country > 2 or parts > max(buildings, 2) or any("wfc_sides" in piece.own for piece in pieces):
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
    return 0.8 * (sum(_is_building(survey, found.level) for survey in found.sides) > 2)


def detect(request: Request) -> Detection:
    cell = cell_of(request)
    surveys = _ground_of(request, cell)
    roads = find_roads(surveys)
    if roads is None:
        raise InputError(
            "A town needs a straight road that fills its cell, between kerbs or verges, and no piece is one. "
            "Choose another Level, or tag the roads by hand."
        )
    free = [piece for piece in solid_pieces(request) if piece not in {survey.piece for survey in roads.sides}]
    standing = [piece for piece in free if _stands_free(piece, cell)]
    aside = {
        piece.name: "Does not meet the town's roads or its level ground"
        for piece in free
        if piece not in standing and not piece.own and _is_stray_ground(piece, cell, surveys)
    }
    built = [
        survey.piece for survey, ways in roads.sides.items() if not any(ways) and _is_building(survey, roads.level)
    ]
    fronts = find_fronts({piece.name: piece.surface for piece in (*built, *standing)})
    families = find_families([*built, *standing])
    counts = Counter(member.family for member in families.values() if not is_lack(member.family))
    chosen = PLAIN_FAMILY if PLAIN_FAMILY in counts else min(counts, key=lambda f: (-counts[f], f), default="")
    told: dict[Piece, Written] = {}
    for piece in standing:
        if piece.name in families and is_lack(families[piece.name].family) and not piece.own:
            aside[piece.name] = "Its twin has ground of its own, and is used"
            continue
        garden = says(piece, "house home cottage") or np.ptp(piece.surface.box, axis=0).argmax() != 2
        told[piece] = {"wfc_role": "building", "wfc_density": 0, "wfc_front": fronts[piece.name]}
        told[piece] |= {"wfc_on": "grass" if garden else "pavement"}
        told[piece] |= {"wfc_family": families[piece.name].family} if piece.name in families and chosen else {}
    tiles = _tiles(roads, fronts, *_labels(roads, cell))
    return finished(request, cell, tiles, told, aside)


def _ground_of(request: Request, cell: KitCell) -> list[Survey]:
    surveys = survey_pieces([piece for piece in solid_pieces(request) if may_be_tile(piece)], cell, request.palette)
    return [survey for survey in surveys if survey.is_whole and survey.seat.span == ONE_CELL]


def _is_stray_ground(piece: Piece, cell: KitCell, surveys: list[Survey]) -> bool:
    wide = np.ptp(piece.surface.box, axis=0)[:2].max() > 0.9 * cell.size[0]
    return any(survey.piece is piece for survey in surveys) or (
        wide and says(piece, {*ROAD_WORDS, *_COUNTRY_WORDS.split()})
    )


def _stands_free(piece: Piece, cell: KitCell) -> bool:
    """Whether it is a building with no ground of its own."""
    size = np.ptp(piece.surface.box, axis=0) / cell.unit
    if "wfc_role" in piece.own:
        return read_tags(piece.name, {"wfc_role": piece.own["wfc_role"]}, cell.shape).role == "building"
    return says(piece, _BUILDING_WORDS) and size.min() > 0.3 and size[:2].max() < 4 and "wfc_sides" not in piece.own


def _is_building(survey: Survey, level: float) -> bool:
    """It is roofed over, and has upright walls that neither trees nor hills have."""
    raised = survey.inside.heights > level + 2 * STANDS
    if "wfc_front" in survey.piece.own or (says(survey.piece, _BUILDING_WORDS) and raised.any()):
        return True
    normals = survey.piece.surface.normals
    areas = np.linalg.norm(normals, axis=1)
    square = np.abs(normals[:, :2]).max(axis=1) > 0.999 * areas
    roofed = raised.mean() > 0.4 and (survey.inside.covers[raised] == GRASS).mean() < 0.9
    return bool(roofed and areas[square].sum() > 0.3 * areas.sum())


def _labels(roads: Roads, cell: KitCell) -> tuple[str, str]:
    """For open ground and for road. Where the user has labelled most of either, that label is taken up."""
    votes = Counter({"verge": 1.5}), Counter({"road": 0.5})
    for survey, ways in roads.sides.items():
        for way, socket in zip(
            ways, read_tags(survey.piece.name, survey.piece.own, cell.shape).sides or (), strict=False
        ):
            votes[way].update(label.name for label in socket)
    return votes[0].most_common(1)[0][0], votes[1].most_common(1)[0][0]


def _tiles(roads: Roads, fronts: dict[str, str], verge: str, road: str) -> dict[Piece, Ground]:
    tiles, alike = {}, defaultdict(list)
    for survey, ways in roads.sides.items():
        tags = _road_tags(survey, ways, roads.level) if any(ways) else ground_tags(survey, roads.level, fronts)
        tiles[survey.piece] = Ground(survey.seat, [road if way else verge for way in ways], 1.0, tags)
        if "wfc_front" not in tags and tags.get("wfc_feature") not in ("trees", "monument"):
            turns = (order[n:] + order[:n] for order in (ways, ways[::-1]) for n in range(len(ways)))
            alike[max(turns), str(tags)].append(survey)
    for (ways, _), surveys in alike.items():
        # Plain ground and straight road are best bare; bends are best round, and junctions with their markings.
        bare = sum(ways) < 3 and ways[: len(ways) // 2] == ways[len(ways) // 2 :]
        uneven = {each: np.abs(each.inside.heights - roads.level).max() > 2 * _RARE for each in surveys}
        surveys.sort(key=lambda each: (uneven[each], len(each.piece.surface) * (1 if bare else -1)))
        for survey in surveys[1:]:
            tiles[survey.piece] = tiles[survey.piece]._replace(weight=round(max(_RARE / len(surveys), 0.001), 4))
    return tiles


def _road_tags(survey: Survey, ways: tuple[bool, ...], level: float) -> Written:
    tags: Written = {"wfc_terrain": "road"}
    if sum(ways) == 2 and says(survey.piece, "crossing crosswalk zebra pedestrian"):
        tags["wfc_feature"] = "crossing"
    elif survey.box[1, 2] > level + 2 * STANDS and (survey.inside.heights > level + STANDS).mean() < 0.15:
        tags["wfc_feature"] = "lamps"
    return tags


def ground_tags(survey: Survey, level: float, fronts: dict[str, str]) -> Written:
    low = survey.sides.heights < level + STANDS
    cover = int(np.bincount(survey.sides.covers[low & (survey.sides.covers >= 0)], minlength=TARMAC + 1).argmax())
    paved = cover in (TARMAC, STONE, WOOD) or not low.any() or not (cover == GRASS or says(survey.piece, COVERS[cover]))
    tags: Written = {"wfc_terrain": "pavement" if paved else COVERS[cover]}
    if survey.piece.name in fronts:
        tags["wfc_front"] = fronts[survey.piece.name]
    elif survey.box[1, 2] > level + STANDS:
        tags["wfc_feature"] = "monument" if paved else "trees"
    return tags
