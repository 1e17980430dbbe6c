"""Lets a side that is nearly right pass, where the kit has no other tile for the job."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from .covers import TARMAC, WATER
from .sections import RARE, Section, Side, Sides, differences, users_of
from .survey import SAMPLES, Survey

_NEARLY = SAMPLES // 4
"""Samples that may differ."""
_ROUGH = 0.1
"""Of a cell's width: how uneven the top or the foot of a cliff may be."""
_FIRST_STEP = 0.22
"""Of a cell's width. A flight of steps may begin at the very side."""

Pattern = frozenset[tuple[tuple[Section, int], ...]]


def with_stand_ins(sides: Sides, plain: Survey) -> Sides:
    """Such as a bridge whose deck is wood where the road is dirt, or a flight of steps whose foot is rough."""
    users, ground = users_of(sides), sides[plain][0]
    common = [section for section, count in users.most_common() if count > RARE]
    patterns = {pattern_of(each) for each in sides.values()}
    found = {}
    for survey, each in sides.items():
        mended = [side if side.section in common or side.section.is_plain else _nearest(side, common) for side in each]
        if any(side.section.word == "cliff" for side in each):
            found[survey] = [_top_or_foot(side, ground, common) for side in mended]
        else:
            found[survey] = each if pattern_of(mended) in patterns else mended
    return found


def pattern_of(sides: Sequence[Side]) -> Pattern:
    """What is the same for two tiles that can take each other's place, in some turn."""
    ring = [(side.section, side.hand) for side in sides]
    return frozenset(tuple(ring[start:] + ring[:start]) for start in range(len(ring)))


def _nearest(side: Side, sections: Sequence[Section]) -> Side:
    best, least = side, float(SAMPLES)
    for section in sections:
        for hand in (0,) if section.symmetric else (1, -1):
            heights, covers = differences(side.section.facing(side.hand), section.facing(hand))
            decked = side.section.is_way and section.is_way and section.middle != WATER
            if heights <= _NEARLY and (covers <= _NEARLY or decked) and heights + covers / 8 < least:
                best, least = Side(section, hand, side.height), heights + covers / 8
    return best


def _top_or_foot(side: Side, ground: Side, common: Sequence[Section]) -> Side:
    """What is neither sloping nor a known way is taken for ground, or for a river where a waterfall begins."""
    section = side.section
    if section.is_slope or not section.symmetric or (section in common and section.is_way):
        return side
    if section.middle == WATER:
        return next((Side(each, 0, side.height) for each in common if each.word == "river"), side)
    rough = np.ptp(section.heights) < _ROUGH and len(set(section.covers.tolist())) <= 2
    if not rough or section.middle == TARMAC:
        return side
    return ground if side.height - ground.height < _FIRST_STEP else ground._replace(height=side.height)
