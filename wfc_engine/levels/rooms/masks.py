"""Arrays over the cells of a plan, `[x, y, ...]`, and their neighbours on the same storey."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...base.arrays import Bools, Cell, Ints
from ...base.work import finish
from ...constraints.paths.components import flood
from ..walls.seats import STEPS


def step(cell: Cell, side: int, count: int = 1, up: int = 0) -> Cell:
    x, y = STEPS[side % 4]
    return cell[0] + count * x, cell[1] + count * y, cell[2] + up


def cells_of(flags: Bools) -> list[Cell]:
    return [(x, y, z) for x, y, z in np.argwhere(flags).tolist()]


def beside(values: NDArray[Any], side: int, count: int = 1, beyond: Any = 0) -> NDArray[Any]:
    """In each cell, the value that lies `count` steps towards a side."""
    axis, by = 1 - side % 2, count * sum(STEPS[side % 4])
    moved, length = np.empty(values.shape, values.dtype), values.shape[axis]
    moved.fill(beyond)
    if abs(by) < length:
        source = values.swapaxes(0, axis)[max(by, 0) : length + min(by, 0)]
        moved.swapaxes(0, axis)[max(-by, 0) : length - max(by, 0)] = source
    return moved


def grown(flags: Bools, beyond: bool = False) -> Bools:
    """With the eight cells round each."""
    for side in (0, 1):
        flags = flags | beside(flags, side, 1, beyond) | beside(flags, side + 2, 1, beyond)
    return flags


def wide(values: NDArray[Any]) -> Bools:
    """The cells that lie in a square of four with one value, other than 0."""
    north = beside(values, 0)
    corners: Bools = (values != 0) & (values == north) & (values == beside(values, 1)) & (values == beside(north, 1))
    corners |= beside(corners, 2)
    corners |= beside(corners, 3)
    return corners


def linked(joins: list[Bools]) -> Ints:
    """`[2, n]`: flat numbers of the pairs of cells. `joins` flags those that join the next towards +Y, and +X."""
    numbers = np.arange(joins[0].size).reshape(joins[0].shape)
    pairs = [np.stack([numbers[each], beside(numbers, side)[each]]) for side, each in enumerate(joins)]
    return np.concatenate(pairs, axis=1)


def components(members: Bools, links: Ints) -> Ints:
    """For each member, the flat number of the first cell that it is linked with. -1 for the others."""
    return np.where(members, finish(flood(members.size, links)).reshape(members.shape), -1)


def patches(values: NDArray[Any]) -> Ints:
    """As `components`, for touching cells with one value, other than 0."""
    return components(values != 0, linked([(values != 0) & (values == beside(values, side)) for side in (0, 1)]))


def groups(numbers: Ints) -> dict[int, list[Cell]]:
    """The cells that hold each number but -1."""
    found: dict[int, list[Cell]] = {}
    for number, cell in zip(numbers[numbers >= 0].tolist(), cells_of(numbers >= 0), strict=True):
        found.setdefault(number, []).append(cell)
    return found
