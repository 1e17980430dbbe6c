"""Walls a house in: its door, its windows and its corner posts, and what hangs on them."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import product

from .features import Features
from .house import House
from .kit import HouseKit, WallFamily
from .site import Column, Seated, Site, beside, stance

_GLASS = "#4f7396"
_WINDOWS, _HANGINGS = 0.7, 0.3
"""The shares of bays with a window, and of blank upper walls with a banner."""


def wall_families(site: Site, kit: HouseKit, house: House) -> tuple[WallFamily, WallFamily]:
    """Of the ground floor, and of those above. Timber may stand on stone, but not stone on timber."""
    lower, upper = (site.pick(kit.walls, purpose, *house.key) for purpose in ("lower walls", "upper walls"))
    return (upper, lower) if "wood" in lower.name else (lower, upper)


def build_walls(site: Site, kit: HouseKit, house: House, doors: Mapping[Column, int], features: Features) -> None:
    families = wall_families(site, kit, house)
    for storey in range(max(house.heights.values())):
        family = families[storey > 0]
        window = site.pick(family.window or family.wall, "window", *house.key)
        blank = site.pick(family.wall[storey > 0 :] or family.wall, "blank wall", *house.key, storey > 0)
        for column, side in house.outer_sides(storey):
            cell, below = (*column, storey), house.heights.get(beside(column, side), 0)
            if (not storey and doors.get(column) == side) or (cell, side) == features.door:
                _put_door(site, kit, family, cell, side)
            elif (cell, side) in features.blank:
                site.put(family.wall[0], cell, side)
            elif not 0 < below == storey and _has_window(site, house, column, side):
                _put_glazed(site, kit, window, cell, side)
            elif storey > below and "hanging" in kit.fixtures and site.draw("hanging", *cell, side) < _HANGINGS:
                site.put(family.wall[0], cell, side)
                hanging = site.pick(kit.fixtures["hanging"], "hanging", *house.key)
                site.hang(hanging, cell, side, 0.95 - hanging.size[2])
            else:
                site.put(blank, cell, side)
        _put_posts(site, kit, house, storey, family)


def _has_window(site: Site, house: House, column: Column, side: int) -> bool:
    """The same on every storey, and never two blank bays in a row, so that a front has a rhythm."""
    phase = site.draw("bays", *house.key, side) < 0.5
    return (sum(column) + phase) % 2 == 0 or site.draw("window", *column, side) < 2 * _WINDOWS - 1


def _put_door(site: Site, kit: HouseKit, family: WallFamily, cell: tuple[int, int, int], side: int) -> None:
    if family.doorway:
        # A door leaves the fewest gaps in the smallest opening: a round one would not close a square one.
        solid = {each.name: kit.panels[each.name].solid.mean() for each in family.doorway}
        snug = [each for each in family.doorway if kit.is_shut(each) or solid[each.name] == max(solid.values())]
        doorway = site.pick(snug, "doorway", *cell)
        if kit.is_shut(doorway):
            _put_glazed(site, kit, doorway, cell, side)
            return
        site.put(doorway, cell, side)
        if kit.leaves:
            site.put(site.pick(kit.leaves, "leaf", *cell), cell, side, (0, 0.5 - kit.thickness / 2, 0))


def _put_glazed(site: Site, kit: HouseKit, piece: Seated, cell: tuple[int, int, int], side: int) -> None:
    """Many kits' windows are bare holes. A pane keeps the rain out."""
    site.put(piece, cell, side)
    if (opening := kit.panels[piece.name].opening) is not None:
        (left, middle, low), (right, _, high) = opening
        matrix = stance(
            0, ((left + right) / 2, middle, max(low, 0)), (right - left, 0.002 * middle, high - max(low, 0))
        )
        site.put(Seated(_GLASS, "window", matrix, piece.size), cell, side)


def _put_posts(site: Site, kit: HouseKit, house: House, storey: int, family: WallFamily) -> None:
    """Two walls overlap at an outer corner and only touch at an inner one. A post hides both."""
    post, width = site.pick(family.pillar or family.wall[:1], "post", *house.key), 1.15 * kit.thickness
    inset = 0.5 - kit.thickness / 2
    for (column, height), side in product(house.heights.items(), range(4)):
        around = [beside(column, side), beside(column, side + 1), beside(beside(column, side), side + 1)]
        ahead, right, diagonal = (house.heights.get(each, 0) > storey for each in around)
        if height > storey and (not (ahead or right) or (ahead and right and not diagonal)):
            if family.pillar:
                across = max(1, width / post.size[:2].min())
                site.put(post, (*column, storey), side, (inset, inset, 0), (across, across, 1 / post.size[2]))
            else:
                site.put(post, (*column, storey), side, (inset, -0.4 * inset, 0), (width, 1.4, 1))
