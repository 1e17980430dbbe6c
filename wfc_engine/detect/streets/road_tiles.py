"""Finds a town's road among a kit's ground, and the tiles that go with it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..ground.covers import GRASS, TARMAC, WATER
from ..ground.survey import SAMPLES, Samples, Survey
from .lanes import Lane
from .tiling import ROAD_WORDS, says

BUILDING_WORDS = "building house home shop store office skyscraper apartment garage factory church hotel school"
_STEP = 0.035
"""Of a cell's width: grass may be this much above or below the pavement beside it."""
_MOST_IN_A_BLOCK = 100
"""Triangles. What fills its cell with no more is raised ground, and no building."""
STANDS = 0.15
"""Of a cell's width: what rises further above the ground stands on it."""


@dataclass(frozen=True, eq=False)
class Roads:
    level: float
    """The height of the verges, in cell widths."""
    sides: dict[Survey, tuple[bool, ...]]
    """For each tile that fits, whether each side is road. The other sides are open ground."""


def find_roads(surveys: Sequence[Survey]) -> Roads | None:
    """Of several kinds of road, the one with the most kinds of junction."""
    lanes = {survey: [Lane.of(Samples(*side)) for side in zip(*survey.sides, strict=True)] for survey in surveys}
    kinds: dict[tuple[float, ...], tuple[Lane, float, int]] = {}
    for survey in sorted(surveys, key=lambda survey: len(survey.piece.surface)):
        half = len(lanes[survey]) // 2
        for side, lane in enumerate(lanes[survey][:half]):
            if lane.is_road and lanes[survey][side + half].is_like(lane) and survey.seat.span[:2] == (1, 1):
                level, verge = float(survey.sides.heights[side, 1]), int(survey.sides.covers[side, 1])
                if np.isfinite(level):
                    key = (lane.cover, round(lane.height, 2), round(lane.extent.mean(), 1), round(level, 2), verge)
                    kinds.setdefault(key, (lane, level, verge))
    found = [(road, _fitting(lanes, road, level, verge)) for road, level, verge in kinds.values()]
    return max(found, key=lambda each: _merit(*each))[1] if found else None


def _fitting(lanes: dict[Survey, list[Lane]], road: Lane, level: float, verge: int) -> Roads:
    sides = {}
    for survey, own in lanes.items():
        ways = tuple(
            lane.is_like(road) and abs(lane.height - road.height) < _STEP / 2 and verge in covers[[0, 1, -2, -1]]
            for lane, covers in zip(own, survey.sides.covers, strict=True)
        )
        open_sides = (_is_open(survey, side, level) for side, way in enumerate(ways) if not way)
        # Road that leaves by no road's side is a scrap of something else, such as a car park.
        strays = [Samples(*(each[~np.array(ways)] for each in survey.sides)), *[survey.inside] * (not any(ways))]
        # A building with no ground showing has none of its own, and a road with no way in is on another level.
        bare = (np.abs(survey.sides.heights - level) < _STEP).mean() < 0.1 and says(survey.piece, BUILDING_WORDS)
        if bare or (says(survey.piece, "road bridge") and not any(ways) and survey.box[1, 2] > level + STANDS):
            continue
        if all(open_sides) and not any(_is_paved(each, road, level, verge) for each in strays):
            sides[survey] = ways
    return Roads(level, sides)


def _is_paved(seen: Samples, road: Lane, level: float, verge: int) -> bool:
    paved = (seen.covers == road.cover) & (np.abs(seen.heights - road.height) < 0.004)
    distinct = road.cover != verge or abs(road.height - level) > 0.008
    return bool(distinct and paved.sum() > 0.08 * paved.size)


def _is_open(survey: Survey, side: int, level: float) -> bool:
    """Level ground of one cover, but for what stands on it or hangs over it. A building may hide all of it."""
    heights, covers = survey.sides.heights[side], survey.sides.covers[side]
    shows = np.abs(heights - level) < _STEP
    place, (below, _) = survey.hidden
    beneath = np.isin(np.arange(SAMPLES) + side * SAMPLES, place[(below < level + _STEP) & (below > level - STANDS)])
    if (shows | (beneath & (heights > level))).mean() < 0.9:
        return False
    if says(survey.piece, BUILDING_WORDS) or "wfc_front" in survey.piece.own:
        return True
    if shows.mean() < 0.4:
        return len(survey.piece.surface) > _MOST_IN_A_BLOCK and survey.inside.heights[0, 0] > level + 3 * STANDS
    return bool(np.bincount(covers[shows]).max() > 0.8 * shows.sum() and (covers[shows] == WATER).mean() < 0.5)


def _merit(road: Lane, roads: Roads) -> tuple[int, ...]:
    """It has a straight, a bend, a T and a crossroads; it is tarmac, and called a road; it is wide, and has a verge."""
    tiles = {survey: ways for survey, ways in roads.sides.items() if any(ways)}
    kinds = {(sum(ways), ways[: len(ways) // 2] == ways[len(ways) // 2 :]) for ways in tiles.values()}
    needed, named = (
        len(kinds & {(2, True), (2, False), (3, False), (4, True)}),
        sum(says(each.piece, ROAD_WORDS) for each in tiles),
    )
    return needed, road.cover == TARMAC, named, road.extent.mean() > 0.35, road.side.covers[1] == GRASS, len(tiles)
