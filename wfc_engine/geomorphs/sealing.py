"""The sealed border of a geomorph map, and the entrances in it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral
from operator import itemgetter

import numpy as np

from ..base.arrays import Bools, Cell
from ..base.errors import InputError
from ..grid.cell_shape import SQUARE
from ..grid.grid import Grid
from ..problem.requirements import Demand
from ..problem.sockets import Socket, ports_socket
from ..tiles.borders import require_same_cells
from ..tiles.geomorph import read_square_side
from ..tiles.geomorph_codes import BITS_A_SIDE, read_side_digits
from ..tiles.tileset import TileSet


@dataclass(frozen=True)
class Entrance:
    """An opening on the map's side `+y`, `+x`, `-y` or `-x`."""

    side: str
    at: int | None = None
    """The cell's x or y along that side. None is the middle."""
    layer: int = 0
    digit: str = ""
    """The digit that the tile must have on that side. With none, any open side serves."""


def sealed_border(
    kit: TileSet, grid: Grid, entrances: Iterable[Entrance] = (), sides: Iterable[str] = SQUARE.side_names
) -> list[Demand]:
    """Demands that no port leads off the map through `sides`, but at the entrances. Empty if no tile has a code."""
    if not kit.geomorphs:
        return []
    require_same_cells(kit, grid)
    base = kit.geomorph_base
    ports = [ports_socket(f"{digit:0{BITS_A_SIDE[base]}b}") for digit in range(base)]
    sealed = {face: grid.exposed(face) for face in map(read_square_side, sides)}
    demands = []
    for entrance in entrances:
        face = read_square_side(entrance.side)
        cell = _entrance_cell(grid, entrance, face)
        name = f"the {SQUARE.side_names[face].upper()} entrance at {cell}"
        wanted = [ports[digit] for digit in read_side_digits(entrance.digit, base)] or ports[1:]
        fits = _having(kit, face, wanted)
        if not fits.any():
            raise InputError(f"No tile is open as {name} asks. Add one, or change the entrance.")
        demands.append(Demand(name, cell, fits, asks=not kit.rules.weights[fits].any()))
        if face in sealed:
            sealed[face][cell] = False
    for face, cells in sealed.items():
        if cells.any():
            name, fits = f"the sealed {SQUARE.side_names[face].upper()} border", ~_having(kit, face, ports[1:])
            if not fits.any():
                raise InputError(
                    f"No tile has a closed side for {name}. Add tiles with a 0 in their code, such as 0111 and 0011, "
                    "or leave the border unsealed."
                )
            demands.append(Demand(name, cells, fits, asks=not kit.rules.weights[fits].any(), facing=(face, ports[0])))
    return demands


def _having(kit: TileSet, face: int, wanted: list[Socket]) -> Bools:
    offered = map(itemgetter(face), kit.rules.sockets or ())
    return ~np.fromiter(map(frozenset().union(*wanted).isdisjoint, offered), dtype=np.bool_)


def _entrance_cell(grid: Grid, entrance: Entrance, face: int) -> Cell:
    """The outermost cell of the entrance's row or column, so that it follows a mask's outline."""
    side = SQUARE.side_names[face]
    along = int(side[1] == "x")
    at = grid.shape[along] // 2 if entrance.at is None else entrance.at
    for place, axis in ((at, along), (entrance.layer, 2)):
        if not isinstance(place, Integral) or not 0 <= place < grid.shape[axis]:
            raise InputError(
                f"The {side.upper()} entrance is at {'xyz'[axis]} = {place}, outside the grid. "
                f"Use 0 to {grid.shape[axis] - 1}."
            )
    depths = np.flatnonzero(grid.exposed(face)[:, :, entrance.layer].take(at, axis=along))
    if not len(depths):
        raise InputError(
            f"The map has no {side.upper()} border at {'xy'[along]} = {at} for an entrance: it wraps, or has no cell "
            "there. Move or remove the entrance."
        )
    depth = int(depths[-1 if side[0] == "+" else 0])
    return (depth, int(at), int(entrance.layer)) if along else (int(at), depth, int(entrance.layer))
