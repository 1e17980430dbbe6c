"""Finds which of a kit's pieces are ground, and what each has along its sides."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ...base.text import folded
from ...geometry.surface import Paint
from ...tiles.spans import ONE_CELL
from ..detection import Request
from ..families import Member, find_families, is_lack
from ..measure.cell_plan import KitCell, find_plan
from ..measure.pieces import Piece
from ..words import words_of
from .covers import DIRT, GRASS, SAND, SNOW, WATER, cover_named
from .overlays import Overlay, add_waterfalls, find_bridges, find_overlays
from .sections import LEVEL, RARE, Section, Side, Sides, sort_sides, users_of
from .stand_ins import with_stand_ins
from .survey import Survey, survey_pieces

SOILS = (GRASS, SNOW, SAND, DIRT)
"""The covers of open country, the likeliest to be a kit's main ground first."""
_NEAR_THE_GROUND = 0.15
"""Of a cell's width. Water and sand often lie a little lower than grass."""


@dataclass(frozen=True)
class Ground:
    cell: KitCell
    plain: Survey | None
    """The bare tile of the kit's main ground."""
    sides: Sides
    """For each tile, and each overlay as it lies on its tile."""
    overlays: dict[Survey, Overlay]
    families: dict[str, Member]
    scraps: set[str]
    """Pieces that are made like the ground, and make no tile."""

    @cached_property
    def ways(self) -> list[Section]:
        return [section for section in users_of(self.sides) if section.is_way]

    @property
    def soil(self) -> Section:
        """The section of plain ground."""
        assert self.plain
        return self.sides[self.plain][0].section


def measure_ground(request: Request) -> Ground:
    """The last answer is kept, as the evidence for a level and then its detector both ask."""
    return _measure(tuple(request.pieces), tuple(request.palette), request.cell)


@lru_cache(maxsize=1)
def _measure(pieces: Sequence[Piece], palette: Sequence[Paint], cell: KitCell | None) -> Ground:
    families = find_families(pieces)
    lacking = {name for name, member in families.items() if is_lack(member.family)}
    cell = cell or find_plan([piece.surface for piece in pieces if len(piece.surface)])
    surveys = survey_pieces([p for p in pieces if _may_be_ground(p) and p.name not in lacking], cell, palette)
    whole = sort_sides(survey for survey in surveys if survey.is_whole)
    plain = _plainest(whole)
    if plain is None:
        return Ground(cell, None, {}, {}, families, set())
    sides = _joined_to(plain, whole, families)
    laid, overlays = find_overlays([survey for survey in surveys if survey not in sides], plain, sides)
    sides = with_stand_ins(_with_twins_alike(sides | laid, families, plain), plain)
    add_waterfalls(sides, overlays, plain)
    laid, bridges = find_bridges([survey for survey in surveys if survey not in sides], plain, sides)
    scraps = _scraps([survey for survey in surveys if survey not in sides and survey not in laid], sides)
    return Ground(cell, plain, sides | laid, overlays | bridges, families, scraps)


def _may_be_ground(piece: Piece) -> bool:
    """Green roofs have all the shapes of hills."""
    role = "roof" if "roof" in words_of(piece.name) else "tile"
    return folded(str(piece.own.get("wfc_role", role))) in ("tile", "overlay")


def is_field(sides: Sequence[Side]) -> bool:
    """Whether a tile has the same level ground all round."""
    first = sides[0]
    alike = all(side.section is first.section and abs(side.height - first.height) <= LEVEL for side in sides)
    return alike and first.section.is_plain


def relief(survey: Survey, sides: Sequence[Side]) -> float:
    """How far what stands on a tile rises above its sides."""
    return float(survey.box[1, 2] - max(side.height + side.section.heights.max() for side in sides))


def _plainest(whole: Sides) -> Survey | None:
    users = users_of(whole)
    heights = Counter((side.section, round(side.height / LEVEL)) for sides in whole.values() for side in sides)

    def rank(survey: Survey) -> tuple[float, ...]:
        section, _, height = whole[survey][0]
        liking = (
            4 if section.middle == GRASS else 2 if section.middle in SOILS else 0.1 if section.middle == WATER else 1
        )
        bare = (survey.inside.covers == section.middle).mean() - relief(survey, whole[survey])
        return users[section] * liking, heights[section, round(height / LEVEL)], round(bare, 2)

    return max((s for s, sides in whole.items() if is_field(sides) and s.seat.span == ONE_CELL), key=rank, default=None)


def _joined_to(plain: Survey, whole: Sides, families: Mapping[str, Member]) -> Sides:
    """Those that a chain of like sides links to plain ground of some kind. A tower's base is as wide, and is not."""
    found = {survey for survey, sides in whole.items() if survey is plain or _is_ground(survey, sides, plain, whole)}
    while True:
        sections = {side.section for survey in found for side in whole[survey]}
        stems = {families[survey.piece.name].stem for survey in found if survey.piece.name in families}
        twins = {name for name, member in families.items() if member.stem in stems}
        joined = {
            survey
            for survey, sides in whole.items()
            if survey.piece.name in twins or any(side.section in sections for side in sides)
        }
        if joined <= found:
            return {survey: sides for survey, sides in whole.items() if survey in found}
        found |= joined


