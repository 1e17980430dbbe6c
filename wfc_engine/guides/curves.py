"""Lines that tiles run along without a break."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ..base.arrays import Cell, Floats, Ints
from ..grid.cell_shape import cell_shape
from ..grid.cell_space import CellSpace
from ..grid.grid import Grid
from ..grid.quad_grid import QuadGrid
from ..grid.surface_space import SurfaceSpace
from ..problem.requirements import Guide
from .wish import Palette, Wish

_STEP = 0.25
"""Of a cell: how far apart a line is sampled."""
_HALVINGS = 8
_NUDGE = np.array([1.3e-3, 1e-3, 1e-3])
"""Of a cell. A line along the very edge of some cells then keeps to one side, and one on a floor lies above it."""
_WISHED, _JOINED, _EXACT = 0.3, 0.7, 1.0
"""A wished tile that breaks the line does not meet the wish. One with a further branch does."""


def curve_guide(
    name: str, palette: Palette, space: CellSpace, segments: Floats, wish: Wish, exact: bool = True
) -> Guide:
    """`segments[n, 2, 3]` are in the grid's space. Lines that share a cell make a junction there.

    Unless it is `exact`, other lines may branch off.
    """
    grid, sides = palette.grid, palette.grid.cell_shape.sides
    links, heights = trace(space, segments)
    layers = np.full(grid.shape[:2], -1)
    for height in np.unique(heights[links >= 0]).tolist():
        layers[(links >= 0) & (heights == height)] = palette.layer_for(wish, height)
    # Where the line changes layer, it is left to the rules how a ramp gets there.
    ramps = np.zeros(layers.shape, dtype=np.intp)
    plan = grid if isinstance(grid, QuadGrid) else Grid(layers.shape, cell=grid.cell)
    for side in range(sides):
        beside = plan.across(layers[:, :, None], side, -1)[:, :, 0]
        ramps |= ((beside >= 0) & (beside != layers)) << side
    x, y = np.nonzero(links >= 0)
    kinds, label = np.unique((links & ~ramps)[x, y] * 2 + ((links & ramps)[x, y] == 0) * exact, return_inverse=True)
    needed, ends = kinds[:, None] // 2, wish.ends @ (1 << np.arange(sides))
    if not ends.any():
        needed = np.zeros_like(needed)
    joined = np.where((ends == needed) | (kinds[:, None] % 2 == 0), _EXACT, _JOINED)
    labels = np.full(grid.shape, -1)
    labels[x, y, layers[x, y]] = label
    return Guide(name, labels, np.where(ends & needed == needed, joined, _WISHED) * (wish.likes > 0))


def trace(space: CellSpace, segments: Floats) -> tuple[Ints, Ints]:
    """`[x, y]`: a bit for each side by which the lines leave a column, or -1 off them; and their layer there."""
    links, heights = np.full(space.shape[:2], -1), np.zeros(space.shape[:2], dtype=np.intp)
    if isinstance(space, SurfaceSpace):
        for face, layer, side in _across_faces(space, segments):
            links[face], heights[face] = max(links[face, 0], 0) | (1 << side if side >= 0 else 0), layer
        return links, heights
    for start, end in _clipped(space, segments + _NUDGE * space.size):
        count = int(np.ceil(np.linalg.norm((end - start)[:2]) / (_STEP * min(space.size[:2])))) + 1
        points = np.linspace(start, end, max(count, 2))
        for first, second in pairwise(points):
            columns = [_column(space, first), *_columns_after(space, first, second, _HALVINGS)]
            for here in filter(space.holds, columns):
                links[here[:2]] = max(links[here[:2]], 0)
                heights[here[:2]] = np.clip((first[2] - space.floor) // space.size[2], 0, space.shape[2] - 1)
            for one, other in pairwise(columns):
                for here, there in ((one, other), (other, one)):
                    if space.holds(here):
                        links[here[:2]] |= 1 << _around(space, here).index(there)
    return links, heights


def _across_faces(space: SurfaceSpace, segments: Floats) -> Iterator[tuple[int, int, int]]:
    """Each face that a line passes over, with its layer there, and a side by which the line leaves or else -1."""
    grid, top = space.grid, space.shape[2] - 1
    for start, end in _clipped(space, segments + _NUDGE * space.size):
        count = int(np.ceil(np.linalg.norm(end - start) / (_STEP * grid.usual_width))) + 1
        last = last_way_out = -1
        for point in np.linspace(start, end, max(count, 2)):
            face, _, layer = space.cell_at(point)
            layer, way_out = min(max(layer, 0), top), space.way_out(face, point)
            if way_out < 0:
                yield face, layer, last_way_out if face == last else -1
            elif face == last and last_way_out < 0:
                yield face, layer, way_out
            if last >= 0 and min(way_out, last_way_out) < 0:
                for one, other in pairwise(grid.faces_between(last, face, _HALVINGS // 2)):
                    yield one, layer, grid.beyond[one].tolist().index(other)
                    yield other, layer, grid.beyond[other].tolist().index(one)
            last, last_way_out = face, way_out


def _clipped(space: CellSpace, segments: Floats) -> Iterator[tuple[Floats, Floats]]:
    """The part of each segment that is over the grid, or within a cell of it."""
    low, high = space.bounds()
    starts, spans = segments[:, 0], segments[:, 1] - segments[:, 0]
    steps = np.where(spans[:, :2] == 0, 1e-30, spans[:, :2])
    ends = np.stack([low - space.size, high + space.size])[:, None, :2]
    crossings = (ends - starts[:, :2]) / steps
    enters, leaves = crossings.min(axis=0).max(axis=1).clip(0, None), crossings.max(axis=0).min(axis=1).clip(None, 1)
    for n in np.flatnonzero(enters < leaves):
        yield starts[n] + enters[n] * spans[n], starts[n] + leaves[n] * spans[n]


def _columns_after(space: CellSpace, start: Floats, end: Floats, halvings: int) -> list[Cell]:
    """Those that a short step enters, each beside the last."""
    first, last = _column(space, start), _column(space, end)
    if last == first or last in _around(space, first):
        return [] if last == first else [last]
    if not halvings:  # through the very corner
        return [next(each for each in _around(space, first) if each in _around(space, last)), last]
    middle = (start + end) / 2
    return _columns_after(space, start, middle, halvings - 1) + _columns_after(space, middle, end, halvings - 1)


def _column(space: CellSpace, point: Floats) -> Cell:
    if space.cell == "square":
        return round(point[0] / space.size[0]), round(point[1] / space.size[1]), 0
    return space.nearest(point * (1, 1, 0))


def _around(space: CellSpace, cell: Cell) -> list[Cell]:
    """By side, inside the grid or not."""
    shape = cell_shape(space.cell)
    odd = shape.staggered_axis is not None and cell[shape.staggered_axis] % 2 == 1
    return [(cell[0] + x, cell[1] + y, 0) for x, y in shape.side_steps[odd]]
