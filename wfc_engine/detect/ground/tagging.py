"""Turns measured ground into tags."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from ...base.errors import InputError
from ...problem.sockets import Label
from ...tiles.piece_tags.ground import raised_label, split_label
from ...tiles.spans import ONE_CELL
from ...tiles.tags import read_tags
from ..families import PLAIN_FAMILY
from ..measure.cell_plan import FLUSH, tidy
from ..tagging import Written
from .measure import Ground, heights_above_usual
from .sections import Section, Side, name_sections
from .survey import Survey
from .terrains import find_fillers, terrain_of, weigh_tiles

_HANDS = {1: ">", 0: "", -1: "<"}


def tag_ground(ground: Ground) -> dict[str, Written]:
    """For each tile and overlay, whatever the user has set."""
    label, heights, fillers = _labeller(ground), heights_above_usual(ground.sides), find_fillers(ground)
    terrains = {survey: terrain_of(survey, ground) for survey in ground.sides}
    weights, width = weigh_tiles(ground, terrains, fillers), ground.cell.size[0]
    families = {survey: each.family for survey in ground.sides if (each := ground.families.get(survey.piece.name))}
    found = {}
    for survey, sides in ground.sides.items():
        overlay = ground.overlays.get(survey)
        tags: Written = {
            "wfc_role": "overlay" if overlay else "tile",
            "wfc_terrain": terrains[survey],
            "wfc_sides": " ".join(
                label(side, height * width) for side, height in zip(sides, heights[survey], strict=True)
            ),
            "wfc_weight": weights[survey],
        }
        if survey.seat.span != ONE_CELL:
            tags["wfc_span"] = " ".join(map(str, survey.seat.span))
        seat = survey.seat.middle - (0, 0, overlay.lift * width if overlay else 0)
        if np.abs(seat - ground.cell.usual_middle).max() > FLUSH / 5 * width:
            tags["wfc_seat"] = _lengths(seat)
        if overlay and overlay.under:
            tags["wfc_under"] = " ".join(label(Side(section, 0, 0), 0) for section in overlay.under)
        if survey in fillers:
            tags["wfc_filler"] = 1
        # Where there is a plain family, a piece with no twin is of it, and would look stray in the snow.
        if survey in families or PLAIN_FAMILY in families.values():
            tags["wfc_family"] = families.get(survey, PLAIN_FAMILY)
        found[survey.piece.name] = tags
    return found


def _lengths(lengths: Iterable[float]) -> str:
    return " ".join(f"{tidy(round(float(length), 5)) + 0.0:g}" for length in lengths)


def _labeller(ground: Ground) -> Callable[[Side, float], str]:
    """The user's labels spread to every side of the same section. After those come the labels of the last run."""
    chosen: dict[Section, tuple[str, int]] = {}
    for votes in (_votes(ground, _edited), _votes(ground, _earlier)):
        for (section, name, hand), _ in votes.most_common():
            if section not in chosen and name not in dict(chosen.values()):
                chosen[section] = name, hand
    names = name_sections(ground.sides, {section: name for section, (name, _) in chosen.items()}, ground.soil.middle)

    def label(side: Side, height: float) -> str:
        hand = _HANDS[side.hand * chosen.get(side.section, ("", 1))[1]]
        return raised_label(names[side.section], tidy(height)) + hand

    return label


def _votes(ground: Ground, read: Callable[[Survey, Ground], list[Label | None]]) -> Counter[tuple[Section, str, int]]:
    votes: Counter[tuple[Section, str, int]] = Counter()
    for survey, sides in ground.sides.items():
        for side, label in zip(sides, read(survey, ground), strict=False):
            if label and bool(label.hand) == bool(side.hand):
                votes[side.section, split_label(label.name)[0], 1 if label.hand == _HANDS[side.hand] else -1] += 1
    return votes


def _edited(survey: Survey, ground: Ground) -> list[Label | None]:
    """A side that was left as Detect wrote it keeps a vote, so one gate in a lawn does not rename all grass."""
    return _labels(survey, survey.piece.own, ground)


def _earlier(survey: Survey, ground: Ground) -> list[Label | None]:
    try:
        return _labels(survey, survey.piece.earlier, ground)
    except InputError:
        return []  # they were for another kind of cell


def _labels(survey: Survey, tags: Mapping[str, Any], ground: Ground) -> list[Label | None]:
    if "wfc_sides" not in tags:
        return []
    stated = {"wfc_span": tags.get("wfc_span", " ".join(map(str, survey.seat.span))), "wfc_sides": tags["wfc_sides"]}
    sockets = read_tags(survey.piece.name, stated, ground.cell.shape).sides
    return [next(iter(socket)) if len(socket) == 1 else None for socket in sockets or ()]
