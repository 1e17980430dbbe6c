"""A symmetry makes each cell a neighbour of its image, so that propagation keeps the two alike."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import cast

import numpy as np

from ...base.arrays import Ints, to_bits, to_flags
from ...base.work import BATCH, Memo, Work
from ...search.setup.prepare import Problem
from ...search.wave import Effects
from ..paths.components import flood
from ..symmetry import Mirror
from .board_view import BoardView


class _Tied:
    """A slot's usual effects, and those on the slots that a symmetry links it to."""

    __slots__ = ("ties", "usual")

    def __init__(self, usual: Effects) -> None:
        self.usual = usual
        self.ties: list[tuple[int, Memo[int]]] = []

    def __getitem__(self, options: int) -> list[tuple[int, int]]:
        return self.usual[options] + [(offset, allowed[options]) for offset, allowed in self.ties]


def link_symmetric(
    problem: Problem, view: BoardView, mirrors: Sequence[Mirror]
) -> Work[tuple[Problem, dict[int, int]]]:
    """The problem with the ties, not yet propagated; and the choices left to each slot that is its own image."""
    tied: dict[int, _Tied] = {}
    own: dict[int, int] = {}
    effects, symmetry_links = problem.start.effects.copy(), defaultdict(list)

    @cache
    def relation(number: int, part: int, image_part: int) -> tuple[Memo[int], Memo[int], int]:
        moved, seen = mirrors[number].turned[view.tile_of[part]], view.tile_of[image_part]
        limit = problem.choices.memo_limit
        return _matcher(moved, seen, limit), _matcher(seen, moved, limit), to_bits(moved == seen)

    for number, mirror in enumerate(mirrors):
        for count, (cell, image) in enumerate(zip(mirror.cells.tolist(), mirror.images.tolist(), strict=True), 1):
            slot, linked = view.slot_of[cell], view.slot_of[image]
            forward, backward, unmoved = relation(number, view.part_of[cell], view.part_of[image])
            if slot == linked:
                own[slot] = own.get(slot, unmoved) & unmoved
            for source, target, allowed in (
                [(slot, linked, forward), (linked, slot, backward)] if slot != linked else ()
            ):
                if source not in tied:
                    effects[source] = cast(Effects, tied.setdefault(source, _Tied(effects[source])))
                tied[source].ties.append((target - source, allowed))
                symmetry_links[source].append(target)
            if count % (BATCH // 8) == 0:
                yield
    return replace(
        problem, start=problem.start.over(problem.start.cells, effects), symmetry_links=dict(symmetry_links)
    ), own


def count_copies(size: int, mirrors: Sequence[Mirror]) -> Work[Ints]:
    """For each cell of the board, how many cells are tied to it, itself included."""
    ties = [np.empty((2, 0), dtype=np.intp), *(np.array([each.cells, each.images]) for each in mirrors)]
    roots = yield from flood(size, np.concatenate(ties, axis=1))
    copies: Ints = np.bincount(roots)[roots]
    return copies


def _matcher(source: Ints, target: Ints, limit: int) -> Memo[int]:
    """From a set of choices to those whose entry in `target` is the entry in `source` of one of them."""

    def match(options: int) -> int:
        present = np.zeros(2 + max(source.max(), target.max()), dtype=np.bool_)
        present[source[to_flags(options, len(source))]] = True
        return to_bits(present[target])

    return Memo(match, limit)
