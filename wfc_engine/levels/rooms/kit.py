"""A kit's floors, walls, doors and stairs, measured for building rooms."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import cache, cached_property

import numpy as np

from ...pieces.piece_set import PieceSet
from ..walls.flight import Flight, measure_flight
from ..walls.junction import Junction, measure_junction
from ..walls.seats import Seated, frames
from ..walls.slab import Slab, facing_down, measure_slab, trim_turned
from ..walls.wall import Wall, measure_wall
from .stock import Label, Stock, plain_box, stock_of

HAIR = 0.002
"""Of a storey: enough to keep two faces from flickering, and too little to see.

Walls span their storey. Floors are raised by one hair, walls that run into others start at two and end one short, and
pillars are raised by three.
"""
_STEEPEST = 0.7
"""Rise over run. Stairs are squeezed to no more than this, unless they are modelled steeper."""


class RoomKit:
    def __init__(self, pieces: PieceSet) -> None:
        self.cell, _, self.height = pieces.space.size
        self.lacks: list[str] = []
        """The sorts of piece that it has none of."""
        self._read_walls(pieces)
        self._read_floors(pieces)
        self.doorways = stock_of(pieces, "doorway", measure_wall).where(
            lambda wall, _: self._fits(wall) and wall.opening
        )
        self.windows = stock_of(pieces, "window", measure_wall).where(lambda wall, _: self._fits(wall))
        self.leaves = stock_of(pieces, "door", measure_wall)
        self.pillars = stock_of(pieces, "pillar", Seated.standing)
        self.lacks += ["doorway"] * (not self.doorways)
        self.offset = self._offset_of_skins() if self.skins else 0.0
        """From a cell's edge to the wall that stands on it."""
        self._read_stairs(pieces)
        self.back_of = cache(self._back_of)

    def _read_walls(self, pieces: PieceSet) -> None:
        walls = stock_of(pieces, "wall", measure_wall)
        thin = walls.where(lambda wall, _: wall.stands != "block")
        self.blocks = bool(walls) and not thin
        thickness = float(np.median([wall.thickness for wall in thin] or [0]))
        junctions = stock_of(pieces, "wall", lambda piece: measure_junction(piece, thickness)) if thin else Stock()
        self.junctions: Stock[Junction] = junctions.where(
            lambda each, _: all(not arm or math.isclose(arm, self.cell / 2, rel_tol=0.1) for arm in each.arms)
        )
        bent = {tags.name for _, tags in junctions.items}
        straight = walls if self.blocks else thin.where(lambda _, tags: tags.name not in bent and tags.trim != "end")
        self.junctions.items += [(_as_end(wall), tags) for wall, tags in thin.items if tags.trim == "end"]
        short = straight.where(lambda wall, _: wall.length < 0.7 * self.cell and not self.blocks)
        self.halves = Stock((self._stacked(wall, self.cell / 2), tags) for wall, tags in short.items)
        whole = straight.where(lambda wall, _: 0.7 <= wall.length / self.cell < 1.5) or straight
        self.walls = Stock((self._stacked(wall, self.cell), tags) for wall, tags in whole.items)
        if not self.walls:
            self.lacks.append("wall")
            self.walls = Stock([(measure_wall(plain_box(self.cell, 0.1 * self.cell, self.height)), Label())])
        self.plain = self.walls.main().pick(0)
        self.skins = self.plain.stands == "skin"

    def _stacked(self, wall: Wall, length: float) -> Wall:
        """A panel that is a part of a wall, repeated to make one."""
        columns, rows = (min(4, max(1, round(each))) for each in (length / wall.length, self.height / wall.height))
        return wall if self.blocks or columns * rows == 1 else replace(wall, piece=wall.piece.repeated(columns, rows))

    def _fits(self, wall: Wall) -> bool:
        return (wall.stands == "block") == self.blocks

    def _read_floors(self, pieces: PieceSet) -> None:
        floors = stock_of(pieces, "floor", measure_slab).where(lambda slab, _: slab.piece.size[:2].all())
        if not floors.where(lambda _, tags: not tags.trim):
            self.lacks.append("floor")
            floors = Stock([(measure_slab(plain_box(self.cell, self.cell, 0.02 * self.height, "#6f6c68")), Label())])
        # A floor's top must clear the tops of the walls and the pillars below it.
        least, most = 4 * HAIR * self.height, 0.06 * self.height
        usual = float(np.median([slab.top for slab in floors if least <= slab.top <= most] or [least]))
        self.lift = usual + HAIR * self.height
        """The height of the floors."""
        self.floors: Stock[Slab] = Stock()
        for slab, tags in floors.items:
            drop = (0 if least <= slab.top <= most else slab.top - usual) - HAIR * self.height
            drop -= HAIR * self.height * (abs(slab.piece.surface.box[0, 2] - drop) < HAIR * self.height / 2)
            piece = trim_turned(slab.piece, tags.trim != "side") if tags.trim else slab.piece
            self.floors.items.append((Slab(piece.about(0, 0, drop), slab.top - drop, slab.cover, slab.bump), tags))
        self.plain_floor = min(
            self.floors.where(lambda _, tags: not tags.trim), key=lambda slab: len(slab.piece.surface)
        )
        self.ceilings = stock_of(pieces, "ceiling", facing_down)
        facing = np.concatenate([slab.piece.surface.normals[:, 2] for slab in self.floors])
        self.lines_floors = bool(self.ceilings) or facing.sum() > 0.3 * np.abs(facing).sum()
        """Whether a floor needs a ceiling under it."""
        self.underside = min(0.0, *(float(slab.piece.surface.box[0, 2]) for slab in self.floors))
        """How far below their storey the floors reach."""
        self.lacks += ["ceiling"] * (not self.ceilings)

    def _offset_of_skins(self) -> float:
        """Two skins stand as far apart as the lining of a doorway is deep. Deeper linings are for thicker walls."""
        back = _depth(self.plain)
        lining = min((depth for wall in self.doorways if (depth := _depth(wall)) > 2 * back), default=2.1 * back)
        self.linings = Stock([*self.doorways.items, *self.windows.items])
        for name in ("doorways", "windows"):
            stock = getattr(self, name).where(lambda wall, _: _depth(wall) < 1.05 * lining)
            setattr(self, name, stock.where(lambda wall, _: _depth(wall) > 2 * back) or stock)
        return max(lining / 2 - HAIR * self.height, HAIR * self.height)

    def _back_of(self, skin: Wall) -> Wall:
        """The skin that stands behind one with an opening: the likest that has no lining."""

        def unlikeness(other: Wall) -> float:
            return float(np.abs(other.front.clip(-self.offset, None) - skin.front.clip(-self.offset, None)).sum())

        bare = [
            wall for wall in self.linings if _depth(wall) < 1.2 * self.offset and wall.is_doorway == skin.is_doorway
        ]
        return min(bare, key=unlikeness, default=skin)

    def _read_stairs(self, pieces: PieceSet) -> None:
        def misfit(flight: Flight) -> float:
            width, depth, _ = flight.piece.size
            lengths = (width / self.cell, depth / self.cell, flight.rise / self.height)
            return sum(abs(math.log(each)) for each in lengths) + 1e-6 * len(flight.piece.surface)

        flights = stock_of(pieces, "stairs", measure_flight).main()
        self.lacks += ["stairs"] * (not flights)
        rise, tread = self.height / 12, self.height / 9
        self.flight = min(
            flights, key=misfit, default=Flight(plain_box(1, tread, rise).about(0, -tread / 2, 0), tread, rise)
        )
        self.run = max(1, math.ceil(self.height / self.cell / max(self.flight.rise / self.flight.run, _STEEPEST) - 0.2))
        """In cells."""

    @cached_property
    def foot(self) -> float:
        """From a cell's edge to the face of a wall, at the floor."""
        return 0 if self.blocks else self.offset + self.plain.stands_out(-self.cell, self.cell, 0, 0.05 * self.height)

    @cached_property
    def reach(self) -> float:
        """As `foot`, where the wall is thickest."""
        return 0 if self.blocks else self.offset + float(self.plain.front.max())

    @cached_property
    def lane(self) -> float:
        """The width that is left clear for a walker. Whoever fits through the kit's doors fits through this."""
        narrowest = min((wall.opening.width for wall in self.doorways if wall.opening), default=0)
        return float(np.clip(0.85 * narrowest, 0.3 * self.height, (0.62 if self.blocks else 0.38) * self.height))

    def fitted(self, wall: Wall, length: float) -> tuple[float, float, float]:
        """The scale at which it fills its place. One that is about right is left as it is."""
        wide, tall = length / wall.length, self.height / wall.height
        return (1 if abs(wide - 1) < 0.001 else wide), 1, (1 if abs(tall - 1) < 0.001 else tall)


def _depth(skin: Wall) -> float:
    return float(skin.piece.surface.box[1, 1])


def _as_end(wall: Wall) -> Junction:
    """Its tip is the end that is cut back the more."""
    seen = np.isfinite(wall.front).sum(axis=1)
    piece = wall.piece.turned(2 * int(seen[:4].sum() < seen[-4:].sum()))
    return Junction(piece.moved(frames((-wall.length / 2, 0, 0))), (0, 0, 0, wall.length))
