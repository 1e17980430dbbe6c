"""Rivers, which wind from the hills to open water."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product

import numpy as np

from ...base.arrays import Bools, Floats
from .asks import Asks
from .chances import Chances
from .routes import FURTHEST, NO_SIDE, Router, Start, Step, ends_in, ways_in
from .sketch import Sketch
from .tiles import Side

_BREADTH_A_RIVER = 7.0
"""In cells, with the slider at its end."""
_MEANDER, _WAVE = 2.0, 10.0
"""In cells: how far a river swings to either side, and in what length."""
_WIDEST_VALLEY = 7.0
_ONE_BAY = 3.5
_BEND = 0.3
_LONGEST_HEADWATER = 18.0
"""As a cost: that of about 10 cells."""
_LONGEST_OUTLET = 14.0
_TRIES = 5


def find_valleys(chances: Chances, amount: float) -> list[Floats]:
    """For each river, how many cells from its winding course each cell is. They share out the map's breadth."""
    breadth, valleys = chances.breadth, []
    for number in range(count := max(math.ceil(amount * breadth / _BREADTH_A_RIVER - 0.25), int(amount > 0))):
        place = (number + 0.3 + 0.4 * chances.draw("river", number)) / count
        swing = _MEANDER * np.sin(2 * math.pi * (chances.inland * breadth / _WAVE + chances.draw("meander", number)))
        valleys.append(np.abs((chances.across - place) * breadth - swing))
    return valleys


def add_rivers(sketch: Sketch, chances: Chances, valleys: Sequence[Floats], asks: Asks) -> None:
    """Each is traced upstream, from open water or else from the map's edge, to somewhere high and far."""
    if not sketch.kit.rivers:
        return
    Router(sketch, sketch.kit.rivers[0], _BEND).follow(asks.river)
    for number, astray in enumerate(valleys[int(asks.river.any()) :]):
        source = _add_river(sketch, chances, number, astray, asks)
        if source is not None and _wet(sketch)[source]:
            _add_headwater(sketch, chances, source, asks)


def _wet(sketch: Sketch) -> Bools:
    kit = sketch.kit
    return sketch.having(*kit.open_water, *(each for rim in kit.shores for each in (rim.inner.socket, rim.outwards)))


def _add_river(sketch: Sketch, chances: Chances, number: int, astray: Floats, asks: Asks) -> int | None:
    """Returns the cell in which it rises."""
    kit, levels, breadth, wet = sketch.kit, sketch.levels, chances.breadth, _wet(sketch)
    taken = sketch.grown(sketch.having(*kit.rivers))
    costs = 0.3 + 3 * chances.noise(f"river {number}", 1.5) + (0.8 * astray**1.5).clip(0, 6)
    costs += (
        3 * sketch.edge
        + 4 * taken
        + 1.5 * sketch.grown(wet)
        + np.where(asks.dry | asks.unbridged | (astray > _WIDEST_VALLEY), np.inf, 0)
    )
    upstream = chances.inland + 0.12 * levels.clip(0, 3) - 0.8 * astray / breadth - 0.3 * sketch.grown(taken)
    downstream: Floats = chances.inland + 0.3 * levels + 3 * astray / breadth + 1.0 * taken
    first = int(chances.draw("river kind", number) * len(kit.rivers))
    routers = [Router(sketch, way, _BEND, uphill=True) for way in kit.rivers[first:] + kit.rivers[:first]]
    # From several mouths at once, the river takes the one that faces its way.
    tries = [(starts, router) for router in routers if (starts := _best_mouths(sketch, router, wet, downstream))]
    tries.sort(key=lambda each: round(downstream[each[0][0].cell], 1))
    tries += [([start], routers[0]) for start in ways_in(sketch, downstream)[:2]]
    for shortest, (starts, router) in product((min(0.6 * breadth, 20), min(0.25 * breadth, 8)), tries):
        ends = list(router.ends(starts, costs, 2 * FURTHEST))
        # It leaves a lake by the near side, and does not curl round to the far one.
        lakes = [
            end for end in ends if wet[end.cell] and chances.inland[end.cell] > chances.inland[starts[0].cell] + 0.3
        ]
        ends = [*lakes[:1], *(end for end in ends if not (wet[end.cell] or taken[end.cell]))]
        ends.sort(key=lambda end: -upstream[end.cell] - _as_a_source(sketch, end, wet))
        paths = (router.path_to(end) for end in ends[:_TRIES])
        if laid := next((path for path in paths if len(path) >= shortest and router.lay(path)), None):
            return laid[-1].cell
    return None


