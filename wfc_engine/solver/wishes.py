"""Guides as the search sees them: for each cell, ever smaller sets of choices that it would like to be left with."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

import numpy as np

from ..base.arrays import Bools, Floats, Ints, frozen, variants_in
from ..grid.grid import Grid
from ..problem.requirements import Demand, Guide
from ..problem.rules import Rules, number_distinct
from ..search.setup.prepare import Problem
from ..search.wishes.imposing import Wishes

_GRADES = 10
"""Likes are told apart to a tenth of the favourite's. Each grade that occurs costs a pass over the cells."""
_SMOOTHING = 2
"""How many cells away a wish still lends support to an equal one."""
_SILENCE = 0.75
"""The support of a neighbour that has no wish: less than agreement, and much more than a clash."""
_PAST_THE_EDGE = -2


def rounds_of(guide: Guide, problem: Problem) -> Iterator[Wishes]:
    """The surest wishes come first in each. Every cell is rid of its worst variants before any asks for its best."""
    layout, grades, wished = problem.layout, _grades(guide), guide.labels >= 0
    order = np.argsort(-sureness(guide.labels, layout.grid)[wished], kind="stable")
    slots, labels = layout.view(np.arange(layout.size))[wished][order], guide.labels[wished][order]
    for grade in np.unique(grades)[:-1].tolist():
        asking = ((grades == grade).any(axis=1) & (grades > grade).any(axis=1))[labels]
        sets = {label: problem.choices.containing(grades[label] > grade) for label in set(labels[asking].tolist())}
        yield dict(zip(slots[asking].tolist(), map(sets.__getitem__, labels[asking].tolist()), strict=True))


def sureness(labels: Ints, grid: Grid) -> Floats:
    """`[x, y, z]`: near 1 deep inside a region of one wish, less at its rim, and least for a wish that stands alone."""
    sure, numbers = np.ones(grid.shape), np.arange(labels.size).reshape(grid.shape)
    if np.count_nonzero(labels >= 0) <= grid.shape[2]:  # as few as a brush's, and not worth the time
        return sure
    faces = [face for face in grid.cell_shape.faces if face < grid.cell_shape.sides or grid.shape[2] > 1]
    beside = np.array([grid.across(numbers, face, -1) for face in faces], dtype=np.int32)
    others = np.append(labels, -1)[beside]
    for _ in range(_SMOOTHING):
        support = np.where(others < 0, _SILENCE, (others == labels) * sure.take(beside))
        sure = (sure + support.sum(axis=0)) / (len(faces) + 1)
    return sure


def innermost(labels: Ints, grid: Grid, share: float) -> Bools:
    """`[x, y, z]`: for each wish, that share of its cells which lie furthest from any other wish, or from none."""
    core, depth = labels >= 0, sureness(labels, grid)
    while share < 1 and core.any():
        inner = np.where(core, labels, -1)
        beside = (grid.across(inner, face, _PAST_THE_EDGE) for face in grid.cell_shape.faces)
        smaller = core & np.all([(other == inner) | (other == _PAST_THE_EDGE) for other in beside], axis=0)
        if np.array_equal(smaller, core):
            break
        core, depth = smaller, depth + smaller
    chosen = np.zeros(grid.shape, dtype=np.bool_)
    for label in variants_in(labels):
        places = np.flatnonzero(labels == label)
        chosen.flat[places[np.argsort(-depth.ravel()[places], kind="stable")[: math.ceil(share * len(places))]]] = True
    return chosen


def told_apart(rules: Rules, guides: Sequence[Guide]) -> Rules:
    """The same rules, with variants of one kind only if every wish likes them equally."""
    if not guides or len(rules.table[0]) == len(rules):
        return rules
    grades = np.concatenate([_grades(guide) for guide in guides])
    kind_of, firsts = number_distinct(zip(rules.kind_of.tolist(), map(bytes, grades.T), strict=True))
    kinds = rules.kind_of[firsts]
    return rules.changed(table=frozen(rules.table.take(kinds, axis=1).take(kinds, axis=2)), kind_of=frozen(kind_of))


def invitations(rules: Rules, guides: Sequence[Guide]) -> list[Demand]:
    """The variants of weight 0 that wishes let in, as demands that are to forbid nothing."""
    return [
        Demand(guide.name, guide.labels == label, invited)
        for guide in guides
        for label, invited in enumerate(guide.invites(rules.weights))
        if invited.any()
    ]


def unmet_wishes(guides: Sequence[Guide], cells: Ints) -> dict[str, Bools]:
    unmet: dict[str, Bools] = {}
    for guide in (guide for guide in guides if guide.name):  # one with no name is a model's own
        unmet[guide.name] = guide.unmet(cells) | unmet.get(guide.name, False)
    return unmet


def _grades(guide: Guide) -> Ints:
    """`[label, variant]`: 0 for what a wish does not like at all, and up to `_GRADES` for its favourites."""
    best = guide.likes.max(axis=1, keepdims=True)
    grades: Ints = np.ceil(guide.likes / np.where(best > 0, best, 1) * _GRADES - 1e-9).astype(np.uint8)
    return grades
