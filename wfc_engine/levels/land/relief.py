"""The lie of the land: its sea and lakes, and its hills."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...base.arrays import Bools, Floats
from ...base.chance import choose
from .asks import Asks
from .chances import Chances, ranks
from .options import LandOptions
from .sketch import Sketch
from .tiles import Rim, Side

_SEA, _HILLS = 0.42, 0.75
"""Their shares of the map, with the sliders at their ends."""
_CELLS_A_LAKE = 130
_TERRACE_SHARES = (1.0, 0.5, 0.2)
_WIDEST = 11.0
"""Cells across a hill or a bay. A larger map gets more of them."""
_ASKED = 4.0
"""How much the user wants a cell: enough to carry all its corners, whatever the cells beside it want."""


def add_sea(sketch: Sketch, chances: Chances, options: LandOptions, asks: Asks) -> None:
    """Along one side or all round, with a shore that a river can come through. The user's water is part of it."""
    share, size = _SEA * options.water, min(chances.breadth / 3.5, _WIDEST)
    if _is_drawn(chances, asks) or not share:
        depth = np.full(len(asks.water), -1.0)
    elif sketch.is_planet:
        depth = 1.5 * share - chances.noise("sea", size)
    elif options.island:
        depth = np.where(sketch.edge, 1, 0.25 + 0.6 * share - chances.noise("sea", size, 0.75))
    else:
        slope = 0 if any(sketch.grid.periodic[:2]) else chances.inland
        depth = share - ranks(slope + 0.3 * chances.noise("sea", size), sketch.inside)
    fed = [rim for rim in sketch.kit.shores if sketch.kit.is_fed(rim)]
    _flood(sketch, chances, fed or sketch.kit.shores, np.where(asks.water, _ASKED, depth), asks)


def add_lakes(sketch: Sketch, chances: Chances, amount: float, asks: Asks) -> None:
    room = np.minimum(sketch.steps_from(sketch.inside & ~sketch.plain(), 4), sketch.steps_from(sketch.edge, 4) + 1)
    room, depth, rough = room * sketch.inside, np.full(len(room), -1.0), chances.noise("lakes", 2.0)
    for lake in range(0 if _is_drawn(chances, asks) else round(amount * chances.breadth**2 / _CELLS_A_LAKE)):
        middle = int(((room >= 4) * (1 + chances.each(f"lake {lake}"))).argmax())
        if room[middle] < 4:
            break
        apart = sketch.distances_from(middle)
        radius = 0.7 + 1.2 * amount + 0.7 * chances.draw("lake", lake) + rough
        depth, room = np.maximum(depth, radius - apart), np.minimum(room, apart - 4)
    _flood(sketch, chances, sketch.kit.shores, depth, asks)


def _is_drawn(chances: Chances, asks: Asks) -> bool:
    """Whether the user has drawn so much water that there should be no other."""
    return bool(asks.water.sum() > chances.breadth)


def _flood(sketch: Sketch, chances: Chances, rims: Sequence[Rim], depth: Floats, asks: Asks) -> None:
    depth[asks.level | (asks.height > 0)] = -1
    _enclose_patches(sketch, chances, rims, sketch.at_corners(depth), 0, asks)
    for socket in sketch.kit.open_water[:1]:
        sketch.fill((depth > 0) & sketch.plain(), Side(socket))


def add_hills(
    sketch: Sketch, chances: Chances, options: LandOptions, valleys: Sequence[Floats], asks: Asks, solid: bool
) -> None:
    """Terraces, mostly inland. There are fewer where no road can climb them, and they part for a river that cannot."""
    kit, land = sketch.kit, sketch.plain()
    from_water = sketch.steps_from(sketch.inside & ~land, 4)
    height = chances.noise("hills", min(chances.breadth / 3, _WIDEST)) + 0.25 * from_water
    for astray in valleys if kit.rivers and not kit.climbs(kit.rivers) else ():
        height -= np.exp(-((astray / 2) ** 2))
    for astray in valleys[:1] if kit.climbs(kit.rivers) and not solid else ():
        height += np.exp(-((astray / 3) ** 2)) * (chances.inland > 0.55)  # for a waterfall
    height = ranks(height + (0 if options.island or sketch.is_planet else 0.8 * chances.inland), land) - (
        from_water < 2
    )
    amount = _HILLS * (options.hills if kit.climbs(kit.roads) or not kit.roads else options.hills**1.35)
    for tier, share in enumerate(_TERRACE_SHARES):
        wanted = np.minimum(height - 1 + amount * share, 1 if amount else 0)
        stated = ~np.isnan(asks.height)
        wanted[stated] = np.where(asks.height[stated] > (tier + 1) / (len(_TERRACE_SHARES) + 1), _ASKED, -1)
        if kit.stepped:
            cells = (wanted > 0) & land & ~asks.level
            # A strip one cell wide looks like a fault in the ground.
            company = (sketch.at_corners(cells) == 1)[sketch.corners].any(axis=1)
            _step_up(sketch, cells & (company | stated), kit.rises[-1 if tier == len(_TERRACE_SHARES) - 1 else 0])
            continue
        # From the top down, so that no cell rises twice for one terrace.
        for level in sorted(kit.levels - {0}, reverse=True) if tier else [0]:
            rims = [rim for rim in kit.hills if level + rim.inner.level in kit.levels]
            _enclose_patches(sketch, chances, rims, sketch.at_corners(wanted), level, asks)


def _step_up(sketch: Sketch, cells: Bools, rise: float) -> None:
    levels = sketch.levels
    for level in sketch.kit.levels:
        if level + rise in sketch.kit.levels:
            sketch.fill(cells & (levels == level), Side(sketch.kit.ground, level + rise))


def _enclose_patches(
    sketch: Sketch, chances: Chances, rims: Sequence[Rim], wanted: Floats, level: float, asks: Asks
) -> None:
    """Each patch has one kind of rim all round."""
    wanted[sketch.corners[asks.level]] = 0
    if not rims or not (wanted > 0).any():
        return
    patch = sketch.patches(wanted > 0)
    draws = chances.each(f"rims {rims[0].terrain} {level}", len(patch) + 1)
    chosen = choose(draws, [rim.weight for rim in rims])[patch]
    if not level and (falls := [number for number, rim in enumerate(rims) if sketch.kit.has_falls(rim)]):
        # The river is likeliest to come down the largest hill.
        chosen[patch == np.bincount(patch[wanted > 0]).argmax()] = max(falls, key=lambda number: rims[number].weight)
    for number, rim in enumerate(rims):
        if (own := (chosen == number) & (wanted > 0)).any():
            sketch.enclose(rim, np.where(own, wanted, 0), level)
