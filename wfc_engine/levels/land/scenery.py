"""What fills the open ground: woods, rocks and villages, patches of sand, and the regions of the families."""

from __future__ import annotations

from collections.abc import Collection, Sequence

import numpy as np

from ...base.arrays import Ints
from .chances import Chances, ranks
from .sketch import Sketch
from .tiles import Side

_SHARES = {"water": 0.02, "dirt": 0.02, "sand": 0.02, "rocks": 0.14, "forest": 0.55}
"""Of the open ground, with the slider at its end. The first three are ponds, bare patches and islets in one tile."""
_FIELD_SHARE, _CRAG_SHARE = 0.04, 0.1
_ROAD_SMOOTHING = 40
_FIRST_FAMILY = 1.7
"""How much larger the first family's region is than each other's."""


def add_fields(sketch: Sketch, chances: Chances, varied: Collection[str]) -> None:
    """Ground that has no rim. Sand makes beaches. Of the terrains with `varied` tiles, stone makes crags on
    the heights, and any other makes patches."""
    fields = sketch.kit.fields
    water = sketch.having(*sketch.kit.open_water)
    for socket, terrain in fields.items():
        free, patchy = sketch.plain() & (sketch.levels == 0), chances.noise(f"field {terrain}", 3.5)
        if terrain == "sand" and water.any():
            sketch.fill(free & sketch.grown(water) & (patchy > 0.25), Side(socket))
        elif terrain == "stone" and terrain in varied:
            level = ranks(sketch.levels + chances.inland + patchy, sketch.plain()) > 1 - _CRAG_SHARE
            for height in sketch.kit.levels:
                sketch.fill(sketch.plain() & level & (sketch.levels == height), Side(socket, height))
            sketch.scenery |= dict.fromkeys(np.flatnonzero(level & (chances.each("crags") < 0.8)).tolist(), "rocks")
        elif terrain != "water" and terrain in varied:
            sketch.fill(free & (patchy > 1 - _FIELD_SHARE), Side(socket))


def add_scenery(sketch: Sketch, chances: Chances, amount: float, villages: Sequence[int]) -> None:
    """Room is left beside the roads, for what dressing stands there."""
    count, levels = len(sketch.rings), sketch.levels
    middles = np.zeros(count, np.bool_)
    middles[list(villages)] = True
    from_village, roadside = sketch.steps_from(middles, 3), sketch.grown(sketch.having(*sketch.kit.roads))
    field = sketch.inside & sketch.each(lambda ring: len(set(ring)) == 1)
    jitter = {terrain: chances.each(terrain) for terrain in (*_SHARES, "village")}
    appeal = {
        "forest": chances.noise("forest", 3.0) + 0.45 * jitter["forest"] + 0.3 * (levels > 0) - 0.25 * roadside,
        "rocks": chances.noise("rocks", 2.0)
        + 1.2 * jitter["rocks"]
        + 0.4 * levels / (levels.max() or 1)
        - 0.4 * roadside,
    }
    for terrain, share in _SHARES.items():
        wanted = field & (from_village > 1) & (ranks(appeal.get(terrain, jitter[terrain]), field) > 1 - share * amount)
        sketch.scenery = dict.fromkeys(np.flatnonzero(wanted).tolist(), terrain) | sketch.scenery
    built = jitter["village"] < amount * np.select(
        [from_village <= 1, roadside & (from_village == 2), roadside], [1.7, 1, 0.15]
    )
    sketch.scenery |= dict.fromkeys(np.flatnonzero(field & built).tolist(), "village")


def family_regions(sketch: Sketch, chances: Chances, count: int) -> Ints:
    """For each cell, the number of its family. The later ones lie higher and further inland, as snow would."""
    field = chances.inland + 0.3 * chances.noise("families", max(chances.breadth / 4, 3))
    field += 0.04 * sketch.levels
    for _ in range(3):  # or lone cells would stand out
        field = sketch.at_corners(field)[sketch.corners].mean(axis=1)
    along = np.append(sketch.having(*sketch.kit.roads), False)[sketch.beside]
    roads_beside = along.sum(axis=1)
    for _ in range(_ROAD_SMOOTHING * (count > 1)):  # or a road along the border would change back and forth
        mean = (field[sketch.beside] * along).sum(axis=1) / roads_beside.clip(1)
        field = (field + np.where(roads_beside, mean, field)) / 2
    bounds = np.cumsum([_FIRST_FAMILY, *[1] * (count - 1)])
    regions: Ints = (bounds[:-1] / bounds[-1]).searchsorted(ranks(field, sketch.inside))
    around = np.where(sketch.beside >= 0, regions[sketch.beside], -1)
    alone = (around != regions[:, None]).all(axis=1) & (around >= 0).any(axis=1)
    regions[alone] = around[alone].max(axis=1)
    return regions
