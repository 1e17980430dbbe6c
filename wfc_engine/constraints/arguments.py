"""Reads what constraints are given: tiles by name or number, cells, and whole numbers."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from numbers import Integral
from typing import Any

import numpy as np

from ..base.arrays import Bools, Cell
from ..base.errors import InputError, listing
from ..base.limits import is_whole_number
from ..problem.rules import Rules
from ..tiles.names import Names
from .board import Board

Tiles = str | int | Iterable[int | str] | Bools
"""A list of names such as `Door, Wall!90`, variant numbers, or a flag for each variant."""


def tidied_tiles(tiles: Any) -> Any:
    """As a constraint keeps them: it can be compared, and read more than once."""
    if isinstance(tiles, np.ndarray):
        tiles = tiles.tolist()
    if isinstance(tiles, str):
        return tiles.strip() or None
    return tuple(tiles) if isinstance(tiles, Iterable) else tiles if tiles is None else (tiles,)


def select(board: Board, tiles: Any) -> Bools:
    """`[variant]`: those that `tidied_tiles` tiles stand for."""
    count = len(board.rules)
    chosen = np.zeros(count, dtype=np.bool_)
    if tiles is None:
        raise InputError("No tile is named. Name some, as in 'Door, Wall!90'.")
    entries = (tiles,) if isinstance(tiles, str) else tiles
    if len(entries) == count and all(isinstance(each, bool | np.bool_) for each in entries):
        return np.array(entries, dtype=np.bool_)
    for each in entries:
        if isinstance(each, str):
            chosen |= _named(board, each)
        elif isinstance(each, Integral) and not isinstance(each, bool) and 0 <= int(each) < count:
            chosen[int(each)] = True
        else:
            raise InputError(f"{each!r} is not a variant. Use a tile's name, or a number from 0 to {count - 1}.")
    return chosen


def leads_of(rules: Rules, chosen: Bools) -> Bools:
    """One variant for each placed tile, so that a big tile counts once."""
    return chosen if rules.parts is None else np.bincount(rules.parts.lead, chosen, len(rules)) > 0


def tile_words(tiles: Any) -> str:
    if tiles is None or isinstance(tiles, str):
        return tiles or ""
    if any(isinstance(each, bool | np.bool_) for each in tiles):
        tiles = [number for number, flag in enumerate(tiles) if flag is True or flag is np.True_]
    named = any(isinstance(each, str) for each in tiles)
    return ("" if named else "variant " if len(tiles) == 1 else "variants ") + (listing(tiles) or "none")


def whole_number(value: Any, what: str, least: int = 0) -> int:
    text = str(value).strip().removesuffix(".0")
    if not (is_whole_number(text) and int(text) >= least):
        raise InputError(f"{what} is a whole number of {least} or more, not {value!r}.")
    return int(text)


def read_cells(cells: Any) -> tuple[Cell, ...]:
    try:
        return tuple(dict.fromkeys((x, y, z) for x, y, z in (map(operator.index, cell) for cell in cells)))
    except (TypeError, ValueError):
        raise InputError(f"'cells' is a list of cells, such as [(0, 0, 0), (9, 4, 0)], not {cells!r}.") from None


def cell_number(board: Board, cell: Cell) -> int:
    if cell not in board.grid:
        mask = " and its shape" if board.grid.mask is not None else ""
        raise InputError(f"The grid has no cell {cell}. Choose one within its size, {board.grid.shape}{mask}.")
    return board.number(cell)


def _named(board: Board, text: str) -> Bools:
    labels = board.rules.labels
    if labels is None:
        raise InputError(f"These rules have no names, so '{text}' means nothing. Use variant numbers.")
    if labels.tile_set:
        return labels.tile_set.select(text)
    tiles, names = np.array(labels.tiles), np.array(labels.names)
    chosen = np.zeros(len(names), dtype=np.bool_)
    for mention in Names(tiles.tolist(), board.grid.cell_shape).read(text):
        turn = str(mention.rotation).removesuffix("!0")
        found = tiles == mention.tile if mention.rotation is None else names == mention.tile + turn
        if not found.any():
            raise InputError(f"There is no '{mention}'. Use {listing(names[tiles == mention.tile], last='or')}.")
        chosen |= found
    return chosen
