"""What a kit can build: its roads and rivers, the rims of its lakes and hills, and every pattern of sides it has."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from statistics import mode

from ...grid.cell_shape import CellShape
from ...problem.sockets import Socket, partner
from ...rotation.group import Rotation
from ...tiles.piece_tags.ground import PLAIN, SCENERY
from ...tiles.spans import ONE_CELL
from .stand_ins import find_stand_ins
from .tiles import GroundTile, Rim, Ring, Side, raised, turned_ring

_MOST_TERRACES = 3


class Repertoire:
    def __init__(
        self,
        tiles: Sequence[GroundTile],
        ground: Socket,
        shape: CellShape,
        turns: Sequence[Rotation],
        top: int,
        sheer: bool,
    ) -> None:
        """`top` is the highest level that may be built. `sheer` asks for steps, though there may be slopes."""
        self.ground, self.shape, self._turns = ground, shape, turns
        self.stepped = False
        """Whether terraces meet in sheer steps, for want of slopes that can go round a hill."""
        tiles = [tile for tile in tiles if tile.weight and tile.fits_terraces]
        self._small = [tile for tile in tiles if tile.span == ONE_CELL and tile.base >= 0]
        self._lowest = self._patterns()
        ways = self._ways()
        self.rivers = [way for way, terrain in ways.items() if terrain == "river"]
        self.roads = [way for way, terrain in ways.items() if terrain != "river"]
        """The most complete comes first."""
        rims = [rim for rim in dict.fromkeys(self._rims(set(ways))) if self._closes(rim)]
        self.hills = [rim for rim in rims if 0 < rim.inner.level <= top and not sheer]
        self.shores = [rim for rim in rims if rim.terrain == "water"]
        self.squares = [rim for rim in rims if rim.terrain != "water" and not rim.inner.level]
        fields = {t.ring[0].socket: t.terrain for t in self._small if t.is_field and t.terrain in (*PLAIN, "water")}
        edged = {ground, *(rim.inner.socket for rim in rims), *ways}
        # Pavement that has roads of its own is another world, and no patch in this one.
        edged |= {side.socket for tile in self._small if tile.terrain == "road" for side in tile.ring}
        self.fields = {socket: terrain for socket, terrain in fields.items() if socket not in edged}
        """Water, sand and the like that have no rim, and simply lie beside the ground."""
        self.open_water = [socket for socket, terrain in self.fields.items() if terrain == "water"]
        ramps = self.climbs(self.roads)
        self.stand_ins = list(find_stand_ins(self, self._small))
        """Pieces that do a job for which the kit has no tile, each with the sides that the job needs."""
        self._small += self.stand_ins
        self.stepped = not self.hills and top > 0
        self._lowest = self._patterns()
        self.by_steps = self.climbs(self.roads) and not ramps
        """Whether its roads are footpaths, which climb only by flights of steps."""
        climbs = {max(side.level for side in tile.ring) - tile.base for tile in self._small} - {0}
        self.rises = sorted({rim.inner.level for rim in self.hills} or {c for c in climbs if c <= top} or {2})
        if sheer and len(self.rises) == 1:
            self.rises.append(2 * self.rises[0])
        self.levels = {0.0}
        for _ in range(_MOST_TERRACES):
            self.levels |= {level + rise for level in self.levels for rise in self.rises if level + rise <= top}
        self.paved: Repertoire | None = None
        """That of a second ground with streets of its own, if there is one."""
        self.sockets = {ground, *ways, *self.fields}
        """All that a plan uses."""
        for rim in rims:
            self.sockets |= {rim.inner.socket, rim.outwards, partner(rim.outwards)}
        self.changes = dict(self._changes())
        """The far end of a straight that leads into another family's road, with the road that it goes on as."""
        self.sockets |= set(self.changes)

    def _changes(self) -> Iterator[tuple[Socket, Socket]]:
        for tile in (tile for tile in self._small if tile.family and tile.terrain == "road"):
            ends = [side.socket for side in tile.ring if side != Side(self.ground)]
            for end, road in (ends, ends[::-1]) if len(ends) == 2 else ():
                if road in self.roads and end not in self.sockets and end == partner(end):
                    yield end, road

    def add_paved(self) -> None:
        paving = {t.ring[0].socket for t in self._small if t.is_field and t.terrain in ("stone", "pavement")}
        streets = [side.socket for tile in self._small if tile.terrain == "road" for side in tile.ring]
        if self.roads and self.shape.sides == 4 and (others := [s for s in streets if s in paving - self.sockets]):
            paved = Repertoire(self._small, mode(others), self.shape, self._turns, 0, False)
            self.paved = paved if paved.roads else None

    def has(self, ring: Ring) -> bool:
        """Whether some tile has those sides, as it is or raised."""
        base = min(side.level for side in ring)
        return self._lowest.get(raised(ring, -base) if base else ring, base + 1) <= base

    def planned(self, ring: Ring) -> Ring:
        """A tile's sides as a plan sees them. Between sheer steps only roads and rivers have to meet at one height."""
        base = min(side.level for side in ring)
        if not self.stepped or all(side.level == base for side in ring):
            return ring
        return tuple(side if side.socket in (*self.roads, *self.rivers) else Side(self.ground, base) for side in ring)

    def is_ramp(self, tile: GroundTile) -> bool:
        """Whether it is a bank of plain ground, for leaning against a step."""
        planned = self.planned(tile.ring)
        return planned != tile.ring and len(set(planned)) == 1

    def has_mouth(self, rim: Rim, way: Socket) -> bool:
        """Whether the road or river can run out into what the rim encloses."""
        ring = rim.ring([corner < 2 for corner in range(self.shape.sides)], self.ground)
        across = self.shape.sides // 2
        return self.has((*ring[:across], Side(way), *ring[across + 1 :]))

    def climbs(self, ways: Sequence[Socket]) -> bool:
        return any(len({side.level for side in ring if side.socket in ways}) > 1 for ring in self._lowest)

    def has_falls(self, rim: Rim) -> bool:
        """Whether a river can come down that slope."""
        high, left, _, right = rim.ring([corner < 2 for corner in range(4)], self.ground)
        return bool(high.level) and any(
            self.has((Side(way, high.level), left, Side(way), right)) for way in self.rivers
        )

    def is_fed(self, rim: Rim) -> bool:
        return any(self.has_mouth(rim, river) for river in self.rivers)

    def meet(self, first: Socket, second: Socket) -> bool:
        """Whether some tile has both of those ways."""
        return any({first, second} <= {side.socket for side in ring} for ring in self._lowest)

    def _patterns(self) -> dict[Ring, float]:
        """Each with the lowest level at which it is to be had."""
        lowest: dict[Ring, float] = {}
        for tile in self._small:
            if not self.is_ramp(tile):
                flat = raised(self.planned(tile.ring), -tile.base)
                for ring in {turned_ring(flat, ONE_CELL, self.shape, turn) for turn in self._turns}:
                    lowest[ring] = min(tile.base, lowest.get(ring, tile.base))
        return lowest

    def _ways(self) -> dict[Socket, str]:
        """Those that can both run straight and bend, each with its terrain."""
        half, plain = self.shape.sides // 2, Side(self.ground)
        straight: dict[Socket, str] = {}
        shapes: dict[Socket, set[Ring]] = {}
        for tile in self._small:
            if len(own := set(tile.ring) - {plain}) == 1 and tile.terrain not in (*PLAIN, *SCENERY, "water"):
                socket, level = own.pop()
                if not level and socket == partner(socket):
                    shapes.setdefault(socket, set()).update(ring for ring in self._lowest if {*ring} == {*tile.ring})
                    if tile.ring[:half] * 2 == tile.ring and tile.ring.count(plain) == 2 * half - 2:
                        straight[socket] = tile.terrain
        bends = {way for way in straight if sum(ring.count(Side(way)) == 2 for ring in shapes[way]) > half}
        uses = {way: sum(Side(way) in ring for ring in self._lowest) for way in bends}
        return {way: straight[way] for way in sorted(filter(uses.get, straight), key=lambda way: -uses[way])}

    def _rims(self, ways: set[Socket]) -> Iterator[Rim]:
        terrains = {tile.ring[0].socket: tile.terrain for tile in self._small if tile.is_field}
        best: dict[Rim, float] = {}
        for tile in self._small:
            ring = raised(tile.ring, -tile.base)
            for inner, after in zip(ring, (*ring[1:], ring[0]), strict=True):
                encloses = (inner.socket == self.ground) == (inner.level > 0) and inner.socket not in ways
                if encloses and inner.socket in terrains and after.socket != partner(after.socket):
                    rim = Rim(inner, after.socket, "hill" if inner.level else terrains[inner.socket])
                    best[rim] = max(tile.weight, best.get(rim, 0))
        return (rim._replace(weight=weight) for rim, weight in best.items())

    def _closes(self, rim: Rim) -> bool:
        """Whether there are tiles for its straight runs and its outer corners."""
        corners = range(self.shape.sides)
        runs = range(1, self.shape.sides // 2 + 1)
        return all(self.has(rim.ring([corner < run for corner in corners], self.ground)) for run in runs)
