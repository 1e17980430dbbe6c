"""Pieces that need ground under them: paths that lie on a tile, roads with no verge, cliff skins and bridges."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...tiles.spans import ONE_CELL
from ..words import words_of
from .covers import NOTHING, WATER
from .sections import LEVEL, RARE, Section, Side, Sides, sort_sides, users_of
from .survey import SAMPLES, Survey

_THIN = 0.08
"""Of a cell's width: a path is no higher, and a wall or a fence is."""
_CLEAR = 0.001
"""Of a cell's width, above the ground, so that the two do not flicker."""
_PARTS_OF_BRIDGES = {"center", "centre", "middle", "side", "end", "pillar", "support", "ramp"}


class Overlay(NamedTuple):
    lift: float
    """In cell widths, to bring it onto the ground."""
    under: list[Section] | None = None
    """The sides of the tile beneath. None for a plain one."""
    is_bridge: bool = False


def find_overlays(surveys: Sequence[Survey], plain: Survey, tiles: Sides) -> tuple[Sides, dict[Survey, Overlay]]:
    """Of the `surveys` that are no tiles, those that make a tile when they are laid on plain ground."""
    ground, _, top = tiles[plain][0]
    known = list(users_of(tiles))
    partial = [s for s in surveys if s.reaches.any() and not s.is_whole and not _is_bridge(s)]
    lifts = {s: top - s.box[0, 2] + _CLEAR if s.box[1, 2] <= top + _CLEAR else 0.0 for s in partial}
    laid = {survey: survey.laid_on(plain, lifts[survey]) for survey in partial}
    sorted_sides = sort_sides(laid.values(), known)
    sides = {survey: sorted_sides[laid[survey]] for survey in partial}
    paths = users_of({s: each for s, each in sides.items() if s.box[1, 2] + lifts[s] <= top + _THIN})
    fitting = {*known, *(section for section, users in paths.items() if section.is_way and users > RARE)}

    def makes_a_tile(survey: Survey) -> bool:
        own = [side.section for side in sides[survey]]
        level = all(abs(side.height - top) < _THIN for side in sides[survey])
        return level and fitting.issuperset(own) and any(section.is_way for section in own)

    found = {s: sides[s] for s in partial if makes_a_tile(s) or (not lifts[s] and _is_skin(s, sides[s], ground))}
    return found, {survey: Overlay(lifts[survey]) for survey in found}


def _is_skin(survey: Survey, sides: Sequence[Side], ground: Section) -> bool:
    """A fence along one side has the same outline, so a skin must be called a cliff or be topped with the ground."""
    if survey.seat.span != ONE_CELL or [side.section.is_slope for side in sides if side.hand] != [True, True]:
        return False
    topped = (survey.sides.covers[survey.sides.covers != NOTHING] == ground.middle).mean() > 0.75
    flush = survey.box[1, 2] - survey.sides.heights.max() < _THIN
    return "cliff" in words_of(survey.piece.name) or bool(topped and flush and survey.reaches.sum() >= 2)


def add_waterfalls(sides: Sides, overlays: dict[Survey, Overlay], plain: Survey) -> None:
    """Where a river runs off the top of a skin, it runs on beneath."""
    ground = sides[plain][0]
    for survey, overlay in overlays.items():
        rivers = [number for number, side in enumerate(sides[survey]) if side.section.word == "river"]
        if len(rivers) == 1 and any(side.section.is_slope for side in sides[survey]):
            river, half = sides[survey][rivers[0]].section, len(sides[survey]) // 2
            sides[survey][rivers[0] - half] = ground._replace(section=river)
            under = [river if side % half == rivers[0] % half else ground.section for side in range(2 * half)]
            overlays[survey] = overlay._replace(under=under)


def find_bridges(surveys: Sequence[Survey], plain: Survey, tiles: Sides) -> tuple[Sides, dict[Survey, Overlay]]:
    """Each goes over a tile on which a road crosses a river, or if there is none over a straight river."""
    ground, ways = tiles[plain][0], [section for section, _ in users_of(tiles).most_common() if section.is_way]
    river = next((way for way in ways if way.middle == WATER), None)
    road = next((way for way in ways if way.middle != WATER), None)
    found: Sides = {}
    overlays = {}
    for survey in surveys:
        whole = _is_bridge(survey) and _PARTS_OF_BRIDGES.isdisjoint(words_of(survey.piece.name))
        if river is None or road is None or not whole or (end := _end_of_deck(survey)) is None:
            continue
        count = len(tiles[plain])
        deck = [end, end + count // 2]
        crossings = [each for each in tiles.values() if _crosses(each, road, river) and len(each) == count]
        if crossings:
            turns = (each[by:] + each[:by] for by in range(count) for each in crossings)
            found[survey] = next(each for each in turns if each[end].section is road)
            overlays[survey] = Overlay(0, [side.section for side in found[survey]], True)
        else:
            under = [
                river if side % (count // 2) == (end + 1) % (count // 2) else ground.section for side in range(count)
            ]
            found[survey] = [Side(road if n in deck else each, 0, ground.height) for n, each in enumerate(under)]
            # Down to the bed of a sunken road, whose end would otherwise gape.
            bed, deck_top = ground.height + road.heights.min(), survey.sides.heights[end, SAMPLES // 2]
            overlays[survey] = Overlay(max(bed - survey.box[0, 2], ground.height + LEVEL - deck_top), under, True)
    return found, overlays


def _is_bridge(survey: Survey) -> bool:
    return "bridge" in words_of(survey.piece.name) and survey.seat.span == ONE_CELL


def _end_of_deck(survey: Survey) -> int | None:
    """The first of the two opposite sides at whose middle the piece is lowest."""
    middles = survey.sides.heights[:, SAMPLES // 2].reshape(2, -1)
    if not np.isfinite(middles).all(axis=0).any():
        return None
    ends = np.where(np.isfinite(middles).all(axis=0), middles.max(axis=0), np.inf)
    end = int(ends.argmin())
    return end if np.ptp(middles[:, end]) <= 2 * LEVEL else None


def _crosses(sides: Sequence[Side], road: Section, river: Section) -> bool:
    sections = [side.section for side in sides]
    return sections.count(road) == sections.count(river) == 2 and sections[: len(sides) // 2] * 2 == sections
