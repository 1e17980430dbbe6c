"""Gives pieces the jobs for which a kit has no tile, as its author would in building by hand."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ...problem.sockets import partner
from .tiles import GroundTile, Ring, Side

if TYPE_CHECKING:
    from .repertoire import Repertoire

_INSERTS, _FEATURES = 0.012, 0.05
"""The factors on the weights of steps or a ramp that break a line of cliffs with no path to them, and of caves."""


def find_stand_ins(kit: Repertoire, tiles: Sequence[GroundTile]) -> Iterator[GroundTile]:
    for tile in tiles:
        ends = [number for number, side in enumerate(tile.ring) if side != Side(kit.ground)]
        if len(ends) == 2 and tile.ring[ends[0]] == tile.ring[ends[1]]:
            yield from _mouths(kit, tile, *ends)
            yield from _footbridges(kit, tile, *ends)
        if kit.shape.sides == 4 and tile.under is None:
            yield from _inserts(kit, tile)
        elif kit.shape.sides == 4 and any(each.ring == tile.ring and each.weight > tile.weight for each in tiles):
            yield from _features(kit, tile)


def _mouths(kit: Repertoire, tile: GroundTile, first: int, last: int) -> Iterator[GroundTile]:
    """A stretch of river that juts through the shore into open water."""
    count = kit.shape.sides
    if tile.ring[first].socket in kit.rivers[:1] and last - first not in (1, count - 1):
        for rim in () if any(map(kit.is_fed, kit.shores)) else kit.shores:
            shore = rim.ring([(corner - first) % count < 2 for corner in range(count)], kit.ground)
            yield replace(tile, ring=_with(shore, {last: tile.ring[last]}))


def _footbridges(kit: Repertoire, tile: GroundTile, first: int, last: int) -> Iterator[GroundTile]:
    """A path that lies on the ground can as well lie across a river."""
    half, road = kit.shape.sides // 2, tile.ring[first].socket
    for river in kit.rivers if tile.under and road in kit.roads and last - first == half else ():
        for side in () if kit.meet(road, river) else range(first + 1, last):
            banks = dict.fromkeys([side, side - half], Side(river))
            yield replace(tile, ring=_with(tile.ring, banks), under=_with((Side(kit.ground),) * 2 * half, banks))


def _inserts(kit: Repertoire, tile: GroundTile) -> Iterator[GroundTile]:
    """Steps, a ramp or a waterfall with no corners to match are set into the straight run of another slope."""
    top = max(range(4), key=lambda side: tile.ring[side].level)
    high, left, low, right = (tile.ring[(top + turn) % 4] for turn in range(4))
    own_rim = any(left.socket == rim.outwards for rim in kit.hills)
    if high.socket == low.socket and left == Side(partner(right.socket)) and not (own_rim or low.level):
        for rim in kit.hills:
            if rim.inner.level == high.level and high.socket in (kit.ground, *kit.rivers):
                flanks = {(top + 1) % 4: Side(rim.outwards), top - 1: Side(partner(rim.outwards))}
                weight = tile.weight * (_INSERTS * min(rim.weight, 1) if high.socket == kit.ground else 1)
                yield replace(tile, ring=_with(tile.ring, flanks), weight=weight)
                if tile.terrain == "cliff" and high.socket == kit.ground and kit.roads and not kit.climbs(kit.roads):
                    # A path that has no ramp of its own takes the steps.
                    path = {top: Side(kit.roads[0], high.level), top + 2: Side(kit.roads[0])}
                    # A sunken path would show the void where it met them, so it runs on and ends beneath.
                    end = _with((Side(kit.ground),) * 4, {top + 2: Side(kit.roads[0])})
                    yield replace(tile, ring=_with(tile.ring, flanks | path), under=end if kit.has(end) else None)


def _features(kit: Repertoire, tile: GroundTile) -> Iterator[GroundTile]:
    """A rare stretch of cliff, such as one with a cave, is set into the other cliffs of its height too."""
    runs = {rim: rim.ring([True, True, False, False], kit.ground) for rim in kit.hills}
    for turn in range(4):
        if (own := tile.ring[turn:] + tile.ring[:turn]) in runs.values():
            for rim, run in runs.items():
                if run != own and run[0] == own[0]:
                    yield replace(tile, ring=run[-turn:] + run[:-turn], weight=_FEATURES * min(rim.weight, 1))


def _with(ring: Ring, changes: dict[int, Side]) -> Ring:
    changed = {number % len(ring): side for number, side in changes.items()}
    return tuple(changed.get(number, side) for number, side in enumerate(ring))
