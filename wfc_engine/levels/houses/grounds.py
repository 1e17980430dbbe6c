"""Lays the ground of a village: grass, lanes, the square with its market, and fences round the gardens."""

from __future__ import annotations

import numpy as np

from ...base.arrays import Ints
from .house import patches_in
from .kit import HouseKit
from .site import Column, Site, beside
from .village import GARDEN, HOUSE, ROAD, SQUARE, use_at

_PLAIN = {"ground": ("#86b566", 0.2), "road": ("#c2a578", 0.015), "paving": ("#a9a49c", 0.02)}
"""For a kit that has none: a colour, and a thickness in cells."""
_STALLS = 0.7


def build_grounds(site: Site, kit: HouseKit, uses: Ints, doorsteps: set[Column]) -> None:
    """`uses[x, y]` is -1 where there is no cell."""
    found = {
        use: kit.fixtures.get(use) or [site.slab(colour, "tile" if use == "ground" else "floor", thickness)]
        for use, (colour, thickness) in _PLAIN.items()
    }
    # A slab that is thicker than the rest has a kerb or a corner on it.
    found["road"] = [each for each in found["road"] if each.size[2] < 1.2 * min(road.size[2] for road in found["road"])]
    found["paving"] = kit.fixtures.get("paving") or kit.fixtures.get("road") or found["paving"]
    for x, y in np.argwhere(uses >= 0).tolist():
        ground = site.pick(found["ground"], "ground", x, y)
        site.put(ground, (x, y, 0), 0, (0, 0, -ground.size[2]))
        if use := {ROAD: "road", SQUARE: "paving"}.get(uses[x, y]):
            site.put(site.pick(found[use], use, x, y), (x, y, 0))
    for square in patches_in(uses == SQUARE):
        _furnish_square(site, kit, uses, square, doorsteps, found["paving"][0].size[2])
    for garden in patches_in(uses == GARDEN) if "fence" in kit.fixtures else ():
        _fence(site, kit, uses, garden)


def _furnish_square(
    site: Site, kit: HouseKit, uses: Ints, square: list[Column], doorsteps: set[Column], height: float
) -> None:
    """A centrepiece if there is room to walk round it, and stalls with their backs to the rim."""
    low, high = np.min(square, axis=0), np.max(square, axis=0)
    room = (high - low + 1).min() - 1.5 if len(square) == np.prod(high - low + 1) else 0
    if fitting := [piece for piece in kit.fixtures.get("centrepiece", ()) if piece.size[:2].max() <= room]:
        x, y = (low + high) // 2
        fitting = [piece for piece in fitting if piece.size[2] > 0.8 * max(each.size[2] for each in fitting)]
        site.put(site.pick(fitting, "centrepiece", *square[0]), (x, y, 0), 0, (*(low + high) % 2 / 2, height))
    for column in square if "stall" in kit.fixtures and room >= 2 else ():
        around = [use_at(uses, beside(column, side)) for side in range(4)]
        if (
            around.count(SQUARE) == 3
            and ROAD not in around
            and column not in doorsteps
            and site.draw("stall", *column) < _STALLS
        ):
            site.put(
                site.pick(kit.fixtures["stall"], "which stall", *column),
                (*column, 0),
                next(side + 2 for side in range(4) if around[side] != SQUARE),
                (0, 0, height),
            )


def _fence(site: Site, kit: HouseKit, uses: Ints, garden: list[Column]) -> None:
    fence = site.pick(kit.fixtures["fence"], "fence", *garden[0])
    sides = [
        (column, side)
        for column in garden
        for side in range(4)
        if use_at(uses, beside(column, side)) not in (GARDEN, HOUSE)
    ]
    entry = max(
        sides,
        key=lambda edge: (use_at(uses, beside(*edge)) == ROAD, site.draw("gate", *edge[0], edge[1])),
        default=None,
    )
    gates = [gate for gate in kit.fixtures.get("gate", ()) if abs(gate.size[2] - fence.size[2]) < 0.2 * fence.size[2]]
    for column, side in sides:
        if (column, side) != entry or gates:
            # A hair apart on each axis, or the posts that meet at a corner would flicker.
            apart = 1 + 0.004 * (side % 2)
            site.put(
                gates[0] if (column, side) == entry else fence,
                (*column, 0),
                side,
                (0, 0.004 * (side % 2), 0),
                (2 - apart, 1, apart),
            )