def _add_headwater(sketch: Sketch, chances: Chances, lake: int, asks: Asks) -> None:
    """A stream that falls from the hills into the lake that a river leaves."""
    wet, taken, levels = _wet(sketch), sketch.grown(sketch.having(*sketch.kit.rivers)), sketch.levels
    costs = 0.5 + 2 * chances.noise("headwater", 1.5) + 3 * sketch.edge + np.where(asks.level | taken, np.inf, 0)
    water = _water_at(sketch, wet, lake)
    for way in sketch.kit.rivers:
        router = Router(sketch, way, _BEND, uphill=True)
        starts = [mouth for mouth in _mouths(sketch, router, wet) if water[mouth.cell] and not taken[mouth.cell]]
        ends = [end for end in router.ends(starts, costs, _LONGEST_HEADWATER) if levels[end.cell] > 0]
        ends.sort(key=lambda end: -levels[end.cell] - sketch.distances_from(lake)[end.cell] / chances.breadth)
        if any(router.lay(router.path_to(end)) for end in ends[:_TRIES]):
            return


def drain_lakes(sketch: Sketch, chances: Chances, asks: Asks) -> None:
    """A lake that no river touches gets a short outlet to one, or to the sea."""
    wet, rivers = _wet(sketch), sketch.having(*sketch.kit.rivers)
    costs = (
        0.5 + 2 * chances.noise("outlets", 1.5) + np.where(asks.level | sketch.edge | (sketch.levels > 0), np.inf, 0)
    )
    left = wet & ~asks.water
    while left.any():
        lake = _water_at(sketch, wet, int(left.argmax()))
        left &= ~lake
        for way in () if (lake & (sketch.edge | rivers | asks.water)).any() else sketch.kit.rivers:
            router = Router(sketch, way, _BEND, uphill=True)
            starts, goal = [each for each in _mouths(sketch, router, wet) if lake[each.cell]], (wet | rivers) & ~lake
            if router.lay_first(starts, partial(ends_in, goal), costs + sketch.grown(lake), _LONGEST_OUTLET):
                break


def _as_a_source(sketch: Sketch, end: Step, wet: Bools) -> float:
    """A river would rather come from a lake, or from beyond the map, than from nowhere."""
    from_water = wet[end.cell] or (end.exit != NO_SIDE and sketch.beside[end.cell, end.exit] >= 0)
    return 0.2 if from_water else -0.1 - sketch.edge[end.cell] if end.exit == NO_SIDE else 0.0


def _best_mouths(sketch: Sketch, router: Router, wet: Bools, badness: Floats) -> list[Start]:
    """The least bad, and those near it. All of a lake is near, or a river would curl round to its far side."""
    mouths = sorted(_mouths(sketch, router, wet), key=lambda mouth: badness[mouth.cell])
    near = sketch.distances_from(mouths[0].cell if mouths else 0) < _ONE_BAY
    if mouths and wet[mouths[0].cell]:
        water = _water_at(sketch, wet, mouths[0].cell)
        near = water & near if (water & sketch.edge).any() else water
    return [mouth for mouth in mouths if near[mouth.cell]]


def _water_at(sketch: Sketch, wet: Bools, cell: int) -> Bools:
    """The one sea or lake that the cell is in, with its shore."""
    dry = np.column_stack([sketch.with_side(face, Side(sketch.kit.ground)) for face in range(sketch.sides)])
    water: Bools = np.arange(len(wet)) == cell
    while (more := (np.append(water, False)[sketch.beside] & ~dry).any(axis=1) & wet & ~water).any():
        water |= more
    return water


def _mouths(sketch: Sketch, router: Router, wet: Bools) -> Iterator[Start]:
    for cell in np.flatnonzero(sketch.grown(wet) & ~sketch.edge).tolist():
        if wet[cell]:
            yield from [Start(cell)] * router.can_start(cell)
        else:
            yield from (Start(cell, side) for side in range(sketch.sides) if router.runs_out(cell, side))
