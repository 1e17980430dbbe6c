"""A kit's ground tiles as their tags describe them, with heights counted in levels."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ...base.errors import InputError, tag_error
from ...grid.cell_shape import CellShape, cell_shape
from ...pieces.piece_set import PieceSet
from ...problem.sockets import Socket, partner, read_socket, turned
from ...rotation.group import Rotation
from ...tiles.piece_tags.ground import PLAIN, split_label
from ...tiles.spans import ONE_CELL, Span, face_sources

_SLACK = 0.012
"""Of a cell's width: how far from a level a side may lie."""


class Side(NamedTuple):
    socket: Socket
    level: float = 0
    """Of its lower end. It is a whole number, but for a tile that fits no terrace."""


Ring = tuple[Side, ...]
"""A tile's sides, in the order of `wfc_sides`."""


@dataclass(frozen=True, eq=False)
class GroundTile:
    piece: str
    ring: Ring
    terrain: str
    family: str
    weight: float
    span: Span = ONE_CELL
    under: Ring | None = None
    """For an overlay, the sides of the tile beneath it."""
    lift: float = 0
    """By how many levels the piece is raised."""

    @property
    def base(self) -> float:
        return min(side.level for side in self.ring)

    @property
    def is_field(self) -> bool:
        """Whether it is the same all round."""
        return len(set(self.ring)) == 1 and self.span == ONE_CELL

    @property
    def fits_terraces(self) -> bool:
        return all(side.level % 1 == 0 for side in self.ring)

    def raised(self, lift: float) -> GroundTile:
        return replace(self, ring=raised(self.ring, lift), lift=self.lift + lift)


class Rim(NamedTuple):
    """One way to enclose a lake, a square or a hill. Its outline runs through cells, between their corners."""

    inner: Side
    outwards: Socket
    """That of a side that runs clockwise from a corner inside to one outside."""
    terrain: str
    weight: float = 1.0

    def ring(self, inside: Sequence[bool], ground: Socket) -> Ring:
        """A cell's sides, from the corners at which they start."""
        edge = {
            (True, True): self.inner,
            (True, False): Side(self.outwards),
            (False, True): Side(partner(self.outwards)),
        }
        return tuple(edge.get(ends, Side(ground)) for ends in zip(inside, [*inside[1:], inside[0]], strict=True))


def raised(ring: Iterable[Side], lift: float) -> Ring:
    return tuple(Side(socket, level + lift) for socket, level in ring)


def turned_ring(ring: Ring, span: Span, shape: CellShape, rotation: Rotation) -> Ring:
    sources = face_sources(span, shape, rotation)[: len(ring)]
    return tuple(Side(turned(ring[source].socket, rotation), ring[source].level) for source in sources)


def read_ground(pieces: PieceSet) -> tuple[list[GroundTile], Socket, float]:
    """The tiles and overlays, the socket of plain ground, and the height of one level.

    Each family's own plain ground, such as snow, gets that one socket, so that the families can meet.
    """
    shape = cell_shape(pieces.space.cell)
    names = [name for name in pieces.of_role("tile", "overlay") if pieces.tags[name].sides]
    tiles = [_read_tile(pieces, name, shape) for name in names]
    ground = _soil(tiles)
    if ground is None:
        raise InputError(
            "A landscape needs plain ground: a tile with one socket all round, and a wfc_terrain such as grass. "
            "Switch one on, or press Detect."
        )
    soils = {_soil([tile for tile in tiles if tile.family == family]) for family in {tile.family for tile in tiles}}
    rises = Counter(rise for tile in tiles if (rise := round(max(s.level for s in tile.ring) - tile.base, 4)))
    flat = [tile.piece for tile in tiles if tile.is_field and tile.ring[0].socket == ground]
    thickness = min((float(np.ptp(pieces.surfaces[n].box[:, 2])) for n in flat if n in pieces.surfaces), default=0)
    # Kits often have slopes of half the usual rise too.
    step = max(rises, key=lambda rise: (rises[rise], rise), default=thickness) / 2 or 1.0

    def settled(socket: Socket, height: float) -> Side:
        level = height / step
        fits = abs(level - round(level)) * step <= _SLACK * pieces.space.size[0]
        return Side(ground if socket in soils else socket, round(level) if fits else round(level, 2))

    def on_levels(tile: GroundTile) -> GroundTile:
        under = None if tile.under is None else tuple(settled(*side) for side in tile.under) or None
        if under is None and pieces.tags[tile.piece].role == "overlay":
            under = (Side(ground),) * shape.sides
        return replace(tile, ring=tuple(settled(*side) for side in tile.ring), under=under)

    return list(map(on_levels, tiles)), ground, step


def _read_tile(pieces: PieceSet, name: str, shape: CellShape) -> GroundTile:
    """Its levels are still lengths."""
    tags = pieces.tags[name]
    span = (tags.span or ONE_CELL)._replace(z=1)
    sockets, told = (tags.sides or ())[: span.ring(shape)], tags.piece
    if len(under := told.get("under", ())) not in (0, 1, shape.sides):
        raise tag_error(name, "wfc_under", f"it is {len(under)} sockets. Give one for all sides, or {shape.sides}.")
    try:
        beneath = tuple(Side(read_socket(word, shape, vertical=False)) for word in under)
    except InputError as error:
        raise tag_error(name, "wfc_under", error) from None
    return GroundTile(
        name,
        tuple(map(_side, sockets)),
        told.get("terrain", PLAIN[0] if len(set(sockets)) == 1 else "road"),
        told.get("family", ""),
        1.0 if tags.weight is None else tags.weight,
        span,
        beneath * (shape.sides // len(beneath)) if beneath else None,
    )


def _side(socket: Socket) -> Side:
    split = {label: split_label(label.name) for label in socket}
    lowered = frozenset(replace(label, name=name) for label, (name, _) in split.items())
    return Side(lowered, min(height for _, height in split.values()))


def _soil(tiles: Sequence[GroundTile]) -> Socket | None:
    """Of the sockets of plain tiles, that which most tiles have. Grass is preferred to pavement."""
    uses = Counter(socket for tile in tiles for socket in {side.socket for side in tile.ring})
    plain = [tile for tile in tiles if tile.is_field and tile.terrain in PLAIN]
    best = max(plain, key=lambda tile: uses[tile.ring[0].socket] / (1 + PLAIN.index(tile.terrain)), default=None)
    return best.ring[0].socket if best else None
