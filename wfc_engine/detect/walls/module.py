"""Finds the measure that a kit of floors and walls is built to."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...base.arrays import Floats
from ...levels.walls.wall import BLOCK
from ..measure.cell_plan import tidy
from ..measure.pieces import Piece
from .vocabulary import DOORWAY, FLOOR, WALL, says

FLAT = 0.2
"""Of its width: a floor is no thicker."""


@dataclass(frozen=True)
class Module:
    length: float
    height: float
    blocks: bool
    walls: int
    floors: int
    """How many pieces of each sort bear it out."""
    is_named: bool
    """Whether the walls are called so."""


def size_of(piece: Piece) -> Floats:
    """Its length, thickness and height."""
    size = np.ptp(piece.surface.box, axis=0)
    return np.array([size[:2].max(), size[:2].min(), size[2]])


def is_slab(piece: Piece, length: float) -> bool:
    """Whether it is flat and square, and a few of it fill a cell."""
    long, short, height = size_of(piece)
    parts = length / long if long else 0
    return bool(
        short > 0.97 * long
        and height < FLAT * min(length, 1.5 * long)
        and 1 <= round(parts) <= 4
        and abs(parts / round(parts) - 1) < 0.03
    )


def find_module(pieces: Sequence[Piece]) -> Module | None:
    """The length and height that the most walls share, and that floors fit. It looks at boxes alone, so it is quick."""
    solid = [piece for piece in pieces if len(piece.surface) and size_of(piece)[0] > 0]
    named = [piece for piece in solid if piece.own.get("wfc_role") == "wall" or says(piece.name, WALL)]
    sizes = [size for size in map(size_of, named or solid) if 0.4 <= size[2] / size[0] <= 3.5]
    thin = [size for size in sizes if size[1] < 0.4 * size[0]]
    blocks = [size for size in sizes if named and size[1] >= BLOCK * size[0]]
    are_blocks = len(blocks) > 2 * len(thin)
    votes = Counter(
        (tidy(round(long, 4)), round(height / long, 1)) for long, _, height in (blocks if are_blocks else thin)
    )
    floors = [piece for piece in solid if says(piece.name, FLOOR)] or solid
    fits = {length: sum(is_slab(piece, length) for piece in floors) for length, _ in votes}
    if not votes:
        return None
    length, shape = max(votes, key=lambda each: (votes[each] * (3 if fits[each[0]] else 1), each))
    heights = [
        height
        for long, _, height in (blocks if are_blocks else thin)
        if abs(long / length - 1) < 0.01 and abs(height / long - shape) < 0.051
    ]
    module = Module(
        float(length), float(tidy(float(np.median(heights)))), are_blocks, len(heights), fits[length], bool(named)
    )
    return (
        module
        if are_blocks
        else _for_doorways(module, [size_of(piece) for piece in solid if says(piece.name, DOORWAY)])
    )


def _for_doorways(module: Module, doorways: list[Floats]) -> Module:
    """If no doorway is as small as the walls, then those are panels, and the doorways give the measure."""
    counts = [size[::2] / (module.length, module.height) for size in doorways]
    whole = [(round(each[0]), round(each[1])) for each in counts if np.allclose(each, each.round(), rtol=0.06)]
    columns, rows = min(whole, default=(1, 1))
    if max(columns, rows) > 2:
        return module
    return replace(module, length=columns * module.length, height=rows * module.height)
