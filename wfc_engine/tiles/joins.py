"""From the faces of every variant to `Rules`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ..arrays import Bools
from ..cells import CellShape
from ..rotation.families import Family
from ..rotation.group import Rotation
from ..rotation.tile_rotation import TileRotation, Variant
from ..rules import Rules, number_distinct, require_few_kinds
from .faces import Faces, Target
from .sockets import Label, Socket


def compile_rules(
    variants: Sequence[Variant], faces: Sequence[Faces], weights: list[float], rotation: TileRotation, shape: CellShape
) -> Rules:
    listed = {family for each in faces for targets in each.only + each.never for family, _ in targets or ()}
    # A list can tell two variants with the same faces apart, so those that lists name are never merged.
    kind_of, firsts = number_distinct(
        (each, variant if rotation.family(variant.tile) in listed else None)
        for variant, each in zip(variants, faces, strict=True)
    )
    require_few_kinds(len(firsts))
    kinds = [faces[first] for first in firsts]
    lists = _ListReader([variants[first] for first in firsts], rotation)
    table = np.empty((len(shape.axis_faces), len(kinds), len(kinds)), dtype=np.bool_)
    for fits, face in zip(table, shape.axis_faces, strict=True):
        back = shape.opposite(face)
        fits[:] = _socket_table([kind.sockets[face] for kind in kinds], [kind.sockets[back] for kind in kinds])
        lists.apply(fits, kinds, face)
        lists.apply(fits.T, kinds, back)
    rules = Rules.of_kinds(table, kind_of, weights)
    rules.names = [variant.name for variant in variants]
    rules.tiles = [variant.tile for variant in variants]
    rules.sockets = [each.sockets for each in faces]
    return rules


def _socket_table(near: list[Socket], far: list[Socket]) -> Bools:
    """`[a, b]`: whether `near[a]` joins `far[b]`."""
    holders: dict[Label, list[int]] = defaultdict(list)
    for index, socket in enumerate(far):
        for label in socket:
            holders[label].append(index)
    numbers, firsts = number_distinct(near)
    rows = np.zeros((len(firsts), len(far)), dtype=np.bool_)
    for row, first in zip(rows, firsts, strict=True):
        for label in near[first]:
            row[holders[label.partner()]] = True
    return rows[numbers]


class _ListReader:
    def __init__(self, variants: list[Variant], rotation: TileRotation) -> None:
        self._rotation = rotation
        self._count = len(variants)
        self._kinds: dict[Family, dict[Rotation, int]] = defaultdict(dict)
        for kind, variant in enumerate(variants):
            family = rotation.family(variant.tile)
            self._kinds[family][family.coset(family.poses[variant.tile].then(variant.rotation))] = kind

    def apply(self, fits: Bools, kinds: list[Faces], face: int) -> None:
        """Narrows `fits[a]` to what the lists on that face of a let in."""
        for row, kind in zip(fits, kinds, strict=True):
            only, never = kind.only[face], kind.never[face]
            if only is not None:
                row &= self._named(only)
            if never:
                row &= ~self._named(never)

    def _named(self, targets: frozenset[Target]) -> Bools:
        named = np.zeros(self._count, dtype=np.bool_)
        for family, pose in targets:
            kinds = self._kinds[family]
            if pose in kinds:
                named[kinds[pose]] = True
            elif pose is None or (
                len(kinds) == 1 and self._rotation.treatment(next(iter(family.poses))) == "unchanged"
            ):
                named[list(kinds.values())] = True
        return named
