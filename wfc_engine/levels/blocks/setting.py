"""Sets parts down in the grid's space, and lays the ground that a structure stands on."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ...base.arrays import Bools, Floats
from ...base.colours import name_of
from ...pieces.piece_set import PieceSet
from ...pieces.placements import Placements
from .columns import Columns, beside, patches
from .insets import Opening
from .parts import Part, seat_of, turning

_LAWN, _YARD, _LAWN_DEPTH = "#86b45f", "#b3a27c", 0.2
_SHORTEST_STREET = 3
_PANE, _FRAME = 0.01, 0.03
"""Of a cell's width: how thick a pane is, and how much narrower than its frame."""


class Setter:
    """Lengths are in cell widths, and heights are from the grid's floor."""

    def __init__(self, pieces: PieceSet) -> None:
        self.pieces, self.space = pieces, pieces.space
        self.width = self.space.size[0]
        self.storey = self.space.size[2] / self.width
        self._set: list[Placements] = []

    def matrix(self, part: Part) -> Floats:
        """From the piece to its place about a cell's pivot."""
        matrix = np.eye(4)
        matrix[:3, :3] = turning(part.turns)
        matrix[:3, 3] = (0, 0, self.space.floor) - matrix[:3, :3] @ part.seat * self.width
        return matrix

    def put(self, part: Part, cells: ArrayLike, heights: ArrayLike, shift: ArrayLike = (0, 0)) -> None:
        """Its seat goes to each cell's column, at a height."""
        self._put(part.name, self.pieces.tags[part.name].role, self.matrix(part), cells, heights, shift)

    def glaze(self, opening: Opening, side: int, cells: ArrayLike, heights: ArrayLike) -> None:
        """A pane of flat colour, for a frame that is fixed to a blank wall. An arch takes a narrower one on top."""
        palette, (x, y, sill), width = self.pieces.palette, opening.sill, opening.width - _FRAME
        if not 0 <= opening.paint < len(palette) or palette[opening.paint].texture is not None:
            return
        red, green, blue = (round(255 * min(share, 1)) for share in palette[opening.paint].colour)
        colour = name_of((red, green, blue, 255))
        top = opening.height - _FRAME / 2
        spans = [(1, 0, top - 0.3 * width), (0.65, top - 0.3 * width, top - 0.05 * width)]
        for share, low, high in spans if opening.arched else [(1, 0, top)]:
            matrix = np.eye(4)
            matrix[:3, :3] = turning(side) * (share * width, _PANE, high - low) * self.width
            matrix[:3, 3] = turning(side) @ (x, y + _PANE / 2, sill + low) * self.width + (0, 0, self.space.floor)
            self._put(colour, "prop", matrix, cells, heights)

    def lay_ground(self, parts: Sequence[Part], columns: Columns, where: Bools) -> None:
        """Paving from the kit's plain cap, with its floor slab down the streets. A kit with neither gets colours."""
        plain = [p for p in parts if p.stack == "cap" and set(p.faces) == {"any"} and not p.cuts.any() and p.weight]
        floors = [name for name in self.pieces.of_role("floor") if len(self.pieces.surfaces.get(name, ()))]
        if floors:
            street = where & _streets(columns.heights == 0)
            self._lay(floors[0], street)
            where = where & ~street
        if plain or floors:
            self._lay(plain[0].name if plain else floors[0], where)
        else:
            matrix = np.diag([self.width, self.space.size[1], _LAWN_DEPTH * self.width, 1])
            matrix[2, 3] = self.space.floor
            yard = columns.yards | beside(columns.yards, False).any(axis=2)
            for colour, part in ((_LAWN, ~yard), (_YARD, yard)):
                self._put(colour, "floor", matrix, np.argwhere((where & part)[..., None]), -_LAWN_DEPTH)

    def placements(self) -> Placements:
        return Placements.joined(self._set)

    def _lay(self, name: str, where: Bools) -> None:
        surface, matrix = self.pieces.surfaces[name], np.eye(4)
        matrix[:3, 3] = (0, 0, self.space.floor) - np.append(seat_of(surface, self.width)[:2], surface.box[1, 2])
        self._put(name, "floor", matrix, np.argwhere(where[..., None]), 0)

    def _put(
        self, name: str, role: str, matrix: Floats, cells: ArrayLike, heights: ArrayLike, shift: ArrayLike = (0, 0)
    ) -> None:
        at = np.asarray(cells).reshape(-1, 3)
        matrices = np.tile(matrix, (len(at), 1, 1))
        matrices[:, :2, 3] += self.space.pivots(at)[:, :2] + np.asarray(shift) * self.width
        matrices[:, 2, 3] += np.asarray(heights) * self.width
        self._set.append(Placements.of(name, role, matrices, at))


def _streets(free: Bools) -> Bools:
    """The free columns in gaps of one or two between buildings, and those that carry such a gap on in a line."""
    streets = np.zeros_like(free)
    walled = beside(~free, False) | beside(~free, False, 2)
    for axis in (0, 1):
        between = free & walled[..., axis] & walled[..., axis + 2]
        lines = patches(np.where(free, np.indices(free.shape)[1 - axis], -1))
        streets |= free & (np.bincount(lines.ravel(), between.ravel())[lines] >= _SHORTEST_STREET)
    return streets
