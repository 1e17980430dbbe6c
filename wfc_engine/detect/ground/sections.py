"""Sorts the sides of ground tiles by their cross-section, whatever height they are at, and names each sort."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import NamedTuple

import numpy as np

from ...base.arrays import Bools, Floats, Ints
from .covers import COVERS, DIRT, NOTHING, SAND, TARMAC, WATER
from .survey import SAMPLES, Samples, Survey

LEVEL = 0.011
"""Of a cell's width: heights this near are one. Real kerbs are as low as 1.5%."""
_STRAYS = 2
"""Samples that may differ, as at a nicked corner or a painted line."""
RARE = 2
"""Pieces. A section that so few have may be a common one under a branch or a railing."""
_LEAST_RISE = 0.07
"""Of a cell's width. A verge may be as high as 5%."""
_STEEP = 0.12
"""Of a cell's width, between two samples: a cliff and no slope."""


@dataclass(frozen=True, eq=False)
class Section:
    heights: Floats
    """`[SAMPLES]`, above its lower end."""
    covers: Ints
    symmetric: bool

    @cached_property
    def is_plain(self) -> bool:
        """Level, and of one cover."""
        inner = slice(_STRAYS // 2, -_STRAYS // 2)
        return len(set(self.covers[inner].tolist())) == 1 and np.ptp(self.heights[inner]) <= 2 * LEVEL

    @cached_property
    def is_way(self) -> bool:
        """A road or a river, between two verges."""
        return self.symmetric and not self.is_plain

    @cached_property
    def middle(self) -> int:
        """The commonest cover of its middle third."""
        return int(Counter(self.covers[SAMPLES // 3 : -SAMPLES // 3].tolist()).most_common(1)[0][0])

    @cached_property
    def is_slope(self) -> bool:
        return self.word in ("slope", "cliff")

    def facing(self, hand: int) -> Samples:
        return Samples(self.heights[:: hand or 1], self.covers[:: hand or 1])

    @cached_property
    def word(self) -> str:
        """What a person would call it."""
        wet, ends = (self.covers == WATER).sum() > _STRAYS, set(self.covers[[1, -2]].tolist())
        if self.is_plain:
            return COVERS[self.middle]
        if self.symmetric:
            return "river" if wet else "path" if self.middle in (DIRT, SAND) else "road"
        if wet or (SAND in ends and len(ends) > 1):
            return "beach" if SAND in self.covers else "shore"
        if abs(self.heights[-1] - self.heights[0]) > _LEAST_RISE and TARMAC not in ends:
            return "cliff" if np.abs(np.diff(self.heights)).max() > _STEEP else "slope"
        return "kerb" if TARMAC in ends else "verge"


class Side(NamedTuple):
    section: Section
    hand: int
    """1 as the section is, -1 backwards, and 0 where those are alike."""
    height: float
    """Of its lower end."""


Sides = dict[Survey, list[Side]]


def sort_sides(surveys: Iterable[Survey], known: Sequence[Section] = ()) -> Sides:
    """Of pieces that have ground all round. A side gets one of the `known` sections if it can."""
    read = {survey: [_levelled(*row) for row in zip(*survey.sides, strict=True)] for survey in surveys}
    keys = {survey: [_key(row) for row, _ in rows] for survey, rows in read.items()}
    examples = {key: row for survey in read for key, (row, _) in zip(keys[survey], read[survey], strict=True)}
    votes = Counter(key for each in keys.values() for key in each)
    sections, matches = list(known), {}
    for key in sorted(votes, key=lambda key: (-votes[key], key)):
        matches[key] = _match(examples[key], sections)
    found = {
        survey: [Side(*matches[key], height) for key, (_, height) in zip(keys[survey], rows, strict=True)]
        for survey, rows in read.items()
    }
    users = users_of(found)
    common = [section for section in sections if section in known or users[section] > RARE]
    return {
        survey: [
            side if side.section in common else _uncovered(survey, number, common) or side
            for number, side in enumerate(sides)
        ]
        for survey, sides in found.items()
    }


def users_of(sides: Mapping[Survey, Sequence[Side]]) -> Counter[Section]:
    """How many pieces have each section."""
    return Counter(section for each in sides.values() for section in dict.fromkeys(side.section for side in each))


def name_sections(
    sides: Mapping[Survey, Sequence[Side]], chosen: Mapping[Section, str], soil: int
) -> dict[Section, str]:
    """The `chosen` names stay. The commonest road through the `soil` is `road`, and the next `road_2`."""
    names, sections = dict(chosen), [section for section, _ in users_of(sides).most_common()]
    sections.sort(key=lambda section: soil not in section.covers[[1, -2]])
    paved = any(section.word == "road" and users > 2 * RARE for section, users in users_of(sides).items())
    for section in sections:
        if section not in names:
            word = "road" if section.word == "path" and not paved else section.word
            numbered = (f"{word}_{n}" if n > 1 else word for n in count(1))
            names[section] = next(name for name in numbered if name not in names.values())
    return names


def _levelled(heights: Floats, covers: Ints) -> tuple[Samples, float]:
    """A gap takes after the nearest ground, and the lower end is brought to 0."""
    there = np.flatnonzero(covers != NOTHING)
    if not len(there):
        return Samples(np.zeros(SAMPLES), covers), 0.0
    nearest = there[np.abs(there - np.arange(SAMPLES)[:, None]).argmin(axis=1)]
    low = float(min(np.median(heights[nearest[:3]]), np.median(heights[nearest[-3:]])))
    return Samples(heights[nearest] - low, covers[nearest]), low


def _key(row: Samples) -> tuple[int, ...]:
    return (*row.covers.tolist(), *np.rint(row.heights / LEVEL * 2).astype(int).tolist())


def _match(row: Samples, sections: list[Section]) -> tuple[Section, int]:
    """The nearest of the sections, to which it is added if none is near enough."""
    backwards = Samples(row.heights[::-1], row.covers[::-1])
    if sections:
        others = Samples(np.array([each.heights for each in sections]), np.array([each.covers for each in sections]))
        misses = np.column_stack([_misses(row, others), _misses(backwards, others)])
        if misses.min() <= _STRAYS:
            number, turned = divmod(int(misses.argmin()), 2)
            return sections[number], 0 if sections[number].symmetric else 1 - 2 * turned
    symmetric = bool(_misses(row, backwards) <= _STRAYS)
    # Which way round is `>` must not hang on which tile came first.
    hand = 1 if _key(row) >= _key(backwards) else -1
    sections.append(Section(*(row if hand > 0 else backwards), symmetric))
    return sections[-1], 0 if symmetric else hand


def differences(first: Samples, second: Samples) -> tuple[int, int]:
    """How many samples differ in height, and how many in cover."""
    flat, bare = np.zeros(SAMPLES), np.zeros(SAMPLES, np.intp)
    heights = _misses(first._replace(covers=bare), second._replace(covers=bare))
    return int(heights), int(_misses(first._replace(heights=flat), second._replace(heights=flat)))


def _misses(first: Samples, second: Samples) -> Ints:
    misses: Ints = np.maximum(_strays(first, second).sum(axis=-1), _strays(second, first).sum(axis=-1))
    return misses


def _strays(first: Samples, second: Samples) -> Bools:
    """The samples of `first` that are unlike those of `second` at their place and on either side of it."""
    beside = np.clip(np.arange(SAMPLES) + np.array([[-1], [0], [1]]), 0, SAMPLES - 1)
    heights, covers = second.heights[..., beside], second.covers[..., beside]
    within = (first.heights >= heights.min(axis=-2) - LEVEL) & (first.heights <= heights.max(axis=-2) + LEVEL)
    strays: Bools = ~(within & (covers == first.covers[..., None, :]).any(axis=-2))
    return strays


def _uncovered(survey: Survey, number: int, sections: Sequence[Section]) -> Side | None:
    """The side as one of the sections, if that lies beneath whatever stands on it or hangs over it."""
    place, (heights, covers) = survey.hidden
    own = place // SAMPLES == number
    place, heights, covers = place[own] % SAMPLES, heights[own], covers[own]
    seen = survey.sides.heights[number, place]
    for section in sections:
        for hand in (0,) if section.symmetric else (1, -1):
            at = place if hand >= 0 else SAMPLES - 1 - place
            alike = covers == section.covers[at]
            lows = heights - section.heights[at]
            # Some of it must show, or the underside of any tile would pass for plain ground.
            showing = lows[alike & (heights >= seen - LEVEL)]
            if len(showing) >= SAMPLES // 8:
                low = float(np.sort(showing)[len(showing) // 2])
                fits = alike & (np.abs(lows - low) <= LEVEL)
                if len(set(place[fits].tolist())) >= SAMPLES - _STRAYS - 1 and low > survey.box[0, 2] - LEVEL:
                    return Side(section, hand, low)
    return None
