"""Where stairs and bridges can go among corner modules, and which terraces they lead to."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from ...base.arrays import Bools, Cell, Ints
from ...base.chance import chance
from ...constraints.paths.components import UnionFind
from ...rotation.group import Rotation
from .cases import AIR, EDGE, FLOOR, FOOT, codes_of, turned_code
from .columns import Columns
from .parts import STEPS

_LONGEST_BRIDGE = 4
_SMALL_TOP = 9
"""In corners."""
_APART = 6
"""In cells: two terraces are linked once in each square of this size."""


class Ways(NamedTuple):
    stairs: Bools
    """`[x, y, z]`, as is `bridges`."""
    bridges: Bools
    reached: Bools
    """`[x + 1, y + 1]`: the columns of corners that can be walked to from the ground."""


def find_ways(corners: Bools, kinds: Collection[str], seed: int) -> Ways:
    """Flights and bridges, wherever two terraces have room for one. A small top is roofed, and gets none."""
    columns, codes = Columns(corners), codes_of(corners)
    ways = Ways(np.zeros(codes.shape, np.bool_), np.zeros(codes.shape, np.bool_), columns.heights == 1)
    joined, pairs, taken = UnionFind(), set(), np.zeros(codes.shape[:2], np.bool_)
    found = [*(_flights(codes) if "stairs" in kinds else ()), *(_spans(codes) if "bridge" in kinds else ())]
    draws = chance(seed, "ways", np.reshape([way[1] for way in found], (-1, 3)))
    for way in (found[number] for number in np.argsort(draws)):
        x, y, z = np.array(way).T
        ends = [_terrace(columns, *cell) for cell in (way[0], way[-1])]
        pair = (frozenset(ends), x[0] // _APART, y[0] // _APART)
        large = columns.areas.flat[ends].min() > _SMALL_TOP
        if large and ends[0] != ends[1] and pair not in pairs and not taken[x, y].any():
            (ways.stairs if z[0] != z[-1] else ways.bridges)[x[1:-1], y[1:-1], z[1:-1]] = True
            taken[x[1:-1], y[1:-1]] = taken[x[0], y[0]] = True
            pairs.add(pair)
            joined.join(*ends)
    ground = {joined.find(each) for each in np.unique(columns.terraces[ways.reached]).tolist()}
    reached = [each for each in np.unique(columns.terraces).tolist() if joined.find(each) in ground]
    return ways._replace(reached=np.isin(columns.terraces, reached))


def _terrace(columns: Columns, x: int, y: int, z: int) -> int:
    square = np.s_[x : x + 2, y : y + 2]
    return int(columns.terraces[square].flat[np.argmax(columns.heights[square] == z + 1)])


def _at(codes: Ints, x: int, y: int, z: int) -> int:
    inside = 0 <= x < codes.shape[0] and 0 <= y < codes.shape[1] and z < codes.shape[2]
    return int(codes[x, y, z]) if inside else -1


def _flights(codes: Ints) -> Iterator[list[Cell]]:
    """The floor before a straight wall, the foot of that wall, and the floor behind it one storey up."""
    for side, (i, j) in enumerate(STEPS.tolist()):
        foot, edge = (turned_code(code, Rotation(90 * side)) for code in (FOOT, EDGE))
        for x, y, z in np.argwhere(codes == foot).tolist():
            way = [(x - i, y - j, z), (x, y, z), (x + i, y + j, z + 1)]
            if _at(codes, *way[0]) == _at(codes, *way[2]) == FLOOR and _at(codes, x, y, z + 1) == edge:
                yield way


def _spans(codes: Ints) -> Iterator[list[Cell]]:
    """The edge of a top, the air beyond it, and the edge that faces it."""
    for side, (i, j) in enumerate(STEPS[:2].tolist()):
        near, far = (turned_code(EDGE, Rotation(90 * side + turn)) for turn in (180, 0))
        for x, y, z in np.argwhere(codes == near).tolist():
            way = [(x + n * i, y + n * j, z) for n in range(_LONGEST_BRIDGE + 2)]
            end = next((n for n in range(1, len(way)) if _at(codes, *way[n]) != AIR), 0)
            if z and end > 1 and _at(codes, *way[end]) == far:
                yield way[: end + 1]
