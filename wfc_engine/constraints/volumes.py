"""A part of the grid that a constraint speaks of: a box, or any cells."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from ..base.arrays import Cell, Ints
from ..base.errors import InputError
from .arguments import read_cells
from .board import Board


class Flags(NamedTuple):
    """A bool array in a form that can be compared."""

    shape: tuple[int, ...]
    data: bytes


Volume = tuple[Cell, Cell] | Flags | None


def read_volume(within: Any) -> Volume:
    if within is None or isinstance(within, Flags):
        return within
    if isinstance(within, np.ndarray) and within.dtype == np.bool_:
        return Flags((*within.shape, 1) if within.ndim == 2 else within.shape, within.tobytes())
    try:
        first, second = (read_cells([corner])[0] for corner in within)
    except (TypeError, ValueError):
        raise InputError(
            f"'within' is two corner cells, such as [(0, 0, 0), (9, 4, 0)], or a bool array; not {within!r}."
        ) from None
    (left, right), (front, back), (bottom, top) = map(sorted, zip(first, second, strict=True))
    return (left, front, bottom), (right, back, top)


def volume_words(within: Volume) -> str:
    return (
        "" if within is None else " in a volume" if isinstance(within, Flags) else f" from {within[0]} to {within[1]}"
    )


def cells_within(board: Board, within: Volume) -> Ints:
    if within is None:
        return board.inside
    flags = np.zeros(board.grid.shape, dtype=np.bool_)
    if isinstance(within, Flags):
        try:
            flags[...] = np.frombuffer(within.data, np.bool_).reshape(within.shape)
        except ValueError:
            raise InputError(f"'within' has the shape {within.shape}. Give it the grid's, {flags.shape}.") from None
    else:
        flags[tuple(slice(max(low, 0), max(high + 1, 0)) for low, high in zip(*within, strict=True))] = True
    cells: Ints = np.flatnonzero(flags & board.grid.inside)
    if not len(cells):
        raise InputError("No cell of the grid lies within it. Move or enlarge it.")
    return cells
