"""The lie of the land: its sea and lakes, and its hills."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from ...base.arrays import Bools, Floats, Ints
from ...base.chance import chance, choose
from ...guides.noise import noise
from .options import LandOptions
from .repertoire import Rim
from .sketch import Sketch
from .tiles import Side

_WETTEST, _HILLIEST = 0.5, 0.75
"""The shares of the map at a slider's end."""
_CELLS_A_LAKE = 130
_TERRACE_SHARES = (1.0, 0.42, 0.14)
_SMALLEST_PATCH = 3
"""Corners."""
_WIDEST = 11.0
"""Cells across a hill or a bay. A larger map gets more of them."""


class Chances:
    """The draws and the fields of one seed."""

    def __init__(self, sketch: Sketch, seed: int) -> None:
        self._sketch, self._seed = sketch, seed
        self.breadth = math.sqrt(sketch.inside.sum())
        """Of the map, in cells."""
        # The sea lies towards -y, which is the front in most views, so that the hills do not hide it.
        angle = math.pi * (1.5 + 1.1 * (self.draw("inland") - 0.5))
        places = sketch.places - sketch.places.mean(axis=0)
        self.inland = ranks(-places @ (math.cos(angle), math.sin(angle)), sketch.inside)
        """From 0 at the seaward edge to 1 at the far one."""
        self.across = ranks(places @ (-math.sin(angle), math.cos(angle)), sketch.inside)

    def draw(self, purpose: str, number: int = 0) -> float:
        return float(chance(self._seed, purpose, [number]))

    def each(self, purpose: str, count: int) -> Floats:
        return chance(self._seed, purpose, np.arange(count)[:, None])

    def noise(self, purpose: str, size: float, island: float = 0.0) -> Floats:
        return noise(self._sketch.grid, self._seed, size, island, int(self.draw(purpose) * 2**20)).ravel()


def ranks(values: Floats | Ints, among: Bools) -> Floats:
    """From 0 to 1, evenly, so that a threshold takes just that share of the cells `among`."""
    ordered = np.sort(values[among])
    return (ordered.searchsorted(values) + 0.5) / max(len(ordered), 1)


def add_water(sketch: Sketch, chances: Chances, options: LandOptions, wished: Bools) -> None:
    """A sea along one side or all round, and lakes inland. The user's `wished` water stands in place of both."""
    share, size = _WETTEST * options.water, min(chances.breadth / 3.5, _WIDEST)
    if options.island:
        sea = 0.35 + 0.5 * share - chances.noise("sea", size, 0.72)
        sea += sketch.steps_from(sketch.inside & (sketch.beside < 0).any(axis=1), 1) == 0
    else:
        slope = 0 if any(sketch.grid.periodic) else 1
        sea = 0.8 * share - ranks(slope * chances.inland + 0.3 * chances.noise("sea", size), sketch.inside)
    depth, rough = sea, chances.noise("lakes", 2.0)
    room = sketch.steps_from((sea > 0) | (sketch.beside < 0).any(axis=1), 5)
    for lake in range(round(options.water * chances.breadth**2 / _CELLS_A_LAKE)):
        fitness = room + 1.5 * chances.each(f"lake {lake}", len(room))
        if room[middle := int(fitness.argmax())] < 4:
            break
        apart = np.hypot(*(sketch.places - sketch.places[middle]).T)
        depth = np.maximum(
            depth, (1 + 1.2 * options.water + 0.6 * chances.draw("lake", lake) + rough - 0.5 - apart) / 9
        )
        room = np.minimum(room, (apart - 4).astype(np.intp))
    if wished.any() or not options.water:
        depth = wished - 0.5
    kit = sketch.kit
    fed = [
        rim._replace(weight=rim.weight * (1 + 2 * any(kit.has_mouth(rim, way) for way in kit.rivers)))
        for rim in kit.shores
    ]
    _enclose_patches(sketch, chances, fed, sketch.at_corners(depth), 0)
    for socket in [socket for socket, terrain in kit.fields.items() if terrain == "water"][:1]:
        sketch.fill((depth > 0) & sketch.plain(), Side(socket))


def add_hills(sketch: Sketch, chances: Chances, options: LandOptions, blockout: Floats | None) -> None:
    """Terraces, mostly inland. A `blockout` gives each cell's height, from 0 to 1, in their place."""
    land = sketch.plain()
    from_water = sketch.steps_from(sketch.inside & ~land, 4)
    height = chances.noise("hills", min(chances.breadth / 3, _WIDEST)) + 0.25 * from_water
    height = ranks(height + (0 if options.island else 0.8 * chances.inland), land) - (from_water < 2)
    for tier, share in enumerate(_TERRACE_SHARES):
        wanted = height - 1 + _HILLIEST * options.hills * share
        if blockout is not None:
            wanted = blockout - (tier + 0.5) / len(_TERRACE_SHARES)
        if sketch.kit.stepped:
            _step_up(sketch, (wanted > 0) & land, sketch.kit.rises[tier % len(sketch.kit.rises)])
            continue
        # From the top down, so that no cell rises twice for one terrace.
        for level in sorted(sketch.kit.levels, reverse=True):
            rims = [rim for rim in sketch.kit.hills if level + rim.inner.level in sketch.kit.levels]
            if (level > 0) == (tier > 0):
                _enclose_patches(sketch, chances, rims, sketch.at_corners(wanted), level)


def _step_up(sketch: Sketch, cells: Bools, rise: float) -> None:
    cells = cells & (np.append(cells, True)[sketch.beside].sum(axis=1) >= 2)
    levels = sketch.levels
    for level in sketch.kit.levels:
        if level + rise in sketch.kit.levels:
            sketch.fill(cells & (levels == level), Side(sketch.kit.ground, level + rise))


def _enclose_patches(sketch: Sketch, chances: Chances, rims: Sequence[Rim], wanted: Floats, level: float) -> None:
    """Each patch has one kind of rim all round."""
    if not rims or not (wanted > 0).any():
        return
    patch = sketch.patches(wanted > 0)
    large = np.bincount(patch)[patch] >= _SMALLEST_PATCH
    draws = chances.each(f"rims {rims[0].terrain} {level}", len(patch) + 1)
    chosen = choose(draws, [rim.weight for rim in rims])[patch]
    for number, rim in enumerate(rims):
        if (own := large & (chosen == number) & (wanted > 0)).any():
            sketch.enclose(rim, np.where(own, wanted, 0), level)
