"""Borders and anchors: demands that are stated in a tile set's own words."""

from __future__ import annotations

import operator
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from ..base.arrays import Bools
from ..base.errors import InputError, listing
from ..grid.grid import Grid
from ..grid.quad_grid import QuadGrid
from ..grid.quad_mesh import SIDE_STARTS
from ..problem.requirements import Demand
from ..problem.sockets import joins, read_one_socket, socket_text
from .tileset import TileSet

SIDES = ("-z", "+z", "-x", "+x", "-y", "+y")
"""In order of precedence."""
_TITLES = {"-z": "bottom", "+z": "top"}


@dataclass(frozen=True)
class Border:
    """The `socket` that the outside presents, or the `tiles` that fill the outermost layer."""

    socket: str = ""
    tiles: str = ""


def borders(kit: TileSet, grid: Grid, sides: Mapping[str, Border]) -> list[Demand]:
    """Demands for the sides named `-x`, `+x`, `-y`, `+y`, `-z` and `+z`. With a mask, they follow its outline."""
    require_same_cells(kit, grid)
    sides = {read_side(side): border for side, border in sides.items()}
    demands = []
    filled: Bools = np.zeros(grid.shape, dtype=np.bool_)
    for side in filter(sides.__contains__, SIDES):
        name = f"the {_TITLES.get(side, side.upper())} border"
        border, exposed = sides[side], dict(exposed_faces(grid, side))
        if not (isinstance(border, Border) and isinstance(border.socket, str) and isinstance(border.tiles, str)):
            raise InputError(f"Give {name} as Border(socket='air') or Border(tiles='Ground'), not as {border!r}.")
        layer = reduce(operator.or_, exposed.values(), np.zeros_like(filled))
        if not layer.any():
            continue
        try:
            if border.socket.strip():
                demands += [_facing(kit, name, border.socket, face, cells) for face, cells in exposed.items()]
            if border.tiles.strip():
                demands.append(Demand(name, layer & ~filled, kit.select(border.tiles)))
                filled = filled | layer if side in _TITLES else filled
        except InputError as error:
            raise InputError(f"{name[0].upper()}{name[1:]}: {error}") from None
    return demands


def anchor(kit: TileSet, cell: Sequence[int], tiles: str, ban: bool = False) -> Demand:
    """A demand that one cell holds one of `tiles`; with `ban`, that it holds none of them.

    A big tile has its origin in that cell. A ban keeps all of it out.
    """
    try:
        x, y, z = map(operator.index, cell)
    except (TypeError, ValueError):
        raise InputError(f"An anchor's cell is three whole numbers, such as (2, 3, 0), not {cell!r}.") from None
    name = f"the {'ban on' if ban else 'anchor'} {tiles} at {(x, y, z)}"
    try:
        chosen = kit.select(tiles)
    except InputError as error:
        raise InputError(f"The anchor at {(x, y, z)}: {error}") from None
    if kit.rules.parts and not ban:
        origins = [number for mention in kit.names.read(tiles) for number in kit.numbers_at(mention)]
        chosen = np.isin(np.arange(len(chosen)), origins)
    return Demand(name, (x, y, z), ~chosen if ban else chosen, asks=not ban)


def read_side(text: str) -> str:
    word = str(text).strip().lower()
    side = next((side for side in SIDES if word in (side, _TITLES.get(side))), None)
    if side is None:
        raise InputError(f"'{text}' is not a side. Use {listing([*SIDES, *_TITLES.values()], 8, last='or')}.")
    return side


def require_same_cells(kit: TileSet, grid: Grid) -> None:
    if kit.cell_shape != grid.cell_shape:
        raise InputError(
            f"The tiles are for '{kit.cell_shape.name}' cells, and the grid has '{grid.cell}'. Give both the same."
        )


def _facing(kit: TileSet, name: str, text: str, face: int, cells: Bools) -> Demand:
    outside = read_one_socket(text, kit.cell_shape, vertical=face >= kit.cell_shape.sides)
    offered = [sockets[face] for sockets in kit.rules.sockets or ()]
    fits = np.array([joins(socket, outside) for socket in offered])
    if not fits.any():
        known = sorted({socket_text(socket) for socket in offered if socket})
        raise InputError(f"no tile has a socket that joins '{text}' on that side. They have {listing(known, most=10)}.")
    return Demand(name, cells, fits, asks=not kit.rules.weights[fits].any(), facing=(face, outside))


def exposed_faces(grid: Grid, side: str) -> Iterator[tuple[int, Bools]]:
    """Each cell face that can look out through a side of the grid, with the cells where it does."""
    shape = grid.cell_shape
    axis, sign = "xyz".index(side[1]), 1 if side[0] == "+" else -1
    for face in shape.faces:
        if isinstance(grid, QuadGrid) and face < 4:
            if (cells := grid.exposed(face) & _looks(grid, face, axis, sign)).any():
                yield face, cells
            continue
        normal = shape.normal(face)
        if normal[axis] * sign <= 0:
            continue
        cells = grid.exposed(face)
        if abs(normal[axis]) < 1:
            # A slanted face belongs to the side that it leaves the box by; at a mask, to the one it faces most.
            leaves, leaves_other = _leaves_box(grid, face, axis), _leaves_box(grid, face, 1 - axis)
            faces_most = abs(normal[axis]) > abs(normal[1 - axis])
            cells = cells & (leaves | ~leaves_other if faces_most else leaves & ~leaves_other)
        if cells.any():
            yield face, cells


def _looks(grid: QuadGrid, side: int, axis: int, sign: int) -> Bools:
    """Whether that side of each face looks more that way than any other, seen from above."""
    start = SIDE_STARTS[side]
    outwards = (grid.points[grid.quads[:, [start, (start + 1) % 4]]].mean(axis=1) - grid.centres)[:, :2]
    main = np.abs(outwards).argmax(axis=1)
    flags: Bools = (main == axis) & ((outwards[np.arange(len(main)), main] >= 0) == (sign > 0))
    return flags[:, None, None]


def _leaves_box(grid: Grid, face: int, axis: int) -> Bools:
    reached = grid.reached(np.indices(grid.shape, sparse=True), face)[axis]
    leaves: Bools = (reached < 0) | (reached >= grid.shape[axis])
    return leaves