def _is_ground(survey: Survey, sides: Sequence[Side], plain: Survey, whole: Sides) -> bool:
    if not {"wfc_tile", "wfc_sides", "wfc_terrain", "wfc_role"}.isdisjoint(survey.piece.own):
        return True
    cover, below = sides[0].section.middle, abs(survey.box[0, 2] - plain.box[0, 2])
    beside = is_field(sides) and max(below, abs(sides[0].height - whole[plain][0].height)) <= _NEAR_THE_GROUND
    bare = cover in (*SOILS, WATER) and relief(survey, sides) <= 2 * LEVEL
    verges = [each for each in whole.values() if beside and any(side.section is sides[0].section for side in each)]
    has_roads = sum(any(side.section.is_way for side in each) for each in verges) > RARE
    return beside and (bare or has_roads or cover_named(survey.piece.name) == cover)


def _with_twins_alike(sides: Sides, families: Mapping[str, Member], plain: Survey) -> Sides:
    """A river in the snow has the section of its twin in the grass, so that it can run on from one into the other."""
    main = families.get(plain.piece.name, Member("", ())).family
    twins: dict[tuple[str, ...], list[Survey]] = defaultdict(list)
    for survey in sides:
        if member := families.get(survey.piece.name):
            twins[member.stem].append(survey)
    votes: Counter[tuple[Section, Section, int]] = Counter()
    followers = set()
    for group in twins.values():
        head, *others = sorted(group, key=lambda survey: families[survey.piece.name].family != main)
        followers.update(others)
        for side, twin in (pair for other in others for pair in zip(sides[other], sides[head], strict=False)):
            if not side.section.is_plain and side.section.symmetric == twin.section.symmetric:
                votes[side.section, twin.section, side.hand * twin.hand] += 1
    kept = {side.section for survey, each in sides.items() if survey not in followers for side in each}
    becomes: dict[Section, tuple[Section, int]] = {}
    taken: set[tuple[Section, int]] = set()
    for (own, heads, hand), _ in votes.most_common():
        # Of two sections on one soil, such as a road and its wider end, only the commoner can be the twin.
        if own not in kept and own not in becomes and (heads, own.covers[1]) not in taken:
            becomes[own] = heads, hand
            taken.add((heads, own.covers[1]))

    def alike(side: Side) -> Side:
        section, hand = becomes.get(side.section, (side.section, 1))
        return Side(section, side.hand * hand, side.height)

    return {survey: list(map(alike, each)) for survey, each in sides.items()}


def _scraps(left: Sequence[Survey], tiles: Sides) -> set[str]:
    """Odd cliffs and bridges, and what reaches a side and has the materials and the thickness of a tile."""
    low = [survey for survey, sides in tiles.items() if relief(survey, sides) <= 2 * LEVEL]
    paints = {paint for survey in low for paint in np.unique(survey.piece.surface.paints).tolist()}
    spans = np.array([survey.box[:, 2] for survey in low]).reshape(-1, 2)
    return {
        survey.piece.name
        for survey in left
        if not survey.piece.own
        and survey.reaches.any()
        and (
            not {"bridge", "cliff"}.isdisjoint(words_of(survey.piece.name))
            or (
                paints.issuperset(np.unique(survey.piece.surface.paints).tolist())
                and (np.abs(spans - survey.box[:, 2]) <= LEVEL / 4).all(axis=1).any()
            )
        )
    }


def heights_above_usual(sides: Sides) -> dict[Survey, list[float]]:
    """How far each side is above the height at which its section usually lies, in cell widths."""
    seen: dict[Section, list[float]] = defaultdict(list)
    for side in (side for each in sides.values() for side in each):
        seen[side.section].append(side.height)
    usual = {section: min(_modes(heights, share=1 / 3)) for section, heights in seen.items()}
    above = {survey: [side.height - usual[side.section] for side in each] for survey, each in sides.items()}
    steps = np.array([0, *_modes([h for each in above.values() for h in each if abs(h) > 2 * LEVEL], share=0)])
    return {survey: [float(steps[np.abs(steps - h).argmin()]) for h in each] for survey, each in above.items()}


def _modes(values: Sequence[float], share: float) -> list[float]:
    """The middle of each cluster that has more than that share of the largest one's members."""
    left, found, least = np.array(values), [], 0.0
    while len(left):
        company = np.abs(left[:, None] - left) <= 1.5 * LEVEL
        cluster = company[company.sum(axis=1).argmax()]
        least = least or share * cluster.sum()
        if cluster.sum() < least:
            break
        found.append(float(np.median(left[cluster])))
        left = left[~cluster]
    return found
