"""The pieces of one variant: the piece itself, the tile under an overlay, and the filler under raised ground."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from ...base.arrays import Floats
from ...geometry.rays import seen_from_above
from ...grid.cell_shape import cell_shape
from ...pieces.piece_set import PieceSet
from ...pieces.placements import Placed
from ...problem.sockets import Socket
from ...rotation.group import IDENTITY, Rotation, allowed_group
from ...tiles.spans import ONE_CELL
from .tiles import GroundTile, Ring, Side, turned_ring

_CLEAR = 0.002
"""Of a cell's width: how far below a tile with no thickness its filler stops, so that the two do not flicker."""
_SHEET = 0.08
"""Of a cell's width. A thinner tile is a bare surface, however its paths and rivers dip."""


class Stacker:
    def __init__(
        self, pieces: PieceSet, tiles: Sequence[GroundTile], ground: Socket, step: float, families: Sequence[str]
    ) -> None:
        self._pieces, self._step, self._families = pieces, step, families
        self._shape, self._width = cell_shape(pieces.space.cell), pieces.space.size[0]
        self._ground = ground
        self._tiles = [tile for tile in tiles if tile.under is None and tile.span == ONE_CELL]
        solid = [tile for tile in self._tiles if tile.piece in pieces.surfaces]
        self.fillers = [t for t in solid if pieces.tags[t.piece].piece.get("filler") and np.ptp(self._heights(t)) > 0]
        bottoms = [self._heights(tile) for tile in solid if set(tile.ring) == {Side(ground)}]
        self._bedrock, self._top = min(map(tuple, bottoms), key=lambda each: each[1], default=(0.0, 0.0))
        self._wedges = [
            name
            for name in pieces.of_role("overlay")
            if pieces.tags[name].piece.get("filler") and not pieces.tags[name].sides and pieces.surfaces.get(name)
        ]
        self.is_solid = self._top - self._bedrock >= _SHEET * self._width
        """Whether plain ground has walls at its sides, which a step would show."""

    def stack(self, tile: GroundTile, rotation: Rotation) -> list[Placed]:
        """About the pivot of the tile's first cell."""
        lift, placed = tile.lift * self._step, []
        lowest, role = tile, self._pieces.tags[tile.piece].role
        placed.append(Placed(tile.piece, self._matrix(tile, rotation, lift), role))
        cells = np.array(tile.span.cells())[:, :2] @ rotation.matrix().T * self._width
        # Among bare sheets, a ramp or a flight of steps may be open at its foot.
        open_foot = not self.is_solid and tile.terrain in ("slope", "cliff")
        under = tile.under or (Side(self._ground),) * self._shape.sides * open_foot
        if under and (beneath := self._beneath(under, tile.family)):
            lowest, turn = beneath
            placed += [Placed(lowest.piece, self._matrix(lowest, turn.then(rotation), lift, at)) for at in cells]
        may_be_diagonal = tile.under and self._wedges and tile.span == ONE_CELL and self._shape.sides == 4
        if may_be_diagonal and (backing := self._backing(tile, rotation, lift)):
            # Its ends lie over the skins beside it, and would flicker.
            placed[0].matrix[2, 3] -= _CLEAR * self._width
            placed += backing
        if lift > 0 and self.fillers and lowest.piece in self._pieces.surfaces:
            placed += [each for at in cells for each in self._fill(lowest, lift, tile.family, at)]
        return placed

    def footing(self, stack: Sequence[Placed]) -> list[Placed]:
        """Under a stack at the rim of a map of bare sheets, which would look like paper without it."""
        surfaces = self._pieces.surfaces
        bottoms = [surfaces[each.piece].box[0, 2] + each.matrix[2, 3] for each in stack if surfaces.get(each.piece)]
        if self.is_solid or not (self.fillers and bottoms):
            return []
        filler = min(
            self.fillers, key=lambda t: (self._strangeness(t, ""), abs(np.ptp(self._heights(t)) - self._width / 2))
        )
        (low, high), ceiling = self._heights(filler), min(*bottoms, self._bedrock)
        # All end at one depth, however far their paths and rivers dip.
        squash = np.diag([1, 1, 1 + (ceiling - self._bedrock) / (high - low), 1])
        squash[2, 3] = ceiling - _CLEAR * self._width
        return [Placed(filler.piece, squash @ self._matrix(filler, IDENTITY, -high))] * bool(squash[2, 2] > 0)

    def _backing(self, tile: GroundTile, rotation: Rotation, lift: float) -> list[Placed]:
        """The wedge behind a diagonal skin, which leaves the corner between its two high sides open."""
        rises = np.array([side.level - tile.base for side in tile.ring]) * self._step
        corner = sum(np.array(self._shape.normal(side)[:2]) for side in np.flatnonzero(rises).tolist())
        if np.count_nonzero(corner) < 2 or not (skin := self._pieces.surfaces.get(tile.piece)):
            return []
        if np.isfinite(seen_from_above(skin, [self._seat(tile)[:2] + 0.4 * self._width * corner])[0]).all():
            return []
        wedge = min(self._wedges, key=lambda name: self._pieces.tags[name].piece.get("family", "") != tile.family)
        surface = self._pieces.surfaces[wedge]
        middle = surface.box.mean(axis=0)
        heavy = (surface.triangles.mean(axis=(0, 1)) - middle)[:2]
        turn = max(allowed_group(4, False), key=lambda turn: float(turn.matrix() @ heavy @ corner))
        matrix = np.eye(4)
        matrix[:2, :2] = turn.then(rotation).matrix()
        matrix[:2, 3] = matrix[:2, :2] @ -middle[:2]
        matrix[2, 3] = lift + self._top + rises.max() - surface.box[1, 2]
        return [Placed(wedge, matrix)]

    def _beneath(self, ring: Ring, family: str) -> tuple[GroundTile, Rotation] | None:
        """The commonest tile that has those sides."""
        turns = allowed_group(self._shape.sides, False)
        alike = [tile for tile in self._tiles if set(tile.ring) == set(ring)]
        fitting = [
            (t, turn) for t in alike for turn in turns if turned_ring(t.ring, ONE_CELL, self._shape, turn) == ring
        ]

        def rank(tile: GroundTile) -> tuple[float, ...]:
            busy = len(self._pieces.surfaces.get(tile.piece, ()))
            return self._strangeness(tile, family), -min(tile.weight, 1), busy

        return min(fitting, key=lambda each: rank(each[0]), default=None)

    def _fill(self, above: GroundTile, lift: float, family: str, at: Floats) -> list[Placed]:
        """From the top down, with the filler that overshoots least."""
        bottom, top = self._heights(above)
        ceiling = lift + bottom - _CLEAR * self._width * (top - bottom < _SHEET * self._width)

        def needed(filler: GroundTile) -> tuple[int, float]:
            height = float(np.ptp(self._heights(filler)))
            return max(math.ceil((ceiling - self._bedrock) / height - 0.02), 1), height

        filler = min(
            self.fillers,
            key=lambda t: (round(math.prod(needed(t)) / self._width, 2), self._strangeness(t, family), needed(t)),
        )
        (count, height), own_top = needed(filler), self._heights(filler)[1]
        lifts = (ceiling - own_top - number * height for number in range(count))
        return [Placed(filler.piece, self._matrix(filler, IDENTITY, each, at)) for each in lifts]

    def _strangeness(self, tile: GroundTile, family: str) -> int:
        return 0 if tile.family == family else 1 if tile.family in ("", self._families[0]) else 2

    def _seat(self, tile: GroundTile) -> Floats:
        return np.array(self._pieces.tags[tile.piece].piece.get("seat", -self._pieces.space.tile_offset))

    def _heights(self, tile: GroundTile) -> Floats:
        """Of its bottom and its top, when it is seated."""
        heights: Floats = self._pieces.surfaces[tile.piece].box[:, 2] - self._seat(tile)[2]
        return heights

    def _matrix(self, tile: GroundTile, rotation: Rotation, lift: float, at: Floats | None = None) -> Floats:
        matrix = np.eye(4)
        matrix[:2, :2] = rotation.matrix()
        matrix[:3, 3] = matrix[:3, :3] @ -self._seat(tile) + (*((0, 0) if at is None else at), lift)
        return matrix
