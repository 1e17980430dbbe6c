"""What each ground tile is in a word, how common it should be, and which tiles are filler."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence

import numpy as np

from ...tiles.spans import ONE_CELL
from ..words import words_of
from .covers import COVERS, GRASS, SNOW, STONE, TARMAC, WOOD
from .measure import Ground, is_field, relief
from .sections import LEVEL, Side
from .stand_ins import pattern_of
from .survey import Survey

_SCENERY = {
    "village": "building house home hut cabin castle tower farm mill market mine church village smelter sheep wall",
    "forest": "tree trees forest woods pine palm bush",
    "rocks": "rock rocks hill hills mountain crystal boulder",
}
_BENEATH = {"bottom", "filler", "under", "underground"}
_MARKS = {"spawn", "start", "goal", "finish", "portal"}
_TALL = 0.08
"""Of a cell's width: scenery that leaves no room for props."""
_EXTRAS = 0.2
"""Beside the plainest straight or open tile, all the others of its pattern together."""


def terrain_of(survey: Survey, ground: Ground) -> str:
    sides = ground.sides[survey]
    words = {side.section.word for side in sides}
    roads, cover = words & {"road", "path"}, _commonest(survey)
    if "river" in words and (roads or (survey in ground.overlays and ground.overlays[survey].is_bridge)):
        return "bridge" if _has_a_crossing(sides) else "river"
    for terrain, signs in (("coast", {"shore", "beach"}), ("river", {"river"}), ("cliff", {"cliff"})):
        if words & signs:
            return terrain
    if any(side.section.is_way and len(set(side.section.covers.tolist())) > 1 for side in sides):
        return "road"
    if "slope" in words:
        return "slope"
    if is_field(sides) or not any(side.hand for side in sides):
        if relief(survey, sides) > _TALL:
            return _scenery(survey)
        cover = survey.inside.covers[0, 0]
    paved = cover == STONE and any(each.covers[1] == STONE and each.middle == TARMAC for each in ground.ways)
    return "pavement" if paved or cover in (TARMAC, WOOD) else COVERS[cover]


def _has_a_crossing(sides: Sequence[Side]) -> bool:
    return sum(side.section.is_way for side in sides) >= 4


def _commonest(survey: Survey) -> int:
    covers = survey.inside.covers
    return int(np.bincount(covers[covers >= 0], minlength=1).argmax())


def _scenery(survey: Survey) -> str:
    words = set(words_of(survey.piece.name))
    named = next((terrain for terrain, signs in _SCENERY.items() if words & set(signs.split())), None)
    highest = survey.inside.covers.ravel()[survey.inside.heights.argmax()]
    return named or ("forest" if highest in (GRASS, SNOW) else "rocks")


def is_marked(survey: Survey, ground: Ground) -> bool:
    """Whether it is a dead end that is named as a start or a goal."""
    return sum(side.section.is_way for side in ground.sides[survey]) == 1 and _has_mark(survey)


def _has_mark(survey: Survey) -> bool:
    return not _MARKS.isdisjoint(words_of(survey.piece.name))


def _is_carved(survey: Survey, ground: Ground, fillers: Mapping[Survey, bool]) -> bool:
    """Whether it is a tall block with a cave or the like in its wall, which the plan cannot turn to face anything."""
    sides = ground.sides[survey]
    if not ground.plain or survey in fillers or not is_field(sides) or relief(survey, sides) > _TALL:
        return False
    tall = sides[0].height > ground.sides[ground.plain][0].height + _TALL
    return tall and any(pattern_of(ground.sides[filler]) == pattern_of(sides) for filler in fillers)


def find_fillers(ground: Ground) -> dict[Survey, bool]:
    """The blocks that can be stacked under raised ground, each with whether it is good for nothing else."""
    top = ground.soil
    blocks = [
        survey
        for survey, sides in ground.sides.items()
        if is_field(sides)
        and survey.seat.span == ONE_CELL
        and survey not in ground.overlays
        and max(relief(survey, sides), float(np.ptp(survey.inside.heights))) <= 2 * LEVEL
        and np.ptp(survey.box[:, 2]) > 4 * LEVEL
    ]
    if named := [survey for survey in blocks if _BENEATH.intersection(words_of(survey.piece.name))]:
        return dict.fromkeys(named, True)
    if earth := [survey for survey in blocks if ground.sides[survey][0].section.word == "dirt" != top.word]:
        return dict.fromkeys(earth, False)
    own = [survey for survey in blocks if ground.sides[survey][0].section is top]
    fewest = min((len(survey.piece.surface) for survey in own), default=0)
    return {survey: False for survey in own if len(survey.piece.surface) <= 1.5 * fewest}


def weigh_tiles(ground: Ground, terrains: Mapping[Survey, str], fillers: Mapping[Survey, bool]) -> dict[Survey, float]:
    """The plan decides what kind of tile goes in a cell, so a weight counts only among tiles of one pattern."""
    groups: dict[Hashable, list[Survey]] = defaultdict(list)
    weights = {}
    for survey, sides in ground.sides.items():
        family = ground.families.get(survey.piece.name)
        # The lower part of a waterfall has no river at its top.
        dry_fall = "waterfall" in words_of(survey.piece.name) and terrains[survey] != "river"
        if fillers.get(survey) or dry_fall or _is_carved(survey, ground, fillers):
            weights[survey] = 0.0
        else:
            groups[pattern_of(sides), terrains[survey], family and family.family].append(survey)
    for group in groups.values():
        plainest, *others = sorted(group, key=lambda survey: _fuss(survey, ground))
        ring = [side.section for side in ground.sides[plainest]]
        runs_on = ring[: len(ring) // 2] * 2 == ring and terrains[plainest] not in (*_SCENERY, "bridge")
        weights |= {plainest: 1.0} | dict.fromkeys(others, _EXTRAS / max(len(others), 1) if runs_on else 1.0)
    decked = {pattern_of(ground.sides[survey]) for survey, overlay in ground.overlays.items() if overlay.is_bridge}
    marked = {pattern_of(sides) for survey, sides in ground.sides.items() if is_marked(survey, ground)}
    for survey, sides in ground.sides.items():
        if marked and terrains[survey] == "road" and _has_mark(survey) != (pattern_of(sides) in marked):
            weights[survey] *= _EXTRAS**2  # the marks belong at the road's ends, and at all of them
        if survey not in ground.overlays and pattern_of(sides) in decked:
            weights[survey] = 0.01  # it looks unfinished without its bridge
        if is_field(sides) and terrains[survey] not in (*_SCENERY, sides[0].section.word, "pavement"):
            weights[survey] *= _EXTRAS  # a pond or a bare patch
        if terrains[survey] == "cliff" and (survey.sides.covers == ground.soil.middle).sum() == 0:
            weights[survey] *= _EXTRAS  # bare rock is meant to go beneath a skin with turf on it
    return {survey: float(f"{weight:.2g}") for survey, weight in weights.items()}


def _fuss(survey: Survey, ground: Ground) -> tuple[float, ...]:
    sides, heights = ground.sides[survey], survey.inside.heights
    extra = set(survey.inside.covers.ravel().tolist()) - set(survey.sides.covers.ravel().tolist())
    raised, rough = min(side.height for side in sides), np.ptp(heights[np.isfinite(heights)].tolist() or [0])
    return survey in ground.overlays, round(raised, 1), len(extra), round(rough, 2), len(survey.piece.surface)
