"""From the faces of every variant to `Rules`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ..base.arrays import Bools
from ..grid.cell_shape import CellShape
from ..problem.rules import Rules, number_distinct, require_few_kinds
from ..problem.sockets import Label, Socket
from ..rotation.tile_rotation import TileRotation, Variant
from .faces import Faces, Target


def compile_rules(
    variants: Sequence[Variant], faces: Sequence[Faces], weights: list[float], rotation: TileRotation, shape: CellShape
) -> Rules:
    all_lists = {targets for lists in {each.only + each.never for each in faces} for targets in lists if targets}
    listed: frozenset[Target] = frozenset().union(*all_lists)
    # A list can tell two variants with the same faces apart, so what lists call a variant is part of its kind.
    called = [listed and listed & {variant, rotation.family(variant.tile)} for variant in variants]
    kind_of, firsts = number_distinct(zip(faces, called, strict=True))
    require_few_kinds(len(firsts))
    kinds = [faces[first] for first in firsts]
    lists = _ListReader([called[first] for first in firsts])
    table = np.empty((len(shape.axis_faces), len(kinds), len(kinds)), dtype=np.bool_)
    for fits, face in zip(table, shape.axis_faces, strict=True):
        back = shape.opposite(face)
        _join_sockets(fits, [kind.sockets[face] for kind in kinds], [kind.sockets[back] for kind in kinds])
        lists.apply(fits, kinds, face)
        lists.apply(fits.T, kinds, back)
    return Rules.of_kinds(table, kind_of, weights)


def outer_sockets(part: Faces) -> tuple[Socket, ...]:
    if not part.inner:
        return part.sockets
    return tuple(frozenset() if face in part.inner else socket for face, socket in enumerate(part.sockets))


def _join_sockets(fits: Bools, near: list[Socket], far: list[Socket]) -> None:
    """Sets `fits[a, b]` to whether `near[a]` joins `far[b]`."""
    holders: dict[Label, list[int]] = defaultdict(list)
    for index, socket in enumerate(far):
        for label in socket:
            holders[label].append(index)
    numbers, firsts = number_distinct(near)
    rows = np.zeros((len(firsts), len(far)), dtype=np.bool_)
    for row, first in zip(rows, firsts, strict=True):
        for label in near[first]:
            row[holders[label.partner()]] = True
    rows.take(numbers, axis=0, out=fits, mode="clip")  # any other mode makes a second copy


class _ListReader:
    def __init__(self, called: list[frozenset[Target]]) -> None:
        self._count = len(called)
        self._kinds: dict[Target, list[int]] = defaultdict(list)
        for kind, targets in enumerate(called):
            for target in targets:
                self._kinds[target].append(kind)
        self._named = lru_cache(maxsize=1024)(self._find)

    def apply(self, fits: Bools, kinds: list[Faces], face: int) -> None:
        """Narrows `fits[a]` to what the lists on that face of a let in."""
        for index, kind in enumerate(kinds):
            only, never = kind.only[face], kind.never[face]
            if only is not None:
                fits[index] &= self._named(only)
            if never:
                fits[index] &= ~self._named(never)

    def _find(self, targets: frozenset[Target]) -> Bools:
        named = np.zeros(self._count, dtype=np.bool_)
        named[[kind for target in targets for kind in self._kinds[target]]] = True
        return named
