"""Tells what each of a town's tiles is: road, lawn, paving, trees, a monument or a building."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping

import numpy as np

from ...tiles.tags import read_tags
from ..ground.covers import COVERS, GRASS, TARMAC
from ..ground.survey import Survey
from ..measure.cell_plan import KitCell
from ..measure.pieces import Piece
from ..tagging import Written
from ..words import words_of
from .road_tiles import BUILDING_WORDS, STANDS, Roads
from .tiling import VERGE, Ground, says

_SECOND_LOOKS = 0.04
"""The weight that all other looks of one tile share, so that a street keeps to one."""
_UNEVEN = 0.08
"""Of a cell's width: a road that rises or dips by more is a hump or a bridge."""


def town_tiles(roads: Roads, cell: KitCell, fronts: Mapping[str, str]) -> dict[Piece, Ground]:
    """`fronts` are those of the buildings."""
    tiles, alike, (verge, road) = {}, defaultdict(list), _labels(roads, cell)
    for survey, ways in roads.sides.items():
        tags = _road_tags(survey, ways, roads.level) if any(ways) else ground_tags(survey, roads.level, fronts)
        tiles[survey.piece] = Ground(survey.seat, [road if way else verge for way in ways], 1.0, tags)
        if "wfc_front" not in tags and tags.get("wfc_feature") not in ("trees", "monument"):
            turns = (order[n:] + order[:n] for order in (ways, ways[::-1]) for n in range(len(ways)))
            alike[max(turns), str(tags)].append(survey)
    for (ways, _), surveys in alike.items():
        best = min(surveys, key=lambda survey: _oddness(survey, ways, roads.level))
        for survey in set(surveys) - {best}:
            # Open ground that is unlike the best is part of something else, such as a railway.
            twin = any(ways) or _is_like(survey, best)
            tiles[survey.piece] = tiles[survey.piece]._replace(weight=round(twin * _SECOND_LOOKS / len(surveys), 4))
    return tiles


def is_building(survey: Survey, level: float) -> bool:
    """It is roofed over, and has upright walls that neither trees nor hills have."""
    raised = survey.inside.heights > level + 2 * STANDS
    if "wfc_front" in survey.piece.own or (says(survey.piece, BUILDING_WORDS) and raised.any()):
        return True
    normals = survey.piece.surface.normals
    areas = np.linalg.norm(normals, axis=1)
    square = np.abs(normals[:, :2]).max(axis=1) > 0.999 * areas
    roofed = raised.mean() > 0.4 and (survey.inside.covers[raised] == GRASS).mean() < 0.9
    return bool(roofed and areas[square].sum() > 0.3 * areas.sum())


def ground_tags(survey: Survey, level: float, fronts: Mapping[str, str]) -> Written:
    """For a tile with no road."""
    covers = survey.sides.covers[(survey.sides.heights < level + STANDS) & (survey.sides.covers >= 0)]
    cover = int(np.bincount(covers).argmax()) if len(covers) else TARMAC
    # Paving comes in any colour, so only a name can say that it is snow or sand.
    soft = cover == GRASS or (COVERS[cover] in ("snow", "sand", "dirt") and says(survey.piece, COVERS[cover]))
    terrain = COVERS[cover] if soft else "grass" if says(survey.piece, "grass lawn park") else "pavement"
    tags: Written = {"wfc_terrain": terrain}
    if survey.piece.name in fronts:
        tags["wfc_front"] = fronts[survey.piece.name]
    elif survey.box[1, 2] > level + STANDS:
        tags["wfc_feature"] = "monument" if terrain == "pavement" else "trees"
    return tags


def _road_tags(survey: Survey, ways: tuple[bool, ...], level: float) -> Written:
    tags: Written = {"wfc_terrain": "road"}
    if sum(ways) == 2 and says(survey.piece, "crossing crosswalk zebra pedestrian"):
        tags["wfc_feature"] = "crossing"
    elif survey.box[1, 2] > level + 2 * STANDS and (survey.inside.heights > level + STANDS).mean() < 0.15:
        tags["wfc_feature"] = "lamps"
    return tags


def _is_like(one: Survey, other: Survey) -> bool:
    words = [[word for word in words_of(each.piece.name) if len(word) > 1 and word.isalpha()] for each in (one, other)]
    return words[0] == words[1] and np.array_equal(one.inside.covers, other.inside.covers)


def _oddness(survey: Survey, ways: tuple[bool, ...], level: float) -> tuple[object, ...]:
    """Open ground and straights are best bare; bends are best round, and junctions with their markings."""
    uneven = np.abs(survey.inside.heights - level).max() > _UNEVEN
    triangles = len(survey.piece.surface)
    if sum(ways) < 3 and ways[: len(ways) // 2] == ways[len(ways) // 2 :]:
        return uneven, len(words_of(survey.piece.name)) * (not any(ways)), triangles
    return uneven, -triangles


def _labels(roads: Roads, cell: KitCell) -> list[str]:
    """For open ground and for road. Where the user has labelled either, that label is taken up."""
    votes = Counter({VERGE: 1.5}), Counter({"road": 0.5})
    for survey, ways in roads.sides.items():
        own = read_tags(survey.piece.name, survey.piece.own, cell.shape).sides or ()
        for way, socket in zip(ways, own, strict=False):
            votes[way].update(label.name for label in socket)
    return [each.most_common(1)[0][0] for each in votes]
