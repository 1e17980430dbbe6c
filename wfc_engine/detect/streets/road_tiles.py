"""Finds a town's road among a kit's ground, and the tiles that go with it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..ground.covers import TARMAC, WATER
from ..ground.survey import SAMPLES, Samples, Survey
from .lanes import Lane
from .tiling import ROAD_WORDS, says

_STEP = 0.035
"""Of a cell's width: grass may be this much above or below the pavement beside it."""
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
        if all(way or _is_open(survey, side, level) for side, way in enumerate(ways)):
            sides[survey] = ways
    return Roads(level, sides)


def _is_open(survey: Survey, side: int, level: float) -> bool:
    """Level ground of one cover, but for what stands on it or hangs over it."""
    heights, covers = survey.sides.heights[side], survey.sides.covers[side]
    shows = np.abs(heights - level) < _STEP
    place, (below, _) = survey.hidden
    beneath = np.isin(np.arange(SAMPLES) + side * SAMPLES, place[(below < level + _STEP) & (below > level - STANDS)])
    if (shows | (beneath & (heights > level))).mean() < 0.9:
        return False
    return not shows.any() or (np.bincount(covers[shows]).max() > 0.8 * shows.sum() and WATER not in covers[shows])


def _merit(road: Lane, roads: Roads) -> tuple[int, bool, int, int]:
    tiles = {survey: ways for survey, ways in roads.sides.items() if any(ways)}
    kinds = {(min(sum(ways), 4), ways[: len(ways) // 2] == ways[len(ways) // 2 :]) for ways in tiles.values()}
    needed = len(kinds & {(2, True), (2, False), (3, False), (4, True)})
    return needed, road.cover == TARMAC, sum(says(survey.piece, ROAD_WORDS) for survey in tiles), len(roads.sides)
